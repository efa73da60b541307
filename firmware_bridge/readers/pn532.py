"""The PN532 on a UART, for ISO 14443A cards."""

from collections.abc import Callable, Sequence

from firmware_bridge.clock import Clock
from firmware_bridge.readers import pn532_codec as codec
from firmware_bridge.readers.faults import garbled, mute
from firmware_bridge.readers.kinds import ReaderKind
from firmware_bridge.readers.line import Line

BAUD = 115200
TIMEOUT = 0.1  # for the ACK, and again for the reply
QUIET = 0.005

_LIST_TWO = codec.frame(codec.LIST_TWO)
_FIELD_OFF = codec.frame(codec.FIELD_OFF)
# The field is certainly off while the chip sends its reply and receives the next command: 8 and 10
# bytes, up to their checksums. The time that the chip then takes to obey is unknown, so it counts
# as 0.
_OFF_ON_THE_WIRE = 18 * 10 / BAUD


class Pn532:
    def __init__(self, line: Line, clock: Clock) -> None:
        self._line = line
        self._clock = clock
        self._in_step = False
        self._halted = False

    def open(self) -> None:
        self._line.open(BAUD, 1)
        self._line.write(codec.WAKE)
        self._resynchronise()
        self._ask(codec.NORMAL_MODE, codec.WAKE + codec.frame(codec.NORMAL_MODE))
        if self._ask(codec.VERSION)[:1] != b"\x32":
            raise garbled()
        for command in codec.AUTOMATIC_RATS, codec.FEW_RETRIES:
            self._ask(command)
        self._reset_tags()
        self._in_step, self._halted = True, False

    def look(self) -> Sequence[str]:
        return self._poll(codec.playing_cards)

    def look_for_all(self) -> Sequence[str]:
        return self._poll(lambda listing: codec.every_card(listing, self._ask))

    def _poll(self, tags_of: Callable[[bytes], list[str]]) -> list[str]:
        if not self._in_step:
            self._resynchronise()
        self._in_step = False
        if self._halted:
            self._reset_tags()
        self._halted = True
        listing = self._ask(codec.LIST_TWO, _LIST_TWO)
        tags = tags_of(listing)
        self._in_step, self._halted = True, listing[0] > 0
        return tags

    def close(self) -> None:
        self._line.close()

    def _reset_tags(self) -> None:
        self._ask(codec.FIELD_OFF, _FIELD_OFF)
        self._clock.sleep(codec.TAG_RESET - _OFF_ON_THE_WIRE)

    def _resynchronise(self) -> None:
        """Cancel whatever the chip is doing, and let the line fall quiet."""
        self._line.write(codec.ACK)
        deadline = self._clock.now() + TIMEOUT
        while self._line.read(QUIET):
            if self._clock.now() > deadline:
                raise garbled()

    def _ask(self, command: bytes, framed: bytes | None = None) -> bytes:
        line, now = self._line, self._clock.now
        line.write(framed or codec.frame(command))
        deadline = now() + TIMEOUT
        data, acknowledged = b"", False
        while (wait := deadline - now()) > 0 and (more := line.read(wait)):
            body, data = codec.unframe(data + more)
            while body is not None:
                if acknowledged and body:
                    return codec.result(command, body)
                if not acknowledged and not body:  # a reply before the ACK is an old one
                    acknowledged, deadline = True, now() + TIMEOUT
                body, data = codec.unframe(data)
        raise garbled() if any(data) else mute()


KIND = ReaderKind(
    driver=lambda line, clock, settings: Pn532(line, clock),
    twin="hw_sim.devices.pn532:SimPn532",
    reads="A PN532 reads ISO 14443A tags, and not ISO 15693.",
    tags="ISO 14443A",
)
