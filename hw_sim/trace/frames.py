"""What a reader's decoder is: it cuts the bytes on the wire into named frames.

Decoders share no code with the drivers, so that a driver's mistake shows in a trace.
"""

from typing import NamedTuple

PLAIN = _TEXT, _BYTES = "Text", "Bytes"  # the names of frames that no decoder has read


class Frame(NamedTuple):
    size: int  # how many of the bytes it takes
    name: str
    detail: str = ""  # write a tag's id in lower-case hex, and the trace adds its card
    damaged: bool = False


class Decoder:
    """A new one reads each trace from its start, so it may remember the last command.

    `command` and `reply` are given the bytes that are not yet in a frame. Each returns the frame
    that those begin with, or None to wait for more.
    """

    def command(self, data: bytes) -> Frame | None:
        raise NotImplementedError

    def reply(self, data: bytes) -> Frame | None:
        raise NotImplementedError

    def rest(self, data: bytes) -> Frame:
        """Bytes that were still no frame when the other end spoke, or the trace ended."""
        return Frame(len(data), "Cut short", damaged=True)


class Plain(Decoder):
    """For a reader that brings no decoder: lines of text, or else bare bytes."""

    def command(self, data: bytes) -> Frame | None:
        line, ended, _ = data.partition(b"\n")
        return self.rest(line + ended) if ended and _text(line) is not None else None

    reply = command

    def rest(self, data: bytes) -> Frame:
        text = _text(data)
        if text is None:
            return Frame(len(data), _BYTES, data.hex(" "))
        return Frame(len(data), _TEXT, text)


def _text(data: bytes) -> str | None:
    text = data.decode("latin-1").rstrip("\r\n")
    return text if text.isascii() and text.isprintable() else None
