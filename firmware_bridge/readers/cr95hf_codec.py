"""The CR95HF's commands and replies, and the ISO 15693 inventory inside them."""

from firmware_bridge.readers import CLASH
from firmware_bridge.readers.faults import garbled

ECHO = b"\x55"
IDENTIFY = bytes.fromhex("01 00")
FIELD_OFF = bytes.fromhex("02 02 00 00")
ISO_15693 = bytes.fromhex("02 02 01 0d")
DONE = bytes.fromhex("00 00")
SILENCE = bytes.fromhex("87 00")  # no tag answered at all

_FRAME, _RAGGED_FRAME = 0x80, 0x90  # the second did not end on a whole byte
_NO_TAG = (0x86, 0x87, 0x88, 0x89, 0x8A, 0x8B, 0x8D, 0x8E)  # no tag, or one at the field's edge
_COLLISION, _BAD_CRC = 1, 2


def _crc_step(value: int) -> int:
    for _ in range(8):
        value = (value >> 1) ^ (0x8408 if value & 1 else 0)
    return value


_CRC_STEPS = [_crc_step(byte) for byte in range(256)]


def _crc(data: bytes) -> bytes:
    value = 0xFFFF
    for byte in data:
        value = (value >> 8) ^ _CRC_STEPS[(value ^ byte) & 0xFF]
    return (value ^ 0xFFFF).to_bytes(2, "little")


def inventory(bits: int = 0, mask: int = 0) -> bytes:
    """Ask for the tag whose id has these lowest bits."""
    request = b"\x26\x01" + bytes([bits]) + mask.to_bytes((bits + 7) // 8, "little")
    return bytes((0x04, len(request))) + request


def masks_between(tags: list[str], bits: int = 0, mask: int = 0) -> list[tuple[int, int]]:
    """The fewest masks that cover every id, with at most one of these tags under each."""
    under = [tag for tag in set(tags) if int(tag, 16) % (1 << bits) == mask]
    if len(under) < 2:
        return [(bits, mask)]
    return masks_between(under, bits + 1, mask) + masks_between(under, bits + 1, mask | 1 << bits)


def whole(data: bytes) -> bool:
    return len(data) >= 2 and len(data) >= 2 + data[1]


def tag_in(reply: bytes) -> str | None:
    """The tag id in a reply to an inventory, CLASH for several, or None for none.

    A radio error that the chip reports is not a fault. A reply that contradicts itself was damaged
    on the cable, and raises one.
    """
    if len(reply) < 2 or len(reply) != 2 + reply[1]:
        raise garbled()
    if reply[0] in _NO_TAG and len(reply) == 2:
        return None
    if reply[0] not in (_FRAME, _RAGGED_FRAME) or len(reply) == 2:
        raise garbled()
    answer, status = reply[2:-1], reply[-1]
    if status & _COLLISION:
        return CLASH  # even with a good CRC: the nearer tag can drown the other
    # The UART has no checksum, but the tag's own CRC covers its id all the way here.
    intact = _crc(answer[:-2]) == answer[-2:]
    if reply[0] == _FRAME and intact == bool(status & _BAD_CRC):
        raise garbled()
    is_id = intact and len(answer) == 12 and answer[9] == 0xE0
    return answer[9:1:-1].hex() if is_id else None
