"""The office's Day tab: a gaming day's figures, as in `room report`, kept apart by currency."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal

from controller import charts
from controller.display.wire import language
from controller.reports.games import game_name
from controller.reports.report import WORK, DealerTotals, Tally, work
from controller.reports.sections import Cell, Money, Section
from controller.reports.sheets import spelt
from controller.room import report
from controller.room.database import Database, snapshot, value
from controller.room.hand_names import SAME_NUMBER, HandNames, SameNumber
from controller.room.office import spelling, wire
from controller.room.office.gaming_day import HOUR, GamingDay
from controller.room.office.tiles import device, fault_words
from controller.room.record import journals

LATEST = 200  # rows of a log
FEWEST_HOURS = 6
GAUGED = ("Hands", "Hands an hour")  # columns that are drawn as bars too

_WITHHELD = "Told when the hand is over"  # a typed reason may name a card
_HOURS = """
SELECT date_bin('1 hour', ended, %(since)s), currency, count(*), sum(rake + "drop") FROM hands
WHERE ended >= %(since)s AND ended < %(until)s GROUP BY 1, 2
"""
_GAMES = """
SELECT spread, game, currency, small_bet, big_bet, spread_limit,
    count(*), sum(pot), sum(rake), sum("drop")
FROM hands WHERE ended >= %(since)s AND ended < %(until)s
GROUP BY 1, 2, 3, 4, 5, 6, cards_only ORDER BY 1, 2, 3, 4, 5, 6, cards_only
"""
_RULINGS = f"""
SELECT r.*, {SAME_NUMBER.format(table="r.table_name", number="r.hand")} FROM (
    SELECT at, table_name, journal, hand, dealer, ruled_by, what, reason, in_play FROM rulings
    WHERE at >= %(since)s AND at < %(until)s ORDER BY at DESC LIMIT %(most)s
) AS r ORDER BY at DESC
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

_Sum = Decimal | None  # None if no hand in it kept the amount
_Hours = list[tuple[datetime, str, int, _Sum]]  # by the hour and currency: hands, and takings
_Ruling = tuple[datetime, str, int, int, str, str, str, str, bool, SameNumber]
_Downs = Mapping[tuple[str, str], list[DealerTotals]]  # by a name, and a currency


def day(db: Database, asked: date | None, starts: time) -> wire.Day:
    """The figures of the gaming day `asked` for, or of the current one."""
    with snapshot(db):
        now = value(db, "SELECT now()")
        today = GamingDay.at(now, starts)
        chosen = GamingDay(asked, starts) if asked else today
        within = {"since": chosen.since, "until": chosen.until, "most": LATEST + 1}
        tallies = report.tallies(db, chosen.span)
        hours, games, rulings, faults, misdated = (
            db.execute(query, within).fetchall()
            for query in (_HOURS, _GAMES, _RULINGS, _FAULTS, _MISDATED)
        )
        hand_names = HandNames(journals(db))
    by_table, by_dealer, in_all = _downs(tallies)
    sections = [
        _work_by("tables", "By table", "Table", by_table),
        _work_by("dealers", "By dealer", "Dealer", by_dealer),
        _games(games),
        *_from_reports(tallies),
    ]
    sheets = [
        _misdated(misdated, starts),
        *map(_sheet, sections),
        _rulings(rulings, hand_names),
        _sheet(_faults(faults)),
    ]
    return {
        "date": chosen.date.isoformat(),
        "title": f"{chosen.date:%A %-d %B %Y}",
        "hours": _extent(chosen, today),
        "before": chosen.later(-1).date.isoformat(),
        "after": chosen.later(1).date.isoformat() if chosen.date < today.date else None,
        "totals": list(_totals(in_all)),
        "charts": list(_charts(_drawn(chosen, now, hours), hours)),
        "sheets": [sheet for sheet in sheets if sheet["rows"]],
    }


def _extent(chosen: GamingDay, today: GamingDay) -> str:
    since, until = chosen.since.astimezone(), chosen.until.astimezone()
    text = f"From {since:%H:%M %Z} to {until:%H:%M %Z} on {until:%A}"
    if (hours := (until - since) / HOUR) != 24:
        text += f": {hours:g} hours, as the clocks change"
    return f"{text}. It is not over yet" if chosen == today else text


