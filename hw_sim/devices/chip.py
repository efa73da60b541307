"""What every simulated reader has: an antenna, power, and faults."""

import random
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from firmware_bridge.clock import Clock
from hw_sim.devices.shoe import SimCard
from hw_sim.trace.frames import Decoder, Plain

TICK = 0.005  # seconds

Antenna = Callable[[float], Sequence[SimCard]]


class Chip:
    """A simulated reader. It is told the time, so it works in both simulated and real time."""

    FAULTS: tuple[str, ...] = (
        "reader-mute",  # until its power is cut, or it is reset over USB
        "reader-blind",  # answers, and sees no tag; cured likewise
        "reader-dead",  # mute until mended
        "stale-reply",  # once, an old reply comes before the right one
        "unplugged",  # a serial port returns under another name
        "second-process",
    )

    # Its tags' ids: the prefix and length for a simulated deck, and then a pattern and a
    # description of all the ids that it can read.
    TAG_PREFIX, TAG_BYTES = "04", 7
    TAG_IDS = "(..){4,10}", "4 to 10 bytes of hex, such as 04a1b2c3d4e580"
    DECODER: type[Decoder] = Plain  # names its frames in a trace

    def __init__(self, antenna: Antenna, seed: int = 0, settings: Any = None) -> None:
        self.settings = settings
        self.faults: set[str] = set()
        self.output: deque[tuple[float, bytes]] = deque()  # each piece, with when it arrives
        self._antenna = antenna
        self._random = random.Random(seed)
        self._powered = True
        self._last_reply = b""
        self.reset()

    @classmethod
    def new_tag(cls, chance: random.Random) -> str:
        return cls.TAG_PREFIX + chance.randbytes(cls.TAG_BYTES - len(cls.TAG_PREFIX) // 2).hex()

    def transport(self, clock: Clock) -> Any:
        """The simulated transport for this chip's driver, if that is not a serial port."""
        raise NotImplementedError

    def reset(self) -> None:
        self.faults -= {"reader-mute", "reader-blind"}
        self.output.clear()

    def power(self, on: bool) -> None:
        if on != self._powered:
            self._powered = on
            self.reset()

    @property
    def deaf(self) -> bool:
        return not self._powered or "reader-mute" in self.faults or "reader-dead" in self.faults

    def tags(self, start: float, end: float) -> list[SimCard]:
        """The tags that stay in the field for the whole of an exchange."""
        first = self._antenna(start)
        if not first or "reader-blind" in self.faults:
            return []
        last = self._antenna(end)
        return list(first) if last is first else [card for card in first if card in last]


class SerialChip(Chip):
    FAULTS = (*Chip.FAULTS, "split-frames", "cut-frames", "dropped-frames", "line-noise")
    BAUD: int
    STOP_BITS = 1

    def reset(self) -> None:
        super().reset()
        self.baud = self.BAUD
        self.byte_time = (9 + self.STOP_BITS) / self.BAUD
        self.received = b""
        self._heard = 0.0

    @property
    def bauds(self) -> tuple[int, ...]:
        """The speeds at which bytes may have been sent: a pty tells only its speed now."""
        return self.BAUD, self.baud

    def receive(self, data: bytes, now: float) -> None:
        """The host starts to send these bytes now."""
        if not self.deaf:
            self._heard = max(now, self._heard) + len(data) * self.byte_time
            self.received += data
            self.parse(self._heard)

    def advance(self, now: float) -> None:
        """Called while the line is idle: speak unasked, or go on with a command that waits."""

    @property
    def speaks_unasked(self) -> bool:
        """Whether it sends unprompted. If so, it advances every TICK and no poll is skipped."""
        return type(self).advance is not SerialChip.advance

    def parse(self, now: float) -> None:
        """Obey each whole command in `received`, and take it out. Its last byte came just now."""
        raise NotImplementedError

    def reply(self, data: bytes, at: float) -> None:
        """Answer a command, starting at that time."""
        self._send_stale(at)
        self._last_reply = data
        self.send(data, at)

    def send(self, data: bytes, at: float) -> None:
        if self.output:
            at = max(at, self.output[-1][0])
        if not self.faults:
            self.output.append((at + len(data) * self.byte_time, data))
            return
        for pause, piece in self._damage(data):
            at += pause + len(piece) * self.byte_time
            self.output.append((at, piece))

    def _send_stale(self, at: float) -> None:
        if "stale-reply" in self.faults and self._last_reply:
            self.faults.discard("stale-reply")
            self.send(self._last_reply, at)

    def _damage(self, data: bytes) -> list[tuple[float, bytes]]:
        faults, chance = self.faults, self._random
        place = chance.randrange(len(data))
        if "dropped-frames" in faults and chance.random() < 0.2:
            return []
        if "cut-frames" in faults and chance.random() < 0.2:
            data = data[:place]
        elif "line-noise" in faults and chance.random() < 0.2:
            data = (
                data[:place] + bytes([data[place] ^ chance.randrange(1, 256)]) + data[place + 1 :]
            )
        elif "second-process" in faults and chance.random() < 0.7:
            data = data[place + 1 :]  # the other program read the first bytes
        pieces = [(0.0, data)]
        if "split-frames" in faults:
            pieces = [(0.0, data[:place]), (chance.uniform(0.0005, 0.003), data[place:])]
        return [(pause, piece) for pause, piece in pieces if piece]
