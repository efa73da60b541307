"""Reading a journal. A reader never writes, and is safe to use while the table runs.

Every row is checked against the hash chain before it is used.
"""

import fcntl
import os
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from controller.journal import schema, version1
from controller.journal.chain import Chain
from controller.journal.entries import (
    AMENDED,
    ANCHOR,
    BEGINNINGS,
    CHECKPOINTS,
    ORIGIN,
    REOPENINGS,
    SALT,
    UPGRADED,
    Hidden,
    Row,
)
from controller.journal.errors import UNREADABLE, Damaged, trouble
from controller.journal.file import PUBLIC, WHOLE, beside, laid_out_rightly
from controller.table import facts
from controller.table.facts import Fact
from firmware_bridge.errors import BadInput, DoorcardError

T = TypeVar("T")
HiddenCards = dict[int, tuple[str | None, ...]]  # by seat

_RESTARTS = (*CHECKPOINTS, UPGRADED)
_COLUMNS = "entries.seq, at, kind, hand, body, link"


class Reader(Chain):
    def __init__(self, path: Path, *, untouched: bool = False, blind: bool = False) -> None:
        """Open the journal at `path`.

        With `untouched`, SQLite does not create or change its own side files either. With `blind`,
        the table of hidden cards is never queried.
        """
        self.path, self._blind = path, blind
        self.last_safe_entry = _last_safe_entry(path)
        self.version, self.public = schema.VERSION, False  # until the format is checked
        with self.guard():
            size = path.stat().st_size if path.exists() else None
            if size is None and not self.last_safe_entry:
                raise BadInput(f"There is no journal at {path}. Name the table's folder: --data.")
            if not size:  # SQLite would treat an empty file as new, and delete its log
                raise Damaged(path, 1, "the file is empty or gone")
            self.db = _connect(path, untouched)
        self.db.text_factory = bytes

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError, UnicodeDecodeError) as error:
            raise trouble(self.path, error) from None

    # The file

    def check_format(self) -> None:
        with self.guard():
            (application,) = self.db.execute("PRAGMA application_id").fetchone()
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if application not in (WHOLE, PUBLIC) or version < 1:
            raise Damaged(self.path, None, "its header is not that of a journal")
        if version > schema.VERSION:
            raise BadInput(
                f"{self.path} has format {version}, and this Doorcard reads up to"
                f" {schema.VERSION}. Install a newer release."
            )
        self.version, self.public = version, application == PUBLIC

    def check_playable(self) -> None:
        if self.public:
            raise BadInput(
                f"{self.path} is a public copy, with no hidden cards. It can be read,"
                " but not played on: restore a whole backup."
            )

    def check_layout(self) -> None:
        with self.guard():
            if not laid_out_rightly(self.db, self.has_hidden_table):
                raise Damaged(self.path, None, "its tables are not laid out as a journal's are")
            # If the schema points at the wrong page, part of a table looks like the whole of it.
            (first,) = self.db.execute("SELECT min(seq) FROM entries").fetchone()
            query = "SELECT seq FROM entries WHERE hand IS NOT NULL ORDER BY hand DESC LIMIT 1"
            (indexed,) = self.db.execute(query).fetchone() or (0,)
            if first not in (None, 1) or indexed > self.length():
                raise Damaged(self.path, None, "some of its entries cannot be reached")

    def check_structure(self) -> None:
        """Check for what the hashes cannot show: a wrong index, or a broken page."""
        self.check_layout()
        with self.guard():
            if self.db.execute("PRAGMA integrity_check(1)").fetchall() != [(b"ok",)]:
                raise Damaged(
                    self.path, None, "its entries hold, but the file around them does not"
                )
            query = "SELECT 1 FROM hidden WHERE seq NOT IN (SELECT seq FROM entries)"
            if self.has_hidden_table and self.db.execute(query).fetchone():
                raise Damaged(self.path, None, "it has a hidden card that belongs to no entry")

    @property
    def has_hidden_table(self) -> bool:
        return self.version > 1 and not self.public

    # The chain

    def length(self) -> int:
        """The last entry's number, unchecked, or 0 if damaged.

        `rows` finds and names any damage.
        """
        with suppress(Damaged), self.guard():
            (last,) = self.db.execute("SELECT max(seq) FROM entries").fetchone()
            return last if isinstance(last, int) else 0
        return 0

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """The rows from `first` to `last` or the end. Raises Damaged at the first bad one."""
        due, anchored = first, False
        try:
            link = self._link_before(first)
            for row in self._select(first):
                if row.seq != due and not (row.kind == ANCHOR and row.seq > due):
                    raise Damaged(self.path, due, "it is missing or has been moved")
                # Only an upgrade may follow an anchor, or one could be forged to cut the chain.
                cut = anchored and row.kind != UPGRADED
                out_of_place = row.version_1 if self.public else row.kind == ANCHOR
                if cut or out_of_place or not row.follows(link):
                    raise Damaged(self.path, due, "it has been changed or moved")
                yield row
                if row.seq == last:
                    return
                due, link, anchored = row.seq + 1, row.link, row.kind == ANCHOR
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise trouble(self.path, error, due) from None
        if due <= (end := last or self.last_safe_entry):
            raise Damaged(self.path, due, f"the journal ends before it, but once reached {end}")

    def unchecked(self, seq: int) -> Row | None:
        """The row with this number, or else the next, without checking its hash."""
        with self.guard():
            return next(self._select(seq), None)

    @cached_property
    def retold(self) -> int:
        return next(self._find([ANCHOR], "ASC"), 0) if self.public else 0

    def _select(self, first: int) -> Iterator[Row]:
        # When reading from the start, include any row forged with a number below 1.
        start = first if first > 1 else float("-inf")
        source = "salt, face FROM entries LEFT JOIN hidden USING (seq)"
        if self._blind or not self.has_hidden_table:
            source = "NULL, NULL FROM entries"
        query = f"SELECT {_COLUMNS}, {source} WHERE entries.seq >= ? ORDER BY entries.seq"
        for *columns, salt, face in self.db.execute(query, (start,)):
            yield Row._make((*columns, None if salt is None else Hidden(salt, face)))

    def _link_before(self, seq: int) -> bytes:
        if seq == 1:
            return ORIGIN.link
        query = "SELECT link, seq FROM entries WHERE seq < ? ORDER BY seq DESC LIMIT 1"
        found = self.db.execute(query, (seq,)).fetchall()
        if not found or (found[0][1] != seq - 1 and not self.public):  # an anchor follows a gap
            raise Damaged(self.path, seq - 1, "it is missing or has been moved")
        link: bytes = found[0][0]
        return link

    # The facts in a row

    def facts(self, row: Row, only: Collection[type[Fact]] | None = None) -> list[Fact]:
        """A row's facts or, with `only`, just those of some kinds."""
        if row.kind in (ORIGIN.kind, SALT, ANCHOR):
            return []
        with suppress(*UNREADABLE):  # the errors' messages could quote a card
            objects = version1.stored_facts(self, row) if row.version_1 else row.json()
            if row.hidden and not any("seal" in values for values in objects):
                raise Damaged(self.path, row.seq, "a hidden card has been added to it")
            if only is not None:
                objects = [values for values in objects if schema.FACTS[values["fact"]] in only]
            return [schema.decode(self._unsealed(values, row)) for values in objects]
        raise Damaged(self.path, row.seq, "it cannot be understood")

    def _unsealed(self, values: schema.Json, row: Row) -> schema.Json:
        if "seal" not in values or self.public or self._blind:
            return values
        if row.hidden is None or not row.hidden.fits(values["seal"]):
            raise Damaged(self.path, row.seq, "its hidden card has been changed or removed")
        return {**values, "read": row.hidden.face.decode()}

    # The table's latest state

    def checkpoint(self) -> Row:
        """The latest checkpoint that is not cancelled, or ORIGIN. Its link is the head."""
        first, *rest = self.tail(CHECKPOINTS)
        if rest and rest[-1].kind == ANCHOR:
            return rest[-1]  # a public copy may end in an anchor, in place of a checkpoint
        return first

    def tail(self, starts: Sequence[bytes] = _RESTARTS) -> list[Row]:
        """The row that a restart begins at, or ORIGIN if there is none, and every row since."""
        for first in self._find(starts, "DESC"):
            if _stands(run := list(self.rows(first))):
                return run
        return [ORIGIN, *self.rows()]

    def facts_since_checkpoint(self, run: Sequence[Row]) -> list[Fact]:
        """The facts that rebuild the table's state as it was after these rows."""
        run = [row for row in run if row.kind != SALT]
        if run[-1].version_1:
            return version1.state_after(self, run)
        return [fact for row in run for fact in self.facts(row)]

    def salvage(self) -> list[Fact]:
        """The facts of a damaged journal's last readable state.

        Nothing after a gap is used, because a missing draw would shift every later card.
        """
        with suppress(DoorcardError), self.guard():
            self.db.execute("PRAGMA writable_schema = ON")  # lets a file that is cut short be read
        # A bad page ends a scan, so scan forwards if going backwards finds nothing.
        starts = _until_damage(self._find(_RESTARTS, "DESC"))
        for first in starts or _until_damage(self._find(_RESTARTS, "ASC"))[::-1]:
            if (run := _until_damage(self._sound_rows(first))) and _stands(run):
                with suppress(Damaged):
                    return self.facts_since_checkpoint(run)
        with suppress(Damaged):
            return self.facts_since_checkpoint([ORIGIN, *_until_damage(self._sound_rows(1))])
        return []

    def _sound_rows(self, first: int) -> Iterator[Row]:
        for row in self.rows(first):
            self.facts(row)
            yield row

    def _find(self, kinds: Sequence[bytes], order: str) -> Iterator[int]:
        query = f"SELECT seq FROM entries WHERE {_among(kinds)} ORDER BY seq {order}"
        with self.guard():
            for (seq,) in self.db.execute(query):
                if isinstance(seq, int):
                    yield seq

    # Finished hands

    def hidden_cards(self, number: int) -> HiddenCards:
        """Each seat's cards in a finished hand, as far as the shoe's reads were proved."""
        end = next(self.rows(self.ending(number)))
        if end.version_1:
            return version1.hidden_cards(end)
        record, reads = self.record(end), {}
        assert record
        if first := self.latest(number, BEGINNINGS):
            for row in self.rows(first, end.seq):
                for fact in self.facts(row):
                    if isinstance(fact, facts.CardDrawn):
                        reads[fact.card] = fact.read
        return {s.seat: tuple(reads.get(card or 0) for card in s.draws) for s in record.seats}

    def amendments(self, number: int) -> list[Row]:
        query = f"SELECT seq FROM entries WHERE hand = ? AND {_among([AMENDED])} ORDER BY seq"
        with self.guard():
            return [next(self.rows(seq)) for (seq,) in self.db.execute(query, (number,))]

    def latest(self, hand: int, kinds: Sequence[bytes]) -> int | None:
        if not 0 <= hand < 2**63:
            return None
        query = f"SELECT max(seq) FROM entries WHERE hand = ? AND {_among(kinds)}"
        with self.guard():
            seq: int | None = self.db.execute(query, (hand,)).fetchone()[0]
        return seq


