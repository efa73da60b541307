"""The judge's own rules, held to recorded hands and worked examples. No table takes part."""

import ast
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import FunctionType

import pytest

from controller.rules.house import Drop, House, Rake, Stakes
from controller.table.terms import Level, Spread, Terms
from hw_sim import shift
from hw_sim.devices.shoe import SimCard
from hw_sim.shift.felt import Felt
from hw_sim.shift.payout import payout
from hw_sim.shift.rules import COMMON, place_of
from hw_sim.shift.schedule import LevelClock, Reading
from hw_sim.shift.standings import Standings

VARIANTS = {"F7S/8": "stud_hi_lo", "F7S": "stud_high", "FR": "razz"}


class Unlawful(Exception):
    """With the number of the action, from 1."""


def faces(cards):
    return [cards[i : i + 2] for i in range(0, len(cards), 2)]


def lay(felt, seat, cards):
    for face in faces(cards):
        felt.lay(place_of(seat, len(felt.hand(seat))), SimCard(face, None))


def deal(felt, seat, cards):
    """Whether they are due. If so, they are laid. The common card is at seat 0."""
    if felt.turn or any(card.face in faces(cards) for card in felt.cards.values()):
        return False
    if not felt.due:
        felt.begin_street(52 - len(felt.cards))
    if felt.due[0].facing == "burn":
        felt.lay(felt.due[0], SimCard(None, None))
    if felt.due[0].seat != seat:
        return False
    if seat:
        lay(felt, seat, cards)
    else:
        felt.lay(COMMON, SimCard(cards, None))
    if not felt.due:
        felt.open_betting({seat: felt.board(seat) for seat in felt.live})
    return True


def act(felt, seat, verb, total):
    """Whether it is lawful. If so, it is played."""
    turn, mine = felt.turn, felt.bets.get(seat, 0)
    if not turn or turn.seat != seat:
        return False
    costs = {key: min(cost, felt.to_bet(seat)) for key, cost in turn.costs.items()}
    if verb == "cbr":
        bets = (key for key in costs if key.startswith("bet") and costs[key] + mine == total)
        key = next(bets, None) if total - mine > turn.costs["call"] else None
    elif verb == "f":
        key = "fold"
    else:
        key = "call" if (verb == "pb") == (felt.street == 3 and not felt.bets) else None
    if key in costs:
        felt.play(seat, key, costs[key])
    return key in costs


def played(hand):
    """The finishing stacks, by the judge's rules."""
    stakes = Stakes(hand["antes"][0], hand["bring_in"], hand["small_bet"], hand["big_bet"])
    felt = Felt(
        Terms(stakes, house=House(**hand.get("_house", {})), game=VARIANTS[hand["variant"]])
    )
    felt.stacks = dict(enumerate(hand["starting_stacks"], 1))
    felt.clear(list(felt.stacks))
    for seat in felt.live:
        felt.put_in(seat, min(stakes.ante, felt.to_bet(seat)), bet=False)
    for number, action in enumerate(hand["actions"], 1):
        who, verb, *rest = action.split()
        if who == "d":
            if not deal(felt, int(rest[0][1:]) if verb == "dh" else 0, rest[-1]):
                raise Unlawful(number)
        elif verb == "sm":
            if felt.turn:
                raise Unlawful(number)
            felt.mucked += [] if rest else [int(who[1:])]
        elif not act(felt, int(who[1:]), verb, int(rest[0]) if rest else 0):
            raise Unlawful(number)
    felt.gather()
    won = sum(payout(felt).pots, Counter())
    return [chips + won[seat] for seat, chips in felt.stacks.items()]


def hands(shared, name):
    return tomllib.loads((shared / "hands/stud-and-razz" / name).read_text()).items()


@pytest.mark.parametrize("name", ["hard.phhs", "wsop-event-43.phhs"])
def test_it_pays_stud_high_and_razz_as_recorded(shared, name):
    wrong = [n for n, hand in hands(shared, name) if played(hand) != hand["finishing_stacks"]]
    assert wrong == []


def test_it_stops_each_illegal_hand_at_its_action(shared):
    for _, hand in hands(shared, "illegal.phhs"):
        with pytest.raises(Unlawful, match=f"^{hand['_illegal_action']}$"):
            played(hand)


FIVES = Terms(Stakes(0, 5, 10, 20, chip=5), rake=Rake(1000, 1, 4, chip=1))


@pytest.mark.parametrize(
    ("changes", "won", "rake", "drop"),
    [
        ({"drop": Drop(1)}, {1: 25, 2: 20}, 4, 1),
        ({}, {1: 26, 2: 20}, 4, 0),
        ({"drop": Drop(1, minimum=55)}, {1: 26, 2: 20}, 4, 0),
        ({"drop": Drop(1, minimum=50), "rake": Rake(1000, 1, 4, 55, 1)}, {1: 29, 2: 20}, 0, 1),
        ({"drop": Drop(60)}, {}, 4, 46),
        ({"game": "stud_high"}, {1: 46}, 4, 0),
        ({"game": "razz"}, {2: 46}, 4, 0),
    ],
)
def test_a_pot_of_fifty_in_fives(changes, won, rake, drop):
    felt = Felt(replace(FIVES, **changes))
    felt.clear([1, 2])
    felt.paid = {1: 25, 2: 25}
    lay(felt, 1, "KsKdKhQcJc9d9h")
    lay(felt, 2, "As2d3h4c7cTdJh")
    due = payout(felt)
    assert (+due.pots[0], due.rake, due.drop) == (won, rake, drop)


def test_the_judge_reads_the_settings_and_calls_none_of_their_methods():
    """import-linter cannot see this way of sharing a rule with the table."""
    methods = {
        name
        for settings in (Terms, Stakes, Rake, Drop, House, Spread, Level)
        for name, member in vars(settings).items()
        if isinstance(member, FunctionType | property) and not name.startswith("_")
    }
    assert methods >= {"of", "small_change"}
    for path in Path(shift.__file__).parent.glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        assert not methods & {node.attr for node in nodes if isinstance(node, ast.Attribute)}, path


def test_the_clock_runs_through_a_break_and_stays_at_the_end():
    now, stakes = [0], FIVES.stakes
    clock = LevelClock([Level(stakes, 2, break_minutes=1), Level(stakes, 3)], lambda: now[0])
    assert clock.read(500) == (1, False, 120)
    clock.run(True)
    readings = [clock.read(later) for later in (119, 120, 180, 9000)]
    assert readings == [(1, False, 1), (2, True, 60), (2, False, 180), (2, False, 0)]
    now[0] = 121
    assert clock.ahead_of(Reading(1, False, 4)) == 5


def test_a_tie_shares_the_higher_place_and_a_late_entry_moves_the_others_down():
    standings = Standings()
    for name in "abcde":
        standings.enter(name)
    standings.go_out({"a": 300, "b": 100, "c": 300})
    assert standings.places == {"a": 3, "c": 3, "b": 5}
    standings.enter("f")
    standings.go_out({"d": 5, "f": 6})
    assert standings.places == {"e": 1, "f": 2, "d": 3, "a": 4, "c": 4, "b": 6}
