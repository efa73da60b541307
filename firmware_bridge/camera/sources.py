"""Where frames come from: a USB camera, a Pi Camera Module or a video file."""

from pathlib import Path

import cv2

from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.picamera import PiCamera
from firmware_bridge.camera.rpicam import RpicamVid
from firmware_bridge.camera.source import FrameSource
from firmware_bridge.camera.terms import PI_CAMERAS
from firmware_bridge.camera.usb import UsbCamera
from firmware_bridge.camera.v4l2 import V4l2Device
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault


def frame_source(name: str, clock: Clock, needs: Needs) -> FrameSource:
    """A Camera Module, a USB camera by its number or its path under /dev, or a video file."""
    if name in PI_CAMERAS:
        return PiCamera(RpicamVid(), PI_CAMERAS[name], clock, needs)
    path = Path(f"/dev/video{name}" if name.isdecimal() else name).absolute()
    if path.is_relative_to("/dev"):
        return UsbCamera(V4l2Device(path), clock, needs)
    return VideoFile(path, clock, needs)


class VideoFile(FrameSource):
    """Plays once, at its own rate. Reopening does not rewind it, or cards would count twice.

    Its frames are not timed: its cards may have moved at any pace, and a codec repeats frames.
    """

    def __init__(self, path: Path, clock: Clock, needs: Needs) -> None:
        super().__init__(clock, needs)
        self._path = path
        self._capture = cv2.VideoCapture()
        self._played = 0
        self._period = self._due = 0.0

    def open(self) -> None:
        if not self._path.is_file():
            raise DeviceFault("camera", "missing", f"There is no video file {self._path}.")
        if not self._capture.open(str(self._path)):
            raise DeviceFault(
                "camera", "garbled", f"{self._path} is not a video that can be played."
            )
        for _ in range(self._played):
            self._capture.grab()
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._period = 1 / (rate if 1 <= rate <= 1000 else 30)
        self._due = self._clock.now()

    def read(self) -> Array:
        self._clock.sleep(max(0, self._due - self._clock.now()))
        self._due += self._period
        got, frame = self._capture.read()
        if not got:
            raise DeviceFault("camera", "missing", f"The video {self._path} has ended.")
        self._played += 1
        return frame

    def close(self) -> None:
        self._capture.release()
