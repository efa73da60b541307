"""What the simulated players choose to do."""

from random import Random
from typing import NamedTuple

from controller.table.view import View
from hw_sim.rig import offer
from hw_sim.shift.felt import Felt


class Choice(NamedTuple):
    seat: int
    key: str  # fold, call, bet or bet_big
    chips: int
    all_in: bool


def choose(view: View, felt: Felt, chance: Random, tightness: float) -> Choice:
    """Any act that the screen allows, made with the chips that the player really has."""
    seat = view.step.seat or 0
    stack, bet = felt.stacks[seat], felt.bets.get(seat, 0)
    costs = {}
    for key in "fold", "call", "bet", "bet_big":
        if found := offer(view, key):
            amount = found.label.values.get("amount", 0)
            costs[key] = amount - bet if key.startswith("bet") else amount
    owed = costs.get("call", 0)
    weights = {
        "fold": tightness if owed else tightness / 20,
        "call": 1.0,
        "bet": 0.3 * (stack > owed),
        "bet_big": 0.3 * (stack > owed),
    }
    key = chance.choices(list(costs), [weights[key] + 1e-9 for key in costs])[0]
    chips = min(costs[key], stack)
    return Choice(seat, key, chips, chips == stack)


def closes_round(view: View, felt: Felt) -> bool:
    """Whether a check, call or fold by the player to act plainly ends the street's betting."""
    most = max(felt.bets.values(), default=0)
    others = [seat for seat in felt.with_chips if seat != view.step.seat]
    done = all(view.seats[s - 1].note and felt.bets.get(s, 0) == most for s in others)
    return bool(others) and done and all(seat in felt.bets for seat in others)
