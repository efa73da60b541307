"""Where a table of version 1 believed each card to lie, with what the shoe had read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from controller.journal.v1.state import Place, Plan

FACE_UP = ("up", "common")


@dataclass(frozen=True, repr=False)
class Card:
    read: str | None = None
    doubt: str | None = None  # why the shoe could not name it
    keyed: str | None = None
    settled: bool = False
    secret: bool = False  # the card was once face down
    withheld: bool = False  # its read is never shown

    @property
    def face(self) -> str | None:
        return self.keyed or (None if self.withheld else self.read)


def place_of(seat: int, slot: int) -> Place:
    return Place(max(3, slot + 1), "up" if 2 <= slot < 6 else "down", seat, slot)


@dataclass
class Felt:
    cards: dict[Place, Card] = field(default_factory=dict)
    held: tuple[Card, ...] = ()
    aside: tuple[Card, ...] = ()
    to_shuffle: int = 0
    shuffled_in: frozenset[Place] = frozenset()
    to_replace: frozenset[Place] = frozenset()
    plans: dict[int, Plan] = field(default_factory=dict)
    early_doors: dict[int, int] = field(default_factory=dict)
    flaws: int = 0

    @property
    def burns(self) -> list[Place]:
        return [p for p in self.cards if p.facing == "burn" and p not in self.shuffled_in]

    @property
    def undealt(self) -> int:
        """The stub, with the cards that are held or have been taken back."""
        return 52 - len(self.cards) - len(self.aside) + len(self.shuffled_in)

    def street(self, street: int | None) -> list[Place]:
        return [p for p in self.cards if p.street == street and p not in self.shuffled_in]

    def short_stub(self, due: list[Place]) -> bool:
        """The burns must be shuffled in, since the deck's last card is never dealt."""
        return bool(due and self.burns) and len(due) >= self.undealt + len(self.to_replace)

    def reshuffling(self, due: list[Place]) -> bool:
        """Cards are being shuffled into the stub, and no draw counts."""
        return bool(due and (self.to_shuffle or due[0] in self.cards)) or self.short_stub(due)

    def lay(self, place: Place, card: Card) -> None:
        if place.facing not in FACE_UP:
            card = replace(card, secret=True)
        elif card.secret:
            card = replace(card, withheld=True)
        self.cards[place] = card

    def take_up(self, street: int | None) -> list[Card]:
        """Take up a street's cards and the held ones, in the order of drawing."""
        laid = [replace(self.cards.pop(p), keyed=None, settled=False) for p in self.street(street)]
        held, self.held = self.held, ()
        return laid + [replace(card, secret=True) for card in held]

    def lay_again(self, places: list[Place], cards: list[Card]) -> None:
        """Lay cards in order on the places that are free. Any left over are held."""
        free = [place for place in places if place not in self.cards]
        for place, card in zip(free, cards, strict=False):
            self.lay(place, card)
        self.held = tuple(cards[len(free) :])

    def change(self, places: Iterable[Place], **changes: Any) -> None:
        for place in list(places):
            self.cards[place] = replace(self.cards[place], **changes)

    def down_cards(self, seats: set[int]) -> list[Place]:
        return [place for place in self.cards if place.facing == "down" and place.seat in seats]

    def shuffle_in_burns(self, street: int) -> None:
        if all(place.facing == "burn" for place in self.street(street)):
            self.take_up(street)  # the street has not begun, so it gets a new burn
        for place in self.burns:
            self.cards[place] = Card()
            self.shuffled_in |= {place}
