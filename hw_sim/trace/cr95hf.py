"""The CR95HF's commands and replies, by the names in ST's datasheet."""

from hw_sim.trace.frames import Decoder, Frame

_COMMANDS = {0x01: "IDN", 0x02: "ProtocolSelect", 0x04: "SendRecv", 0x07: "Idle"}
_RESULTS = {
    0x82: "invalid command length",
    0x83: "invalid protocol",
    0x86: "communication error",
    0x87: "no tag",
    0x88: "invalid start of frame",
    0x89: "receive buffer overflow",
    0x8A: "framing error on the radio",
    0x8B: "framing error on the radio",
    0x8C: "invalid length on the radio",
    0x8D: "CRC error on the radio",
    0x8E: "reception lost",
}
_DONE, _DATA, _ODD_BITS = 0x00, 0x80, 0x90
_COLLISION, _BAD_CRC = 1, 2
_RESIDUE = 0xF0B8  # of ISO 15693's CRC, over a frame together with its own CRC


class Cr95hfDecoder(Decoder):
    """The line has no checksum, so damage shows only when it makes a reply senseless."""

    def __init__(self) -> None:
        self._asked = "Unasked"

    def command(self, data: bytes) -> Frame | None:
        if data[0] == 0x00:
            return Frame(1, "Wake-up")
        if data[0] == 0x55:
            return _echoes(data)
        if len(data) < 2 or len(data) < 2 + data[1]:
            return None
        self._asked = _COMMANDS.get(data[0], f"Command {data[0]:02X}")
        return Frame(2 + data[1], self._asked, _asks(data[0], data[2 : 2 + data[1]]))

    def reply(self, data: bytes) -> Frame | None:
        code, name = data[0], f"{self._asked} reply"
        if code == 0x55:
            return _echoes(data)
        if code not in (_DONE, _DATA, _ODD_BITS, *_RESULTS):
            return Frame(len(data), "Stray bytes", f"{code:02X} is no result code", damaged=True)
        if len(data) < 2 or len(data) < 2 + data[1]:
            return None
        size, body = 2 + data[1], data[2 : 2 + data[1]]
        if code in _RESULTS and not body:
            return Frame(size, name, _RESULTS[code])
        if code in (_DATA, _ODD_BITS) and body:
            return Frame(size, name, *_heard(body[:-1], body[-1]))
        if code == _DONE and self._asked != "SendRecv":
            return Frame(size, name, ascii(body[:-3].decode("latin-1")) if body else "done")
        return Frame(size, name, f"result {code:02X} does not fit it", damaged=True)


def _echoes(data: bytes) -> Frame:
    count = len(data) - len(data.lstrip(b"\x55"))
    return Frame(count, "Echo", f"{count} times" if count > 1 else "")


def _asks(code: int, data: bytes) -> str:
    match code, list(data):
        case 0x02, [0, *_]:
            return "field off"
        case 0x02, [1, *_]:
            return "ISO 15693"
        case 0x04, [_, 1, 0]:
            return "inventory"
        case 0x04, [_, 1, bits, *mask]:
            return f"inventory of ids that end in bits {int.from_bytes(mask, 'little'):0{bits}b}"
    return data.hex(" ")


def _heard(answer: bytes, status: int) -> tuple[str, bool]:
    """What the tags said, and whether the cable damaged it."""
    if status & ~(_COLLISION | _BAD_CRC):
        return f"{status:02X} is no status", True
    if status & _COLLISION:
        return "collision", False
    if status & _BAD_CRC:
        return "CRC error on the radio", False
    if _crc(answer) != _RESIDUE:
        return "the tag's CRC is wrong, though the chip found it right", True
    if len(answer) != 12:
        return answer[:-2].hex(" "), False
    return f"tag {answer[2:10][::-1].hex()}", False


def _crc(data: bytes) -> int:
    value = 0xFFFF
    for byte in data:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ (0x8408 if value & 1 else 0)
    return value
