"""A report's tables, before they are put on a terminal, a sheet or a page."""

from typing import NamedTuple

# Sections that most rooms never use. Where people read them, an empty one is left out.
ONLY_WITH_ROWS = ("places", "misdated", "bad_beats", "high_hands", "fund")


class Money(NamedTuple):
    cents: int | None  # None if it was not kept, as with cards only
    currency: str


class Named(NamedTuple):
    """A cell with a code, for programs, and its name in words, for people."""

    code: str
    words: str


class Shown(NamedTuple):
    """A cell with its words, what it sorts by, and where it leads on a page."""

    words: str
    size: float
    link: str | None = None


Cell = str | int | float | Money | Named | Shown | None


class Section(NamedTuple):
    key: str
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    log: bool = False  # rows are in time order and unlimited, so a terminal shows only the latest
