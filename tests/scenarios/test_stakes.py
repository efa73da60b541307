"""Spread limit, a smaller chip for the ante, fees by players and street, and time in advance."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, betting_on, finish, quick_hand, to_payout

TWO = {seat: HANDS[seat] for seat in (1, 2)}
one_to_five = pytest.mark.table(stakes={"ante": 0, "min_bet": 1, "max_bet": 5})
fives = pytest.mark.table(
    stakes={"chip": 5, "ante_chip": 1, "ante": 3, "bring_in": 5, "small_bet": 20, "big_bet": 40}
)
in_advance = pytest.mark.table(time_charge={"amount": 5, "minutes": 30, "in_advance": True})


def amounts(table):
    return [each["label"] for each in table.screen.view["choices"] if each["small"]]


@one_to_five
def test_each_of_a_few_amounts_is_one_tap(table):
    betting_on(table, 3)
    assert table.screen.view["limits_text"] == "$1 to $5"
    assert amounts(table) == ["$2", "$3", "$4", "$5"]
    table.play("2 brings in")
    assert amounts(table) == ["$2", "$3", "$4", "$5", "$6"]
    table.press("bet_to_400")
    assert amounts(table) == ["$7", "$8", "$9"]
    assert "$7 to $9, not $6" in table.refused("bet_to", amount=6)
    table.cut_power()
    table.restore_power()
    table.press("count", seat1=3, seat2=3, seat3=3, common=0, burned=0)
    assert amounts(table) == ["$7", "$8", "$9"]


@pytest.mark.table(stakes={"min_bet": 2, "max_bet": 20})
def test_many_amounts_are_typed(table):
    betting_on(table, 4)
    assert amounts(table) == []
    table.play("1 bets 17, 2 raises to 35")
    assert table.screen.says == "Seat 3: $35 to call"


@one_to_five
def test_the_buttons_can_bet_any_amount(table):
    betting_on(table, 4)
    for button in "next", "next", "bet", "next", "next", "next", "next", "bet":
        table.push(button, after=0.5)
    assert table.screen.bets == {1: 3, 2: 7}
    assert table.screen.keys["bet"] == "Raise to $11"


@one_to_five
def test_a_short_stack_may_bet_less_than_all_or_all(table):
    betting_on(table, 4, stacks={**STACKS, 1: 4})
    table.press("bet_to_200")
    table.press("undo")
    table.press("bet_to_500")
    assert table.screen.kind == "all_in_or_more"
    table.press("all_in")
    assert (table.screen.bets, amounts(table)) == ({1: 3}, ["$6", "$7", "$8"])


@one_to_five
def test_with_no_ante_an_uncalled_bring_in_wins_nothing(table):
    table.seat(STACKS)
    quick_hand(table)
    assert table.screen.stacks == STACKS


@fives
def test_a_small_ante_leaves_small_change_in_the_pot(table):
    betting_on(table, 3, TWO, {1: 500, 2: 500})
    table.press("bet")
    assert finish(table, TWO) == {1: 503, 2: 497}  # $46 is paid as $26 and $20


@fives
@pytest.mark.parametrize(("stack", "posted"), [(7, 3), (2, 2)])
def test_less_than_a_betting_chip_after_the_ante_is_all_in(table, stack, posted):
    table.seat({1: stack, 2: 500})
    table.start(TWO)
    assert table.screen.keys["all_in"] == f"All-in ${posted}"
    table.press("all_in")
    assert finish(table, TWO) == {1: stack + posted, 2: 500 - posted}


@fives
def test_an_all_in_at_the_ante_may_be_for_small_chips(table):
    table.seat({1: 13, 2: 500})
    table.start(TWO)
    table.press("ante_all_in", seat=1, amount=2)
    assert (table.screen.states[1], table.screen.pots[0]) == ("all_in", 4)


@pytest.mark.table(
    stakes={"ante": 9},
    rake={"percent": 10, "cap": {2: 1, 3: 2, 5: 3}},
    drop={"amount": {3: 1}},
)
@pytest.mark.parametrize(("felt", "taken"), [(TWO, (1, 0)), (HANDS, (2, 1))])
def test_the_fees_go_by_the_players_dealt_in(table, felt, taken):
    betting_on(table, 3, felt, dict.fromkeys(felt, 100))
    table.press("sit", seat=8, amount=100)
    table.play("2 brings in")
    table.press("fold")
    if table.screen.kind == "act":
        table.press("fold")
    assert (table.screen.rake, table.screen.drop) == taken


@pytest.mark.table(
    stakes={"ante": 9},
    rake={"percent": 10, "cap": 3, "from_street": 4},
    drop={"amount": 1, "from_street": 5},
)
@pytest.mark.parametrize(("street", "taken"), [(3, (0, 0)), (4, (3, 0)), (5, (3, 1))])
def test_the_fees_wait_for_their_street(table, street, taken):
    betting_on(table, street)
    table.press("bet")
    table.press("rest_fold")
    to_payout(table)
    assert (table.screen.rake, table.screen.drop) == taken


@in_advance
def test_time_in_advance_is_taken_before_the_first_hand_and_as_each_period_begins(table):
    table.seat({1: 100})
    table.wait(3600)
    assert table.screen.kind == "seat_players"
    table.seat({2: 100})
    assert table.screen.says == "Time: $5 from each seat"
    table.press("time_taken")
    table.wait(1790)
    assert (table.screen.kind, table.screen.stacks) == ("load", {1: 95, 2: 95})
    table.wait(20)
    assert table.screen.says == "Time: $5 from each seat"


@in_advance
def test_a_newcomer_pays_only_in_the_first_half(table):
    table.seat({1: 100, 2: 100})
    table.press("time_taken")
    table.wait(880)
    table.seat({3: 100})
    table.wait(40)
    table.seat({4: 100})
    assert table.screen.says == "Time: $5 from seat 3"
    for key in "time_taken", "undo", "time_taken":
        table.press(key)
    assert table.screen.stacks == {1: 95, 2: 95, 3: 95, 4: 100}


@in_advance
def test_an_excused_seat_pays_nothing_for_that_period(table):
    table.seat(STACKS)
    table.press("excuse", seat=2)
    table.cut_power()
    table.restore_power()
    assert table.screen.says == "Time: $5 each from seats 1 and 3"
    table.press("time_taken")
    assert (table.screen.kind, table.screen.stacks) == ("load", {1: 95, 2: 100, 3: 95})
    table.wait(1801)
    assert table.screen.says == "Time: $5 from each seat"


@pytest.mark.table(time_charge={"amount": 5, "minutes": 1})
def test_a_seat_can_be_excused_in_arrears_too(table):
    table.seat({1: 100, 2: 100})
    table.wait(61)
    for key, answers in ("excuse", {"seat": 1}), ("excuse", {"seat": 2}), ("undo", {}):
        table.press(key, **answers)
    table.press("time_taken")
    assert table.screen.stacks == {1: 100, 2: 95}
    table.wait(61)
    assert table.screen.says == "Time: $5 from each seat"
