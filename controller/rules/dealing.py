"""Which card goes where."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from controller.rules.words import say

DECK = 52
DOOR, LAST = 2, 6  # the slots of the door card and the seventh card, counted from 0

STREETS = {
    3: say("Third street"),
    4: say("Fourth street"),
    5: say("Fifth street"),
    6: say("Sixth street"),
    7: say("Seventh street"),
}


class Place(NamedTuple):
    street: int
    facing: Literal["down", "up", "burn", "common"]
    seat: int = 0
    slot: int = 0  # the card's index in the hand, or a burn's index among its street's burns


def place_of(seat: int, slot: int) -> Place:
    return Place(max(3, slot + 1), "up" if DOOR <= slot < LAST else "down", seat, slot)


def places(
    street: int,
    seats: Sequence[int],
    *,
    burns: int = 1,
    common: bool = False,
    early_doors: Mapping[int, int] | None = None,
) -> list[Place]:
    """A street's cards in the order of dealing.

    `early_doors` maps a seat to the pass (0 or 1) in which its hole card was exposed. That card
    becomes its door card, and its third card is dealt face down instead.
    """
    if street == 3:
        slots = {}  # for each seat, the slot that each pass fills
        for seat in seats:
            slots[seat] = [0, 1]
            slots[seat].insert((early_doors or {}).get(seat, DOOR), DOOR)
        return [place_of(seat, slots[seat][turn]) for turn in range(3) for seat in seats]
    burned = [Place(street, "burn", slot=nth) for nth in range(burns)]
    if common:
        return [*burned, Place(street, "common")]
    return burned + [place_of(seat, street - 1) for seat in seats]


def needs_common_card(hands: int, stub: int, burns: int) -> bool:
    """Whether seventh street would need the deck's last card, even with the burns shuffled in."""
    return stub + burns < hands + 2


def needs_reshuffle(cards_due: int, stub: int) -> bool:
    """Whether the stub is too short, given that the deck's last card is never dealt."""
    return cards_due >= stub
