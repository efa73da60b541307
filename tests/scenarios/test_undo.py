"""Undo takes back presses, and never a draw."""

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    THIRD,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    to_payout,
    up_to,
)


def test_undo_goes_back_several_presses_and_names_each(table):
    betting_on(table, 4)
    before = table.screen
    table.play("1 bets, 2 raises, 3 folds")
    for label in "Fold", "Raise to $8", "Bet $4":
        assert table.screen.keys["undo"] == f"Undo: {label}"
        table.press("undo")
    after = table.screen
    assert (after.says, after.stacks, after.cards) == (before.says, before.stacks, before.cards)
    assert finish(table) == CHECKED_DOWN


def test_undo_never_puts_a_card_back(table):
    up_to(table, 3)
    table.draw(2)
    assert "no draw is undone" in table.refused("undo")
    assert table.screen.says == "Seat 3: down card"


def test_undo_across_a_street_leaves_its_cards_where_they_lie(table):
    betting_on(table, 4)
    stub = table.screen.stub
    table.press("undo")
    assert table.screen.says == "Seat 1: $2 to call"
    assert table.screen.stub == stub
    table.play("1 completes, 2 calls, 3 calls")
    follow(table)
    assert table.screen.cards == shown(4)
    assert table.screen.stub == stub


def test_a_fold_that_was_keyed_as_a_call_is_put_right_after_the_deal(table):
    betting_on(table, 3, f"{THIRD} ?? 4c 5c")
    table.play("2 brings in, 3 calls, 1 calls")
    table.draw(3)
    table.press("undo")
    table.play("1 folds")
    table.press("in_order")
    follow(table)
    assert table.screen.cards == {2: "-- -- 3h 4c", 3: "-- -- 8s 5c"}


def test_a_tabled_hand_is_undone_only_by_the_floor(table):
    betting_on(table, 7)
    call_round(table)
    table.play("1 shows")
    table.push("undo")
    assert table.screen.seat == 2
    assert "Only the floor" in table.refused("undo", who="Dealer 1")
    table.press("undo")
    assert table.screen.says == "Seat 1: show or muck"
    assert table.screen.cards == shown(7)


def test_a_payout_is_undone_only_by_the_floor(table):
    betting_on(table, 7)
    to_payout(table)
    table.press("pay")
    assert "Only the floor" in table.refused("undo", who="Dealer 1")
    table.press("undo")
    assert table.screen.kind == "payout"
    table.press("pay")
    assert table.screen.stacks == CHECKED_DOWN


def test_a_slip_in_seating_is_undone(table):
    table.seat({1: 100, 2: 1000})
    table.press("undo")
    table.seat({2: 100})
    table.press("close")
    assert "bought $200" in table.screen.text


def test_a_mistake_reported_by_mistake_is_undone_and_costs_no_keying(table):
    betting_on(table, 4)
    table.press("boxed", draw=1)
    table.press("undo")
    assert table.screen.cards == shown(4)
    assert finish(table, felt={}) == CHECKED_DOWN


def test_a_doubled_next_at_the_payout_does_not_begin_the_next_hand(table):
    betting_on(table, 7)
    to_payout(table)
    table.push("next")
    table.push("next", after=0.3)
    assert table.screen.wins == {1: 5, 2: 4}  # the dealer has yet to push the pots
