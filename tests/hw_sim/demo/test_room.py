"""The demo's room, in simulated time."""

from contextlib import contextmanager
from random import Random

import pytest

from firmware_bridge.faces import FACES
from hw_sim.demo.room import Room
from hw_sim.rig import Rig, offer, offers, press_for
from hw_sim.shift.soak import MISTAKES


@contextmanager
def opened(seed=0, shoe="pn532"):
    with Rig(shoe, seed=seed) as rig, Room(rig, seed) as room:
        room.open()
        yield room


def run(room, order=None, turns=40):
    if order:
        room.order(order)
    for _ in range(turns):
        room.turn()


def until(room, done):
    for _ in range(4000):
        if done():
            return
        room.turn()
        room.rig.wait(0.5)
        assert "cannot go on" not in room.news
    raise AssertionError(f"still at {room.view.step.kind}")


def press(room, key, **answers):
    room.rig.wait(1.1)  # no deal follows a payout sooner
    assert room.press(press_for(room.view, key, answers)) is None
    run(room, turns=2)


def assert_screen_is_felt(room):
    for shown, real in zip(room.view.seats, room.scene()["seats"], strict=True):
        assert len(shown.cards) == len(real["cards"])
        for card, on_felt in zip(shown.cards, real["cards"], strict=True):
            assert card.face == (None if on_felt["down"] else on_felt["face"])


def play_out(room):
    """As a person would: the demo draws the cards, and every key is pressed on the screen."""
    while (kind := room.view.step.kind) != "payout":
        if kind in ("load", "deal", "still"):
            run(room, "street")
            room.rig.wait(1.5)
            continue
        if kind == "key_card":
            press(room, kind, card=room.dealer.asked_card())
            continue
        if kind == "act":
            assert_screen_is_felt(room)
        press(
            room,
            next(
                k for k in ("all_in", "call", "show", "reshuffled", "done") if offer(room.view, k)
            ),
        )
    assert_screen_is_felt(room)
    press(room, "pay")


def test_it_opens_ready_and_a_person_deals_hand_after_hand():
    with opened() as room:
        assert (room.view.step.kind, room.scene()["shoe"]) == ("load", 52)
        for hand in 1, 2:
            press(room, "start")
            play_out(room)
            assert (room.view.hand, room.view.alarms) == (hand, ())


def test_the_lamps_and_buzzer_come_from_the_pins():
    with opened() as room:
        run(room, "button next")
        assert [seat["lamps"][0] for seat in room.scene()["seats"]] == [True] + [False] * 7
        beeps = room.scene()["beeps"]
        run(room, "button fold")
        assert room.scene()["beeps"] > beeps


@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_happens_and_autoplay_finishes_its_hand(name):
    with opened(1) as room:
        run(room, f"mistake {name}", 1)
        until(room, lambda: not room.scene()["wanted"])
        assert room.news.startswith(MISTAKES[name].summary)
        hand = room.view.hand
        room.order("autoplay on")
        until(room, lambda: room.view.hand > hand)


@pytest.mark.parametrize("acted", [0, 1])
def test_the_felt_follows_a_ruling_that_the_person_asks_for(acted):
    with opened() as room:
        run(room, "mistake burn_missed", 1)
        until(room, lambda: not room.scene()["wanted"])
        press(room, "burn_missed", acted=acted)
        play_out(room)


def test_a_deck_can_be_enrolled_and_verified():
    with opened() as room:
        press(room, "enrol", deck="green")
        run(room, "street", 60)
        press(room, "save")
        while room.view.deck != "green":
            press(room, "other_deck")
        run(room, "street", 60)
        press(room, "verified")
        play_out(room)


def any_answer(ask, chance):
    if ask.kind == "choice":
        return chance.choice(ask.options).value if ask.options else ""
    return {"amount": 2000, "card": chance.choice(FACES), "text": "2"}[ask.kind]


@pytest.mark.parametrize("seed", range(6))
def test_autoplay_takes_over_whatever_a_person_has_done(seed):
    chance = Random(seed)
    with opened(seed) as room:
        for _ in range(150):
            order = chance.choice([*["step"] * 100, *["street", "draw"] * 20, *room.orders])
            run(room, order, chance.choice([1, 10]))
            if chance.random() < 0.4:
                key = chance.choice(list(offers(room.view)))
                answers = {ask.name: any_answer(ask, chance) for ask in key.asks}
                room.press(press_for(room.view, key.key, answers))
        for key in "leave", "unfreeze":
            if offer(room.view, key):
                press(room, key)
        run(room, "mend")
        hand = room.view.hand
        run(room, "autoplay on", 1)
        for _ in range(3000):
            room.turn()
            room.rig.wait(0.5)
            if room.view.hand > hand + 1:
                return
        raise AssertionError(f"still at {room.view.step.kind}: {room.news}")
