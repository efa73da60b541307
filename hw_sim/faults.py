"""The faults that a simulated table can have: its devices' own, and those of plug-ins."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from math import inf
from typing import Any, NamedTuple

from controller.settings.tomlfile import faults_in
from controller.settings.validation import validated
from firmware_bridge.clock import Clock
from firmware_bridge.errors import BadInput
from firmware_bridge.lamps.kinds import LAMP_KINDS
from firmware_bridge.plugins import Plugins
from firmware_bridge.readers.kinds import READER_KINDS
from firmware_bridge.settings import Section
from hw_sim.devices.chip import Chip
from hw_sim.devices.lamps import MemoryWire, SimLamps
from hw_sim.devices.pi import SimPi
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimShoe
from hw_sim.twins import chip_class, lamps_class

SHOE_FAULTS = ("flickering-tag", "beam-dead", "beam-stuck", "beam-chatter")
AT_A_SEAT = "seat-"  # a seat reader has the faults of the shoe's, with this before their names
_REARM = 0.01  # seconds until a timed fault is renewed; a reset reader takes longer


class Devices(NamedTuple):
    """The simulated parts of a table. On a bench, one that has a real stand-in is not connected."""

    reader: Any  # the twin of the reader or the camera; None if that is real
    shoe: SimShoe
    pins: SimPins
    lamps: SimLamps
    lamp_wire: MemoryWire | None  # None for lamps that are on the pins
    clock: Clock


@dataclass(frozen=True, slots=True, kw_only=True)
class FaultKind:
    """A plug-in's fault: the object that its entry point names."""

    # Starts the fault, given the devices and the fault's settings. Returns a call that ends it.
    start: Callable[[Devices, Any], Callable[[], object]]
    settings: type[Section] = Section


FAULT_KINDS = Plugins("doorcard.faults", "fault", FaultKind)


class Injector:
    """Starts and ends faults in the simulated devices.

    A device lists the faults that it can have in `FAULTS`, and acts on those in its set `faults`. A
    fault that can strike in several places has its settings in the device's `AIMS`. Their values
    follow the fault's name in the set, as in "dead-led 3 hand".
    """

    def __init__(self, devices: Devices, *others: object) -> None:
        self.pi = SimPi()
        self._devices = devices
        parts = *devices, *others, self.pi
        self._parts: list[Any] = [part for part in parts if hasattr(part, "faults")]
        self._owners: dict[str, Any] = {
            name: part
            for part in self._parts
            for name in (SHOE_FAULTS if part is devices.shoe else part.FAULTS)
        }
        self._undo: dict[str, Callable[[], object]] = {}  # ends each plug-in fault that is on
        self._ends: dict[str, float] = {}  # when each timed fault ends
        self._lock = threading.RLock()  # a bench calls `end_due_faults` from another thread

    @property
    def own(self) -> tuple[str, ...]:
        """The names of the devices' own faults, whatever else is installed."""
        return tuple(name for name in self._owners if name not in SimPi.FAULTS)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._owners, *FAULT_KINDS.names()]))

    @property
    def active(self) -> set[str]:
        return set(map(_name, self.aimed))

    @property
    def aimed(self) -> set[str]:
        """Each fault that is on, with its settings, as in "dead-led 3 hand"."""
        return set(self._undo).union(*(part.faults for part in self._parts))

    def owner(self, name: str) -> object:
        """The device that can have this fault, or None for a plug-in's."""
        return self._owners.get(name)

    def start(self, name: str, seconds: float | None = None, **settings: object) -> None:
        """Start a fault. One with `seconds` lasts until a later call of `end_due_faults`."""
        if name not in self.names:
            raise BadInput(self._unknown(name))
        with self._lock:
            if owner := self._owners.get(name):
                fault = _aimed(name, getattr(owner, "AIMS", {}).get(name), settings)
                owner.faults.add(fault)
            else:
                plugin = FAULT_KINDS.load(fault := name)
                checked = plugin.settings(plugin.kind.settings, **settings)
                self._end(name)
                self._undo[name] = plugin.kind.start(self._devices, checked)
            self._ends.pop(fault, None)
            if seconds is not None:
                self._ends[fault] = self._devices.clock.now() + seconds

    def end_of(self, fault: str) -> float | None:
        return self._ends.get(fault)

    @property
    def due(self) -> float:
        """When `end_due_faults` should next be called."""
        with self._lock:
            return (
                min(self._devices.clock.now() + _REARM, *self._ends.values()) if self._ends else inf
            )

    def end_due_faults(self) -> None:
        """End each fault whose time is up, and bring back one that was cured before its time."""
        with self._lock:
            for fault, end in list(self._ends.items()):
                if self._devices.clock.now() >= end:
                    self._end(fault)
                elif owner := self._owners.get(_name(fault)):
                    owner.faults.add(fault)

    def end(self, name: str | None = None) -> None:
        """End this fault wherever it is aimed, or with no name, end every fault."""
        if name is not None and name not in self.names:
            raise BadInput(self._unknown(name))
        with self._lock:
            # Plug-ins' faults end in reverse order, since one may have wrapped another's change.
            for fault in (*reversed(self._undo), *self.aimed, *self._ends):
                if name in (None, _name(fault)):
                    self._end(fault)

    def _end(self, fault: str) -> None:
        self._ends.pop(fault, None)
        for part in self._parts:
            part.faults.discard(fault)
        if undo := self._undo.pop(fault, None):
            undo()

    def _unknown(self, name: str) -> str:
        others = [fault for fault in every_fault() if fault not in self.names]
        seat_readers = any(own.startswith(AT_A_SEAT) for own in self._owners)
        if name in others and name.startswith(AT_A_SEAT) and not seat_readers:
            return f"The fault {name} needs simulated seat readers, and this table has none."
        if name in others:
            what = f"This table's devices cannot have the fault {name}."
        else:
            close = get_close_matches(str(name).lower(), [*self.names, *others], 1)
            what = f"There is no fault {name}{f'; did you mean {close[0]}?' if close else '.'}"
        return (
            f"{what} This table can have {', '.join(self.names)}. "
            f"Other devices can have {', '.join(others)}."
        )


def every_fault() -> list[str]:
    """The faults of every kind of reader and lamps that is installed, and those of plug-ins."""
    from hw_sim.devices.camera import SimCamera  # here, since OpenCV is slow to load

    parts: list[Any] = []
    for twin, kinds in (chip_class, READER_KINDS), (lamps_class, LAMP_KINDS):
        for kind in kinds.names():
            with suppress(BadInput):  # a broken plug-in is reported to whoever uses it
                parts.append(twin(kind))
    parts += [SimCamera, MemoryWire, SimPins, SimPi]
    names = [name for part in parts for name in part.FAULTS]
    names += [AT_A_SEAT + name for part in parts if issubclass(part, Chip) for name in part.FAULTS]
    return list(dict.fromkeys([*names, *SHOE_FAULTS, *FAULT_KINDS.names()]))


def _aimed(name: str, form: type[Section] | None, settings: Mapping[str, object]) -> str:
    if form is None:
        if settings:
            raise BadInput(f"The fault {name} takes no {' or '.join(settings)}.")
        return name
    with faults_in(f"The fault {name}: "):
        return " ".join([name, *(str(value) for _, value in validated(form, settings))])


def _name(fault: str) -> str:
    return fault.partition(" ")[0]
