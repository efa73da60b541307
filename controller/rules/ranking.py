"""Ranking high hands, low hands and boards. A greater strength is always the better hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from controller.rules.cards import ACE, LOW_RANK, RANK, SUITS, high_order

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


_STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
_ONE_SET = {4: Category.QUADS, 3: Category.TRIPS, 2: Category.PAIR}  # by the number of cards


class Made(NamedTuple):
    strength: Strength  # for a high hand: its category, then its ranks
    cards: tuple[str, ...]  # the cards that play, in the order in which a dealer reads them


Ranking = Callable[[Iterable[str]], Made | None]  # None if the cards do not qualify


def best_high(cards: Iterable[str]) -> Made:
    """The best high hand in up to seven cards. Fewer than five make no straight or flush."""
    falling = sorted(cards, key=high_order, reverse=True)
    best = _sets(falling)
    if len(falling) < 5:
        return best
    if suited := _flush(falling):
        if run := _run(suited):
            return _made(Category.STRAIGHT_FLUSH, run)
        return max(best, _made(Category.FLUSH, suited[:5]))
    run = _run(falling)
    return max(best, _made(Category.STRAIGHT, run)) if run else best


def best_low(cards: Iterable[str]) -> Made:
    """The lowest five cards (fewer on a board), ace low. Straights and flushes do not count."""
    seen: Counter[int] = Counter()
    choices = []
    for card in cards:
        seen[LOW_RANK[card]] += 1
        choices.append((seen[LOW_RANK[card]], LOW_RANK[card], card))
    # Every rank is used once before any is paired, and paired before any makes three.
    five = [card for *_, card in sorted(choices)[:5]]
    sizes = Counter(LOW_RANK[card] for card in five)
    five.sort(key=lambda card: (sizes[LOW_RANK[card]], LOW_RANK[card]), reverse=True)
    ranks = [LOW_RANK[card] for card in five]
    against = [sizes[rank] for rank in ranks] + ranks
    return Made(tuple([-n for n in against]), tuple(five))


def best_eight_low(cards: Iterable[str]) -> Made | None:
    """The best five different ranks of eight or less, ace low."""
    by_rank = {LOW_RANK[card]: card for card in cards if LOW_RANK[card] <= 8}
    if len(by_rank) < 5:
        return None
    ranks = sorted(by_rank, reverse=True)[-5:]
    return Made(tuple([-rank for rank in ranks]), tuple([by_rank[rank] for rank in ranks]))


def favoured_five(own: Sequence[str], common: Sequence[str], best: Ranking) -> tuple[str, ...]:
    """Of all the ways to make the best hand, the one that holds the player's highest card."""
    ways = [made for five in combinations([*own, *common], 5) if (made := best(five))]

    def merit(made: Made) -> tuple[Strength, int]:
        return made.strength, max(high_order(card) for card in made.cards if card in own)

    return max(ways, key=merit).cards


def _made(category: Category, cards: Sequence[str]) -> Made:
    ranks = [RANK[card] for card in cards]
    if category in _STRAIGHTS:
        del ranks[1:]  # only the top card counts, so that a wheel's ace does not
    return Made((category, *ranks), tuple(cards))


def _sets(falling: list[str]) -> Made:
    """The best hand that is neither a straight nor a flush."""
    by_rank: dict[str, list[str]] = {}
    for card in falling:
        by_rank.setdefault(card[0], []).append(card)
    # The largest sets come first, and among equals the higher rank. There may be fewer than two.
    sets: list[list[str]] = [*sorted(by_rank.values(), key=len, reverse=True), [], []]
    first, second = sets[:2]
    if len(first) < 4 and len(second) >= 2:
        category = Category.FULL_HOUSE if len(first) == 3 else Category.TWO_PAIR
        made = first + second[:2]
    else:
        category = _ONE_SET.get(len(first), Category.HIGH_CARD)
        made = first
    kickers = [card for card in falling if card not in made]
    return _made(category, (made + kickers)[:5])


def _flush(falling: list[str]) -> list[str] | None:
    """Every card of the suit that has five or more."""
    letters = "".join(falling)
    for suit in SUITS:
        if letters.count(suit) >= 5:
            return [card for card in falling if card[1] == suit]
    return None


def _run(falling: list[str]) -> list[str] | None:
    """The highest five ranks in a row. An ace also counts as one."""
    by_rank = {RANK[card]: card for card in reversed(falling)}
    if ACE in by_rank:
        by_rank[1] = by_rank[ACE]
    ranks = sorted(by_rank, reverse=True)
    for top in range(len(ranks) - 4):
        if ranks[top] - ranks[top + 4] == 4:
            return [by_rank[rank] for rank in ranks[top : top + 5]]
    return None
