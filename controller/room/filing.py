"""Derives the figures again from the room's stored entries, to check or to replace them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from controller.journal.audit import Progress
from controller.journal.entries import CLOCK_RAN, ENDINGS, HAND_OUTCOMES, Row
from controller.journal.errors import UNREADABLE
from controller.journal.schema import FACTS, Json
from controller.journal.stopwatch import Stopwatch
from controller.room.bodies import stored_facts
from controller.room.database import Database, value
from controller.room.figures import figures, storable
from controller.room.record import Journal, StoredJournal, journals

PAGE = 5000  # entries at a time
_PAGE = f"""SELECT seq, at, convert_to(kind, 'UTF8'), hand, body, link,
        facts, effect, record, playing
    FROM doorcard.filed WHERE journal = %s AND seq > %s ORDER BY seq LIMIT {PAGE}"""


class Filing(NamedTuple):
    """An entry, its figures as `filed`, and the figures that are `due` according to its body.

    An entry of a hand in play has no body, unless the owner's role reads it.
    """

    row: Row
    filed: Json
    due: Json | None  # None if the body is withheld, or cannot be understood
    in_play: bool

    @property
    def sound(self) -> bool:
        """Whether the filed figures agree with the body.

        A table of another release may leave out a ruling's effect, a hand's seats or an empty
        figure, and may add figures and facts that only it knows.
        """
        filed, due = self.filed, self.due
        assert due is not None
        facts = [fact for fact in filed["facts"] or () if not self._of_a_later_release(fact)]
        record = filed["record"] if isinstance(filed["record"], dict) else {}
        record = {"seats": due.get("record", {}).get("seats"), **record}
        return (
            facts == due.get("facts", [])
            and filed["playing"] == (due["playing"] if self._is_of_a_hand else None)
            and all((record.get(k) or 0) == (v or 0) for k, v in due.get("record", {}).items())
            and (self.in_play or filed["effect"] in (None, due.get("effect")))
        )

    @property
    def whole(self) -> bool:
        """Whether the filed figures are sound, and leave nothing out."""
        filed, due = self.filed, self.due
        assert due is not None
        has_effect = due.get("effect") in (None, filed["effect"])
        has_seats = isinstance(filed["record"], dict) and "seats" in filed["record"]
        return self.sound and has_effect and (has_seats or "record" not in due)

    @property
    def _is_of_a_hand(self) -> bool:
        return self.row.kind in HAND_OUTCOMES and (self.row.hand or 0) > 0

    def _of_a_later_release(self, fact: Any) -> bool:
        return str(fact["fact"]) not in FACTS and fact in storable(stored_facts(self.row))


def filings(db: Database, journal: Journal) -> Iterator[Filing]:
    chain, watch = StoredJournal(db, journal), Stopwatch(_last_timed(db, journal))
    seq, playing = journal.after_entry, 0  # milliseconds, since a hand last ended
    while page := db.execute(_PAGE, [journal.journal, seq], binary=True).fetchall():
        for *columns, facts, effect, record, played in page:
            row = Row(*columns)
            seq = row.seq
            in_play = journal.in_play_from is not None and seq >= journal.in_play_from
            try:
                due = None if row.body is None else figures(row, watch, None if in_play else chain)
            except UNREADABLE:
                due = None
            if due is not None:
                playing += due["playing"]
                # The room stores a hand's whole playing time on the entry that ends it.
                due["playing"], playing = (playing, 0) if row.kind in ENDINGS else (0, playing)
            filed = {"facts": facts, "effect": effect, "record": record, "playing": played}
            yield Filing(row, filed, due, in_play)


def refile(db: Database, tables: list[str], progress: Progress | None = None) -> int:
    """Derive all figures again, as the owner. Returns how many entries' figures changed."""
    changed = 0
    for done, table in enumerate(tables):
        if progress:
            progress(done, len(tables))
        with db.transaction():
            query = "SELECT id FROM doorcard.tables WHERE name = %s FOR NO KEY UPDATE"
            owner = value(db, query, table)  # the lock holds off the table's uplink
            for journal in journals(db, "table_name = %s", table):
                changed += _refile(db, owner, journal)
            db.execute("SELECT doorcard.recount(%s::integer)", [owner])
    return changed


def _refile(db: Database, owner: int, journal: Journal) -> int:
    query = "SELECT DISTINCT seq FROM doorcard.stray_figures WHERE journal = %s"
    changed = {seq for (seq,) in db.execute(query, [journal.journal])}
    for kept in "facts", "records":
        query = f"DELETE FROM doorcard.{kept} WHERE journal = %s AND seq = ANY (%s)"
        db.execute(query, [journal.journal, [*changed]])
    for filing in filings(db, journal):
        due = filing.due
        if due is None or filing.whole:
            continue
        where = journal.journal, filing.row.seq
        query = "DELETE FROM doorcard.facts WHERE journal = %s AND seq = %s AND nth > %s"
        db.execute(query, [*where, len(due.get("facts", ()))])
        query = """SELECT doorcard.file(%s, e, %s, %s) FROM doorcard.entries e
            WHERE journal = %s AND seq = %s"""
        db.execute(query, [owner, json.dumps(due, ensure_ascii=False), due["playing"], *where])
        changed.add(filing.row.seq)
    return len(changed)


def _last_timed(db: Database, journal: Journal) -> int:
    """The time of the last timed entry before this journal began, to start its Stopwatch."""
    query = """SELECT at FROM public.entries WHERE journal = %s AND entry <= %s AND kind <> %s
        ORDER BY entry DESC LIMIT 1"""
    while journal.parent:
        at: int | None = value(db, query, journal.parent, journal.after_entry, CLOCK_RAN.decode())
        if at is not None:
            return at
        [journal] = journals(db, "journal = %s", journal.parent)
    return 0
