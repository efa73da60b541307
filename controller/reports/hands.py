"""Finished hands, found by the time at which they were played."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from controller.journal.chain import Chain
from controller.journal.entries import ENDINGS, REOPENINGS
from controller.journal.reader import Reader
from controller.reports.english import Plain
from controller.reports.times import Span, clock, iso
from controller.table import facts
from controller.table.records import HandRecord

LATELY = 3_600_000  # milliseconds; how far before a time between hands the last one may have ended


class Played(NamedTuple):
    record: HandRecord
    ended: int
    rulings: list[str]  # the floor's
    mistakes: list[str]  # the dealer's reports, and the shoe's alarms


def now(reader: Reader, by_the_clock: float) -> int:
    """A journal may come from a machine whose clock is ahead."""
    last = next(reader.rows(reader.length() or 1), None)
    return max(int(by_the_clock * 1000), last.at if last else 0)


def hand_at(reader: Reader, when: Span) -> int | None:
    """The first that was in play then, or else the one that had lately ended."""
    after = before = None
    for number, ended in reader.endings():
        if ended < when.since:
            before = number if when.since - ended <= LATELY else None
            break
        after = number
    record = reader.hand(after) if after else None
    return after if record and record.began < when.until else before


def hands(reader: Reader, begun: Span, during: Sequence[Span] = ()) -> Iterator[Played]:
    """Those that began in a span and, if any are given, were in play during one of the others."""
    earliest = max(begun.since, during[0].since) if during else begun.since
    for number in sorted(number for number, ended in reader.endings() if ended >= earliest):
        record = reader.hand(number)
        if not record or not begun.holds(record.began):
            continue
        if not during:
            yield played(reader, record)
        elif record.began < during[-1].until:
            hand = played(reader, record)
            if any(record.began < each.until and hand.ended >= each.since for each in during):
                yield hand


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
                continue  # it is of the hand before
            if fact.by:
                rulings.append(fact.what)
            elif fact.kind != "undo":
                mistakes.append(fact.what)
    return Played(record, ended or 0, rulings, mistakes)


def winnings(record: HandRecord) -> dict[int, int]:
    """By seat, with the floor's amendments."""
    won: Counter[int] = Counter()
    for award in record.awards:
        won[award.seat] += award.amount
    for giver, taker, amount in record.transfers:
        won[giver] -= amount
        won[taker] += amount
    return {seat: amount for seat, amount in sorted(won.items()) if amount > 0}


def pot(record: HandRecord) -> int:
    return sum(move.chips for move in record.moves if move.kind != "recount")


def winners(record: HandRecord) -> list[dict[str, object]]:
    names = {seat.seat: seat.name for seat in record.seats}
    return [
        {"seat": seat, "name": names[seat], "amount": amount / 100}
        for seat, amount in winnings(record).items()
    ]


def fields(hand: Played) -> dict[str, object]:
    """For a program. Amounts are in the currency's units."""
    record = hand.record
    return {
        "hand": record.number,
        "table": record.table,
        "began": iso(record.began),
        "ended": iso(hand.ended),
        "dealer": record.dealer,
        "pot": pot(record) / 100,
        "rake": record.rake / 100,
        "drop": record.drop / 100,
        "currency": record.terms.unit,
        "game": record.terms.game,
        "winners": winners(record),
        "void": record.void,
        "rulings": hand.rulings,
        "mistakes": hand.mistakes,
    }


def line(hand: Played) -> str:
    record, language = hand.record, Plain(hand.record.terms.unit)
    names = {seat.seat: f" ({seat.name})" if seat.name else "" for seat in record.seats}
    won = [f"seat {s}{names[s]} {language.money(n)}" for s, n in winnings(record).items()]
    cells = [
        f"{record.number:>6}",
        f"{iso(record.began)[:10]} {clock(record.began)} to {clock(hand.ended)}",
        record.dealer,
        language.spell(record.terms.rules.name),
        f"pot {language.money(pot(record))}",
        "void" if record.void else ", ".join(won),
    ]
    if hand.rulings:
        cells.append(f"Floor: {'; '.join(hand.rulings)}")
    if hand.mistakes:
        cells.append(f"Trouble: {'; '.join(hand.mistakes)}")
    return "  ".join(cells)
