"""Checking all that a room holds: each link, and each figure against the body that it came from."""

from itertools import groupby
from typing import Any, NamedTuple

from psycopg.rows import dict_row

from controller.journal.audit import Progress, sane
from controller.journal.entries import AMENDED, ANCHOR, CLOCK_RAN, ENDINGS, REOPENINGS, Row
from controller.journal.reader import UNREADABLE
from controller.journal.schema import FACTS, Json
from controller.journal.stopwatch import Stopwatch
from controller.room import effects
from controller.room.bodies import stored_facts
from controller.room.database import Database, names, snapshot, value
from controller.room.digest import digest, storable
from controller.room.figures import flags
from controller.room.record import Held, Journal, journals

PAGE = 5000  # entries at a time
# A repeat must repeat something that is counted, and a journal's hands are all of one table.
_MISFILED = """
WITH this AS (SELECT * FROM public.journals WHERE journal = %s),
others AS (
    SELECT other.journal FROM public.journals other JOIN this USING (table_name)
    WHERE other.journal <> this.journal
)
SELECT EXISTS (
    SELECT FROM this JOIN doorcard.hands h USING (journal) WHERE repeat AND NOT EXISTS (
        SELECT FROM others JOIN doorcard.hands told USING (journal)
        WHERE (told.number, told.began, told.repeat) = (h.number, h.began, false))
) OR EXISTS (
    SELECT FROM this JOIN public.facts f USING (journal) WHERE repeat AND NOT EXISTS (
        SELECT FROM others JOIN public.facts told USING (journal)
        WHERE (told.at, told.name, told.repeat) = (f.at, f.name, false))
) OR (
    SELECT count(*) FROM this JOIN doorcard.hands USING (journal) WHERE NOT (repeat OR reopened)
) <> (SELECT count(*) FROM this JOIN public.hands USING (journal, table_name))
"""
_LATER = "If the table runs a later release than this, verify with that one."


class Verdict(NamedTuple):
    table: str
    entries: int = 0  # that the room holds, in all of the table's journals
    hand: int = 0  # the last one finished
    head: str | None = None
    fault: str | None = None  # in what the room holds, or else the first flag
    entry: int | None = None
    flags: tuple[str, ...] = ()
    journals: int = 0
    unchecked: int = 0  # entries of a hand in play, which only the owner's role may read
    retold: bool = False  # it has history from version 1, which no head proves


class _Fault(Exception):
    def __init__(self, seq: int | None, text: str) -> None:
        super().__init__(text)
        self.seq = seq


def verify(
    db: Database, table: str | None = None, progress: Progress | None = None
) -> list[Verdict]:
    wanted, verdicts = names(db, table), []
    for done, name in enumerate(wanted):
        if progress:
            progress(done, len(wanted))
        with snapshot(db):
            verdicts.append(_verdict(db, name))
    return verdicts


def told(verdict: Verdict) -> list[str]:
    lines = [f"{verdict.table}: {verdict.entries:,} entries, up to hand {verdict.hand}."]
    if verdict.fault and verdict.fault not in verdict.flags:
        lines = [f"{verdict.table}: FAILED. {verdict.fault}"]
    else:
        lines.append(
            f"  The chain holds, and so do its figures. Head: {verdict.head or 'none yet'}"
        )
    if verdict.unchecked:
        lines.append(
            f"  This role cannot read the {verdict.unchecked:,} entries of a hand in play."
        )
    if verdict.retold:
        lines.append("  What version 1 recorded is retold, and no head proves that part here.")
    return lines + [f"  FLAGGED. {flag}" for flag in verdict.flags]


def _verdict(db: Database, name: str) -> Verdict:
    raised = flags(db, [name]).rows
    held = journals(db, "table_name = %s", name)
    verdict = Verdict(name, flags=tuple(str(flag[-1]) for flag in raised), journals=len(held))
    for journal in held:
        walk = _Walk(db, journal)
        try:
            walk.check()
        except _Fault as fault:
            text = f"In the room's journal {journal.journal}, {fault}"
            return verdict._replace(
                entries=verdict.entries + walk.entries, fault=text, entry=fault.seq
            )
        verdict = verdict._replace(
            entries=verdict.entries + walk.entries,
            unchecked=verdict.unchecked + walk.unchecked,
            retold=verdict.retold or journal.retold > 0,
        )
        if journal.latest:
            chain = Held(db, journal)
            verdict = verdict._replace(hand=chain.last_hand(), head=chain.head())
    if raised:
        *_, entry, detail = raised[0]
        return verdict._replace(fault=str(detail), entry=entry if isinstance(entry, int) else None)
    return verdict


