"""Reads the files in which Linux describes itself, such as those in /proc and /sys."""

from contextlib import suppress
from pathlib import Path


def text_of(path: Path) -> str:
    """A file's text, or "" if it is missing, as on another board or after a process has ended."""
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
