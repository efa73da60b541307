"""Highs, lows and boards. In every strength, greater is better."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from controller.rules.cards import LOW_RANK, RANK, high_order

Strength = tuple[int, ...]


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    TRIPS = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    QUADS = 7
    STRAIGHT_FLUSH = 8


class Made(NamedTuple):
    strength: Strength  # of a high: its category, then its ranks
    cards: tuple[str, ...]  # those that play, in the order in which a dealer reads them


def best_high(cards: Iterable[str]) -> Made:
    """The best high in up to seven cards. Fewer than five, as on a board, make only sets."""
    falling = sorted(cards, key=high_order, reverse=True)
    best = _sets(falling)
    if len(falling) < 5:
        return best
    suits = [card[1] for card in falling]
    commonest = max(suits, key=suits.count)
    suited = [card for card in falling if card[1] == commonest]
    if len(suited) >= 5:
        if run := _run(suited):
            return _made(Category.STRAIGHT_FLUSH, run)
        return max(best, _made(Category.FLUSH, suited[:5]))
    run = _run(falling)
    return max(best, _made(Category.STRAIGHT, run)) if run else best


def best_low(cards: Iterable[str]) -> Made | None:
    """The best five different ranks of eight or less, ace low."""
    by_rank = {LOW_RANK[card]: card for card in cards if LOW_RANK[card] <= 8}
    if len(by_rank) < 5:
        return None
    ranks = sorted(by_rank)[4::-1]
    return Made(tuple(-rank for rank in ranks), tuple(by_rank[rank] for rank in ranks))


def favoured_five(own: Sequence[str], common: Sequence[str], low: bool) -> tuple[str, ...]:
    """Of all the ways to make the best hand, the one that holds the player's highest card."""
    rank = best_low if low else best_high
    ways = (made for five in combinations([*own, *common], 5) if (made := rank(five)))
    return max(
        ways, key=lambda made: (made.strength, max(high_order(c) for c in made.cards if c in own))
    ).cards


def _made(category: Category, cards: Sequence[str]) -> Made:
    ranks = [RANK[card] for card in cards]
    # A wheel's ace comes last, and only the top card of a straight counts.
    straight = category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
    return Made((category, *(ranks[:1] if straight else ranks)), tuple(cards))


def _sets(falling: list[str]) -> Made:
    by_rank: dict[str, list[str]] = {}
    for card in falling:
        by_rank.setdefault(card[0], []).append(card)
    sets: list[list[str]] = [*sorted(by_rank.values(), key=len, reverse=True), [], []]
    first, second = sets[:2]
    if len(first) == 4:
        category, made = Category.QUADS, first
    elif len(second) >= 2:
        category = Category.FULL_HOUSE if len(first) == 3 else Category.TWO_PAIR
        made = first + second[:2]
    else:
        category = {3: Category.TRIPS, 2: Category.PAIR}.get(len(first), Category.HIGH_CARD)
        made = first
    return _made(category, (made + [card for card in falling if card not in made])[:5])


def _run(falling: list[str]) -> list[str] | None:
    by_rank = {RANK[card]: card for card in reversed(falling)}
    if 14 in by_rank:
        by_rank[1] = by_rank[14]
    run: list[str] = []
    for rank in range(14, 0, -1):
        run = [*run, by_rank[rank]] if rank in by_rank else []
        if len(run) == 5:
            return run
    return None
