"""Writes private files that a power cut leaves either old or new, and reads Linux's own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """Yield an empty, private temporary file, which replaces `path` unless the block raises."""
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    except OSError as error:
        error.filename = str(path)  # the draft's name would mean nothing to a person
        raise
    draft = Path(name)
    try:
        yield draft
        if sync:
            os.fsync(handle)
        draft.replace(path)
    finally:
        os.close(handle)
        draft.unlink(missing_ok=True)
    if sync:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def text_of(path: Path) -> str:
    """The text of a file in /proc or /sys, or "" if this board or process does not have it."""
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
