"""Adds up a journal into the floor manager's report, as plain tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from controller.journal import searching
from controller.journal.audit import Progress, moment, plausible_time, snapshot
from controller.journal.chain import Chain
from controller.journal.entries import Row
from controller.journal.head import Head
from controller.journal.reader import Reader
from controller.journal.stopwatch import Stopwatch
from controller.reports.games import Game, Games
from controller.reports.sections import Cell, Money, Named, Section
from controller.reports.timeline import effect
from controller.reports.times import ALWAYS, Span
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import Books, Closing, HandRecord
from controller.table.terms import Terms

HOUR = 3_600_000
INCIDENTS = {"mistake": "Mistakes", "shoe": "Shoe trouble", "undo": "Undos", "floor": "Rulings"}
WORK = ("Hands", "Hands an hour", "Rake", "Drop", "Time charges", *INCIDENTS.values())
REPORTED = {
    facts.TableStarted, facts.DealerChanged, facts.Noted, facts.Incident, facts.Cash, facts.Undone,
    facts.HiddenOpened, facts.HandReopened, facts.DeviceChanged, facts.DeckEnrolled,
    facts.DeckRetired, facts.ShiftClosed, facts.TableCleared, facts.GameOpened,
    facts.PlayersPlaced,
}  # fmt: skip
KINDS = {"mistake": "Mistake", "shoe": "Shoe trouble", "undo": "Undo", "floor": "Ruling"}
EVENTS = {
    "started": "Table started",
    "stopped": "Table stopped",
    "sign_in": "Dealer signed in",
    "close": "Shift closed",
    "wrong_pin": "Wrong PIN",
    "staff": "Staff changed",
    "hidden_cards": "Hidden cards opened",
    "reopened": "Payout taken back",
    "device": "Device",
    "deck": "Deck changed",
    "enrol": "Deck enrolled",
    "replace_card": "Card replaced",
    "retire_deck": "Deck retired",
    "game": "Game chosen",
    "clock": "Clock set",
    "new_journal": "New journal opened",
}
VOIDS = {"floor": "By the floor"}


@dataclass
class DealerTotals:
    """One dealer's totals. A "down" is a dealer's turn at a table."""

    hands: int = 0
    playing: int = 0
    rake: int = 0
    drop: int = 0
    time_charges: int = 0
    incidents: Counter[str] = field(default_factory=Counter)
    cards_only: bool = False  # some of the work was in a game with cards only
    hands_with_bets: int = 0


class Paid(NamedTuple):
    """A hand, or the sum of several that are alike and ended in the same hour."""

    at: int
    dealer: str
    currency: str
    game: Game
    void: str | None
    hands: int
    rake: int
    drop: int
    playing: int  # milliseconds

    @classmethod
    def of(cls, hand: HandRecord, at: int, playing: int) -> "Paid":
        about = hand.dealer, hand.terms.currency, Game.of(hand.terms), hand.void
        return cls(at, *about, 1, hand.rake, hand.drop, playing)


class RoomDetails(NamedTuple):
    """Extra details that a room's database keeps about a fact."""

    effect: str | None = None  # a ruling's effect, already put into words
    hand: int | str | None = None  # the hand's name, since its number may have been used twice


_NO_DETAILS = RoomDetails()


