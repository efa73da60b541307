"""The seat lamps in time: their rhythms, the limit on flashing, and trying a failed driver again.

All of that is here and in no driver, so that it holds for every kind of lamp.
"""

from collections import deque
from collections.abc import Sequence
from enum import Enum
from math import inf

from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.lamps.kinds import LAMPS, LampDriver

BEAT = 0.2  # seconds. Every beat sends the lamps afresh, which also undoes a shock of static.
BAR = 6  # beats
MOST_FLASHES = 3  # of one lamp in any second
RETRY = 1.0  # seconds before a driver that failed is opened again
STEADY = 2.0  # so long without a failure ends a fault, so that a bad cable does not flap


class Lamp(tuple[int, ...], Enum):
    """Each is one bar. All lamps keep one time."""

    OFF = (0, 0, 0, 0, 0, 0)
    ON = (1, 1, 1, 1, 1, 1)
    SLOW = (1, 1, 1, 1, 0, 0)
    FAST = (1, 0, 1, 0, 1, 0)  # two and a half flashes a second


_BLINKS = (Lamp.SLOW, Lamp.FAST)
_DARK = (Lamp.OFF,) * LAMPS


class SeatLamps:
    """Any thread may `want`, which never waits. One thread at a time does the rest."""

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
        """Returns whether that is a change, which the next `step` shows."""
        if len(lamps) != LAMPS:
            raise ValueError(f"there are {LAMPS} lamps, not {len(lamps)}")
        before, self._wanted = self._wanted, tuple(lamps)
        return self._wanted != before

    @property
    def due(self) -> float:
        """When the next beat falls."""
        return (int(self._clock.now() / BEAT) + 1) * BEAT

    def step(self) -> None:
        """Call after each change, and on each beat. It raises nothing, but sets `fault`."""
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
            # From one blink to the other it waits for the beat, or it would add a flash.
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
            # Timed after the driver, however long that took, and so never too early.
            for i in rising:
                self._flashes[i].append(self._clock.now())
