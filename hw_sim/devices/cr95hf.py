"""A CR95HF on its UART, with ISO 15693 tags before it."""

import binascii
from functools import lru_cache

from hw_sim.devices.chip import SerialChip
from hw_sim.trace.cr95hf import Cr95hfDecoder

# Times, in seconds. WAKE is the datasheet's, and the rest are estimates.
WAKE = 0.010
THINK = 0.0002
REQUEST = 0.0017  # five bytes at 26 kbit/s
ANSWER = 0.0043  # the tag's turn-round, and twelve bytes
NO_ANSWER = 0.001

_MIRROR = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


@lru_cache(maxsize=256)
def _answer(tag: str) -> bytes:
    body = b"\x00\x00" + bytes.fromhex(tag)[::-1]
    # The tag's CRC is CCITT's, with the bits of each byte reversed.
    crc = binascii.crc_hqx(body.translate(_MIRROR), 0xFFFF) ^ 0xFFFF
    return body + crc.to_bytes(2).translate(_MIRROR)


class SimCr95hf(SerialChip):
    BAUD = 57600
    STOP_BITS = 2
    TAG_PREFIX, TAG_BYTES = "e004", 8
    TAG_IDS = "e0.{14}", "8 bytes of hex that start with e0, such as e004015012345678"
    DECODER = Cr95hfDecoder

    def reset(self) -> None:
        super().reset()
        self._awake_at: float | None = None
        self._protocol = 0

    def parse(self, now: float) -> None:
        data = self.received
        if self._awake_at is None:
            self._awake_at = now + WAKE - self.byte_time
        if now < self._awake_at:
            data = b""
        while data:
            if data[0] == 0x55:
                rest = data.lstrip(b"\x55")
                echoes = data[: len(data) - len(rest)]
                self.send(echoes, now - (len(data) - 1) * self.byte_time + THINK)
                data = rest
            elif len(data) >= 2 and len(data) >= (end := 2 + data[1]):
                if self.faults:
                    self._send_stale(now)
                self._last_reply, ready = self._obey(data[0], data[2:end], now + THINK)
                self.send(self._last_reply, ready)
                data = data[end:]
            else:
                break  # it has no timeout: it waits for the rest of the command for ever
        self.received = data

    def _obey(self, code: int, data: bytes, now: float) -> tuple[bytes, float]:
        if code == 0x04 and data:
            return self._transmit(data, now) if self._protocol else (b"\x83\x00", now)
        if code == 0x01 and not data:
            return b"\x00\x0fNFC FS2JAST4\x00\x2a\xce", now
        if code == 0x02 and len(data) >= 2:
            if data[0] > 4:
                return b"\x83\x00", now
            self._protocol = data[0]
            return b"\x00\x00", now
        return b"\x82\x00", now

    def _transmit(self, request: bytes, now: float) -> tuple[bytes, float]:
        end = now + REQUEST + ANSWER
        tags = []
        # A tag ignores a mask that is not padded to whole bytes, or is longer than its id.
        whole = len(request) >= 3 and request[2] <= 64 and len(request) == 3 + (request[2] + 7) // 8
        if self._protocol == 1 and request[:2] == b"\x26\x01" and whole:
            modulus, mask = 1 << request[2], int.from_bytes(request[3:], "little")
            tags = [
                card.tag
                for card in self.tags(now, end)
                if card.tag and len(card.tag) == 16 and int(card.tag, 16) % modulus == mask
            ]
        if not tags:
            return b"\x87\x00", now + REQUEST + NO_ANSWER
        if len(tags) == 1:
            return b"\x80\x0d" + _answer(tags[0]) + b"\x00", end
        mixed = bytes(a ^ b for a, b in zip(_answer(tags[0]), _answer(tags[1]), strict=True))
        return b"\x80\x0d" + mixed + b"\x03", end
