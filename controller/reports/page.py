"""Renders a report as one HTML page with charts. The page has no scripts and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from controller.reports.sections import Cell, Money, Named, Section
from controller.reports.sheets import numeric, spelt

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


class Bar(NamedTuple):
    name: Cell
    value: Cell
    length: float  # 1 is the longest in its chart


def page(sections: Sequence[Section]) -> str:
    templates = Environment(
        loader=PackageLoader("controller.reports", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(spelt=spelt, numeric=numeric)
    templates.tests["some_money"] = _is_some_money

    by_key = {section.key: section for section in sections}
    pace = by_key["pace"].rows
    speeds = [(dealer, an_hour) for dealer, _, an_hour, *_ in by_key["dealers"].rows]
    misreads = [
        (f"{str(card).translate(SUITS)} {deck}", times)
        for deck, card, times, _ in by_key["misreads"].rows
    ]
    return templates.get_template("report.html").render(
        days=sorted({str(start)[:10] for start, _ in pace[:1] + pace[-1:]}),
        summary=by_key["summary"],
        pace=_bars(pace),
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


def _top_bars(rows: Iterable[tuple[Cell, ...]]) -> list[Bar]:
    return _bars(list(rows)[:BARS])


def _bars(rows: Sequence[tuple[Cell, ...]]) -> list[Bar]:
    """A bar for each name and value, or no bars if every value is zero."""
    most = max((_size(value) for _, value in rows), default=0)
    if not most:
        return []
    return [Bar(name, value, _size(value) / most) for name, value in rows]


def _size(cell: Cell) -> float:
    return cell if isinstance(cell, int | float) else 0


def _is_some_money(cell: Cell) -> bool:
    return isinstance(cell, Money) and cell.cents != 0
