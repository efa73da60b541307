"""Simulated seat readers at the wire, with the real drivers on top."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Literal

from firmware_bridge.clock import Clock
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import ReaderSettings, make_driver
from firmware_bridge.settings import Section
from firmware_bridge.signals import MUCK, Signal
from firmware_bridge.spots import BEAT, RESTING, SeatReaders, beat_at
from hw_sim.clock import SimClock
from hw_sim.devices.chip import Chip, SerialChip
from hw_sim.devices.spots import SimSpots
from hw_sim.twins import ThreadClock, reader_for_clock, reader_twin

EVERY_SPOT = tuple(range(9))  # the muck, and the eight seats
SIGHTING = (RESTING + 2) * BEAT  # the most seconds from a card's landing to its sighting
_SETTLING = (RESTING + 4) * BEAT  # allows for a poll that overruns its beat


class AtSeat(Section):
    seat: Literal[1, 2, 3, 4, 5, 6, 7, 8, "muck"] = 1


class SimSeatReaders:
    """A chip under each spot. Each fault of the shoe's reader is one of theirs, as `seat-NAME`."""

    def __init__(
        self,
        settings: ReaderSettings,
        spots: Collection[int],
        clock: Clock,
        seed: int,
        connect: Callable[[Chip, Clock], Callable[[], Any]],
    ) -> None:
        """`connect` gives a function that makes the transport to a chip."""
        self.felt = SimSpots(clock)
        self.chips = {
            spot: reader_twin(settings, partial(self.felt.in_field, spot), seed) for spot in spots
        }
        self.FAULTS = tuple({f"seat-{f}": 0 for chip in self.chips.values() for f in chip.FAULTS})
        self.AIMS = dict.fromkeys(self.FAULTS, AtSeat)
        self.faults: set[str] = set()
        self.readers: SeatReaders | None = None  # None while the Pi is off
        self._settings, self._clock = settings, clock
        self._clocks = {
            spot: ThreadClock(clock) if isinstance(clock, SimClock) else clock for spot in spots
        }
        self._transports = {s: connect(chip, self._clocks[s]) for s, chip in self.chips.items()}
        self._passed_on: set[str] = set()
        self._busy_until = dict.fromkeys(spots, 0.0)
        self._beating = False
        self.felt.on_change = self._wake

    def start(self, emit: Callable[[Signal], None]) -> SeatReaders:
        """Make new drivers for the same chips."""
        readers = {spot: self._driver(spot) for spot in self.chips}
        self.readers = SeatReaders(readers, self._clock, emit, self._clocks)
        for spot in self.chips:
            self._wake(spot, self._clock.now())
        return self.readers

    def _driver(self, spot: int) -> Reader:
        settings, clock, transport = self._settings, self._clocks[spot], self._transports[spot]

        def make() -> Reader:
            return make_driver(settings, transport(), clock, at_a_spot=True)

        return reader_for_clock(settings.kind, make, clock)

    def pass_on_faults(self) -> None:
        """Start or end in the chips each fault that has been started or ended here."""
        for fault in self.faults ^ self._passed_on:
            name, seat = fault.removeprefix("seat-").split()
            spot = MUCK if seat == "muck" else int(seat)
            if chip := self.chips.get(spot):
                (chip.faults.add if fault in self.faults else chip.faults.discard)(name)
                self._wake(spot, self._clock.now())
        self._passed_on = set(self.faults)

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
