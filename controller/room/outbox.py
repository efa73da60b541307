"""Reads a journal's public entries in parcels, starting from where the room left off.

The hidden cards are never read. The journal is opened briefly for each parcel, so that SQLite's
write-ahead log is never held up, and a replaced journal is noticed at once.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from controller.journal import version1
from controller.journal.audit import snapshot
from controller.journal.entries import ANCHOR, CHECKPOINTS, CLOCK_RAN, ORIGIN, Row
from controller.journal.errors import UNREADABLE, Damaged
from controller.journal.file import beside
from controller.journal.head import Head
from controller.journal.reader import Reader
from controller.journal.schema import Json
from controller.journal.stopwatch import Stopwatch
from controller.room.figures import figures, storable
from controller.room.parcel import Damage, End, Mark, Parcel
from controller.table import facts

MOST_ROWS, MOST_BYTES = 200, 1_000_000  # in a parcel
CHECKED_AT_ONCE = 2000  # rows in each step of `check`


class Replaced(Exception):
    """The last entry sent is no longer in the journal, so the room's marks must be asked again."""


class Outbox:
    """The entries that the room lacks. Any method may raise the errors of opening a journal."""

    def __init__(self, data: Path, marks: Sequence[Mark]) -> None:
        self._data, self._marks = data, marks
        with snapshot(data, blind=True) as reader:
            start, self.length = _start(reader, marks), reader.length()
            # A journal that ends before this entry has lost entries that the room holds.
            self._room_had = max(
                (m.last for m in marks if m.seq == start.seq or not start.seq), default=0
            )
            self._watch = Stopwatch(_last_timed(reader, start.seq))
        self._read = self._sent = start  # last row read, and last public row sent
        self._public_rows = version1.PublicRows(after=start)
        self._end_lost = False

    @property
    def done(self) -> int:
        return self._read.seq

    def take(self) -> Parcel | None:
        """The next entries, or the next damage, or None at the end. Raises Replaced."""
        with snapshot(self._data, blind=True) as reader:
            if self._read.seq and not _find(reader, self._read.seq, self._read.link):
                raise Replaced
            after, entries, size = self._sent, [], 0
            read = self._read.seq
            try:
                for row in islice(reader.rows(read + 1), MOST_ROWS):
                    if row.kind == ANCHOR and row.seq == reader.length():
                        break  # a later public copy will have its anchor further on
                    entries += self._public(reader, row)
                    self._read, size = row, size + len(row.body)
                    if size > MOST_BYTES:
                        break
            except Damaged:
                if self._read.seq == read:
                    return self._past_damage(reader)
            if self._read.seq == read:
                return None
            if entries and not after.seq:  # the name lets the room detect a wrong address
                entries[0]["table"] = storable(_table_name(reader))
        return Parcel(after=(after.seq, after.link.hex()), entries=entries)

    def end(self) -> End:
        """Describe the journal's end, once `take` has returned everything."""
        seq, head = self._sent.seq, None
        with snapshot(self._data, blind=True) as reader:
            with suppress(Damaged):
                head = version1.head(reader.checkpoint())
            short = seq < self._room_had and not self._end_lost and not _is_backup(reader)
            heads = {mark.v1_head for mark in self._marks if mark.v1_head}
            disowned = [head for head in heads if version1.contradicts(reader, Head.parse(head))]
        return End(seq, self._sent.link.hex(), short, head, disowned)

    def check(self) -> Iterator[Damage | None]:
        """Verify the entries already read, in short steps, yielding any damage or else None.

        An edited entry keeps its stored link, so only checking the chain again reveals it.
        """
        first = 1
        while first <= self._read.seq:
            damage, last = None, min(first + CHECKED_AT_ONCE, self._read.seq)
            with snapshot(self._data, blind=True) as reader:
                try:
                    for row in reader.rows(first, last):
                        first = row.seq + 1
                except Damaged:
                    damage = _damage(reader, first)
                    first = damage.last + 1
            yield damage

    def _public(self, reader: Reader, row: Row) -> list[Json]:
        public = self._public_rows.replacing(reader, row)
        with suppress(*UNREADABLE):  # these errors' messages would quote the entry
            chain = reader if public == [row] else None
            entries = [_columns(each) | figures(each, self._watch, chain) for each in public]
            self._sent = public[-1] if public else self._sent
            return entries
        raise Damaged(reader.path, row.seq, "it cannot be understood")

    def _past_damage(self, reader: Reader) -> Parcel | None:
        """Report damaged rows and skip them. They are never sent, since they may hold anything."""
        damage = _damage(reader, self._read.seq + 1)
        last = None
        with suppress(Damaged):
            last = reader.unchecked(damage.last)
        if last is None or last.seq != damage.last or not isinstance(last.link, bytes):
            reported, self._end_lost = self._end_lost, True
            return None if reported else Parcel(damage=damage)
        self._read = last
        if not self._public_rows.skip_to(reader, last):
            self._sent, self._watch = last, Stopwatch()
        return Parcel(damage=damage)


