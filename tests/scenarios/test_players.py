"""Action out of turn, an absent player, and the clock."""

import pytest

from tests.scenarios.dealing import betting_on, follow, up_to


def out_of_turn(table, seat, act):
    turn = table.screen.seat
    table.press("out_of_turn", seat=seat, act=act)
    assert f"Play goes back to seat {turn}" in table.screen.details
    table.press("next")
    assert table.screen.seat == turn


def test_a_bet_out_of_turn_binds_after_checks(table):
    betting_on(table, 4)
    out_of_turn(table, 3, "bet")
    table.play("1 checks, 2 checks")
    assert "bound" in table.refused("call")
    assert "bound" in table.refused("fold")
    table.play("3 bets")


def test_a_call_out_of_turn_binds_after_a_call(table):
    betting_on(table, 4)
    table.play("1 bets")
    out_of_turn(table, 3, "call")
    table.play("2 calls")
    table.refused("bet")
    table.refused("fold")
    table.play("3 calls")


def test_a_check_out_of_turn_cannot_be_turned_into_an_all_in_bet(table):
    betting_on(table, 4, stacks={1: 100, 2: 100, 3: 6})
    out_of_turn(table, 3, "call")
    table.play("1 checks, 2 checks")
    table.refused("all_in")
    table.refused("all_in_for", amount=3)


@pytest.mark.parametrize("act", ["call", "bet"])
def test_a_bet_before_it_frees_an_act_out_of_turn(table, act):
    betting_on(table, 4)
    out_of_turn(table, 3, act)
    table.play("1 checks, 2 bets")
    assert {"fold", "call", "bet"} <= table.screen.keys.keys()


def test_a_fold_out_of_turn_always_binds(table):
    betting_on(table, 4)
    out_of_turn(table, 3, "fold")
    table.play("1 bets, 2 raises")
    table.refused("call")
    table.refused("bet")
    table.play("3 folds")


def test_a_fold_out_of_turn_still_binds_if_the_others_fold_to_a_bet(table):
    betting_on(table, 4)
    table.play("1 bets")
    out_of_turn(table, 3, "fold")
    table.play("2 folds, 3 folds")
    assert table.screen.says == "Seat 1 wins"


def test_an_absent_hand_is_dead_when_its_turn_comes(table):
    up_to(table, 3)
    table.press("absent", seat=3)
    table.deal()
    assert table.screen.cards[3] == "-- -- 8s"
    table.play("2 brings in")
    assert "absent" in table.screen.says
    table.refused("call")
    table.play("3 folds")
    assert table.screen.stacks[3] == 99


def test_an_absent_player_posts_the_bring_in(table):
    up_to(table, 3)
    table.press("absent", seat=2)
    table.deal()
    table.refused("fold")
    table.refused("bet")
    table.play("2 brings in, 3 calls, 1 calls")
    follow(table)
    table.play("1 checks")
    table.refused("call")
    table.play("2 folds")
    assert table.screen.stacks[2] == 97


def test_a_player_who_is_back_in_time_plays(table):
    betting_on(table, 3)
    table.press("absent", seat=3)
    table.play("2 brings in")
    table.press("present", seat=3)
    table.play("3 completes")


def test_the_clock_gives_thirty_seconds_and_then_a_check(table):
    betting_on(table, 4)
    table.press("clock")
    assert table.screen.countdown == 30
    table.wait(29)
    assert "bet" in table.screen.keys
    table.wait(1.5)
    assert table.screen.says == "Time is up: seat 1 checks"
    table.refused("bet")
    table.play("1 checks")
    assert table.screen.countdown is None
    table.play("2 bets")


def test_the_clock_folds_a_hand_that_faces_a_bet(table):
    betting_on(table, 4)
    table.play("1 bets")
    table.press("clock")
    table.wait(31)
    table.refused("call")
    table.play("2 folds")


def test_a_player_whose_time_is_up_cannot_bet_all_in(table):
    betting_on(table, 4, stacks={1: 6, 2: 100, 3: 100})
    table.press("clock")
    table.wait(31)
    table.refused("all_in")
    table.refused("all_in_for", amount=3)


def test_acting_in_time_stops_the_clock(table):
    betting_on(table, 4)
    table.press("clock")
    table.wait(20)
    table.play("1 bets")
    table.wait(20)
    assert table.screen.says == "Seat 2: $4 to call"
    assert table.screen.countdown is None


def test_a_call_out_of_turn_on_third_street_binds_after_the_bring_in_alone(table):
    betting_on(table, 3)
    out_of_turn(table, 3, "call")
    table.play("2 brings in")
    table.refused("bet")
    table.play("3 calls")


def test_a_bet_out_of_turn_cannot_be_taken_back_by_a_restart(table):
    betting_on(table, 7)
    out_of_turn(table, 2, "bet")
    table.cut_power()
    table.restore_power()
    table.play("1 checks")
    table.refused("call")


def test_a_clock_that_is_undone_runs_out_on_nobody(table):
    betting_on(table, 4)
    table.play("1 bets")
    table.press("clock")
    table.wait(25)
    table.press("undo")
    table.press("undo")
    table.wait(10)
    assert table.screen.says == "Seat 1: check or bet"
