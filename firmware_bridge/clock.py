"""The clock that drivers are given, so that a simulation can run faster than real time."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds from some fixed moment. It never jumps, whatever the date does."""

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
