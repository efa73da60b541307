"""What the room's views need of an entry. A table sends it, and `verify` works it out again."""

from typing import Any

from controller.journal import schema
from controller.journal.entries import AMENDED, ENDINGS, Row
from controller.journal.schema import Json
from controller.journal.stopwatch import Stopwatch
from controller.reports.hands import pot, winners
from controller.reports.report import REPORTED, shown
from controller.room.bodies import stored_facts, understood
from controller.table import facts
from controller.table.records import HandRecord

# A new fact may join these. If an old one did, a room would lack it for all that it holds already.
KEPT = {schema.NAMES[fact] for fact in (*REPORTED, facts.FloorCalled)}


def digest(row: Row, watch: Stopwatch) -> Json:
    """Raises one of UNREADABLE. The watch has timed the rows before this one."""
    stored = stored_facts(row)
    if any("read" in values for values in stored):
        raise ValueError("no entry holds a read")
    kept = [values for values in stored if values["fact"] in KEPT]
    restarted = any(values["fact"] == "table_started" for values in kept)
    found: Json = {"facts": kept} if kept else {}
    if row.kind in (*ENDINGS, AMENDED):
        fact = understood([values for values in stored if "record" in values][-1])
        if not isinstance(fact, facts.HandEnded | facts.AwardAmended):
            raise ValueError("it has no record of a hand")
        found["record"] = _columns(fact.record)
    sendable: Json = storable(found)
    return sendable | {"playing": watch.play_before(row, restarted)}


def storable(value: Any) -> Any:
    """PostgreSQL has no NUL in a text, and no whole number past 64 bits. The body keeps the NUL."""
    match value:
        case str():
            return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
        case int() if abs(value) >= 2**63:
            raise ValueError("no amount is so large")
        case list():
            return [storable(each) for each in value]
        case dict():
            return {storable(key): storable(each) for key, each in value.items()}
    return value


def _columns(record: HandRecord) -> Json:
    """Of the table doorcard.hands."""
    terms = record.terms
    return {
        "began": record.began,
        "small_bet": terms.stakes.small_bet,
        "big_bet": terms.stakes.big_bet,
        "pot": pot(record),
        "rake": record.rake,
        "drop": record.drop,
        "players": len(record.seats),
        "dealer": record.dealer,
        "spread": terms.name,
        "game": terms.game,
        "currency": terms.currency,
        "unit": terms.unit,
        "void": record.void,
        "deck": record.deck or "",
        "shown": " ".join(shown(record)),
        "misread": " ".join(sorted(set(record.misread))),
        "winners": winners(record),
    }