def _start(reader: Reader, marks: Sequence[Mark]) -> Row:
    """The row at the latest mark that this journal has. The room ignores entries sent twice."""
    for mark in sorted(marks, key=lambda mark: mark.seq, reverse=True):
        with suppress(Damaged):
            if row := _find(reader, mark.seq, bytes.fromhex(mark.link)):
                return ORIGIN if row.version_1 else row
    return ORIGIN


def _table_name(reader: Reader) -> str:
    """The table's name in its settings when it last started."""
    name = ""
    with suppress(Damaged):
        for row in reader.tail():
            for fact in reader.facts(row, (facts.Checkpoint, facts.TableStarted)):
                if isinstance(fact, facts.Checkpoint | facts.TableStarted):
                    name = (fact.shift if isinstance(fact, facts.Checkpoint) else fact).table
    return name


def _find(reader: Reader, seq: int, link: bytes) -> Row | None:
    row = reader.unchecked(seq)
    return row if row and (row.seq, row.link) == (seq, link) else None


def _last_timed(reader: Reader, seq: int) -> int:
    query = f"""SELECT CAST(at AS INTEGER) FROM entries
        WHERE seq <= ? AND kind != '{CLOCK_RAN.decode()}' ORDER BY seq DESC LIMIT 1"""
    with suppress(Damaged), reader.guard():
        return int((reader.db.execute(query, (seq,)).fetchone() or [0])[0])
    return 0


def _damage(reader: Reader, first: int) -> Damage:
    """The damaged range: from `first` until a row again links to the one before it."""
    seq, end = first + 1, reader.length()
    while seq <= end:
        with suppress(Damaged):  # an unreadable page is skipped a row at a time
            seq = (reader.unchecked(seq) or ORIGIN).seq or seq
            next(reader.rows(seq))
            return Damage(first, seq - 1)
        seq += 1
    return Damage(first, max(first, end, reader.last_safe_entry))


def _is_backup(reader: Reader) -> bool:
    """Whether this is a backup, which may be behind the room without having lost anything.

    A backup ends at a finished hand, and no table has written to it.
    """
    last = reader.unchecked(reader.length() or 1)
    with reader.guard():
        (mode,) = reader.db.execute("PRAGMA journal_mode").fetchone()
    played_on = mode == b"wal" or beside(reader.path, "-tip").exists()
    return not played_on and last is not None and last.kind in (*CHECKPOINTS, ANCHOR)


def _columns(row: Row) -> Json:
    """A row's columns as JSON. Raises one of UNREADABLE for a row that the room would refuse."""
    kind = row.kind.decode()
    plain = isinstance(row.at, int) and isinstance(row.hand, int | None)
    if not plain or len(row.body) > MOST_BYTES or not re.fullmatch("[a-z][a-z0-9_]{0,63}", kind):
        raise ValueError("it is no entry")
    body, link = b64encode(row.body).decode(), row.link.hex()
    return {
        "seq": row.seq,
        "at": row.at,
        "kind": kind,
        "hand": row.hand,
        "body": body,
        "link": link,
    }
