"""Finding a journal's entries by their time, at a cost that does not grow with its length.

A table's clock may be stepped either way, so the entries of one span of time can lie in several
places. The index `by_time` finds them all. A journal that lacks it gives the same answers, slowly.
"""

from collections.abc import Iterator
from typing import NamedTuple

from controller.journal.audit import END_OF_TIME
from controller.journal.entries import ENDINGS, REOPENINGS, Row
from controller.journal.reader import Reader


class Run(NamedTuple):
    """A range of consecutive entries."""

    first: int
    last: int


def runs(reader: Reader, since: int, until: int) -> list[Run]:
    """All the entries of a span of time, in the order in which they were written."""
    if since <= 0 and until >= END_OF_TIME:
        return [Run(1, reader.length())] if reader.length() else []
    query = "SELECT seq FROM entries WHERE at >= ?1 AND at < ?2"
    if since <= 0 < until:  # a time that is out of all range counts as 1970
        query += " UNION SELECT seq FROM entries WHERE at < 0"
        query += f" UNION SELECT seq FROM entries WHERE at >= {END_OF_TIME}"
    with reader.guard():
        # Sorted here, since SQLite might rather scan the journal in order than use the index.
        numbers = sorted(seq for (seq,) in reader.db.execute(query, (since, until)))
    found: list[Run] = []
    for seq in numbers:
        first = found.pop().first if found and found[-1].last == seq - 1 else seq
        found.append(Run(first, seq))
    return found


def latest_time_before(reader: Reader, at: int) -> int:
    """The time of the entry that is nearest before this time, or this time if there is none."""
    with reader.guard():
        (found,) = reader.db.execute("SELECT max(at) FROM entries WHERE at < ?", (at,)).fetchone()
    return found if isinstance(found, int) else at


def hand_before(reader: Reader, seq: int) -> int:
    """The number of the hand that was in play before this entry, or else of the last to end."""
    return next((hand for _, hand in _filed_before(reader, seq)), 0)


def is_final_ending(reader: Reader, row: Row) -> bool:
    """Whether a hand ended in this entry, and was not reopened afterwards."""
    return row.kind in ENDINGS and _final_ending(reader, row.hand or 0) == row.seq


def final_ending_before(reader: Reader, seq: int) -> int:
    """The last entry before `seq` in which a hand ended for good, or else entry 1."""
    for earlier, hand in _filed_before(reader, seq):
        if _final_ending(reader, hand) == earlier:
            return earlier
    return 1


def _final_ending(reader: Reader, hand: int) -> int | None:
    ending = reader.ending(hand)
    return ending if hand > 0 and ending > (reader.latest(hand, REOPENINGS) or 0) else None


def _filed_before(reader: Reader, seq: int) -> Iterator[tuple[int, int]]:
    """The entry number and hand number of each earlier entry filed under a hand, latest first."""
    query = """SELECT seq, hand FROM entries NOT INDEXED
        WHERE seq < ? AND typeof(hand) = 'integer' ORDER BY seq DESC"""
    with reader.guard():
        yield from reader.db.execute(query, (seq,))
