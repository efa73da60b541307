"""What every source of frames has: its true rate, and a check for frames that repeat."""

import zlib
from abc import ABC, abstractmethod
from collections import deque
from statistics import fmean, median

from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import Needs
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault


class FrameSource(ABC):
    """`open` and `read` raise DeviceFault when they fail."""

    def __init__(self, clock: Clock, needs: Needs) -> None:
        self.needs = needs
        self.repeated = False  # the last frame came twice, which a sensor's noise rules out
        self.focus = needs.focus  # where a lens with a motor is held, in the camera's own units
        self.focus_remedy: str | None = None  # for a lens that is not held as it should be
        self._clock = clock
        self._nominal = 0.0  # the rate that the camera says that it gives
        self._shutter_fault: DeviceFault | None = None
        self._checksum = -1
        self._taken: float | None = None  # when the last new frame was taken
        self._intervals: deque[float] = deque(maxlen=16)

    @abstractmethod
    def open(self) -> None: ...

    @abstractmethod
    def read(self) -> Array:
        """Wait for the next frame, and give it as 8-bit BGR."""

    @abstractmethod
    def close(self) -> None: ...

    def hold_focus(self) -> None:  # noqa: B027
        """Cards are being read, so stop any autofocus. It would hunt at every draw."""

    @property
    def rate(self) -> float | None:
        """New frames a second, once that is known."""
        if len(self._intervals) < 3:
            return None
        usual = median(self._intervals)  # a few may span a frame that was dropped
        return 1 / fmean(each for each in self._intervals if each < 1.5 * usual)

    @property
    def unfit(self) -> DeviceFault | None:
        """Why its frames cannot serve the shoe, if they cannot."""
        return self.needs.rate_fault(self.rate, self._nominal) or self._shutter_fault

    def _time(self, frame: Array, taken: float | None) -> None:
        """`taken` is None if we came late, since frames lost meanwhile are not the camera's."""
        checksum = zlib.crc32(frame[::3].tobytes())
        self.repeated, self._checksum = checksum == self._checksum, checksum
        if taken is None:
            self._taken = None
        elif not self.repeated:  # some cameras keep up their rate by sending each frame twice
            before, self._taken = self._taken, taken
            if before is not None and taken > before:
                self._intervals.append(taken - before)
