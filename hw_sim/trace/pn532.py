"""The PN532's frames, by the names in NXP's user manual."""

from hw_sim.trace.frames import Decoder, Frame

_COMMANDS = {
    0x00: "Diagnose",
    0x02: "GetFirmwareVersion",
    0x06: "ReadRegister",
    0x08: "WriteRegister",
    0x10: "SetSerialBaudRate",
    0x12: "SetParameters",
    0x14: "SAMConfiguration",
    0x16: "PowerDown",
    0x32: "RFConfiguration",
    0x40: "InDataExchange",
    0x42: "InCommunicateThru",
    0x44: "InDeselect",
    0x4A: "InListPassiveTarget",
    0x52: "InRelease",
}
_START = b"\x00\xff"
_SMART_CARD = 0x20  # in a target's SAK


class Pn532Decoder(Decoder):
    def command(self, data: bytes) -> Frame | None:
        if data.startswith(b"\x55"):
            rest = data.lstrip(b"\x55").lstrip(b"\x00")
            preamble = 2 if rest.startswith(b"\xff") else 0  # of the frame that follows
            return Frame(max(len(data) - len(rest) - preamble, 1), "Wake-up")
        return self.reply(data)

    def reply(self, data: bytes) -> Frame | None:
        start = data.find(_START)
        if start < 0:
            return None
        if any(data[:start]):
            return Frame(len(data[:start].rstrip(b"\x00")), "Stray bytes", damaged=True)
        frame = _after_start(data[start + 2 :])
        if frame is None:
            return None
        size = start + 2 + frame.size
        postamble = data[size : size + 1] == b"\x00" and data[size : size + 2] != _START
        return frame._replace(size=size + postamble)

    def rest(self, data: bytes) -> Frame:
        if not any(data):
            return Frame(len(data), "Padding")  # a postamble that came by itself
        return Frame(len(data), "Cut short" if _START in data else "Stray bytes", damaged=True)


def _after_start(data: bytes) -> Frame | None:
    if data[:2] == b"\x00\xff":
        return Frame(2, "ACK")
    if data[:2] == b"\xff\x00":
        return Frame(2, "NACK")
    skip, first = (2, 5) if data[:2] == b"\xff\xff" else (0, 2)  # an extended frame, or a normal
    if len(data) < first:
        return None
    if sum(data[skip:first]) % 256:
        return Frame(len(data), "Bad length", "its checksum is wrong", damaged=True)
    end = first + int.from_bytes(data[skip : first - 1])
    if len(data) <= end:
        return None
    frame = named(data[first:end])._replace(size=end + 1)
    if sum(data[first : end + 1]) % 256:
        return Frame(end + 1, "Bad checksum", f"reads as {frame.name}", damaged=True)
    return frame


def named(body: bytes) -> Frame:
    """A command or a reply without its framing, as an ACR122U also carries it."""
    size = len(body)
    if body == b"\x7f":
        return Frame(size, "Syntax error")
    if size < 2 or body[0] not in (0xD4, 0xD5):
        return Frame(size, "Neither command nor reply", damaged=True)
    is_reply, data = body[0] == 0xD5, body[2:]
    code = body[1] - is_reply
    name = _COMMANDS.get(code, f"Command {code:02X}")
    if not is_reply:
        return Frame(size, name, _asks(code, data))
    detail = _answers(code, data)
    if detail is None:
        return Frame(size, f"{name} reply", "its list does not fit its length", damaged=True)
    return Frame(size, f"{name} reply", detail)


def _asks(code: int, data: bytes) -> str:
    match code, list(data):
        case 0x14, [1, *_]:
            return "normal mode"
        case 0x32, [1, field]:
            return "field on" if field & 1 else "field off"
        case 0x32, [5, _, _, retries]:
            return "passive retries: " + ("for ever" if retries == 0xFF else str(retries))
        case 0x4A, [most, 0]:
            return f"up to {most} of type A"
    return data.hex(" ")


def _answers(code: int, data: bytes) -> str | None:
    match code, list(data):
        case 0x02, [chip, version, revision, _]:
            return f"PN5{chip:02x} v{version}.{revision}"
        case 0x4A, _:
            return _targets(data)
    return data.hex(" ")


def _targets(data: bytes) -> str | None:
    targets, at = [], 1
    try:
        for _ in range(data[0]):
            smart, size = data[at + 3] & _SMART_CARD, data[at + 4]
            uid = data[at + 5 : at + 5 + size].hex()
            at += 5 + size
            if smart and at < len(data):
                at += data[at]  # its ATS, which counts its own length
            targets.append(f"{'bank card or phone' if smart else 'tag'} {uid}")
    except IndexError:
        return None
    return (", ".join(targets) or "no tag") if at == len(data) else None
