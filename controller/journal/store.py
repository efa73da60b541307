"""The one writer of a table's journal."""

import fcntl
import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from controller.journal import version1
from controller.journal.entries import ORIGIN, Entry, Row, chained, entries
from controller.journal.errors import Damaged, InUse, trouble
from controller.journal.file import BY_TIME, FILE, HIDDEN, beside, insert, write_file
from controller.journal.head import Head
from controller.journal.reader import HiddenCards, Reader
from controller.journal.schema import VERSION
from controller.table.facts import Fact, Noted
from controller.table.records import HandRecord
from firmware_bridge.files import sync_folder

PARTS = ("", "-wal", "-shm", "-tip")


class Journal:
    """Locks the data folder until closed. Safe to use from any thread.

    The file is opened on first use, so `resume` and `append` raise Damaged, never the constructor.
    """

    def __init__(
        self, data: Path, *, sync: bool = True, now: Callable[[], float] = time.time
    ) -> None:
        self.path = data / FILE
        self.now, self._sync = now, sync
        self._turn = threading.RLock()
        self._reader: Reader | None = None
        self._writer: sqlite3.Connection | None = None
        self._tip: int | None = None
        self._last = ORIGIN
        self._unsure: tuple[tuple[Fact, ...], Row] | None = None  # a commit that reported failure
        self._damage: Damaged | None = None
        data.mkdir(0o700, parents=True, exist_ok=True)
        # The lock is on the folder itself: it needs no space, and dies with its process.
        self._folder: int | None = os.open(data, os.O_RDONLY)
        try:
            fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise InUse(
                f"Another controller is running on {data}. Stop it, or give this one its own"
                " folder with --data."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn:
            self._disconnect()
            if self._folder is not None:
                os.close(self._folder)
                self._folder = None

    def append(self, *facts: Fact) -> None:
        """Write all of these facts durably, or none. After DiskTrouble, retry with the same."""
        with self._turn:
            try:
                self._append(facts)
            except Damaged as damage:
                self._damage = damage
                raise
            except (sqlite3.DatabaseError, OSError) as error:
                failure = trouble(self.path, error, self._last.seq + 1)
                if isinstance(failure, Damaged):
                    self._damage = failure
                raise failure from None

    def resume(self) -> list[Fact]:
        """The latest valid checkpoint and the facts since, from which the table is rebuilt."""
        with self._turn:
            try:
                with self.reading() as reader:
                    reader.check_layout()
                    return reader.facts_since_checkpoint(reader.tail())
            except Damaged as damage:
                if self._reader:
                    damage.salvaged = self._reader.salvage()
                raise

    def head(self) -> str | None:
        """The chain's head at the last finished hand; None before the first checkpoint."""
        with self.reading() as reader:
            checkpoint = reader.checkpoint()
        return str(Head.of(checkpoint)) if checkpoint.seq else None

    def hand(self, number: int) -> HandRecord | None:
        """The latest record of a finished hand, and None while it is reopened."""
        with self.reading() as reader:
            return reader.hand(number)

    def hidden_cards(self, number: int) -> HiddenCards:
        with self.reading() as reader:
            return reader.hidden_cards(number)

    def set_aside(self, by: str | None = None, reason: str = "") -> Path:
        """Move a damaged journal, unchanged, to its own folder. Start a new one that says so."""
        with self._turn:
            self._disconnect()
            data = self.path.parent
            day = time.strftime("%Y-%m-%d", time.localtime(self.now()))
            try:
                folder = Path(tempfile.mkdtemp(prefix=f"damaged-{day}-", dir=data))
                for part in self._parts():
                    part.rename(folder / part.name)
                sync_folder(folder)
                sync_folder(data)
            except OSError as error:
                raise trouble(self.path, error) from None
            detail = f"The old journal is in {folder.name}. {self._damage or ''} {reason}"
            self._damage = self._unsure = None
            self.append(Noted("new_journal", by, " ".join(detail.split())))
            return folder

    def _append(self, facts: tuple[Fact, ...]) -> None:
        if self._damage:
            raise self._damage.with_traceback(None)
        writer = self._writer or self._open_writer()
        if not self.path.exists():  # SQLite would go on writing to the deleted file
            raise Damaged(self.path, self._last.seq + 1, "the file has been taken away")
        if self._unsure:
            facts = self._not_yet_written(writer, facts, *self._unsure)
        if rows := self._rows(entries(facts)):
            self._unsure = facts, rows[-1]
            with writer:
                if len(rows) > 1 or rows[0].hidden:  # a lone statement commits by itself
                    writer.execute("BEGIN")
                insert(writer, rows)
            self._last = rows[-1]
        self._unsure = None
        if self._tip is not None:
            with suppress(OSError):
                os.pwrite(self._tip, b"%19d\n" % self._last.seq, 0)

    def _rows(self, new: Iterable[Entry]) -> list[Row]:
        return list(chained(self._last, int(self.now() * 1000), new))

    def _not_yet_written(
        self, writer: sqlite3.Connection, facts: tuple[Fact, ...], tried: tuple[Fact, ...], end: Row
    ) -> tuple[Fact, ...]:
        """The facts still to write. A commit that reported failure may have happened anyway."""
        writer.rollback()
        query = "SELECT link FROM entries WHERE seq = ?"
        if writer.execute(query, (end.seq,)).fetchall() != [(end.link,)]:
            return facts
        if self._sync:
            with beside(self.path, "-wal").open("rb") as log:
                os.fsync(log.fileno())
        self._last = end
        return facts[len(tried) :] if facts[: len(tried)] == tried else facts

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """A reader. Writes wait while it is in use, and stop for good if it finds damage."""
        with self._turn:
            try:
                reader = self._reader or self._open_reader()
                reader.check_format()
                reader.check_playable()
                yield reader
            except Damaged as damage:
                self._damage = damage
                raise

    def _open_reader(self) -> Reader:
        if self._folder is None:
            raise ValueError("the journal is closed")
        try:
            if not self._parts():
                write_file(self.path, (), sync=self._sync)
            elif not self.path.exists():
                raise Damaged(self.path, 1, "the file is gone")
            for part in self._parts():
                if part.stat().st_mode & 0o077:  # a restored copy may have come back readable
                    part.chmod(0o600)
        except (sqlite3.DatabaseError, OSError) as error:
            raise trouble(self.path, error) from None
        self._reader = Reader(self.path)
        return self._reader

    def _open_writer(self) -> sqlite3.Connection:
        """Check the end of the chain and then open for writing, which may itself write."""
        with self.reading() as reader:
            reader.check_layout()
            tail = reader.tail()
            state_facts = reader.facts_since_checkpoint(tail)  # also checks their hidden cards
            self._last = tail[-1]
            if self._tip is None:
                self._tip = os.open(beside(self.path, "-tip"), os.O_WRONLY | os.O_CREAT, 0o600)
            writer = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            try:
                writer.execute(f"PRAGMA synchronous = {'FULL' if self._sync else 'OFF'}")
                _keep_a_log(writer)
                writer.execute("PRAGMA journal_size_limit = 8388608").fetchall()
                writer.execute("PRAGMA cache_size = -256")  # the writer touches only the last pages
                due = version1.upgrade_entries(self._last, state_facts)
                if due or reader.version < VERSION:
                    self._upgrade(writer, reader, due)
                # The index only speeds up reports, so a bad page in old history must not stop play.
                with suppress(sqlite3.DatabaseError):
                    writer.execute(BY_TIME)
                reader.check_format()  # attaches the reader to the log, as `_disconnect` needs
            except BaseException:
                writer.close()
                raise
        self._writer = writer
        return writer

    def _upgrade(self, writer: sqlite3.Connection, reader: Reader, new: list[Entry]) -> None:
        """Raise the format's version, and append the entries, if any, that the upgrade needs.

        No old row changes, so old heads still verify. This is one transaction, so a power cut
        leaves either the old format or the new.
        """
        rows = self._rows(new)
        with writer:
            writer.execute("BEGIN")
            if not reader.has_hidden_table:
                writer.execute(HIDDEN)
            writer.execute(f"PRAGMA user_version = {VERSION}")
            insert(writer, rows)
        self._last = rows[-1] if rows else self._last

    def _disconnect(self) -> None:
        # The last connection to close folds the log into the file, unless it is read-only. So the
        # writer goes last from a sound journal, and first from a damaged one.
        links = [self._reader, self._writer]
        for link in reversed(links) if self._damage else links:
            if link:
                link.close()
        if self._tip is not None:
            os.close(self._tip)
        self._reader = self._writer = self._tip = None

    def _parts(self) -> list[Path]:
        return [part for suffix in PARTS if (part := beside(self.path, suffix)).exists()]


def _keep_a_log(writer: sqlite3.Connection) -> None:
    """Turn on the write-ahead log, which a new or restored file lacks.

    The switch rewrites one sector. SQLite would guard it with a rollback file, but after a power
    cut that file would block every read-only connection, so the switch goes by way of OFF.
    """
    if writer.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
        writer.execute("PRAGMA journal_mode = OFF").fetchall()
        writer.execute("PRAGMA journal_mode = WAL").fetchall()
