"""Everything on the Pi's pins: seat lamps, buzzer, buttons, the beam and the reader's power."""

import math
import threading
from collections.abc import Sequence
from dataclasses import astuple
from enum import Enum
from itertools import accumulate
from typing import Literal

from firmware_bridge.clock import Clock
from firmware_bridge.gpio.buttons import BUTTONS, Buttons
from firmware_bridge.gpio.pins import Gpio, Pins
from firmware_bridge.signals import Button, Signal

__all__ = ["LAMPS", "Lamp", "Panel", "Pins", "Sound"]

LAMPS = 24  # three a seat, from seat 1
BEAT = 0.2  # seconds. Every beat latches afresh, which also undoes a shock of static.
BAR = 6  # beats
SCAN = 0.0039  # seconds between looks at the buttons: every second tick

Sound = Literal["refused", "alarm", "notice"]
# Seconds on, off, on, ...
SOUNDS: dict[Sound, tuple[float, ...]] = {
    "notice": (0.06,),
    "refused": (0.08, 0.06, 0.08),
    "alarm": (0.35, 0.1, 0.35, 0.1, 0.35),
}


class Lamp(tuple[int, ...], Enum):
    """Each is one bar. All lamps keep one time, so none can flash faster."""

    OFF = (0, 0, 0, 0, 0, 0)
    ON = (1, 1, 1, 1, 1, 1)
    SLOW = (1, 1, 1, 1, 0, 0)
    FAST = (1, 0, 1, 0, 1, 0)  # two and a half flashes a second


_BLINKS = (Lamp.SLOW, Lamp.FAST)


class Panel:
    """Any thread may call any method. Once closed, it leaves the pins alone."""

    def __init__(self, gpio: Gpio, pins: Pins, clock: Clock) -> None:
        self._gpio = gpio
        self._pins = pins
        self._clock = clock
        self._lock = threading.Lock()
        self._closed = False
        self._lamps = (Lamp.OFF,) * LAMPS
        self._lit = [0] * LAMPS
        self._beat = 0
        self._next_scan = -math.inf
        self._sound: Sound | None = None
        self._toggles: list[float] = []  # when the buzzer is to change, latest first
        self._button_pins = [getattr(pins, button) for button in BUTTONS]

        gpio.setwarnings(False)  # a killed run leaves its pins set up
        gpio.setmode(gpio.BCM)
        gpio.setup(pins.lamp_enable, gpio.OUT, initial=1)  # the registers wake holding noise
        for pin in (pins.lamp_data, pins.lamp_clock, pins.lamp_latch, pins.buzzer):
            gpio.setup(pin, gpio.OUT, initial=0)
        gpio.setup(pins.reader_power, gpio.OUT, initial=1)
        for pin in (pins.beam, *self._button_pins):
            gpio.setup(pin, gpio.IN, pull_up_down=gpio.PUD_UP)
        self._latch()
        gpio.output(pins.lamp_enable, 0)
        self._buttons = Buttons(self._button_levels(), clock.now())

    def beam_broken(self) -> bool:
        with self._lock:
            return not (self._closed or self._gpio.input(self._pins.beam))

    def held(self) -> list[Button]:
        """The buttons that were down at the last tick."""
        with self._lock:
            return self._buttons.held

    def power_reader(self, on: bool) -> None:
        with self._lock:
            if not self._closed:
                self._gpio.output(self._pins.reader_power, on)

    def show(self, lamps: Sequence[Lamp]) -> None:
        if len(lamps) != LAMPS:
            raise ValueError(f"there are {LAMPS} lamps, not {len(lamps)}")
        with self._lock:
            if not self._closed and tuple(lamps) != self._lamps:
                for i, (old, new) in enumerate(zip(self._lamps, lamps, strict=True)):
                    # From one blink to the other it waits for the beat, or it would add a flash.
                    if new is not old and not (old in _BLINKS and new in _BLINKS):
                        self._lit[i] = new[self._beat]
                self._lamps = tuple(lamps)
                self._latch()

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
        """Call every 2 ms or so."""
        now = self._clock.now()
        if now < self._next_scan:
            return []
        self._next_scan = now + SCAN
        with self._lock:
            if self._closed:
                return []
            if (beat := int(now / BEAT) % BAR) != self._beat:
                self._beat = beat
                self._lit = [lamp[beat] for lamp in self._lamps]
                self._latch()
            while self._toggles and now >= self._toggles[-1]:
                self._toggles.pop()
                self._gpio.output(self._pins.buzzer, len(self._toggles) % 2)
            return self._buttons.scan(self._button_levels(), now)

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._gpio.output(self._pins.lamp_enable, 1)
            self._gpio.output(self._pins.buzzer, 0)
            self._gpio.output(self._pins.reader_power, 0)
            self._lit = [0] * LAMPS
            self._latch()  # dark even if the enable line floats
            self._gpio.cleanup(astuple(self._pins))

    def _button_levels(self) -> list[int]:
        return list(map(self._gpio.input, self._button_pins))

    def _latch(self) -> None:
        output, data, clock = self._gpio.output, self._pins.lamp_data, self._pins.lamp_clock
        level = None
        for lit in reversed(self._lit):  # the first bit in goes furthest down the chain
            if lit != level:
                level = lit
                output(data, level)
            output(clock, 1)
            output(clock, 0)
        output(self._pins.lamp_latch, 1)
        output(self._pins.lamp_latch, 0)
