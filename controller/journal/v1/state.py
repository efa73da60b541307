"""The state of a version 1 table. Only `Shift.last`, a stored record, holds hidden cards."""

from dataclasses import dataclass, field
from typing import NamedTuple

from controller.journal.v1.betting import Betting, Json


class Place(NamedTuple):
    street: int
    facing: str  # down, up, burn or common
    seat: int = 0
    slot: int = 0  # 0 and 1 are down, 2 is the door and 6 the last; for a burn, its index


class Plan(NamedTuple):
    """How a street is dealt. It is fixed when the street's first card reaches a hand."""

    seats: tuple[int, ...]
    burns: int = 1
    common: bool = False


@dataclass(frozen=True)
class PublicCard:
    face: str | None  # None if the screen did not show it
    keyed: bool  # the face on the screen was keyed, not read
    settled: bool  # its street was complete


@dataclass(frozen=True)
class PublicFelt:
    cards: dict[Place, PublicCard]  # in the order of drawing
    held: int  # drawn when none was due
    aside: int
    to_shuffle: int  # taken back, to go into the stub before the next card is dealt
    shuffled_in: frozenset[Place]  # burns that are back in the stub, and still among `cards`
    to_replace: frozenset[Place]  # exposed seventh cards
    plans: dict[int, Plan]  # by street
    early_doors: dict[int, int]  # by seat, the pass (0 or 1) in which a hole card was exposed
    flaws: int  # cards exposed, boxed or extra on the first deal


@dataclass(frozen=True)
class Summons:
    """A call for the floor, which play waits for."""

    cause: str  # misdeal, fouled_deck, down_card or wrong_count
    seat: int = 0  # the seat with the wrong number of cards
    misdeal: str | None = None  # the cause that the dealer gave, flawed_cards or exposed_hole


@dataclass(frozen=True)
class Ruling:
    name: str
    values: Json


@dataclass
class Hand:
    number: int
    terms: Json
    deck: str | None
    opening: dict[int, int]
    betting: Betting
    short_antes: tuple[int, ...] = ()  # seats whose recorded stack ran out at the ante
    short_bet: tuple[str, int | None] | None = None  # the act that would use up a stack
    exposed_seventh: tuple[int, ...] = ()  # seats that may yet choose to be treated as all-in
    withdrawn: dict[int, int] = field(default_factory=dict)  # the chips of those who chose so
    bound: dict[int, tuple[str, int]] = field(default_factory=dict)  # act, and wagers before it
    absent: frozenset[int] = frozenset()
    clock: int | None = None  # the seat on which it has been called
    time_up: bool = False
    summons: Summons | None = None
    ruling: Ruling | None = None
    counting: bool = False  # after a restart, until the dealer has counted the cards
    by_the_book: bool = True


@dataclass(frozen=True)
class Player:
    name: str
    stack: int  # while the player is in a hand, as it was when the hand began
    sitting_out: bool = False


@dataclass
class Books:
    opening: int = 0
    buy_ins: int = 0
    corrections: int = 0
    cash_outs: int = 0
    rake: int = 0
    time_charges: int = 0
    hands: int = 0


@dataclass
class Shift:
    terms: Json = field(default_factory=dict)  # empty only if the controller never started
    hands: int = 0  # the number of the last hand begun
    players: dict[int, Player] = field(default_factory=dict)
    dealer: str | None = None
    language: str = "en"
    decks: tuple[str, ...] = ()  # the next to be dealt comes first
    verified: tuple[str, ...] = ()
    books: Books = field(default_factory=Books)
    time_due: bool = False
    faults: dict[str, str] = field(default_factory=dict)
    last: Json | None = field(default=None, repr=False)
    closed: Json | None = None


@dataclass(frozen=True)
class TableState:
    shift: Shift
    frozen: bool
    verifying: tuple[str | None, ...]  # cards passed so far; None is one of another deck
    hand: Hand | None  # this and the felt are None between hands
    felt: PublicFelt | None