def _downs(tallies: Mapping[str, Tally]) -> tuple[_Downs, _Downs, _Downs]:
    """By table, by dealer, and all together."""
    by_table, by_dealer, in_all = (
        defaultdict[tuple[str, str], list[DealerTotals]](list) for _ in range(3)
    )
    for table, tally in tallies.items():
        for (dealer, currency), down in tally.downs.items():
            by_table[table, currency].append(down)
            by_dealer[dealer, currency].append(down)
            in_all["", currency].append(down)
    return by_table, by_dealer, in_all


def _totals(in_all: _Downs) -> Iterator[wire.Total]:
    """The day's totals. Money has a figure for each currency; a count has one for them all."""
    by_currency = [work(downs, currency) for (_, currency), downs in sorted(in_all.items())]
    together = work([down for downs in in_all.values() for down in downs], "")
    for column, (title, cell) in enumerate(zip(WORK, together, strict=True)):
        cells = [row[column] for row in by_currency] if isinstance(cell, Money) else [cell]
        title = "Hands an hour, a table" if title == "Hands an hour" else title
        yield {"title": title, "figures": [spelt(each) or "–" for each in cells]}


def _work_by(key: str, title: str, who: str, downs: _Downs) -> Section:
    order = sorted(downs, key=lambda each: (spelling.by_number(each[0]), each[1]))
    rows: list[tuple[Cell, ...]] = [
        (name or "Nobody", *work(downs[name, currency], currency)) for name, currency in order
    ]
    return Section(key, title, (who, *WORK), rows)


def _drawn(chosen: GamingDay, now: datetime, hours: _Hours) -> list[datetime]:
    """The hours to chart. Future hours are left out, except to make up FEWEST_HOURS."""
    last = max([now, *(hour for hour, *_ in hours)])
    return [hour for n, hour in enumerate(chosen.hours) if hour <= last or n < FEWEST_HOURS]


def _charts(drawn: list[datetime], hours: _Hours) -> Iterator[wire.Chart]:
    hands = defaultdict[datetime, int](int)
    taken = defaultdict[str, dict[datetime, Decimal]](dict)
    for hour, currency, count, amount in hours:
        hands[hour] += count
        if amount:
            taken[currency][hour] = amount
    if hands:
        yield _chart("Hands, by the hour", {hour: hands[hour] for hour in drawn})
    for currency, amounts in sorted(taken.items()):
        sums = {hour: _money(amounts.get(hour, Decimal()), currency) for hour in drawn}
        yield _chart(f"Rake and drop in {currency}, by the hour", sums)


def _chart(title: str, by_hour: Mapping[datetime, Cell]) -> wire.Chart:
    bars = []
    for hour, cell in zip(by_hour, map(_cell, by_hour.values()), strict=True):
        label, hint = f"{hour.astimezone():%H}", f"from {spelling.clock(hour, '%H:%M')}"
        bars.append(charts.Column(cell["value"] or 0, cell["text"], [label], hint))
    peak = max(bars, key=lambda bar: bar.value)
    drawing = charts.columns(bars, characters=75)
    return {"title": title, "peak": f"Most: {peak.figure}, {peak.hint}", "drawing": drawing}


def _games(
    games: Iterable[tuple[str, str, str, Decimal, Decimal, bool, int, _Sum, _Sum, _Sum]],
) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (
            game_name(game),
            spelling.stakes(small, big, currency, spread_limit),
            spread,
            hands,
            _money(pots and round(pots / hands, 2 if currency else 0), currency),
            *((_money(rake, currency), _money(drop, currency)) if currency else (None, None)),
        )
        for spread, game, currency, small, big, spread_limit, hands, pots, rake, drop in games
    ]
    columns = "Game", "Stakes", "On the menu", "Hands", "Mean pot", "Rake", "Drop"
    return Section("games", "By game", columns, rows)


