"""A stand-in for the RPi.GPIO module, with the reference build wired to its pins."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple
from typing import Annotated, ClassVar

from firmware_bridge.gpio.buttons import BUTTONS
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.settings import AnyCase, Section
from firmware_bridge.signals import Button

HISTORY = 4096


class WhichButton(Section):
    button: Annotated[Button, AnyCase] = "fold"


def bounces(down: bool) -> tuple[bool, ...]:
    """The levels that a worn switch passes through before it comes to rest."""
    return down, not down, down, not down


class SimPins:
    """The pins. They raise RPi.GPIO's errors, and refuse what would short or float a real pin.

    An output that is not set up rests where the build's resistors pull it: the lamps' enable
    high, the others low.
    """

    FAULTS = ("stuck-button",)
    AIMS: ClassVar = {"stuck-button": WhichButton}

    LOW = 0
    OUT, IN = 0, 1
    BCM = 11
    PUD_OFF, PUD_UP = 20, 22

    def __init__(self, pins: Pins) -> None:
        self.beam: Callable[[], bool] = lambda: False  # true while broken
        self.on_reader_power: Callable[[bool], None] = lambda on: None
        self.on_lamp_pin: Callable[[str, bool], None] = lambda name, high: None
        self.on_output: Callable[[str, int], None] | None = None  # called when any output changes
        self.on_button: Callable[[], None] = lambda: None
        self.faults: set[str] = set()
        self.buzzer_history: deque[bool] = deque(maxlen=HISTORY)
        self._pins = pins
        self._names = {pin: name for name, pin in asdict(pins).items()}
        self._numbered = False
        self._switches = {pins.beam, *(getattr(pins, button) for button in BUTTONS)}
        self._resting = {pin: pin == pins.lamp_enable for pin in astuple(pins)}
        self._levels = self._resting | dict.fromkeys(self._switches, True)
        self._outputs: set[int] = set()
        self._pulled_up: set[int] = set()

    # The table's side.

    def hold(self, button: Button, down: bool) -> None:
        self._levels[getattr(self._pins, button)] = not down
        self.on_button()

    def level(self, name: str) -> int:
        if name == "beam":
            return int(not self.beam())
        if self.faults and f"stuck-button {name}" in self.faults:
            return self.LOW
        return int(self._levels[getattr(self._pins, name)])

    # The Pi's side.

    def setwarnings(self, on: bool) -> None:
        pass

    def setmode(self, mode: int) -> None:
        if mode != self.BCM:
            raise ValueError("The table is wired by BCM numbers")
        self._numbered = True

    def setup(
        self, pin: int, direction: int, pull_up_down: int = PUD_OFF, initial: int = LOW
    ) -> None:
        if not self._numbered:
            raise RuntimeError("Please set pin numbering mode")
        if pin not in self._levels:
            raise ValueError(f"Nothing is wired to GPIO {pin}")
        if direction == self.IN:
            self._release(pin)
            if pull_up_down == self.PUD_UP and pin in self._switches:
                self._pulled_up.add(pin)
        elif pin in self._switches:
            raise RuntimeError(f"As an output, GPIO {pin} would be shorted to ground")
        elif pull_up_down != self.PUD_OFF:
            raise ValueError("pull_up_down parameter is not valid for outputs")
        else:
            self._outputs.add(pin)
            self.output(pin, initial)

    def input(self, pin: int) -> int:
        if pin not in self._pulled_up and pin not in self._outputs:
            raise RuntimeError(f"GPIO {pin} is not set up, or floats without its pull-up")
        return self.level(self._names[pin])

    def output(self, pin: int, level: int) -> None:
        if pin not in self._outputs:
            raise RuntimeError("The GPIO channel has not been set up as an OUTPUT")
        levels, high = self._levels, level != 0
        if levels[pin] is high:
            return
        levels[pin] = high
        if self.on_output:
            self.on_output(self._names[pin], int(high))
        if pin == self._pins.buzzer:
            self.buzzer_history.append(high)
        elif pin == self._pins.reader_power:
            self.on_reader_power(high)
        else:
            self.on_lamp_pin(self._names[pin], high)

    def cleanup(self, pins: Sequence[int] | None = None) -> None:
        for pin in self._levels if pins is None else pins:
            self._release(pin)

    def _release(self, pin: int) -> None:
        if pin in self._outputs:
            self.output(pin, self._resting[pin])
        self._outputs.discard(pin)
        self._pulled_up.discard(pin)
