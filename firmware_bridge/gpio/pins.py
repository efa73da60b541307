"""Which pin does what, and the part of the RPi.GPIO API that drives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True, slots=True)
class Pins:
    """BCM numbers.

    From reset until we start, the Pi pulls 0 to 8 up and the rest down. So the lamps' active-low
    enable has a low number, and the buzzer and the reader's power have high ones. The defaults
    leave I2C (0 to 3), SPI (7 to 11) and the UART (14, 15) free.
    """

    lamp_data: int = 17
    lamp_clock: int = 27
    lamp_latch: int = 22
    lamp_enable: int = 5
    buzzer: int = 24
    reader_power: int = 23
    beam: int = 25
    fold: int = 13
    call: int = 19
    bet: int = 26
    undo: int = 16
    next: int = 20


class Gpio(Protocol):
    """Edge detection is left out: RPi.GPIO's fails from kernel 6.6, and polling works on all."""

    BCM: int
    IN: int
    OUT: int
    PUD_UP: int

    def setwarnings(self, on: bool, /) -> None: ...

    def setmode(self, mode: int, /) -> None: ...

    def setup(
        self, pin: int, direction: int, /, pull_up_down: int = ..., initial: int = ...
    ) -> None: ...

    def input(self, pin: int, /) -> int: ...

    def output(self, pin: int, level: int, /) -> None: ...

    def cleanup(self, pins: Sequence[int], /) -> None: ...


class Header(NamedTuple):
    """The Pi's pins, numbered by BCM already, and what is wired to each."""

    gpio: Gpio
    pins: Pins
