"""The two files through which a table and its backup process talk to each other.

The table asks for a backup by writing one file, which systemd watches. The backup removes that file
as it begins, and writes its outcome to the other.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from firmware_bridge.files import replacing

WANTED, STATUS = "backup-wanted", "backup-status"


class Status(BaseModel):
    version: Literal[1] = 1
    hand: int = 0  # the last hand in a verified backup
    failed: bool = False  # the last attempt that ended was a failure
    running: bool = False


def read(data: Path) -> Status | None:
    """The backup's status, or None if no backup has been tried."""
    with suppress(OSError, ValidationError):
        return Status.model_validate_json((data / STATUS).read_bytes())
    return None


def ask(data: Path) -> None:
    with suppress(OSError):  # a full disk has its own alarm
        (data / WANTED).write_bytes(b"")


def is_wanted(data: Path) -> bool:
    return (data / WANTED).exists()


def begin(data: Path) -> None:
    with suppress(OSError):
        (data / WANTED).unlink()
    _write(data, (read(data) or Status()).model_copy(update={"running": True}))


def end(data: Path, hand: int | None) -> None:
    """Record a backup's outcome. `hand` is the last hand in it, or None if it failed."""
    before = read(data) or Status()
    _write(data, Status(hand=before.hand, failed=True) if hand is None else Status(hand=hand))


def _write(data: Path, status: Status) -> None:
    with suppress(OSError), replacing(data / STATUS) as draft:
        draft.write_text(status.model_dump_json())
