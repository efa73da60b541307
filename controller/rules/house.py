"""What a room chooses: stakes, house rules, rake, drop and jackpots. Money is in whole cents."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

MAX_SEATS = 8

# Either one amount, or rising steps of (least number of players dealt in, amount).
ByPlayers = int | tuple[tuple[int, int], ...]


def for_players(amounts: ByPlayers, players: int) -> int:
    if isinstance(amounts, int):
        return amounts
    return next((amount for least, amount in reversed(amounts) if players >= least), 0)


@dataclass(frozen=True, slots=True)
class Stakes:
    ante: int
    bring_in: int
    small_bet: int  # at spread limit, the least that may be bet
    big_bet: int  # at spread limit, the most
    chip: int = 1  # the smallest chip that is bet
    ante_chip: int = 0  # the chip used for antes, if it is smaller than the betting chip
    spread_limit: bool = False

    @property
    def least_stack(self) -> int:
        """The smallest stack with which a player is dealt in."""
        return self.ante_chip or self.chip

    def small_change(self, behind: int) -> int:
        """The part of a stack that is below one betting chip. It is never bet, even all-in."""
        return behind % self.chip

    def in_play(self, stack: int, ante: int) -> int:
        """How much of a stack can reach the pot: the ante, and then whole betting chips."""
        posted = min(ante, stack - stack % self.least_stack)
        return stack - self.small_change(stack - posted)


@dataclass(frozen=True, slots=True)
class Rake:
    basis_points: int = 0  # hundredths of a percent
    step: int = 1
    cap: ByPlayers = 0
    minimum: int = 0  # the least pot that is raked
    chip: int = 0  # the chip used for rake and drop, if it is smaller than the betting chip
    from_street: int = 3

    def of(self, pot: int, players: int, street: int) -> int:
        """The rake on a pot. `players` were dealt in, and `street` is the last one dealt."""
        if pot < self.minimum or street < self.from_street:
            return 0
        share = pot * self.basis_points // 10_000 // self.step * self.step
        return min(share, for_players(self.cap, players))


@dataclass(frozen=True, slots=True)
class Drop:
    """Money taken for a jackpot or promotion. The players own it, so it is not part of the rake."""

    amount: ByPlayers = 0
    minimum: int = 0
    from_street: int = 3

    def of(self, pot: int, players: int, street: int) -> int:
        if pot < self.minimum or street < self.from_street:
            return 0
        return for_players(self.amount, players)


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


JackpotKind = Literal["bad_beat", "high_hand"]


class Shares(NamedTuple):
    """The parts of a bad beat, in hundredths of a percent."""

    loser: int = 50_00
    winner: int = 25_00
    table: int = 25_00


USUAL_SHARES = Shares()


@dataclass(frozen=True, slots=True)
class Jackpot:
    name: str
    kind: JackpotKind
    hand: str  # the least that qualifies: a kind such as "full house", or five ranks
    players: int = 2  # the fewest dealt in
    minimum: int = 0  # the least pot, before the rake and the drop
    shares: Shares = USUAL_SHARES  # only for a bad beat
    minutes: int = 0  # only for a high hand: the length of a period
