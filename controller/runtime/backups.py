"""Asks for a backup when one is due, and knows when one has failed or is overdue."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from controller.journal import backup_status
from controller.journal.errors import Damaged, DiskTrouble
from controller.rules.words import Words, say
from controller.runtime.recorder import Recorder
from controller.table.dealer_view import BackupTrouble
from controller.table.records import Closing, Shift

# In seconds.
LOOK = 2.0  # between checks of the status files
TO_BEGIN = 120.0  # the wait for a requested backup to begin; its drive may not be mounted
RETRY = 900.0
OVERDUE = 26 * 3600.0  # a hand this old should be in the nightly backup

NOTICES: dict[BackupTrouble, Words] = {
    "failed": say("Tell the floor: the backup failed"),
    "overdue": say("Tell the floor: the backup is overdue"),
}


class Backups:
    """Watches the backups. Only an `installed` table has a backup service that it can ask."""

    def __init__(self, recorder: Recorder, steady: Callable[[], float], *, installed: bool) -> None:
        self.trouble: BackupTrouble | None = None
        self._recorder, self._steady, self._installed = recorder, steady, installed
        self._data = recorder.journal.path.parent
        self._closing = closed_books(recorder.table.shift)
        self._looked = self._asked = -inf
        self._waiting_since = inf  # for a backup to begin

    def follow(self) -> None:
        now, table = self._steady(), self._recorder.table
        closing = closed_books(table.shift)
        just_closed, self._closing = closing not in (None, self._closing), closing
        if not just_closed and now < self._looked + LOOK:
            return
        just_started, self._looked = self._looked == -inf, now
        status = backup_status.read(self._data)
        if status is None and not self._installed:
            return
        status = status or backup_status.Status()
        wanted = self._installed and backup_status.is_wanted(self._data)
        waiting = wanted and not status.running
        self._waiting_since = min(self._waiting_since, now) if waiting else inf
        behind = table.finished > status.hand
        if status.failed or now > self._waiting_since + TO_BEGIN:
            self.trouble = "failed"
        else:
            self.trouble = "overdue" if behind and self._age(status.hand + 1) > OVERDUE else None
        # systemd misses a request made while a backup runs, so a pending request is repeated.
        repeat = wanted and now > self._asked + TO_BEGIN / 2
        retry = self.trouble and now > self._asked + RETRY
        due = just_closed or repeat or retry or (just_started and behind)
        if due and self._installed and table.finished:
            self._asked = now
            backup_status.ask(self._data)

    def _age(self, hand: int) -> float:
        """Seconds since a hand ended or, if it is in an earlier journal, since this one began."""
        journal = self._recorder.journal
        with suppress(Damaged, DiskTrouble), journal.reading() as reader:
            if row := reader.unchecked(reader.ending(hand)):
                return journal.now() - row.at / 1000
        return 0


def closed_books(shift: Shift) -> Closing | None:
    """The closed books, if any. A change to a game with other chips closes them too."""
    return shift.closed or shift.cleared
