"""Taps at the Pi's side of a device. Each passes everything through, and notes what passed."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from firmware_bridge.errors import DeviceFault
from firmware_bridge.reader import Reader

T = TypeVar("T")
Note = Callable[[str, Any], None]  # what happened just now, and its value


class TappedTransport:
    """A Line or a Pipe."""

    def __init__(self, transport: Any, note: Note) -> None:
        self._transport = transport
        self._note = note
        self.close = transport.close

    def open(self, *settings: int) -> None:
        self._try(self._transport.open, *settings)
        self._note("opened", settings)

    def write(self, data: bytes) -> None:
        self._try(self._transport.write, data)
        self._note("sent", data.hex())

    def read(self, timeout: float) -> bytes:
        data: bytes = self._try(self._transport.read, timeout)
        self._note("received", data.hex())
        return data

    def _try(self, call: Callable[..., T], *arguments: object) -> T:
        try:
            return call(*arguments)
        except DeviceFault as fault:
            self._note("failed", fault.trouble)
            raise


class TappedReader:
    """A driver. The outcome of a call is a list of tags, a trouble, or None for a good opening."""

    def __init__(self, reader: Reader, note: Note) -> None:
        self._reader = reader
        self._note = note

    def open(self) -> None:
        self._call("open", self._reader.open)

    def look(self) -> Sequence[str]:
        return self._call("look", self._reader.look)

    def close(self) -> None:
        self._reader.close()

    def __getattr__(self, name: str) -> Any:
        """A camera does more than a reader must."""
        return getattr(self._reader, name)

    def _call(self, name: str, call: Callable[[], T]) -> T:
        self._note(name, None)
        try:
            outcome = call()
        except DeviceFault as fault:
            self._note("outcome", fault.trouble)
            raise
        self._note("outcome", list(outcome) if isinstance(outcome, Sequence) else None)
        return outcome
