"""Keeps a reader reading: try again, then reopen it, then cut its power."""

from collections.abc import Callable, Sequence
from math import inf

from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault, Trouble
from firmware_bridge.reader import Reader

POWER_OFF = 0.5  # selftest proves that the reader is dead after a cut this long
POWER_ON = 0.03
POWERED = 1.5  # least seconds between cuts, which a chip may need for its first answer
RETRY = 0.1
STEADY = 0.5  # seconds of good polls that end a fault, so that a bad line does not flap


class ReaderSupervisor:
    def __init__(self, reader: Reader, power: Callable[[bool], None], clock: Clock) -> None:
        self.fault: DeviceFault | None = None  # its text is the remedy
        self.tried = False
        self.reader = reader
        self._power = power
        self._clock = clock
        self.ready = False  # whether the reader is open
        self._failures = 0  # in a row: the second reopens the reader, and the third cuts its power
        self._failed = -inf
        self._cycled = -inf

    @property
    def trouble(self) -> Trouble | None:
        return self.fault.trouble if self.fault else None

    def look(self) -> Sequence[str] | None:
        """Poll once, or return None on a failure. The driver then resynchronises itself."""
        try:
            identities = self.reader.look()
        except DeviceFault as fault:
            self._failures += 1
            if self._failures > 1 or self._clock.now() < self._failed + STEADY:
                self.fault = fault
            if self._failures > 1:
                self.close()
            self._failed = self._clock.now()
            return None
        self._failures = 0
        if self.fault and self._clock.now() >= self._failed + STEADY:
            self.fault = None
        return identities

    def mend(self) -> float:
        """One attempt to open the reader. Returns how long to wait before the next step."""
        # The power of a busy reader is never cut, since another program is using it.
        if self._failures > 2 and self.trouble != "busy":
            self.power_cycle()
        try:
            self.reader.open()
        except DeviceFault as fault:
            if fault.trouble != "mute":  # some USB adapters are deaf for a second after opening
                self.reader.close()
            self.fault = fault
            self._failures = max(self._failures + 1, 3)
            self._failed = self._clock.now()
            return RETRY
        finally:
            self.tried = True
        self.ready = True
        return 0.0

    def power_cycle(self) -> None:
        self.ready = False
        if self._clock.now() >= self._cycled + POWERED:
            self.close()
            self._power(False)
            self._clock.sleep(POWER_OFF)
            self._power(True)
            self._cycled = self._clock.now()
            self._clock.sleep(POWER_ON)

    def close(self) -> None:
        self.ready = False
        self.reader.close()
