"""An entry's figures: all that the room's views need of it. They are derived here alone.

PostgreSQL cannot open a compressed body. So a table derives each entry's figures and sends them
with it, and the room keeps them as they came. `filing.py` derives them again from the room's own
copy, since no table is trusted. Which figures count is decided in `schema/counting.sql`.
"""

from contextlib import suppress
from typing import Any

from controller.journal import schema
from controller.journal.chain import Chain
from controller.journal.entries import AMENDED, ENDINGS, Row
from controller.journal.errors import Damaged
from controller.journal.reader import UNREADABLE
from controller.journal.schema import Json
from controller.journal.stopwatch import Stopwatch
from controller.reports.hands import pot, winners
from controller.reports.report import REPORTED, shown
from controller.reports.timeline import effect
from controller.room.bodies import stored_facts, understood
from controller.table import facts

# A new fact may join these. If an old one does, a room lacks it until its figures are refiled.
KEPT = {schema.NAMES[fact] for fact in (*REPORTED, facts.FloorCalled)}


def figures(row: Row, watch: Stopwatch, chain: Chain | None) -> Json:
    """Raises one of UNREADABLE. The watch has timed the rows before this one.

    Without the chain that the row is in, a ruling has no effect told.
    """
    stored = stored_facts(row)
    if any("read" in values for values in stored):
        raise ValueError("no entry holds a read")
    kept = [values for values in stored if values["fact"] in KEPT]
    restarted = any(values["fact"] == "table_started" for values in kept)
    found: Json = {"facts": kept} if kept else {}
    if row.kind in (*ENDINGS, AMENDED):
        found["record"] = _hand([values for values in stored if "record" in values][-1])
    ruled = any(values["fact"] == "incident" and values.get("by") for values in kept)
    if chain and ruled and (words := _effect(row, chain)) is not None:
        found["effect"] = words
    sendable: Json = storable(found)
    return sendable | {"playing": watch.play_before(row, restarted)}


def _effect(row: Row, chain: Chain) -> str | None:
    """What a ruling did, if that can be told now. If not, a report tells it when it is asked."""
    with suppress(Damaged, *UNREADABLE):
        found = chain.facts(row)
        [hand] = {fact.hand for fact in found if isinstance(fact, facts.Incident) and fact.by}
        # Whether a down card may be named depends on how its hand ends.
        cards = [fact for fact in found if isinstance(fact, facts.CardShown | facts.CardKeyed)]
        down_card = any(card.place.facing not in ("up", "common") for card in cards)
        # The room never gets version 1's presses, and so could not check words made from them.
        start = next(chain.rows(chain.checkpoint_before(hand)), None)
        if start and not start.version_1 and not down_card:
            return effect(chain, hand, row.seq)
    return None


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


def _hand(stored: Json) -> Json:
    """From a fact that holds a hand's record. The view doorcard.counted_hands reads these."""
    fact = understood(stored)
    if not isinstance(fact, facts.HandEnded | facts.AwardAmended):
        raise ValueError("it has no record of a hand")
    record = fact.record
    terms = record.terms
    return {
        "began": record.began,
        "small_bet": terms.stakes.small_bet,
        "big_bet": terms.stakes.big_bet,
        "spread_limit": stored["record"]["terms"]["stakes"].get("spread_limit", False),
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
