"""The report's sections for an accountant: transactions, closed shifts, and the drop box."""

from collections import Counter, defaultdict

from controller.journal.entries import Row
from controller.reports.sections import Cell, Money, Named, Section
from controller.reports.times import when
from controller.reports.work import TAKINGS, Totals
from controller.table.facts import Cash
from controller.table.records import Closing

# The view `transactions` in room/schema/views.sql has the same kinds.
KINDS = {
    code: Named(code, words)
    for code, words in {
        "buy_in": "Buy-in",
        "top_up": "Top-up",
        "cash_out": "Cash-out",
        "time_charge": "Time charge",
        "correction": "Correction",
        "jackpot": "Jackpot",
    }.items()
}
_TRANSACTIONS = "Table", "When", "Kind", "Seat", "Player", "Dealer", "Amount"
_CAME = "Opening", "Buy-ins", "Corrections", "Chip races"
_SHIFTS = "Closed", "By", "Hands", *_CAME, "Cash-outs", *TAKINGS, "On the table", "Difference"


def transactions(rows: list[tuple[Cell, ...]]) -> Section:
    return Section("transactions", "Transactions", _TRANSACTIONS, rows, log=True)


class Bookkeeper:
    def __init__(self) -> None:
        self.shifts: list[tuple[Cell, ...]] = []
        self._transactions: list[tuple[str, Named, int, str, str, Money]] = []
        self._top_ups: Counter[Cash] = Counter()  # those that an undo may yet take back
        # By shift, dealer and currency. A shift is its index in `shifts`, once it has closed.
        self.boxes: defaultdict[tuple[int, str, str], Totals] = defaultdict(Totals)

    @property
    def eventful(self) -> bool:
        return bool(self.shifts or self._transactions)

    def enter(self, row: Row, cash: Cash, unit: str, *, undone: bool) -> None:
        """Enter a transaction or, if it is `undone`, the same with the opposite amount."""
        kind: str = cash.kind
        # An entry is named after its first fact, which for a new player is the seating. Version 1
        # numbered no players, and its entries do not tell a top-up from a buy-in.
        topping_up = self._top_ups[cash] if undone else row.kind == b"cash"
        if kind == "buy_in" and cash.player and topping_up:
            kind = "top_up"
            self._top_ups[cash] += -1 if undone else 1
        if kind in KINDS:
            money = Money(-cash.amount if undone else cash.amount, unit)
            who = cash.seat, cash.name, cash.dealer
            self._transactions.append((when(row.at), KINDS[kind], *who, money))

    def close(self, row: Row, closing: Closing, unit: str, head: str | None) -> None:
        books, on_table = closing.books, closing.on_table
        came = books.opening, books.buy_ins, books.corrections, books.races
        went = books.cash_outs, books.rake, books.drop, books.time_charges
        amounts = *came, *went, on_table, on_table - books.expected()
        money = [Money(None if closing.cards_only else amount, unit) for amount in amounts]
        self.shifts.append((when(row.at), closing.by, books.hands, *money, head))

    def by_shift(self) -> list[Section]:
        closed = [*(shift[0] for shift in self.shifts), None]
        boxes: list[tuple[Cell, ...]] = [
            (closed[shift], dealer, box.hands, *box.takings(currency))
            for (shift, dealer, currency), box in sorted(self.boxes.items())
        ]
        columns = "Shift closed", "Dealer", "Hands", *TAKINGS
        return [
            Section("shifts", "Closed shifts", (*_SHIFTS, "Head"), self.shifts, log=True),
            Section("drop_box", "The drop box, by shift and dealer", columns, boxes, log=True),
        ]

    def transactions(self, table: str) -> Section:
        return transactions([(table, *each) for each in self._transactions])

    def corrections(self) -> Section:
        rows: list[tuple[Cell, ...]] = [
            (at, dealer, seat, player, amount)
            for at, kind, seat, player, dealer, amount in self._transactions
            if kind.code == "correction"
        ]
        columns = "When", "Dealer", "Seat", "Player", "Amount"
        return Section("corrections", "Stack corrections", columns, rows, log=True)
