"""A USB camera: set for the shoe, and then held to what it really does, whatever it says."""

import cv2
import numpy as np

from firmware_bridge.camera import v4l2
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import ASKED_RATE, HEIGHT, WIDTH, Needs
from firmware_bridge.camera.source import FrameSource
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault

_FORMAT = (
    (cv2.CAP_PROP_FOURCC, v4l2.MJPG),  # USB 2 needs it for 60 frames a second
    (cv2.CAP_PROP_FRAME_WIDTH, WIDTH),
    (cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT),
    (cv2.CAP_PROP_BUFFERSIZE, 2),  # a queued frame shows the past
)
_TRIAL_FRAMES = 8  # a new setting shows within so many
_TRIAL_SECONDS = 0.6  # but a crawling camera must not hang the table
_FOLLOWS = 1.35  # four times the shutter gives more than this much light, on any tone curve
_BLACK, _WHITE = 40, 180  # of 255; beyond these the light has too little room to follow
_WAITED = 0.001  # seconds; a frame that is already in the queue comes sooner
_MOST_CUT = 3  # so many damaged frames in a row are a fault


class UsbCamera(FrameSource):
    def __init__(self, device: v4l2.VideoDevice, clock: Clock, needs: Needs) -> None:
        super().__init__(clock, needs)
        self._device = device

    def open(self) -> None:
        """The camera keeps its controls from one program to the next, so each is set."""
        device = self._device
        device.open()
        for prop, value in _FORMAT:
            device.set(prop, value)
        device.set(cv2.CAP_PROP_FPS, max(ASKED_RATE, self.needs.rate))
        device.set_control(v4l2.EXPOSURE_AUTO_PRIORITY, 0)
        self._nominal = device.get(cv2.CAP_PROP_FPS)
        self.read()  # some cameras forget a control that was set before they streamed
        if self.focus is None:
            device.set(cv2.CAP_PROP_AUTOFOCUS, 1)  # until `hold_focus`
        else:
            self._set_focus(self.focus)
        if self.needs.shutter_ms:
            finding = self._set_shutter(self.needs.shutter_ms)
            self._shutter_fault = self.needs.shutter_fault(finding) if finding else None
        elif not device.set(cv2.CAP_PROP_AUTO_EXPOSURE, v4l2.APERTURE_PRIORITY):
            device.set(cv2.CAP_PROP_AUTO_EXPOSURE, v4l2.AUTO)
        self._intervals.clear()
        for _ in range(4):  # one that is slow only as it starts would be reopened for ever
            self._watch()
            if not self.needs.rate_fault(self.rate, self._nominal):
                break

    def read(self) -> Array:
        """A damaged frame is passed over, as if the camera had never sent it."""
        for _ in range(_MOST_CUT):
            asked = self._clock.now()
            self._device.grab()
            waited = self._clock.now() - asked > _WAITED
            if (frame := self._device.retrieve()) is not None:
                taken = self._device.get(cv2.CAP_PROP_POS_MSEC) / 1000
                self._time(frame, taken if waited else None)
                return frame
        raise DeviceFault("camera", "garbled", "The camera's frames are damaged. Check its cable.")

    def hold_focus(self) -> None:
        if self.focus is None and self._device.get(cv2.CAP_PROP_AUTOFOCUS) > 0:
            self._set_focus(self._device.get(cv2.CAP_PROP_FOCUS))

    def close(self) -> None:
        self._device.close()

    def _set_focus(self, position: float) -> None:
        device = self._device
        device.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        moved = position >= 0 and device.set(cv2.CAP_PROP_FOCUS, position)
        self.focus = device.get(cv2.CAP_PROP_FOCUS) if moved else None
        self.focus_remedy = self.needs.focus_remedy(self.focus)
        if device.get(cv2.CAP_PROP_AUTOFOCUS) > 0:
            self.focus_remedy = "Its autofocus cannot be turned off. Fit a camera that has none."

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
        before = self._watch()
        self._device.set(cv2.CAP_PROP_EXPOSURE, other)
        during = self._watch()
        self._device.set(cv2.CAP_PROP_EXPOSURE, units)
        after = self._watch()
        if max(before[-1], *during) < _BLACK or min(before[-1], *during) > _WHITE:
            return True  # that tells nothing, and no card is read in such a picture
        # Any one frame will do, since a camera's own gain may soon make up the difference. It must
        # outdo each of the last three, which span a cycle of a flickering lamp.
        went = max(x**power for x in during) > _FOLLOWS * max(x**power for x in before[-3:])
        back = _FOLLOWS * min(x**power for x in after) < min(x**power for x in during[-3:])
        return went and back

    def _watch(self) -> list[float]:
        """The light of the ground, which a card alters least, in each of the next few frames."""
        lights: list[float] = []
        end = self._clock.now() + _TRIAL_SECONDS
        while len(lights) < _TRIAL_FRAMES and (not lights or self._clock.now() < end):
            lights.append(1 + float(np.percentile(self.read()[::8, ::8], 25)))
        return lights
