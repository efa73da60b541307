"""The Pi's own program `rpicam-vid`, and what it writes. `picamera.py` checks the frames."""

import os
import select
import subprocess
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import HEIGHT, WIDTH
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DeviceFault, Trouble

# Each frame is written as bare pixels, then its metadata as `Name=value` lines, then a blank line.
# A Pi 5 pads rows to a multiple of 128 pixels, which WIDTH already is.
_OUTPUT = (
    f"--nopreview --verbose 0 --timeout 0 --width {WIDTH} --height {HEIGHT} --codec yuv420 "
    "--output - --flush --metadata - --metadata-format txt"
)
_FRAME_BYTES = WIDTH * HEIGHT * 3 // 2
_PIPE_BYTES = 1 << 20  # room for two frames, so that the program seldom waits for us
_AF_SCANNING = "1"

_NOT_FOUND = (
    "The Pi finds no such Camera Module. Power off and reseat its ribbon at both ends, then try "
    "`rpicam-hello --list-cameras`. This user must be in the group video."
)
_NO_BUFFERS = "The camera got no memory from /dev/dma_heap. Run Doorcard's install.sh again."
_BUSY = "Another program has the Camera Module. Close it."
# The keys are parts of rpicam-vid's own error messages.
_FAILURES: dict[str, tuple[Trouble, str]] = {
    "no cameras available": ("missing", _NOT_FOUND),
    "selected camera is not available": ("missing", _NOT_FOUND),
    "failed to acquire camera": ("busy", _BUSY),
    "failed to allocate capture buffers": ("denied", _NO_BUFFERS),
}


class Program(Protocol):
    def start(self, options: Sequence[str]) -> None: ...

    def read(self, seconds: float) -> bytes | None:
        """Some of its output. Empty once it has ended, and None if nothing comes in time."""

    def stop(self) -> str:
        """End it, and give what it wrote to its standard error."""


class RpicamVid:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, options: Sequence[str]) -> None:
        try:
            self._process = subprocess.Popen(
                ["rpicam-vid", *options],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pipesize=_PIPE_BYTES,
            )
        except OSError as error:
            text = f"rpicam-vid will not start: {error.strerror}. Install rpicam-apps-lite."
            raise DeviceFault("camera", "driver", text) from None

    def read(self, seconds: float) -> bytes | None:
        if not (pipe := self._process and self._process.stdout):
            return b""
        ready, _, _ = select.select([pipe], [], [], seconds)
        return os.read(pipe.fileno(), _PIPE_BYTES) if ready else None

    def stop(self) -> str:
        process, self._process = self._process, None
        if process is None:
            return ""
        process.kill()  # it heeds a gentler signal only when its next frame comes
        return process.communicate()[1].decode(errors="replace")


class Capture(NamedTuple):
    """One frame, and what libcamera says that the sensor did for it."""

    pixels: bytearray
    taken: float  # seconds, on the kernel's clock
    period: float  # seconds
    shutter_ms: float
    focus: float | None  # dioptres. None if the lens has no motor
    focusing: bool

    def frame(self) -> Array:
        """The pixels have JPEG's full range, which OpenCV's own YUV420 conversion would clip."""
        planes = np.frombuffer(self.pixels, np.uint8)
        luma = planes[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH)
        chroma = planes[WIDTH * HEIGHT :].reshape(2, HEIGHT // 2, WIDTH // 2)
        blue, red = (cv2.resize(plane, (WIDTH, HEIGHT)) for plane in chroma)
        return cv2.cvtColor(cv2.merge([luma, red, blue]), cv2.COLOR_YCrCb2BGR)


class Stream:
    """`start` and `next` raise DeviceFault when they fail."""

    def __init__(self, program: Program, clock: Clock) -> None:
        self._program = program
        self._clock = clock
        self._unread = bytearray()

    def start(self, options: Sequence[str]) -> None:
        self.stop()
        self._program.start([*_OUTPUT.split(), *options])

    def next(self, deadline: float) -> Capture:
        while (end := self._unread.find(b"\n\n", _FRAME_BYTES)) < 0:
            left = deadline - self._clock.now()
            if not (data := self._program.read(left) if left > 0 else None):
                raise self._failure(ended=data is not None)
            self._unread += data
        pixels, text = self._unread[:_FRAME_BYTES], self._unread[_FRAME_BYTES:end]
        del self._unread[: end + 2]
        try:
            told = dict(line.split("=", 1) for line in text.decode("ascii").splitlines())
            return Capture(
                pixels,
                taken=int(told["SensorTimestamp"]) / 1e9,
                period=int(told["FrameDuration"]) / 1e6,
                shutter_ms=int(told["ExposureTime"]) / 1e3,
                focus=float(told["LensPosition"]) if "LensPosition" in told else None,
                focusing=told.get("AfState") == _AF_SCANNING,
            )
        except (ValueError, KeyError):
            self.stop()  # there is no mark by which to find the start of the next frame
            remedy = "rpicam-vid wrote something other than frames. Update rpicam-apps-lite."
            raise DeviceFault("camera", "garbled", remedy) from None

    def stop(self) -> str:
        self._unread.clear()
        return self._program.stop()

    def _failure(self, *, ended: bool) -> DeviceFault:
        said = self.stop().strip()
        if not ended:
            text = "The Camera Module sends no frames. Power off, and reseat its ribbon."
            return DeviceFault("camera", "mute", text)
        for words, (trouble, text) in _FAILURES.items():
            if words in said:
                return DeviceFault("camera", trouble, text)
        return DeviceFault("camera", "driver", f"rpicam-vid has ended. {said[-300:]}".strip())
