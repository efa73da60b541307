"""Asks for a backup when one is due, and knows when one has failed or is overdue."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from controller.journal import backup_status
from controller.journal.errors import Damaged, DiskTrouble
from controller.rules.words import Words, say
from controller.runtime.recorder import Recorder
from controller.table.records import Closing, Shift
from controller.table.view import BackupTrouble

# In seconds.
LOOK = 2.0  # between looks at the folder
TO_BEGIN = 120.0  # a backup that was asked for has not begun, as when its drive is not mounted
RETRY = 900.0
OVERDUE = 26 * 3600.0  # a hand this old should be in a backup, if only the nightly one

NOTICES: dict[BackupTrouble, Words] = {
    "failed": say("Tell the floor: the backup failed"),
    "overdue": say("Tell the floor: the backup is overdue"),
}


class Backups:
    """Only an `installed` table has anything to ask. Any other is backed up by hand, or never."""

    def __init__(self, recorder: Recorder, steady: Callable[[], float], *, installed: bool) -> None:
        self.trouble: BackupTrouble | None = None
        self._recorder, self._steady, self._installed = recorder, steady, installed
        self._data = recorder.journal.path.parent
        self._closing = _closing(recorder.table.shift)
        self._looked = self._asked = -inf
        self._waiting_since = inf  # for a backup to begin

    def follow(self) -> None:
        now, table = self._steady(), self._recorder.table
        closing = _closing(table.shift)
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
        # systemd misses a request that is made while a backup runs, so one is repeated.
        repeat = wanted and now > self._asked + TO_BEGIN / 2
        retry = self.trouble and now > self._asked + RETRY
        due = just_closed or repeat or retry or (just_started and behind)
        if due and self._installed and table.finished:
            self._asked = now
            backup_status.ask(self._data)

    def _age(self, hand: int) -> float:
        """Seconds since it ended. If it is in an earlier journal, since this one began."""
        journal = self._recorder.journal
        with suppress(Damaged, DiskTrouble), journal.reading() as reader:
            if row := reader.unchecked(reader.ending(hand)):
                return journal.now() - row.at / 1000
        return 0


def _closing(shift: Shift) -> Closing | None:
    """A change to a game with other chips closes the books too."""
    return shift.closed or shift.cleared
