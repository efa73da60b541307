"""Who opens a street. A board is a live hand's own upcards, and boards come in seat order."""

from collections.abc import Mapping, Sequence

from controller.rules.cards import high_order
from controller.rules.house import House
from controller.rules.ranking import Strength, best_high


def claim_to_open(board: Sequence[str], seat: int, house: House) -> tuple[Strength, int]:
    """The greatest claim opens: the lowest door card, and later the best high board."""
    if len(board) == 1:
        return (), -high_order(board[0])
    tie_break = max(map(high_order, board)) if house.tied_boards == "suit" else -seat
    return best_high(board).strength, tie_break


def opener(boards: Mapping[int, Sequence[str]], house: House) -> int:
    return max(boards, key=lambda seat: claim_to_open(boards[seat], seat, house))


def open_pairs(boards: Mapping[int, Sequence[str]]) -> frozenset[int]:
    """The seats that show a pair on fourth street."""
    return frozenset(s for s, up in boards.items() if len(up) == 2 and up[0][0] == up[1][0])


def clockwise(seats: Sequence[int], first: int) -> list[int]:
    return sorted(seats, key=lambda seat: (seat < first, seat))
