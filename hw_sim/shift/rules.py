"""The judge's own rules of the cards: where each goes, who opens, and who shows first.

They must share no code with the controller's, because a wrong rule that both used would never be
caught.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from controller.table.terms import Terms
from controller.table.view import Facing
from hw_sim.shift.games import GAMES

Boards = Mapping[int, Sequence[str]]  # each live seat's upcards, the door first

SLOTS = range(7)  # of a hand, as the screen numbers them: two down, four up, one down
DOOR = 2
UPCARDS = slice(DOOR, 6)


class Place(NamedTuple):
    """Where a card lies. Burns and the common card are at no seat."""

    street: int
    facing: Facing
    seat: int = 0
    slot: int = 0


COMMON = Place(7, "common")


@cache
def place_of(seat: int, slot: int) -> Place:
    facing: Facing = "up" if slot in SLOTS[UPCARDS] else "down"
    return Place(max(3, slot + 1), facing, seat, slot)


def first_deal(seats: Sequence[int], exposed: Collection[Place] = ()) -> list[Place]:
    """Down, down, up. An exposed hole card is that seat's door, and its third card comes down."""
    slots = {seat: [0, 1, DOOR] for seat in seats}
    for hole in exposed:
        slots[hole.seat] = [0, 1]
        slots[hole.seat].insert(hole.slot, DOOR)
    return [place_of(seat, slots[seat][turn]) for turn in range(3) for seat in seats]


def later_street(street: int, seats: Sequence[int], stub: int, burns: int) -> list[Place]:
    """A burn and a card each, or a common card if stub and burns are too few for seventh street."""
    burn = Place(street, "burn")
    if street == 7 and too_few(stub + burns, 1 + len(seats)):
        return [burn, COMMON]
    return [burn, *(place_of(seat, street - 1) for seat in seats)]


def too_few(stub: int, cards_due: int) -> bool:
    """The deck's last card is never dealt."""
    return stub <= cards_due


def brings_in(boards: Boards, terms: Terms) -> int:
    return min(boards, key=lambda seat: GAMES[terms.game].bring_in_order(boards[seat][0]))


def best_board(boards: Boards, terms: Terms) -> int:
    game = GAMES[terms.game]

    def strength(seat: int) -> tuple[object, ...]:
        by_suit = terms.house.tied_boards == "suit"
        tie_break = max(map(game.tie_order, boards[seat])) if by_suit else -seat
        return game.board(boards[seat]), tie_break

    return max(boards, key=strength)


def open_pairs(boards: Boards, terms: Terms) -> set[int]:
    """The seats that show a pair, where that allows the big bet."""
    if not GAMES[terms.game].open_pair_doubles(terms.house):
        return set()
    return {seat for seat, cards in boards.items() if len({c[0] for c in cards}) < len(cards)}


def clockwise(seats: Iterable[int], first: int) -> list[int]:
    return sorted(seats, key=lambda seat: (seat < first, seat))


def showing_order(paid: Mapping[int, int], first: int) -> list[int]:
    """Clockwise, but whoever is in a side pot comes before those who are all-in for less."""
    return sorted(clockwise(paid, first), key=lambda seat: -paid[seat])