def _from_reports(tallies: Mapping[str, Tally]) -> Iterator[Section]:
    """The closed shifts and tournament places of all tables, taken from their reports."""
    reports = {
        table: {section.key: section for section in tally.sections(None)}
        for table, tally in tallies.items()
    }
    books = "Closed", "By", "Hands", "Buy-ins", "Cash-outs", "On the table", "Difference"
    places = "When", "Tournament", "Place", "Player"
    for key, title, columns in ("shifts", "Closed shifts", books), ("places", "Places", places):
        rows: list[tuple[Cell, ...]] = [
            (table, *(row[sections[key].columns.index(column)] for column in columns))
            for table, sections in reports.items()
            for row in sections[key].rows
        ]
        rows.sort(key=lambda row: str(row[1]), reverse=True)
        yield Section(key, title, ("Table", *columns), rows, log=True)


def _rulings(rulings: Iterable[_Ruling], hand_names: HandNames) -> wire.Sheet:
    rows: list[tuple[Cell, ...]] = []
    links = []
    for at, table, journal, number, dealer, by, what, reason, in_play, same in rulings:
        hand = hand_names.find(journal, number, same)
        rows.append((_when(at), table, number, dealer, by, what, _WITHHELD if in_play else reason))
        link = wire.Link(
            tab="hands",
            values={"table": table, "number": number, "journal": hand.journal, "hand": number},
        )
        links.append((str(hand.name), link))
    columns = "When", "Table", "Hand", "Dealer", "By", "What", "Reason"
    sheet = _sheet(Section("rulings", "Floor rulings", columns, rows, log=True))
    for (_, _, cell, *_), (name, link) in zip(sheet["rows"], links, strict=False):
        if cell["value"]:  # a ruling before the first hand has none to open
            cell.update({"text": name, "link": link})
    return sheet


def _misdated(hands: Iterable[tuple[str, datetime]], starts: time) -> wire.Sheet:
    """Hands received this day that a wrong clock dated to another, where nobody would look."""
    counts = Counter(
        (table, GamingDay.at(ended, starts).date.isoformat()) for table, ended in hands
    )
    rows: list[tuple[Cell, ...]] = [(*where, count) for where, count in sorted(counts.items())]
    title = "Hands that came this day, and that a wrong clock put in another"
    sheet = _sheet(Section("misdated", title, ("Table", "Counted on", "Hands"), rows, log=True))
    for _, cell, _ in sheet["rows"]:
        cell["link"] = {"tab": "day", "values": {"date": cell["text"]}}
    return sheet


def _faults(faults: Iterable[tuple[datetime, str, str | None, str, datetime | None]]) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (
            _when(began),
            table,
            device(code or ""),
            fault_words(trouble),
            spelling.lasting(ended - began) if ended else "Not mended",
        )
        for began, table, code, trouble, ended in faults
    ]
    columns = "When", "Table", "Device", "Fault", "Lasted"
    return Section("faults", "Device faults", columns, rows, log=True)


def _when(at: datetime) -> str:
    """A time in a report's format, which sorts in time order."""
    return spelling.clock(at, "%Y-%m-%d %H:%M:%S")


def _money(amount: _Sum, currency: str) -> Money:
    return Money(None if amount is None else round(amount * 100), currency)


def _sheet(section: Section) -> wire.Sheet:
    cut = section.log and len(section.rows) > LATEST
    shown = section.rows[:LATEST] if cut else section.rows
    rows = [[_cell(cell) for cell in row] for row in shown]
    for title, cells in zip(section.columns, zip(*rows, strict=True), strict=False):
        if title in GAUGED:
            most = max(cell["value"] or 0 for cell in cells)
            for cell in cells:
                cell["gauge"] = charts.gauge(cell["value"] or 0, most)
    return {
        "key": section.key,
        "title": section.title,
        "columns": section.columns,
        "rows": rows,
        "note": f"These are the latest {LATEST}. The room's SQL views have them all."
        if cut
        else "",
    }


def _cell(cell: Cell) -> wire.Cell:
    if isinstance(cell, Money) and cell.cents is not None:
        return {"text": language("en", cell.currency).money(cell.cents), "value": cell.cents}
    return {"text": spelt(cell), "value": cell if isinstance(cell, int | float) else None}
