"""A USB camera's controls and timing, as OpenCV's V4L2 back end shows them to a driver.

The kernel's constants are written out again here, so that a wrong one in the driver fails a test.
"""

import math

import cv2

from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault
from hw_sim.devices.webcam import Manual, Webcam

MANUAL, APERTURE_PRIORITY = 1, 3  # the only modes that most webcams have
AUTO_PRIORITY = 0x009A0903
_UNIT = 0.0001  # seconds in one unit of the shutter control
_WELL_EXPOSED = 0.003  # the shutter under a light of 1
_MOST_GAIN = 2.5
_SLOWEST = 4  # in dim light, the frame time is stretched up to so many times
_AWAY = 0.1
SHARP, _NEAREST = 120, 250  # positions of a lens with a motor: on the card, and its end stop
_DELAY = 2  # frames that are already under way when a control changes


class SimUvc:
    """A VideoDevice without pictures. Its controls outlast a close, as a real camera's do."""

    def __init__(self, clock: Clock) -> None:
        self.webcam = Webcam()
        self.faults: set[str] = set()
        self.taken = -math.inf  # when the shutter closed on the frame last grabbed
        self.shutter = _WELL_EXPOSED  # how long the shutter was open for that frame
        self.fresh = True  # false if that frame repeats the one before
        self._clock = clock
        self._open = False
        self._asked_rate = 30.0
        self._mode, self._units, self._may_slow = APERTURE_PRIORITY, 156, True
        self._set_shutter: float | None = None  # the one in force; None on auto-exposure
        self._delay = 0
        self.autofocus, self.lens = True, 0.0
        self._arrived = clock.now()
        self._level, self._metered = 1.0, -math.inf

    def open(self) -> None:
        self._open, self._asked_rate = True, 30
        self._check()

    def close(self) -> None:
        self._open = False

    def set(self, prop: int, value: float) -> bool:
        has_manual = self.webcam.manual is not Manual.refuses
        if prop == cv2.CAP_PROP_FPS:
            self._asked_rate = value
        elif prop == cv2.CAP_PROP_AUTO_EXPOSURE:
            if not has_manual or round(value) not in (MANUAL, APERTURE_PRIORITY):
                return False
            self._mode, self._delay = round(value), _DELAY
        elif prop == cv2.CAP_PROP_EXPOSURE:
            if not has_manual or self._mode != MANUAL:
                return False
            self._units = max(round(value), round(self.webcam.shortest / _UNIT))
            self._delay = _DELAY
        elif prop == cv2.CAP_PROP_AUTOFOCUS:
            self.autofocus = bool(value)
            return self.webcam.motor
        elif prop == cv2.CAP_PROP_FOCUS:
            if not self.webcam.motor or self.autofocus:
                return False
            self.lens = min(round(value), _NEAREST)
        return True

    def get(self, prop: int) -> float:
        if prop == cv2.CAP_PROP_EXPOSURE and self.webcam.manual is not Manual.refuses:
            return self._units
        known = {cv2.CAP_PROP_FPS: self._nominal, cv2.CAP_PROP_POS_MSEC: 1000 * self._arrived}
        if self.webcam.motor:
            known |= {cv2.CAP_PROP_AUTOFOCUS: self.autofocus, cv2.CAP_PROP_FOCUS: self.lens}
        return known.get(prop, -1)

    def set_control(self, control: int, value: int) -> None:
        if control == AUTO_PRIORITY:
            self._may_slow = bool(value)

    def grab(self) -> None:
        self._check()
        webcam, now = self.webcam, self._clock.now()
        if self._delay:
            self._delay -= 1
        else:
            manual = self._mode == MANUAL and webcam.manual is Manual.obeys
            self._set_shutter = self._units * _UNIT if manual else None
        period = self._period()
        spacing = 1 / self._nominal if webcam.doubles else period
        following = (math.floor(self._arrived / spacing + 1e-3) + 1) * spacing
        # A caller that is a little late finds a frame in the queue. One that has been away for long
        # waits for the next, as if it had made the polls that the simulation skips.
        if following < now:
            away = now - following > _AWAY
            following = (math.floor(now / spacing + 1e-3) + away) * spacing
        self._clock.sleep(max(0, following - now))
        taken = (math.floor(following / period + 1e-3) - webcam.lag) * period
        self._arrived, self.fresh, self.taken = following, taken != self.taken, taken
        self.shutter = min(self._set_shutter or self._wanted, period)

    def expose(self, scene: float) -> tuple[float, float]:
        """The frame's exposure and gain. `scene` is its brightness: 1 for a waiting card."""
        settling = self.webcam.settling
        kept = math.exp(-abs(self.taken - self._metered) / settling) if settling else 0
        self._level, self._metered = scene + kept * (self._level - scene), self.taken
        exposure = self.webcam.light * self.shutter / _WELL_EXPOSED
        if self._set_shutter:
            return exposure, 1
        return exposure, min(1 / (exposure * self._level), _MOST_GAIN)

    @property
    def _nominal(self) -> float:
        return min(self._asked_rate, self.webcam.rate)

    @property
    def _wanted(self) -> float:
        """The shutter time that auto-exposure wants. Gain only makes up for what is lacking."""
        return _WELL_EXPOSED / self.webcam.light

    def _period(self) -> float:
        period = 1 / self._nominal
        if self._set_shutter or (self.webcam.holds_rate and not self._may_slow):
            return period
        return period * min(math.ceil(self._wanted / period / 1.5), _SLOWEST)

    def _check(self) -> None:
        self._open &= "camera_unplugged" not in self.faults
        if not self._open:
            raise DeviceFault("camera", "missing", "The camera is unplugged. Plug it in.")
