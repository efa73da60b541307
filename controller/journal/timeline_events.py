"""A journal as a series of events, one for each draw or press, whichever format stored it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from controller.journal.chain import Chain
from controller.journal.entries import UPGRADED
from controller.journal.version1 import Replay
from controller.table import facts
from controller.table.facts import Fact


class TimelineEvent(NamedTuple):
    seq: int  # the number of the event's last entry
    at: int
    facts: list[Fact]  # with no hidden card


def timeline_events(reader: Chain, first: int) -> Iterator[TimelineEvent]:
    """The events from entry `first`, which is a checkpoint, to the end."""
    replay, last = Replay(), None
    for row in reader.rows(first):
        found = [*map(_without_read, reader.facts(row)), *replay.implied_facts(row)]
        if row.kind == UPGRADED:
            found = found[:1]  # the other facts repeat what has already happened
        if last and (joined := replay.joined(last.facts, row, found)) is not None:
            found = joined
        elif last:
            yield last
        last = TimelineEvent(row.seq, row.at, found)
    if last:
        yield last


def _without_read(fact: Fact) -> Fact:
    if isinstance(fact, facts.CardDrawn | facts.DeckCardPassed | facts.HoleCardMissed):
        return replace(fact, read=None)
    return fact
