"""A hand as it happened, with the time of each card, action, alarm, undo and ruling."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from controller.journal.chain import Chain
from controller.journal.entries import AMENDED, BEGINNINGS, ENDINGS
from controller.journal.timeline_events import timeline_events
from controller.reports.english import Plain
from controller.reports.teller import BEGAN, Teller, cash_words, incident_words, taken_back
from controller.rules.words import Words
from controller.table import facts
from controller.table.records import HandRecord


class Line(NamedTuple):
    at: int
    words: Words
    trouble: bool = False  # a mistake, an alarm, an undo or a ruling


def timeline(reader: Chain, record: HandRecord) -> list[Line]:
    number, teller = record.number, Teller(reader)
    lines: list[Line] = []
    counts: list[Line] = []  # of stacks that come onto the books for this hand
    began = False
    first, last = reader.checkpoint_before(number), reader.ending(number)
    for seq, at, happened in timeline_events(reader, first):
        if _has(happened, facts.HandBegan):
            lines, began = [*counts], True
        told = list(_lines(teller, at, happened))
        if _has(happened, facts.StackCounted) or (counts and _has(happened, facts.Undone)):
            counts += told
        lines += told
        if seq >= last:
            break
    if not began:  # a public copy leaves out the presses that version 1 recorded
        start = Line(record.began, BEGAN._replace(values={"hand": number}))
        lines = [start, *(line for line in lines if line.at >= record.began)]
    if record.terms.cards_only and record.terms.level:
        lines += _players_out(reader, teller, last)
    for row in reader.amendments(number):
        lines += _lines(teller, row.at, reader.facts(row))
    return lines


def _has(happened: list[facts.Fact], kind: type[facts.Fact]) -> bool:
    return any(isinstance(fact, kind) for fact in happened)


def _players_out(reader: Chain, teller: Teller, ending: int) -> Iterator[Line]:
    """Who went out of a tournament with cards only, which is keyed after the hand has ended."""
    anyone = False
    for row in takewhile(lambda row: row.kind not in BEGINNINGS, reader.rows(ending + 1)):
        happened = reader.facts(row)
        if _has(happened, facts.GameOpened):
            return
        told, out = list(_lines(teller, row.at, happened)), _has(happened, facts.PlayerBusted)
        anyone |= out
        if out or (anyone and _has(happened, facts.Undone)):
            yield from told


def _lines(teller: Teller, at: int, happened: list[facts.Fact]) -> Iterator[Line]:
    for fact in happened:
        if isinstance(fact, facts.Incident):
            yield Line(at, incident_words(fact), trouble=True)
    for words in (*teller.tell(happened), *cash_words(happened)):
        yield Line(at, words)


def afterwards(reader: Chain, number: int) -> list[Line]:
    """The rulings and the money between a finished hand and the next, but for amendments."""
    ending, following = reader.ending(number), reader.latest(number + 1, BEGINNINGS)
    lines = []
    for row in reader.rows(ending + 1, following and following - 1):
        if row.kind in ENDINGS and row.hand != number:  # version 1 marked no hand's beginning
            break
        happened = reader.facts(row, [facts.Incident, facts.PlayerSat, facts.Cash, facts.Undone])
        for fact in happened if row.kind != AMENDED else ():
            if isinstance(fact, facts.Incident) and fact.by:
                lines.append(Line(row.at, incident_words(fact), trouble=True))
            elif isinstance(fact, facts.Undone):
                lines += [Line(row.at, taken_back(cash)) for cash in fact.cash]
        lines += [Line(row.at, words) for words in cash_words(happened)]
    return lines


class Effect(NamedTuple):
    words: str
    of_a_down_card: bool = False  # whether that card is named depends on how its hand ends


def effect(reader: Chain, hand: int, entry: int) -> Effect:
    """Describe what the ruling in an entry did. `hand` is the hand in play, or else the last."""
    first = reader.checkpoint_before(hand)
    if first > entry:  # the deal was undone, and a checkpoint came before the next deal
        first = reader.checkpoint_before(hand - 1)
    teller, unit = Teller(reader), "USD"
    for seq, _, happened in timeline_events(reader, first):
        before, sentences = teller.down_cards, list(teller.tell(happened))
        if seq >= entry:
            return Effect(". ".join(map(Plain(unit).spell, sentences)), teller.down_cards > before)
        for fact in happened:
            if isinstance(fact, facts.TableStarted | facts.GameOpened | facts.HandBegan):
                unit = fact.terms.unit
            elif isinstance(fact, facts.Checkpoint | facts.Upgraded) and fact.shift:
                unit = fact.shift.terms.unit
    return Effect("")
