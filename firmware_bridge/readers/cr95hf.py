"""The CR95HF on a UART, for ISO 15693 cards."""

from collections.abc import Sequence

from firmware_bridge.clock import Clock
from firmware_bridge.readers import CLASH
from firmware_bridge.readers import cr95hf_codec as codec
from firmware_bridge.readers.faults import garbled, mute
from firmware_bridge.readers.kinds import ReaderKind
from firmware_bridge.readers.line import Line

BYTE_TIME = 11 / 57600
TIMEOUT = 0.1
QUIET = 0.02  # longer than an inventory takes, or a USB adapter holds bytes back
ECHO_BURSTS = (1, 175, 176, 176)  # 528 in all, enough to finish any command that was cut short
TAG_SETTLES = 0.005  # to reset with the field off, and to power up with it on
SEARCH = 8  # the most inventories to spend on each tag that is looked for
MOST_AT_A_SPOT = 8
MUDDLED_BITS = 6  # how far a damaged answer is searched, since one weak tag gives it at any depth

_ANY_TAG = codec.inventory()


class Cr95hf:
    def __init__(self, line: Line, clock: Clock) -> None:
        self._line = line
        self._clock = clock
        self._in_step = False
        self._seen: list[str] = []

    def open(self) -> None:
        self._line.open(57600, 2)
        self._line.write(b"\x00")  # the low pulse that wakes it
        self._clock.sleep(0.01)
        self._resynchronise()
        if not self._ask(codec.IDENTIFY).startswith(b"\x00\x0fNFC"):
            raise garbled()
        for command in codec.FIELD_OFF, codec.ISO_15693:
            if self._ask(command) != codec.DONE:
                raise garbled()
            self._clock.sleep(TAG_SETTLES)
        self._in_step, self._seen = True, []

    def look(self) -> Sequence[str]:
        before = self._begin_poll()
        tag = codec.tag_in(self._ask(_ANY_TAG))
        if tag == CLASH:
            # Two tags that have clashed ever since they were told apart are still the same two.
            self._seen = before if len(set(before)) == 2 else self._tell_apart()
        elif tag:
            self._seen = [tag]
        self._in_step = True
        return self._seen

    def look_for_all(self) -> Sequence[str]:
        # Most tags still lie where they did, so the search starts from masks that part those.
        masks = codec.masks_between(self._begin_poll())
        self._seen = self._search(masks, MOST_AT_A_SPOT, MUDDLED_BITS)
        self._in_step = True
        return self._seen

    def close(self) -> None:
        self._line.close()

    def _begin_poll(self) -> list[str]:
        """Returns the tags of the last poll."""
        # Replies are not numbered, so a leftover one would put every later poll one reply behind.
        if not self._in_step or self._line.read(0):
            self._resynchronise()
        before, self._seen, self._in_step = self._seen, [], False
        return before

    def _search(self, masks: list[tuple[int, int]], most: int, muddled_bits: int = 0) -> list[str]:
        """Ask under each mask. Tags that answer together are split by one more bit of their ids.

        The chip may report them as a damaged answer, and not as a collision. So that is split too,
        under a mask of fewer than `muddled_bits`.
        """
        tags: list[str] = []
        for _ in range(SEARCH * most):
            if len(tags) == most or not masks:
                break
            bits, mask = masks.pop()
            reply = self._ask(codec.inventory(bits, mask))
            tag = codec.tag_in(reply)
            muddled = tag is None and reply != codec.SILENCE and bits < muddled_bits
            if muddled or (tag == CLASH and bits < 64):
                masks += [(bits + 1, mask), (bits + 1, mask | 1 << bits)]
            elif tag and tag != CLASH:
                tags.append(tag)
        return tags

    def _tell_apart(self) -> list[str]:
        tags = self._search([(1, 0), (1, 1)], most=2)
        # Check that they still clash: if the cards moved, those found may not be the same tags.
        if len(tags) == 2 and codec.tag_in(self._ask(_ANY_TAG)) == CLASH:
            return tags
        return [CLASH, CLASH]

    def _resynchronise(self) -> None:
        """Send echoes until the last thing that the chip sends back is an echo."""
        heard = self._drain(0)
        for count in ECHO_BURSTS:
            self._line.write(codec.ECHO * count)
            last = self._drain(QUIET + count * BYTE_TIME)
            if last.endswith(codec.ECHO):
                return
            heard += last
        raise garbled() if heard else mute()

    def _drain(self, wait: float) -> bytes:
        """Read until the line is quiet, and return the last piece."""
        deadline, last = self._clock.now() + wait + TIMEOUT, b""
        while more := self._line.read(QUIET if last else wait):
            last = more
            if self._clock.now() > deadline:
                raise garbled()
        return last

    def _ask(self, command: bytes) -> bytes:
        self._line.write(command)
        deadline = self._clock.now() + TIMEOUT
        data = b""
        while (wait := deadline - self._clock.now()) > 0 and (more := self._line.read(wait)):
            data += more
            if codec.whole(data):
                return data
        raise garbled() if data else mute()


KIND = ReaderKind(
    driver=lambda line, clock, settings: Cr95hf(line, clock),
    twin="hw_sim.devices.cr95hf:SimCr95hf",
    reads="A CR95HF reads ISO 15693 tags, and not ISO 14443A.",
    tags="ISO 15693",
)
