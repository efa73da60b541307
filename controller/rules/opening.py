"""Who opens a street. A board is a live hand's own upcards, and boards come in seat order."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from operator import add

from controller.rules.cards import RANK, SUITS
from controller.rules.games import Game
from controller.rules.house import House
from controller.rules.ranking import Strength


def claim_to_open(
    board: Sequence[str], seat: int, game: Game, house: House
) -> tuple[Strength, int]:
    """A sort key whose greatest value opens: the worst door card, and later the best board."""
    if len(board) == 1:
        return (), -game.door_order(board[0])
    tie_break = max(map(game.tie_order, board)) if house.tied_boards == "suit" else -seat
    return _board_strength("".join(sorted(board))[::2], game), tie_break


@cache
def _board_strength(ranks: str, game: Game) -> Strength:
    """Four cards at most make no flush or straight, so any suits will do."""
    return game.board(map(add, ranks, SUITS)).strength


def opener(boards: Mapping[int, Sequence[str]], game: Game, house: House) -> int:
    return max(boards, key=lambda seat: claim_to_open(boards[seat], seat, game, house))


def open_pairs(boards: Mapping[int, Sequence[str]]) -> frozenset[int]:
    """The seats that show a pair on fourth street."""
    return frozenset(
        [seat for seat, up in boards.items() if len(up) == 2 and RANK[up[0]] == RANK[up[1]]]
    )


def clockwise(seats: Sequence[int], first: int) -> list[int]:
    """The seats, given in rising order, from `first` or the next after it round the table."""
    start = bisect_left(seats, first)
    return [*seats[start:], *seats[:start]]
