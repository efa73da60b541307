"""A USB camera: set for the shoe, and then held to what it really does, whatever it says."""

import zlib
from collections import deque
from statistics import fmean, median

import cv2
import numpy as np

from firmware_bridge.camera import v4l2
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import Needs
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault

_FORMAT = (
    (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),  # USB 2 needs it for 60 a second
    (cv2.CAP_PROP_FRAME_WIDTH, 640),
    (cv2.CAP_PROP_FRAME_HEIGHT, 480),
    (cv2.CAP_PROP_BUFFERSIZE, 2),  # a queued frame shows the past
)
_RATE = 60  # asked for; the kernel takes the nearest that the camera has
_TRIAL_FRAMES = 8  # a new setting shows within so many
_TRIAL_SECONDS = 0.6  # but a crawling camera must not hang the table
_FOLLOWS = 1.35  # four times the shutter gives more than this much light, on any tone curve
_BLACK, _WHITE = 40, 180  # of 255; beyond these the light has too little room to follow
_WAITED = 0.001  # seconds; a frame that is already in the queue comes sooner
_TIMED = 16  # how many of the latest frames give the rate


class UsbCamera:
    def __init__(self, device: v4l2.VideoDevice, clock: Clock, needs: Needs) -> None:
        self.needs = needs
        self.repeated = False
        self._device = device
        self._clock = clock
        self._nominal = 0.0
        self._shutter_fault: DeviceFault | None = None
        self._checksum = -1
        self._taken: float | None = None  # the kernel's time of the last new frame
        self._intervals: deque[float] = deque(maxlen=_TIMED)

    @property
    def rate(self) -> float | None:
        if len(self._intervals) < 3:
            return None
        usual = median(self._intervals)  # a few may span a frame that was dropped
        return 1 / fmean(each for each in self._intervals if each < 1.5 * usual)

    @property
    def unfit(self) -> DeviceFault | None:
        return self._rate_fault() or self._shutter_fault

    def open(self) -> None:
        """The camera keeps its controls from one program to the next, so each is set."""
        device = self._device
        device.open()
        for prop, value in _FORMAT:
            device.set(prop, value)
        device.set(cv2.CAP_PROP_FPS, max(_RATE, self.needs.rate))
        device.set_control(v4l2.EXPOSURE_AUTO_PRIORITY, 0)
        self._nominal = device.get(cv2.CAP_PROP_FPS)
        self.read()  # some cameras forget an exposure that was set before they streamed
        if self.needs.shutter_ms:
            finding = self._set_shutter(self.needs.shutter_ms)
            self._shutter_fault = self.needs.shutter_fault(finding) if finding else None
        elif not device.set(cv2.CAP_PROP_AUTO_EXPOSURE, v4l2.APERTURE_PRIORITY):
            device.set(cv2.CAP_PROP_AUTO_EXPOSURE, v4l2.AUTO)
        self._taken = None
        self._intervals.clear()
        for _ in range(4):  # one that is slow only as it starts would be reopened for ever
            self._watch()
            if not self._rate_fault():
                break

    def read(self) -> Array:
        asked = self._clock.now()
        self._device.grab()
        waited = self._clock.now() - asked > _WAITED
        frame = self._device.retrieve()
        checksum = zlib.crc32(frame[::3].tobytes())
        self.repeated, self._checksum = checksum == self._checksum, checksum
        if not waited:
            self._taken = None  # we were late, and the frames lost meanwhile are not the camera's
        elif not self.repeated:  # some cameras keep up their rate by sending each frame twice
            before, self._taken = self._taken, self._device.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if before is not None and self._taken > before:
                self._intervals.append(self._taken - before)
        return frame

    def close(self) -> None:
        self._device.close()

    def _rate_fault(self) -> DeviceFault | None:
        rate = self.rate
        return self.needs.rate_fault(rate, self._nominal) if rate else None

    def _set_shutter(self, ms: float) -> str | None:
        """What went wrong, if anything."""
        device, units = self._device, max(1, round(ms * v4l2.EXPOSURE_UNITS_A_MS))
        if not (
            device.set(cv2.CAP_PROP_AUTO_EXPOSURE, v4l2.MANUAL)
            and device.set(cv2.CAP_PROP_EXPOSURE, units)
        ):
            return "refuses to have its shutter set"
        taken = device.get(cv2.CAP_PROP_EXPOSURE)  # the kernel clamps it, and says nothing
        if taken > 1.5 * units:
            return f"has no shutter shorter than {taken / v4l2.EXPOSURE_UNITS_A_MS:g} ms"
        # Passing cards can mimic one trial, so a camera that has failed must pass several.
        trials = 3 if self._shutter_fault else 1
        obeys = all(self._obeys(units) for _ in range(trials))
        return None if obeys else "takes a shutter time and ignores it"

    def _obeys(self, units: int) -> bool:
        """Whether the picture's light follows the shutter. A setting reads back even if not."""
        # No shutter outlasts a frame, so a long one is tried against a shorter.
        frame = 1000 * v4l2.EXPOSURE_UNITS_A_MS / max(self._nominal, 1)
        other, power = (4 * units, 1) if 3 * units < frame else (min(units, frame) // 4, -1)
        before = self._watch()[-1]
        self._device.set(cv2.CAP_PROP_EXPOSURE, other)
        during = self._watch()
        self._device.set(cv2.CAP_PROP_EXPOSURE, units)
        after = self._watch()
        if max(before, *during) < _BLACK or min(before, *during) > _WHITE:
            return True  # that tells nothing, and no card is read in such a picture
        # Any one frame will do, since a camera's own gain may soon make up the difference.
        went = any((light / before) ** power > _FOLLOWS for light in during)
        return went and any((during[-1] / light) ** power > _FOLLOWS for light in after)

    def _watch(self) -> list[float]:
        """The light of the ground, which a card alters least, in each of the next few frames."""
        lights: list[float] = []
        end = self._clock.now() + _TRIAL_SECONDS
        while len(lights) < _TRIAL_FRAMES and (not lights or self._clock.now() < end):
            lights.append(1 + float(np.percentile(self.read()[::8, ::8], 25)))
        return lights
