"""The table and its journal, kept in step: no state is held that is not on disk."""

from dataclasses import replace

from controller.journal.entries import Item
from controller.journal.store import Damaged, DiskTrouble, Journal
from controller.rules.words import Refusal
from controller.table.events import Event, Started
from controller.table.fold import apply
from controller.table.records import Shift
from controller.table.showdown import void
from controller.table.state import Table
from firmware_bridge.errors import BadInput


class Recorder:
    def __init__(self, journal: Journal, started: Started) -> None:
        self.journal = journal
        self.started = started
        self.table = Table(Shift(started.terms))
        self.damage: Damaged | None = None
        self._unwritten: tuple[tuple[Item, ...], Table] | None = None
        try:
            self._fold(*journal.resume())
        except Damaged as damage:
            self._fold(damage.shift, damage.events)
            self.damage = damage
        if not self.damage:
            self._check_money()

    def start(self) -> None:
        if not self.damage:
            self.record(self.started)

    @property
    def halted(self) -> bool:
        return bool(self.damage or self._unwritten)

    def _fold(self, shift: Shift | None, events: list[Event]) -> None:
        self.table = Table(shift) if shift else self.table
        try:
            for event in events:
                self.table = apply(self.table, event)
        except Refusal:
            why = "the hand in play cannot be followed by this version"
            self.damage = Damaged(self.journal.path, None, why)

    def _check_money(self) -> None:
        shift, terms = self.table.shift, self.started.terms
        old = shift.terms
        changed = old.currency != terms.currency or old.stakes.chip % terms.stakes.chip
        odd = any(player.stack % terms.stakes.chip for player in shift.players.values())
        if shift.players and changed and (odd or self.table.deal or old.currency != terms.currency):
            raise BadInput(
                "The chips on the table do not fit the new stakes.currency or stakes.chip. "
                "Put the old setting back, cash the players out, and then change it."
            )

    def record(self, event: Event) -> None:
        """Raises Refusal. If the write fails, the table stays as it was and is halted."""
        after = apply(self.table, event)
        self._write((event, *after.records), after)

    def note(self, *items: Item) -> None:
        if not self.halted:
            self._write(items, self.table)

    def head(self) -> str | None:
        try:
            return self.journal.head()
        except Damaged as damage:
            self.damage = damage
        except DiskTrouble:
            pass
        return None

    def retry(self) -> None:
        if self._unwritten and not self.damage:
            self._write(*self._unwritten)

    def _write(self, items: tuple[Item, ...], after: Table) -> None:
        try:
            self.journal.append(*items)
        except DiskTrouble:
            self._unwritten = items, after
        except Damaged as damage:
            self.damage = damage
        else:
            self.table, self._unwritten = after, None

    def begin_anew(self, by: str | None, reason: str) -> None:
        """Set a damaged journal aside. The floor settles the hand in play on the felt."""
        self.journal.set_aside(by, reason)
        self.damage = self._unwritten = None
        table = self.table.copy()
        if table.deal:
            void(table, "damaged_journal")
        shift = replace(table.shift, last=None)
        after = apply(Table(shift), self.started)
        self._write((*table.records[:1], shift, self.started), after)
