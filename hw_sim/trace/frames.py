"""The interface of a reader's decoder, which cuts the bytes on the wire into named frames.

Decoders share no code with the drivers, so that a driver's mistake shows in a trace.
"""

from typing import NamedTuple

PLAIN = TEXT, _BYTES = "Text", "Bytes"  # the names of frames that no decoder has read
_SHORTEST_ID = 4  # bytes


class Frame(NamedTuple):
    size: int  # how many of the bytes it takes
    name: str
    detail: str = ""  # write a tag's id in lower-case hex, and the trace adds its card
    damaged: bool = False


class Decoder:
    """Cuts bytes into frames. Each trace gets a new decoder, which may remember the last command.

    `command` and `reply` are given the bytes that are not yet in a frame. Each returns the frame
    that those begin with, or None to wait for more.
    """

    PAUSE = 0.1  # seconds of silence that end a frame, whole or not

    def command(self, data: bytes) -> Frame | None:
        raise NotImplementedError

    def reply(self, data: bytes) -> Frame | None:
        raise NotImplementedError

    def rest(self, data: bytes) -> Frame:
        """Bytes that were still no frame at a pause, when the other end spoke, or at the end."""
        return Frame(len(data), "Cut short", damaged=True)


class Plain(Decoder):
    """For a reader that brings no decoder: lines of text, or else bare bytes."""

    PAUSE = 0.004  # it is all that tells two frames of bytes apart

    def command(self, data: bytes) -> Frame | None:
        line, ended, _ = data.partition(b"\n")
        return self.rest(line + ended) if ended and _text(line) is not None else None

    reply = command

    def rest(self, data: bytes) -> Frame:
        # A reader that pushes a tag's id again and again may have several copies read at once.
        if (period := (data + data).find(data, 1)) >= _SHORTEST_ID:
            data = data[:period]
        text = _text(data)
        if text is None:
            return Frame(len(data), _BYTES, data.hex(" "))
        return Frame(len(data), TEXT, text)


def _text(data: bytes) -> str | None:
    text = data.decode("latin-1").rstrip("\r\n")
    return text if text.isascii() and text.isprintable() else None
