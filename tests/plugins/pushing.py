"""A module that pushes a frame while it hears a tag, is silent otherwise, and takes no command."""

from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import xor

from firmware_bridge.readers.kinds import ReaderKind

LISTEN = 0.035  # seconds: over two of its frames
LISTEN_FOR_ALL = 0.07  # over four
SIZE = 10  # 02, an id of seven bytes, their check and 03


class Pushing:
    def __init__(self, line, clock, settings):
        self.line, self.clock = line, clock

    def open(self):
        self.line.open(115200, 1)

    def look(self):
        return list(islice(self._listen(LISTEN), 1))

    def _listen(self, seconds):
        self.line.read(0)  # what came since the last look is of the past
        deadline, data = self.clock.now() + seconds, b""
        while (wait := deadline - self.clock.now()) > 0:
            data += self.line.read(wait)
            while len(frame := data[:SIZE]) == SIZE:
                whole = frame[:: SIZE - 1] == b"\2\3" and not reduce(xor, frame[1:-1])
                data = data[SIZE if whole else 1 :]
                if whole:
                    yield frame[1:-2].hex()

    def close(self):
        self.line.close()


class PushingInTurn(Pushing):
    """A module that sends each of its tags in turn, so that a seat's spot may hold several."""

    def look_for_all(self):
        return list(set(self._listen(LISTEN_FOR_ALL)))


KIND = ReaderKind(
    driver=Pushing, twin="pushing_twin:SimPushing", answers=False, tells_clashes=False
)
IN_TURN = replace(KIND, driver=PushingInTurn, twin="pushing_twin:SimPushingInTurn")
