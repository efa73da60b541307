"""Reading a journal, which never writes to it and is safe while the table runs.

Every row is checked against the chain before it is believed.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from controller.journal.entries import APPLICATION, ORIGIN, VERSION, Item, Row, beside
from controller.table.events import Event
from controller.table.records import HandRecord, Reopened, Shift
from firmware_bridge.errors import BadInput, DoorcardError

T = TypeVar("T")

CORRUPT = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # our statements are fixed, so a table or a column has gone
    sqlite3.SQLITE_CONSTRAINT,  # someone else has written the entry that was ours to write
}


class DiskTrouble(DoorcardError):
    """The disk is full or failing. Nothing is lost, and the same call can be tried again."""


class Damaged(DoorcardError):
    """The journal is not as it was written.

    From `resume`, `shift` and `events` are the last state that could still be read.
    """

    def __init__(self, path: Path, seq: int | None, fault: str) -> None:
        super().__init__(f"{path} is damaged{f' at entry {seq}' if seq else ''}: {fault}.")
        self.seq = seq
        self.fault = fault
        self.shift: Shift | None = None
        self.events: list[Event] = []


def trouble(path: Path, error: Exception, seq: int | None = None) -> Damaged | DiskTrouble:
    if isinstance(error, OSError):
        return DiskTrouble(f"Cannot use {path}: {error.strerror}.")
    # SQLite's own text can quote what it found in the file, so it is not passed on.
    if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in CORRUPT:
        return Damaged(path, seq, "the file is corrupt" + (" there" if seq else ""))
    return DiskTrouble(f"Cannot use {path}: {error}.")


class Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.promised = _promised(path)
        with self.guard():
            size = path.stat().st_size if path.exists() else None
            if size is None and not self.promised:
                raise BadInput(f"There is no journal at {path}. Name the table's folder: --data.")
            if not size:  # SQLite would take it for a new file, and delete its log
                raise Damaged(path, 1, "the file is empty or gone")
            uri = f"{path.absolute().as_uri()}?mode=ro"
            self.db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        self.db.text_factory = bytes

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
            raise trouble(self.path, error) from None

    def check_format(self) -> None:
        with self.guard():
            (application,) = self.db.execute("PRAGMA application_id").fetchone()
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION or version < 1:
            raise Damaged(self.path, None, "its header is not that of a journal")
        if version > VERSION:
            raise BadInput(
                f"{self.path} has format {version}, and this Doorcard reads up to {VERSION}."
                " Install a newer release."
            )

    def check_structure(self) -> None:
        """What the chain cannot see: an index that disagrees with the rows, or a broken page."""
        with self.guard():
            if self.db.execute("PRAGMA integrity_check(1)").fetchall() != [(b"ok",)]:
                raise Damaged(
                    self.path, None, "its entries hold, but the file around them does not"
                )

    def length(self) -> int:
        """For a progress bar: a damaged end is left for the walk to find and name."""
        with suppress(Damaged), self.guard():
            return int(self.db.execute("SELECT max(seq) FROM entries").fetchone()[0] or 0)
        return 0

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """The chain from `first` to `last` or to its end, as far as it holds."""
        due = first
        try:
            link = self._link_before(first)
            # From the start, take in any row that was slipped in ahead of the first.
            query = "SELECT * FROM entries WHERE seq >= ? ORDER BY seq"
            for columns in self.db.execute(query, (first if first > 1 else float("-inf"),)):
                row = Row(*columns)
                if row.seq != due:
                    raise Damaged(self.path, due, "it is missing or has been moved")
                if not row.follows(link):
                    raise Damaged(self.path, due, "it has been changed or moved")
                yield row
                if due == last:
                    return
                due, link = due + 1, row.link
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise trouble(self.path, error, due) from None
        if due <= (end := last or self.promised):
            raise Damaged(self.path, due, f"the journal ends before it, but once reached {end}")

    def item(self, row: Row) -> Item:
        with suppress(ValueError, KeyError, zlib.error):  # their texts would quote the entry
            return row.item()
        raise Damaged(self.path, row.seq, "it cannot be understood")

    def tail(self) -> list[Row]:
        """The checkpoint that stands, or ORIGIN if there is none, and every row since."""
        for first in self._checkpoints("DESC"):
            if _stands(run := list(self.rows(first))):
                return run
        return [ORIGIN, *self.rows()]

    def state(self, run: Sequence[Row]) -> tuple[Shift | None, list[Event]]:
        first, *rest = (self.item(row) if row.seq else None for row in run)
        events = [item for item in rest if isinstance(item, Event)]
        return first if isinstance(first, Shift) else None, events

    def salvage(self) -> tuple[Shift | None, list[Event]]:
        """The latest state of a damaged journal. No gap is jumped: that would shift the cards."""
        with suppress(DoorcardError), self.guard():
            self.db.execute("PRAGMA writable_schema = ON")  # lets a file that is cut short be read
        # A bad page ends a scan, so come at it from the other side if need be.
        starts = _until_damage(self._checkpoints("DESC"))
        for first in starts or _until_damage(self._checkpoints("ASC"))[::-1]:
            if (run := _until_damage(self.rows(first))) and _stands(run):
                with suppress(Damaged):
                    return self.state(run)
        with suppress(Damaged):
            return self.state([ORIGIN, *_until_damage(self.rows())])
        return None, []

    def hand(self, number: int) -> HandRecord | None:
        """The latest record of a finished hand. A reopened hand is in play, and has none."""
        row = next(self.since_hand(number), None)
        item = row and self.item(row)
        return item if isinstance(item, HandRecord) else None

    def last_words(self) -> set[int]:
        """For each hand, the entry that holds: its latest record, or its reopening."""
        query = "SELECT max(seq) FROM entries WHERE hand > 0 AND kind != 'Shift' GROUP BY hand"
        with self.guard():
            return {seq for (seq,) in self.db.execute(query)}

    def since_hand(self, number: int) -> Iterator[Row]:
        """The rows from the last word on a hand: its latest record, or its reopening."""
        query = "SELECT max(seq) FROM entries WHERE hand = ? AND kind != 'Shift'"
        if 0 < number < 2**63:
            with self.guard():
                (seq,) = self.db.execute(query, (number,)).fetchone()
            if seq:
                yield from self.rows(seq)

    def _checkpoints(self, order: str) -> Iterator[int]:
        query = f"SELECT seq FROM entries WHERE kind = 'Shift' ORDER BY seq {order}"
        with self.guard():
            for (seq,) in self.db.execute(query):
                yield seq

    def _link_before(self, seq: int) -> bytes:
        if seq == 1:
            return ORIGIN.link
        found = self.db.execute("SELECT link FROM entries WHERE seq = ?", (seq - 1,)).fetchall()
        if not found:
            raise Damaged(self.path, seq - 1, "it is missing or has been moved")
        link: bytes = found[0][0]
        return link


def _stands(run: Sequence[Row]) -> bool:
    """A checkpoint is cancelled when a hand that it counts as finished is reopened."""
    reopened = Reopened.__name__.encode()
    return not any(row.kind == reopened and (row.hand or 0) <= (run[0].hand or 0) for row in run)


def _until_damage(found: Iterator[T]) -> list[T]:
    sound: list[T] = []
    with suppress(DoorcardError):
        sound.extend(found)
    return sound


def _promised(path: Path) -> int:
    """The last entry that the writer noted as safe.

    SQLite drops a damaged end of its log in silence, taking it for a write that never finished.
    The note is not synced, so it may be behind the journal but is never ahead of it.
    """
    try:
        return int(beside(path, "-tip").read_bytes())
    except (OSError, ValueError):
        return 0
