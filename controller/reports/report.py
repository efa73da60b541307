"""What a floor manager wants to know of a journal, as plain tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from controller.journal.audit import Progress, moment, snapshot, walk
from controller.journal.entries import Item, Note, Row
from controller.journal.head import Head
from controller.table.events import DecksChanged, DeviceChanged, HiddenOpened, Pressed, Started
from controller.table.records import Cash, HandRecord, Incident, Reopened, Shift, ShiftClosed

HOUR = 3_600_000
BREAK = 600_000  # milliseconds; a longer silence is a break or a clock's jump, and is not play
INCIDENTS = {"mistake": "Mistakes", "shoe": "Shoe trouble", "undo": "Undos", "floor": "Rulings"}
UNREPORTED = {b"Drawn", b"Strayed", b"Elapsed"}  # never even decoded: one may be a card in play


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
        self.closing = False  # the next checkpoint is the head that a closed shift printed

    def count(self, row: Row, item: Item) -> None:
        match item:
            case HandRecord():
                self._hand(row, item)
            case Incident(name="close" | "hidden_cards"):
                pass  # the floor's acts, but no rulings: each has an entry of its own
            case Incident(kind, _, label, hand, dealer, by, reason):
                kind = "floor" if by else kind  # an undo that needs the floor is a ruling
                self.downs[dealer, self.currency].incidents[kind] += 1
                self.incidents[dealer, kind, label] += 1
                if by:
                    self.rulings.append((_when(row), hand, dealer, by, label, reason))
            case Cash(kind="time_charge"):
                self.downs[item.dealer, self.currency].time_charges += item.amount
            case ShiftClosed(books, on_table, by):
                taken = books.cash_outs, books.rake, books.time_charges, on_table
                amounts = books.opening, books.buy_ins, books.corrections, *taken
                money = (Money(n, self.currency) for n in (*amounts, on_table - books.expected()))
                self.shifts.append((_when(row), by, books.hands, *money, None))
                self.closing = True
            case Shift() if self.closing:
                self.shifts[-1] = (*self.shifts[-1][:-1], str(Head.of(row)))
                self.closing = False
            case _ if event := _significant(item):
                self.events.append((_when(row), *event))

    def _hand(self, row: Row, hand: HandRecord) -> None:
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
        for row in walk(reader, progress):
            gap, previous = row.at - previous, row.at
            wanted = first <= row.at < last
            if wanted and 0 < gap <= BREAK and row.kind != b"Started":
                tally.playing += gap
            if row.kind in UNREPORTED or (row.kind == b"Shift" and not tally.closing):
                continue
            item = reader.item(row)
            if isinstance(item, Started | HandRecord):
                tally.currency = item.terms.currency
            superseded = isinstance(item, HandRecord) and row.seq not in holding
            if wanted and not superseded:
                tally.count(row, item)
        checkpoint = reader.tail()[0]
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


def _significant(item: Item) -> tuple[str, str | None, str] | None:
    match item:
        case Note(what, by, detail):
            return what, by, detail
        case Started():
            return "started", None, f"Doorcard {item.version}"
        case Pressed(key="sign_in" | "close"):
            return item.key, item.by, item.reason
        case HiddenOpened(number, by, reason):
            return "hidden_cards", by, f"Hand {number}: {reason}"
        case Reopened(number):
            return "reopened", None, f"Hand {number}"
        case DeviceChanged(device, trouble):
            return "device", None, f"{device}: {trouble or 'working'}"
        case DecksChanged(deck):
            return "deck", None, deck
    return None
