"""What the table writes down beside its events: results that no later rule or setting changes.

They are a stored format: a change to a field needs a journal migration.
"""

from dataclasses import dataclass, field
from typing import Literal

from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table.terms import Terms
from firmware_bridge.errors import Device, Trouble


@dataclass(frozen=True, slots=True)
class SeatRecord:
    seat: int
    name: str
    opening: int
    closing: int
    cards: tuple[str | None, ...]  # down, down, door, ..., seventh; None if never shown


@dataclass(frozen=True, slots=True)
class HandRecord:
    """A finished hand. If the floor reopens or amends it, the later record of that number holds."""

    number: int
    dealer: str
    deck: str | None
    terms: Terms
    seats: tuple[SeatRecord, ...]
    common: str | None
    moves: tuple[Move, ...]
    awards: tuple[Award, ...]
    rake: int
    void: str | None  # the cause, if every chip went back
    by_the_book: bool  # no ruling changed the betting or the award, so the rules alone replay it
    misread: tuple[str, ...]  # shown cards that the shoe failed to read, or read wrong
    hidden: dict[int, tuple[str | None, ...]] = field(repr=False)  # every seat's cards as read
    transfers: tuple[tuple[int, int, int], ...] = ()  # the floor's amendments: from, to, amount


@dataclass(frozen=True, slots=True)
class Reopened:
    """The floor took back this hand's payout, so it is in play again."""

    number: int


@dataclass(frozen=True, slots=True)
class Cash:
    kind: Literal["buy_in", "cash_out", "correction", "time_charge"]
    seat: int
    name: str
    amount: int  # a correction may be negative
    dealer: str


@dataclass(frozen=True, slots=True)
class Incident:
    kind: Literal["mistake", "shoe", "floor", "undo"]
    name: str  # such as "burn_missed"
    label: str  # the same in English, as a template without values: "Burn missed"
    hand: int
    dealer: str
    by: str | None = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Books:
    """A shift's money: buy-ins + corrections = cash-outs + rake + time + chips on the table."""

    opening: int = 0  # chips that were on the table when the shift began
    buy_ins: int = 0
    corrections: int = 0
    cash_outs: int = 0
    rake: int = 0
    time_charges: int = 0
    hands: int = 0

    def expected(self) -> int:
        """The chips that should be on the table."""
        taken = self.cash_outs + self.rake + self.time_charges
        return self.opening + self.buy_ins + self.corrections - taken


@dataclass(frozen=True, slots=True)
class ShiftClosed:
    books: Books
    on_table: int
    by: str


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    stack: int
    sitting_out: bool = False


@dataclass(frozen=True, slots=True)
class Shift:
    """All that outlasts a hand. It is written after each one, so a restart folds only the last."""

    terms: Terms
    hands: int = 0  # the number of the last hand begun
    players: dict[int, Player] = field(default_factory=dict)
    dealer: str | None = None
    language: str = "en"
    decks: tuple[str, ...] = ()  # the next to be dealt comes first
    verified: tuple[str, ...] = ()
    books: Books = field(default_factory=Books)
    time_due: bool = False
    faults: dict[Device, Trouble] = field(default_factory=dict)
    last: HandRecord | None = None
    closed: ShiftClosed | None = None


Record = HandRecord | Reopened | Cash | Incident | ShiftClosed | Shift
