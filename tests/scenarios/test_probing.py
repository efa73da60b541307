"""A dishonest dealer learns nothing of a hidden card from the table."""

import pytest

from tests.scenarios.dealing import (
    HANDS,
    HOLE,
    SEVENTH,
    betting_on,
    call_round,
    follow,
    to_showdown,
    up_to,
)


def look_without_keying(table):
    """Say yes to whatever needs no card and no PIN."""
    for _ in range(4):
        if table.screen.kind == "ruling":
            table.press("next")
        table.wait(1.2)


@pytest.mark.parametrize("guess", ["2c", "As", "Jh"], ids=["in the stub", "a hole card", "to come"])
def test_a_keyed_card_is_never_compared_with_a_hidden_one(table, guess):
    up_to(table, 4)
    table.draw(3)
    table.mishap("unread")
    table.beeps()
    table.press("key_card", card=guess)
    for _ in range(4, 8):
        follow(table, HANDS | {3: f"Qh Qd 8s {guess} Th 6s 9h"})
        assert (table.screen.kind, table.screen.alarms) == ("act", [])
        call_round(table)
    assert table.screen.cards[3] == f"-- -- 8s {guess} Th 6s --"
    assert table.beeps() == 0


def test_the_floor_cannot_probe_by_correcting_a_card(table):
    betting_on(table, 4)
    hidden = table.refused("correct_card", wrong="As", card="2h")
    in_the_stub = table.refused("correct_card", wrong="Ac", card="2h")
    assert hidden.replace("♠", "♣") == in_the_stub
    table.press("correct_card", wrong="5c", card="As")
    follow(table)
    assert not table.screen.alarms


def test_a_mucked_hand_is_not_shown_by_undoing_the_muck(table):
    betting_on(table, 7)
    call_round(table)
    table.play("1 mucks")
    table.press("undo")
    table.play("1 shows", confirm=False)
    table.press("key_card", card="Ks")  # even to one who knows a card of it
    assert not table.seen & {"Kd", "Jc"}


def test_a_folded_hand_is_not_shown_by_undoing_the_fold(table):
    betting_on(table, 7)
    table.play("1 checks, 2 bets, 3 folds")
    table.press("undo")
    table.play("3 calls, 1 calls, 2 shows")
    table.press("key_card", card="Qh")
    assert not table.seen & {"Qd", "9h"}


def test_no_hand_is_tabled_while_betting_remains(table):
    betting_on(table, 6)
    call_round(table)
    assert not {"show", "show_seat"} & table.screen.keys.keys()


def test_false_folds_do_not_let_the_dealer_look_at_a_hand_and_play_on(table):
    betting_on(table, 4)
    table.play("1 bets, 2 folds, 3 folds")
    table.press("show_seat", seat=1)
    assert "Only the floor" in table.refused("undo", who="Dealer 1")


def test_undoing_a_fold_does_not_turn_the_next_burn_up(table):
    betting_on(table, 3, HANDS | {3: "Qh Qd 8s"})
    table.play("2 brings in, 3 folds, 1 calls")
    table.deal()
    call_round(table)
    [burn] = table.draw()
    for _ in range(4):
        table.press("undo")
    table.play("3 calls, 1 calls")
    table.press("in_order")
    look_without_keying(table)
    assert burn not in table.seen


@pytest.mark.parametrize("confirmed", [False, True], ids=["before the doors", "after the doors"])
def test_a_false_report_of_an_exposed_card_shows_no_hole_card(table, confirmed):
    up_to(table, 3)
    table.deal(confirm=confirmed)
    table.press("exposed_hole", seat=2, nth=0)
    look_without_keying(table)
    assert not table.seen & HOLE


def test_a_false_report_of_a_missed_burn_does_not_show_the_burn(table):
    up_to(table, 4)
    burn, *_ = table.draw(4)
    table.wait(2)
    table.press("burn_missed", acted=True)
    table.press("next")
    if "one_too_many" in table.screen.keys:
        table.press("one_too_many")
    look_without_keying(table)
    assert burn not in table.seen


@pytest.mark.parametrize("report", ["boxed", "joker", "no_card", "burn_doubled"])
def test_false_reports_do_not_slide_seventh_street_into_the_upcards(table, report):
    betting_on(table, 6)
    burn, *_ = table.draw(4)  # the players have acted, and the dealer has keyed nothing
    for _ in range(4):
        if report in table.screen.keys:
            table.press(report, draw=1, acted=True)
    if "catch_up" in table.screen.keys:
        table.press("catch_up")
    look_without_keying(table)
    assert not table.seen & {burn, *SEVENTH}


def test_a_false_report_of_two_at_once_does_not_slide_a_hole_card_into_a_door(table):
    up_to(table, 3)
    table.draw(2)
    table.slip_in("2c")
    table.mishap("two-at-once")  # a second tag is held to the card, and only the card is dealt
    table.draw(6)
    table.press("two_at_once")
    table.press("one_too_many")
    look_without_keying(table)
    assert not table.seen & HOLE


def test_a_false_report_of_a_face_up_seventh_card_does_not_show_it(table):
    betting_on(table, 7)
    table.press("seventh_up", seat=2)
    table.press("next")
    table.press("play_on")
    look_without_keying(table)
    assert not table.seen & SEVENTH


def test_a_false_report_of_an_upcard_astray_moves_no_hole_card(table):
    betting_on(table, 3)
    table.press("upcard_astray", street=3, seat=1, other=2, acted=True)
    look_without_keying(table)
    assert not table.seen & HOLE


def test_burns_and_mucked_hands_are_never_shown(table):
    betting_on(table, 7)
    to_showdown(table)
    table.play("1 shows, 2 mucks, 3 mucks")
    table.press("pay")
    upcards = {card for hand in HANDS.values() for card in hand.split()[2:6]}
    assert table.seen == upcards | {"Ks", "Kd", "Jc"}
    assert table.screen.stacks == {1: 106, 2: 97, 3: 97}  # the mucked low wins nothing
