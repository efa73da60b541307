"""Groups a reader's traced bytes into the calls of its driver, each with its timed frames."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

from firmware_bridge.spots import in_order
from hw_sim.trace.frames import PLAIN, TEXT, Decoder, Frame

Event = tuple[float, str, Any]  # seconds, what happened, and its value
UNFINISHED = "unfinished"  # the outcome of a call that a power cut, or the end of the test, cut off
_NUMBER = re.compile(r"\b[0-9A-Fa-f]+\b")


class Burst(NamedTuple):
    """Bytes that followed one another on the wire."""

    start: float
    sent: bool  # by the Pi
    data: bytes
    byte_time: float  # 0 on USB
    baud: int


class Message(NamedTuple):
    start: float
    end: float
    sent: bool
    frame: Frame
    data: bytes


@dataclass(slots=True)
class Call:
    name: str  # "open" or "look"
    start: float
    end: float
    power_cuts: int  # how many came before this call
    outcome: list[str] | str | None = UNFINISHED
    messages: list[Message] = field(default_factory=list)

    @property
    def result(self) -> str:
        return spell(self.outcome)

    @property
    def amiss(self) -> bool:
        failed = isinstance(self.outcome, str) and self.outcome != UNFINISHED
        return failed or any(m.frame.damaged for m in self.messages)


def spell(outcome: list[str] | str | None) -> str:
    if isinstance(outcome, list):
        return " ".join(outcome) or "no tag"
    return outcome or "opened"


class Wire:
    """Gives bytes their times. A write begins when it is made, and a read ends when it returns."""

    def __init__(self) -> None:
        self._baud, self._byte_time = 0, 0.0
        self._free = {True: -inf, False: -inf}  # since when each direction is idle

    def burst(self, at: float, what: str, value: Any) -> Burst | None:
        if what == "opened" and value:
            self._baud, stop_bits = value
            self._byte_time = (9 + stop_bits) / self._baud
        if what not in ("sent", "received") or not value:
            return None
        sent, data = what == "sent", bytes.fromhex(value)
        length = len(data) * self._byte_time
        start = max(at if sent else at - length, self._free[sent])
        self._free[sent] = start + length
        return Burst(start, sent, data, self._byte_time, self._baud)


class _Direction:
    """Gathers one direction's bytes until they make a frame, for the call in which that ended."""

    def __init__(self, sent: bool, decoder: Decoder) -> None:
        self._sent, self._decoder = sent, decoder
        self._cut = decoder.command if sent else decoder.reply
        self._data = b""
        self._starts: list[float] = []  # when each byte began
        self._byte_time = 0.0
        self._call: Call | None = None  # in which the last bytes came

    def add(self, burst: Burst, call: Call) -> None:
        if self._data and burst.start > self._starts[-1] + self._byte_time + self._decoder.PAUSE:
            self.flush()
        self._data += burst.data
        self._byte_time, self._call = burst.byte_time, call
        self._starts += [burst.start + n * burst.byte_time for n in range(len(burst.data))]
        self._take(self._cut)

    def flush(self, *, cut_off: bool = False) -> None:
        """If the call was `cut_off`, the rest of its frame may have been on the way."""
        unfinished = cut_off and self._call and self._call.outcome == UNFINISHED
        self._take(lambda x: Frame(len(x), "Unfinished") if unfinished else self._decoder.rest(x))

    def _take(self, cut: Callable[[bytes], Frame | None]) -> None:
        while self._call and self._data and (frame := self._try(cut)):
            size = min(max(frame.size, 1), len(self._data))
            end = self._starts[size - 1] + self._byte_time
            self._call.messages.append(
                Message(self._starts[0], end, self._sent, frame, self._data[:size])
            )
            self._data, self._starts = self._data[size:], self._starts[size:]

    def _try(self, cut: Callable[[bytes], Frame | None]) -> Frame | None:
        try:
            return cut(self._data)
        except Exception as error:  # a plug-in's decoder must not cost the whole trace
            return Frame(len(self._data), "Not decoded", f"the decoder raised {error!r}", True)


def by_spot(events: Iterable[Event]) -> dict[int, list[Event]]:
    """Each seat reader's events, in the form that the shoe's reader's have. The muck is last."""
    spots: dict[int, list[Event]] = {}
    for at, what, value in events:
        if what == "spot":
            spots.setdefault(value[0], []).append((at, value[1], value[2]))
        elif what == "screen" and value is None:  # a power cut
            for own in spots.values():
                own.append((at, what, value))
    return {spot: spots[spot] for spot in in_order(spots)}


def calls_in(events: Iterable[Event], decoder: Decoder) -> list[Call]:
    calls: list[Call] = []
    power_cuts = 0
    wire, ways = Wire(), {sent: _Direction(sent, decoder) for sent in (True, False)}

    def flush() -> None:
        for way in ways.values():
            way.flush(cut_off=True)

    for at, what, value in events:
        burst = wire.burst(at, what, value)
        if what in ("open", "look"):
            if calls and calls[-1].outcome == UNFINISHED:
                flush()
            calls.append(Call(what, at, at, power_cuts))
        elif what == "screen":
            power_cuts += value is None
        elif calls and burst:
            ways[not burst.sent].flush()
            ways[burst.sent].add(burst, calls[-1])
            calls[-1].end = max(at, calls[-1].end)
        elif calls and what == "outcome":
            calls[-1].end, calls[-1].outcome = at, value
            if isinstance(value, str):  # the driver has given up on what was left
                flush()
    flush()
    return calls


def folded(calls: Iterable[Call]) -> list[list[Call]]:
    """Group the calls into runs that said the same, ignoring where a postamble fell."""

    def said(call: Call) -> object:
        frames = [m.frame[1:] for m in call.messages if m.frame.name != "Padding"]
        if call.outcome == []:  # undecoded empty polls may differ by a number or a checksum
            # Bytes that come unasked are no poll, and may be a tag that the driver has missed.
            numbered = PLAIN if any(message.sent for message in call.messages) else (TEXT,)
            frames = [(n, _NUMBER.sub("", d) if n in numbered else d, bad) for n, d, bad in frames]
        return call.power_cuts, call.name, call.outcome, frames

    return [list(run) for _, run in groupby(calls, said)]


def with_cards(text: str, cards: Mapping[str, str]) -> str:
    """Follow each tag's id with its card."""
    return re.sub(r"\w+", lambda m: f"{m[0]} ({cards[m[0]]})" if m[0] in cards else m[0], text)


def listing(runs: Iterable[list[Call]], cards: Mapping[str, str]) -> Iterator[str]:
    """The frames of each run's first call, and what the driver made of them."""
    for first, *others in runs:
        yield from (_frame_line(message, cards) for message in first.messages)
        yield f"{first.end:9.3f}  {with_cards(first.result, cards)}"
        if others:
            yield f"{'':9}  and {len(others):,} more alike, until {others[-1].end:.3f}"


def _frame_line(message: Message, cards: Mapping[str, str]) -> str:
    _, name, detail, damaged = message.frame
    words = f"{'DAMAGED ' * damaged}{name}{': ' * bool(detail)}{with_cards(detail, cards)}"
    way = ">" if message.sent else "<"
    return f"{message.start:9.3f}    {way} {words}  [{message.data.hex(' ')}]"
