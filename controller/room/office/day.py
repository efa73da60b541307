"""The office's gaming day: the tables' reports added together, and drawn by the report's page."""

import io
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple, cast
from urllib.parse import urlencode

from controller.reports import books, page, sheets
from controller.reports.jackpots import FUND, Jackpots, fund
from controller.reports.report import Tally
from controller.reports.sections import Cell, Money, Section, Shown
from controller.reports.work import WORK
from controller.room import report
from controller.room.database import Database, snapshot, value
from controller.room.hand_names import SAME_NUMBER, HandNames, SameNumber
from controller.room.office import spelling, wire
from controller.room.office.gaming_day import HOUR, GamingDay
from controller.room.office.tiles import device, fault_words
from controller.room.record import journals

FEWEST_HOURS = 6
TABLES = (
    "misdated", "tables", "high_hands", "bad_beats", "fund", "dealers", "games", "shifts",
    "drop_box", "places", "rulings", "faults", "transactions",
)  # fmt: skip

_WITHHELD = "Told when the hand is over"  # a typed reason may name a card
# A ruling that was made in a deal that was then undone belongs after the hand before.
_RULINGS = f"""
SELECT at, table_name, journal, entry, number, dealer, ruled_by, what, reason, in_play,
    {SAME_NUMBER.format(table="r.table_name", number="r.number")}
FROM (
    SELECT *, hand - (EXISTS (
        SELECT FROM entries e
        WHERE (e.journal, e.hand, e.kind) = (r.journal, r.hand, 'hand_began') AND e.entry > r.entry
    ))::integer AS number
    FROM rulings r WHERE at >= %(since)s AND at < %(until)s ORDER BY at DESC LIMIT %(most)s
) AS r ORDER BY at, entry
"""
_TRANSACTIONS = """
SELECT table_name, at, kind, seat, player, dealer, amount, coalesce(currency, 'USD') FROM (
    SELECT * FROM transactions WHERE at >= %(since)s AND at < %(until)s
    ORDER BY at DESC LIMIT %(most)s
) AS latest ORDER BY at, entry, nth
"""
# A hand is misdated if it ended before 2020, or over a day after the room received it.
_MISDATED = """
SELECT t.name, h.ended FROM doorcard.hands h JOIN doorcard.tables t ON t.id = h.table_id
WHERE (ended < '2020-01-01 00:00Z' OR ended - received > '1 day')
AND received >= %(since)s AND received < %(until)s
"""
_FAULTS = """
SELECT began, table_name, device, trouble, ended FROM faults
WHERE began >= %(since)s AND began < %(until)s ORDER BY began DESC LIMIT %(most)s
"""
_PAID = """
SELECT table_name, journal, hand, jackpot, amount, currency FROM jackpots
WHERE kind = 'high_hand' AND amount > 0 AND ended >= %s AND ended < %s
"""
_FUNDS = """SELECT coalesce(currency, 'USD'), "drop", paid FROM fund ORDER BY currency"""
_LONGEST_PERIOD = 25 * HOUR  # a day on which the clocks go back

_Ruling = tuple[datetime, str, int, int, int, str, str, str, str, bool, SameNumber]
_Transaction = tuple[str, datetime, str, int, str, str, Decimal, str]


class Day(NamedTuple):
    chosen: GamingDay
    today: GamingDay
    sections: dict[str, Section]

    def message(self) -> wire.Day:
        chosen = self.chosen
        played = any(self.sections[key].rows for key in TABLES if key != "fund")
        return {
            "date": chosen.date.isoformat(),
            "title": self._title,
            "hours": self._extent,
            "before": chosen.later(-1).date.isoformat(),
            "after": chosen.later(1).date.isoformat() if chosen.date < self.today.date else None,
            "figures": page.figures(self.sections, TABLES) if played else None,
        }

    def page(self) -> str:
        return page.page(self._title, self._extent, page.figures(self.sections, TABLES))

    @property
    def _title(self) -> str:
        return f"{self.chosen.date:%A %-d %B %Y}"

    @property
    def _extent(self) -> str:
        since, until = self.chosen.since.astimezone(), self.chosen.until.astimezone()
        text = f"From {since:%H:%M %Z} to {until:%H:%M %Z} on {until:%A}"
        if (hours := (until - since) / HOUR) != 24:
            text += f": {hours:g} hours, as the clocks change"
        return f"{text}. It is not over yet" if self.chosen == self.today else text


