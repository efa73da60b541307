"""What a floor manager wants to know of a journal, as plain tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from controller.journal.audit import Progress, moment, snapshot, walk
from controller.journal.entries import Row
from controller.journal.head import Head
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import Closing, HandRecord

HOUR = 3_600_000
BREAK = 600_000  # milliseconds; a longer silence is a break or a clock's jump, and is not play
INCIDENTS = {"mistake": "Mistakes", "shoe": "Shoe trouble", "undo": "Undos", "floor": "Rulings"}
REPORTED = {
    facts.TableStarted, facts.DealerChanged, facts.Noted, facts.Incident, facts.Cash, facts.Undone,
    facts.HiddenOpened, facts.HandReopened, facts.DeviceChanged, facts.DeckEnrolled,
    facts.ShiftClosed,
}  # fmt: skip


class Money(NamedTuple):
    cents: int
    currency: str


Cell = str | int | float | Money | None


class Section(NamedTuple):
    key: str
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    log: bool = False  # in order of time and without end, so a terminal shows only the latest


@dataclass
class Down:
    """One dealer's work."""

    hands: int = 0
    playing: int = 0
    rake: int = 0
    time_charges: int = 0
    incidents: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self) -> None:
        self.currency = "USD"
        self.playing = 0  # milliseconds of play since the last hand was paid
        self.downs: defaultdict[tuple[str, str], Down] = defaultdict(Down)
        self.hours: Counter[datetime] = Counter()
        self.incidents: Counter[tuple[str, str, str]] = Counter()
        self.voids: Counter[str] = Counter()
        self.shown: Counter[tuple[str, str]] = Counter()
        self.misread: Counter[tuple[str, str]] = Counter()
        self.rulings: list[tuple[Cell, ...]] = []
        self.shifts: list[tuple[Cell, ...]] = []
        self.events: list[tuple[Cell, ...]] = []
        self.closing = False  # the next entry is the checkpoint, whose head a closed shift printed

    def count(self, row: Row, fact: Fact) -> None:
        match fact:
            case facts.Incident(kind, what, hand, dealer, by, reason):
                kind = "floor" if by else kind  # an undo that needs the floor is a ruling
                self.downs[dealer, self.currency].incidents[kind] += 1
                self.incidents[dealer, kind, what] += 1
                if by:
                    self.rulings.append((_when(row), hand, dealer, by, what, reason))
            case facts.Cash():
                self._time_charge(fact, fact.amount)
            case facts.Undone(cash=entries):
                for cash in entries:
                    self._time_charge(cash, -cash.amount)
            case facts.ShiftClosed(Closing(books, on_table, by)):
                taken = books.cash_outs, books.rake, books.time_charges, on_table
                amounts = books.opening, books.buy_ins, books.corrections, *taken
                money = (Money(n, self.currency) for n in (*amounts, on_table - books.expected()))
                self.shifts.append((_when(row), by, books.hands, *money, None))
                self.closing = True
            case _ if event := _significant(fact):
                self.events.append((_when(row), *event))

    def _time_charge(self, cash: facts.Cash, amount: int) -> None:
        if cash.kind == "time_charge":
            self.downs[cash.dealer, self.currency].time_charges += amount

    def head_printed(self, head: str | None) -> None:
        self.shifts[-1] = (*self.shifts[-1][:-1], head)
        self.closing = False

    def hand(self, row: Row, hand: HandRecord) -> None:
        down = self.downs[hand.dealer, hand.terms.currency]
        down.hands += 1
        down.rake += hand.rake
        down.playing += self.playing
        self.playing = 0
        self.hours[moment(row.at).replace(minute=0, second=0)] += 1
        if hand.void:
            self.voids[hand.void] += 1
        deck = hand.deck or ""
        shown = {hand.common, *hand.misread, *(card for seat in hand.seats for card in seat.cards)}
        self.shown.update((deck, card) for card in shown if card)
        self.misread.update((deck, card) for card in set(hand.misread))

    def sections(self, head: str | None) -> list[Section]:
        downs = sorted(self.downs.items())
        summary: list[tuple[Cell, ...]] = []
        for currency in sorted({currency for _, currency in self.downs} or {self.currency}):
            theirs = [down for (_, unit), down in downs if unit == currency]
            summary.append((*_work(theirs, currency), head))
        work = ("Hands", "Hands an hour", "Rake", "Time charges", *INCIDENTS.values())
        books = ("Opening", "Buy-ins", "Corrections", "Cash-outs", "Rake", "Time charges")
        return [
            Section("summary", "The table", (*work, "Head"), summary),
            Section(
                "dealers",
                "Dealers",
                ("Dealer", *work),
                [(name, *_work([down], currency)) for (name, currency), down in downs],
            ),
            Section("pace", "Hands dealt", ("From", "Hands"), _pace(self.hours), log=True),
            Section(
                "incidents",
                "Mistakes and rulings by dealer",
                ("Dealer", "Kind", "What", "Times"),
                [
                    (*key, n)
                    for key, n in sorted(self.incidents.most_common(), key=lambda i: i[0][0])
                ],
            ),
            Section("voids", "Void hands", ("Cause", "Hands"), [*self.voids.most_common()]),
            Section(
                "misreads",
                "Cards that misread",
                ("Deck", "Card", "Misread", "Shown"),
                [(*key, n, self.shown[key]) for key, n in self.misread.most_common()],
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
                ("When", "Hand", "Dealer", "By", "What", "Reason"),
                self.rulings,
                log=True,
            ),
            Section(
                "events", "Significant events", ("When", "What", "By", "Detail"), self.events, True
            ),
        ]


