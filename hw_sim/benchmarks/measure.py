"""One row of the benchmark table."""

import time
from collections.abc import Callable
from statistics import median, quantiles
from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    ours: float
    peer: float  # what `ours` is compared with: a time from the same run, or a fixed limit
    unit: str
    against: str
    target: float | None  # for ours / peer; None in a row that is only a comparison
    at_least: bool = False

    @property
    def ratio(self) -> float:
        return self.ours / self.peer

    @property
    def met(self) -> bool:
        if self.target is None:
            return True
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target


def milliseconds(work: Callable[[], object], times: int) -> float:
    """The median time of some work. The work must return a true value, to show that it ran."""
    samples = []
    for _ in range(times):
        began = time.perf_counter()
        if not work():
            raise RuntimeError("the work that was timed came to nothing")
        samples.append(1000 * (time.perf_counter() - began))
    return median(samples)


def p99(samples: list[float]) -> float:
    return quantiles(samples, n=100, method="inclusive")[98]
