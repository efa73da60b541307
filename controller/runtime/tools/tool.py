"""The base class of the tools that take over the screen."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.words import Words
from controller.runtime.keys import Task
from controller.table.dealer_view import DealerView
from controller.table.view import Step
from firmware_bridge.signals import Draw


class Tool:
    closed = False
    times_out_in: float | None = None  # seconds from the last press until `time_out` is called
    allows_freeze = False  # whether the floor's Freeze and Resume are offered while it is open

    def view(self, table: DealerView) -> DealerView:
        raise NotImplementedError

    def tasks(self) -> Iterator[Task]:
        raise NotImplementedError

    def draw(self, draw: Draw) -> None:
        pass

    def picture(self) -> bytes | None:
        return None

    def time_out(self) -> None:
        self.close()

    def close(self) -> None:
        self.closed = True


def taken_over(
    table: DealerView, words: Words, *details: Words, alarm: Words | None = None
) -> DealerView:
    """The table's view with a tool's own step, and with the last payout cleared away."""
    return replace(
        table,
        step=Step("errand", words, details),
        alarms=(alarm,) if alarm else (),
        seats=tuple(seat._replace(high=False, low=False, wins=0) for seat in table.seats),
        pots=(),
        bad_beats=(),
        rake=0,
        drop=0,
    )
