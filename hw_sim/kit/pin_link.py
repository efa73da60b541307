"""The Pi's pins, carried over a serial port. Only a test bench has this.

Each message is one byte: an operation in the top two bits, a level in the next, and then the pin's
place among the fields of `Pins`. The devices' end reports an input when it is set up or changes.

The last place stands for the lamps' wire. As an input it is high while that port works. A write to
it is followed by the wire's rate, a length, and that many bytes compressed by zlib.
"""

import os
import select
import struct
import threading
import time
import zlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import astuple

from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.pins import Gpio, Pins
from hw_sim.devices.lamps import MemoryWire
from hw_sim.devices.pins import SimPins

BAUD = 115200
PATIENCE = 5.0  # seconds for the devices' end to answer
_WRITE, _AS_OUTPUT, _AS_INPUT, _RELEASE = 0x00, 0x40, 0x80, 0xC0
_OPERATION, _HIGH, _PLACE = 0xC0, 0x20, 0x1F
_WIRE, _WIRE_HEADER = _PLACE, struct.Struct(">BII")


class LinkedPins:
    """The controller's end, with the API of RPi.GPIO. The pins in `real` stay on the `board`."""

    BCM, OUT, IN, PUD_UP = SimPins.BCM, SimPins.OUT, SimPins.IN, SimPins.PUD_UP

    def __init__(
        self, fd: int, pins: Pins, board: Gpio | None = None, real: Collection[int] = ()
    ) -> None:
        self.beam: Callable[[], bool] | None = None  # if set, read in place of the beam's pin
        self._fd, self._pins, self._board, self._real = fd, pins, board, real
        self._places = {pin: place for place, pin in enumerate(astuple(pins))}
        self._levels: dict[int, bool] = {}
        self._unsent = bytearray()
        self._lock = threading.Lock()  # the lamps have a thread of their own

    def setwarnings(self, on: bool) -> None:
        if self._board:
            self._board.setwarnings(on)

    def setmode(self, mode: int) -> None:
        if self._board:
            self._board.setmode(self._board.BCM)

    def setup(self, pin: int, direction: int, pull_up_down: int = 0, initial: int = 0) -> None:
        board = self._board if pin in self._real else None
        if board and direction == self.OUT:
            board.setup(pin, board.OUT, initial=initial)
        elif board:
            board.setup(pin, board.IN, pull_up_down=board.PUD_UP)
        elif direction == self.OUT:
            self._send(_AS_OUTPUT, pin, initial)
        else:
            self._send(_AS_INPUT, pin, pull_up_down == self.PUD_UP)
            end = time.monotonic() + PATIENCE
            while self._places[pin] not in self._levels:
                if not self._receive(max(0, end - time.monotonic())):
                    raise _lost()

    def input(self, pin: int) -> int:
        if self._board and pin in self._real:
            return self._board.input(pin)
        if self.beam and pin == self._pins.beam:
            return not self.beam()
        self._receive(0)
        return self._levels[self._places[pin]]

    def output(self, pin: int, level: int) -> None:
        if self._board and pin in self._real:
            self._board.output(pin, level)
        else:
            self._send(_WRITE, pin, level)

    def cleanup(self, pins: Sequence[int]) -> None:
        for pin in pins:
            if self._board and pin in self._real:
                self._board.cleanup([pin])
            else:
                self._send(_RELEASE, pin, 0)

    def ask_of_wire(self) -> None:
        self._put(bytes([_AS_INPUT | _WIRE]))

    def write_wire(self, data: bytes, rate: int) -> None:
        self._receive(0)
        if not self._levels.get(_WIRE, True):
            raise DeviceFault("lamps", "missing", "The simulated lamps' port has gone.")
        packed = zlib.compress(data)  # uncompressed, a strip's frame takes a tenth of a second
        self._put(_WIRE_HEADER.pack(_WRITE | _WIRE, rate, len(packed)) + packed)

    def _send(self, operation: int, pin: int, level: int) -> None:
        # Shifted bits show nothing until the latch, so they are held back and sent with it.
        shifting = operation == _WRITE and pin in (self._pins.lamp_data, self._pins.lamp_clock)
        self._put(bytes([operation | (_HIGH if level else 0) | self._places[pin]]), hold=shifting)

    def _put(self, message: bytes, hold: bool = False) -> None:
        with self._lock:
            self._unsent += message
            if not hold:
                try:
                    del self._unsent[: os.write(self._fd, self._unsent)]
                except OSError:
                    raise _lost() from None

    def _receive(self, timeout: float) -> bool:
        with self._lock:
            if not select.select([self._fd], [], [], timeout)[0]:
                return False
            try:
                # One report at a time, so that a short press is not lost behind its release.
                (report,) = os.read(self._fd, 1)
            except (OSError, ValueError):
                raise _lost() from None
            self._levels[report & _PLACE] = bool(report & _HIGH)
            return True


