"""The demo with seat readers, with cards only, and with both, in simulated time."""

from contextlib import contextmanager

import pytest

from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from hw_sim.demo.room import Room
from hw_sim.demo.switches import with_cards_only, with_seat_readers
from hw_sim.rig import Rig
from hw_sim.shift.card_mistakes import CARD_MISTAKES
from hw_sim.shift.soak import MISTAKES
from tests.hw_sim.demo.test_room import cards_of, make, play_out, press, run, until
from tests.sampling import one_in

MODES = {"readers": (True, False), "cards": (False, True), "both": (True, True)}
CASES = [(mode, name) for mode in MODES for name in (CARD_MISTAKES if MODES[mode][1] else MISTAKES)]


@contextmanager
def opened(mode, seed=0, example=None):
    table = {}
    if example:
        settings = load_settings(SHIPPED_FILES / f"examples/{example}.toml")
        table = {"terms": settings.terms, "menu": settings.menu}
    readers, cards_only = MODES.get(mode, (True, None))
    table = with_seat_readers(table, readers)
    table = table if cards_only is None else with_cards_only(table, cards_only)
    with Rig(**table, seed=seed) as rig, Room(rig, seed) as room:
        room.open()
        yield room


def states(room):
    return {seat.number: seat.state for seat in room.view.seats if seat.state != "empty"}


def to_the_betting(room):
    run(room, "street", 60)
    if room.view.step.kind == "key_card":
        [face] = [card["face"] for card in cards_of(room.scene()) if card["mark"] == "asked"]
        press(room, "key_card", card=face)
    assert room.view.step.kind == "act"


def test_a_person_deals_with_both_and_keys_no_upcard_after_third_street():
    with opened("both") as room:
        to_the_betting(room)
        run(room, "muck 2")
        press(room, "fold_4")
        assert [seat for seat, state in states(room).items() if state == "folded"] == [2, 4]
        [muck] = [pile for pile in room.scene()["piles"] if pile["name"] == "Muck"]
        assert any(card["heard"] for card in muck["cards"])
        for street in "Fourth", "Fifth", "Sixth":
            run(room, "street", 60)
            assert (room.view.step.kind, room.view.street.template) == ("act", f"{street} street")
            assert all(
                seat["cards"][-1]["heard"] for seat in room.scene()["seats"] if seat["cards"]
            )
        play_out(room)
        assert room.view.pots[0].shares


def test_a_failed_spot_hears_nothing_and_a_late_fold_moves_the_cards():
    with opened("both") as room:
        to_the_betting(room)
        run(room, "fault seat-unplugged")
        seat = room.scene()["seats"][0]
        assert seat["spot"] == "failed" and not any(card["heard"] for card in seat["cards"])
        for _ in range(3):
            run(room, "draw", 2)
        press(room, "fold_1")
        play_out(room)


@pytest.mark.parametrize(("mode", "name"), one_in(12, CASES))
def test_a_newcomer_can_follow_the_hints_after_each_mistake(mode, name):
    with opened(mode, 1) as room:
        make(room, name)
        play_out(room)


@pytest.mark.parametrize(("mode", "name"), one_in(13, CASES))
def test_autoplay_finishes_the_hand_after_each_mistake(mode, name):
    with opened(mode, 2) as room:
        make(room, name)
        hand = room.view.hand
        room.order("autoplay on")
        until(room, lambda: room.view.hand > hand)


def test_the_example_changes_to_bets_and_back():
    with opened("as in the file", example="cards-only") as room:
        for game in reversed(room.rig.menu):
            press(room, "choose_game", game=game.terms.name)
            hand = room.view.hand
            room.order("autoplay on")
            until(room, lambda: room.view.hand > hand and room.view.step.kind == "load")  # noqa: B023
            run(room, "autoplay off", 1)
            assert room.switches["cards_only"] == game.terms.cards_only


@pytest.mark.long
def test_a_tournament_with_cards_only_is_won():
    with opened("cards", example="tournament") as room:
        room.order("autoplay on")
        until(room, lambda: room.view.step.kind == "won")
