"""The ACR122U's CCID messages, and the pseudo-APDUs inside them."""

import struct
from typing import NamedTuple

from firmware_bridge.readers.faults import garbled

POWER_ON, TRANSFER = 0x62, 0x6F
VERSION = bytes.fromhex("ff 00 48 00 00")
STOP_POLLING = bytes.fromhex("ff 00 51 00 00")
NO_BEEP = bytes.fromhex("ff 00 52 00 00")
OK = b"\x90\x00"
MORE = 0x61

_HEADER = struct.Struct("<BIBBBBB")
_DATA_BLOCK = 0x80
_WANTS_TIME = 0x80


class Reply(NamedTuple):
    sequence: int
    data: bytes
    final: bool


def message(kind: int, sequence: int, data: bytes = b"") -> bytes:
    return _HEADER.pack(kind, len(data), 0, sequence, 0, 0, 0) + data


def reply(transfer: bytes) -> Reply:
    if len(transfer) < _HEADER.size:
        raise garbled()
    # The error byte is ignored, since good replies come with both 81 and FE.
    kind, size, _, sequence, status, _, _ = _HEADER.unpack_from(transfer)
    if kind != _DATA_BLOCK or len(transfer) != _HEADER.size + size:
        raise garbled()
    return Reply(sequence, transfer[_HEADER.size :], size > 0 or status & 0xC0 != _WANTS_TIME)


def to_chip(command: bytes) -> bytes:
    return b"\xff\x00\x00\x00" + bytes([len(command)]) + command


def fetch(size: int) -> bytes:
    return b"\xff\xc0\x00\x00" + bytes([size])
