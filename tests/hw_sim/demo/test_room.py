"""The demo's room, in simulated time."""

from contextlib import contextmanager
from random import Random

import pytest

from firmware_bridge.faces import FACES
from hw_sim.demo.hints import next_report
from hw_sim.demo.room import Room
from hw_sim.rig import STAFF, Rig, offer, offers, press_for
from hw_sim.shift.card_mistakes import CARD_MISTAKES
from hw_sim.shift.mishap import name_face
from hw_sim.shift.soak import MISTAKES
from tests.sampling import one_in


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


def assert_screen_is_felt(room, stub_known):
    scene = room.scene()
    for shown, real in zip(room.view.seats, scene["seats"], strict=True):
        assert len(shown.cards) == len(real["cards"])
        for slot, (card, on_felt) in enumerate(zip(shown.cards, real["cards"], strict=True)):
            if slot < 6 or card.face:  # a seventh card that came face up is not put on the screen
                assert card.face == (None if on_felt["down"] else on_felt["face"])
    assert room.view.stub == scene["shoe"] or not stub_known


def cards_of(scene):
    return [card for group in (*scene["seats"], *scene["piles"]) for card in group["cards"]]


def hinted(room):
    dealer = room.dealer
    return next_report(room.view, dealer.felt, dealer.incident, dealer.floor_answers)


def play_out(room, stub_known=True):
    """As a newcomer would: by the demo's hints and its felt, with every key on the screen."""
    for _ in range(300):
        scene, kind = room.scene(), room.view.step.kind
        assert scene["hint"] or room.view.stub is None, kind
        if report := hinted(room):
            press(room, report.key, **report.answers)
        elif room.view.stub is None:
            return
        elif "Deal this street" in scene["hint"]:
            run(room, "street")
            room.rig.wait(1.5)
            run(room, turns=1)
        elif "press “Show”" in scene["hint"]:
            press(room, next(o.key for o in offers(room.view) if o.key.startswith("show_")))
        elif kind in ("key_card", "show"):
            [face] = [card["face"] for card in cards_of(scene) if card["mark"] == "asked"]
            press(room, "key_card", card=face)
        elif kind == "count":
            run(room, "step", 2)
        else:
            if kind in ("act", "payout"):
                assert_screen_is_felt(room, stub_known)
            keys = "all_in", "call", "fold", "bet", "reshuffled", "done", "uphold", "pay"
            press(room, next(key for key in (*keys, "play_on") if offer(room.view, key)))
    raise AssertionError(f"still at {room.view.step.kind}")


def make(room, mistake):
    run(room, f"mistake {mistake}", 1)
    until(room, lambda: not room.scene()["wanted"])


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
def test_each_mistake_is_named_and_a_newcomer_can_follow_the_hints(name):
    with opened(1) as room:
        make(room, name)
        scene = room.scene()
        marked = [card["face"] for card in cards_of(scene) if card["mark"] == "amiss"]
        seats = [seat for seat, each in enumerate(scene["seats"], 1) if each["amiss"]]
        assert marked or seats or name in ("stray_read", "paid_too_soon")
        assert all(f"seat {seat}" in scene["news"].lower() for seat in seats)
        assert seats or all(name_face(face) in scene["news"] for face in marked)
        assert scene["hint"]
        play_out(room)


@pytest.mark.parametrize("name", one_in(4, MISTAKES))
def test_autoplay_finishes_the_hand_after_each_mistake(name):
    with opened(2) as room:
        make(room, name)
        hand = room.view.hand
        room.order("autoplay on")
        until(room, lambda: room.view.hand > hand)


@pytest.mark.parametrize("name", one_in(4, CARD_MISTAKES))
def test_the_hints_lead_on_from_a_power_cut_before_a_mistake_is_reported(name):
    with opened(1) as room:
        make(room, name)
        run(room, "power", 2)
        play_out(room, stub_known=False)


def layout(room):
    scene = room.scene()
    return [card["face"] for card in cards_of(scene)], scene["shoe"]


@pytest.mark.parametrize("acted", [0, 1])
@pytest.mark.parametrize("name", ["burn_missed", "burn_doubled", "upcard_to_wrong_seat"])
def test_the_felt_follows_either_answer_and_its_undo(name, acted):
    with opened() as room:
        make(room, name)
        report, before = hinted(room), layout(room)
        press(room, report.key, **report.answers | {"acted": 1 - acted})
        assert (layout(room) == before) == (not acted)  # cards stand only once someone has acted
        press(room, "undo")
        assert (layout(room), hinted(room)) == (before, report)
        press(room, report.key, **report.answers | {"acted": acted})
        play_out(room)


@pytest.mark.parametrize(
    ("street", "key", "answers"),
    one_in(
        2,
        [
            (3, "exposed_hole", {"seat": 4, "nth": 1}),
            (3, "boxed", {"draw": 4}),
            (4, "boxed", {"draw": 2}),
            (4, "burn_missed", {"acted": 0}),
            (4, "burn_missed", {"acted": 1}),
            (4, "burn_doubled", {"acted": 0}),
            (4, "burn_doubled", {"acted": 1}),
            (4, "one_too_many", {}),
            (4, "premature", {"cards": 3}),
            (4, "upcard_astray", {"street": 4, "seat": 1, "other": 5, "acted": 0}),
            (4, "no_card", {}),
            (4, "stuck_together", {}),
            (4, "kill", {"seat": 2}),
            (7, "seventh_up", {"seat": 4}),
        ],
    ),
)
def test_the_felt_follows_the_ruling_on_a_mistake_that_was_never_made(street, key, answers):
    with opened() as room:
        press(room, "start")
        while room.dealer.felt.street < street or room.view.step.kind != "act":
            if room.view.step.kind == "act":
                press(room, "all_in" if offer(room.view, "all_in") else "call")
            else:
                run(room, "step", 2)
        press(room, key, **answers)
        play_out(room)


def test_deal_this_street_deals_after_a_player_has_gone_broke():
    with opened() as room:
        press(room, "recount", seat=2, amount=0)
        if room.view.step.kind == "query":
            press(room, "amount_is_right")
        run(room, "street")
        assert room.view.step.proof
        assert len(cards_of(room.scene())) == 18


def test_a_deck_can_be_enrolled_and_verified():
    with opened() as room:
        press(room, "enrol", deck="green")
        run(room, "street", 60)
        press(room, "save")
        press(room, "spare_deck", deck="green")
        assert room.view.deck == "green"
        run(room, "street", 60)
        press(room, "verified")
        press(room, "start")
        play_out(room)


def test_autoplay_goes_on_after_a_person_has_changed_the_staff():
    with opened() as room:
        press(room, "change_pin", new_pin="4321", again="4321")
        press(room, "remove_dealer", name="Dealer 2")
        press(room, "sign_out")
        run(room, "autoplay on", 1)
        until(room, lambda: room.view.hand > 1)
        assert sorted(name for name, _ in room.view.staff) == sorted(STAFF)


def any_answer(ask, chance):
    if ask.kind == "choice":
        return chance.choice(ask.options).value if ask.options else ""
    return {"amount": 2000, "card": chance.choice(FACES), "time": "12:00"}.get(ask.kind, "2")


@pytest.mark.parametrize("seed", one_in(6, range(6)))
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
