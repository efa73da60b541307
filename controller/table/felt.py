"""Where the table believes each card lies. Only this module's cards hold hidden faces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from controller.rules.dealing import DECK, Place

FACE_UP = ("up", "common")


@dataclass(frozen=True, slots=True)
class Card:
    read: str | None = field(default=None, repr=False)
    doubt: str | None = None  # why the shoe could not name it
    keyed: str | None = None
    settled: bool = False  # its street is complete, so it is known to lie where the table thinks
    secret: bool = False  # it was face down once
    withheld: bool = False  # its read is never shown; whoever sees it on the felt keys it

    @property
    def face(self) -> str | None:
        return self.keyed or (None if self.withheld else self.read)


class Plan(NamedTuple):
    """How a street is dealt. It is fixed when the street's first card reaches a hand."""

    seats: tuple[int, ...]
    burns: int = 1
    common: bool = False


@dataclass(slots=True)
class Felt:
    cards: dict[Place, Card] = field(default_factory=dict)  # in the order of drawing
    held: tuple[Card, ...] = ()  # drawn when none was due
    aside: tuple[Card, ...] = ()
    shuffled_in: frozenset[Place] = frozenset()  # burns that are back in the stub
    to_shuffle: int = 0  # cards taken back, which go into the stub before the next is dealt
    to_replace: frozenset[Place] = frozenset()  # exposed seventh cards
    plans: dict[int, Plan] = field(default_factory=dict)
    early_doors: dict[int, int] = field(default_factory=dict)
    flaws: int = 0  # cards exposed, boxed or extra on the first deal
    troubled: bool = False  # the dealer must vouch for this street before it is shown
    ahead: bool = False  # the dealer says that the held cards belong to a later street
    strayed: bool = False
    draws: int = 0  # rises whenever a card moves without a ruling

    def copy(self) -> "Felt":
        return replace(self, cards=self.cards.copy(), plans=self.plans.copy())

    @property
    def burns(self) -> list[Place]:
        return [p for p in self.cards if p.facing == "burn" and p not in self.shuffled_in]

    @property
    def stub(self) -> int:
        out = len(self.cards) + len(self.held) + len(self.aside) + self.to_shuffle
        return DECK - out + len(self.shuffled_in)

    def street(self, street: int) -> list[Place]:
        return [p for p in self.cards if p.street == street and p not in self.shuffled_in]

    def reads(self) -> list[str]:
        """Every face read in this hand and still out of the shoe."""
        return [c.read for c in (*self.aside, *self.cards.values(), *self.held) if c.read]

    def lay(self, place: Place, card: Card) -> None:
        if place.facing not in FACE_UP:
            card = replace(card, secret=True)
        elif card.secret:
            # Otherwise a false report of a mistake would show any hidden card on the screen.
            card = replace(card, withheld=True)
        self.cards[place] = card

    def lift(self, street: int | None) -> list[Card]:
        """Take up a street's cards and the held ones, in the order of drawing, for a ruling."""
        laid = [self.cards.pop(place) for place in (self.street(street) if street else ())]
        held, self.held = self.held, ()
        self.troubled = True
        return [
            *(replace(card, keyed=None, settled=False) for card in laid),
            *(replace(card, secret=True) for card in held),
        ]

    def relay(self, places: Sequence[Place], cards: Sequence[Card]) -> None:
        """Lay cards in order on the places that are free. Any left over are held."""
        free = [place for place in places if place not in self.cards]
        for place, card in zip(free, cards, strict=False):
            self.lay(place, card)
        self.held = tuple(cards[len(free) :])

    def change(self, places: Iterable[Place], **changes: object) -> None:
        for place in list(places):
            self.cards[place] = replace(self.cards[place], **changes)  # type: ignore[arg-type]

    def shuffle_in_burns(self, street: int) -> None:
        if all(place.facing == "burn" for place in self.street(street)):
            self.lift(street)  # the street has not begun, so it gets a new burn
        for place in self.burns:
            self.cards[place] = Card()
            self.shuffled_in |= {place}
