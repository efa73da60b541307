"""A reader at each seat and at the muck."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    asked,
    betting_on,
    call_round,
    finish,
    keyed,
    shown,
    to_showdown,
    up_to,
)

pytestmark = pytest.mark.table(seat_readers=True)


def draw_fourth(table, **where):
    """Draw fourth street, and lay its cards (9c, 4c and 5c) where they are said to land."""
    up_to(table, 4)
    table.draw()
    for seat, spot in enumerate(where.values(), 1):
        [card] = table.draw()
        table.place(card, spot if spot != "own" else seat)


@pytest.mark.parametrize(
    "shoe",
    [pytest.param(k, marks=pytest.mark.table(shoe=k)) for k in ("pn532", "cr95hf", "acr122u")],
)
def test_only_third_street_is_keyed_though_down_cards_rest_on_the_spots(table, shoe):
    up_to(table, 3)
    table.deal(confirm=False)
    for seat, hand in HANDS.items():
        for card in hand.split()[:2]:
            table.place(card, seat)
    assert asked(table) == (3, 2, True) and not table.seen
    table.press("key_card", card="8s")
    for street in 4, 5, 6:
        call_round(table)
        table.deal(confirm=False)
        assert (table.screen.kind, table.screen.cards) == ("act", shown(street))
    assert finish(table) == CHECKED_DOWN


def test_each_card_shows_as_it_lands_and_one_that_misses_is_keyed(table):
    draw_fourth(table, a="own", b=None, c="own")
    assert table.screen.cards == {**shown(4), 2: "-- -- 3h ??"}
    assert asked(table) == (2, 3, True)
    table.press("key_card", card="4c")
    assert (table.screen.kind, table.screen.cards) == ("act", shown(4))


def test_the_last_card_is_still_a_proof_once_its_reader_has_shown_it(table):
    draw_fourth(table, a=None, b=None, c="own")
    table.press("key_card", card="5c")
    assert table.screen.cards == shown(4)


def test_an_unread_draw_has_only_its_own_card_keyed(table):
    up_to(table, 4)
    table.draw(2)
    table.mishap("unread")
    table.draw()
    for seat, card in enumerate(table.drawn[-3:], 1):
        table.place(card, seat)
    table.press("key_card", card="4c")
    assert (table.screen.cards, keyed(table)) == (shown(4), {"4c"})
    call_round(table)
    table.deal(confirm=False)
    assert table.screen.cards == shown(5)


def test_a_card_that_slides_past_is_no_sighting(table):
    up_to(table, 4)
    table.draw(2)
    table.place("9c", 2)
    table.wait(0.15)
    table.place("9c", None)
    assert not table.screen.alarms and "9c" not in table.seen


def test_an_upcard_at_the_wrong_seat_raises_the_alarm_with_no_face(table):
    draw_fourth(table, a=2)
    table.wait(0.5)
    assert table.screen.alarms == ["Seat 1's upcard is at seat 2"]
    assert "upcard_astray" in table.screen.choices
    table.draw(2)
    table.place("4c", 1)
    table.place("5c", 3)
    assert not {"9c", "4c", "5c"} & table.seen
    for card in "5c", "4c", "9c":
        table.press("key_card", card=card)
    assert table.screen.cards[1] == "-- -- Kh 4c"


def test_a_card_that_is_heard_next_door_is_neither_shown_nor_an_alarm(table):
    up_to(table, 4)
    table.draw(2)
    table.place("9c", 1)
    table.place("9c", 2, copy=True)
    assert not table.screen.alarms and "9c" not in table.seen


@pytest.mark.parametrize("trouble", ["outage", "restart", "doubt"])
def test_after_trouble_a_sighting_proves_no_later_street(table, trouble):
    up_to(table, 4)
    if trouble == "doubt":
        table.mishap("stray")
        table.draw(4)
        for card in "5c", "9c", "4c":
            table.press("key_card", card=card)
    else:
        table.deal()
    if trouble == "outage":
        table.inject("reader-dead", seconds=2)
        table.wait(6)
    elif trouble == "restart":
        table.cut_power()
        table.restore_power()
        table.press("count", seat1=4, seat2=4, seat3=4, burned=0)
    call_round(table)
    table.deal(confirm=False)
    assert asked(table) == (3, 4, True) and "9d" not in table.seen


def test_a_door_that_was_not_sighted_is_keyed(table):
    up_to(table, 3)
    table.draw(9)
    table.place("Kh", 1)
    table.press("key_card", card="8s")
    assert asked(table) == (2, 2, False) and "3h" not in table.seen
    table.place("3h", 2)
    assert table.screen.cards == shown(3)


def test_a_failed_reader_is_named_and_its_seat_is_keyed_until_it_is_mended(table):
    up_to(table, 3)
    table.inject("seat-unplugged", seat=2)
    table.until(lambda screen: screen.faults == {"seat_2": "missing"})
    table.deal(confirm=False)
    table.press("key_card", card="8s")
    call_round(table)
    table.deal(confirm=False)
    assert asked(table) == (2, 3, True)
    table.mend()
    table.until(lambda screen: not screen.faults and screen.cards == shown(4))


def test_a_sighted_seventh_card_needs_no_key_and_a_slip_onto_show_reveals_nothing(table):
    up_to(table, 3)
    to_showdown(table)
    table.place("Jc", 1)
    table.place("Jh", 3)  # seat 2's
    table.press("show", confirm=False)
    assert "Jc" not in table.seen
    table.press("key_card", card="Kd")
    assert table.screen.cards[1] == HANDS[1]
    table.press("key_card", card="As")
    assert asked(table) == (2, 6, False)


def test_the_muck_folds_a_hand_in_turn_and_a_press_that_doubles_it_is_refused(table):
    betting_on(table, 4)
    table.place("Kh", "muck")
    assert (table.screen.states[1], table.screen.seat) == ("folded", 2)
    assert "just folded" in table.refused("fold", after=0.2)
    table.place("3h", "muck")
    table.place("8s", "muck")
    assert table.screen.says == "Seat 3 wins"


def test_a_hand_that_undo_gave_back_is_not_folded_again(table):
    betting_on(table, 4)
    table.place("Kh", "muck")
    table.press("undo")
    table.place("9c", "muck")  # it comes to the top as the dealer digs
    table.wait(12)
    assert table.screen.states[1] == "live"
    table.place("Kh", 1)
    table.wait(1)
    table.place("Kh", "muck")
    assert table.screen.states[1] == "folded"


def test_a_hand_in_the_muck_out_of_turn_waits_for_the_dealer(table):
    betting_on(table, 4)
    table.place("8s", "muck")
    assert table.screen.states[3] == "live"
    assert table.screen.details == ["Seat 3's cards are in the muck"]
    table.press("folded_early")
    table.press("done")
    table.play("1 checks, 2 checks")
    assert table.screen.says == "Seat 3 is bound: Fold"


def test_the_muck_takes_no_down_card_and_no_all_in_or_tabled_hand(table):
    up_to(table, 3, stacks={1: 100, 2: 100, 3: 2})
    table.deal()
    table.place("As", "muck")
    table.play("2 brings in")
    table.press("all_in")
    to_showdown(table)
    table.press("show")
    for card in "Kh", "8s":
        table.place(card, "muck")
    assert table.screen.states == {1: "live", 2: "live", 3: "all_in"}
    table.place("3h", "muck")
    assert table.screen.states[2] == "mucked"


@pytest.mark.parametrize("spot", [1, 2, "muck"])
def test_a_copied_tag_tells_nothing_of_its_twin(table, spot):
    betting_on(table, 4)
    before, journal = table.screen.view, (table.data / "journal.db-wal").stat().st_size
    for twin in "Ks", "As", table.drawn[9], table.stub[0], table.stub[-1]:
        table.place(twin, spot, copy=True)
        table.wait(1)
        table.place(twin, None, copy=True)
    assert table.screen.view == before
    assert (table.data / "journal.db-wal").stat().st_size == journal
