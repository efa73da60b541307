"""A camera's device file, through OpenCV's V4L2 back end. Nothing here judges the camera."""

import ctypes
import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Protocol

import cv2

from firmware_bridge.camera.images import Array
from firmware_bridge.errors import DeviceFault

# From linux/videodev2.h and linux/v4l2-controls.h.
MANUAL, AUTO, APERTURE_PRIORITY = 1, 0, 3  # CAP_PROP_AUTO_EXPOSURE; most webcams have no AUTO
EXPOSURE_UNITS_A_MS = 10  # CAP_PROP_EXPOSURE counts in 100 µs
EXPOSURE_AUTO_PRIORITY = 0x009A0903  # 1 lets auto-exposure lower the frame rate
_VIDIOC_S_CTRL = 0xC008561C
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_START_OF_SCAN, _END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"


class VideoDevice(Protocol):
    """`open` and `grab` raise DeviceFault when they fail."""

    def open(self) -> None: ...

    def set(self, prop: int, value: float) -> bool:
        """Set one of OpenCV's CAP_PROP_ properties. True does not mean that the camera obeys."""

    def get(self, prop: int) -> float:
        """Less than 0 if the camera has no such property."""

    def set_control(self, control: int, value: int) -> None:
        """Set a V4L2 control that OpenCV has no property for, if the camera has it."""

    def grab(self) -> None:
        """Take the oldest frame in the kernel's queue, or wait for one."""

    def retrieve(self) -> Array | None:
        """That frame, as 8-bit BGR. None if it is damaged."""

    def close(self) -> None: ...


class V4l2Device:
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
        # With this on, it would take each control's value as a share of its range.
        os.environ["OPENCV_VIDEOIO_V4L_RANGE_NORMALIZED"] = "0"
        # It would log each try at a camera that is out, which is ten a second.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        if not self._capture.open(str(path), cv2.CAP_V4L2):
            remedy = "Close any other program that uses it, and check that it is a camera."
            raise DeviceFault("camera", "busy", f"{path} will not open. {remedy}")

    def set(self, prop: int, value: float) -> bool:
        return self._capture.set(prop, value)

    def get(self, prop: int) -> float:
        return self._capture.get(prop)

    def set_control(self, control: int, value: int) -> None:
        # A control belongs to the camera, and not to the descriptor that set it.
        with suppress(OSError), self._path.open("r+b", buffering=0) as device:
            fcntl.ioctl(device, _VIDIOC_S_CTRL, struct.pack("Ii", control, value))

    def grab(self) -> None:
        if self._capture.grab():
            return
        if not self._path.exists():
            raise DeviceFault("camera", "missing", "The camera is unplugged. Plug it in.")
        remedy = 'Check its cable. For a Camera Module on a ribbon, set shoe.camera = "pi".'
        raise DeviceFault("camera", "mute", f"The camera sends no frames. {remedy}")

    def retrieve(self) -> Array | None:
        # OpenCV would decode a cut JPEG over the last frame, so we take its bytes and check them.
        jpeg = self.get(cv2.CAP_PROP_FOURCC) == MJPG
        self.set(cv2.CAP_PROP_CONVERT_RGB, 0 if jpeg else 1)
        with suppress(cv2.error), libjpeg_hushed():
            got, data = self._capture.retrieve()
            if got and not jpeg:
                return data
            if got and _END_OF_IMAGE in data.tobytes().partition(_START_OF_SCAN)[2]:
                return cv2.imdecode(data, cv2.IMREAD_COLOR)
        return None

    def close(self) -> None:
        self._capture.release()


@contextmanager
def libjpeg_hushed() -> Iterator[None]:
    """Some webcams pad each frame, and libjpeg prints "Corrupt JPEG data" for every one.

    OpenCV cannot turn that off. Closing descriptor 2 would lose our other threads' log as well, so
    only the C library's `stderr` is pointed elsewhere, which Python does not write through.
    """
    stderr, nowhere = _c_streams()
    before, stderr.value = stderr.value, nowhere
    try:
        yield
    finally:
        stderr.value = before


@cache
def _c_streams() -> tuple[ctypes.c_void_p, int]:
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    return ctypes.c_void_p.in_dll(libc, "stderr"), libc.fopen(os.devnull.encode(), b"we")