def report(
    data: Path, since: date = date.min, until: date = date.max, progress: Progress | None = None
) -> list[Section]:
    tally = Tally()
    previous = 0
    first, last = _midnight(since), _midnight(until, days=1)
    with snapshot(data) as reader:
        holding = reader.last_words()
        retold = reader.retold()
        for row in walk(reader, progress):
            gap, previous = row.at - previous, row.at
            if tally.closing:
                tally.head_printed(None if row.seq < retold else str(Head.of(row)))
            found = reader.facts(row, REPORTED)
            record = reader.record(row) if row.seq in holding else None
            started = next((fact for fact in found if isinstance(fact, facts.TableStarted)), None)
            if settings := started or record:
                tally.currency = settings.terms.currency
            if not first <= row.at < last:
                continue
            if 0 < gap <= BREAK and not started:
                tally.playing += gap
            for fact in found:
                tally.count(row, fact)
            if record:
                tally.hand(row, record)
        checkpoint = reader.checkpoint()
    return tally.sections(str(Head.of(checkpoint)) if checkpoint.seq else None)


def _when(row: Row) -> str:
    return str(moment(row.at))


def _midnight(day: date, days: int = 0) -> float:
    if not 1970 < day.year < 9999:
        return float("-inf" if day.year <= 1970 else "inf")
    return (datetime(day.year, day.month, day.day) + timedelta(days)).timestamp() * 1000


def _work(downs: list[Down], currency: str) -> tuple[Cell, ...]:
    hands, playing = sum(down.hands for down in downs), sum(down.playing for down in downs)
    return (
        hands,
        round(hands * HOUR / playing, 1) if playing else None,
        Money(sum(down.rake for down in downs), currency),
        Money(sum(down.time_charges for down in downs), currency),
        *(sum(down.incidents[kind] for down in downs) for kind in INCIDENTS),
    )


def _pace(hours: Counter[datetime]) -> list[tuple[Cell, ...]]:
    """By the hour, or by the day or month if that would be too many bars to read."""
    for spelling in ("%Y-%m-%d %H:00", "%Y-%m-%d", "%Y-%m"):
        periods: Counter[str] = Counter()
        for hour, hands in hours.items():
            periods[hour.strftime(spelling)] += hands
        if len(periods) <= 72:
            break
    return [*sorted(periods.items())]


def _significant(fact: Fact) -> tuple[str, str | None, str] | None:
    match fact:
        case facts.Noted(what, by, detail):
            return what, by, detail
        case facts.TableStarted(version):
            return "started", None, f"Doorcard {version}"
        case facts.DealerChanged(dealer) if dealer:
            return "sign_in", dealer, ""
        case facts.HiddenOpened(number, by, reason):
            return "hidden_cards", by, f"Hand {number}: {reason}"
        case facts.HandReopened(number):
            return "reopened", None, f"Hand {number}"
        case facts.DeviceChanged(device, trouble):
            return "device", None, f"{device}: {trouble or 'working'}"
        case facts.DeckEnrolled(deck, by, reason, replaced_card):
            detail = f"{deck}: {reason}" if reason else deck
            return "replace_card" if replaced_card else "enrol", by, detail
    return None
