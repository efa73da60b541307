"""The dealer keys only what moves chips, and is told of every chip that must move."""

import pytest

from tests.scenarios.dealing import (
    HANDS,
    STACKS,
    betting_on,
    call_round,
    follow,
    to_showdown,
    up_to,
)

PUSH = 0.12  # seconds that the kit's push of a button takes
FIVE = {1: "?? ?? Kh Kc", 2: "?? ?? 2c 3c", 3: "?? ?? 8s 4c", 4: "?? ?? 9s 5c", 5: "?? ?? Ts 6c"}


def five_handed(table, street=3, stacks=None):
    betting_on(table, street, FIVE, dict.fromkeys(FIVE, 100) | (stacks or {}))


def test_one_tap_on_a_later_call_folds_everyone_before_it_and_is_undone_as_one(table):
    five_handed(table)
    table.play("2 brings in")
    before, offer = table.screen, table.screen.offer("call_5")
    assert (offer["label"], offer["seat"], offer["folds"]) == ("Call $2", 5, [3, 4])
    assert offer["detail"] == "Seats 3 and 4 fold"
    table.press("call_5")
    assert table.screen.states == {1: "live", 2: "live", 3: "folded", 4: "folded", 5: "live"}
    assert (table.screen.seat, table.screen.bets) == (1, {2: 2, 5: 2})
    table.press("undo")
    assert (table.screen.says, table.screen.states) == (before.says, before.states)


def test_a_bring_in_is_posted_on_the_way(table):
    five_handed(table)
    assert table.screen.offer("bet_4")["detail"] == "Seat 2 brings in $2. Seat 3 folds"
    table.press("bet_4")
    assert table.screen.bets == {2: 2, 4: 4}


def test_one_tap_on_a_later_bet_checks_everyone_before_it(table):
    five_handed(table, 4)
    assert "call_4" not in table.screen.keys
    assert table.screen.offer("bet_4")["folds"] == []
    table.press("bet_4")
    assert set(table.screen.states.values()) == {"live"}
    table.press("call_1")  # round the table, to one who had checked
    assert (table.screen.states[5], table.screen.bets) == ("folded", {1: 4, 4: 4})


def test_one_tap_ends_a_round(table):
    five_handed(table, 4)
    assert "rest_fold" not in table.screen.keys
    table.press("checked_round")
    follow(table, felt={})
    table.press("bet")
    winner = next(iter(table.screen.bets))
    assert len(table.screen.offer("rest_fold")["folds"]) == 4
    table.press("rest_fold")
    assert table.screen.says == f"Seat {winner} wins"


def test_nobody_is_skipped_past_what_binds_them(table):
    five_handed(table, 4)
    table.press("out_of_turn", seat=3, act="bet")
    table.press("next")
    assert [offer["key"] for offer in table.screen.view["menus"]["ahead"]] == ["bet_2"]
    assert "checked_round" not in table.screen.keys


def test_a_skip_to_a_stack_that_runs_out_still_asks(table):
    five_handed(table, stacks={4: 3})
    table.press("call_4")
    assert table.screen.says == "Seat 4: all-in, or more behind?"


@pytest.mark.parametrize("key", ["fold", "call", "bet"])
def test_a_bet_keyed_at_a_proof_is_refused_aloud_and_is_not_kept(table, key):
    up_to(table, 4)
    table.draw(4)
    table.beeps()
    assert "Key seat 3's upcard" in table.refused(key)
    table.push(key)
    assert table.beeps() == 4
    table.press("key_card", card="5c")
    assert (table.screen.says, table.screen.bets) == ("Seat 1: check or bet", {})


@pytest.mark.parametrize("gap", [0.16, 0.25])
@pytest.mark.parametrize("key", ["fold", "call"])
@pytest.mark.parametrize("how", ["screen", "button"])
def test_an_ordinary_double_tap_acts_for_one_player(table, how, key, gap):
    five_handed(table)
    table.play("2 brings in")
    table.beeps()
    if how == "screen":
        table.press(key)
        assert "only the first counts" in table.refused(key, after=gap)
    else:
        table.push(key)
        table.push(key, after=gap - PUSH)
    assert (table.screen.seat, table.beeps()) == (4, 2)


