"""The readers, by their names in the settings."""

from collections.abc import Callable
from typing import Any

from firmware_bridge.clock import Clock
from firmware_bridge.reader import Reader
from firmware_bridge.readers.acr122u import Acr122u
from firmware_bridge.readers.cr95hf import Cr95hf
from firmware_bridge.readers.line import Line, SerialLine
from firmware_bridge.readers.pipe import Pipe, UsbPipe
from firmware_bridge.readers.pn532 import Pn532

# Each takes its transport: a Line or, for the ACR122U, a Pipe.
DRIVERS: dict[str, Callable[[Any, Clock], Reader]] = {
    "pn532": Pn532,
    "cr95hf": Cr95hf,
    "acr122u": Acr122u,
}


def make_transport(kind: str, port: str) -> Line | Pipe:
    """`port` is a serial port, or a USB path such as 1-1.2. A lone ACR122U needs none."""
    if kind == "acr122u":
        return UsbPipe("" if port.startswith("/") else port)
    return SerialLine(port)


def make_reader(kind: str, port: str, clock: Clock) -> Reader:
    """A driver on real hardware, not yet opened."""
    return DRIVERS[kind](make_transport(kind, port), clock)
