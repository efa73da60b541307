"""When the table's timers fall due. The table has no clock, and learns of them as commands."""

from math import ceil
from typing import Literal

from controller.table import schedule
from controller.table.commands.devices import Timer
from controller.table.records import Clock
from controller.table.state import Table

CLOCK = 30.0  # seconds

Due = Timer | Literal["tool"]


class Timers:
    def __init__(self) -> None:
        self._due: dict[Due, float] = {}
        self._level: Clock | None = None  # a tournament's clock as it was last journalled
        self._saved_at = 0.0  # when that reading was true
        self._save_was_due: float | None = None  # set while the next reading is being journalled

    def follow(self, table: Table, now: float) -> None:
        deal, shift = table.deal, table.shift
        called = bool(deal and deal.clock and not deal.time_up)
        # A freeze or a count cancels a player's clock, which then starts again from the top.
        stopped = shift.frozen or bool(deal and deal.felt.counting)
        self._keep("clock", called and not stopped, now + CLOCK)
        charging = bool(shift.terms.time_charge and shift.dealer)
        seconds = 60.0 * shift.terms.time_minutes
        if shift.terms.time_in_advance:
            charging, seconds = charging and bool(shift.time_half), seconds / 2
        self._keep("time_charge", charging, now + seconds)
        self._follow_level(schedule.running_clock(shift), now)

    def _follow_level(self, clock: Clock | None, now: float) -> None:
        """Time the tournament clock's next save from when the last was due, so no time is lost."""
        if clock is not self._level:  # the floor may set it to the very reading that was last saved
            resumed = now - (clock.spent_ms / 1000 if clock else 0)
            self._saved_at = resumed if self._save_was_due is None else self._save_was_due
            self._level, self._save_was_due = clock, None
            self._due.pop("level", None)
        if clock:
            self._due.setdefault("level", self._saved_at + min(schedule.MARK, clock.left))

    def level_left(self, now: float) -> int | None:
        """The seconds on a tournament's clock, if it is running."""
        return self._level and _seconds(self._saved_at + self._level.left - now)

    def level_left_ms(self, now: float) -> int | None:
        return self._level and max(0, round(1000 * (self._saved_at + self._level.left - now)))

    def tool(self, times_out_in: float | None, now: float, pressed: bool) -> None:
        """Run an open tool's time-out, which every press restarts."""
        if pressed:
            self._due.pop("tool", None)
        self._keep("tool", times_out_in is not None, now + (times_out_in or 0))

    def _keep(self, timer: Due, running: bool, due: float) -> None:
        if running:
            self._due.setdefault(timer, due)
        else:
            self._due.pop(timer, None)

    def next_due(self) -> float:
        return min(self._due.values(), default=float("inf"))

    def to_next_second(self, now: float) -> float:
        """How long until a countdown shows another second."""
        ends = [*self._due.values(), *([self._saved_at + self._level.left] if self._level else [])]
        return min(((end - now) % 1 for end in ends), default=1)

    def take(self, now: float) -> Due | None:
        for timer, due in self._due.items():
            if due <= now:
                del self._due[timer]
                if timer == "level":
                    self._save_was_due = due
                return timer
        return None

    def seconds_to(self, timer: Due, now: float) -> int | None:
        due = self._due.get(timer)
        return None if due is None else _seconds(due - now)


def _seconds(left: float) -> int:
    return max(0, ceil(round(left, 3)))
