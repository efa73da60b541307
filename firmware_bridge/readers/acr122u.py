"""The ACR122U on USB, for ISO 14443A cards."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from firmware_bridge.clock import Clock
from firmware_bridge.files import text_of
from firmware_bridge.readers import acr122u_codec as codec
from firmware_bridge.readers import pn532_codec as chip
from firmware_bridge.readers.faults import garbled, mute
from firmware_bridge.readers.kinds import ReaderKind
from firmware_bridge.readers.pipe import PRODUCT, VENDOR, Pipe, UsbPipe

TIMEOUT = 0.2
FIRST_TIMEOUT = 1.3  # its first reply can take a second


class Acr122u:
    def __init__(self, pipe: Pipe, clock: Clock) -> None:
        self._pipe = pipe
        self._clock = clock
        self._sequence = 0
        self._halted = False
        self._known: list[str] = []

    def open(self) -> None:
        self._pipe.open()
        for _ in range(8):  # discard replies that an earlier program left unread
            if not self._pipe.read(0.005):
                break
        self._send(codec.POWER_ON, b"", FIRST_TIMEOUT)
        if not self._send(codec.TRANSFER, codec.VERSION, FIRST_TIMEOUT).startswith(b"ACR122"):
            raise garbled()
        for command in codec.STOP_POLLING, codec.NO_BEEP:
            self._send(codec.TRANSFER, command)  # the replies vary by firmware, so ignore them
        for command in chip.FEW_RETRIES, chip.AUTOMATIC_RATS:
            self._ask(command)
        self._reset_tags()
        self._halted, self._known = False, []

    def look(self) -> Sequence[str]:
        tags = self._list(chip.playing_cards)
        if any(tag not in self._known for tag in tags):
            # A new id is read twice, because no checksum covers it inside the reader, and a deck's
            # ids may differ by only one byte.
            tags = [
                tag for tag in self._list(chip.playing_cards) if tag in tags or tag in self._known
            ]
        self._known = tags
        return tags

    def look_for_all(self) -> Sequence[str]:
        # A new id is not read twice here, since a sighting takes three looks that agree.
        return self._list(lambda listing: chip.every_card(listing, self._ask))

    def close(self) -> None:
        self._pipe.close()

    def _list(self, tags_of: Callable[[bytes], list[str]]) -> list[str]:
        if self._halted:
            self._reset_tags()
        self._halted = True
        listing = self._ask(chip.LIST_TWO)
        tags = tags_of(listing)
        self._halted = listing[0] > 0
        return tags

    def _reset_tags(self) -> None:
        self._ask(chip.FIELD_OFF)
        self._clock.sleep(chip.TAG_RESET)

    def _ask(self, command: bytes) -> bytes:
        reply = self._send(codec.TRANSFER, codec.to_chip(command))
        if len(reply) == 2 and reply[0] == codec.MORE:
            reply = self._send(codec.TRANSFER, codec.fetch(reply[1]))
        if not reply:
            raise mute()  # the reader's own timeout
        if not reply.endswith(codec.OK):
            raise garbled()
        return chip.result(command, reply[:-2])

    def _send(self, kind: int, data: bytes, timeout: float = TIMEOUT) -> bytes:
        self._sequence = (self._sequence + 1) % 256
        self._pipe.write(codec.message(kind, self._sequence, data))
        deadline = self._clock.now() + timeout
        heard = False
        while (wait := deadline - self._clock.now()) > 0 and (transfer := self._pipe.read(wait)):
            heard, reply = True, codec.reply(transfer)
            if reply.sequence == self._sequence and reply.final:  # skip late replies
                return reply.data
        raise garbled() if heard else mute()


def _conflicts(root: Path) -> Iterator[str]:
    if any(root.glob("sys/bus/usb/drivers/pn533_usb/*:*")):
        yield (
            "The kernel's pn533_usb holds the reader. Run `sudo modprobe -r pn533_usb`; "
            "install.sh in the folder `doorcard deploy-files` keeps it out for good."
        )
    if any(text_of(name).strip() == "pcscd" for name in root.glob("proc/[0-9]*/comm")):
        yield (
            "pcscd is running, and claims card readers. Stop it with "
            "`sudo systemctl mask --now pcscd.socket pcscd.service`."
        )


def _plugged_in(root: Path) -> Iterator[str]:
    for device in sorted(root.glob("sys/bus/usb/devices/*")):
        ids = [text_of(device / name).strip() for name in ("idVendor", "idProduct")]
        if ids == [f"{VENDOR:04x}", f"{PRODUCT:04x}"]:
            yield device.name


KIND = ReaderKind(
    driver=lambda pipe, clock, settings: Acr122u(pipe, clock),
    twin="hw_sim.devices.acr122u:SimAcr122u",
    transport=lambda settings: UsbPipe(settings.usb_path or ""),
    address="usb_path",
    switched=False,
    reads="An ACR122U reads ISO 14443A tags, and not ISO 15693.",
    tags="ISO 14443A",
    conflicts=_conflicts,
    plugged_in=_plugged_in,
)