def test_an_uncalled_bet_is_named_until_the_pots_are_pushed(table):
    betting_on(table, 5)
    table.play("1 bets, 2 folds, 3 folds")
    assert table.screen.details == ["Give $8 back to seat 1"]
    table.press("pay")
    assert table.screen.details[:2] == ["Give $8 back to seat 1", "Push the pots as shown"]


def test_the_uncalled_part_of_a_bet_is_named_before_the_run_out(table):
    betting_on(table, 4, stacks={1: 100, 2: 100, 3: 4})
    table.play("1 bets, 2 folds")
    table.press("all_in")
    assert (table.screen.says, table.screen.details) == ("Burn", ["Give $3 back to seat 1"])
    table.deal()
    assert table.screen.details == []


def test_a_muck_leaves_the_order_of_showing(table):
    betting_on(table, 7, HANDS | {3: "Qh Qd 8s 8c Th 6s 9h"})
    call_round(table)
    table.play("1 mucks, 2 shows, 3 shows")


@pytest.mark.parametrize("first", ["fold", "muck"])
def test_a_doubled_fold_or_muck_mucks_nobody_else(table, first):
    betting_on(table, 7)
    table.play("1 bets, 2 calls, 3 folds" if first == "fold" else "1 checks, 2 checks, 3 checks")
    if first == "muck":
        table.play("1 mucks")
    assert "Two presses" in table.refused("muck", after=0.3)
    table.press("muck")


def test_undo_goes_on_past_a_reshuffle(table):
    table.seat(dict.fromkeys(range(1, 8), 100))
    table.start()
    burns = []
    for street in range(3, 7):
        burns += table.draw() if street > 3 else []
        table.deal()
        call_round(table)
    table.reshuffle(burns)
    table.press("next")
    table.deal()
    table.press("undo")
    assert (table.screen.kind, table.screen.street) == ("act", "Sixth street")
    call_round(table)
    assert table.screen.stub == len(table.stub)
    to_showdown(table, felt={})


def test_a_ruling_does_not_restart_a_called_clock(table):
    betting_on(table, 4)
    table.press("clock")
    table.wait(20)
    table.press("out_of_turn", seat=3, act="fold")
    table.wait(11)
    table.press("next")
    assert table.screen.says == "Time is up: seat 1 checks"


class TestAnAmountFarFromTheRecord:
    def test_it_is_queried_with_the_name_and_the_stack(self, table):
        table.seat({2: 100})
        table.press("sit", seat=1, amount=85, name="Heron")
        table.press("cash_out", seat=1, amount=850)
        assert table.screen.text == "Seat 1 cashes out $850?\nThe record has $85 for Heron"
        assert "next" not in table.screen.buttons
        table.press("undo")
        assert (table.screen.kind, table.screen.stacks[1]) == ("load", 85)
        table.press("cash_out", seat=1, amount=850)
        table.cut_power()
        table.restore_power()
        table.press("amount_is_right")
        assert 1 not in table.screen.stacks
        table.press("undo")
        assert table.screen.stacks[1] == 85

    def test_an_all_in_for_nothing_is_queried(self, table):
        betting_on(table, 3)
        table.press("recount", seat=2, amount=13)
        table.press("amount_is_right")
        table.press("all_in_for", amount=0)
        assert table.screen.says == "Seat 2 is all-in for $0?"
        assert table.screen.states[2] == "live"

    @pytest.mark.parametrize(("recorded", "counted"), [(100, 60), (100, 190), (5, 20), (12, 0)])
    def test_a_drift_is_not(self, table, recorded, counted):
        table.seat(STACKS | {1: recorded})
        table.press("cash_out", seat=1, amount=counted)
        assert 1 not in table.screen.stacks


def test_a_killed_hand_is_dead_and_not_mucked(table):
    betting_on(table, 7)
    call_round(table)
    table.press("kill", seat=2)
    assert table.screen.states[2] == "dead"
