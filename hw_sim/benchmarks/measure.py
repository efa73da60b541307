"""One row of the benchmark table."""

from statistics import quantiles
from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    ours: float
    peer: float  # what it is held against, measured in the same run unless it is a fixed limit
    unit: str
    against: str
    target: float  # for ours / peer
    at_least: bool = False

    @property
    def ratio(self) -> float:
        return self.ours / self.peer

    @property
    def met(self) -> bool:
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target


def p99(samples: list[float]) -> float:
    return quantiles(samples, n=100, method="inclusive")[98]
