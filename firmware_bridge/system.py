"""Reading what Linux tells of itself."""

from contextlib import suppress
from pathlib import Path


def text_of(path: Path) -> str:
    """Empty if the file is not there: another board lacks it, or a process has just ended."""
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
