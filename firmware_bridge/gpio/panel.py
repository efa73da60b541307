"""Drives every pin but the lamps': the buzzer, the buttons, the beam and the reader's power."""

import math
import threading
from itertools import accumulate
from typing import Literal

from firmware_bridge.clock import Clock
from firmware_bridge.gpio.buttons import BUTTONS, Buttons
from firmware_bridge.gpio.pins import Gpio, Header, Pins
from firmware_bridge.signals import Button, Signal

SCAN = 0.0039  # seconds between looks at the buttons: every second tick

Sound = Literal["refused", "alarm", "notice"]
# Seconds on, off, on, ...
SOUNDS: dict[Sound, tuple[float, ...]] = {
    "notice": (0.06,),
    "refused": (0.08, 0.06, 0.08),
    "alarm": (0.35, 0.1, 0.35, 0.1, 0.35),
}


class Panel:
    """The pins, safe to use from any thread. Once closed, the panel leaves them alone."""

    def __init__(self, gpio: Gpio, pins: Pins, clock: Clock) -> None:
        self.header = Header(gpio, pins)
        self._gpio = gpio
        self._pins = pins
        self._clock = clock
        self._lock = threading.Lock()
        self._closed = False
        self._next_scan = -math.inf
        self._sound: Sound | None = None
        self._toggles: list[float] = []  # when the buzzer is to change, latest first
        self._button_pins = [getattr(pins, button) for button in BUTTONS]

        gpio.setwarnings(False)  # a killed run leaves its pins set up
        gpio.setmode(gpio.BCM)
        gpio.setup(pins.buzzer, gpio.OUT, initial=0)
        gpio.setup(pins.reader_power, gpio.OUT, initial=1)
        for pin in (pins.beam, *self._button_pins):
            gpio.setup(pin, gpio.IN, pull_up_down=gpio.PUD_UP)
        self._buttons = Buttons(self._button_levels(), clock.now())

    def beam_broken(self) -> bool:
        with self._lock:
            return not (self._closed or self._gpio.input(self._pins.beam))

    def held(self) -> list[Button]:
        """The buttons that were down at the last tick."""
        with self._lock:
            return self._buttons.held

    @property
    def due(self) -> float:
        """When a tick next has something to do, if no button moves."""
        with self._lock:
            return max(self._next_scan, min([self._buttons.due, *self._toggles[-1:]]))

    def power_reader(self, on: bool) -> None:
        with self._lock:
            if not self._closed:
                self._gpio.output(self._pins.reader_power, on)

    def sound(self, name: Sound) -> None:
        """Start a sound. It cuts short any other but an alarm."""
        with self._lock:
            if self._closed or (self._toggles and self._sound == "alarm"):
                return
            now = self._clock.now()
            self._sound = name
            self._toggles = [now + after for after in accumulate(SOUNDS[name])][::-1]
            self._gpio.output(self._pins.buzzer, 1)

    def tick(self) -> list[Signal]:
        """Scan the buttons and run the buzzer. Call this about every 2 ms."""
        now = self._clock.now()
        if now < self._next_scan:
            return []
        self._next_scan = now + SCAN
        with self._lock:
            if self._closed:
                return []
            while self._toggles and now >= self._toggles[-1]:
                self._toggles.pop()
                self._gpio.output(self._pins.buzzer, len(self._toggles) % 2)
            return self._buttons.scan(self._button_levels(), now)

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            pins = self._pins
            self._gpio.output(pins.buzzer, 0)
            self._gpio.output(pins.reader_power, 0)
            self._gpio.cleanup([pins.buzzer, pins.reader_power, pins.beam, *self._button_pins])

    def _button_levels(self) -> list[int]:
        return list(map(self._gpio.input, self._button_pins))
