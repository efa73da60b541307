"""Who opens a street. A board is a live hand's own upcards, and boards come in seat order."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from operator import add

from controller.rules.cards import high_order
from controller.rules.house import House
from controller.rules.ranking import Strength, best_high
from firmware_bridge.faces import SUITS


def claim_to_open(board: Sequence[str], seat: int, house: House) -> tuple[Strength, int]:
    """The greatest claim opens: the lowest door card, and later the best high board."""
    if len(board) == 1:
        return (), -high_order(board[0])
    tie_break = max(map(high_order, board)) if house.tied_boards == "suit" else -seat
    return _board_strength("".join(sorted([card[0] for card in board]))), tie_break


@cache
def _board_strength(ranks: str) -> Strength:
    """Four cards at most make no flush or straight, so any suits will do."""
    return best_high(map(add, ranks, SUITS)).strength


def opener(boards: Mapping[int, Sequence[str]], house: House) -> int:
    return max([(claim_to_open(board, seat, house), seat) for seat, board in boards.items()])[1]


def open_pairs(boards: Mapping[int, Sequence[str]]) -> frozenset[int]:
    """The seats that show a pair on fourth street."""
    return frozenset(s for s, up in boards.items() if len(up) == 2 and up[0][0] == up[1][0])


def clockwise(seats: Sequence[int], first: int) -> list[int]:
    """`seats` are in order."""
    start = bisect_left(seats, first)
    return [*seats[start:], *seats[:start]]
