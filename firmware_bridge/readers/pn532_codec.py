"""The PN532's commands and frames. The ACR122U has the same chip, and carries them unframed."""

from collections.abc import Callable

from firmware_bridge.readers.faults import garbled

ACK = bytes.fromhex("0000ff00ff00")
WAKE = b"\x55\x55" + bytes(14)

NORMAL_MODE = bytes.fromhex("d4 14 01 00 00")
VERSION = bytes.fromhex("d4 02")
AUTOMATIC_RATS = bytes.fromhex("d4 12 14")  # the default; it fixes how a bank card is listed
FEW_RETRIES = bytes.fromhex("d4 32 05 00 00 01")  # by default an empty field gets no reply
FIELD_OFF = bytes.fromhex("d4 32 01 00")
LIST_TWO = bytes.fromhex("d4 4a 02 00")
HALT_ALL = bytes.fromhex("d4 44 00")  # InDeselect, which halts the tags that were listed
MOST_LISTINGS = 8  # in one look at a spot

# A tag that has been listed stays silent until the field has been off for this many seconds.
TAG_RESET = 0.005

_START = b"\x00\xff"
_SMART_CARD = 0x20  # SAK: speaks ISO 14443-4, as bank cards and phones do
_PEER = 0x40  # SAK: speaks NFC-DEP, as phones do
_RANDOM_UID = 0x08


def frame(body: bytes) -> bytes:
    size = len(body)
    return bytes((0, 0, 0xFF, size, -size & 0xFF, *body, -sum(body) & 0xFF, 0))


def unframe(data: bytes) -> tuple[bytes | None, bytes]:
    """The first frame's body and the bytes after it. The body is empty for ACK, None if partial."""
    start = data.find(_START) + 2
    if start < 2 or len(data) < start + 2:
        return None, data
    size, check = data[start], data[start + 1]
    if size == 0 and check == 0xFF:
        return b"", data[start + 2 :]
    if size == 0 or (size + check) & 0xFF:
        raise garbled()
    end = start + 2 + size
    if len(data) <= end:
        return None, data
    if sum(data[start + 2 : end + 1]) & 0xFF:
        raise garbled()
    return data[start + 2 : end], data[end + 1 :]


def result(command: bytes, reply: bytes) -> bytes:
    """The data of a reply, after checking that it answers this command."""
    if len(reply) < 2 or reply[0] != 0xD5 or reply[1] != command[1] + 1:
        raise garbled()
    return reply[2:]


def playing_cards(listing: bytes) -> list[str]:
    """The tag ids in a reply to LIST_TWO, leaving out phones and bank cards."""
    if not listing or listing[0] > 2:
        raise garbled()
    tags, at = [], 1
    for number in range(1, listing[0] + 1):
        if len(listing) < at + 5 or listing[at] != number or listing[at + 4] not in (4, 7, 10):
            raise garbled()
        sak, size = listing[at + 3], listing[at + 4]
        uid = listing[at + 5 : at + 5 + size]
        at += 5 + size
        if len(uid) < size:
            raise garbled()
        if sak & _SMART_CARD:
            at += listing[at] if at < len(listing) else 0  # its ATS, which counts its own length
        elif not sak & _PEER and not (size == 4 and uid[0] == _RANDOM_UID):
            tags.append(uid.hex())
    if at != len(listing):
        raise garbled()
    return tags


def every_card(listing: bytes, ask: Callable[[bytes], bytes]) -> list[str]:
    """All the tag ids in the field. While a listing is full, halt its tags and list again."""
    tags, listings = playing_cards(listing), [listing]
    while listing[0] == 2 and len(listings) < MOST_LISTINGS:
        ask(HALT_ALL)
        if (listing := ask(LIST_TWO)) in listings:  # as libnfc knows, some tags do not halt
            break
        listings.append(listing)
        tags += [tag for tag in playing_cards(listing) if tag not in tags]
    return tags
