"""Taps at the Pi's side of a device. Each passes everything through, and notes what passed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.pins import Gpio
from firmware_bridge.lamps.wires import Wire
from firmware_bridge.reader import Reader
from firmware_bridge.signals import Sighting, Signal

T = TypeVar("T")
Note = Callable[[str, Any], None]  # what happened just now, and its value


class TappedTransport:
    """A Line or a Pipe that notes its traffic."""

    def __init__(self, transport: Any, note: Note) -> None:
        self._transport = transport
        self._note = note
        self.close = transport.close

    def open(self, *settings: int) -> None:
        self._try(self._transport.open, *settings)
        self._note("opened", settings)

    def write(self, data: bytes) -> None:
        self._try(self._transport.write, data)
        self._note("sent", data.hex())

    def read(self, timeout: float) -> bytes:
        data: bytes = self._try(self._transport.read, timeout)
        self._note("received", data.hex())
        return data

    def _try(self, call: Callable[..., T], *arguments: object) -> T:
        try:
            return call(*arguments)
        except DeviceFault as fault:
            self._note("failed", fault.trouble)
            raise


class TappedReader:
    """A driver that notes each call's outcome: tags, a trouble, or None for a good `open`."""

    def __init__(self, reader: Reader, note: Note) -> None:
        self._reader = reader
        self._note = note

    def open(self) -> None:
        self._call("open", self._reader.open)

    def look(self) -> Sequence[str]:
        return self._call("look", self._reader.look)

    def close(self) -> None:
        self._reader.close()

    def __getattr__(self, name: str) -> Any:
        """Pass on the further attributes that a camera has."""
        return getattr(self._reader, name)

    def _call(self, name: str, call: Callable[[], T]) -> T:
        self._note(name, None)
        try:
            outcome = call()
        except DeviceFault as fault:
            self._note("outcome", fault.trouble)
            raise
        self._note("outcome", list(outcome) if isinstance(outcome, Sequence) else None)
        return outcome


def tapped_transport(transport: Any, note: Note | None) -> Any:
    return TappedTransport(transport, note) if note else transport


def tapped_reader(reader: Reader, note: Note | None) -> Reader:
    return TappedReader(reader, note) if note else reader


def at_spot(spot: int, note: Note | None) -> Note | None:
    """The note for a seat reader's taps, which keeps their events apart from the shoe's."""
    return (lambda what, value: note("spot", (spot, what, value))) if note else None


def tapped_sightings(emit: Callable[[Signal], None], note: Note | None) -> Callable[[Signal], None]:
    def tapped(signal: Signal) -> None:
        if note and isinstance(signal, Sighting):
            note("sighting", (signal.identity, sorted(signal.spots)))
        emit(signal)

    return tapped if note else emit


class TappedWire:
    """The lamps' wire, noting each write."""

    def __init__(self, wire: Wire, note: Note) -> None:
        self._wire, self._note, self._rate = wire, note, 0
        self.close = wire.close

    def open(self, rate: int) -> None:
        self._wire.open(rate)
        self._rate = rate

    def write(self, data: bytes) -> None:
        self._note("lamp_bytes", (data.hex(), self._rate))  # before the write, which blocks
        self._wire.write(data)


class TappedGpio:
    """Notes the pins that have `names`: each output as it is set, and each input as it is read."""

    def __init__(self, gpio: Gpio, names: Mapping[int, str], note: Note) -> None:
        self.BCM, self.IN, self.OUT, self.PUD_UP = gpio.BCM, gpio.IN, gpio.OUT, gpio.PUD_UP
        self.setwarnings, self.setmode, self.cleanup = gpio.setwarnings, gpio.setmode, gpio.cleanup
        self._gpio, self._names, self._note = gpio, names, note
        self._levels: dict[int, int] = {}

    def setup(self, pin: int, direction: int, /, **how: int) -> None:
        self._gpio.setup(pin, direction, **how)
        if "initial" in how:
            self._found(pin, how["initial"])

    def input(self, pin: int, /) -> int:
        level = self._gpio.input(pin)
        self._found(pin, level)
        return level

    def output(self, pin: int, level: int, /) -> None:
        self._gpio.output(pin, level)
        self._found(pin, level)

    def _found(self, pin: int, level: int) -> None:
        if pin in self._names and self._levels.get(pin) != level:
            self._levels[pin] = level
            self._note("pin", (self._names[pin], int(level)))