def _connect(path: Path, untouched: bool) -> sqlite3.Connection:
    """Open the database read-only. If `untouched`, stop SQLite from writing its log index."""

    def connect(how: str) -> sqlite3.Connection:
        uri = f"{path.absolute().as_uri()}?{how}"
        return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)

    if not untouched:
        return connect("mode=ro")
    if not beside(path, "-wal").exists():
        return connect("immutable=1")
    if _running(path.parent):
        return connect("mode=ro&readonly_shm=1")
    # The table has crashed. A read-only index would loop on a log whose first write was torn.
    db = connect("mode=ro&vfs=unix-none")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the index in memory
    return db


def _running(data: Path) -> bool:
    """Whether a controller holds the folder's lock."""
    folder = os.open(data, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(folder)
    return False


def _among(kinds: Sequence[bytes]) -> str:
    return "kind IN ({})".format(", ".join(f"'{kind.decode()}'" for kind in kinds))


def _stands(run: Sequence[Row]) -> bool:
    """Whether the checkpoint that begins these rows is valid: no hand it counts was reopened."""
    finished = run[0].hand or 0
    reopened = any(row.kind in REOPENINGS and (row.hand or 0) <= finished for row in run)
    return run[0].kind == UPGRADED or not reopened


def _until_damage(found: Iterator[T]) -> list[T]:
    sound: list[T] = []
    with suppress(DoorcardError):
        sound.extend(found)
    return sound


def _last_safe_entry(path: Path) -> int:
    """The number of the last entry that the writer noted as safe, in the "-tip" file.

    SQLite silently drops a damaged end of its log, taking it for a write that never finished. The
    note is not synced, so it may be behind the journal but is never ahead of it.
    """
    try:
        return int(beside(path, "-tip").read_bytes())
    except (OSError, ValueError):
        return 0
