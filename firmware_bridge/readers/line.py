"""The interface of a serial line, and its implementation with pyserial."""

import errno
import os
import select
import termios
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import serial
from serial.tools import list_ports

from firmware_bridge.errors import Device, DeviceFault

# SerialException is an OSError, and termios.error is not.
_UNPLUGGED = (OSError, termios.error)
_FULL = 0.2  # seconds to wait for a full port to take a byte


class Line(Protocol):
    """Every method but `close` raises DeviceFault when the port fails."""

    def open(self, baud: int, stop_bits: int) -> None:
        """Open the port, unless it is open. A port that fails closes itself."""

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Whatever has arrived, as soon as anything has. Empty after the timeout."""

    def close(self) -> None: ...


class SerialLine:
    def __init__(self, path: str, device: Device = "reader") -> None:
        self._path, self._device = path, device
        self._port: serial.Serial | None = None
        self._adapter: tuple[object, ...] | None = None

    def open(self, baud: int, stop_bits: int) -> None:
        if self._port:
            return
        path = self._find()
        try:
            self._port = serial.Serial(
                path, baud, stopbits=stop_bits, timeout=0, write_timeout=0, exclusive=True
            )
        except _UNPLUGGED as error:
            raise self._fault(error) from None

    def _find(self) -> str:
        """The port's name now. A USB adapter may come back under another, in the same socket."""
        try:
            ports = list_ports.comports()
        except (OSError, TypeError, ValueError):  # a device went away while pyserial listed it
            raise self._fault(None) from None
        adapters: dict[tuple[object, ...], str] = {
            (port.vid, port.pid, port.serial_number, port.location): port.device
            for port in ports
            if port.vid is not None
        }
        if self._adapter is None:
            device = os.path.realpath(self._path)
            self._adapter = next((key for key, name in adapters.items() if name == device), None)
            return self._path
        if self._adapter in adapters:
            return adapters[self._adapter]
        if Path(self._path).is_symlink():  # udev's link follows the adapter to any socket
            return self._path
        # The adapter has gone, and its old name may be another device's by now.
        raise self._fault(None)

    def write(self, data: bytes) -> None:
        port = self._opened()
        try:
            # We time this ourselves: pyserial's timeout also fails a finished write if this thread
            # was delayed.
            while data:
                if not select.select([], [port], [], _FULL)[1]:
                    raise TimeoutError
                data = data[port.write(data) :]
        except _UNPLUGGED as error:
            raise self._fault(error) from None

    def read(self, timeout: float) -> bytes:
        port = self._opened()
        try:
            # Changing pyserial's own timeout would reconfigure the port on every read.
            return port.read(1024) if select.select([port], [], [], timeout)[0] else b""
        except _UNPLUGGED as error:
            raise self._fault(error) from None

    def close(self) -> None:
        if self._port:
            with suppress(*_UNPLUGGED):
                self._port.close()
        self._port = None

    def _opened(self) -> serial.Serial:
        if self._port is None:
            raise self._fault(None)
        return self._port

    def _fault(self, error: Exception | None) -> DeviceFault:
        self.close()
        code = getattr(error, "errno", None)
        if code in (errno.EACCES, errno.EPERM):
            text = f"No permission to open {self._path}. Add this user to the dialout group."
            return DeviceFault(self._device, "denied", text)
        if code in (errno.EBUSY, errno.EAGAIN):
            text = f"Another program holds {self._path}. Stop it: `fuser {self._path}` names it."
            return DeviceFault(self._device, "busy", text)
        what = "reader" if self._device == "reader" else "device"
        text = f"There is no {what} at {self._path}. Check its cable, and the port in the settings."
        return DeviceFault(self._device, "missing", text)
