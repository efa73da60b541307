"""Renders a report as one HTML page with charts. The page has no scripts and loads nothing."""

from collections import Counter
from collections.abc import Callable, Sequence

from controller import charts
from controller.reports.sections import Cell, Money, Named, Section
from controller.reports.sheets import numeric, spelt
from controller.templates import template

LATEST = 200  # rows of a log
BARS = 10
TABLES = (
    "games",
    "places",
    "dealers",
    "shifts",
    "rulings",
    "corrections",
    "incidents",
    "misreads",
    "events",
)
SUITS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})


def page(sections: Sequence[Section]) -> str:
    by_key = {section.key: section for section in sections}
    pace = by_key["pace"].rows
    speeds = [(dealer, an_hour) for dealer, _, an_hour, *_ in by_key["dealers"].rows]
    misreads = [
        (f"{str(card).translate(SUITS)} {deck}", times)
        for deck, card, times, _ in by_key["misreads"].rows
    ]
    filters: dict[str, Callable[..., object]] = {
        "spelt": spelt,
        "numeric": numeric,
        "is_some_money": _is_some_money,
    }
    return template("controller.reports", "report.html", **filters).render(
        days=sorted({str(start)[:10] for start, _ in pace[:1] + pace[-1:]}),
        summary=by_key["summary"],
        pace=_pace_chart(by_key["pace"]),
        speeds=_top_bars(sorted(speeds, key=lambda speed: _size(speed[1]), reverse=True)),
        voids=_top_bars(by_key["voids"].rows),
        mistakes=_top_bars(_commonest_mistakes(by_key["incidents"])),
        misreads=_top_bars(misreads),
        tables=[by_key[key] for key in TABLES if key != "places" or by_key[key].rows],
        latest=LATEST,
    )


def _commonest_mistakes(incidents: Section) -> list[tuple[str, int]]:
    """The dealers' mistakes and the shoe's trouble, over all dealers."""
    mistakes: Counter[str] = Counter()
    for _, kind, what, times in incidents.rows:
        if isinstance(kind, Named) and kind.code in ("mistake", "shoe"):
            mistakes[str(what)] += int(_size(times))
    return mistakes.most_common()


def _pace_chart(pace: Section) -> charts.Shape | None:
    # A period is a day and an hour, and its label has the hour over the day.
    bars = [
        charts.Column(_size(hands), spelt(hands), str(period).split()[::-1], str(period))
        for period, hands in pace.rows
    ]
    return charts.columns(bars, characters=110) if bars else None


def _top_bars(rows: Sequence[tuple[Cell, ...]]) -> list[tuple[Cell, charts.Shape, Cell]]:
    """The first few names, each with a bar and its value, or none if every value is zero."""
    top = rows[:BARS]
    most = max((_size(value) for _, value in top), default=0)
    return [(name, charts.gauge(_size(value), most), value) for name, value in top if most]


def _size(cell: Cell) -> float:
    return cell if isinstance(cell, int | float) else 0


def _is_some_money(cell: Cell) -> bool:
    return isinstance(cell, Money) and bool(cell.cents)
