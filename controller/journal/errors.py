"""What can go wrong with a journal."""

import sqlite3
import zlib
from pathlib import Path

from controller.table.facts import Fact
from firmware_bridge.errors import BadInput, DoorcardError

# What decoding a bad entry may raise. The messages may quote a card, so none is ever shown.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, zlib.error)

_CORRUPT = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # our statements are fixed, so a table or a column has gone
    sqlite3.SQLITE_CONSTRAINT,  # someone else has written the entry that was ours to write
}


class InUse(BadInput):
    """Another controller holds this data folder."""


class DiskTrouble(DoorcardError):
    """The disk is full or failing. Nothing is lost, and the same call can be tried again."""


class Damaged(DoorcardError):
    """The journal is not as it was written.

    When `Journal.resume` raises this, `salvaged` holds the facts of the last readable state.
    """

    def __init__(self, path: Path, seq: int | None, fault: str) -> None:
        super().__init__(f"{path} is damaged{f' at entry {seq}' if seq else ''}: {fault}.")
        self.seq = seq
        self.salvaged: list[Fact] = []


def trouble(path: Path, error: Exception, seq: int | None = None) -> Damaged | DiskTrouble:
    if isinstance(error, OSError):
        return DiskTrouble(f"Cannot use {path}: {error.strerror}.")
    # SQLite's own text can quote what it found in the file, so it is not passed on.
    if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _CORRUPT:
        return Damaged(path, seq, "the file is corrupt" + (" there" if seq else ""))
    return DiskTrouble(f"Cannot use {path}: {error}.")
