"""A report as one page with charts, which loads nothing and runs nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from controller.reports.report import Cell, Money, Section
from controller.reports.sheets import numeric, spelt

FRAME = Path(__file__).with_name("report.html")
LATEST = 200  # rows of a log
BARS = 10
SUITS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})


def page(sections: Sequence[Section]) -> str:
    by_key = {section.key: section for section in sections}
    summary, pace = by_key["summary"], by_key["pace"]
    dealers = by_key["dealers"].rows
    mistakes: Counter[str] = Counter()
    for _, kind, what, times in by_key["incidents"].rows:
        if kind in ("mistake", "shoe"):
            mistakes[str(what)] += int(_size(times))
    misreads = [
        (f"{str(card).translate(SUITS)} {deck}", times)
        for deck, card, times, _ in by_key["misreads"].rows
    ]
    span = dict.fromkeys(str(row[0])[:10] for row in pace.rows[:1] + pace.rows[-1:])
    return Template(FRAME.read_text(encoding="utf-8")).substitute(
        span=" to ".join(span) or "No hands yet",
        head=_text(summary.rows[0][-1] or "none yet"),
        figures="".join(
            f"<div><b>{_text(cell) or '–'}</b>{name}</div>"
            for row in summary.rows
            for name, cell in zip(summary.columns[:-1], row, strict=False)
        ),
        pace=_columns(pace),
        speed=_bars(sorted(((r[0], r[2]) for r in dealers), key=lambda bar: -_size(bar[1]))),
        mistakes=_bars(mistakes.most_common()),
        misreads=_bars(misreads),
        voids=_bars(
            (str(cause).replace("_", " ").capitalize(), hands)
            for cause, hands in by_key["voids"].rows
        ),
        tables="".join(
            _table(by_key[key])
            for key in ("dealers", "shifts", "rulings", "incidents", "misreads", "events")
        ),
    )


def _text(cell: Cell) -> str:
    return escape(spelt(cell))


def _size(cell: Cell) -> float:
    return cell if isinstance(cell, int | float) else 0


def _bars(found: Iterable[tuple[Cell, Cell]]) -> str:
    bars = list(found)[:BARS]
    most = max((_size(value) for _, value in bars), default=0)
    if not most:
        return '<p class="none">None</p>'
    lines = (
        f'<span>{_text(name)}</span><i style="width:{_size(value) / most:.1%}"></i>'
        f"<b>{_text(value)}</b>"
        for name, value in bars
    )
    return f'<div class="bars">{"".join(lines)}</div>'


def _columns(pace: Section) -> str:
    if not pace.rows:
        return '<p class="none">None</p>'
    most = max(_size(hands) for _, hands in pace.rows)
    every = -(-len(pace.rows) // 12)  # so that no two labels touch
    columns = []
    for place, (start, hands) in enumerate(pace.rows):
        label = "<br>".join(reversed(str(start).split())) if not place % every else ""
        figure = _text(hands) if len(pace.rows) <= 36 or label else ""
        columns.append(
            f'<div title="{start}: {hands}"><b>{figure}</b>'
            f'<i style="height:{_size(hands) / most * 140:.0f}px"></i><span>{label}</span></div>'
        )
    return f'<div class="columns">{"".join(columns)}</div>'


def _table(section: Section) -> str:
    rows = section.rows[-LATEST:] if section.log else section.rows
    if not rows:
        return f'<section><h2>{section.title}</h2><p class="none">None</p></section>'
    classes = [
        f"{name.lower().replace(' ', '-')}{' number' * right}"
        for name, right in zip(section.columns, numeric(section), strict=True)
    ]

    def line(tag: str, cells: Sequence[Cell]) -> str:
        parts = []
        for name, cell in zip(classes, cells, strict=True):
            off = name.startswith("difference") and isinstance(cell, Money) and cell.cents != 0
            parts.append(f'<{tag} class="{name}{" off" * off}">{_text(cell)}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    more = f" <small>the latest {len(rows)} of {len(section.rows):,}</small>"
    return (
        f"<section><h2>{section.title}{more * (len(rows) < len(section.rows))}</h2><table>"
        f"<thead>{line('th', section.columns)}</thead>"
        f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table></section>"
    )
