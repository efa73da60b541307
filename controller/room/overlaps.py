"""Finds journals that are filed under the wrong table, and disowns them.

The room now refuses such a journal, but version 1 of its schema accepted one when a folder was sent
with another table's address, a table was renamed by adding it again, or a table's SD card was
copied.
"""

from shlex import quote
from typing import NamedTuple

from controller.room.admin import one_line
from controller.room.database import Database, names, opened, value
from controller.room.errors import RoomTrouble
from controller.room.record import Journal, journals

WHOLE = 2**63 - 1  # as `disowned_to`, this covers every entry, including future ones

_NAME = """SELECT fact ->> 'table' FROM public.facts
    WHERE journal = %s AND name = 'table_started' AND entry <= %s ORDER BY entry DESC LIMIT 1"""
_COUNTED = """SELECT count(*), min(ended)::date, max(ended)::date FROM doorcard.hands
    WHERE journal = %s"""
# Disowning a journal also updates the table's current journal, and clears the flags that the
# disowned one raised.
_DISOWN = (
    "UPDATE doorcard.journals SET disowned_to = %(up_to)s WHERE id = %(journal)s",
    """UPDATE doorcard.tables t SET journal = (
        SELECT id FROM doorcard.journals WHERE table_id = t.id AND disowned_to <= last_seq
        ORDER BY last_arrival DESC LIMIT 1
    ) WHERE id = %(table)s""",
    """UPDATE doorcard.flags SET cleared = now(), reason = %(reason)s
    WHERE table_id = %(table)s AND cleared IS NULL AND %(up_to)s > 0 AND (
        place = 'journal ' || %(journal)s OR kind = 'new_journal' AND 1 >= (
            SELECT count(*) FROM doorcard.journals
            WHERE table_id = %(table)s AND after_seq = 0 AND disowned_to <= last_seq))""",
    """INSERT INTO doorcard.flags (table_id, place, kind, detail, cleared, reason)
    VALUES (%(table)s, gen_random_uuid(), 'disowned', %(detail)s, now(), %(reason)s)""",
    "SELECT doorcard.recount(%(table)s::integer)",
)


class Overlap(NamedTuple):
    """Entries that count under two tables."""

    keeper: Journal
    copy: Journal
    up_to: int  # the last entry that the two share
    whole: bool  # whether the whole copy belongs to the keeper's table

    @property
    def tables(self) -> tuple[str, str]:
        return self.keeper.table_name, self.copy.table_name

    @property
    def explanation(self) -> str:
        keeper, copy = self.tables
        command = f"doorcard room disown {quote(copy)} --journal {self.copy.journal}"
        command += "" if self.whole else f" --up-to {self.up_to}"
        text = (
            f"Entries up to {self.up_to} count twice: in journal {self.keeper.journal} under"
            f" “{keeper}”, and in journal {self.copy.journal} under “{copy}”. To count them under"
            f" “{keeper}” alone, run `{command} --reason TEXT`."
        )
        if self.whole and self.copy.last_entry > self.up_to:
            text += f" Then send that journal with the address of “{keeper}”."
        if self.whole:
            text += f" If “{copy}” is no longer a table, retire it."
        return text


def find(db: Database) -> list[Overlap]:
    held = {each.journal: each for each in journals(db)}
    query = """SELECT least(journal, other), greatest(journal, other), max(up_to)
        FROM doorcard.shared_entries GROUP BY 1, 2 ORDER BY 1, 2"""
    found = db.execute(query).fetchall()
    return [_overlap(db, held[one], held[other], up_to) for one, other, up_to in found]


def _overlap(db: Database, first: Journal, second: Journal, up_to: int) -> Overlap:
    """Decide which journal keeps the entries: preferably that of the table named in them."""
    parted = min(first.last_entry, second.last_entry) > up_to
    longer = first if first.last_entry > second.last_entry else second
    written_as = value(db, _NAME, longer.journal, up_to if parted else WHOLE) or ""
    named = [j for j in (first, second) if j.table_name.casefold() == written_as.casefold()]
    keeper = named[0] if named else first if parted else longer
    return Overlap(keeper, second if keeper is first else first, up_to, whole=not parted)


def disown(url: str, name: str, number: int | None, reason: str, up_to: int | None = None) -> str:
    """Leave a journal, or its first entries, out of a table's figures. Returns a summary."""
    reason = one_line(reason)
    with opened(url) as db, db.transaction():
        [name] = names(db, name)
        table = value(db, "SELECT id FROM doorcard.tables WHERE name = %s FOR NO KEY UPDATE", name)
        held = journals(db, "table_name = %s", name)
        journal = next((each for each in held if each.journal == number), None)
        if journal is None:
            has = "; ".join(_described(db, each) for each in held) or "none"
            raise RoomTrouble(f"Give one of the journals of “{name}” with --journal. It has {has}.")
        if up_to is not None and up_to > journal.last_entry:
            raise RoomTrouble(f"Journal {number} ends at entry {journal.last_entry}.")
        part = "" if up_to is None else f", up to entry {up_to}"
        done = "counts again" if up_to == 0 else f"is disowned{part}"
        detail = f"Journal {number} {done}."
        values = {"table": table, "journal": number, "reason": reason, "detail": detail}
        for statement in _DISOWN:
            db.execute(statement, values | {"up_to": WHOLE if up_to is None else up_to})
        hands = value(db, "SELECT count(*) FROM doorcard.hands WHERE table_id = %s", table)
    return f"{detail} Hands that count under “{name}”: {hands:,}."


def _described(db: Database, journal: Journal) -> str:
    [(hands, first, last)] = db.execute(_COUNTED, [journal.journal])
    written_as = value(db, _NAME, journal.journal, WHOLE)
    about = [
        "disowned" if journal.disowned else f"{hands:,} hands",
        first and f"{first} to {last}",
        written_as and f"written as “{written_as}”",
    ]
    return f"{journal.journal} ({', '.join(filter(None, about))})"
