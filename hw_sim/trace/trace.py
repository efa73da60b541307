"""The record of all that happened at one table during a test."""

import linecache
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import partial
from math import inf
from operator import itemgetter
from pathlib import Path
from typing import Any

from firmware_bridge.clock import Clock
from firmware_bridge.gpio.buttons import BUTTONS
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.lamps.kinds import LAMP_KINDS
from firmware_bridge.lamps.wires import SerialWire
from hw_sim.clock import SimClock
from hw_sim.devices.lamps import SimLamps
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import Cards, beam_seems_broken
from hw_sim.faults import Devices, Injector
from hw_sim.trace.frames import Decoder, Plain
from hw_sim.trace.traffic import Event

_KIT = Path(__file__).parents[1]
_LEAD_IN = 0.001  # seconds of quiet, so that a logic analyser sees the first edge


class Trace:
    """Any thread may note. Noting changes no device, and draws on no random number.

    | what | value |
    | deed, failure | its `text`, and `where` and `source` of the test's line; a deed's `end` |
    | screen | the view's JSON, or None while it is dark |
    | faults | the names of those that are on |
    | field | the ids of the tags that are in the antenna's field |
    | pin | its name and its level |
    | lamp_bytes | a write to the lamps' wire in hex, and its bits a second |
    | lit | whether each lamp is |
    | spot | a spot, and the what and value of its `field` or of its reader's taps |
    | sighting | a tag, and the spots at which it rests |
    | the rest | what `taps` notes of the reader |
    """

    def __init__(self) -> None:
        self.decoder: Decoder = Plain()
        self.seat_decoder: type[Decoder] = Plain
        self.cards: Mapping[str, str] = {}  # by tag
        self._clock: Clock = SimClock()
        self._began, self._ended = 0.0, inf
        self._lamps, self._real_lamps, self._real_reader = SimLamps(), False, False
        self._events: list[Event] = []
        self._deed: dict[str, Any] = {}
        self._gauges: list[tuple[str, Callable[[], Any]]] = []
        self._readings: dict[int, Any] = {}
        self._lock = threading.Lock()

    def start(self, devices: Devices, injector: Injector, real_lamps: bool = False) -> None:
        """Begin to record. Real lamps cannot be seen, so what they are sent is fed to a twin."""
        clock, pins, lamps = devices.clock, devices.pins, devices.lamps
        self._clock, self._began, self._lamps = clock, clock.now() - _LEAD_IN, lamps
        self._real_lamps = real_lamps
        for name in asdict(Pins()):
            self.add(self._began, "pin", (name, pins.level(name)))
        self._real_reader, devices.shoe.on_moment = devices.reader is None, self._moment
        pins.on_output, pins.on_button = self._pin, self.read_gauges
        lamps.on_write = lambda data, rate: self.note("lamp_bytes", (data.hex(), rate))
        lamps.on_lit = lambda: self.note("lit", lamps.lit)
        self._gauges = [
            ("faults", lambda: sorted(injector.aimed)),
            *(("pin", partial(_level, pins, button)) for button in BUTTONS),
        ]
        self.read_gauges()

    def stop(self) -> None:
        self._ended = min(self._ended, self._clock.now())

    @property
    def end(self) -> float:
        return min(self._ended, self._clock.now()) - self._began

    def read_gauges(self) -> None:
        """Poll the faults and the buttons, which do not announce changes, and note any."""
        with self._lock:
            for place, (what, read) in enumerate(self._gauges if self._ended == inf else ()):
                if (value := read()) != self._readings.get(place):
                    self._readings[place] = value
                    self.add(self._clock.now(), what, value)

    def note(self, what: str, value: Any) -> None:
        if self._ended == inf:
            self.add(self._clock.now(), what, value)
            self.read_gauges()

    def note_by(self, clock: Clock, what: str, value: Any) -> None:
        """Note an event of a simulated thread, whose clock may be ahead of the table's."""
        self.add(clock.now(), what, value)

    def add(self, at: float, what: str, value: Any) -> None:
        """Note an event that happens at another time than now, by the table's clock."""
        self._events.append((at - self._began, what, value))

    def _moment(self, at: float, broken: bool, in_field: Cards) -> None:
        self.add(at, "shoe", broken)
        if not self._real_reader:  # a real one has real cards before it
            self.add(at, "field", [card.tag for card in in_field if card.tag])

    def _pin(self, name: str, level: int) -> None:
        if self._ended == inf:  # too frequent to read the gauges each time
            self.add(self._clock.now(), "pin", (name, level))

    def begin_deed(self) -> None:
        """Log the test's next action ahead of its effects. `end_deed` fills in its text."""
        self._deed = {}
        self.note("deed", self._deed)

    def end_deed(self, text: str) -> None:
        path, line = next(
            (Path(frame.f_code.co_filename), line)
            for frame, line in traceback.walk_stack(None)
            if not Path(frame.f_code.co_filename).is_relative_to(_KIT)
        )
        self._deed.update(_source_line(text, path, line), end=self.end)
        self.begin_deed()

    def fail(self, text: str, path: Path, line: int) -> None:
        self.add(self._began + self.end, "failure", _source_line(text, path, line))

    def events(self) -> list[Event]:
        """The events in order, with times from the start."""
        end = self.end + 1e-9
        kept = [e for e in self._events if e[0] <= end and (e[2] or e[1] != "deed")]
        events = _with_beam(sorted(kept, key=itemgetter(0)))
        if self._real_lamps:
            events = _with_lit(events, type(self._lamps)(self._lamps.settings))
        return list(events)

    @property
    def lamps_on_serial(self) -> bool:
        """Whether the lamps' bytes go out on a UART, and not on SPI."""
        settings = self._lamps.settings
        wire = LAMP_KINDS.load(settings.kind).kind.wire if settings else None
        return wire is not None and isinstance(wire(settings), SerialWire)


def _level(pins: SimPins, name: str) -> tuple[str, int]:
    return name, pins.level(name)


def _source_line(text: str, path: Path, line: int) -> dict[str, Any]:
    source = linecache.getline(str(path), line).strip()
    return {"text": text, "where": f"{path.name}:{line}" if source else "", "source": source}


def _with_beam(events: Iterable[Event]) -> Iterator[Event]:
    """Turn the shoe's moves into edges of the beam's pin, allowing for the beam's faults."""
    faults, in_the_beam, broken = set[str](), False, False
    for at, what, value in events:
        if what == "shoe":
            in_the_beam = value
        else:
            yield at, what, value
        if what == "faults":
            faults = set(value)
        if beam_seems_broken(in_the_beam, faults) != broken:
            broken = not broken
            yield at, "pin", ("beam", int(not broken))


def _with_lit(events: Iterable[Event], twin: SimLamps) -> Iterator[Event]:
    levels: dict[str, int] = {}
    for at, what, value in events:
        yield at, what, value
        before = twin.lit
        if what == "lamp_bytes":
            twin.receive(bytes.fromhex(value[0]), value[1])
        elif what == "pin" and value[0].startswith("lamp_"):
            name, level = value
            if levels.setdefault(name, level) != level:
                levels[name] = level
                twin.pin_changed(name, bool(level))
        if twin.lit != before:
            yield at, "lit", twin.lit
