"""A trace's wires as Value Change Dumps, in which every bit has its true length."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import inf
from operator import itemgetter
from pathlib import Path

from vcd import VCDWriter

from firmware_bridge.errors import spot_device
from hw_sim.trace.traffic import Burst, Event, Wire, by_spot

Edge = tuple[float, str, int]  # seconds, a wire, and its level from then on
Write = tuple[float, tuple[str, int]]  # seconds, bytes in hex, and their bits a second

PIN_WRITE = 2e-6  # the least time between two changes of pins; in simulated time they take none
_TAIL = 0.001  # seconds of quiet after the last edge, so that a decoder finishes the last word
_TICKS = {"1 us": 1e6, "100 ns": 1e7}


def write(folder: Path, events: Sequence[Event], end: float, lamps_on_serial: bool) -> None:
    """Write wires.vcd: the pins, the serial lines, and `look`, which is high during each poll."""
    resting = {"look": 0}
    for _, what, value in events:
        if what == "pin":
            resting.setdefault(*value)
    edges = [*_pins(events, resting), *_looks(events)]
    seat_readers = [(spot_device(spot), own) for spot, own in by_spot(events).items()]
    for reader, own in [("reader", events), *seat_readers]:
        if any(what == "opened" and value for _, what, value in own):
            resting |= {f"{reader}_tx": 1, f"{reader}_rx": 1}
            edges += _serial(reader, own)
    if to_lamps := [(at, value) for at, what, value in events if what == "lamp_bytes"]:
        if lamps_on_serial:
            resting["lamps_tx"] = 1
            edges += _lamps_serial(to_lamps)
        else:  # in a file of its own, since it needs ten times the samples
            _dump(folder / "strip.vcd", "100 ns", {"strip": 0}, _spi(to_lamps), end)
    _dump(folder / "wires.vcd", "1 us", resting, edges, end)


def _pins(events: Iterable[Event], resting: Mapping[str, int]) -> Iterator[Edge]:
    levels, last = dict(resting), -inf
    for at, what, value in events:
        if what == "pin" and levels[value[0]] != value[1]:
            name, levels[value[0]] = value
            last = max(at, last + PIN_WRITE)
            yield last, name, levels[name]


def _looks(events: Iterable[Event]) -> Iterator[Edge]:
    for at, what, value in events:
        if what == "look":
            yield at + PIN_WRITE, "look", 1  # apart from the end of the look before
        elif what == "outcome" or (what, value) == ("screen", None):
            yield at, "look", 0


def _serial(reader: str, events: Iterable[Event]) -> Iterator[Edge]:
    wire = Wire()
    for event in events:
        if (burst := wire.burst(*event)) and burst.baud:
            yield from _burst(f"{reader}_tx" if burst.sent else f"{reader}_rx", burst)


def _lamps_serial(writes: Iterable[Write]) -> Iterator[Edge]:
    wire = Wire()
    for at, (data, baud) in writes:
        wire.burst(at, "opened", (baud, 1))
        if burst := wire.burst(at, "sent", data):
            yield from _burst("lamps_tx", burst)


def _burst(name: str, burst: Burst) -> Iterator[Edge]:
    for place, byte in enumerate(burst.data):
        start = burst.start + place * burst.byte_time
        yield from ((start + bit / burst.baud, name, level) for bit, level in _uart(byte))


@cache
def _uart(byte: int) -> list[tuple[int, int]]:
    """Each bit at which the line changes: a start bit, eight from the lowest, and the stop."""
    levels = [1, 0, *(byte >> bit & 1 for bit in range(8)), 1]
    return [(bit, new) for bit, (old, new) in enumerate(pairwise(levels)) if new != old]


def _spi(writes: Iterable[Write]) -> Iterator[Edge]:
    """The strip's edges. A repeat of the last transfer is left out, as it has thousands."""
    free, last = -inf, None
    for at, value in writes:
        if value != last:
            data, hertz = last = value
            start = max(at, free)
            bits = f"{int(data or '0', 16):0{4 * len(data)}b}"
            for bit, (old, new) in enumerate(pairwise(f"0{bits}0")):
                if new != old:
                    yield start + bit / hertz, "strip", int(new)
            free = start + len(bits) / hertz


def _dump(
    path: Path, tick: str, resting: Mapping[str, int], edges: Iterable[Edge], end: float
) -> None:
    """Write a VCD file. Every wire has one bit, since sigrok reads no others."""
    rate = _TICKS[tick]
    with path.open("w", encoding="ascii") as file:
        writer = VCDWriter(file, timescale=tick, date="", version="Doorcard")
        wires = {
            name: writer.register_var("table", name, "wire", size=1, init=int(level))
            for name, level in resting.items()
        }
        at = 0.0
        for at, name, level in sorted(edges, key=itemgetter(0)):
            writer.change(wires[name], max(round(at * rate), 1), int(level))
        writer.close(round((max(at, end) + _TAIL) * rate))
