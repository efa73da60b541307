"""Finds finished hands by the time at which they were played, and summarises them.

The table's clock may have been set back, between hands or in the middle of one. A hand can
therefore end before it began, and one time can belong to two hands.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from controller.journal import searching
from controller.journal.audit import Progress, plausible_time
from controller.journal.chain import Chain
from controller.journal.entries import BEGINNINGS, ENDINGS, REOPENINGS
from controller.journal.reader import Reader
from controller.journal.stopwatch import BREAK
from controller.reports.english import Plain
from controller.reports.times import Span, clock, iso
from controller.table import facts
from controller.table.records import HandRecord

RECENTLY = 3_600_000  # milliseconds; how long ago a hand may have ended to count as recent
LONGEST_PAUSE = 24 * RECENTLY  # within a hand; a longer gap is taken for a clock change


class Played(NamedTuple):
    record: HandRecord
    ended: int
    rulings: list[str]  # the floor's
    mistakes: list[str]  # the dealer's reports, and the shoe's alarms


def now(reader: Reader, by_the_clock: float) -> int:
    """The time now, or the last entry's if that is later: the table's clock may be ahead."""
    last = next(reader.rows(reader.length() or 1), None)
    return max(int(by_the_clock * 1000), last.at if last else 0)


def hands_at(reader: Reader, when: Span) -> list[int]:
    """The number of the first hand in play at a time, for each time that the clock showed it.

    If no hand was in play, this is the last hand that ended in the hour before.
    """
    in_play = _in_play(reader, when)
    if not in_play:
        lately = Span(when.since - RECENTLY, when.since)
        ended = [played(reader, record) for record in _records_near(reader, lately)]
        ended = [hand for hand in ended if lately.holds(hand.ended)]
        return [max(ended, key=lambda hand: hand.ended).record.number] if ended else []
    return [in_play[0].record.number] + [
        hand.record.number
        for before, hand in pairwise(in_play)
        if hand.record.number > before.record.number + 1 or hand.record.began < before.ended
    ]


def hands(reader: Reader, begun: Span, during: Sequence[Span] = ()) -> Iterator[Played]:
    """The hands that began in `begun` and, if `during` is given, were in play in one of those."""
    if not during:
        return (played(reader, record) for record in records(reader, begun))
    found = {hand.record.number: hand for when in during for hand in _in_play(reader, when)}
    return (found[n] for n in sorted(found) if begun.holds(plausible_time(found[n].record.began)))


def records(reader: Reader, begun: Span, progress: Progress | None = None) -> Iterator[HandRecord]:
    """The records of the finished hands that began in a span, as last amended."""
    # A hand's first entry is written a moment after it began, or later if the disk stalls.
    written = Span(begun.since, begun.until + RECENTLY)
    return (
        each
        for each in _records_near(reader, written, progress)
        if begun.holds(plausible_time(each.began))
    )


def _records_near(
    reader: Reader, span: Span, progress: Progress | None = None
) -> Iterator[HandRecord]:
    """Every finished hand that has an entry in a span, and perhaps its neighbours, in order."""
    numbers: set[int] = set()
    for run in searching.runs(reader, *span):
        numbers.add(searching.hand_before(reader, run.first))
        numbers.update(row.hand or 0 for row in reader.rows(*run))
    # Version 1 gave a hand no number until it ended.
    wanted = sorted(numbers | {number + 1 for number in numbers})
    for done, number in enumerate(wanted):
        if progress and not done % 100:
            progress(done, len(wanted))
        if number > 0 and (record := reader.hand(number)):
            yield record


def _in_play(reader: Reader, when: Span) -> list[Played]:
    """The hands in play in a span.

    A long pause in a hand may really be a clock change, so a hand that was only paused across the
    span counts only if no other hand is found.
    """
    since = min(when.since - BREAK, searching.latest_time_before(reader, when.since))
    since = max(since, when.since - LONGEST_PAUSE)
    near = [
        played(reader, record)
        for record in _records_near(reader, Span(since, when.until + RECENTLY))
    ]
    times = [_times(reader, hand) for hand in near]
    for pause in BREAK, LONGEST_PAUSE:
        if found := [
            hand for hand, at in zip(near, times, strict=True) if _overlap(at, when, pause)
        ]:
            return found
    return []


def _times(reader: Reader, hand: Played) -> list[int]:
    """The clock's times for a hand: its start, and each of its entries."""
    number = hand.record.number
    first, last = reader.latest(number, BEGINNINGS), reader.ending(number)
    entries = [row.at for row in reader.rows(first, last)] if first else [hand.ended]
    return [plausible_time(at) for at in (hand.record.began, *entries)]


