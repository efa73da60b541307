"""The ACR122U's USB transfers: CCID messages, with ACS's pseudo-APDUs inside."""

from hw_sim.trace import pn532
from hw_sim.trace.frames import Decoder, Frame

_HEADER = 10
_POWER_ON, _DATA_BLOCK = 0x62, 0x80
_APDUS = {
    "ff0048": "Get firmware version",
    "ff0051": "Set polling",
    "ff0052": "Set buzzer",
    "ffc000": "Get response",
}


class Acr122uDecoder(Decoder):
    def __init__(self) -> None:
        self._asked: dict[int, str] = {}  # by sequence number
        self._sequence = -1

    def command(self, data: bytes) -> Frame | None:
        apdu = _carried(data)
        if apdu is None:
            return None
        if data[0] == _POWER_ON:
            frame = Frame(0, "Power on")
        elif apdu.startswith(b"\xff\x00\x00\x00"):
            frame = pn532.named(apdu[5:])
        else:
            frame = Frame(0, _APDUS.get(apdu[:3].hex(), "APDU"), apdu[3:].hex(" "))
        self._sequence = data[6]
        self._asked[data[6]] = frame.name
        return frame._replace(size=_HEADER + len(apdu))

    def reply(self, data: bytes) -> Frame | None:
        if data[0] != _DATA_BLOCK:
            return Frame(len(data), "Stray bytes", f"{data[0]:02X} is no reply", damaged=True)
        answer = _carried(data)
        if answer is None:
            return None
        if answer.startswith(b"\xd5") and answer.endswith(b"\x90\x00"):
            frame = pn532.named(answer[:-2])
        else:
            frame = Frame(0, f"{self._asked.get(data[6], 'Unasked')} reply", _status(answer))
        if data[6] != self._sequence:
            frame = frame._replace(name=f"Late {frame.name}")
        return frame._replace(size=_HEADER + len(answer))


def _carried(message: bytes) -> bytes | None:
    end = _HEADER + int.from_bytes(message[1:5], "little")
    return message[_HEADER:end] if len(message) >= end else None


def _status(answer: bytes) -> str:
    match list(answer):
        case []:
            return "timed out"
        case [0x90, 0x00]:
            return "done"
        case [0x63, _]:
            return "failed"
        case [0x61, size]:
            return f"{size} bytes to fetch"
    return answer.decode() if answer.isalnum() else answer.hex(" ")
