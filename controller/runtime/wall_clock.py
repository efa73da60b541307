"""The table's date and time, and whether they are known to be right.

A Pi 4 has no clock of its own, so its time stands still while it is off. The controller may not set
the system's clock. A time that is keyed is kept here instead, and runs on by the steady clock.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

STEP = 60.0  # seconds; a smaller change of the time is no step

# systemd-timesyncd makes the first at its first answer since the boot. The second is the kernel's.
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
REAL_TIME_CLOCK = Path("/sys/class/rtc/rtc0/since_epoch")


def system_clock_is_kept() -> bool:
    """By a time server, or by a real-time clock. One with no battery has gone back to 1970."""
    with suppress(OSError, ValueError):
        return SYNCHRONISED.exists() or abs(int(REAL_TIME_CLOCK.read_text()) - time.time()) < STEP
    return False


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
        self._set_to: float | None = None  # the time, less the steady clock's
        self._seen = system() - steady()  # the same, when it was last looked at
        self._kept = not is_kept or is_kept()
        self.in_doubt = not self._kept

    @classmethod
    def simulated(cls, system: Callable[[], float] = time.time) -> Self:
        """It is never in doubt, whatever it is set to."""
        return cls(system, system, None)

    def now(self) -> float:
        set_to = self._set_to
        return self._system() if set_to is None else set_to + self._steady()

    @property
    def set_by(self) -> int:
        """Seconds that it is ahead of the system's clock."""
        return 0 if self._set_to is None else round(self.now() - self._system())

    @property
    def was_keyed(self) -> bool:
        return bool(self._is_kept) and self._set_to is not None

    def set(self, at: float) -> None:
        self._set_to = at - self._steady()

    def start_after(self, last_entry: float) -> None:
        """If nothing keeps the time, the journal's is the better guess until it is keyed."""
        if self._is_kept and last_entry > self.now() + STEP:
            self.in_doubt = True
            if not self._kept:
                self.set(last_entry)
                self._seen = self.now() - self._steady()

    def key(self, at: float) -> Stepped:
        """A clock that is kept is truer than a time keyed to the minute, if the two agree."""
        before = self.now()
        self.set(at)
        if self._kept and abs(at - self._system()) < 2 * STEP:
            self._set_to = None
        self._seen, self.in_doubt = self.now() - self._steady(), False
        return Stepped(before, self.now())

    def look(self) -> Stepped | None:
        """Take up the system's time once it is kept, and tell of any step since the last look."""
        if self._is_kept and not self._kept and self._is_kept():
            self._kept, self._set_to, self.in_doubt = True, None, False
        now, before = self.now(), self._seen + self._steady()
        self._seen += now - before
        if abs(now - before) < STEP:
            return None
        self.in_doubt |= bool(self._is_kept) and now < before
        return Stepped(before, now)
