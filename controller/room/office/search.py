"""The office's Hands tab: finds finished hands by table, player, time or number.

A hand that is in play, or has been reopened, is never shown. Times are by each table's clock, which
may have been set forward or back, even in the middle of a hand.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from psycopg.rows import class_row
from psycopg.types.json import Jsonb

from controller.reports import times
from controller.reports.export import printable
from controller.reports.games import game_name
from controller.room.database import Database, value
from controller.room.figures import name_words
from controller.room.hand_names import SAME_NUMBER, SameNumber, hand_name
from controller.room.office import spelling, wire
from controller.room.office.spelling import in_full, milliseconds, moment

PAGE = 20  # hands
MOST = 500  # hands listed for one number, or as in play at one time

# The query goes table by table, to use each one's index, so a search does not slow down as the
# room's history grows.
_AT_EACH_TABLE = f"""
SELECT t.name AS table_name, h.journal, h.seq, h.number AS hand, h.began, h.ended, h.dealer, h.game,
    doorcard.units(h.small_bet) AS small_bet, doorcard.units(h.big_bet) AS big_bet, h.spread_limit,
    h.unit AS currency, doorcard.units(h.pot) AS pot, h.rake + h."drop" > 0 AS raked, h.winners,
    h.void, h.seats, {SAME_NUMBER.format(table="t.name", number="h.number")} AS same_number