def day(db: Database, asked: date | None, starts: time) -> Day:
    """The figures of the gaming day `asked` for, or of the current one."""
    with snapshot(db):
        now = value(db, "SELECT now()")
        today = GamingDay.at(now, starts)
        chosen = GamingDay(asked, starts) if asked else today
        within = {"since": chosen.since, "until": chosen.until, "most": page.LATEST + 1}
        tallies = report.tallies(db, chosen.span)
        rulings, transactions, faults, misdated = (
            db.execute(query, within).fetchall()
            for query in (_RULINGS, _TRANSACTIONS, _FAULTS, _MISDATED)
        )
        hand_names = HandNames(journals(db))
        jackpots, funds = _jackpots(db, chosen), db.execute(_FUNDS).fetchall()
    tallies = dict(sorted(tallies.items(), key=lambda each: spelling.by_number(each[0])))
    room = Tally()
    for tally in tallies.values():
        room.add(tally)
    sections = [
        *room.sections(None, _hours(chosen, now, room)),
        *_by_table(tallies),
        *jackpots,
        _fund(room, funds),
        _rulings(rulings, hand_names),
        _transactions(transactions),
        _faults(faults[::-1]),
        _misdated(misdated, starts),
    ]
    return Day(chosen, today, {section.key: section for section in sections})


def as_csv(db: Database, asked: date | None, starts: time) -> tuple[date, bytes]:
    """A gaming day's date, and the file that `room report --csv` writes for it."""
    today = GamingDay.at(value(db, "SELECT now()"), starts)
    chosen = GamingDay(asked, starts) if asked else today
    file = io.StringIO(newline="")
    sheets.write_csv(report.of_the_room(db, report.report(db, chosen.span)), file)
    return chosen.date, file.getvalue().encode(sheets.CSV_ENCODING)


def _hours(chosen: GamingDay, now: datetime, room: Tally) -> dict[int, str]:
    """The hours to chart, by their starts. Future ones are left out, except to make up a few."""
    start = chosen.since.astimezone().replace(minute=0)
    hours = range(int(start.timestamp()), int(chosen.until.timestamp()), 3600)
    played = {hour for hour, _ in room.hours}
    last = max([now.timestamp(), *played])
    drawn = sorted({*hours[:FEWEST_HOURS], *(hour for hour in hours if hour <= last), *played})
    return {hour: spelling.clock(datetime.fromtimestamp(hour, UTC), "%H:%M") for hour in drawn}


def _by_table(tallies: Mapping[str, Tally]) -> list[Section]:
    """The sections in which each row stays that of one table."""
    rows = [row[:-1] for tally in tallies.values() if tally.downs for row in tally.summary(None)]
    shifts, *others = report.together(
        {
            name: [*tally.books.by_shift(), tally.games.places()]
            for name, tally in (tallies or {"": Tally()}).items()
        }
    )
    # Only `room report` takes the time to look up each shift's head, which is the last column.
    shifts = shifts._replace(columns=shifts.columns[:-1], rows=[row[:-1] for row in shifts.rows])
    return [Section("tables", "Tables", ("Table", *WORK), rows), shifts, *others]


def _jackpots(db: Database, chosen: GamingDay) -> list[Section]:
    """The day's bad beats, and every period that has a part in it, with all that period's hands."""
    jackpots, span = Jackpots(), chosen.span
    found = sorted(report.jackpot_hands(db, span, _LONGEST_PERIOD), key=attrgetter("ended"))
    for hit, table, journal, number, name, ended, currency in found:
        if span.holds(ended) or (hit.since < span.until and span.since < hit.until):
            hand = Shown(str(name), number, _hand_link(table, journal, number))
            jackpots.enter(hit, table, ended, hand, currency)
    bad_beats, ranking = jackpots.sections()
    return [bad_beats, _with_payments(db, ranking, chosen)]


