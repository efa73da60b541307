"""The table and its journal, kept in step: no state is held that is not on disk."""

from dataclasses import replace
from pathlib import Path

from controller.journal.errors import Damaged, DiskTrouble
from controller.journal.store import Journal
from controller.rules.words import Refusal, say
from controller.table import facts
from controller.table.commands.base import Command
from controller.table.commands.devices import Start
from controller.table.commands.shift import Record
from controller.table.commands.showdown import Void
from controller.table.decide import Decision, decide
from controller.table.evolve import restore
from controller.table.facts import Fact
from controller.table.phase import OutOfPhase
from controller.table.state import Table
from controller.table.terms import Terms
from firmware_bridge.errors import BadInput

DISK_TROUBLE = say("The disk is full or failing")


class Recorder:
    def __init__(self, journal: Journal, start: Start) -> None:
        self.journal = journal
        self.damage: Damaged | None = None
        self._start = start
        self._unwritten: Decision | None = None
        try:
            stored = journal.resume()
        except Damaged as damage:
            stored, self.damage = damage.salvaged, damage
        try:
            self.table = restored(journal.path, stored, start.terms)
        except Damaged as damage:
            self.table = restore(stored[:1] if _is_checkpoint(stored[0]) else [], start.terms)
            self.damage = damage
        if not self.damage:
            self._check_money()

    def start(self) -> None:
        if not self.damage:
            self.record(self._start)

    @property
    def halted(self) -> bool:
        return bool(self.damage or self._unwritten)

    def _check_money(self) -> None:
        if not self._start.misfit(self.table):
            return
        shift = self.table.shift
        if shift.tournament:
            raise BadInput(
                f"The tournament “{shift.terms.name}” is not over, and the settings no longer have "
                "it, or its level. Put them back, end it on the screen, and then change them."
            )
        raise BadInput(
            "The chips on the table do not fit the new game, stakes.currency or stakes.chip. "
            "Put the old setting back, cash the players out, and then change it."
        )

    def record(self, command: Command) -> tuple[Fact, ...]:
        """Decide a command and journal its facts, or raise Refusal.

        If the write fails, the table stays as it was and is halted.
        """
        if self.halted:  # nothing may overtake or replace a decision that waits to be written
            raise Refusal(DISK_TROUBLE)
        decision = decide(self.table, command)
        if decision.facts:
            self._write(decision)
        return decision.facts

    def record_first(self, *done: Fact) -> None:
        """Journal facts that must be on disk before they are acted on, or raise Refusal."""
        self.record(Record(done))
        if self.halted:
            raise Refusal(DISK_TROUBLE)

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
            self._write(self._unwritten)

    def _write(self, decision: Decision) -> None:
        try:
            self.journal.append(*decision.facts)
        except DiskTrouble:
            self._unwritten = decision
        except Damaged as damage:
            self.damage = damage
        else:
            self.table, self._unwritten = decision.table, None

    def begin_anew(self, by: str | None, reason: str) -> None:
        """Set a damaged journal aside. The floor settles the hand in play on the felt."""
        self.journal.set_aside(by, reason)
        self.damage = self._unwritten = None
        table = self.table
        voided: list[Fact] = []
        if table.deal:
            decided, table = decide(table, Void("damaged_journal"))
            voided = [fact for fact in decided if isinstance(fact, facts.HandEnded)]
        shift = replace(table.shift, last=None)
        started = decide(Table(shift), self._start)
        self._write(started._replace(facts=(*voided, facts.Checkpoint(shift), *started.facts)))


def restored(path: Path, stored: list[Fact], terms: Terms) -> Table:
    try:
        return restore(stored, terms)
    except (OutOfPhase, LookupError, ValueError, AssertionError):
        # The hashes are right, so someone has edited the journal and recomputed them.
        raise Damaged(path, None, "its last entries cannot have happened") from None


def _is_checkpoint(fact: Fact) -> bool:
    return isinstance(fact, facts.Checkpoint | facts.Upgraded)
