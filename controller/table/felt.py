"""Where the table believes each card lies, and the evidence for it.

Fields are replaced and never changed in place, so a shallow copy is a snapshot.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from controller.rules.dealing import DECK, Place
from controller.table.facts import Anomaly, AnomalySeen, Doubt, Fact, HandWon, Source
from controller.table.phase import Street


class Face(NamedTuple):
    """A face that has been on the screen."""

    face: str
    source: Source


class Plan(NamedTuple):
    """How a street is dealt."""

    seats: tuple[int, ...]
    burns: int = 1
    common: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    street: int | None = None  # the street open at its draw; None if the shoe missed the card
    doubt: Doubt | None = None

    @property
    def blank(self) -> bool:
        """Whether the draw had no read, and so may have been only a finger."""
        return self.doubt in ("unread", "blind")


@dataclass(slots=True)
class Evidence:
    """What the shoe and the table have seen in this hand. Undo takes none of it back."""

    deck: str | None
    cards: dict[int, Card] = field(default_factory=dict)  # by number
    draws: int = 0
    anomalies: tuple[AnomalySeen, ...] = ()
    given_up: frozenset[int] = frozenset()  # seats that were ever folded, mucked or killed
    doubted_hands: frozenset[int] = frozenset()
    sightings_doubted: bool = False
    missed_proofs: tuple[int, ...] = ()  # the street of each failed proof
    missed_hands: tuple[int, ...] = ()  # the seat of each miss in tabling a hand
    # Keyed cards that were compared with the reads: the face if it agreed, or else None.
    checked: dict[Place, str | None] = field(default_factory=dict)
    alarms: tuple[Fact, ...] = ()  # alarms that the dealer has yet to see
    counted_at: int | None = None  # the number of draws when the dealer last counted the cards
    won: HandWon | None = None  # a reopened payout does not move a high hand to another period

    def anomalies_of(self, street: int) -> list[Anomaly]:
        return [seen.sign for seen in self.anomalies if seen.street == street]


@dataclass(slots=True)
class Felt:
    lies: dict[Place, int] = field(default_factory=dict)  # each card's number, in order of laying
    held: tuple[int, ...] = ()  # cards that are drawn and have no place yet
    aside: tuple[int, ...] = ()
    shuffled_in: frozenset[Place] = frozenset()  # burns that are back in the stub
    to_shuffle: int = 0  # cards taken back, which go into the stub before the next is dealt
    to_replace: tuple[Place, ...] = ()  # exposed seventh cards
    stub_error: int = 0  # the correction that counting the stub gave

    plans: dict[int, Plan] = field(default_factory=dict)
    begun: frozenset[int] = frozenset()  # streets whose plan is fixed, as a hand has its card
    # By seat, the pass that exposed a hole card.
    early_doors: dict[int, int] = field(default_factory=dict)
    flaws: int = 0  # cards exposed, boxed or extra on the first deal
    counting: bool = False  # after a restart, until the dealer has counted the cards

    streets: dict[int, Street] = field(default_factory=dict)
    proved: tuple[Place, ...] = ()
    faces: dict[Place, Face] = field(default_factory=dict)
    # Places to be keyed again, with the face that each had.
    questioned: dict[Place, str] = field(default_factory=dict)

    def state(self, street: int) -> Street:
        return self.streets.get(street, Street.OPEN)

    @property
    def open_street(self) -> int:
        """The street that the next draw belongs to. After seventh it is 8, which has no cards."""
        return next(street for street in range(3, 9) if not self.state(street).closed)

    def place_of_face(self, face: str, but: Place | None = None) -> Place | None:
        return next((p for p, shown in self.faces.items() if shown.face == face and p != but), None)

    @property
    def burns(self) -> list[Place]:
        return [p for p in self.lies if p.facing == "burn" and p not in self.shuffled_in]

    @property
    def stub(self) -> int:
        out = len(self.lies) + len(self.held) + len(self.aside) + self.to_shuffle
        return DECK - out + len(self.shuffled_in) + self.stub_error

    def street(self, street: int | None) -> list[Place]:
        places = [place for place in self.lies if place.street == street]
        return [p for p in places if p not in self.shuffled_in] if self.shuffled_in else places
