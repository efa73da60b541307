"""The Pi's `rpicam-vid`, on a simulated sensor.

Its options, defaults, output and error messages follow raspberrypi/rpicam-apps 1.12, in
core/options.cpp, core/rpicam_app.cpp and output/output.cpp. The metadata follows libcamera's
ipa_base.cpp and af.cpp. It accepts only the options that it acts on.
"""

import argparse
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from firmware_bridge.camera.images import Array
from firmware_bridge.clock import Clock
from hw_sim.devices.camera import SimCamera
from hw_sim.devices.uvc import APERTURE_PRIORITY, AUTO_PRIORITY, MANUAL, SHARP

_STARTING, _SCANNING = 0.8, 0.5  # seconds before the first frame, and for autofocus
_NEAREST = 15.0  # dioptres, of Camera Module 3
IN_FOCUS = 8.0  # dioptres
_BACKLOG = 8  # frames that wait for a late reader: two in the pipe, and six in the camera's buffers
_CHUNK = 300_000  # bytes. A read ends anywhere in a frame


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("rpicam-vid", allow_abbrev=False)
    for flag in "--nopreview", "--flush":
        parser.add_argument(flag, action="store_true")
    for name, default in {"camera": 0, "verbose": 1, "timeout": 5000, "shutter": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--width", type=int, default=640)
    parser.add_argument("--height", type=int, default=480)
    parser.add_argument("--framerate", type=float, default=30)
    parser.add_argument("--gain", type=float)
    parser.add_argument("--lens-position", type=float)
    parser.add_argument("--autofocus-mode", choices=("manual", "auto", "continuous"))
    parser.add_argument("--autofocus-range", choices=("normal", "macro", "full"))
    parser.add_argument("--denoise", choices=("auto", "off", "cdn_off", "cdn_fast", "cdn_hq"))
    # Without these options the real program writes H.264, JSON or nothing, and those are not
    # simulated.
    parser.add_argument("--codec", choices=["yuv420"], required=True)
    parser.add_argument("--output", choices=["-"], required=True)
    parser.add_argument("--metadata", choices=["-"], required=True)
    parser.add_argument("--metadata-format", choices=["txt"], required=True)
    return parser


class SimRpicam:
    """Stands in for the program. Its pictures, timing and faults come from a SimCamera."""

    def __init__(self, sensor: SimCamera, clock: Clock) -> None:
        self._sensor = sensor
        self._clock = clock
        self._running = False
        self._said = ""
        self._output = b""
        self._backlog: deque[float] = deque()  # when each waiting frame was taken

    def start(self, options: Sequence[str]) -> None:
        self._told = told = _parser().parse_args(options)
        sensor = self._sensor
        self._clock.sleep(_STARTING)
        if "camera_unplugged" in sensor.faults:
            self._said = "ERROR: *** no cameras available ***\n"
        elif told.camera:
            self._said = "ERROR: *** selected camera is not available ***\n"
        else:
            sensor.open()
            sensor.set(cv2.CAP_PROP_FPS, told.framerate)
            sensor.set_control(AUTO_PRIORITY, 0)  # the frame time is fixed
            sensor.set(cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL if told.shutter else APERTURE_PRIORITY)
            sensor.set(cv2.CAP_PROP_EXPOSURE, told.shutter / 100)
            self._running, self._began = True, self._clock.now()
            self._last: Array | None = None

    def read(self, seconds: float) -> bytes | None:
        timeout = self._told.timeout / 1000
        if not self._running or 0 < timeout < self._clock.now() - self._began:
            return b""
        if "camera_unplugged" in self._sensor.faults:
            self._said += "ERROR: Device timeout detected, attempting a restart!!!\n"
            self._clock.sleep(seconds)
            return None
        self._output = self._output or self._next_frame()
        data, self._output = self._output[:_CHUNK], self._output[_CHUNK:]
        return data

    def stop(self) -> str:
        said, self._said = self._said, ""
        self._running, self._output = False, b""
        self._backlog.clear()
        self._sensor.close()
        return said

    def _next_frame(self) -> bytes:
        sensor = self._sensor
        period = 1 / sensor.get(cv2.CAP_PROP_FPS)
        focus = self._focus()
        if not self._backlog:
            last = sensor.taken
            sensor.grab()
            missed = round((sensor.taken - last) / period) - 1 if self._last is not None else 0
            self._backlog += [last + n * period for n in range(1, min(missed, _BACKLOG) + 1)]
            self._backlog.append(sensor.taken)
        sensor.taken = self._backlog.popleft()
        frame = sensor.retrieve()
        if self._told.denoise != "off" and self._last is not None:
            frame = cv2.addWeighted(frame, 0.5, self._last, 0.5, 0)  # a Pi 5's temporal denoising
        self._last = frame
        metadata = {
            "SensorTimestamp": round(sensor.taken * 1e9),
            "ColourGains": "[ 1.900000, 1.700000 ]",
            "ScalerCrop": "(3, 0)/1450x1088",
            "FrameDuration": round(period * 1e6),
            "ExposureTime": round(sensor.shutter * 1e6),
            **focus,
        }
        lines = "".join(f"{name}={value}\n" for name, value in metadata.items())
        return _yuv420(frame, self._told.width, self._told.height) + f"{lines}\n".encode()

    def _focus(self) -> dict[str, object]:
        """Moves the lens, and gives its metadata."""
        told, sensor = self._told, self._sensor
        if not sensor.webcam.motor:
            return {}
        mode = told.autofocus_mode or ("continuous" if told.lens_position is None else "manual")
        sensor.autofocus = mode == "continuous"
        if mode == "manual":
            state, position = (
                0,
                min(1 if told.lens_position is None else told.lens_position, _NEAREST),
            )
        elif self._clock.now() < self._began + _SCANNING:
            state, position = 1, 1.0
        else:
            state, position = 2, IN_FOCUS
        sensor.lens = SHARP * position / IN_FOCUS
        return {"AfState": state, "LensPosition": f"{position:f}"}


def _yuv420(frame: Array, width: int, height: int) -> bytes:
    """In JPEG's colour space, with each row padded to 128 pixels as on a Pi 5."""
    stride = -(-width // 128) * 128
    blue, green, red = cv2.split(frame.astype(np.float32))
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    planes = (luma, 1), (128 + (blue - luma) / 1.772, 2), (128 + (red - luma) / 1.402, 2)
    return b"".join(
        np.pad(
            cv2.resize(cv2.convertScaleAbs(plane), (width // step, height // step)),
            ((0, 0), (0, (stride - width) // step)),
        ).tobytes()
        for plane, step in planes
    )
