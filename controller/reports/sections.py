"""A report's tables, before they are put on a terminal, a sheet or a page."""

from typing import NamedTuple


class Money(NamedTuple):
    cents: int
    currency: str


class Named(NamedTuple):
    """A program is given the code, and a person the words."""

    code: str
    words: str


Cell = str | int | float | Money | Named | None


class Section(NamedTuple):
    key: str
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    log: bool = False  # in order of time and without end, so a terminal shows only the latest
