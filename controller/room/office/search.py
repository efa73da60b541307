"""Finding finished hands, and telling one. A hand in play is in neither, nor is one reopened."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from psycopg.rows import class_row

from controller.display.wire import Json, view_bytes
from controller.reports import times
from controller.reports.export import printable
from controller.reports.recall import frames
from controller.room import record
from controller.room.database import Database, snapshot, value
from controller.room.office import spelling

PAGE = 20  # hands
MOST = 500  # of one number, or in play at one time

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)
_COLUMNS = """table_name, journal, hand, began, ended, dealer, game, small_bet, big_bet, currency,
    pot, winners, void"""
# Each table's own index is asked, so that no search reads more as the room's history grows.
_AT_EACH_TABLE = f"""
SELECT found.* FROM (SELECT table_name AS name FROM tables) AS t, LATERAL (
    SELECT {_COLUMNS} FROM hands WHERE table_name = t.name AND {{condition}}
) AS found
WHERE %(table)s IN (t.name, '')
"""
_NUMBERED = _AT_EACH_TABLE.format(condition="hand = %(number)s OFFSET 0")
_AFTER = _AT_EACH_TABLE.format(condition="ended >= %(at)s ORDER BY ended LIMIT %(most)s")
_BEFORE = _AT_EACH_TABLE.format(condition="ended < %(at)s ORDER BY ended DESC LIMIT %(most)s")


class _Found(NamedTuple):
    table_name: str
    journal: int
    hand: int
    began: datetime
    ended: datetime
    dealer: str
    game: str
    small_bet: Decimal
    big_bet: Decimal
    currency: str
    pot: Decimal
    winners: Any
    void: str | None


def by_number(db: Database, table: str, number: int) -> Json:
    hands = _find(db, _NUMBERED, table=table, number=number)
    title = f"Hand {number}" if hands else f"No finished hand has the number {number}"
    return _listing(title, hands[:MOST])


def by_time(db: Database, table: str, written: str) -> Json:
    """At one table, the hands around that time. At any, the one that each was playing."""
    spans = times.spans_at(written, _milliseconds(value(db, "SELECT now()")))
    starts = [_moment(span.since) for span in spans]
    if spans[0].until - spans[0].since > 60_000:  # a date alone
        return after(db, table, spans[0].since)
    when = f"{' or '.join(spelling.clock(at, '%H:%M') for at in starts)}, {spelling.day(starts[0])}"
    around = PAGE // 2 if table else 1
    hands = [hand for at in starts for hand in _find(db, _AFTER, table=table, at=at, most=around)]
    then = [
        hand
        for hand in hands
        for span in spans
        if _milliseconds(hand.began) < span.until and _milliseconds(hand.ended) >= span.since
    ]
    title = f"In play at {when}" if then else f"No finished hand was in play at {when}"
    if not table:
        return _listing(title, then[:MOST], then)
    hands += [hand for at in starts for hand in _find(db, _BEFORE, table=table, at=at, most=around)]
    return _listing(f"Around {when}" if then else title, hands, then, earlier=True, later=True)


def before(db: Database, table: str, at: int | None) -> Json:
    """The hands that ended last before a time in milliseconds, or last of all."""
    moment = _moment(times.ALWAYS.until if at is None else at)
    hands = _find(db, _BEFORE, table=table, at=moment, most=PAGE + 1)
    page = _page(hands)
    title = "The latest hands" if at is None else f"Before {_in_full(moment)}"
    title = title if hands else "No finished hand" if at is None else "No earlier hand"
    return _listing(title, page, earlier=len(hands) > len(page), later=at is not None)


def after(db: Database, table: str, at: int) -> Json:
    hands = _find(db, _AFTER, table=table, at=_moment(at), most=PAGE + 1)[::-1]
    page = _page(hands)
    title = f"{'From' if hands else 'No finished hand since'} {_in_full(_moment(at))}"
    return _listing(title, page, earlier=True, later=len(hands) > len(page))


def _page(hands: list[_Found]) -> list[_Found]:
    """It takes in any that ended with its last, since the next page goes on from that time."""
    return hands[:PAGE] + [hand for hand in hands[PAGE:] if hand.ended == hands[PAGE - 1].ended]


def _find(db: Database, query: str, **values: object) -> list[_Found]:
    """The latest first."""
    hands = db.cursor(row_factory=class_row(_Found)).execute(query, values).fetchall()
    return sorted(hands, key=lambda hand: hand.ended, reverse=True)


def _listing(
    title: str,
    hands: list[_Found],
    then: list[_Found] | None = None,
    *,
    earlier: bool = False,
    later: bool = False,
) -> Json:
    once = {(hand.journal, hand.hand): hand for hand in hands}.values()
    hands = sorted(once, key=lambda hand: hand.ended, reverse=True)
    return {
        "title": title,
        "hands": [_line(hand) | {"then": hand in (then or ())} for hand in hands],
        "before": str(_milliseconds(hands[-1].ended)) if hands and earlier else None,
        "after": str(_milliseconds(hands[0].ended) + 1) if hands and later else None,
    }


def _line(hand: _Found) -> Json:
    stakes = spelling.stakes(hand.small_bet, hand.big_bet, hand.currency)
    return {
        "table": hand.table_name,
        "journal": hand.journal,
        "hand": hand.hand,
        "day": spelling.day(hand.began),
        "times": f"{spelling.clock(hand.began, '%H:%M')}–{spelling.clock(hand.ended, '%H:%M')}",
        "dealer": printable(hand.dealer),
        "game": printable(f"{spelling.game(hand.game)} {stakes}"),
        "pot": spelling.money(hand.pot, hand.currency),
        "outcome": "Void" if hand.void else printable(", ".join(_winners(hand.winners))),
    }


def _winners(sent: Any) -> Iterator[str]:
    for winner in sent if isinstance(sent, list) else ():
        if isinstance(winner, dict):
            yield str(winner.get("name") or f"Seat {winner.get('seat')}")


def hand(db: Database, journal: int, number: int) -> Json | None:
    """As `journal recall` tells it, with only the cards that the table showed."""
    with snapshot(db):
        table = value(db, "SELECT table_name FROM journals WHERE journal = %s", journal)
        recalled = record.recall(db, journal, number) if table else None
    if recalled is None:
        return None
    played, lines = recalled
    terms, began = played.record.terms, _moment(played.record.began)
    english, result = spelling.english(terms.unit), frames(played.record)[-1]
    facts = [
        f"{spelling.game(terms.game)} {'/'.join(map(english.money, result.limits))}",
        f"{terms.name}, level {terms.level}" if terms.level else terms.name,
        f"Dealt by {played.record.dealer}",
        f"{_in_full(began)} to {spelling.clock(_moment(played.ended))}",
    ]
    return {
        "table": table,
        "journal": journal,
        "hand": number,
        "facts": [printable(fact) for fact in facts if fact],
        "result": json.loads(view_bytes(result)),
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
    return _EPOCH + min(max(milliseconds, 0), 10**14) * _MILLISECOND


def _milliseconds(at: datetime) -> int:
    return round((at - _EPOCH) / _MILLISECOND)
