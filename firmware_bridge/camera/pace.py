"""Times a camera's frames, and notices a frame that only repeats the last."""

import zlib
from collections import deque
from statistics import fmean, median

from firmware_bridge.camera.images import Array

_TIMED = 16  # how many of the latest frames give the rate


class Pace:
    def __init__(self) -> None:
        self.repeated = False
        self._checksum = -1
        self._taken: float | None = None  # when the last new frame was taken
        self._intervals: deque[float] = deque(maxlen=_TIMED)

    @property
    def rate(self) -> float | None:
        if len(self._intervals) < 3:
            return None
        usual = median(self._intervals)  # a few may span a frame that was dropped
        return 1 / fmean(each for each in self._intervals if each < 1.5 * usual)

    def note(self, frame: Array, taken: float | None) -> None:
        """`taken` is None if we came late, since frames lost meanwhile are not the camera's."""
        checksum = zlib.crc32(frame[::3].tobytes())
        self.repeated, self._checksum = checksum == self._checksum, checksum
        if taken is None:
            self._taken = None
        elif not self.repeated:  # some cameras keep up their rate by sending each frame twice
            before, self._taken = self._taken, taken
            if before is not None and taken > before:
                self._intervals.append(taken - before)

    def restart(self) -> None:
        self._taken = None
        self._intervals.clear()
