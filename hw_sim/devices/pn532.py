"""A PN532: the commands that it obeys, and the UART that carries them."""

import re
from collections.abc import Callable
from math import inf

from hw_sim.devices.chip import SerialChip
from hw_sim.devices.shoe import SimCard
from hw_sim.trace.pn532 import Pn532Decoder

# Times, in seconds. They are assumed, unless a source is named.
ACK_DELAY = 0.0005
THINK = 0.0003
FIELD_ON = 0.005  # ISO 14443-3 gives a tag this long to power up
# With the field off for less than this, a halted tag stays halted. NXP's library waits as long.
TAG_RESET = 0.005
EMPTY_TRY = 0.001
SELECT = 0.0025  # for each tag

_ACK = b"\x00\x00\xff\x00\xff\x00"
_SYNTAX_ERROR = b"\x7f"
_BAUDS = (9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600, 1288000)
_TARGETS = {  # ATQA and SAK, and the ATS
    "card": (b"\x00\x44\x00", b""),
    "bank": (b"\x00\x04\x20", bytes.fromhex("0a 78 80 70 02 80 31 80 66 b0")),
    "phone": (b"\x00\x04\x60", bytes.fromhex("05 78 80 70 02")),
}

ISO_14443A_IDS = ".{8}|.{14}|.{20}", "4, 7 or 10 bytes of hex, such as 04a1b2c3d4e580"


class Core:
    """The chip behind either a UART or an ACR122U."""

    def __init__(self, tags: Callable[[float, float], list[SimCard]]) -> None:
        self._tags = tags
        self._field = False
        self._off_since = -inf
        self._retries = 0xFF
        self._rats = True
        self._listed: list[SimCard] = []
        self._halted: list[SimCard] = []
        self._registers = {b"\x63\x39": 0x26}  # its FIFO holds the request that no tag answered

    def obey(self, command: bytes, now: float) -> tuple[bytes | None, float]:
        """The reply, and when it is ready. The reply is None while the chip waits for a tag."""
        if len(command) < 2 or command[0] != 0xD4:
            return _SYNTAX_ERROR, now
        code, data = command[1], command[2:]
        now += THINK
        if code == 0x4A and len(data) >= 2 and data[0] in (1, 2):
            listing, now = self._list(data[0], data[1] == 0, now)
            return listing and b"\xd5\x4b" + listing, now
        answer = self._answer(code, data, now)
        return (_SYNTAX_ERROR if answer is None else bytes((0xD5, code + 1)) + answer), now

    def _answer(self, code: int, data: bytes, now: float) -> bytes | None:
        match code, len(data):
            case 0x32, size if size >= 2:  # RFConfiguration
                if data[0] == 1:
                    self._switch_field(bool(data[1] & 1), now)
                elif data[0] == 5 and size == 4:
                    self._retries = data[3]
                return b""
            case 0x00, size if size:  # Diagnose
                return data if data[0] == 0 else b"\x00"
            case 0x02, 0:  # GetFirmwareVersion
                return b"\x32\x01\x06\x07"
            case 0x06, size:  # ReadRegister
                return bytes(self._registers.get(data[i : i + 2], 0) for i in range(0, size, 2))
            case 0x08, size if size % 3 == 0:  # WriteRegister
                self._registers.update({data[i : i + 2]: data[i + 2] for i in range(0, size, 3)})
                return b""
            case 0x12, 1:  # SetParameters
                self._rats = bool(data[0] & 0x10)
                return b""
            case (0x10, 1) | (0x14, 1 | 2 | 3):  # SetSerialBaudRate, SAMConfiguration
                return b""
            case ((0x44 | 0x52), 1):  # InDeselect, InRelease
                self._halted += self._listed
                self._listed = []
                return b"\x00"
            case 0x16, 1 | 2:  # PowerDown
                self._switch_field(False, now)
                return b"\x00"
            case ((0x40 | 0x42), size) if size:  # an exchange with a tag, whose memory is not here
                return b"\x01"
        return None

    def _switch_field(self, on: bool, now: float) -> None:
        if self._field and not on:
            self._off_since, self._listed = now, []
        elif on and not self._field and now - self._off_since >= TAG_RESET:
            self._halted = []
        self._field = on

    def _list(self, most: int, type_a: bool, now: float) -> tuple[bytes | None, float]:
        if not self._field:
            self._switch_field(True, now)
            now += FIELD_ON
        present = self._tags(now, now + SELECT) if type_a else []
        if self._halted:
            self._halted = [card for card in self._halted if card in present]
            present = [card for card in present if card not in self._halted]
        self._listed = found = present[:most]
        if not found:
            if self._retries == 0xFF:
                return None, now + EMPTY_TRY
            return b"\x00", now + EMPTY_TRY * (1 + self._retries)
        if most == 2:  # it halts the first tag to look for a second
            self._halted.append(found[0])
            now += EMPTY_TRY
        listing = bytes([len(found)])
        for number, card in enumerate(found, 1):
            sense, ats = _TARGETS[card.kind]
            uid = bytes.fromhex(card.tag or "")
            if len(uid) != 7:
                sense = bytes((0, 0x04 if len(uid) == 4 else 0x84, sense[2] or 0x08))
            listing += bytes((number, *sense, len(uid))) + uid + (ats if self._rats else b"")
        return listing, now + SELECT * len(found)


