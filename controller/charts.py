"""Draws the charts of the report, the office and a shoe's measurement, as SVG.

Places across a chart are percentages, so a chart fills any width and its text keeps its size. A
chart has no style or script of its own: its page sets the text's colour and size, and the CSS
variables --series-0, --series-1, --line and --limit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from markupsafe import Markup

_TOP, _FOOT, _HEIGHT = 24, 166, 204  # pixels from a chart's top edge
_BINS = 48  # the most bars in a histogram

Limit = tuple[float, str]  # a value to mark with a line, and its name


class Shape(NamedTuple):
    """An SVG element. A template writes it as markup, and a script builds it from its JSON."""

    tag: str
    attributes: dict[str, str]
    children: list["Shape | str"]

    def __html__(self) -> Markup:
        attributes = Markup().join(Markup(' {}="{}"').format(*a) for a in self.attributes.items())
        return Markup("<{0}{1}>{2}</{0}>").format(
            self.tag, attributes, Markup().join(self.children)
        )


class Column(NamedTuple):
    value: float
    figure: str  # the value as it is written
    label: Sequence[str]  # one or two lines
    hint: str  # names the column in full, on hover


def columns(bars: Sequence[Column], characters: int) -> Shape:
    """A column chart, so many `characters` wide. If figures are crowded, only peaks have one."""

    def one_in(texts: list[str]) -> int:
        return ceil(len(bars) * (1 + max(map(len, texts))) / characters)

    labelled = one_in([line for bar in bars for line in bar.label])
    reach = one_in([bar.figure for bar in bars]) - 1  # neighbours that a figure would overhang
    most, width = max(bar.value for bar in bars) or 1, 1 / len(bars)
    shapes = [_line((0, 0), (1, 0), stroke="var(--line)")]
    for n, bar in enumerate(bars):
        middle, top, half = (n + 0.5) * width, bar.value / most, min(0.46 * width, 0.06)
        column = _bar(middle - half, middle + half, 0, top)
        column.children.append(_shape("title", f"{bar.hint}: {bar.figure}"))
        shapes.append(column)
        nearby = bars[max(n - reach, 0) : n + reach + 1]
        if bar.value and bar is max(nearby, key=lambda each: each.value):
            shapes.append(_text(bar.figure, middle, _y(top) - 5, font_weight=600))
        if n % labelled == 0:
            shapes += [_text(line, middle, _FOOT + 16 * i) for i, line in enumerate(bar.label, 1)]
    return _chart(shapes)


def gauge(value: float, most: float) -> Shape:
    """One horizontal bar, for a row of a table. The bar of `most` fills its width."""
    length = _x(max(value, 0) / most if most > 0 else 0)
    bar = _shape("rect", width=length, height="100%", rx=2, fill="var(--series-0)")
    return _shape("svg", bar, width="100%", height="0.9em", aria_hidden="true")


def histogram(
    series: Sequence[Sequence[float]], units: tuple[str, str], limit: Limit | None
) -> Shape:
    """A histogram of stacked series. Outliers join the last bar, so as not to squash the rest."""
    values = sorted(value for each in series for value in each)
    most = max(values[int(0.99 * len(values))] if values else 0, limit[0] if limit else 0)
    x = _Axis.covering(0, 1.1 * most, ticks=7)
    width = _round_up(x.high / _BINS)
    last = ceil(x.high / width) - 1
    bins = [[int(round(value / width, 3)) for value in each] for each in series]
    counts = [Counter(min(number, last) for number in each) for each in bins]
    y = _Axis.covering(0, max([4, *sum(counts, Counter[int]()).values()]), ticks=4)
    shapes = list(_axes(x, y, units))
    stacked: Counter[int] = Counter()
    for nth, count in enumerate(counts):
        for number, height in count.items():
            left, right = x.place((number + 0.05) * width), x.place((number + 0.95) * width)
            foot = stacked[number]
            shapes.append(_bar(left, right, y.place(foot), y.place(foot + height), nth))
        stacked += count
    if not values:
        shapes.append(_text("None", 0.4, _y(0.55)))
    if limit:
        at = x.place(limit[0])
        shapes.append(_line((at, 0), (at, 1), stroke="var(--limit)", stroke_dasharray="4 3"))
        shapes.append(_text(limit[1], at, _TOP - 5, fill="var(--limit)"))
    return _chart(shapes)


def curve(
    points: Sequence[tuple[float, float]],
    units: tuple[str, str],
    span: tuple[float, float],
    limit: Limit,
) -> Shape:
    x = _Axis.covering(0, max((across for across, _ in points), default=0), ticks=7)
    y = _Axis.covering(*span, ticks=5)
    shapes = list(_axes(x, y, units))
    for ends in pairwise((x.place(across), y.place(up)) for across, up in points):
        shapes.append(_line(*ends, stroke="var(--series-0)", stroke_width=2))
    at = y.place(limit[0])
    shapes.append(_line((0, at), (1, at), stroke="var(--limit)", stroke_dasharray="4 3"))
    shapes.append(_text(limit[1], 0.02, _y(at) - 5, "start", fill="var(--limit)"))
    return _chart(shapes)


class _Axis(NamedTuple):
    low: float
    high: float
    step: float

    @classmethod
    def covering(cls, low: float, high: float, ticks: int) -> "_Axis":
        high = max(high, low + 1)
        step = _round_up((high - low) / ticks)
        return cls(step * floor(low / step), step * ceil(high / step), step)

    def place(self, value: float) -> float:
        """Where a value lies along the axis, from 0 to 1."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        for n in range(round((self.high - self.low) / self.step) + 1):
            value = self.low + n * self.step
            yield self.place(value), f"{value:,g}"


def _round_up(value: float) -> float:
    """Round up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(value))
    return next(times * power for times in (1, 2, 5, 10) if times * power >= value * (1 - 1e-9))


def _axes(x: _Axis, y: _Axis, units: tuple[str, str]) -> Iterator[Shape]:
    """The y axis has its numbers outside the chart's left edge, in the page's margin."""
    for at, label in y.ticks():
        yield _line((0, at), (1, at), stroke="var(--line)")
        yield _text(label, -0.02, _y(at) + 4, "end")
    for at, label in x.ticks():
        yield _text(label, at, _FOOT + 16)
    yield _text(units[0], 0.5, _FOOT + 34)
    yield _text(units[1], -0.08, _TOP - 15, "start")


def _chart(shapes: list[Shape]) -> Shape:
    return _shape(
        "svg", *shapes, width="100%", height=_HEIGHT, overflow="visible", fill="currentColor"
    )


def _bar(left: float, right: float, foot: float, top: float, series: int = 0) -> Shape:
    size = {"width": _x(right - left), "height": round(_y(foot) - _y(top), 1)}
    return _shape("rect", x=_x(left), y=_y(top), **size, fill=f"var(--series-{series})")


def _line(start: tuple[float, float], end: tuple[float, float], **look: object) -> Shape:
    return _shape("line", x1=_x(start[0]), y1=_y(start[1]), x2=_x(end[0]), y2=_y(end[1]), **look)


def _text(text: str, across: float, y: float, anchor: str = "middle", **look: object) -> Shape:
    return _shape("text", text, x=_x(across), y=y, text_anchor=anchor, **look)


def _x(share: float) -> str:
    return f"{share:.2%}"


def _y(share: float) -> float:
    return round(_FOOT - (_FOOT - _TOP) * share, 1)


def _shape(tag: str, *children: Shape | str, **attributes: object) -> Shape:
    written = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    return Shape(tag, written, list(children))
