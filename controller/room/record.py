"""A table's journal as the room holds it, read by the same code as the table's own."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from psycopg.rows import class_row

from controller.journal.chain import Chain
from controller.journal.entries import AMENDED, Row
from controller.journal.errors import UNREADABLE
from controller.journal.head import Head
from controller.reports.hands import Played, played
from controller.reports.timeline import Line, afterwards, timeline
from controller.room.bodies import decode_known, stored_facts
from controller.room.database import Database, snapshot, value
from controller.table.facts import Fact

PAGE = 150  # rows at a time: about a hand
COLUMNS = "entry, at, convert_to(kind, 'UTF8'), hand, body, link"


class Journal(NamedTuple):
    """A row of the view `journals`."""

    table_name: str
    journal: int
    latest: bool
    parent: int | None
    after_entry: int
    after_link: bytes
    last_entry: int
    in_play_from: int | None
    retold: int
    v1_head: str | None
    disowned_to: int  # entries up to this one are not the table's
    disowned: bool  # whether all of it is disowned, including future entries


def journals(db: Database, where: str = "true", *values: object) -> list[Journal]:
    query = f"SELECT {', '.join(Journal._fields)} FROM public.journals WHERE {where} ORDER BY 2"
    return db.cursor(row_factory=class_row(Journal)).execute(query, values).fetchall()


class StoredJournal(Chain):
    """A journal, preceded by the entries it shares with its parents. A hand in play is left out."""

    def __init__(self, db: Database, journal: Journal) -> None:
        self._db = db
        self._parts = [journal]  # the earliest first
        while (child := self._parts[0]).parent:
            [parent] = journals(db, "journal = %s", child.parent)
            self._parts.insert(0, parent._replace(last_entry=child.after_entry))

    @property
    def retold(self) -> int:
        return max(min(part.retold, part.last_entry + 1) for part in self._parts)

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        query = f"""SELECT {COLUMNS} FROM public.entries
            WHERE journal = %s AND entry BETWEEN %s AND %s ORDER BY entry LIMIT {PAGE}"""
        for part in self._parts:
            end = min(_last_readable(part), last or part.last_entry)
            while first <= end:
                page = self._db.execute(query, [part.journal, first, end], binary=True).fetchall()
                yield from (Row(*columns) for columns in page)
                first = page[-1][0] + 1 if page else end + 1

    def facts(self, row: Row, only: Collection[type[Fact]] | None = None) -> list[Fact]:
        """The entry's facts, without any that this release does not know."""
        with suppress(*UNREADABLE):
            found = filter(None, map(decode_known, stored_facts(row)))
            return [fact for fact in found if only is None or type(fact) in only]
        return []

    def amendments(self, number: int) -> list[Row]:
        return [next(self.rows(seq, seq)) for seq in sorted(self._filed(number, [AMENDED]))]

    def head(self) -> str | None:
        """The head at the last finished hand that was not reopened, as in the table's report."""
        query = f"""SELECT {COLUMNS} FROM public.entries
            WHERE journal = %s AND hand IS NOT NULL AND kind = 'checkpoint' AND entry <= %s
            ORDER BY hand DESC, entry DESC LIMIT 1"""
        for part in reversed(self._parts):
            found = self._db.execute(query, [part.journal, _last_readable(part)]).fetchone()
            if found and found[0] >= self.retold:
                return str(Head.of(Row(*found)))
            if part.v1_head:
                return part.v1_head
        return None

    def last_hand(self) -> int:
        query = "SELECT max(number) FROM doorcard.hands WHERE journal = %s AND seq <= %s"
        counted = (value(self._db, query, p.journal, p.last_entry) or 0 for p in self._parts)
        return max(counted)

    def latest(self, hand: int, kinds: Sequence[bytes]) -> int | None:
        return max(self._filed(hand, kinds), default=None)

    def _filed(self, hand: int, kinds: Sequence[bytes]) -> Iterator[int]:
        query = "SELECT entry, kind FROM public.entries WHERE journal = %s AND hand = %s"
        for part in self._parts if 0 <= hand < 2**63 else ():
            for seq, kind in self._db.execute(query, [part.journal, hand]):
                if kind.encode() in kinds and seq <= _last_readable(part):
                    yield seq


class Recalled(NamedTuple):
    played: Played
    timeline: list[Line]
    afterwards: list[Line]


def recall(db: Database, journal: int, number: int) -> Recalled | None:
    """A finished hand and its timeline. None if it is missing, or this release cannot read it."""
    # After a restore, its last amendment may be in a later journal.
    query = """SELECT h.last_told_in FROM public.journals j
        JOIN doorcard.tables t ON t.name = j.table_name JOIN doorcard.hands h ON h.table_id = t.id
        WHERE j.journal = %s AND h.number = %s AND h.journal = j.journal"""
    with snapshot(db), suppress(*UNREADABLE):
        told_in = value(db, query, journal, number) or journal
        for found in journals(db, "journal = %s AND NOT disowned", told_in):
            stored = StoredJournal(db, found)
            if record := stored.hand(number):
                told = timeline(stored, record), afterwards(stored, number)
                return Recalled(played(stored, record), *told)
    return None


def _last_readable(part: Journal) -> int:
    return min(part.last_entry, (part.in_play_from or part.last_entry + 1) - 1)
