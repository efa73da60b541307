"""One line of a measurement's result, and helpers that format its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor
from statistics import median
from typing import NamedTuple

from firmware_bridge.camera.needs import Needs
from firmware_bridge.shoe.verdict import Layout

RARE = 0.01  # the share of draws below which a problem counts as rare
UNSEEN = "not seen"

Values = dict[str, float | str | None]


@dataclass(frozen=True, slots=True)
class Build:
    """The shoe, as its settings have it."""

    kind: str
    layout: Layout
    agree: int  # how many looks must show a card
    needs: Needs | None = None  # what the layout needs of a camera, if there is one


class Check(NamedTuple):
    name: str
    text: str
    values: Values
    remedy: str | None = None  # None unless it fails
    judged: bool = True  # False for a figure with no limit of its own, or with nothing to go on

    @property
    def mark(self) -> str:
        return "FAIL" if self.remedy else "ok" if self.judged else ""


def usual(values: Sequence[float]) -> float | None:
    return median(values) if values else None


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def percent(share: float) -> str:
    """A percentage, rounded down so that a rate that falls short never reads as the target."""
    return f"{floor(1000 * share + 1e-9) / 10:.1f}%"
