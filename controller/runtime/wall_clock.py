"""The table's date and time, and whether they are known to be right.

A Pi 4 has no real-time clock, so its time stands still while it is off. The controller may not set
the system's clock, so a keyed time is kept here instead, and advanced by the monotonic clock.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from controller.journal.audit import moment

STEP = 60.0  # seconds; a smaller jump of the time is ignored

# systemd-timesyncd creates the first file once it has synchronised. The second is the kernel's.
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
REAL_TIME_CLOCK = Path("/sys/class/rtc/rtc0/since_epoch")


def system_clock_is_kept() -> bool:
    """Whether a time server or a real-time clock keeps the system's time.

    A real-time clock with no battery has gone back to 1970, so it must agree with the system's.
    """
    with suppress(OSError, ValueError):
        return SYNCHRONISED.exists() or abs(int(REAL_TIME_CLOCK.read_text()) - time.time()) < STEP
    return False


def day_of(at: float) -> tuple[int, int]:
    """The local midnights before and after this time, in milliseconds since 1970."""
    return _day_of_minute(int(at // 60))


@lru_cache(maxsize=1)
def _day_of_minute(minute: int) -> tuple[int, int]:
    midnight = moment(60_000 * minute).replace(hour=0, minute=0, second=0, fold=0)
    return 1000 * int(midnight.timestamp()), 1000 * int((midnight + timedelta(days=1)).timestamp())


class Stepped(NamedTuple):
    before: float
    after: float


class WallClock:
    """Times are seconds since 1970. `now` may be called from any thread."""

    def __init__(
        self,
        system: Callable[[], float] = time.time,
        steady: Callable[[], float] = time.monotonic,
        is_kept: Callable[[], bool] | None = system_clock_is_kept,
    ) -> None:
        self._system, self._steady, self._is_kept = system, steady, is_kept
        self._set_to: float | None = None  # a set time, as an offset from the steady clock
        self._seen = system() - steady()  # this clock's offset at the last `look`
        self._kept = not is_kept or is_kept()
        self.in_doubt = not self._kept

    @classmethod
    def simulated(cls, system: Callable[[], float] = time.time) -> Self:
        """A clock that is never in doubt, whatever it is set to."""
        return cls(system, system, None)

    def now(self) -> float:
        set_to = self._set_to
        return self._system() if set_to is None else set_to + self._steady()

    @property
    def set_by(self) -> int:
        """How many seconds this clock is ahead of the system's."""
        return 0 if self._set_to is None else round(self.now() - self._system())

    @property
    def was_keyed(self) -> bool:
        return bool(self._is_kept) and self._set_to is not None

    def set(self, at: float) -> None:
        self._set_to = at - self._steady()

    def start_after(self, last_entry: float) -> None:
        """Doubt a clock that is behind the journal. If nothing keeps it, use the journal's time."""
        if self._is_kept and last_entry > self.now() + STEP:
            self.in_doubt = True
            if not self._kept:
                self.set(last_entry)
                self._seen = self.now() - self._steady()

    def key(self, at: float) -> Stepped:
        """Set a keyed time. If a kept system clock agrees with it, that more exact one is used."""
        before = self.now()
        self.set(at)
        if self._kept and abs(at - self._system()) < 2 * STEP:
            self._set_to = None
        self._seen, self.in_doubt = self.now() - self._steady(), False
        return Stepped(before, self.now())

    def look(self) -> Stepped | None:
        """Return to the system's time once it is kept, and report any jump since the last call."""
        if self._is_kept and not self._kept and self._is_kept():
            self._kept, self._set_to, self.in_doubt = True, None, False
        now, before = self.now(), self._seen + self._steady()
        self._seen += now - before
        if abs(now - before) < STEP:
            return None
        self.in_doubt |= bool(self._is_kept) and now < before
        return Stepped(before, now)
