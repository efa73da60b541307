"""What a room chooses: stakes, house rules, rake and drop. Money is a whole number of cents."""

from dataclasses import dataclass
from typing import Literal

MAX_SEATS = 8


@dataclass(frozen=True, slots=True)
class Stakes:
    ante: int
    bring_in: int
    small_bet: int
    big_bet: int
    chip: int = 1  # the smallest that is bet

    def small_change(self, stack: int) -> int:
        """The part of a stack that is below one chip. It is never bet, even all-in."""
        return stack % self.chip


@dataclass(frozen=True, slots=True)
class Rake:
    basis_points: int = 0  # hundredths of a percent
    step: int = 1
    cap: int = 0
    minimum: int = 0  # the least pot that is raked
    chip: int = 0  # in which it and the drop are taken, if that is smaller than the betting chip

    def of(self, pot: int) -> int:
        if pot < self.minimum:
            return 0
        return min(self.cap, pot * self.basis_points // 10_000 // self.step * self.step)


@dataclass(frozen=True, slots=True)
class Drop:
    """For a jackpot or a promotion. It is the players' money, so it is kept apart from the rake."""

    amount: int = 0
    minimum: int = 0

    def of(self, pot: int, rake: int) -> int:
        return min(self.amount, pot - rake) if pot >= self.minimum else 0


@dataclass(frozen=True, slots=True)
class House:
    max_raises: int = 3
    heads_up_uncapped: Literal["round_start", "any_time", "never"] = "round_start"
    tied_boards: Literal["seat", "suit"] = "seat"
    odd_chip: Literal["seven_cards", "five_cards"] = "seven_cards"
    open_pair_big_bet: bool = False
    deal_to_open_folds: bool = False
    exposed_hole_card: Literal["door_card", "misdeal"] = "door_card"
    exposed_seventh: Literal["keep", "replace"] = "keep"
    stud_open_pair: bool = True
