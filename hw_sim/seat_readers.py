"""Simulated seat readers at the wire, with the real drivers on top."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from controller.settings.seat_readers import SPOTS
from firmware_bridge.clock import Clock
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import ReaderSettings, make_driver
from firmware_bridge.settings import Section
from firmware_bridge.signals import Signal
from firmware_bridge.spots import BEAT, RESTING, SeatReaders, beat_at
from hw_sim.clock import SimClock
from hw_sim.devices.chip import Chip, SerialChip
from hw_sim.devices.spots import SimSpots
from hw_sim.faults import AT_A_SEAT
from hw_sim.trace.taps import at_spot, tapped_reader, tapped_sightings, tapped_transport
from hw_sim.trace.trace import Trace
from hw_sim.twins import ThreadClock, reader_for_clock, reader_twin

EVERY_SPOT = tuple(range(9))  # the muck, and the eight seats
SIGHTING = (RESTING + 2) * BEAT  # the most seconds from a card's landing to its sighting
_SETTLING = (RESTING + 4) * BEAT  # allows for a poll that overruns its beat


class AtSeat(Section):
    seat: Literal[1, 2, 3, 4, 5, 6, 7, 8, "muck"] = 1


class SimSeatReaders:
    """A chip under each spot. Each fault of the shoe's reader is one of theirs, as `seat-NAME`."""

    def __init__(
        self, readers: Mapping[int, ReaderSettings], clock: Clock, seed: int, trace: Trace | None
    ) -> None:
        self.felt = SimSpots(clock)
        self.chips = {
            spot: reader_twin(settings, partial(self.felt.in_field, spot), seed)
            for spot, settings in readers.items()
        }
        self.FAULTS = tuple({AT_A_SEAT + f: 0 for chip in self.chips.values() for f in chip.FAULTS})
        self.AIMS = dict.fromkeys(self.FAULTS, AtSeat)
        self.faults: set[str] = set()
        self.readers: SeatReaders | None = None  # None while the Pi is off
        self._settings, self._clock, self._trace = readers, clock, trace
        self._clocks = {
            spot: ThreadClock(clock) if isinstance(clock, SimClock) else clock for spot in readers
        }
        self._transports: dict[int, Callable[[], Any]] = {}
        self._passed_on: set[str] = set()
        self._passing_on = threading.Lock()  # a bench ends timed faults on another thread
        self._busy_until = dict.fromkeys(readers, 0.0)
        self._beating = False
        self.felt.on_change = self._cards_moved

    def connect(self, connect: Callable[[Chip, Clock], Callable[[], Any]]) -> None:
        """Wire the chips to this process. `connect` gives a function that makes a transport."""
        self._transports = {s: connect(chip, self._clocks[s]) for s, chip in self.chips.items()}

    def start(self, emit: Callable[[Signal], None]) -> SeatReaders:
        """Make new drivers for the same chips."""
        readers = {spot: self._driver(spot) for spot in self.chips}
        emit = tapped_sightings(emit, self._trace.note if self._trace else None)
        self.readers = SeatReaders(readers, self._clock, emit, self._clocks)
        for spot in self.chips:
            self._wake(spot, self._clock.now())
        return self.readers

    def _driver(self, spot: int) -> Reader:
        settings, clock, transport = (
            self._settings[spot],
            self._clocks[spot],
            self._transports[spot],
        )
        note = at_spot(spot, partial(self._trace.note_by, clock) if self._trace else None)

        def make() -> Reader:
            return make_driver(settings, tapped_transport(transport(), note), clock, at_a_spot=True)

        return tapped_reader(reader_for_clock(settings.kind, make, clock), note)

    def pass_on_faults(self) -> None:
        """Start or end in the chips each fault that has been started or ended here."""
        with self._passing_on:
            before, self._passed_on = self._passed_on, set(self.faults)
            for fault in before ^ self._passed_on:
                name, seat = fault.removeprefix(AT_A_SEAT).split()
                if chip := self.chips.get(SPOTS[seat]):
                    (chip.faults.discard if fault in before else chip.faults.add)(name)
                    self._wake(SPOTS[seat], self._clock.now())

    def _cards_moved(self, spot: int, until: float) -> None:
        self._wake(spot, until)
        if self._trace:
            for at in self._clock.now(), until:
                tags = [card.tag for card in self.felt.in_field(spot, at)]
                self._trace.add(at, "spot", (spot, "field", tags))

    # In simulated time a reader is polled only while its next poll could differ from its last.

    def _wake(self, spot: int, until: float) -> None:
        if spot in self.chips:
            self._busy_until[spot] = max(self._busy_until[spot], until + _SETTLING)
            self._schedule()

    def _schedule(self) -> None:
        if isinstance(self._clock, SimClock) and not self._beating:
            self._beating = True
            self._clock.call_at((beat_at(self._clock.now()) + 1) * BEAT, self._beat)

    def _beat(self) -> None:
        self._beating, now = False, self._clock.now()
        if not self.readers:
            return
        self.readers.judge()
        for spot, chip in self.chips.items():
            supervisor = self.readers.supervisors[spot]
            unasked = isinstance(chip, SerialChip) and chip.speaks_unasked
            if supervisor.fault or not supervisor.ready or unasked:
                self._wake(spot, now)
            if now < self._busy_until[spot]:
                if self._clocks[spot].now() <= now:  # or else its last poll is still going on
                    self.readers.poll(spot)
                self._schedule()
