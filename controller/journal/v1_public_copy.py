"""Rewrites version 1's rows for a public copy, since their links hash the hidden cards.

The public facts go into a new chain, which ends in an anchor. A room knows that chain by its links,
so every release must produce the same bytes from the same journal.
"""

from collections.abc import Iterable

from controller.journal.entries import ORIGIN, Entry, Row, anchor, chained, entries
from controller.journal.stopwatch import BREAK, Stopwatch
from controller.table import facts
from controller.table.facts import Fact

# An entry with no facts. It marks a draw or press without which playing time would come out wrong.
_TIME = Entry(b"time", None, b"[]")


class V1PublicCopy:
    """Takes each row of version 1 in turn, and gives the public rows that replace it."""

    def __init__(self) -> None:
        self._last = ORIGIN
        self._watch = Stopwatch()

    def rewrite(self, row: Row, found: list[Fact]) -> list[Row]:
        restarted = any(isinstance(fact, facts.TableStarted) for fact in found)
        rows, paused = self._lead_up_to(row, restarted)
        return rows + self._add(row.at, [_TIME] if paused and not found else entries(found))

    def end(self, row: Row) -> list[Row]:
        """The last public rows, ending in the anchor that replaces this row."""
        rows, _ = self._lead_up_to(row, restarted=False)
        return [*rows, anchor(self._last.link, row)]

    def _lead_up_to(self, row: Row, restarted: bool) -> tuple[list[Row], bool]:
        previous = self._watch.previous
        paused = self._watch.play_before(row, restarted) != row.at - previous
        if previous != self._last.at and (paused or row.at - self._last.at > BREAK):
            return self._add(previous, [_TIME]), paused
        return [], paused

    def _add(self, at: int, new: Iterable[Entry]) -> list[Row]:
        rows = list(chained(self._last, at, new))
        self._last = rows[-1] if rows else self._last
        return rows
