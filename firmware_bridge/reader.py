"""What the shoe needs of an RFID reader or a camera."""

from collections.abc import Sequence
from typing import Protocol


class Reader(Protocol):
    """Every method but `close` raises DeviceFault, and only that, when the device fails."""

    def open(self) -> None:
        """Find the device and bring it to a known state, whatever state it was left in."""

    def look(self) -> Sequence[str]:
        """One poll or one frame: the identity of each playing card in view.

        An identity is a tag id in lower-case hex or, from a camera, a face.
        """

    def close(self) -> None: ...