FROM doorcard.tables t, LATERAL (
    SELECT * FROM among WHERE table_id = t.id AND {{condition}}
) AS h
WHERE %(table)s IN (t.name, '')
"""
# The hands that a search looks among. A player's are found first, by the index of names.
_EVERY_HAND = "WITH among AS NOT MATERIALIZED (SELECT *, NULL::jsonb AS seats FROM doorcard.hands)"
_A_PLAYERS = """WITH among AS MATERIALIZED (
    SELECT * FROM doorcard.seated_hands WHERE seats @> %(seats)s
)"""
_AT_THEIR_TABLES = "AND t.id IN (SELECT table_id FROM among)"

_NUMBERED = "number = %(number)s OFFSET 0"
_AFTER = "ended >= %(at)s ORDER BY ended LIMIT %(most)s"
_BEFORE = "ended < %(at)s ORDER BY ended DESC LIMIT %(most)s"
# Nearly every hand takes under an hour. If one ends before it began, or over a day later, the clock
# was changed; it then counts as in play for two minutes after its start and before its end.
_IN_PLAY = """ended - began BETWEEN '0' AND '1 hour' AND began < %(until)s
        AND ended >= %(since)s AND ended < %(until)s + interval '1 hour'
    UNION ALL SELECT * FROM among
    WHERE table_id = t.id AND ended - began NOT BETWEEN '0' AND '1 hour' AND (
        ended - began BETWEEN '0' AND '1 day' AND began < %(until)s AND ended >= %(since)s
        OR began < %(until)s AND began >= %(since)s - interval '2 minutes'
        OR ended >= %(since)s AND ended < %(until)s + interval '2 minutes')"""
# Hands played after the one with the latest time, which exist only if the clock was set back.
_AFTER_CLOCK_SET_BACK = """journal = (
        SELECT journal FROM journals WHERE table_name = t.name AND latest
    ) AND (journal, seq) > (
        SELECT journal, seq FROM doorcard.hands WHERE table_id = t.id ORDER BY ended DESC LIMIT 1
    ) ORDER BY seq DESC LIMIT %(most)s"""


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
    raked: bool | None
    winners: Any
    void: str | None
    seats: Any  # only in a search for a player
    same_number: SameNumber


class Finder:
    """Searches at one table or at all, and for one player's hands or for anyone's."""

    def __init__(self, db: Database, table: str = "", player: str = "") -> None:
        self._db, self._table, self._words = db, table, name_words(player)

    def by_number(self, number: int) -> wire.Search:
        hands = self._find(_NUMBERED, number=number)
        title = f"Hand {number}" if hands else f"No finished hand has the number {number}"
        return self._listing(title, hands[:MOST])

    def by_time(self, written: str) -> wire.Search:
        """The hands in play at a time. For one table or player, those around it too."""
        spans = times.spans_at(written, milliseconds(value(self._db, "SELECT now()")))
        starts = [moment(span.since) for span in spans]
        length = spans[0].until - spans[0].since
        if length > 60_000:  # a date alone
            return self.after(spans[0].since)
        form = "%H:%M" if length > 1000 else "%H:%M:%S"
        clock = " or ".join(spelling.clock(at, form) for at in starts)
        when = f"{clock}, {spelling.day(starts[0])}"
        then = _latest_first(
            hand
            for span in spans
            for hand in self._find(_IN_PLAY, since=moment(span.since), until=moment(span.until))
        )[:MOST]
        title = f"In play at {when}" if then else f"No finished hand was in play at {when}"
        if not (self._table or self._words):
            return self._listing(title, then, then)
        around = [
            hand
            for at in starts
            for hand in (
                *self._find(_AFTER, at=at, most=PAGE // 2)[-PAGE // 2 :],
                *self._find(_BEFORE, at=at, most=PAGE // 2)[: PAGE // 2],
            )
        ]
        title = f"Around {when}" if then else title
        far = [hand for hand in then if hand not in around]
        return self._listing(title, around, then, first=far, earlier=True, later=True)

    def before(self, at: int | None) -> wire.Search:
        """The hands that ended last before a time in milliseconds, or last of all."""
        until = moment(times.ALWAYS.until if at is None else at)
        hands = self._find(_BEFORE, at=until, most=PAGE + 1)
        page = _page(hands)
        if at is not None:
            title = f"Before {in_full(until)}" if hands else "No earlier hand"
            return self._listing(title, page, earlier=len(hands) > len(page), later=True)
        none = "No finished hand" + " has a player of that name" * bool(self._words)
        last = self._find(_AFTER_CLOCK_SET_BACK, most=PAGE if self._table else 1)
        last.sort(key=lambda hand: hand.seq, reverse=True)
        title = "The latest hands" if hands else none
        return self._listing(title, page, first=last, earlier=len(hands) > len(page))

    def after(self, at: int) -> wire.Search:
        hands = self._find(_AFTER, at=moment(at), most=PAGE + 1)[::-1]
        page = _page(hands)
        title = f"{'From' if hands else 'No finished hand since'} {in_full(moment(at))}"
        return self._listing(title, page, earlier=True, later=len(hands) > len(page))

    def _find(self, condition: str, **values: object) -> list[_Found]:
        query = _AT_EACH_TABLE.format(condition=condition)
        query = _A_PLAYERS + query + _AT_THEIR_TABLES if self._words else _EVERY_HAND + query
        values |= {"table": self._table, "seats": Jsonb([{"words": self._words}])}
        return _latest_first(self._db.cursor(row_factory=class_row(_Found)).execute(query, values))

    def _listing(
        self,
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
        hands = _latest_first(hands)
        listed = {(hand.journal, hand.hand): hand for hand in (*first, *hands)}.values()
        return {
            "title": title,
            "hands": [_line(hand, hand in then, self._words) for hand in listed],
            "before": str(milliseconds(hands[-1].ended)) if hands and earlier else None,
            "after": str(milliseconds(hands[0].ended) + 1) if hands and later else None,
        }


def _latest_first(hands: Iterable[_Found]) -> list[_Found]:
    """One order for every kind of search, even of hands that ended at the same instant."""
    return sorted(hands, key=lambda hand: (hand.ended, hand.journal, hand.seq), reverse=True)


def _page(hands: list[_Found]) -> list[_Found]:
    """One page of hands, plus any that ended at the same time as its last, so that none is lost."""
    return hands[:PAGE] + [hand for hand in hands[PAGE:] if hand.ended == hands[PAGE - 1].ended]


def _line(hand: _Found, then: bool, player: list[str]) -> wire.Found:
    stakes = spelling.stakes(hand.small_bet, hand.big_bet, hand.currency, hand.spread_limit)
    return {
        "table": hand.table_name,
        "journal": hand.journal,
        "hand": hand.hand,
        "name": f"Hand {hand_name(hand.journal, hand.hand, hand.same_number)}",
        "day": spelling.day(hand.began),
        "times": f"{spelling.clock(hand.began)}–{spelling.clock(hand.ended)}",
        "dealer": printable(hand.dealer),
        "game": printable(f"{game_name(hand.game)} {stakes}"),
        "pot": spelling.money(hand.pot, hand.currency),
        "raked": bool(hand.raked),
        "outcome": "Void" if hand.void else printable(", ".join(_winners(hand.winners))),
        "seated": printable(", ".join(_seated(hand.seats, player))),
        "then": then,
    }


def _seated(sent: Any, player: list[str]) -> Iterator[str]:
    for seat in sent if isinstance(sent, list) else ():
        if isinstance(seat, dict) and set(player) <= set(name_words(str(seat.get("name")))):
            yield f"{seat.get('name')} in seat {seat.get('seat')}"


def _winners(sent: Any) -> Iterator[str]:
    for winner in sent if isinstance(sent, list) else ():
        if isinstance(winner, dict):
            yield str(winner.get("name") or f"Seat {winner.get('seat')}")
