"""The readers, by their names in the settings."""

from collections.abc import Callable

from firmware_bridge.clock import Clock
from firmware_bridge.reader import Reader
from firmware_bridge.readers.acr122u import Acr122u
from firmware_bridge.readers.cr95hf import Cr95hf
from firmware_bridge.readers.line import Line, SerialLine
from firmware_bridge.readers.pipe import UsbPipe
from firmware_bridge.readers.pn532 import Pn532

SERIAL_READERS: dict[str, Callable[[Line, Clock], Reader]] = {"pn532": Pn532, "cr95hf": Cr95hf}


def make_reader(kind: str, port: str, clock: Clock) -> Reader:
    """A driver on real hardware, not yet opened.

    `port` is a serial port or, for an ACR122U, its USB path, which is empty if it is the only one.
    """
    if kind == "acr122u":
        return Acr122u(UsbPipe(port), clock)
    return SERIAL_READERS[kind](SerialLine(port), clock)
