"""A dealer's work: hands, pace, what the house took, and incidents."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from controller.reports.games import Game
from controller.reports.hands import takings
from controller.reports.sections import Cell, Money
from controller.table.records import HandRecord

HOUR = 3_600_000
INCIDENTS = {"mistake": "Mistakes", "shoe": "Shoe trouble", "undo": "Undos", "floor": "Rulings"}
TAKINGS = ("Rake", "Drop", "Time charges")
WORK = ("Hands", "Hands an hour", *TAKINGS, *INCIDENTS.values())


class Paid(NamedTuple):
    """A hand, or the sum of several that are alike and ended in the same hour and shift."""

    at: int
    dealer: str
    currency: str
    game: Game
    void: str | None
    hands: int
    pot: int
    rake: int
    drop: int
    playing: int  # milliseconds

    @classmethod
    def of(cls, hand: HandRecord, at: int, playing: int) -> "Paid":
        about = hand.dealer, hand.terms.currency, Game.of(hand.terms), hand.void
        return cls(at, *about, 1, takings(hand)["pot"] or 0, hand.rake, hand.drop, playing)


@dataclass(slots=True)
class Totals:
    """Some hands and what came with them, as of one "down": a dealer's turn at a table."""

    hands: int = 0
    playing: int = 0
    rake: int = 0
    drop: int = 0
    time_charges: int = 0
    incidents: Counter[str] = field(default_factory=Counter)
    cards_only: bool = False  # some of the work was in a game with cards only
    hands_with_bets: int = 0

    def paid(self, paid: Paid) -> None:
        self.hands += paid.hands
        self.cards_only |= paid.game.cards_only
        self.hands_with_bets += 0 if paid.game.cards_only else paid.hands
        self.rake += paid.rake
        self.drop += paid.drop
        self.playing += paid.playing

    def add(self, other: "Totals") -> None:
        self.hands += other.hands
        self.cards_only |= other.cards_only
        self.hands_with_bets += other.hands_with_bets
        self.rake += other.rake
        self.drop += other.drop
        self.playing += other.playing
        self.time_charges += other.time_charges
        for kind, times in other.incidents.items():
            self.incidents[kind] += times

    @classmethod
    def of(cls, parts: Iterable["Totals"]) -> "Totals":
        total = cls()
        for part in parts:
            total.add(part)
        return total

    def takings(self, currency: str) -> list[Money]:
        """The figures of TAKINGS. Over mixed games, each is the sum of those that kept it."""
        kept = self.hands_with_bets or not self.cards_only
        amounts = self.rake, self.drop, self.time_charges
        return [Money(cents if kept or cents else None, currency) for cents in amounts]

    def work(self, currency: str) -> tuple[Cell, ...]:
        """The figures of WORK."""
        pace = round(self.hands * HOUR / self.playing, 1) if self.playing else None
        incidents = (self.incidents[kind] for kind in INCIDENTS)
        return self.hands, pace, *self.takings(currency), *incidents
