"""The judge's own rules of jackpots. They go pot by pot, as the rule book is written."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations
from typing import NamedTuple

from controller.rules.house import Jackpot
from hw_sim.shift.felt import Felt
from hw_sim.shift.games import Score, high
from hw_sim.shift.payout import payout

_KINDS = (
    "high card", "one pair", "two pair", "three of a kind", "straight", "flush", "full house",
    "four of a kind", "straight flush",
)  # fmt: skip


class Beat(NamedTuple):
    name: str
    losers: tuple[int, ...]
    winners: tuple[int, ...]
    scores: tuple[Score, Score]  # the losing hand's, and the winning hand's


def least(jackpot: Jackpot) -> Score:
    if jackpot.hand == "royal flush":
        return high(["As", "Ks", "Qs", "Js", "Ts"])
    if jackpot.hand in _KINDS:
        return (_KINDS.index(jackpot.hand),)
    return high([rank + suit for rank, suit in zip(jackpot.hand, "cdddd", strict=True)])


def offered(felt: Felt, kind: str) -> list[Jackpot]:
    terms = felt.terms
    return [
        j for j in terms.jackpots if j.kind == kind and terms.game != "razz" and not terms.level
    ]


def big_enough(felt: Felt, jackpot: Jackpot) -> bool:
    """With cards only the table cannot know the pot."""
    pot_will_do = felt.terms.cards_only or sum(felt.paid.values()) >= jackpot.minimum
    return len(felt.paid) >= jackpot.players and pot_will_do


def highs(felt: Felt) -> list[dict[int, Score]]:
    """For each pot, the tabled hands that play for it."""
    hands = {seat: [c for c in felt.hand(seat) + felt.common if c] for seat in felt.tabled}
    scores = {
        seat: max(map(high, combinations(cards, 5)))
        for seat, cards in hands.items()
        if len(cards) >= 5 and seat in felt.in_hand
    }
    return [{s: scores[s] for s in seats if s in scores} for seats in payout(felt).contenders]


def best_loser(felt: Felt) -> Beat | None:
    """The best hand that loses the high of any pot, and the best that it loses to."""
    losses = [
        (score, max(pot.values()), pot)
        for pot in highs(felt)
        for score in pot.values()
        if score < max(pot.values())
    ]
    if not losses:
        return None
    lost, won, pot = max(losses, key=lambda loss: loss[:2])
    losers, winners = (tuple(s for s in sorted(pot) if pot[s] == score) for score in (lost, won))
    return Beat("", losers, winners, (lost, won))


def bad_beats(felt: Felt) -> list[Beat]:
    jackpots = [each for each in offered(felt, "bad_beat") if big_enough(felt, each)]
    beat = best_loser(felt) if jackpots else None
    return [beat._replace(name=j.name) for j in jackpots if beat and beat.scores[0] >= least(j)]


def best_winner(felt: Felt) -> tuple[Score, tuple[int, ...]]:
    """The best hand that wins the high of any pot, and the seats that hold it."""
    won = {
        s: score for pot in highs(felt) for s, score in pot.items() if score == max(pot.values())
    }
    best = max(won.values(), default=())
    return best, tuple(seat for seat in sorted(won) if won[seat] == best)


def shares(felt: Felt, beat: Beat, amount: int) -> Counter[int]:
    _, for_winners, for_others = next(j.shares for j in felt.terms.jackpots if j.name == beat.name)
    others = tuple(set(felt.paid) - {*beat.losers, *beat.winners})
    due = Counter[int]()
    for seats, part in (beat.winners, for_winners), (others, for_others):
        whole_units = amount * part // 1_000_000
        due.update({seat: 100 * (whole_units // len(seats)) for seat in seats})
    return due + in_equal_parts(amount - due.total(), beat.losers)


def in_equal_parts(amount: int, seats: tuple[int, ...]) -> Counter[int]:
    due = Counter(dict.fromkeys(seats, amount // 100 // len(seats) * 100))
    due[min(seats)] += amount - due.total()
    return +due


def period(jackpot: Jackpot, at: float) -> tuple[float, float]:
    """When the period of this moment begins and ends, in seconds since 1970."""
    midnight = datetime.combine(datetime.fromtimestamp(at), datetime.min.time())
    since, last = midnight.timestamp(), (midnight + timedelta(days=1)).timestamp()
    while since + 60 * jackpot.minutes <= at:
        since += 60 * jackpot.minutes
    return since, min(since + 60 * jackpot.minutes, last)
