"""The simulated twins of plug-ins, and the drivers on top of them in simulated time."""

import random
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, TypeVar

from firmware_bridge.clock import Clock
from firmware_bridge.deck import Deck
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.guard import Hung, Worker
from firmware_bridge.lamps.kinds import (
    LAMP_KINDS,
    GuardedLamps,
    LampDriver,
    LampSettings,
)
from firmware_bridge.plugins import Plugin
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import (
    READER_KINDS,
    GuardedReader,
    ReaderSettings,
    reader_settings,
)
from hw_sim.clock import SimClock
from hw_sim.devices.chip import Antenna, Chip, SerialChip
from hw_sim.devices.lamps import MemoryWire, SimLamps
from hw_sim.devices.pins import SimPins

T = TypeVar("T")


def chip_class(kind: str) -> type[Chip]:
    plugin = READER_KINDS.load(kind)
    return _twin(plugin, SerialChip if plugin.kind.serial else Chip)


def reader_twin(reader: str | ReaderSettings, antenna: Antenna, seed: int = 0) -> Chip:
    settings = reader_settings(reader)
    return chip_class(settings.kind)(antenna, seed, settings)


def serial_twin(reader: str | ReaderSettings, antenna: Antenna, seed: int = 0) -> SerialChip:
    settings = reader_settings(reader)
    chip = reader_twin(settings, antenna, seed)
    if not isinstance(chip, SerialChip):
        raise BadInput(f"A simulated {settings.kind} has no serial port. Choose another reader.")
    return chip


def lamps_class(kind: str) -> type[SimLamps]:
    return _twin(LAMP_KINDS.load(kind), SimLamps)


def lamps_twin(settings: LampSettings, pins: SimPins) -> tuple[SimLamps, MemoryWire | None]:
    """Simulated lamps, connected to the pins or else to a wire of their own."""
    lamps = lamps_class(settings.kind)(settings)
    if LAMP_KINDS.load(settings.kind).kind.wire:
        return lamps, MemoryWire(lamps)
    pins.on_lamp_pin = lamps.pin_changed
    return lamps, None


def tagged_deck(kind: str, name: str, chance: random.Random) -> Deck:
    """A deck whose tags suit this shoe."""
    chip = Chip if kind == "camera" else chip_class(kind)
    return Deck(name, {chip.new_tag(chance): face for face in FACES})


def _twin(plugin: Plugin[Any], base: type[T]) -> type[T]:
    remedy = f"reinstall {plugin.package}, or report this to its makers"
    try:
        twin = resolve_name(plugin.kind.twin)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"The twin of {plugin} failed to load ({cause}); {remedy}") from None
    if not (isinstance(twin, type) and issubclass(twin, base)):
        raise BadInput(f"The twin of {plugin} is no {base.__name__}; {remedy}")
    return twin


# In simulated time our own drivers run without a guard. Its thread would slow a soak, and it would
# hide a bug of ours as a passing fault. All other drivers are guarded as on a live table.


def reader_for_clock(kind: str, make: Callable[[], Reader], clock: Clock) -> Reader:
    if not isinstance(clock, SimClock):
        return GuardedReader(kind, make)
    if READER_KINDS.load(kind).ours:
        return make()
    return GuardedReader(kind, make, lambda: SimWorker(clock))


def lamps_for_clock(kind: str, make: Callable[[Clock], LampDriver], clock: Clock) -> LampDriver:
    if not isinstance(clock, SimClock):
        return GuardedLamps(kind, lambda: make(clock))
    if LAMP_KINDS.load(kind).ours:
        return make(clock)
    own = ThreadClock(clock)
    return GuardedLamps(kind, lambda: make(own), lambda: SimWorker(own))


class ThreadClock(SimClock):
    """The clock of a simulated thread. It follows the table's time, but its sleeps are its own."""

    def __init__(self, table: SimClock) -> None:
        super().__init__()
        self._table = table

    def now(self) -> float:
        self.sleep_until(self._table.now())
        return super().now()

    def sleep(self, seconds: float) -> None:
        self.sleep_until(self.now() + seconds)

    def call_later(self, seconds: float, call: Callable[[], None]) -> None:
        self.call_at(self.now() + seconds, call)


class SimWorker(Worker):
    """A Worker that also gives up on a call that has waited too long in simulated time."""

    def __init__(self, clock: SimClock) -> None:
        super().__init__()
        self._clock = clock

    def run(self, call: Callable[[], T], seconds: float) -> T:
        waiting = True

        def expire() -> None:
            if waiting:
                raise Hung

        self._clock.call_later(seconds, expire)
        try:
            return super().run(call, seconds)
        finally:
            waiting = False
