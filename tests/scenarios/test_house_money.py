"""A $5 game whose rake and drop are taken in $1 chips."""

import pytest

from tests.scenarios.dealing import HANDS, call_round, follow, to_payout

STAKES = {"chip": 5, "ante": 5, "bring_in": 5, "small_bet": 10, "big_bet": 20}
RAKE = {"percent": 10, "cap": 4, "chip": 1}
TWO = {seat: HANDS[seat] for seat in (1, 2)}
TIED_HIGH = {1: "Ks Kd Qh 9c 9d 2s Jc", 2: "Kh Kc Qd 9h 9s 3s Jh"}


def room(rake=RAKE, **sections):
    return pytest.mark.table(stakes=STAKES, rake=rake, **sections)


def pot_of_fifty(table, hands=TWO, stacks=(100, 100)):
    table.seat(dict(enumerate(stacks, 1)))
    table.start(hands)
    for _ in range(2):
        table.deal()
        table.press("bet")
        table.press("call")
    to_payout(table, hands)


@pytest.mark.parametrize(
    ("rake", "drop", "high", "low"),
    [
        pytest.param(4, 1, 25, 20, marks=room(drop={"amount": 1})),
        pytest.param(4, 0, 26, 20, marks=room()),
        pytest.param(
            4, 1, 25, 20, marks=room(RAKE | {"minimum": 50}, drop={"amount": 1, "minimum": 50})
        ),
        pytest.param(4, 0, 26, 20, marks=room(drop={"amount": 1, "minimum": 55})),
        pytest.param(0, 1, 29, 20, marks=room(RAKE | {"minimum": 55}, drop={"amount": 1})),
        pytest.param(0, 2, 28, 20, marks=room({"chip": 1}, drop={"amount": 2})),
    ],
)
def test_a_pot_of_fifty_split_high_and_low(table, rake, drop, high, low):
    pot_of_fifty(table)
    screen = table.screen
    assert (screen.rake, screen.drop, screen.wins) == (rake, drop, {1: high, 2: low})
    table.press("pay")
    assert (table.screen.rake, table.screen.drop) == (rake, drop)
    table.press("close")
    assert "unexplained $0" in table.screen.text
    assert (f"Drop ${drop}" in table.screen.details) == bool(drop)


@room(drop={"amount": 500})
def test_rake_and_drop_never_exceed_the_pot(table):
    pot_of_fifty(table)
    assert (table.screen.rake, table.screen.drop, table.screen.wins) == (4, 46, {})


@room()
def test_among_tied_hands_small_change_goes_with_the_first_spare_chip(table):
    pot_of_fifty(table, TIED_HIGH)
    assert table.screen.wins == {1: 26, 2: 20}
    first = table.screen.view["pots"][0]["shares"][0]
    assert first["odd_chip"] == "Odd chip, for the K♠. With $1 in small change"


@room()
def test_small_change_is_not_bet_even_all_in_and_is_cashed_out(table):
    table.seat({1: 100, 2: 13})
    table.start(TWO)
    table.deal()
    assert table.screen.keys["all_in"] == "All-in $5"
    assert "Small change is not bet" in table.refused("all_in_for", amount=8)
    table.press("all_in")
    call_round(table)
    assert (table.screen.states[2], table.screen.stacks[2]) == ("all_in", 3)
    follow(table, TWO)
    table.press("show")
    table.press("muck")
    table.press("pay")
    [loser] = set(TWO) - set(table.screen.wins)
    assert (loser, table.screen.stacks[2], table.screen.states[2]) == (2, 3, "out")
    assert table.screen.kind == "seat_players"
    table.press("cash_out", seat=2, amount=3)
    table.press("close")
    assert "unexplained $0" in table.screen.text


@room()
def test_a_stack_is_corrected_with_its_small_change_in_the_middle_of_a_hand(table):
    table.seat({1: 100, 2: 103})
    table.start(TWO)
    table.deal()
    table.press("recount", seat=2, amount=91)
    table.press("void")
    assert table.screen.stacks == {1: 100, 2: 96}
    table.press("close")
    assert "corrections -$7" in table.screen.text
    assert "unexplained $0" in table.screen.text
