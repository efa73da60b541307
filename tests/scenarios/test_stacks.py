"""A recorded stack is an estimate."""

import pytest

from tests.scenarios.dealing import (
    all_in_for,
    betting_on,
    call_round,
    finish,
    follow,
    to_payout,
    up_to,
)


def test_a_call_beyond_the_recorded_stack_is_asked_about_and_not_refused(table):
    betting_on(table, 4, stacks={1: 100, 2: 5, 3: 100})
    table.play("1 bets, 2 calls")
    assert table.screen.says == "Seat 2: all-in, or more behind?"
    table.press("more_behind", amount=20)
    assert table.screen.bets == {1: 4, 2: 4}
    assert table.screen.stacks[2] == 20
    assert finish(table) == {1: 104, 2: 30, 3: 93}

    table.press("close")
    assert "corrections $22" in table.screen.text
    assert "unexplained $0" in table.screen.text


def test_a_raise_beyond_the_recorded_stack_is_not_refused(table):
    betting_on(table, 4, stacks={1: 100, 2: 5, 3: 100})
    table.play("1 bets, 2 raises")
    table.press("more_behind", amount=1)
    assert table.screen.says == "Seat 3: $8 to call"


def test_an_all_in_for_less_makes_a_side_pot_that_is_paid_first(table):
    betting_on(table, 4, stacks={1: 100, 2: 5, 3: 100})
    table.play("1 bets, 2 calls")
    table.press("all_in")
    assert table.screen.states[2] == "all_in"
    to_payout(table)
    assert [(pot, seat, amount) for pot, seat, _, amount in table.screen.payout] == [
        ("Side pot", 1, 4),
        ("Main pot", 1, 8),
        ("Main pot", 2, 7),
    ]


def test_the_dealer_declares_an_all_in_though_the_record_shows_plenty(table):
    betting_on(table, 4)
    table.play("1 bets")
    all_in_for(table, 1)
    assert finish(table) == {1: 105, 2: 6, 3: 93}
    table.press("close")
    assert "corrections -$96" in table.screen.text
    assert "unexplained $0" in table.screen.text


def test_a_player_with_nothing_left_is_all_in_for_nothing(table):
    betting_on(table, 4)
    table.play("1 bets")
    all_in_for(table, 0)
    assert finish(table) == {1: 106, 2: 4, 3: 93}


@pytest.mark.parametrize(("chips", "reopened"), [(5, False), (6, True)])
def test_a_declared_all_in_of_half_a_bet_reopens_the_betting(table, chips, reopened):
    betting_on(table, 4)
    table.play("1 bets")
    all_in_for(table, chips)
    table.play("3 calls")
    assert ("bet" in table.screen.keys) == reopened


@pytest.mark.table(stakes={"ante": 2})
class TestAtTheAnte:
    def test_a_short_ante_wins_only_its_share(self, table):
        up_to(table, 3, stacks={1: 100, 2: 1, 3: 100})
        assert table.screen.says == "Seat 2: all-in, or more behind?"
        table.press("all_in")
        table.deal()
        assert table.screen.says == "Seat 3: fold, or bring in $2"
        assert finish(table) == {1: 104, 2: 1, 3: 96}

    def test_with_more_behind_the_whole_ante_is_posted(self, table):
        up_to(table, 3, stacks={1: 100, 2: 1, 3: 100})
        table.press("more_behind", amount=30)
        table.deal()
        assert table.screen.pots == [6]
        assert table.screen.says == "Seat 2 brings in $2"

    def test_an_all_in_is_declared_though_the_record_shows_plenty(self, table):
        up_to(table, 3)
        table.refused("ante_all_in", seat=2, amount=3)
        table.press("ante_all_in", seat=2, amount=1)
        table.press("amount_is_right")
        assert finish(table) == {1: 104, 2: 1, 3: 96}

    def test_cards_dealt_before_the_question_is_answered_keep_their_places(self, table):
        up_to(table, 3, stacks={1: 100, 2: 1, 3: 100})
        table.draw(9)
        table.press("all_in")
        assert finish(table) == {1: 104, 2: 1, 3: 96}


def test_a_stack_is_corrected_in_mid_hand(table):
    betting_on(table, 4)
    table.press("recount", seat=3, amount=50)
    call_round(table)
    follow(table)
    assert finish(table) == {1: 102, 2: 101, 3: 50}
