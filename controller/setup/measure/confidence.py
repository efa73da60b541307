"""What a number of draws proves about a shoe's read rate."""

from bisect import bisect_left
from math import exp, lgamma, log

TARGET = 0.98
CONFIDENCE = 0.95
_STEPS = 2**30  # from a rate of 0 to 1


def least_rate(draws: int, unread: int) -> float:
    """The least read rate that the draws prove: the exact, one-sided Clopper-Pearson bound."""
    if unread >= draws:
        return 0.0
    rates = range(1, _STEPS)
    return bisect_left(rates, True, key=lambda n: not _unlikely(n / _STEPS, draws, unread)) / _STEPS


def draws_needed(unread: int) -> int:
    """The fewest draws that prove the target, with so many of them unread."""
    counts = range(unread + 1, 1000 * (unread + 1))
    return counts[bisect_left(counts, True, key=lambda draws: _unlikely(TARGET, draws, unread))]


def unread_allowed(draws: int) -> int | None:
    """How many of these draws may be unread in a pass. None if even a perfect run is too short."""
    too_many = bisect_left(range(draws), True, key=lambda n: not _unlikely(TARGET, draws, n))
    return too_many - 1 if too_many else None


def _unlikely(rate: float, draws: int, unread: int) -> bool:
    """Whether a shoe with this read rate would seldom leave so few unread."""
    chance = 0.0
    for misses in range(unread + 1):
        reads = draws - misses
        ways = lgamma(draws + 1) - lgamma(misses + 1) - lgamma(reads + 1)
        chance += exp(ways + reads * log(rate) + misses * log(1 - rate))
    return chance <= 1 - CONFIDENCE
