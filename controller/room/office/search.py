"""The office's Hands tab: finds finished hands, and describes one.

A hand that is in play, or has been reopened, is never shown. Times are by each table's clock, which
may have been set forward or back, even in the middle of a hand.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from psycopg.rows import class_row

from controller.display.wire import language, view_message
from controller.journal.audit import END_OF_TIME
from controller.reports import times
from controller.reports.export import printable
from controller.reports.games import game_name
from controller.reports.recall import frames
from controller.room import record
from controller.room.database import Database, snapshot, value
from controller.room.hand_names import SAME_NUMBER, SameNumber, hand_name
from controller.room.office import spelling, wire

PAGE = 20  # hands
MOST = 500  # hands listed for one number, or as in play at one time

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)
# The query goes table by table, to use each one's index, so a search does not slow down as the
# room's history grows.
_AT_EACH_TABLE = """
SELECT t.name AS table_name, h.journal, h.seq, h.number AS hand, h.began, h.ended, h.dealer, h.game,
    doorcard.units(h.small_bet) AS small_bet, doorcard.units(h.big_bet) AS big_bet, h.spread_limit,
    h.unit AS currency, doorcard.units(h.pot) AS pot, h.winners, h.void, {same} AS same_number
FROM doorcard.tables t, LATERAL (
    SELECT * FROM doorcard.hands WHERE table_id = t.id AND {condition}
) AS h
WHERE %(table)s IN (t.name, '')
"""


def _query(condition: str) -> str:
    same = SAME_NUMBER.format(table="t.name", number="h.number")
    return _AT_EACH_TABLE.format(same=same, condition=condition)


_NUMBERED = _query("number = %(number)s OFFSET 0")
_AFTER = _query("ended >= %(at)s ORDER BY ended LIMIT %(most)s")
_BEFORE = _query("ended < %(at)s ORDER BY ended DESC LIMIT %(most)s")
# Nearly every hand takes under an hour. If one ends before it began, or over a day later, the clock
# was changed; it then counts as in play for two minutes after its start and before its end.
_IN_PLAY = _query("""ended - began BETWEEN '0' AND '1 hour' AND began < %(until)s
        AND ended >= %(since)s AND ended < %(until)s + interval '1 hour'
    UNION ALL SELECT * FROM doorcard.hands
    WHERE table_id = t.id AND ended - began NOT BETWEEN '0' AND '1 hour' AND (
        ended - began BETWEEN '0' AND '1 day' AND began < %(until)s AND ended >= %(since)s
        OR began < %(until)s AND began >= %(since)s - interval '2 minutes'
        OR ended >= %(since)s AND ended < %(until)s + interval '2 minutes')""")
# Hands played after the one with the latest time, which exist only if the clock was set back.
_AFTER_CLOCK_SET_BACK = _query("""journal = (
        SELECT journal FROM journals WHERE table_name = t.name AND latest
    ) AND (journal, seq) > (
        SELECT journal, seq FROM doorcard.hands WHERE table_id = t.id ORDER BY ended DESC LIMIT 1
    ) ORDER BY seq DESC LIMIT %(most)s""")


class _Found(NamedTuple):
    table_name: str
    journal: int
    seq: int
    hand: int
    began: datetime
    ended: datetime
    dealer: str
    game: str
    small_bet: Decimal
    big_bet: Decimal
    spread_limit: bool
    currency: str
    pot: Decimal | None
    winners: Any
    void: str | None
    same_number: SameNumber


def by_number(db: Database, table: str, number: int) -> wire.Search:
    hands = _find(db, _NUMBERED, table=table, number=number)
    title = f"Hand {number}" if hands else f"No finished hand has the number {number}"
    return _listing(title, hands[:MOST])


def by_time(db: Database, table: str, written: str) -> wire.Search:
    """One table's hands around a time or, with no table, the hand that each was playing then."""
    spans = times.spans_at(written, _milliseconds(value(db, "SELECT now()")))
    starts = [_moment(span.since) for span in spans]
    if spans[0].until - spans[0].since > 60_000:  # a date alone
        return after(db, table, spans[0].since)
    when = f"{' or '.join(spelling.clock(at, '%H:%M') for at in starts)}, {spelling.day(starts[0])}"
    then = [
        hand
        for span in spans
        for hand in _find(
            db, _IN_PLAY, table=table, since=_moment(span.since), until=_moment(span.until)
        )
    ][:MOST]
    title = f"In play at {when}" if then else f"No finished hand was in play at {when}"
    if not table:
        return _listing(title, then, then)
    around = [
        hand
        for query in (_AFTER, _BEFORE)
        for at in starts
        for hand in _find(db, query, table=table, at=at, most=PAGE // 2)
    ]
    title = f"Around {when}" if then else title
    far = [hand for hand in then if hand not in around]
    return _listing(title, around, then, first=far, earlier=True, later=True)


def before(db: Database, table: str, at: int | None) -> wire.Search:
    """The hands that ended last before a time in milliseconds, or last of all."""
    moment = _moment(times.ALWAYS.until if at is None else at)
    hands = _find(db, _BEFORE, table=table, at=moment, most=PAGE + 1)
    page = _page(hands)
    title = "The latest hands" if at is None else f"Before {_in_full(moment)}"
    title = title if hands else "No finished hand" if at is None else "No earlier hand"
    most = PAGE if table else 1
    last = _find(db, _AFTER_CLOCK_SET_BACK, table=table, most=most) if at is None else []
    last.sort(key=lambda hand: hand.seq, reverse=True)
    return _listing(title, page, first=last, earlier=len(hands) > len(page), later=at is not None)


def after(db: Database, table: str, at: int) -> wire.Search:
    hands = _find(db, _AFTER, table=table, at=_moment(at), most=PAGE + 1)[::-1]
    page = _page(hands)
    title = f"{'From' if hands else 'No finished hand since'} {_in_full(_moment(at))}"
    return _listing(title, page, earlier=True, later=len(hands) > len(page))


def _page(hands: list[_Found]) -> list[_Found]:
    """One page of hands, plus any that ended at the same time as its last, so that none is lost."""
    return hands[:PAGE] + [hand for hand in hands[PAGE:] if hand.ended == hands[PAGE - 1].ended]


def _find(db: Database, query: str, **values: object) -> list[_Found]:
    """Run a search, and return the hands with the latest first."""
    hands = db.cursor(row_factory=class_row(_Found)).execute(query, values).fetchall()
    return sorted(hands, key=lambda hand: hand.ended, reverse=True)


def _listing(
    title: str,
    hands: list[_Found],
    then: Sequence[_Found] = (),
    *,
    first: Sequence[_Found] = (),
    earlier: bool = False,
    later: bool = False,
) -> wire.Search:
    """A list of results. `then` were in play at the time asked for.

    `first` go at the top whatever their times, and are ignored for paging.
    """
    hands = sorted(hands, key=lambda hand: hand.ended, reverse=True)
    listed = {(hand.journal, hand.hand): hand for hand in (*first, *hands)}.values()
    return {
        "title": title,
        "hands": [_line(hand, hand in then) for hand in listed],
        "before": str(_milliseconds(hands[-1].ended)) if hands and earlier else None,
        "after": str(_milliseconds(hands[0].ended) + 1) if hands and later else None,
    }


def _line(hand: _Found, then: bool) -> wire.Found:
    stakes = spelling.stakes(hand.small_bet, hand.big_bet, hand.currency, hand.spread_limit)
    return {
        "table": hand.table_name,
        "journal": hand.journal,
        "hand": hand.hand,
        "name": f"Hand {hand_name(hand.journal, hand.hand, hand.same_number)}",
        "day": spelling.day(hand.began),
        "times": f"{spelling.clock(hand.began, '%H:%M')}–{spelling.clock(hand.ended, '%H:%M')}",
        "dealer": printable(hand.dealer),
        "game": printable(f"{game_name(hand.game)} {stakes}"),
        "pot": spelling.money(hand.pot, hand.currency),
        "outcome": "Void" if hand.void else printable(", ".join(_winners(hand.winners))),
        "then": then,
    }


def _winners(sent: Any) -> Iterator[str]:
    for winner in sent if isinstance(sent, list) else ():
        if isinstance(winner, dict):
            yield str(winner.get("name") or f"Seat {winner.get('seat')}")


def hand(db: Database, journal: int, number: int) -> wire.Hand | None:
    """One hand as `journal recall` gives it, with only the cards that the table showed."""
    with snapshot(db):
        table = value(db, "SELECT table_name FROM journals WHERE journal = %s", journal)
        recalled = record.recall(db, journal, number) if table else None
        same = value(db, "SELECT " + SAME_NUMBER.format(table="%s", number="%s"), table, number)
    if recalled is None:
        return None
    played, lines = recalled
    terms, began = played.record.terms, _moment(played.record.began)
    english, result = language("en", terms.unit), frames(played.record)[-1]
    limits = ("-" if result.spread_limit else "/").join(map(english.money, result.limits))
    facts = [
        f"{game_name(terms.game)} {limits}",
        f"{terms.name}, level {terms.level}" if terms.level else terms.name,
        f"Dealt by {played.record.dealer}",
        f"{_in_full(began)} to {spelling.clock(_moment(played.ended))}",
    ]
    return {
        "table": table,
        "journal": journal,
        "hand": number,
        "name": f"Hand {hand_name(journal, number, same)}",
        "facts": [printable(fact) for fact in facts if fact],
        "result": view_message(result),
        "timeline": [
            {
                "at": spelling.clock(_moment(at)),
                "text": printable(english.spell(words)),
                "trouble": trouble,
            }
            for at, words, trouble in lines
        ],
    }


def _in_full(at: datetime) -> str:
    return f"{spelling.day(at)}, {spelling.clock(at)}"


def _moment(milliseconds: int) -> datetime:
    return _EPOCH + min(max(milliseconds, 0), END_OF_TIME) * _MILLISECOND


def _milliseconds(at: datetime) -> int:
    return round((at - _EPOCH) / _MILLISECOND)
