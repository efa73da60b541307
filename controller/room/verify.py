"""Verifies what a room holds: each link, each figure, and that nothing is counted twice."""

from typing import NamedTuple

from controller.journal.audit import Progress
from controller.journal.entries import ANCHOR
from controller.room import overlaps
from controller.room.database import Database, names, snapshot, value
from controller.room.filing import filings
from controller.room.record import Journal, StoredJournal, journals
from controller.room.report import flags

_STRAY = "SELECT min(seq) FROM doorcard.stray_figures WHERE journal = %s"
_MISCOUNTED = """
WITH kept AS (SELECT * FROM doorcard.hands WHERE journal = %(journal)s),
due AS (SELECT * FROM doorcard.counted_hands WHERE journal = %(journal)s)
SELECT seq, number FROM ((TABLE kept EXCEPT TABLE due) UNION ALL (TABLE due EXCEPT TABLE kept)) AS h
ORDER BY seq LIMIT 1
"""
_LATER = "If the table runs a later release than this, verify with that one."
_REFILE = "`doorcard room refile` derives them again from the entries."


class Verdict(NamedTuple):
    table: str
    entries: int = 0  # that the room holds, in all of the table's journals
    hand: int = 0  # the last one finished
    head: str | None = None
    fault: str | None = None  # a fault in the stored record, or else the first flag
    entry: int | None = None
    flags: tuple[str, ...] = ()
    journals: int = 0
    unchecked: int = 0  # entries of a hand in play, which only the owner's role may read
    retold: bool = False  # whether it has version 1 history, which no head proves


class _Fault(Exception):
    def __init__(self, seq: int | None, text: str) -> None:
        super().__init__(text)
        self.seq = seq


def verify(
    db: Database, table: str | None = None, progress: Progress | None = None
) -> list[Verdict]:
    wanted, verdicts = names(db, table), []
    with snapshot(db):
        doubled = overlaps.find(db)
    for done, name in enumerate(wanted):
        if progress:
            progress(done, len(wanted))
        with snapshot(db):
            verdict = _verdict(db, name)
        if twice := [overlap.explanation for overlap in doubled if name in overlap.tables]:
            own = [] if verdict.fault in (None, *verdict.flags) else [str(verdict.fault)]
            verdict = verdict._replace(fault=" ".join([*own, *twice]))
        verdicts.append(verdict)
    return verdicts


def verdict_lines(verdict: Verdict) -> list[str]:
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
        try:
            entries, unchecked = _check_entries(db, journal)
            _check_counts(db, journal)
        except _Fault as fault:
            text = f"In the room's journal {journal.journal}, {fault}"
            return verdict._replace(fault=text, entry=fault.seq)
        verdict = verdict._replace(
            entries=verdict.entries + entries,
            unchecked=verdict.unchecked + unchecked,
            retold=verdict.retold or journal.retold > 0,
        )
        if journal.latest:
            chain = StoredJournal(db, journal)
            verdict = verdict._replace(hand=chain.last_hand(), head=chain.head())
    if raised:
        *_, entry, detail = raised[0]
        return verdict._replace(fault=str(detail), entry=entry if isinstance(entry, int) else None)
    return verdict


def _check_entries(db: Database, journal: Journal) -> tuple[int, int]:
    """Returns how many entries the journal has, and how many of them this role may not read."""
    seq, link, entries, unchecked = journal.after_entry, journal.after_link, 0, 0
    for filing in filings(db, journal):
        row, due = filing.row, seq + 1
        if row.seq != due and row.kind != ANCHOR:
            raise _Fault(due, f"entry {due} is missing.")
        if row.body is None:
            unchecked += 1
        elif not row.follows(link):
            raise _Fault(due, f"entry {due} has been changed.")
        elif filing.due is None:
            raise _Fault(row.seq, f"entry {row.seq} cannot be understood. {_LATER}")
        elif not filing.sound:
            why = f"the figures of entry {row.seq} are not what its body says. {_REFILE}"
            raise _Fault(row.seq, why)
        seq, link, entries = row.seq, row.link, entries + 1
    if seq != (last := journal.last_entry):
        raise _Fault(min(seq, last) + 1, f"the entries end at {seq}, and the table sent {last}.")
    return entries, unchecked


def _check_counts(db: Database, journal: Journal) -> None:
    if (seq := value(db, _STRAY, journal.journal)) is not None:
        raise _Fault(seq, f"some figures are filed wrongly, under entry {seq}. {_REFILE}")
    for seq, hand in db.execute(_MISCOUNTED, {"journal": journal.journal}):
        raise _Fault(seq, f"the figures of hand {hand} are not what its entries say. {_REFILE}")
