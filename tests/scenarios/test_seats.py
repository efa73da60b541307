"""Chips and seats: whom a key means, what it leaves on the screen, and amendments."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, betting_on, finish, quick_hand
from tests.scenarios.test_tournament import SUNDAY


def notes(table):
    return {seat["number"]: seat["note"] for seat in table.screen.view["seats"] if seat["note"]}


def test_cashing_out_names_every_player_and_says_why_some_must_wait(table):
    betting_on(table, 3)
    assert "Dealt in" in table.screen.offer("cash_out")["refusal"]
    table.press("sit", seat=5, amount=40, name="Ann")
    which = table.screen.offer("cash_out")["asks"][0]
    assert which["always"]
    assert [(each["label"], bool(each["refusal"])) for each in which["options"]] == [
        *[(f"Seat {seat}", True) for seat in HANDS],
        ("Seat 5: Ann", False),
    ]
    for key, answers in ("cash_out", {"amount": 40}), ("move", {"other": 6}):
        assert "wait until this hand is over" in table.refused(key, seat=1, **answers)
    table.press("cash_out", seat=5, amount=40)
    assert set(table.screen.stacks) == set(HANDS)


def test_a_count_after_a_top_up_has_the_new_chips_once(table):
    betting_on(table, 3)
    table.press("top_up", seat=1, amount=200)
    assert "just bought" in table.refused("recount", seat=1, amount=99)
    table.press("recount", seat=1, amount=297)
    assert (table.screen.kind, table.screen.stacks[1]) == ("act", 97)
    table.play("2 brings in, 3 folds, 1 folds")
    table.press("pay")
    assert table.screen.stacks[1] == 297


def test_more_behind_after_a_top_up_has_the_new_chips_once(table):
    betting_on(table, 3, stacks={**STACKS, 2: 3})
    table.press("top_up", seat=2, amount=50)
    table.press("call")
    assert "all-in" in table.refused("more_behind", amount=50)
    table.press("more_behind", amount=54)
    assert table.screen.stacks[2] == 4


def test_sitting_out_in_mid_hand_leaves_a_mark(table):
    betting_on(table, 3)
    table.press("sit_out", seat=2)
    table.play("2 brings in")
    assert notes(table) == {2: "Bring in $2. Out next hand"}
    assert "Seat 2 sits out from the next hand" in table.screen.details


def test_an_amendment_in_mid_hand_leaves_a_mark_and_cannot_be_entered_twice(table):
    table.seat(STACKS)
    quick_hand(table)
    table.start(HANDS)
    table.press("amend", seat=2, other=1, amount=2)
    assert table.screen.details == ["After this hand, $2 goes from seat 2 to seat 1"]
    assert "up to $1" in table.refused("amend", seat=2, other=1, amount=2)


def test_an_amendment_takes_only_what_a_seat_has_from_that_hand(table):
    table.seat(STACKS)
    quick_hand(table)
    assert "no winnings" in table.refused("amend", seat=1, other=2, amount=1)
    assert "up to $3" in table.refused("amend", seat=2, other=1, amount=4)
    table.press("amend", seat=2, other=1, amount=3)
    table.press("amend", seat=1, other=3, amount=3)
    assert table.screen.stacks == {1: 99, 2: 99, 3: 102}


def test_chips_to_move_follow_a_player_who_moves(table):
    table.seat(STACKS)
    quick_hand(table)
    table.press("amend", seat=2, other=1, amount=3)
    table.press("move", seat=2, other=8)
    assert table.screen.details[:3] == [
        "Give $2 back to seat 8",
        "Push the pots as shown",
        "Move $3 from seat 8 to seat 1",
    ]
    table.press("undo")
    assert "Move $3 from seat 2 to seat 1" in table.screen.details
    table.press("cash_out", seat=1, amount=102)
    assert "Move" not in table.screen.text


def test_the_hand_before_a_misdeal_can_still_be_amended(table):
    table.seat(STACKS)
    quick_hand(table)
    for _ in range(2):
        table.start(HANDS)
        table.press("misdeal")
    table.cut_power()
    table.restore_power()
    table.press("amend", seat=2, other=1, amount=3)
    assert table.screen.stacks == {1: 102, 2: 99, 3: 99}
    assert "no winnings" in table.refused("amend", seat=2, other=1, amount=1)
    table.start(HANDS)
    finish(table)
    assert "no winnings" in table.refused("amend", seat=3, other=1, amount=1)


def test_a_close_while_frozen_shows_the_books_and_the_head(table):
    table.seat(STACKS)
    table.press("freeze")
    table.press("close")
    assert "On the table $300, unexplained $0" in table.screen.details
    assert table.screen.details[-1].startswith("Journal head: ")


@pytest.mark.table(games=[{"name": "Cash"}, SUNDAY])
def test_a_change_of_game_shows_the_books_that_it_closes_in_their_own_money(table):
    table.seat({1: 50})
    table.press("cash_out", seat=1, amount=50)
    table.press("choose_game", game="Sunday")
    assert "At the start $0, bought $50, corrections $0" in table.screen.details
    assert table.screen.details[-1].startswith("Journal head: ")
    table.press("announce")
    assert table.screen.details == []
