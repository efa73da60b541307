"""What the simulated players choose to do."""

from random import Random
from typing import NamedTuple

from hw_sim.shift.betting import Act, Turn


class Choice(NamedTuple):
    seat: int
    key: Act
    chips: int
    all_in: bool


def choose(turn: Turn, stack: int, chance: Random, tightness: float) -> Choice:
    """Any lawful act, made with the chips that the player really has."""
    seat, costs, bets = turn
    owed = costs.get("call", 0)
    weights = {
        "fold": tightness if owed else tightness / 20,
        "call": 1.0,
        "bet": 0.3 * (stack > owed),
        "bet_big": 0.3 * (stack > owed),
    }
    key = chance.choices(list(costs), [weights[key] + 1e-9 for key in costs])[0]
    cost = costs[key]
    if key == "bet" and bets:  # the least bet is favoured, since it leaves room to raise
        cost = chance.choice([bets[0], bets[-1], chance.choice(bets), chance.choice(bets)])
    chips = min(cost, stack)
    return Choice(seat, key, chips, chips == stack)


def cheapest_act(turn: Turn) -> Choice:
    """The cheapest act: a check if that is free, or else a fold if that is lawful."""
    seat, costs, _ = turn
    if "fold" in costs and costs.get("call") != 0:
        return Choice(seat, "fold", 0, False)
    act: Act = "call" if "call" in costs else "bet"
    return Choice(seat, act, costs[act], False)
