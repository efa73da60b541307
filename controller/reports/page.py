"""Renders a report as HTML with charts, for a table or a room's day. It has no scripts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from markupsafe import Markup

from controller import charts
from controller.reports.sections import ONLY_WITH_ROWS, Cell, Money, Named, Section, Shown
from controller.reports.sheets import numeric, spelt
from controller.templates import template

LATEST = 200  # rows of a log
BARS = 10
TABLES = (
    "games",
    "places",
    "dealers",
    "shifts",
    "drop_box",
    "fund",
    "bad_beats",
    "high_hands",
    "rulings",
    "corrections",
    "incidents",
    "misreads",
    "events",
    "transactions",
)
SUITS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})
WIDE, NARROW = 130, 42  # the characters across a chart on a laptop or paper, and on a phone

_BLANKS = {"Shift closed": "Later, or not yet"}  # what an empty cell means in these columns

_template = partial(template, "controller.reports")


class _Chart(NamedTuple):
    title: str
    wide: charts.Shape
    narrow: charts.Shape


class _Table(NamedTuple):
    key: str
    title: str
    columns: list[tuple[str, bool]]  # each one's name, and whether it holds figures
    rows: list[Markup]
    shortened: bool


def table_page(sections: Sequence[Section]) -> str:
    """One table's report, as a page that stands alone."""
    by_key = {section.key: section for section in sections}
    name, *_, head = by_key["summary"].rows[0]
    pace = by_key["pace"].rows
    days = sorted({str(start)[:10] for start, _ in pace[:1] + pace[-1:]})
    title = f"Report: {spelt(name)}" if name else "Table report"
    span = " to ".join(days) or "No hands yet"
    return page(title, span, figures(by_key, TABLES), spelt(head) or "none yet")


def page(title: str, span: str, figures: Markup, head: str | None = None) -> str:
    return _template("report.html").render(title=title, span=span, figures=figures, head=head)


def figures(by_key: Mapping[str, Section], tables: Sequence[str]) -> Markup:
    """The totals and the charts, and then these sections as `tables`. report.css styles them."""
    summary = by_key["summary"]
    speeds = [(dealer, an_hour) for dealer, _, an_hour, *_ in by_key["dealers"].rows]
    misreads = [
        (f"{str(card).translate(SUITS)} {deck}", times)
        for deck, card, times, _ in by_key["misreads"].rows[:BARS]
    ]
    return Markup(
        _template("figures.html").render(
            totals=[
                zip(summary.columns[1:-1], map(spelt, row[1:-1]), strict=True)
                for row in summary.rows
            ],
            columns=list(_column_charts(by_key["pace"], by_key["takings"])),
            speeds=_top_bars(sorted(speeds, key=lambda speed: _size(speed[1]), reverse=True)),
            voids=_top_bars(by_key["voids"].rows),
            mistakes=_top_bars(_commonest_mistakes(by_key["incidents"])),
            misreads=_top_bars(misreads),
            tables=[
                _table(by_key[key])
                for key in tables
                if by_key[key].rows or key not in ONLY_WITH_ROWS
            ],
            latest=LATEST,
        )
    )


def _table(section: Section) -> _Table:
    shown = section._replace(rows=section.rows[-LATEST:]) if section.log else section
    columns = list(zip(section.columns, numeric(shown), strict=False))
    rows = [Markup("".join(map(_cell, columns, row))) for row in shown.rows]
    return _Table(section.key, section.title, columns, rows, len(rows) < len(section.rows))


@lru_cache(maxsize=4096, typed=True)  # a large room's day has thousands of cells, and few differ
def _cell(column: tuple[str, bool], cell: Cell) -> Markup:
    name, is_figure = column
    text = spelt(cell) or _BLANKS.get(name, "")
    if isinstance(cell, Shown) and cell.link:
        text = Markup('<a href="{}">{}</a>').format(cell.link, text)
    off = name == "Difference" and _size(cell)
    classes = "figure off" if off else "figure" * is_figure
    form = Markup('<td data-name="{}" data-value="{}" class="{}">{}</td>')
    return form.format(name, _size(cell), classes, text)


def _commonest_mistakes(incidents: Section) -> list[tuple[str, int]]:
    """The dealers' mistakes and the shoe's trouble, over all dealers."""
    mistakes: Counter[str] = Counter()
    for _, kind, what, times in incidents.rows:
        if isinstance(kind, Named) and kind.code in ("mistake", "shoe"):
            mistakes[str(what)] += int(_size(times))
    return mistakes.most_common()


def _column_charts(pace: Section, takings: Section) -> Iterator[_Chart]:
    hands = {str(period): count for period, count in pace.rows}
    taken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for period, *amounts in takings.rows:
        for amount in amounts:
            if isinstance(amount, Money) and amount.cents:
                taken[amount.currency][str(period)] += amount.cents
    if any(hands.values()):
        yield _chart("Hands dealt", hands)
    for currency, cents in sorted(taken.items()):
        sums = {period: Money(cents[period], currency) for period in hands}
        yield _chart(f"Rake, drop and time charges in {currency}", sums)


def _chart(title: str, by_period: Mapping[str, Cell]) -> _Chart:
    """A period may be a day and an hour, and then its label has the hour over the day."""
    bars = [
        charts.Column(_size(cell), spelt(cell), period.split()[::-1], period)
        for period, cell in by_period.items()
    ]
    return _Chart(title, charts.columns(bars, WIDE), charts.columns(bars, NARROW))


def _top_bars(rows: Sequence[tuple[Cell, ...]]) -> list[tuple[str, charts.Shape, str]]:
    """The first few names, each with a bar and its value, or none if every value is zero."""
    top = rows[:BARS]
    most = max((_size(value) for _, value in top), default=0)
    return [
        (spelt(name), charts.gauge(_size(value), most), spelt(value)) for name, value in top if most
    ]


def _size(cell: Cell) -> float:
    if isinstance(cell, Money):
        return cell.cents or 0
    if isinstance(cell, Shown):
        return cell.size
    return cell if isinstance(cell, int | float) else 0
