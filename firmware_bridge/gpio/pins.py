"""Which pin does what, and the part of the RPi.GPIO API that drives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True, slots=True)
class Pins:
    """The BCM number of each pin.

    From reset until we start, the Pi pulls pins 0 to 8 up and the rest down. That is why the lamps'
    active-low enable has a low number, and the buzzer and the reader's power have high ones. The
    defaults leave I2C (0 to 3), SPI (7 to 11) and the UART (14, 15) free.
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
    """The part of RPi.GPIO that we use. We poll, as its edge detection fails from kernel 6.6."""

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
    """The GPIO library, already set to BCM numbers, and what is wired to each pin."""

    gpio: Gpio
    pins: Pins