def _with_payments(db: Database, ranking: Section, chosen: GamingDay) -> Section:
    """A table cannot know that another has paid the same period, so the office must show it."""
    around = chosen.since - _LONGEST_PERIOD, chosen.until + _LONGEST_PERIOD
    paid: dict[tuple[Cell, str | None], Money] = {
        (name, _hand_link(*hand)): Money(round(amount * 100), currency)
        for *hand, name, amount, currency in db.execute(_PAID, around)
    }
    name_at, hand_at = map(ranking.columns.index, ("Jackpot", "Hand"))
    rows = [
        (*row, paid.get((row[name_at], cast(Shown, row[hand_at]).link))) for row in ranking.rows
    ]
    return ranking._replace(columns=(*ranking.columns, "Paid"), rows=rows)


def _fund(room: Tally, funds: Iterable[tuple[str, Decimal, Decimal]]) -> Section:
    rows: list[tuple[Cell, ...]] = [("This day", *figures) for figures in room.funds()]
    for currency, drop, paid in funds:
        rows.append(
            ("All days so far", *fund(Money(round(drop * 100), currency), round(paid * 100)))
        )
    return Section("fund", "The jackpot fund", ("Over", *FUND), rows)


def _rulings(rulings: Iterable[_Ruling], hand_names: HandNames) -> Section:
    rows: list[tuple[Cell, ...]] = []
    for at, table, journal, entry, number, dealer, by, what, reason, in_play, same in rulings:
        hand = hand_names.find(journal, number, same)
        ended_in = (same or {}).get(str(hand.journal))
        if ended_in is None:  # there is no finished hand to open
            cell = Shown(f"{hand.name}, not finished" if number else "Before the first", number)
        else:
            after = hand.journal != journal or entry > ended_in
            link = _hand_link(table, hand.journal, number)
            cell = Shown(f"After {hand.name}" if after else str(hand.name), number, link)
        rows.append((table, _when(at), cell, dealer, by, what, _WITHHELD if in_play else reason))
    columns = "Table", "When", "Hand", "Dealer", "By", "What", "Reason"
    return Section("rulings", "Floor rulings", columns, rows, log=True)


def _transactions(latest: Iterable[_Transaction]) -> Section:
    rows: list[tuple[Cell, ...]] = []
    for table, at, kind, seat, player, dealer, amount, currency in latest:
        money = Money(round(amount * 100), currency)
        rows.append((table, _when(at), books.KINDS[kind], seat, player, dealer, money))
    return books.transactions(rows)


def _misdated(hands: Iterable[tuple[str, datetime]], starts: time) -> Section:
    """Hands received this day that a wrong clock dated to another, where nobody would look."""
    counts = Counter((table, GamingDay.at(ended, starts).date) for table, ended in hands)
    rows: list[tuple[Cell, ...]] = [
        (table, Shown(str(on), on.toordinal(), _link("day", date=on)), count)
        for (table, on), count in sorted(counts.items())
    ]
    title = "Hands that came this day, and that a wrong clock put in another"
    return Section("misdated", title, ("Table", "Counted on", "Hands"), rows, log=True)


def _faults(faults: Iterable[tuple[datetime, str, str | None, str, datetime | None]]) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (table, _when(began), device(code or ""), fault_words(trouble), _lasted(began, ended))
        for began, table, code, trouble, ended in faults
    ]
    columns = "Table", "When", "Device", "Fault", "Lasted"
    return Section("faults", "Device faults", columns, rows, log=True)


def _lasted(began: datetime, ended: datetime | None) -> Shown:
    if ended is None:
        return Shown("Not mended", sys.maxsize)
    return Shown(spelling.lasting(ended - began), (ended - began).total_seconds())


def _when(at: datetime) -> Shown:
    """A time that sorts rightly even in the hour that the clocks show twice."""
    return Shown(spelling.clock(at, "%Y-%m-%d %H:%M:%S"), at.timestamp())


def _hand_link(table: str, journal: int, number: int) -> str:
    return _link("hands", table=table, number=number, journal=journal, hand=number)


def _link(tab: str, **values: object) -> str:
    return f"/#{tab}?{urlencode(values)}"
