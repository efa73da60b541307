"""The SQLite file that holds the chain."""

import errno
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from pathlib import Path

from controller.journal.entries import Row
from controller.journal.schema import VERSION
from firmware_bridge.files import replacing

FILE = "journal.db"
WHOLE, PUBLIC = int.from_bytes(b"Door"), int.from_bytes(b"DooP")  # SQLite's application id

_ENTRIES = """
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,  -- 1, 2, 3, ...: the only order that counts
    at INTEGER NOT NULL,      -- the wall clock, in milliseconds since 1970
    kind TEXT NOT NULL,       -- the name of its chief fact
    hand INTEGER,             -- of a hand's beginning, end or reopening, or of a checkpoint
    body BLOB NOT NULL,       -- JSON, compressed by zlib if it is long
    link BLOB NOT NULL        -- the hash of all this and of the previous link
);
CREATE INDEX by_hand ON entries (hand) WHERE hand IS NOT NULL;
CREATE TRIGGER no_edit BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'append-only'); END;
CREATE TRIGGER no_deletion BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'append-only'); END;
"""
BY_TIME = "CREATE INDEX IF NOT EXISTS by_time ON entries (at)"  # since format 3
HIDDEN = """
CREATE TABLE hidden (
    seq INTEGER PRIMARY KEY,  -- of the entry that holds the digest of these two
    salt BLOB NOT NULL,
    face BLOB NOT NULL
)
"""


def insert(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    for row in rows:
        db.execute("INSERT INTO entries VALUES (?, ?, CAST(? AS TEXT), ?, ?, ?)", row[:6])
        if row.hidden:
            db.execute("INSERT INTO hidden VALUES (?, ?, ?)", (row.seq, *row.hidden))


def write_file(path: Path, rows: Iterable[Row], *, public: bool = False, sync: bool = True) -> None:
    """Create a journal file that holds these rows. The file appears whole, or not at all."""
    with replacing(path, sync=sync) as draft, closing(sqlite3.connect(draft)) as db:
        try:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
            db.execute(f"PRAGMA application_id = {PUBLIC if public else WHOLE}")
            db.execute(f"PRAGMA user_version = {VERSION}")
            db.executescript(_ENTRIES if public else _ENTRIES + HIDDEN)
            insert(db, rows)
            db.execute(BY_TIME)
            db.commit()
        except sqlite3.OperationalError as error:
            raise OSError(errno.EIO, str(error), path) from None


def laid_out_rightly(db: sqlite3.Connection, hidden: bool) -> bool:
    """Whether the database has a journal's tables and indexes, and nothing else.

    The triggers and the time index may be missing: they only prevent accidents and speed up search.
    """
    found, expected = _layout(db), _expected_layout(hidden)
    optional = b"CREATE TRIGGER", b"CREATE INDEX by_time"
    return found <= expected and all(sql.startswith(optional) for sql in expected - found)


@cache
def _expected_layout(hidden: bool) -> set[bytes]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_ENTRIES + HIDDEN if hidden else _ENTRIES)
        db.execute(BY_TIME)
        return _layout(db)


def _layout(db: sqlite3.Connection) -> set[bytes]:
    query = "SELECT CAST(sql AS BLOB) FROM sqlite_schema WHERE name NOT LIKE 'sqlite_stat_'"
    return {b" ".join(re.sub(rb"--.*", b"", sql or b"").split()) for (sql,) in db.execute(query)}


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