class _Walk:
    """Along one journal, doing again what doorcard.append did."""

    def __init__(self, db: Database, journal: Journal) -> None:
        self._db, self._journal = db, journal
        self._owner = value(db, "SELECT has_table_privilege('doorcard.entries', 'SELECT')")
        self._seq, self._link = journal.after_entry, journal.after_link
        self._watch, self._playing = Stopwatch(_last_timed(db, journal)), 0
        self._hands: dict[int, Json] = {}  # not yet compared
        self._compared = 0
        self._in_play: set[int] = set()  # hands that an entry which cannot be read may change
        self.entries = self.unchecked = 0

    def check(self) -> None:
        while rows := self._page():
            kept = self._kept(self._seq + 1, rows[-1].seq)
            for row in rows:
                self._step(row, kept.pop(row.seq, []))
            if kept:
                raise _Fault(min(kept), f"entry {min(kept)} is missing, and its figures are there.")
            self._compare_hands(sorted(self._hands)[:-2])  # the last may still be amended
        last = self._journal.last_entry
        if self._seq != last:
            seq = min(self._seq, last) + 1
            raise _Fault(seq, f"the entries end at {self._seq}, and the table sent {last}.")
        if self._kept(last + 1, 2**63 - 1):
            raise _Fault(last + 1, "there are figures of entries that it does not have.")
        self._compare_hands(list(self._hands))
        query = "SELECT count(*) FROM doorcard.hands WHERE journal = %s AND number <> ALL (%s)"
        if value(self._db, query, self._journal.journal, [*self._in_play]) != self._compared:
            raise _Fault(None, "there are figures of hands that no entry tells of.")
        self._check_effects()
        if value(self._db, _MISFILED, self._journal.journal):
            raise _Fault(None, "some figures are left out of the count, or are another table's.")

    def _check_effects(self) -> None:
        """One of a hand in play is shown to nobody, and is checked once that is over."""
        chain = Held(self._db, self._journal)
        query = """SELECT entry, doorcard.whole(fact -> 'hand'), effect -> %(release)s
            FROM public.facts WHERE journal = %(journal)s AND effect ? %(release)s"""
        values = {"journal": self._journal.journal, "release": effects.RELEASE}
        for seq, hand, words in self._db.execute(query, values).fetchall():
            if not effects.is_true(chain, seq, hand, words):
                raise _Fault(seq, f"the ruling in entry {seq} did not do what is told of it.")

    def _page(self) -> list[Row]:
        source, seq = ("doorcard.entries", "seq") if self._owner else ("public.entries", "entry")
        query = f"""SELECT {seq}, at, convert_to(kind, 'UTF8'), hand, body, link FROM {source}
            WHERE journal = %s AND {seq} > %s ORDER BY {seq} LIMIT {PAGE}"""
        found = self._db.execute(query, [self._journal.journal, self._seq], binary=True)
        return [Row(*columns) for columns in found]

    def _kept(self, first: int, last: int) -> dict[int, list[tuple[Any, ...]]]:
        source, seq = ("doorcard.facts", "seq") if self._owner else ("public.facts", "entry")
        query = f"""SELECT {seq}, round(extract(epoch FROM at) * 1000)::bigint, name, fact
            FROM {source} WHERE journal = %s AND {seq} BETWEEN %s AND %s ORDER BY {seq}, nth"""
        found = self._db.execute(query, [self._journal.journal, first, last])
        return {seq: [row[1:] for row in rows] for seq, rows in groupby(found, lambda row: row[0])}

    def _step(self, row: Row, kept: list[tuple[Any, ...]]) -> None:
        due = self._seq + 1
        if row.seq != due and row.kind != ANCHOR:
            raise _Fault(due, f"entry {due} is missing.")
        if row.body is None:
            self.unchecked += 1
            self._in_play.add(row.hand or 0)
            self._hands.pop(row.hand or 0, None)
        elif not row.follows(self._link):
            raise _Fault(due, f"entry {due} has been changed.")
        else:
            self._check_figures(row, kept)
        self._seq, self._link = row.seq, row.link
        self.entries += 1

    def _check_figures(self, row: Row, kept: list[tuple[Any, ...]]) -> None:
        try:
            found, stored = digest(row, self._watch), stored_facts(row)
        except UNREADABLE:
            raise _Fault(row.seq, f"entry {row.seq} cannot be understood. {_LATER}") from None
        expected = [(sane(row.at), fact["fact"], fact) for fact in found.get("facts", ())]
        # A later release keeps its own new facts too.
        later = [(sane(row.at), f["fact"], storable(f)) for f in stored if f["fact"] not in FACTS]
        if [fact for fact in kept if fact not in later] != expected:
            raise _Fault(row.seq, f"the figures of entry {row.seq} are not what its body says.")
        self._playing += found["playing"]
        if (number := row.hand or 0) <= 0:
            return
        was = self._hands.get(number)
        if row.kind in ENDINGS:
            playing, self._playing = self._playing + (was["playing"] if was else 0), 0
            when = {"seq": row.seq, "at": sane(row.at), "playing": playing, "reopened": False}
            self._hands[number] = found["record"] | when
        elif was and row.kind in REOPENINGS:
            was.update(reopened=True, shown="", misread="", winners=[])
        elif was and row.kind == AMENDED and not was["reopened"]:
            was["winners"] = found["record"]["winners"]

    def _compare_hands(self, numbers: list[int]) -> None:
        query = """SELECT *, round(extract(epoch FROM ended) * 1000)::bigint AS at
            FROM doorcard.hands WHERE journal = %s AND number = ANY (%s)"""
        rows = self._db.cursor(row_factory=dict_row).execute(
            query, [self._journal.journal, numbers]
        )
        held = {row["number"]: row for row in rows}
        for number in numbers:
            expected = self._hands.pop(number)
            if any(held.get(number, {}).get(name) != value for name, value in expected.items()):
                seq = expected["seq"]
                raise _Fault(seq, f"the figures of hand {number} are not what entry {seq} says.")
        self._compared += len(numbers)


def _last_timed(db: Database, journal: Journal) -> int:
    """The time that a table's stopwatch stood at when this journal began."""
    query = """SELECT at FROM public.entries WHERE journal = %s AND entry <= %s AND kind <> %s
        ORDER BY entry DESC LIMIT 1"""
    while journal.parent:
        at: int | None = value(db, query, journal.parent, journal.after_entry, CLOCK_RAN.decode())
        if at is not None:
            return at
        [journal] = journals(db, "journal = %s", journal.parent)
    return 0
