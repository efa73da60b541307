"""A Pi Camera Module: set for the shoe, and then held to what each frame's metadata shows."""

from math import inf

from firmware_bridge.camera.images import Array
from firmware_bridge.camera.needs import ASKED_RATE, Needs
from firmware_bridge.camera.rpicam import Capture, Program, Stream
from firmware_bridge.camera.source import FrameSource
from firmware_bridge.clock import Clock

# Seconds. An opening must end before the table calls its thread hung.
_TO_START, _TO_SETTLE, _TO_READ = 4.0, 3.0, 2.0
_FIRST_FRAMES = 8  # enough to time the rate by
# A frame that has waited for longer shows the past. It may even be torn, since rpicam-vid gives
# its buffer back to the camera before writing it out, and the camera refills it some frames later.
_MOST_WAIT = 2  # frame times


class PiCamera(FrameSource):
    def __init__(self, program: Program, number: int, clock: Clock, needs: Needs) -> None:
        super().__init__(clock, needs)
        self._stream = Stream(program, clock)
        self._number = number
        self._focusing = False
        self._least_delay = inf  # from sensor to us, including any offset between the two clocks

    def open(self) -> None:
        self._stream.start(self._options())
        self._intervals.clear()
        self._least_delay = inf
        self._fresh(_TO_START)
        end, frames = self._clock.now() + _TO_SETTLE, 0
        while (frames < _FIRST_FRAMES or self._focusing) and self._clock.now() < end:
            self.read()
            frames += 1
        self.focus_remedy = self.needs.focus_remedy(self.focus)
        if self.needs.focus is None and self.focus is not None:
            self.focus_remedy = (
                "The lens focuses anew at each start, on whatever is in view. If a card was in "
                f"its place just now, set shoe.focus = {self.focus:.1f}."
            )

    def read(self) -> Array:
        capture, prompt = self._fresh(_TO_READ)
        self._nominal, self._shutter_fault = 1 / capture.period, None
        if 0 < 1.5 * self.needs.shutter_ms < capture.shutter_ms:
            finding = f"keeps its shutter open for {capture.shutter_ms:g} ms"
            self._shutter_fault = self.needs.shutter_fault(finding)
        self.focus, self._focusing = capture.focus, capture.focusing
        frame = capture.frame()
        self._time(frame, capture.taken if prompt else None)
        return frame

    def close(self) -> None:
        self._stream.stop()

    def _options(self) -> list[str]:
        needs = self.needs
        # A Pi 5 would reduce noise by blending each frame with those before it.
        options = (
            f"--camera {self._number} --framerate {max(ASKED_RATE, needs.rate):g} --denoise off"
        )
        if needs.shutter_ms:
            # Left to itself, the gain would suit the empty shoe, and burn out a passing card.
            options += f" --shutter {round(1000 * needs.shutter_ms)} --gain 1"
        if needs.focus is None:
            options += " --autofocus-mode auto --autofocus-range full"  # one scan, at the start
        else:
            options += f" --autofocus-mode manual --lens-position {needs.focus:g}"
        return options.split()

    def _fresh(self, seconds: float) -> tuple[Capture, bool]:
        """The next frame that is not stale, and whether none had to be passed over."""
        deadline, prompt = self._clock.now() + seconds, True
        while True:
            capture = self._stream.next(deadline)
            delay = self._clock.now() - capture.taken
            self._least_delay = min(self._least_delay, delay)
            if delay - self._least_delay <= _MOST_WAIT * capture.period:
                return capture, prompt
            prompt = False
