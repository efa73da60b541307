"""The journal's format: one row an entry, each hashed together with the one before it."""

import errno
import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import TypeAdapter

from controller.files.private import replacing
from controller.table.events import Drawn, Event, Pressed
from controller.table.records import HandRecord, Record, Reopened, Shift

FILE = "journal.db"
VERSION = 1
APPLICATION = int.from_bytes(b"Door")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,  -- 1, 2, 3, ...: the only order that counts
    at INTEGER NOT NULL,      -- the wall clock, in milliseconds since 1970
    kind TEXT NOT NULL,
    hand INTEGER,             -- of a HandRecord, a Reopened or a Shift
    body BLOB NOT NULL,       -- JSON, compressed by zlib if it is long
    link BLOB NOT NULL        -- the hash of all this and of the previous link
);
CREATE INDEX by_hand ON entries (hand) WHERE hand IS NOT NULL;
CREATE TRIGGER no_edit BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'append-only'); END;
CREATE TRIGGER no_deletion BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'append-only'); END;
"""
INSERT = "INSERT INTO entries VALUES (?, ?, CAST(? AS TEXT), ?, ?, ?)"
LONG = 256  # bytes; shorter JSON does not repay compression


@dataclass(frozen=True, slots=True)
class Note:
    """Something significant that changes nothing on the table, such as a stop or a wrong PIN."""

    what: str
    by: str | None = None
    detail: str = ""


Item = Event | Record | Note
KINDS: dict[bytes, type] = {kind.__name__.encode(): kind for kind in get_args(Item)}


class Row(NamedTuple):
    seq: int
    at: int
    kind: bytes
    hand: int | None
    body: bytes
    link: bytes

    def __repr__(self) -> str:
        return f"Row({self.seq})"  # the body may be a hole card

    def item(self) -> Item:
        text = self.body if self.body.startswith(b"{") else zlib.decompress(self.body)
        return _adapter(KINDS[self.kind]).validate_json(text)

    def follows(self, link: bytes) -> bool:
        """Is this the row that was written after `link`? Its columns may hold anything by now."""
        try:
            return self.link == _link(link, *self[:5])
        except TypeError:
            return False


ORIGIN = Row(0, 0, b"", None, b"", b"")


def chained(last: Row, at: int, items: Iterable[Item]) -> Iterator[Row]:
    for item in items:
        kind: type = type(item)
        # Settings are spelt out in full, so that a later default cannot change an old hand.
        body = _adapter(kind).dump_json(item, exclude_defaults=kind in (Drawn, Pressed))
        if len(body) > LONG:
            body = zlib.compress(body)
        columns = last.seq + 1, at, kind.__name__.encode(), _hand(item), body
        yield (last := Row(*columns, _link(last.link, *columns)))


def write_file(path: Path, rows: Iterable[Row], *, sync: bool = True) -> None:
    """Make a journal that holds these rows. It appears whole, or not at all."""
    with replacing(path, sync=sync) as draft, closing(sqlite3.connect(draft)) as db:
        try:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + SCHEMA)
            db.executemany(INSERT, rows)
            db.commit()
        except sqlite3.OperationalError as error:
            raise OSError(errno.EIO, str(error), path) from None


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _hand(item: Item) -> int | None:
    if isinstance(item, HandRecord | Reopened):
        return item.number
    return item.hands if isinstance(item, Shift) else None


def _link(link: bytes, seq: int, at: int, kind: bytes, hand: int | None, body: bytes) -> bytes:
    return hashlib.sha256(b"%b%r %r %b %r\n%b" % (link, seq, at, kind, hand, body)).digest()[:16]


@cache
def _adapter(kind: type) -> TypeAdapter[Item]:
    adapter: TypeAdapter[Any] = TypeAdapter(kind)
    return adapter
