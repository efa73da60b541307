"""A module that pushes a frame while it hears a tag, is silent otherwise, and takes no command."""

from functools import reduce
from operator import xor

from firmware_bridge.readers.kinds import ReaderKind

LISTEN = 0.035  # seconds: over two of its frames
SIZE = 10  # 02, an id of seven bytes, their check and 03


class Pushing:
    def __init__(self, line, clock, settings):
        self.line, self.clock = line, clock

    def open(self):
        self.line.open(115200, 1)

    def look(self):
        self.line.read(0)  # what came since the last look is of the past
        deadline, data = self.clock.now() + LISTEN, b""
        while (wait := deadline - self.clock.now()) > 0:
            frame = data = (data + self.line.read(wait))[-SIZE:]
            if (
                len(frame) == SIZE
                and frame[:: SIZE - 1] == b"\2\3"
                and not reduce(xor, frame[1:-1])
            ):
                return [frame[1:-2].hex()]
        return []

    def close(self):
        self.line.close()


KIND = ReaderKind(
    driver=Pushing, twin="pushing_twin:SimPushing", answers=False, tells_clashes=False
)
