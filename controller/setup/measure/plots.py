"""The geometry of the page's plots. Every place is a share of its axis, from 0 to 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10
from typing import NamedTuple

_BINS = 48  # the most bars in a histogram


class Bar(NamedTuple):
    left: float
    right: float
    foot: float
    top: float
    series: int


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    step: float

    def place(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        steps = range(round((self.high - self.low) / self.step) + 1)
        values = [self.low + n * self.step for n in steps]
        return [(self.place(value), f"{value:,g}") for value in values]


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    note: str
    x: Axis
    y: Axis
    legend: Sequence[str] = ()
    bars: list[Bar] = field(default_factory=list)
    line: list[tuple[float, float]] = field(default_factory=list)
    upright: tuple[float, str] | None = None  # a limit across the x axis, and its name
    level: tuple[float, str] | None = None  # a limit across the y axis, and its name


def histogram(
    title: str,
    note: str,
    series: Mapping[str, Sequence[float]],
    units: tuple[str, str],
    limit: tuple[float, str] | None = None,
) -> Plot:
    """A histogram of stacked series. Outliers join the last bar, so as not to squash the rest."""
    values = sorted(value for each in series.values() for value in each)
    most = max(values[int(0.99 * len(values))] if values else 0, limit[0] if limit else 0)
    x = _axis(units[0], 0, 1.1 * most)
    width = _round_up(x.high / _BINS)
    last = ceil(x.high / width) - 1
    columns = [[int(round(value / width, 3)) for value in each] for each in series.values()]
    counts = [Counter(min(column, last) for column in each) for each in columns]
    y = _axis(units[1], 0, max([4, *sum(counts, Counter[int]()).values()]), ticks=4)
    bars = []
    stacked: Counter[int] = Counter()
    for number, count in enumerate(counts):
        for column, height in count.items():
            left, right = x.place(column * width), x.place((column + 1) * width)
            foot = stacked[column]
            bars.append(Bar(left, right, y.place(foot), y.place(foot + height), number))
        stacked += count
    upright = (x.place(limit[0]), limit[1]) if limit else None
    legend = list(series) if len(series) > 1 else []
    return Plot(title, note, x, y, legend, bars, upright=upright)


def curve(
    title: str,
    note: str,
    points: Sequence[tuple[float, float]],
    units: tuple[str, str],
    span: tuple[float, float],
    limit: tuple[float, str],
) -> Plot:
    x = _axis(units[0], 0, max((across for across, _ in points), default=0))
    y = _axis(units[1], *span, ticks=5)
    line = [(x.place(across), y.place(up)) for across, up in points]
    return Plot(title, note, x, y, line=line, level=(y.place(limit[0]), limit[1]))


def _axis(title: str, low: float, high: float, ticks: int = 7) -> Axis:
    high = max(high, low + 1)
    step = _round_up((high - low) / ticks)
    return Axis(title, step * floor(low / step), step * ceil(high / step), step)


def _round_up(value: float) -> float:
    """Round up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(value))
    return next(times * power for times in (1, 2, 5, 10) if times * power >= value * (1 - 1e-9))
