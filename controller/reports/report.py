"""Adds up a journal into the floor manager's report, as plain tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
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
from controller.reports.books import Bookkeeper
from controller.reports.games import Game, Games
from controller.reports.jackpots import FUND, Jackpots, fund, hits
from controller.reports.sections import Cell, Money, Named, Section
from controller.reports.timeline import effect
from controller.reports.times import ALWAYS, Span, when
from controller.reports.work import TAKINGS, WORK, Paid, Totals
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import Books, Closing, HandRecord
from controller.table.terms import Terms

REPORTED = {
    facts.TableStarted, facts.DealerChanged, facts.Noted, facts.Incident, facts.Cash, facts.Undone,
    facts.HiddenOpened, facts.HandReopened, facts.DeviceChanged, facts.DeckEnrolled,
    facts.DeckRetired, facts.ShiftClosed, facts.TableCleared, facts.GameOpened,
    facts.PlayersPlaced, facts.HighHandPaid,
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
    "high_hand": "High hand paid",
    "new_journal": "New journal opened",
}
VOIDS = {"floor": "By the floor"}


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
        self._game: Game | None = None
        self.games, self.books = Games(), Bookkeeper()
        self.jackpots = Jackpots()
        self.jackpots_paid: Counter[str] = Counter()  # by currency
        self.downs = defaultdict[tuple[str, str], Totals](Totals)  # by dealer and currency
        self.hours = defaultdict[tuple[int, str], Totals](Totals)  # by hour and currency
        self.incidents: Counter[tuple[str, str, str]] = Counter()
        self.voids: Counter[str] = Counter()
        self.shown: Counter[tuple[str, str]] = Counter()
        self.misread: Counter[tuple[str, str]] = Counter()
        self.rulings: list[tuple[Cell, ...]] = []
        self.events: list[tuple[Cell, ...]] = []

    @property
    def eventful(self) -> bool:
        return bool(self.downs or self.events or self.books.eventful)

    def follow(
        self, row: Row, fact: Fact, counted: bool, details: RoomDetails = _NO_DETAILS
    ) -> None:
        """Take in a fact. One outside the span is not `counted`, but still sets game and name."""
        if isinstance(fact, Games.FOLLOWS):
            if not isinstance(fact, facts.PlayersPlaced):
                self.play(fact.terms)
            if isinstance(fact, facts.TableStarted):
                self.name = fact.table
            self.games.follow(fact, when(row.at) if counted else None)
        if counted:
            self._count(row, fact, details)

    def play(self, terms: Terms) -> None:
        self.currency, self.unit = terms.currency, terms.unit
        self.cards_only, self._game = terms.cards_only, Game.of(terms)

    def _count(self, row: Row, fact: Fact, details: RoomDetails) -> None:
        match fact:
            case facts.Cash():
                self._cash(row, fact, undone=False)
            case facts.Incident(kind, what, hand, dealer, by, reason):
                kind = "floor" if by else kind  # an undo that needs the floor is a ruling
                down = self.downs[dealer, self.currency]
                down.incidents[kind] += 1
                down.cards_only |= self.cards_only
                self.incidents[dealer, kind, what] += 1
                if by:
                    did = self._effect(hand, row) if details.effect is None else details.effect
                    named = details.hand or hand
                    self.rulings.append((when(row.at), named, dealer, by, what, reason, did))
            case facts.Undone(cash=entries):
                for cash in entries:
                    self._cash(row, cash, undone=True)
            case facts.ShiftClosed(closing):
                self._close(row, closing)
            case facts.TableCleared(closing) if closing.books != Books(closing.on_table):
                self._close(row, closing)
            case _ if event := _significant(fact, details.hand):
                what, who, detail = event
                self.events.append((when(row.at), _named(what, EVENTS), who, detail))

    def _effect(self, hand: int, row: Row) -> str:
        return effect(self.chain, hand, row.seq).words if self.chain else ""

    def _head_after(self, row: Row) -> str | None:
        """The head that closing a shift printed: that of the next entry, a checkpoint."""
        if self.chain is None:
            return None
        after = next(self.chain.rows(row.seq + 1, row.seq + 1), None)
        return str(Head.of(after)) if after and after.seq >= self.chain.retold else None

    def _close(self, row: Row, closing: Closing) -> None:
        self.books.close(row, closing, self.unit, self._head_after(row))

    def _cash(self, row: Row, cash: facts.Cash, *, undone: bool) -> None:
        self.books.enter(row, cash, self.unit, undone=undone)
        if cash.kind == "jackpot":
            self.jackpots_paid[self.currency] += cash.amount
        elif cash.kind == "time_charge":
            amount = -cash.amount if undone else cash.amount
            for totals in self._totals(row.at, len(self.books.shifts), cash.dealer, self.currency):
                totals.time_charges += amount
            if self._game:
                self.games.charged(self._game, amount)

    def paid(self, paid: Paid, shift: int) -> None:
        """Count hands. `shift` is how many of the report's shifts had closed before them."""
        for totals in self._totals(paid.at, shift, paid.dealer, paid.currency):
            totals.paid(paid)
        self.games.paid(paid.game, paid.hands, paid.pot, paid.rake, paid.drop)
        if paid.void:
            self.voids[paid.void] += paid.hands

    def _totals(self, at: int, shift: int, dealer: str, currency: str) -> tuple[Totals, ...]:
        box = self.books.boxes[shift, dealer, currency]
        return self.downs[dealer, currency], self.hours[_hour_of(at), currency], box

    def add(self, table: "Tally") -> None:
        """Add in another table's sums, for a whole room's. Its lists are left out."""
        for dealer, down in table.downs.items():
            self.downs[dealer].add(down)
        for hour, totals in table.hours.items():
            self.hours[hour].add(totals)
        self.games.add(table.games)
        self.incidents.update(table.incidents)
        self.voids.update(table.voids)
        self.jackpots_paid.update(table.jackpots_paid)
        for (deck, card), times in table.misread.items():
            key = f"{deck}, {table.name}", card
            self.misread[key], self.shown[key] = times, table.shown[deck, card]

    def summary(self, head: str | None) -> list[tuple[Cell, ...]]:
        """A row for each currency."""
        each = self._by_currency() or {self.currency: Totals(cards_only=self.cards_only)}
        return [(self.name, *each[currency].work(currency), head) for currency in sorted(each)]

    def funds(self) -> Iterator[tuple[Money, Money, Money]]:
        """The figures of FUND, for each currency in which any was taken or paid."""
        each, paid = self._by_currency(), self.jackpots_paid
        for currency in sorted({*each, *paid}):
            _, drop, _ = each[currency].takings(currency)
            if drop.cents or paid[currency]:
                yield fund(drop, paid[currency])

    def _by_currency(self) -> defaultdict[str, Totals]:
        sums = defaultdict[str, Totals](Totals)
        for (_, currency), down in self.downs.items():
            sums[currency].add(down)
        return sums

    def _by_period(self, periods: Mapping[int, str]) -> tuple[Section, Section]:
        hands = dict.fromkeys(periods.values(), 0)
        sums = defaultdict[tuple[str, str], Totals](Totals)
        for (hour, currency), totals in sorted(self.hours.items()):
            hands[periods[hour]] += totals.hands
            sums[periods[hour], currency].add(totals)
        taken: list[tuple[Cell, ...]] = [
            (period, *totals.takings(currency)) for (period, currency), totals in sums.items()
        ]
        return (
            Section("pace", "Hands dealt", ("From", "Hands"), [*hands.items()], log=True),
            Section("takings", "Takings", ("From", *TAKINGS), taken, log=True),
        )

    def sections(self, head: str | None, periods: Mapping[int, str] | None = None) -> list[Section]:
        """`periods` names each hour for the charts, by the second at which it begins."""
        pace, takings = self._by_period(periods or _periods({hour for hour, _ in self.hours}))
        shifts, drop_box = self.books.by_shift()
        downs = sorted(self.downs.items())
        incidents = sorted(self.incidents.most_common(), key=lambda item: item[0][0])
        misread = sorted(self.misread.items(), key=lambda item: (-item[1], item[0]))
        voids: list[tuple[Cell, ...]] = [(_named(c, VOIDS), n) for c, n in self.voids.most_common()]
        return [
            Section("summary", "The table", ("Table", *WORK, "Head"), self.summary(head)),
            Section(
                "dealers",
                "Dealers",
                ("Dealer", *WORK),
                [(name, *down.work(currency)) for (name, currency), down in downs],
            ),
            pace,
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
            shifts,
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
            self.books.corrections(),
            self.games.section(),
            self.games.places(),
            takings,
            drop_box,
            self.books.transactions(self.name),
            *self.jackpots.sections(),
            Section("fund", "The jackpot fund", FUND, list(self.funds())),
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
                tally.paid(Paid.of(record, row.at, playing), len(tally.books.shifts))
                tally.shown.update((record.deck or "", card) for card in shown(record))
                tally.misread.update((record.deck or "", card) for card in set(record.misread))
                for hit in hits(record):
                    tally.jackpots.enter(hit, tally.name, row.at, record.number, tally.currency)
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


def _named(code: str, names: dict[str, str]) -> Named:
    return Named(code, names.get(code) or code.replace("_", " ").capitalize())


def _periods(hours: Iterable[int]) -> dict[int, str]:
    """Name each hour by itself, or by its day or month if there would be too many bars to read."""
    starts = {hour: datetime.fromtimestamp(hour) for hour in sorted(hours)}
    for spelling in ("%Y-%m-%d %H:00", "%Y-%m-%d", "%Y-%m"):
        periods = {hour: start.strftime(spelling) for hour, start in starts.items()}
        if len(set(periods.values())) <= 72:
            break
    return periods


def _hour_of(at: int) -> int:
    """The second at which this hour began. An hour that the clocks show twice is two hours."""
    start = moment(at)
    return plausible_time(at) // 1000 - 60 * start.minute - start.second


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
        case facts.HighHandPaid(won, by):
            return "high_hand", by, f"{won.jackpot}, hand {won.hand}: {' '.join(won.cards)}"
        case facts.DeviceChanged(device, trouble):
            return "device", None, f"{device}: {trouble or 'working'}"
        case facts.DeckEnrolled(deck, by, reason, replaced_card):
            detail = f"{deck}: {reason}" if reason else deck
            return "replace_card" if replaced_card else "enrol", by, detail
        case facts.DeckRetired(deck, by, reason):
            return "retire_deck", by, f"{deck}: {reason}"
    return None
