"""The interface of an ACR122U's two bulk endpoints, and its implementation with pyusb."""

import errno
from contextlib import suppress
from math import ceil
from typing import Any, Protocol

import usb.core
import usb.util

from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers.faults import mute

VENDOR, PRODUCT = 0x072F, 0x2200
_OUT, _IN, _PACKET = 0x02, 0x82, 64


class Pipe(Protocol):
    """Every method but `close` raises DeviceFault when the device fails."""

    def open(self) -> None:
        """Claim the device, and reset it."""

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """One transfer. Empty after the timeout."""

    def close(self) -> None: ...


class UsbPipe:
    def __init__(self, socket: str = "", backend: object = None) -> None:
        """These readers have no serial number, so `socket`, such as 1-1.2, tells two apart."""
        self._socket = socket
        self._backend = backend
        self._device: Any = None

    def open(self) -> None:
        self.close()
        try:
            self._device = self._find()
            self._claim()  # claim first, so as never to reset it under another program
            self._device.reset()
            self._claim()
        except usb.core.USBError as error:
            raise _fault(error.errno) from None

    def _find(self) -> Any:
        try:
            found = usb.core.find(True, self._backend, idVendor=VENDOR, idProduct=PRODUCT)
        except usb.core.NoBackendError:
            text = "libusb is not installed. Run: sudo apt install libusb-1.0-0"
            raise DeviceFault("reader", "missing", text) from None
        devices = {f"{d.bus}-{'.'.join(map(str, d.port_numbers or ()))}": d for d in found}
        if self._socket in devices:
            return devices[self._socket]
        if not devices:
            raise _fault(errno.ENODEV)
        if len(devices) == 1 and not self._socket:
            return devices.popitem()[1]
        sockets = " or ".join(sorted(devices))
        text = f"Set usb_path in the settings to the socket of the shoe's ACR122U: {sockets}."
        if self._socket:
            text = f"There is no ACR122U in the socket {self._socket}, but only in {sockets}."
        raise DeviceFault("reader", "missing", text)

    def _claim(self) -> None:
        if self._device.is_kernel_driver_active(0):
            self._device.detach_kernel_driver(0)
        usb.util.claim_interface(self._device, 0)

    def write(self, data: bytes) -> None:
        device = self._opened()
        try:
            device.write(_OUT, data, 200)
            if len(data) % _PACKET == 0:
                device.write(_OUT, b"", 200)
        except usb.core.USBError as error:
            raise _fault(error.errno) from None

    def read(self, timeout: float) -> bytes:
        try:
            # To libusb a timeout of 0 is for ever.
            return bytes(self._opened().read(_IN, 5 * _PACKET, max(ceil(timeout * 1000), 1)))
        except usb.core.USBTimeoutError:
            return b""
        except usb.core.USBError as error:
            raise _fault(error.errno) from None

    def close(self) -> None:
        if self._device is not None:
            with suppress(usb.core.USBError):
                usb.util.dispose_resources(self._device)
        self._device = None

    def _opened(self) -> Any:
        if self._device is None:
            raise _fault(errno.ENODEV)
        return self._device


def _fault(code: int | None) -> DeviceFault:
    if code in (errno.EACCES, errno.EPERM):
        text = "No permission to open the ACR122U. Install the udev rules, and plug it in again."
        return DeviceFault("reader", "denied", text)
    if code == errno.EBUSY:
        text = (
            "Another program holds the ACR122U, most often pcscd or the kernel's pn533_usb. Run: "
            "sudo systemctl mask --now pcscd.socket pcscd; sudo modprobe -r pn533_usb"
        )
        return DeviceFault("reader", "busy", text)
    if code in (errno.ENODEV, errno.ENOENT):
        return DeviceFault("reader", "missing", "No ACR122U is plugged in. Check its cable.")
    return mute()