class Tally:
    """A table's figures, from its own journal or from a room."""

    def __init__(self, chain: Chain | None = None) -> None:
        self.chain = chain  # without it, rulings show no effect and shifts show no head
        self.name = ""
        self.currency = self.unit = "USD"  # a tournament's unit is chips, not the currency
        self.cards_only = False
        self.games = Games()
        self.downs: defaultdict[tuple[str, str], DealerTotals] = defaultdict(DealerTotals)
        self.hours: Counter[datetime] = Counter()
        self.incidents: Counter[tuple[str, str, str]] = Counter()
        self.voids: Counter[str] = Counter()
        self.shown: Counter[tuple[str, str]] = Counter()
        self.misread: Counter[tuple[str, str]] = Counter()
        self.rulings: list[tuple[Cell, ...]] = []
        self.corrections: list[tuple[Cell, ...]] = []
        self.shifts: list[tuple[Cell, ...]] = []
        self.events: list[tuple[Cell, ...]] = []

    @property
    def eventful(self) -> bool:
        return bool(self.downs or self.events or self.shifts or self.corrections)

    def follow(
        self, row: Row, fact: Fact, counted: bool, details: RoomDetails = _NO_DETAILS
    ) -> None:
        """Take in a fact. One outside the span is not `counted`, but still sets game and name."""
        if isinstance(fact, facts.TableStarted | facts.GameOpened):
            self.play(fact.terms)
        if isinstance(fact, facts.TableStarted):
            self.name = fact.table
        if isinstance(fact, Games.FOLLOWS):
            self.games.follow(fact, _when(row) if counted else None)
        if counted:
            self._count(row, fact, details)

    def play(self, terms: Terms) -> None:
        self.currency, self.unit = terms.currency, terms.unit
        self.cards_only = terms.cards_only

    def _count(self, row: Row, fact: Fact, details: RoomDetails) -> None:
        match fact:
            case facts.Incident(kind, what, hand, dealer, by, reason):
                kind = "floor" if by else kind  # an undo that needs the floor is a ruling
                down = self.downs[dealer, self.currency]
                down.incidents[kind] += 1
                down.cards_only |= self.cards_only
                self.incidents[dealer, kind, what] += 1
                if by:
                    did = self._effect(hand, row) if details.effect is None else details.effect
                    named = details.hand or hand
                    self.rulings.append((_when(row), named, dealer, by, what, reason, did))
            case facts.Cash():
                self._cash(row, fact, fact.amount)
            case facts.Undone(cash=entries):
                for cash in entries:
                    self._cash(row, cash, -cash.amount)
            case facts.ShiftClosed(closing):
                self._close(row, closing)
            case facts.TableCleared(closing) if closing.books != Books(closing.on_table):
                self._close(row, closing)
            case _ if event := _significant(fact, details.hand):
                what, who, detail = event
                self.events.append((_when(row), _named(what, EVENTS), who, detail))

    def _close(self, row: Row, closing: Closing) -> None:
        books, on_table = closing.books, closing.on_table
        came = books.opening, books.buy_ins, books.corrections, books.races
        went = books.cash_outs, books.rake, books.drop, books.time_charges
        amounts = *came, *went, on_table, on_table - books.expected()
        money = [Money(None if closing.cards_only else amount, self.unit) for amount in amounts]
        self.shifts.append((_when(row), closing.by, books.hands, *money, self._head_after(row)))

    def _effect(self, hand: int, row: Row) -> str:
        return effect(self.chain, hand, row.seq) if self.chain else ""

    def _head_after(self, row: Row) -> str | None:
        """The head that closing a shift printed: that of the next entry, a checkpoint."""
        if self.chain is None:
            return None
        after = next(self.chain.rows(row.seq + 1), None)
        return str(Head.of(after)) if after and after.seq >= self.chain.retold else None

    def _cash(self, row: Row, cash: facts.Cash, amount: int) -> None:
        if cash.kind == "time_charge":
            self.downs[cash.dealer, self.currency].time_charges += amount
        elif cash.kind == "correction":
            money = Money(amount, self.unit)
            self.corrections.append((_when(row), cash.dealer, cash.seat, cash.name, money))

    def paid(self, paid: Paid) -> None:
        down = self.downs[paid.dealer, paid.currency]
        down.hands += paid.hands
        down.cards_only |= paid.game.cards_only
        down.hands_with_bets += 0 if paid.game.cards_only else paid.hands
        down.rake += paid.rake
        down.drop += paid.drop
        down.playing += paid.playing
        self.games.paid(paid.game, paid.hands, paid.rake, paid.drop)
        self.hours[moment(paid.at).replace(minute=0, second=0)] += paid.hands
        if paid.void:
            self.voids[paid.void] += paid.hands

    def sections(self, head: str | None) -> list[Section]:
        downs = sorted(self.downs.items())
        summary: list[tuple[Cell, ...]] = []
        for currency in sorted({currency for _, currency in self.downs} or {self.currency}):
            theirs = [down for (_, unit), down in downs if unit == currency]
            theirs = theirs or [DealerTotals(cards_only=self.cards_only)]
            summary.append((self.name, *work(theirs, currency), head))
        incidents = sorted(self.incidents.most_common(), key=lambda item: item[0][0])
        misread = sorted(self.misread.items(), key=lambda item: (-item[1], item[0]))
        voids: list[tuple[Cell, ...]] = [(_named(c, VOIDS), n) for c, n in self.voids.most_common()]
        came = "Opening", "Buy-ins", "Corrections", "Chip races"
        books = *came, "Cash-outs", "Rake", "Drop", "Time charges"
        return [
            Section("summary", "The table", ("Table", *WORK, "Head"), summary),
            Section(
                "dealers",
                "Dealers",
                ("Dealer", *WORK),
                [(name, *work([down], currency)) for (name, currency), down in downs],
            ),
            Section("pace", "Hands dealt", ("From", "Hands"), _pace(self.hours), log=True),
            Section(
                "incidents",
                "Mistakes and rulings by dealer",
                ("Dealer", "Kind", "What", "Times"),
                [(dealer, _named(kind, KINDS), what, n) for (dealer, kind, what), n in incidents],
            ),
            Section("voids", "Void hands", ("Cause", "Hands"), voids),
            Section(
                "misreads",
                "Cards that misread",
                ("Deck", "Card", "Misread", "Shown"),
                [(*key, n, self.shown[key]) for key, n in misread],
            ),
            Section(
                "shifts",
                "Closed shifts",
                ("Closed", "By", "Hands", *books, "On the table", "Difference", "Head"),
                self.shifts,
                log=True,
            ),
            Section(
                "rulings",
                "Floor rulings",
                ("When", "Hand", "Dealer", "By", "What", "Reason", "Effect"),
                self.rulings,
                log=True,
            ),
            Section(
                "events", "Significant events", ("When", "What", "By", "Detail"), self.events, True
            ),
            Section(
                "corrections",
                "Stack corrections",
                ("When", "Dealer", "Seat", "Player", "Amount"),
                self.corrections,
                log=True,
            ),
            *self.games.sections(),
        ]


