"""The house settings that change what the dealer is asked to do."""

import pytest

from tests.scenarios.dealing import HANDS, betting_on, follow


def in_house(house, *values):
    return pytest.param(*values, marks=pytest.mark.table(house=house), id=house)


def wagers_allowed(table):
    wagers = 0
    while "bet" in table.screen.keys and wagers < 9:
        table.press("bet")
        wagers += 1
    return wagers


@pytest.mark.parametrize("wagers", [in_house("default", 4), in_house("wsop-live", 5)])
def test_the_cap(table, wagers):
    betting_on(table, 3)
    assert wagers_allowed(table) == wagers


@pytest.mark.parametrize("more", [in_house("default", 3), in_house("roberts", 9)])
def test_the_cap_when_a_round_becomes_heads_up(table, more):
    betting_on(table, 4)
    table.play("1 bets, 2 folds")
    assert wagers_allowed(table) == more


@pytest.mark.parametrize("opener", [in_house("default", 1), in_house("tda", 3)])
def test_who_opens_between_equal_boards(table, opener):
    betting_on(table, 4, {1: "?? ?? Kh 9c", 2: "?? ?? 3h 4c", 3: "?? ?? Ks 9d"})
    assert table.screen.seat == opener


@pytest.mark.parametrize("cards", [in_house("default", 3), in_house("roberts", 4)])
def test_a_seat_that_folds_with_nothing_to_call(table, cards):
    betting_on(table, 4)
    table.play("1 folds, 2 checks, 3 checks")
    before = len(table.drawn)
    follow(table)
    assert len(table.drawn) - before == cards
    assert table.screen.seat != 1


@pytest.mark.table(house={"open_pair_big_bet": True})
def test_an_open_pair_may_allow_the_big_bet(table):
    betting_on(table, 4, HANDS | {1: "Ks Kd Kh Kc"})
    assert (table.screen.keys["bet"], table.screen.keys["bet_big"]) == ("Bet $4", "Bet $8")
    table.press("bet_big")
    assert table.screen.keys["bet"] == "Raise to $16"
