"""The steps of a hand, as its record keeps them."""

from dataclasses import dataclass
from typing import Literal

MoveKind = Literal[
    "ante", "street", "bring_in", "check", "call", "bet", "complete", "raise", "fold",
    "returned", "show", "muck", "killed", "recount",
]  # fmt: skip


@dataclass(slots=True)  # never changed, but freezing would triple the cost of making one
class Move:
    """One step of a hand. Steps that were undone are not kept."""

    # "street" opens a round of betting, "returned" is an uncalled bet, "recount" corrects a stack.
    kind: MoveKind
    street: int
    seat: int = 0
    # Chips from the stack to the pot, so negative if returned. In a recount, what the stack gains.
    chips: int = 0
    total: int = 0  # the seat's bet on this street afterwards
    all_in: bool = False
