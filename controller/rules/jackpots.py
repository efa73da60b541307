"""Jackpots: which tabled hands qualify for one, and how its money is shared."""

from collections.abc import Mapping, Sequence

from controller.rules.cards import ACE
from controller.rules.house import Jackpot, Shares
from controller.rules.ranking import Category, Made, Strength, best_high

UNIT = 100  # cents; a jackpot is shared in whole units of the currency
RANKED = 3  # high hands of each period, in case the floor passes over the best

# The least hand of each kind. Any five ranks, such as "AAAKK", may stand in place of a kind.
LEAST_HANDS: dict[str, Strength] = {
    "high card": (Category.HIGH_CARD,),
    "one pair": (Category.PAIR,),
    "two pair": (Category.TWO_PAIR,),
    "three of a kind": (Category.TRIPS,),
    "straight": (Category.STRAIGHT,),
    "flush": (Category.FLUSH,),
    "full house": (Category.FULL_HOUSE,),
    "four of a kind": (Category.QUADS,),
    "straight flush": (Category.STRAIGHT_FLUSH,),
    "royal flush": (Category.STRAIGHT_FLUSH, ACE),
}


def least_hand(jackpot: Jackpot) -> Strength:
    return LEAST_HANDS.get(jackpot.hand) or best_high(unsuited(jackpot.hand)).strength


def is_open_to(jackpot: Jackpot, players: int, pot: int | None) -> bool:
    """Whether a hand of this size can win it. A pot that is not kept is left to the floor."""
    return players >= jackpot.players and (pot is None or pot >= jackpot.minimum)


def period(jackpot: Jackpot, at: int, day: tuple[int, int]) -> tuple[int, int]:
    """The period that holds this moment. A `day`'s first begins at midnight, at every table."""
    length, (midnight, next_midnight) = 60_000 * jackpot.minutes, day
    since = at - (at - midnight) % length
    return since, min(since + length, next_midnight)


def unsuited(ranks: str) -> list[str]:
    """Cards of these ranks that make no flush."""
    return [rank + "cdhs"[n % 4] for n, rank in enumerate(sorted(ranks))]


def best_first(hands: Mapping[int, Made]) -> list[dict[int, Made]]:
    """The seats' hands in groups that tie, the best first."""
    strengths = sorted({made.strength for made in hands.values()}, reverse=True)
    return [{s: made for s, made in hands.items() if made.strength == each} for each in strengths]


def divide(amount: int, seats: Sequence[int]) -> dict[int, int]:
    """Equal shares in whole units. What is left goes to the first seat."""
    each = amount // (len(seats) * UNIT) * UNIT
    return dict.fromkeys(seats, each) | {seats[0]: amount - each * (len(seats) - 1)}


def share_bad_beat(
    amount: int, shares: Shares, losers: Sequence[int], winners: Sequence[int], dealt: Sequence[int]
) -> dict[int, int]:
    """Each seat's share: the losers', then the winners' and then the table's."""
    others = [seat for seat in dealt if seat not in (*losers, *winners)]
    paid = {
        seat: amount * part // (100_00 * len(seats) * UNIT) * UNIT
        for part, seats in ((shares.winner, winners), (shares.table, others))
        for seat in seats
    }
    return divide(amount - sum(paid.values()), losers) | paid