def report(data: Path, span: Span = ALWAYS, progress: Progress | None = None) -> list[Section]:
    watch, playing = Stopwatch(), 0  # milliseconds, since a hand was last paid
    with snapshot(data) as reader:
        tally = Tally(reader)
        for row in _rows_for(reader, span, tally.games):
            if progress and not row.seq % 10_000:
                progress(row.seq, reader.length())
            found, counted = reader.facts(row, REPORTED), span.holds(plausible_time(row.at))
            restarted = any(isinstance(fact, facts.TableStarted) for fact in found)
            playing += watch.play_before(row, restarted)
            if record := reader.record(row) if searching.is_final_ending(reader, row) else None:
                tally.play(record.terms)
                tally.games.resume(record.terms)
                tally.name = record.table or tally.name
            for fact in found:
                tally.follow(row, fact, counted)
            if record and counted:
                tally.paid(Paid.of(record, row.at, playing))
                tally.shown.update((record.deck or "", card) for card in shown(record))
                tally.misread.update((record.deck or "", card) for card in set(record.misread))
            if record:
                playing = 0
        checkpoint = reader.checkpoint()
    return tally.sections(str(Head.of(checkpoint)) if checkpoint.seq else None)


def _rows_for(reader: Reader, span: Span, games: Games) -> Iterator[Row]:
    """The entries of a span, and those around them that its figures depend on.

    Reading starts at the hand before each run of entries, which says what was being played, and
    goes on to the end of any tournament that has a place in the span. The journal's last entries
    are always read, for the table's name.
    """
    done, end = 0, reader.length() or 1
    for run in [*searching.runs(reader, *span), searching.Run(end, end)]:
        first = searching.final_ending_before(reader, run.first)
        if first > done + 1:
            games.skip()
        for row in reader.rows(max(first, done + 1)):
            yield row
            done = row.seq
            if done > run.last and not games.awaits_places:
                break


def shown(hand: HandRecord) -> list[str]:
    faces = {hand.common, *hand.misread, *(card for seat in hand.seats for card in seat.cards)}
    return sorted(face for face in faces if face)


def _when(row: Row) -> str:
    return str(moment(row.at))


def _named(code: str, names: dict[str, str]) -> Named:
    return Named(code, names.get(code) or code.replace("_", " ").capitalize())


def work(downs: list[DealerTotals], currency: str) -> tuple[Cell, ...]:
    """The figures of WORK. Over mixed games, a sum of money is of those that kept it."""
    hands, playing = sum(down.hands for down in downs), sum(down.playing for down in downs)
    kept = any(down.hands_with_bets for down in downs) or not any(d.cards_only for d in downs)

    def total(amounts: Iterator[int]) -> Money:
        cents = sum(amounts)
        return Money(cents if kept or cents else None, currency)

    return (
        hands,
        round(hands * HOUR / playing, 1) if playing else None,
        total(down.rake for down in downs),
        total(down.drop for down in downs),
        total(down.time_charges for down in downs),
        *(sum(down.incidents[kind] for down in downs) for kind in INCIDENTS),
    )


def _pace(hours: Counter[datetime]) -> list[tuple[Cell, ...]]:
    """Hands dealt by the hour, or by the day or month if there would be too many bars to read."""
    for spelling in ("%Y-%m-%d %H:00", "%Y-%m-%d", "%Y-%m"):
        periods: Counter[str] = Counter()
        for hour, hands in hours.items():
            periods[hour.strftime(spelling)] += hands
        if len(periods) <= 72:
            break
    return [*sorted(periods.items())]


def _significant(fact: Fact, hand: int | str | None) -> tuple[str, str | None, str] | None:
    match fact:
        case facts.Noted(what, by, detail):
            return what, by, detail
        case facts.TableStarted(version):
            return "started", None, f"Doorcard {version}"
        case facts.GameOpened(terms):
            return "game", None, terms.name
        case facts.DealerChanged(dealer) if dealer:
            return "sign_in", dealer, ""
        case facts.HiddenOpened(number, by, reason):
            return "hidden_cards", by, f"Hand {hand or number}: {reason}"
        case facts.HandReopened(number):
            return "reopened", None, f"Hand {hand or number}"
        case facts.DeviceChanged(device, trouble):
            return "device", None, f"{device}: {trouble or 'working'}"
        case facts.DeckEnrolled(deck, by, reason, replaced_card):
            detail = f"{deck}: {reason}" if reason else deck
            return "replace_card" if replaced_card else "enrol", by, detail
        case facts.DeckRetired(deck, by, reason):
            return "retire_deck", by, f"{deck}: {reason}"
    return None
