"""Derives an entry's figures: the facts, hand summary and playing time that the SQL views use.

PostgreSQL cannot open a compressed body, so a table derives each entry's figures and sends them
with it. Since no table is trusted, `filing.py` derives them again from the room's own copy.
`schema/counting.sql` decides which figures count.
"""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from controller.journal import schema
from controller.journal.chain import Chain
from controller.journal.entries import AMENDED, ENDINGS, Row
from controller.journal.errors import UNREADABLE, Damaged
from controller.journal.schema import Json
from controller.journal.stopwatch import Stopwatch
from controller.reports.hands import takings, winners
from controller.reports.jackpots import hits
from controller.reports.report import REPORTED, shown
from controller.reports.timeline import effect
from controller.room.bodies import decode_known, stored_facts
from controller.table import facts

# The facts that a room keeps as JSON. If a fact that tables already record is added here, a room
# lacks its earlier occurrences until `room refile` is run.
KEPT = {schema.NAMES[fact] for fact in (*REPORTED, facts.FloorCalled)}


def figures(row: Row, watch: Stopwatch, chain: Chain | None) -> Json:
    """An entry's figures. `watch` must have timed the earlier rows. Raises one of UNREADABLE.

    A ruling's effect is included only if `chain`, the journal that holds the row, is given.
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
    """A ruling's effect in words, or None if a report must work it out later."""
    with suppress(Damaged, *UNREADABLE):
        found = chain.facts(row)
        [hand] = {fact.hand for fact in found if isinstance(fact, facts.Incident) and fact.by}
        # The room never gets version 1's presses, so it could not verify an effect built on them.
        start = next(chain.rows(chain.checkpoint_before(hand)), None)
        if start and not start.version_1:
            words, of_a_down_card = effect(chain, hand, row.seq)
            return None if of_a_down_card else words
    return None


def storable(value: Any) -> Any:
    """Make a value fit PostgreSQL: replace NULs in text, and refuse integers beyond 64 bits."""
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
    """Summarise the hand's record in a stored fact, for the view doorcard.counted_hands."""
    fact = decode_known(stored)
    if not isinstance(fact, facts.HandEnded | facts.AwardAmended):
        raise ValueError("it has no record of a hand")
    record = fact.record
    terms = record.terms
    jackpots = [hit.model_dump(exclude_defaults=True) for hit in hits(record)]
    return {
        "began": record.began,
        "small_bet": terms.stakes.small_bet,
        "big_bet": terms.stakes.big_bet,
        "spread_limit": stored["record"]["terms"]["stakes"].get("spread_limit", False),
        "cards_only": terms.cards_only,
        **takings(record),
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
        "seats": [
            {"seat": seat.seat, "name": seat.name, "words": name_words(seat.name)}
            for seat in record.seats
        ],
        **({"jackpots": jackpots} if jackpots else {}),
    }


def name_words(name: str) -> list[str]:
    """The words by which a player is searched for, with no case, accent or punctuation."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"\w+", plain) or plain.split()
