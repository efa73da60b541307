"""An ACR122U, and a pyusb back end with it plugged in."""

import errno
from array import array
from collections.abc import Iterator
from types import SimpleNamespace

from usb.backend import IBackend
from usb.core import USBError, USBTimeoutError

from firmware_bridge.clock import Clock
from firmware_bridge.readers.pipe import UsbPipe
from hw_sim.devices.chip import Chip
from hw_sim.devices.pn532 import Core
from hw_sim.trace.acr122u import Acr122uDecoder

# Times, in seconds. FIRST_REPLY is reported of real readers. USB_FRAME is a full-speed frame, and
# the rest are assumed.
USB_FRAME = 0.001  # each way
RELAY = 0.001  # its microcontroller, between USB and the PN532
FIRST_REPLY = 1.0  # the first reply's delay after it is plugged in
GIVES_UP = 5.0  # how long it waits for a PN532 that has found no tag

_OK, _FAILED = b"\x90\x00", b"\x63\x00"


class SimAcr122u(Chip):
    FAULTS = (
        *Chip.FAULTS,
        "bare-header",  # one header with no data, then mute until it is reset
        "lagging-replies",  # each reply comes only after the next command, until it is reset
    )

    DECODER = Acr122uDecoder
    cold = True  # just plugged in, so that its first reply is slow

    def transport(self, clock: Clock) -> UsbPipe:
        return UsbPipe(backend=SimUsb(clock, self))

    def reset(self) -> None:
        super().reset()
        self.faults.discard("lagging-replies")
        self._core = Core(self.tags)
        self._received = self._lagging = b""

    def power(self, on: bool) -> None:
        """Do nothing: the reader is powered by USB, and not through the Pi's switch."""

    def receive(self, transfer: bytes, now: float) -> None:
        if self.deaf:
            return
        self._received += transfer
        if transfer and len(transfer) % 64 == 0:
            return  # only a short packet ends a message
        message, self._received = self._received, b""
        if len(message) < 10 or int.from_bytes(message[1:5], "little") != len(message) - 10:
            return
        now = max(
            now + USB_FRAME + self.cold * FIRST_REPLY, self.output[-1][0] if self.output else 0
        )
        self.cold = False
        data, now = (b"\x3b\x00", now) if message[0] == 0x62 else self._obey(message[10:], now)
        error = b"\x81" if data and message[6] % 2 else b"\xfe"
        reply = b"\x80" + len(data).to_bytes(4, "little") + message[5:7] + b"\x00" + error + b"\x00"
        self._send(reply + data, now + USB_FRAME)

    def _send(self, reply: bytes, at: float) -> None:
        faults = self.faults
        if "stale-reply" in faults and self._last_reply:
            faults.discard("stale-reply")
            self.output.append((at, self._last_reply))
        self._last_reply = reply
        if "bare-header" in faults:
            faults.discard("bare-header")
            faults.add("reader-mute")
            reply = reply[:10]
        elif "lagging-replies" in faults:
            reply, self._lagging = self._lagging, reply
        if reply:
            self.output.append((at, reply))

    def _obey(self, apdu: bytes, now: float) -> tuple[bytes, float]:
        match apdu[:3].hex():
            case "ff0000" if len(apdu) > 5 and apdu[4] == len(apdu) - 5:
                reply, ready = self._core.obey(apdu[5:], now + RELAY)
                if reply is None:
                    return b"", now + GIVES_UP
                if reply[0] != 0xD5:
                    return b"\x63\x7f", ready
                return reply + _OK, ready
            case "ff0048":
                return b"ACR122U215", now
            case "ff0051":
                return self._random.choice((_OK, b"\x90\x7f", b"\x7f")), now
            case "ff0040" | "ff0041" | "ff0052":  # its lamp, timeout and buzzer
                return _OK, now
        return _FAILED, now


class _Descriptor(SimpleNamespace):
    def __getattr__(self, name: str) -> int:
        return 0


class SimUsb(IBackend):  # type: ignore[misc]
    """A bus with these readers in sockets 1-1, 1-2 and so on, in simulated or real time."""

    def __init__(self, clock: Clock, *readers: SimAcr122u) -> None:
        self._clock = clock
        self._readers = readers
        self._kernel_holds = set(readers)  # pn533_usb takes each as it appears

    def enumerate_devices(self) -> Iterator[SimAcr122u]:
        for reader in self._readers:
            if "unplugged" in reader.faults:
                reader.cold = True
            else:
                yield reader

    def get_device_descriptor(self, reader: SimAcr122u) -> object:
        socket = (self._readers.index(reader) + 1,)
        return _Descriptor(
            idVendor=0x072F, idProduct=0x2200, bNumConfigurations=1, bus=1, port_numbers=socket
        )

    def get_configuration_descriptor(self, *_: object) -> object:
        return _Descriptor(bNumInterfaces=1, bConfigurationValue=1)

    def get_interface_descriptor(self, _: object, interface: int, setting: int, __: int) -> object:
        if interface or setting:
            raise IndexError
        return _Descriptor(bNumEndpoints=2, bInterfaceClass=0x0B)

    def get_endpoint_descriptor(self, _: object, endpoint: int, *__: int) -> object:
        address = (0x02, 0x82)[endpoint]
        return _Descriptor(bEndpointAddress=address, bmAttributes=2, wMaxPacketSize=64)

    def open_device(self, reader: SimAcr122u) -> SimAcr122u:
        return _plugged(reader)

    def close_device(self, reader: SimAcr122u) -> None:
        pass

    def get_configuration(self, reader: SimAcr122u) -> int:
        return 1

    def is_kernel_driver_active(self, reader: SimAcr122u, interface: int) -> bool:
        return reader in self._kernel_holds

    def detach_kernel_driver(self, reader: SimAcr122u, interface: int) -> None:
        self._kernel_holds.discard(reader)

    def claim_interface(self, reader: SimAcr122u, interface: int) -> None:
        if reader in self._kernel_holds:
            raise USBError("Resource busy", errno=errno.EBUSY)
        _plugged(reader)

    def release_interface(self, reader: SimAcr122u, interface: int) -> None:
        pass

    def reset_device(self, reader: SimAcr122u) -> None:
        _plugged(reader).reset()
        self._clock.sleep(0.05)

    def bulk_write(self, reader: SimAcr122u, _: int, __: int, data: "array[int]", ___: int) -> int:
        _plugged(reader).receive(data.tobytes(), self._clock.now())
        return len(data)

    def bulk_read(self, reader: SimAcr122u, _: int, __: int, into: "array[int]", ms: int) -> int:
        now = self._clock.now()
        if not _plugged(reader).output or reader.output[0][0] > now + ms / 1000:
            self._clock.sleep(ms / 1000)
            raise USBTimeoutError("Operation timed out", errno=errno.ETIMEDOUT)
        at, reply = reader.output.popleft()
        self._clock.sleep(max(at - now, 0))
        into[: len(reply)] = array("B", reply)
        return len(reply)


def _plugged(reader: SimAcr122u) -> SimAcr122u:
    if "unplugged" in reader.faults:
        reader.cold = True
        raise USBError("No such device", errno=errno.ENODEV)
    if "second-process" in reader.faults:
        raise USBError("Resource busy", errno=errno.EBUSY)
    return reader