class SimPn532(SerialChip):
    TAG_IDS = ISO_14443A_IDS
    DECODER = Pn532Decoder
    BAUD = 115200
    STOP_BITS = 1

    def reset(self) -> None:
        super().reset()
        self._core = Core(self.tags)
        self._asleep = True
        self._waiting: bytes | None = None
        self._next_baud: int | None = None

    @property
    def bauds(self) -> tuple[int, ...]:
        return *super().bauds, self._next_baud or self.baud

    @property
    def speaks_unasked(self) -> bool:
        return False  # it only finishes a command

    def advance(self, now: float) -> None:
        if self._waiting and not self.deaf:
            self._run(self._waiting, now)

    def parse(self, now: float) -> None:
        data = self.received
        if self._asleep:
            # The chip wakes only on a long preamble: 55 55, or a run of zeros before a frame.
            if not (preamble := re.search(b"\x55\x55|\0{8}", data)):
                self.received = data[-8:]
                return
            self._asleep, data = False, data[preamble.start() :]
        while (start := data.find(b"\x00\xff")) >= 0 and len(data) >= start + 4:
            head, first = data[start + 2 : start + 4], start + 4
            if head == b"\x00\xff":
                self._cancel(now)
            elif head == b"\xff\x00":  # NACK
                if self._last_reply:
                    self.send(self._last_reply, now)
            else:
                if head == b"\xff\xff":
                    head, first = data[first : first + 3], first + 3
                    if len(head) < 3:
                        break
                if sum(head) % 256 == 0:
                    last = first + int.from_bytes(head[:-1])
                    if len(data) <= last:
                        break
                    if sum(data[first : last + 1]) % 256 == 0:
                        self._command(data[first:last], now)
                    first = last + 1
            data = data[first:]
        self.received = data if start >= 0 else data[-1:]

    def _cancel(self, now: float) -> None:
        self._waiting = None
        while self.output and self.output[-1][0] > now + 0.003:  # what has not left yet
            self.output.pop()
        self._change_baud()

    def _change_baud(self) -> None:
        if self._next_baud:
            self.baud, self._next_baud = self._next_baud, None
            self.byte_time = 10 / self.baud

    def _command(self, command: bytes, now: float) -> None:
        self._change_baud()  # a pty can drop the host's ACK when the port is reopened
        if self.faults:
            self._send_stale(now)
        self.send(_ACK, now + ACK_DELAY)
        self._run(command, now + ACK_DELAY)
        if command[1:2] == b"\x10" and len(command) == 3 and command[2] < len(_BAUDS):
            self._next_baud = _BAUDS[command[2]]
        self._asleep = command[1:2] == b"\x16"

    def _run(self, command: bytes, now: float) -> None:
        reply, ready = self._core.obey(command, now)
        self._waiting = None if reply else command
        if reply:
            size = len(reply)
            if size < 256:
                head = bytes((size, -size % 256))
            else:
                head = b"\xff\xff" + size.to_bytes(2) + bytes([-sum(size.to_bytes(2)) % 256])
            self._last_reply = b"\x00\x00\xff" + head + reply + bytes((-sum(reply) % 256, 0))
            self.send(self._last_reply, ready)