def _overlap(times: list[int], when: Span, longest_pause: int) -> bool:
    return any(map(when.holds, times)) or any(
        before < when.since <= after <= before + longest_pause for before, after in pairwise(times)
    )


def played(reader: Chain, record: HandRecord) -> Played:
    number, ended = record.number, None
    rulings, mistakes = [], []
    rows = reader.rows(reader.checkpoint_before(number), reader.ending(number))
    for row in (*rows, *reader.amendments(number)):
        if row.hand == number and row.kind in REOPENINGS:
            ended = None
        elif row.hand == number and row.kind in ENDINGS and ended is None:
            ended = row.at  # version 1 wrote the record again for each amendment
        for fact in reader.facts(row, [facts.Incident]):
            assert isinstance(fact, facts.Incident)
            if (fact.hand if row.hand is None else row.hand) != number:
                continue  # the incident belongs to the previous hand
            if fact.by:
                rulings.append(fact.what)
            elif fact.kind != "undo":
                mistakes.append(fact.what)
    return Played(record, ended or 0, rulings, mistakes)


def winnings(record: HandRecord) -> Mapping[int, int | None]:
    """What each seat won, after the floor's amendments. With cards only no amount is kept."""
    if record.terms.cards_only:
        return dict.fromkeys(sorted(award.seat for award in record.awards))
    won: Counter[int] = Counter()
    for award in record.awards:
        won[award.seat] += award.amount
    for giver, taker, amount in record.transfers:
        won[giver] -= amount
        won[taker] += amount
    return {seat: amount for seat, amount in sorted(won.items()) if amount > 0}


def takings(record: HandRecord) -> dict[str, int | None]:
    """The pot, the rake and the drop, in cents. With cards only none of them is kept."""
    pot = sum(move.chips for move in record.moves if move.kind != "recount")
    cents = {"pot": pot, "rake": record.rake, "drop": record.drop}
    return dict.fromkeys(cents) if record.terms.cards_only else {**cents}


def in_units(cents: int | None) -> float | None:
    return None if cents is None else cents / 100


def winners(record: HandRecord) -> list[dict[str, object]]:
    names = {seat.seat: seat.name for seat in record.seats}
    return [
        {"seat": seat, "name": names[seat], "amount": in_units(amount)}
        for seat, amount in winnings(record).items()
    ]


def fields(hand: Played) -> dict[str, object]:
    """A hand's summary for JSON output. Amounts are in the currency's units, not cents."""
    record = hand.record
    return {
        "hand": record.number,
        "table": record.table,
        "began": iso(record.began),
        "ended": iso(hand.ended),
        "dealer": record.dealer,
        **{name: in_units(cents) for name, cents in takings(record).items()},
        "currency": record.terms.unit,
        "game": record.terms.game,
        "cards_only": record.terms.cards_only,
        "winners": winners(record),
        "void": record.void,
        "rulings": hand.rulings,
        "mistakes": hand.mistakes,
    }


def line(hand: Played) -> str:
    record, language = hand.record, Plain(hand.record.terms.unit)
    names = {seat.seat: f" ({seat.name})" if seat.name else "" for seat in record.seats}
    won = [
        f"seat {seat}{names[seat]} {'wins' if amount is None else language.money(amount)}"
        for seat, amount in winnings(record).items()
    ]
    cells = [
        f"{record.number:>6}",
        f"{iso(record.began)[:10]} {clock(record.began)} to {clock(hand.ended)}",
        record.dealer,
        language.spell(record.terms.rules.name),
        f"pot {language.money(takings(record)['pot'])}",
        "void" if record.void else ", ".join(won),
    ]
    if hand.rulings:
        cells.append(f"Floor: {'; '.join(hand.rulings)}")
    if hand.mistakes:
        cells.append(f"Trouble: {'; '.join(hand.mistakes)}")
    return "  ".join(cells)