class LinkedWire:
    """The controller's end of the lamps' wire."""

    def __init__(self, link: LinkedPins) -> None:
        self._link = link
        self._rate = 0

    def open(self, rate: int) -> None:
        self._rate = rate
        self._link.ask_of_wire()

    def write(self, data: bytes) -> None:
        self._link.write_wire(data, self._rate)

    def close(self) -> None:
        pass


def _lost() -> DeviceFault:
    text = (
        "Nothing answers on the pins' serial port. Check its cable, and [link] in the bench file."
    )
    return DeviceFault("buttons", "missing", text)


class PinServer:
    """The devices' end of the link, which does to the simulated pins what the controller asks."""

    def __init__(self, pins: SimPins, fd: int, wire: MemoryWire | None = None) -> None:
        self._pins, self._fd, self._wire = pins, fd, wire
        self._unread = bytearray()
        self._numbers: tuple[int, ...] = astuple(Pins())
        self._reported: dict[int, int | None] = {}  # each input's level as last reported
        self._lock = threading.Lock()
        self._stopping = False
        pins.setmode(pins.BCM)
        self._thread = threading.Thread(target=self._serve, name="simulated pins", daemon=True)
        self._thread.start()

    def release(self) -> None:
        """Put every pin at rest, as when the Pi loses its power."""
        with self._lock:
            while select.select([self._fd], [], [], 0.02)[0] and os.read(self._fd, 4096):
                pass
            self._reported.clear()
            self._unread.clear()
            self._pins.cleanup()

    def close(self) -> None:
        self._stopping = True
        self._thread.join()

    def _serve(self) -> None:
        with suppress(OSError):  # the controller reports a port that has gone
            while not self._stopping:
                select.select([self._fd], [], [], 0.002)
                with self._lock:
                    if select.select([self._fd], [], [], 0)[0]:
                        self._unread += os.read(self._fd, 4096)
                        self._take_messages()
                    self._report()

    def _take_messages(self) -> None:
        unread = self._unread
        while unread:
            if unread[0] == _AS_INPUT | _WIRE:
                self._reported[unread.pop(0) & _PLACE] = None
            elif unread[0] != _WRITE | _WIRE:
                self._obey(unread.pop(0))
            elif not self._take_wire():
                return

    def _take_wire(self) -> bool:
        """Take one write to the lamps' wire. Returns False if only a part of it has arrived."""
        unread, start = self._unread, _WIRE_HEADER.size
        if len(unread) < start:
            return False
        _, rate, length = _WIRE_HEADER.unpack_from(unread)
        if len(unread) < start + length:
            return False
        data = zlib.decompress(unread[start : start + length])
        del unread[: start + length]
        if self._wire:
            with suppress(DeviceFault):  # `_report` tells the controller of the fault
                self._wire.open(rate)
                self._wire.write(data)
        return True

    def _level(self, place: int) -> int:
        if place == _WIRE:
            return self._wire is not None and not self._wire.faults
        return self._pins.input(self._numbers[place])

    def _obey(self, message: int) -> None:
        pins, operation, place = self._pins, message & _OPERATION, message & _PLACE
        pin, level = self._numbers[place], bool(message & _HIGH)
        self._reported.pop(place, None)
        if operation == _WRITE:
            pins.output(pin, level)
        elif operation == _AS_OUTPUT:
            pins.setup(pin, pins.OUT, initial=level)
        elif operation == _AS_INPUT:
            pins.setup(pin, pins.IN, pins.PUD_UP if level else pins.PUD_OFF)
            self._reported[place] = None
        else:
            pins.cleanup([pin])

    def _report(self) -> None:
        for place, reported in self._reported.items():
            if (level := self._level(place)) != reported:
                self._reported[place] = level
                os.write(self._fd, bytes([(_HIGH if level else 0) | place]))
