"""Version 1 hashed its hidden cards into its links, so its rows cannot leave the table.

What they hold for the record goes as a chain of its own, which ends in an anchor. A room knows that
chain by its links, so every release must retell a journal to the same bytes.
"""

from collections.abc import Iterable

from controller.journal.entries import ORIGIN, Entry, Row, anchor, chained, entries
from controller.journal.stopwatch import BREAK, Stopwatch
from controller.table import facts
from controller.table.facts import Fact

# It holds no fact. It stands for a draw or a press where the pace would be wrong without one.
_TIME = Entry(b"time", None, b"[]")


class Retelling:
    """It is given each row of version 1 in turn."""

    def __init__(self) -> None:
        self._last = ORIGIN
        self._watch = Stopwatch()

    def tell(self, row: Row, found: list[Fact]) -> list[Row]:
        restarted = any(isinstance(fact, facts.TableStarted) for fact in found)
        told, paused = self._lead_up_to(row, restarted)
        return told + self._add(row.at, [_TIME] if paused and not found else entries(found))

    def end(self, row: Row) -> list[Row]:
        """The anchor takes this row's place."""
        told, _ = self._lead_up_to(row, restarted=False)
        return [*told, anchor(self._last.link, row)]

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
