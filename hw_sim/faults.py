"""The faults that a simulated table can have: its devices' own, and those of plug-ins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from firmware_bridge.clock import Clock
from firmware_bridge.errors import BadInput
from firmware_bridge.plugins import Plugins
from firmware_bridge.settings import Section
from hw_sim.devices.lamps import MemoryWire, SimLamps
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimShoe

SHOE_FAULTS = ("flickering-tag", "beam-dead", "beam-stuck", "beam-chatter")


class Devices(NamedTuple):
    """The simulated side of a table. On a bench, a part that is real is not joined to it."""

    reader: Any  # the twin of the reader or the camera; None if that is real
    shoe: SimShoe
    pins: SimPins
    lamps: SimLamps
    lamp_wire: MemoryWire | None  # None for lamps that are on the pins
    clock: Clock


@dataclass(frozen=True, slots=True, kw_only=True)
class FaultKind:
    """What a fault's entry point names."""

    # Given the devices and its settings, it does the harm, and returns what undoes it.
    start: Callable[[Devices, Any], Callable[[], object]]
    settings: type[Section] = Section


FAULT_KINDS = Plugins("doorcard.faults", "fault", FaultKind)


class Injector:
    """A device names its own faults in `FAULTS`, and has those that are in its set `faults`."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._owners: dict[str, Any] = {
            name: part
            for part in devices
            for name in (SHOE_FAULTS if part is devices.shoe else getattr(part, "FAULTS", ()))
        }
        self._undo: dict[str, Callable[[], object]] = {}  # of the plug-ins' faults that are on

    @property
    def own(self) -> tuple[str, ...]:
        """The devices' own, which do not depend on what else is installed."""
        return tuple(self._owners)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._owners, *FAULT_KINDS.names()]))

    @property
    def active(self) -> set[str]:
        return {name for name, part in self._owners.items() if name in part.faults} | {*self._undo}

    def start(self, name: str, **settings: object) -> None:
        if name not in self.names:
            raise BadInput(f"There is no fault {name}. The faults are {', '.join(self.names)}.")
        if name in self._owners:
            if settings:
                raise BadInput(f"The fault {name} takes no {' or '.join(settings)}.")
            self._owners[name].faults.add(name)
            return
        plugin = FAULT_KINDS.load(name)
        checked = plugin.settings(plugin.kind.settings, **settings)
        self.end(name)
        self._undo[name] = plugin.kind.start(self._devices, checked)

    def end(self, name: str) -> None:
        if name in self._owners:
            self._owners[name].faults.discard(name)
        elif undo := self._undo.pop(name, None):
            undo()

    def end_all(self) -> None:
        # The last first, since one fault may have wrapped what another put in place.
        for name in (*reversed(self._undo), *self._owners):
            self.end(name)
