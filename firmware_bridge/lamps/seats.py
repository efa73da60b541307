"""Blinks the seat lamps, limits their flashing, and retries a driver that has failed.

None of this is in the drivers, so that it holds for every kind of lamp.
"""

from collections import deque
from collections.abc import Sequence
from enum import Enum
from math import inf

from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.lamps.kinds import LAMPS, LampDriver

BEAT = 0.2  # seconds. Every beat sends the lamps afresh, which also undoes a shock of static.
BAR = 6  # beats in one round of a blink pattern
MOST_FLASHES = 3  # of one lamp in any second
RETRY = 1.0  # seconds before a driver that failed is opened again
STEADY = 2.0  # seconds without a failure that end a fault, so that a bad cable does not flap


class Lamp(tuple[int, ...], Enum):
    """A blink pattern: whether the lamp is lit on each beat of a bar. All lamps are in step."""

    OFF = (0, 0, 0, 0, 0, 0)
    ON = (1, 1, 1, 1, 1, 1)
    SLOW = (1, 1, 1, 1, 0, 0)
    FAST = (1, 0, 1, 0, 1, 0)  # two and a half flashes a second


_BLINKS = (Lamp.SLOW, Lamp.FAST)
_DARK = (Lamp.OFF,) * LAMPS


class SeatLamps:
    """Any thread may call `want`, which never waits. The rest is for one thread at a time."""

    def __init__(self, driver: LampDriver, clock: Clock) -> None:
        self.fault: DeviceFault | None = None  # its text is the remedy
        self._driver, self._clock = driver, clock
        self._wanted = self._shown = _DARK
        self._lit = [False] * LAMPS
        self._flashes = [deque([-inf] * MOST_FLASHES, MOST_FLASHES) for _ in range(LAMPS)]
        self._beat = 0
        self._open = self._closed = False
        self._failed = -inf

    def want(self, lamps: Sequence[Lamp]) -> bool:
        """Set the patterns for the next `step` to show. Returns whether they have changed."""
        before, self._wanted = self._wanted, tuple(lamps)
        return self._wanted != before

    @property
    def due(self) -> float:
        """When the next beat falls."""
        return (int(self._clock.now() / BEAT) + 1) * BEAT

    def step(self) -> None:
        """Update the lamps, after each change and on each beat. A failure only sets `fault`."""
        now = self._clock.now()
        if self._closed or now < self._failed + RETRY:
            return
        wanted, beat = self._wanted, int(now / BEAT)
        try:
            if not self._open:
                self._driver.open()
                self._open = True
            if wanted is not self._shown or beat != self._beat:
                self._show(wanted, beat)
        except DeviceFault as fault:
            self.fault, self._failed = fault, self._clock.now()
            self._open, self._lit = False, [False] * LAMPS
            self._driver.close()
        else:
            if self.fault and now >= self._failed + STEADY:
                self.fault = None

    def close(self) -> None:
        """Darken the lamps for good."""
        if not self._closed:
            self._closed = True
            self._driver.close()

    def _show(self, wanted: tuple[Lamp, ...], beat: int) -> None:
        on_the_beat = beat != self._beat
        before, self._shown, self._beat = self._shown, wanted, beat
        if wanted == before and not on_the_beat:
            return
        lit, place, rising = self._lit, beat % BAR, []
        second_ago = self._clock.now() - 1
        for i, lamp in enumerate(wanted):
            if lamp[place] == lit[i]:
                continue
            # A change between two blinks waits for the beat, or it would add a flash.
            if lamp in _BLINKS and before[i] in _BLINKS and not on_the_beat:
                continue
            if lit[i]:
                lit[i] = False
            elif self._flashes[i][0] < second_ago:
                lit[i] = True
                rising.append(i)
        try:
            self._driver.show(tuple(lit))
        finally:
            # A flash is timed after the driver returns, so that it is never counted as too early.
            for i in rising:
                self._flashes[i].append(self._clock.now())
