"""A journal as a series of events, one for each draw or press, whichever format stored it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from controller.journal import schema
from controller.journal.chain import Chain
from controller.journal.entries import UPGRADED, Row
from controller.journal.reader import UNREADABLE
from controller.journal.v1.timeline import Timeline
from controller.table import facts
from controller.table.facts import Fact

# Version 1 wrote these kinds in rows of their own, after the draw or press that led to them.
_RESULTS = (b"Incident", b"Cash", b"HandRecord", b"Reopened", b"ShiftClosed", b"Shift")


class TimelineEvent(NamedTuple):
    seq: int  # the number of the event's last entry
    at: int
    facts: list[Fact]  # with no hidden card


def timeline_events(reader: Chain, first: int) -> Iterator[TimelineEvent]:
    """The events from entry `first` to the end. In version 1, `first` must be a checkpoint."""
    timeline, last = Timeline(), None
    for row in reader.rows(first):
        found = [_without_read(fact) for fact in reader.facts(row)]
        if row.version_1:
            found += _version_1_facts(timeline, row)
        elif row.kind == UPGRADED:
            found = found[:1]  # the other facts repeat what has already happened
        if last and row.kind in _RESULTS:
            # As in format 2, an incident comes before what it changed.
            found = found + last.facts if row.kind == b"Incident" else last.facts + found
        elif last:
            yield last
        last = TimelineEvent(row.seq, row.at, found)
    if last:
        yield last


def _without_read(fact: Fact) -> Fact:
    if isinstance(fact, facts.CardDrawn | facts.DeckCardPassed | facts.HoleCardMissed):
        return replace(fact, read=None)
    return fact


def _version_1_facts(timeline: Timeline, row: Row) -> list[Fact]:
    with suppress(*UNREADABLE):  # the hand's record is still valid without these facts
        return [
            schema.decode(values)
            for values in timeline.facts(row.kind.decode(), row.json(), row.at)
        ]
    return []
