"""A one-way wire to the lamps, and the two that a Pi has: SPI, and a serial port."""

import errno
from contextlib import suppress
from typing import Any, Protocol

from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers.line import SerialLine


class Wire(Protocol):
    """Every method but `close` raises DeviceFault when the port fails."""

    def open(self, rate: int) -> None:
        """Open the port, at so many bits a second."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class SpiWire:
    """MOSI and the clock, in mode 0, high bit first."""

    # The size of spidev's default buffer. A longer write is split, with a pause between pieces.
    LONGEST = 4096

    def __init__(self, path: str) -> None:
        self._path = path
        self._spi: Any = None

    def open(self, rate: int) -> None:
        self.close()
        try:
            import spidev
        except ImportError:
            text = "There is no SPI library. Install Doorcard with the extra [spi]."
            raise DeviceFault("lamps", "driver", text) from None
        try:
            self._spi = spidev.SpiDev()
            self._spi.open_path(self._path)
            self._spi.mode = 0
            self._spi.max_speed_hz = rate
        except OSError as error:
            raise self._fault(error.errno) from None

    def write(self, data: bytes) -> None:
        if self._spi is None:
            raise self._fault(None)
        try:
            self._spi.writebytes2(data)
        except OSError as error:
            raise self._fault(error.errno) from None

    def close(self) -> None:
        if self._spi is not None:
            with suppress(OSError):
                self._spi.close()
        self._spi = None

    def _fault(self, code: int | None) -> DeviceFault:
        self.close()
        if code in (errno.EACCES, errno.EPERM):
            text = f"No permission to open {self._path}. Add this user to the group spi."
            return DeviceFault("lamps", "denied", text)
        text = (
            f"There is no SPI port at {self._path}. Turn it on with "
            "`sudo raspi-config nonint do_spi 0`, and reboot."
        )
        return DeviceFault("lamps", "missing", text)


class SerialWire:
    """A serial port at 8N1."""

    def __init__(self, path: str) -> None:
        self._line = SerialLine(path, "lamps")
        self.write, self.close = self._line.write, self._line.close

    def open(self, rate: int) -> None:
        self._line.open(rate, 1)
