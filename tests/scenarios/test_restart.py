"""The power fails."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    HOLE,
    SEVENTH,
    SIXTH,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    to_payout,
    up_to,
)
from tests.scenarios.test_later_streets import seventh_face_up_at


def restart(table):
    table.cut_power()
    table.restore_power()


def count(table, *cards, burned=False):
    assert table.screen.says == "Count each seat's cards"
    table.press("count", burned=burned, **{f"seat{n}": c for n, c in enumerate(cards, 1)})


def test_the_betting_goes_on_where_it_stopped_and_can_still_be_undone(table):
    betting_on(table, 5)
    table.play("1 bets, 2 raises")
    before = table.screen
    restart(table)
    table.refused("call", prompt=before.view["prompt"])
    count(table, 5, 5, 5)
    after = table.screen
    assert (after.says, after.bets, after.cards) == (before.says, before.bets, before.cards)
    table.press("undo")
    table.press("undo")
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize(
    ("street", "seen", "unseen", "cards"),
    [(3, 4, 3, (3, 2, 2)), (4, 2, 1, (4, 4, 3)), (4, 0, 1, (3, 3, 3)), (7, 1, 3, (7, 7, 7))],
)
def test_cards_dealt_in_the_dark_are_unknown_and_shift_nothing(table, street, seen, unseen, cards):
    up_to(table, street)
    table.draw(seen)
    table.cut_power()
    table.draw(unseen)
    table.restore_power()
    count(table, *cards, burned=(seen, unseen) == (0, 1))
    follow(table)
    assert table.screen.cards == shown(street)
    assert table.screen.stub == len(table.stub)
    assert not table.seen & (HOLE | SEVENTH)
    assert finish(table) == CHECKED_DOWN


def test_a_street_bet_and_dealt_in_the_dark_is_caught_up(table):
    betting_on(table, 4)
    table.cut_power()
    table.draw(4)
    table.restore_power()
    count(table, 5, 5, 5)
    call_round(table)
    follow(table)
    assert table.screen.cards == shown(5)
    assert finish(table) == CHECKED_DOWN


def test_a_payout_is_neither_lost_nor_paid_twice(table):
    betting_on(table, 7)
    to_payout(table)
    payout = table.screen.payout
    restart(table)
    assert table.screen.payout == payout
    table.press("pay")
    restart(table)
    assert (table.screen.kind, table.screen.stacks) == ("load", CHECKED_DOWN)


def test_a_freeze_outlasts_a_restart(table):
    betting_on(table, 4)
    table.press("freeze")
    restart(table)
    assert table.screen.kind == "frozen"


@pytest.mark.parametrize(
    ("street", "dealt", "cards", "burned"),
    [
        (3, 9, (7, 3, 3), False),
        (3, 9, (7, 7, 7), False),
        (3, 2, (1, 2, 1), False),
        (3, 2, (3, 1, 1), False),
        (3, 2, (1, 1, 0), True),
        (3, 0, (0, 0, 0), True),
        (4, 0, (3, 4, 3), False),
        (4, 0, (4, 3, 3), True),
        (4, 0, (5, 4, 3), False),
        (7, 0, (7, 7, 7), True),
    ],
)
def test_a_count_that_cannot_be_is_refused(table, street, dealt, cards, burned):
    up_to(table, street)
    table.draw(dealt)
    if table.screen.proof:
        table.deal()
    restart(table)
    table.refused("count", burned=burned, **{f"seat{n}": c for n, c in enumerate(cards, 1)})


def test_seven_cards_and_a_common_card_are_refused(table):
    table.seat(dict.fromkeys(range(1, 9), 100))
    table.start()
    for _ in range(4):
        table.deal()
        call_round(table)
    restart(table)
    sixes = {f"seat{n}": 6 for n in range(1, 9)}
    assert "six" in table.refused("count", **sixes | {"seat1": 7}, common=True, burned=False)
    table.press("count", **sixes, common=True, burned=False)
    assert table.screen.says == "Key the common card"


def test_a_count_that_differs_from_the_record_is_queried_and_can_be_undone(table):
    up_to(table, 4)
    restart(table)
    count(table, 4, 4, 3)
    assert "differs from the record at seat 1 and 2" in table.screen.text
    table.press("undo")
    count(table, 3, 3, 3)
    assert (table.screen.says, table.screen.alarms) == ("Burn", [])
    assert finish(table) == CHECKED_DOWN


def test_a_count_that_agreed_can_be_made_again_until_the_next_draw(table):
    up_to(table, 4)
    table.cut_power()
    table.draw(2)
    table.restore_power()
    count(table, 3, 3, 3)
    table.press("count_again")
    count(table, 4, 3, 3)
    table.draw()
    assert "count_again" not in table.screen.keys
    assert finish(table) == CHECKED_DOWN


def test_a_call_for_the_floor_is_answered_before_the_count(table):
    up_to(table, 3)
    table.draw(2)
    table.press("report_misdeal", cause="wrong_first_seat")
    restart(table)
    assert table.screen.says == "Call the floor"
    table.press("overrule")
    count(table, 1, 1, 0)
    follow(table)
    assert finish(table) == CHECKED_DOWN


def test_a_run_out_can_be_counted_though_the_call_that_began_it_was_never_keyed(table):
    two = {seat: HANDS[seat] for seat in (1, 2)}
    betting_on(table, 5, two, stacks={1: 100, 2: 9})
    table.play("1 bets")
    table.cut_power()
    table.draw(6)
    table.restore_power()
    table.press("count", seat1=7, seat2=7, burned=False)
    assert (table.screen.kind, table.screen.seat) == ("act", 2)
    table.press("all_in")
    to_payout(table, two)
    assert table.screen.wins == {1: 9, 2: 9}


@pytest.mark.table(house="tda")
def test_a_count_may_find_one_seat_waiting_for_its_seventh_card_to_be_replaced(table):
    seventh_face_up_at(table, 2, f"{SIXTH} ?? Jc 5h 9h")
    table.draw()
    table.reshuffle("5h", top="Jh")
    table.press("next")
    table.cut_power()
    table.restore_power()
    table.press("count", seat1=7, seat2=6, seat3=7, burned=0)
    assert table.screen.says == "Seat 2: down card"
    assert finish(table) == CHECKED_DOWN
