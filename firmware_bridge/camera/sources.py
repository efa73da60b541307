"""Where frames come from: a USB camera or a video file."""

import os
from pathlib import Path
from typing import Protocol

import cv2

from firmware_bridge.camera.images import Array
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault


class FrameSource(Protocol):
    """`open` and `read` raise DeviceFault when they fail."""

    live: bool  # a sensor, whose noise makes every frame differ from the last

    def open(self) -> None: ...

    def read(self) -> Array:
        """Wait for the next frame, and give it as 8-bit BGR."""

    def close(self) -> None: ...


def frame_source(name: str, clock: Clock) -> FrameSource:
    """A camera by its number or its path under /dev, or else a video file."""
    path = Path(f"/dev/video{name}" if name.isdecimal() else name).absolute()
    return UsbCamera(path) if path.is_relative_to("/dev") else VideoFile(path, clock)


class UsbCamera:
    live = True

    def __init__(self, path: Path) -> None:
        self._path = path
        self._capture = cv2.VideoCapture()

    def open(self) -> None:
        path = self._path
        if not path.exists():
            raise DeviceFault("camera", "missing", f"There is no camera at {path}. Plug it in.")
        if not os.access(path, os.R_OK | os.W_OK):
            remedy = "Add this user to the group video."
            raise DeviceFault("camera", "denied", f"No permission to open {path}. {remedy}")
        # OpenCV would wait ten seconds for a frame that never comes.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")
        if not self._capture.open(str(path), cv2.CAP_V4L2):
            remedy = "Close any other program that uses it, and check that it is a camera."
            raise DeviceFault("camera", "busy", f"{path} will not open. {remedy}")
        for setting, value in (
            (
                cv2.CAP_PROP_FOURCC,
                cv2.VideoWriter.fourcc(*"MJPG"),
            ),  # USB 2 needs it for 60 a second
            (cv2.CAP_PROP_FRAME_WIDTH, 640),
            (cv2.CAP_PROP_FRAME_HEIGHT, 480),
            (cv2.CAP_PROP_FPS, 60),
            (cv2.CAP_PROP_BUFFERSIZE, 2),  # a queued frame shows the past
        ):
            self._capture.set(setting, value)

    def read(self) -> Array:
        try:
            got, frame = self._capture.read()
        except cv2.error:
            raise DeviceFault(
                "camera", "garbled", "The camera's frames are damaged. Check its cable."
            ) from None
        if got:
            return frame
        if not self._path.exists():
            raise DeviceFault("camera", "missing", "The camera is unplugged. Plug it in.")
        remedy = "Check its cable. It must be a USB camera: a ribbon-cable one will not do."
        raise DeviceFault("camera", "mute", f"The camera sends no frames. {remedy}")

    def close(self) -> None:
        self._capture.release()


class VideoFile:
    """Plays once, at its own rate. Reopening does not rewind it, or cards would count twice."""

    live = False

    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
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
