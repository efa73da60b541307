"""The judge's own rules of the three games: what wins, who brings in, and who opens.

Every function here returns a sort key, which is greater for the better hand or card.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from controller.rules.house import House

Code = Literal["stud_hi_lo", "stud_high", "razz"]
Score = tuple[int, ...]
Measure = Callable[[Sequence[str]], Score]
CardOrder = Callable[[str], tuple[int, int]]

# A hand's category, from 0 for high card to 8 for a straight flush, by its groups of equal rank.
_SHAPES = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1}


def ace_high(card: str) -> tuple[int, int]:
    """From the two of clubs to the ace of spades."""
    return "23456789TJQKA".index(card[0]) + 2, "cdhs".index(card[1])


def ace_low(card: str) -> tuple[int, int]:
    """From the king of spades to the ace of clubs."""
    return -"A23456789TJQK".index(card[0]), -"cdhs".index(card[1])


def king_high(card: str) -> tuple[int, int]:
    """From the ace of clubs to the king of spades."""
    return "A23456789TJQK".index(card[0]), "cdhs".index(card[1])


def high_board(cards: Sequence[str]) -> Score:
    """The strength of a board of upcards, where straights and flushes do not count."""
    counts = Counter(ace_high(card)[0] for card in cards)
    groups = sorted(((count, rank) for rank, count in counts.items()), reverse=True)
    return *(count for count, _ in groups), 0, *(rank for _, rank in groups)


def lowest(cards: Sequence[str]) -> Score:
    """The strength of a Razz board or hand: fewer pairs are better, and then lower cards."""
    counts = Counter(ace_low(card)[0] for card in cards)
    groups = sorted((-count, rank) for rank, count in counts.items())
    return *(count for count, _ in groups), 0, *(rank for _, rank in groups)


def high(five: Sequence[str]) -> Score:
    return _high("".join(sorted([card[0] for card in five])), len({card[1] for card in five}) == 1)


@cache
def _high(letters: str, flush: bool) -> Score:
    counts = Counter(ace_high(letter + "c")[0] for letter in letters)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [14, 5, 4, 3, 2]:
        ranks = [5, 4, 3, 2, 1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    shape = _SHAPES.get(tuple(sorted(counts.values(), reverse=True)), 0)
    return 8 if straight and flush else max(shape, 5 * flush, 4 * straight), *ranks


def eight_or_better(five: Sequence[str]) -> Score:
    """The strength of a low hand, or an empty score if the cards do not qualify."""
    ranks = sorted({ace_low(card)[0] for card in five})
    return tuple(ranks) if len(ranks) == 5 and ranks[0] > -8 else ()


class Way(NamedTuple):
    """One way to win a pot, or half of it."""

    name: Literal["high", "low"]
    score: Measure
    order: CardOrder  # ranks the cards that decide who gets an odd chip


class Game(NamedTuple):
    bring_in_order: CardOrder  # the worst door card brings in
    tie_order: CardOrder  # the highest card settles tied boards, if the house breaks ties by suit
    board: Measure
    ways: tuple[Way, ...]  # the first way gets the chips that cannot be halved
    open_pair_doubles: Callable[[House], bool]


_HIGH = Way("high", high, ace_high)
GAMES: dict[Code, Game] = {
    "stud_hi_lo": Game(
        ace_high,
        ace_high,
        high_board,
        (_HIGH, Way("low", eight_or_better, ace_low)),
        lambda house: house.open_pair_big_bet,
    ),
    "stud_high": Game(ace_high, ace_high, high_board, (_HIGH,), lambda house: house.stud_open_pair),
    "razz": Game(ace_low, king_high, lowest, (Way("low", lowest, ace_low),), lambda _: False),
}
