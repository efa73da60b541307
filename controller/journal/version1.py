"""The one door to version 1 of the journal, which stored key presses and not facts.

The frozen package `v1/` knows what each old row meant, and only this module imports it. An upgrade
changes no old row: it appends a random salt, and then the table's state as facts.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from controller.journal import schema
from controller.journal.entries import (
    ANCHOR,
    CHECKPOINTS,
    ORIGIN,
    SALT,
    Entry,
    Row,
    anchor,
    chained,
    entries,
    salt,
)
from controller.journal.errors import UNREADABLE, Damaged
from controller.journal.head import Head
from controller.journal.stopwatch import BREAK, Stopwatch
from controller.journal.v1 import history
from controller.journal.v1.replay import CannotFollow
from controller.journal.v1.timeline import Timeline
from controller.journal.v1.upgrade import upgrade
from controller.table import facts
from controller.table.facts import Fact

if TYPE_CHECKING:
    from controller.journal.reader import Reader

# These kinds have rows of their own, after the draw or press that led to them.
_RESULTS = (b"Incident", b"Cash", b"HandRecord", b"Reopened", b"ShiftClosed", b"Shift")
# An entry with no facts. It marks a draw or press without which playing time would come out wrong.
_TIME = Entry(b"time", None, b"[]")


def stored_facts(reader: "Reader", row: Row) -> list[schema.Json]:
    """What reports need from an old row, with no hidden card."""
    return history.facts(row.kind.decode(), row.json, lambda: _hand_began(reader, row))


def hidden_cards(ending: Row) -> dict[int, tuple[str | None, ...]]:
    return {int(seat): tuple(cards) for seat, cards in ending.json()["hidden"].items()}


def state_after(reader: "Reader", run: Sequence[Row]) -> list[Fact]:
    """The facts that rebuild the table's state from a checkpoint and the old rows since."""
    with suppress(CannotFollow, *UNREADABLE):
        bodies = [(row.kind.decode(), row.json()) for row in run if row.seq]
        state = upgrade(bodies, _hand_began(reader, run[0]), _hand_began(reader, run[-1]))
        return [schema.decode(values) for values in state]
    raise Damaged(reader.path, None, "what version 1 last wrote cannot be followed")


def upgrade_entries(last: Row, state: Sequence[Fact]) -> list[Entry]:
    """What must be appended after the `last` row before any new fact can be."""
    return [salt(), *entries(state)] if last.version_1 else []


def _hand_began(reader: "Reader", row: Row) -> int:
    query = """SELECT at FROM entries WHERE seq <= ?1 AND kind = 'Pressed'
        AND substr(body, 1, length(?2)) = ?2 ORDER BY seq DESC LIMIT 1"""
    with reader.guard():
        found = reader.db.execute(query, (row.seq, history.DEAL_PRESSED)).fetchone()
    return int(found[0]) if found else row.at


class Replay:
    """Adds the cards and bets that old rows imply to a timeline. It must start at a checkpoint."""

    def __init__(self) -> None:
        self._timeline = Timeline()

    def implied_facts(self, row: Row) -> list[Fact]:
        if row.version_1:
            with suppress(*UNREADABLE):  # the hand's record is still valid without these facts
                found = self._timeline.facts(row.kind.decode(), row.json(), row.at)
                return [schema.decode(values) for values in found]
        return []

    @staticmethod
    def joined(before: list[Fact], row: Row, found: list[Fact]) -> list[Fact] | None:
        """A row's facts with those of the event before, or None if it is an event of its own."""
        if row.kind not in _RESULTS:
            return None
        # As in later formats, an incident comes before what it changed.
        return found + before if row.kind == b"Incident" else before + found


def head(checkpoint: Row) -> str | None:
    """A checkpoint's head if it is an old one, which a room cannot work out from its own copy."""
    return str(Head.of(checkpoint)) if checkpoint.version_1 or checkpoint.kind == ANCHOR else None


def contradicts(reader: "Reader", old_head: Head) -> bool:
    """Whether the journal no longer leads to a head that a room was given."""
    if reader.public or old_head.seq > reader.length():
        return False
    with suppress(Damaged):
        row = next(reader.rows(old_head.seq))
        # Only a checkpoint's link is ever confirmed. Confirming another row's would let the room
        # test guesses at its hidden card.
        return row.kind not in CHECKPOINTS or Head.of(row) != old_head
    return False


class PublicRows:
    """Takes a journal's rows in turn, and gives those that may leave the table in their place.

    The links of old rows hash their hidden cards, so their public facts go into a new chain. That
    chain ends in an anchor, which replaces the upgrade's salt. A room knows the new chain by its
    links, so every release must produce the same bytes from the same journal.
    """

    def __init__(self, after: Row = ORIGIN) -> None:
        self._rewriting = not after.seq  # old rows can only be a journal's first
        self._last = ORIGIN
        self._watch = Stopwatch()

    def replacing(self, reader: "Reader", row: Row, *, final: bool = False) -> list[Row]:
        """If a copy's `final` row is an old one, the anchor replaces that."""
        if not (row.version_1 or row.kind == SALT):
            self._rewriting = False
            return [row._replace(hidden=None)]
        if not self._rewriting:
            raise Damaged(reader.path, row.seq, "it is out of place")
        if final or row.kind == SALT:
            rows, _ = self._lead_up_to(row, restarted=False)
            return [*rows, anchor(self._last.link, row)]
        found = reader.facts(row)
        restarted = any(isinstance(fact, facts.TableStarted) for fact in found)
        rows, paused = self._lead_up_to(row, restarted)
        return rows + self._add(row.at, [_TIME] if paused and not found else entries(found))

    def skip_to(self, reader: "Reader", row: Row) -> bool:
        """Pass over damage that ends in this row. Returns whether the new chain goes on."""
        if self._rewriting and (after := reader.unchecked(row.seq + 1)):
            self._rewriting = after.version_1 or after.kind == SALT
        return self._rewriting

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
