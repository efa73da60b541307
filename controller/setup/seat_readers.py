"""Finds which reader a card is laid on, to learn the seat readers' ports and to test them.

No card or tag is ever named.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from controller.setup import conflicts, devices
from firmware_bridge.errors import DeviceFault, DoorcardError
from firmware_bridge.reader import Reader
from firmware_bridge.readers import CLASH
from firmware_bridge.readers.kinds import ReaderKind
from firmware_bridge.repair import ReaderSupervisor
from firmware_bridge.spots import BEAT

STILL = 1.0  # seconds for which the cards must lie still, since one may be carried over a spot
IDLE = 120.0  # seconds after which the person is taken to have left

Name = TypeVar("Name")


def plugged_in(kind: ReaderKind) -> list[str]:
    """The address of every device that could be such a reader, by a name that outlasts a boot."""
    root = conflicts.ROOT
    if not kind.serial:
        return list(kind.plugged_in(root))
    # udev gives a socket two names, of which the longer has the USB version in it.
    by_path = sorted(root.glob("dev/serial/by-path/*"), key=lambda link: (len(link.name), link))
    ports: dict[str, str] = {}
    for port in *by_path, *sorted(root.glob("dev/ttyUSB*")), *sorted(root.glob("dev/ttyACM*")):
        ports.setdefault(os.path.realpath(port), str(port))
    return list(ports.values())


class Listener(Generic[Name]):
    """Polls some readers in turn. `faults` has those that do not work."""

    def __init__(self, readers: Mapping[Name, Reader]) -> None:
        self.faults: dict[Name, DeviceFault] = {}
        self.working: dict[Name, ReaderSupervisor] = {}
        self._resting: dict[str, set[Name]] = {}  # by tag, the readers that hear it
        for name, reader in readers.items():
            try:
                self.working[name] = devices.first_look(reader, None)
            except DeviceFault as fault:
                self.faults[name] = fault

    def close(self) -> None:
        for supervisor in self.working.values():
            supervisor.close()

    def poll_for(self, seconds: float) -> None:
        """Give up on each reader that fails in this time, since a noisy line may pass one poll."""
        end = devices.CLOCK.now() + seconds
        while devices.CLOCK.now() < end:
            for name, supervisor in list(self.working.items()):
                try:
                    supervisor.reader.look()
                except DeviceFault as fault:
                    self.faults[name] = fault
                    self.working.pop(name).close()
            devices.CLOCK.sleep(BEAT / 5)

    def wait_until_empty(self, tell: Callable[[str], None], patience: float) -> set[Name]:
        """Ask for any cards to be taken away. Returns the readers that still hear one."""
        heard = self._hear()
        if heard:
            tell("Take every card away from the readers.")
        for heard in self._at_rest(patience, lambda: False):
            if not heard:
                break
        self._resting = heard
        return set().union(*heard.values())

    def next_card(self, patience: float, skip: Callable[[], bool] = lambda: False) -> set[Name]:
        """The readers that hear the next card to come to rest. Empty if none does in time."""
        for heard in self._at_rest(patience, skip):
            before, self._resting = self._resting, heard
            if moved := [names for tag, names in heard.items() if before.get(tag) != names]:
                return set().union(*moved)
        return set()

    def _at_rest(self, patience: float, skip: Callable[[], bool]) -> Iterator[dict[str, set[Name]]]:
        """Yield what is heard, whenever that has not changed for a while."""
        clock = devices.CLOCK
        last, since, end = self._hear(), clock.now(), clock.now() + patience
        while clock.now() < end and not skip():
            clock.sleep(BEAT)
            if (heard := self._hear()) != last:
                last, since = heard, clock.now()
            elif clock.now() >= since + STILL:
                yield heard

    def _hear(self) -> dict[str, set[Name]]:
        heard: dict[str, set[Name]] = {}
        for name, supervisor in self.working.items():
            if not supervisor.ready:
                supervisor.mend()
            for tag in (supervisor.ready and supervisor.look()) or ():
                if tag != CLASH:
                    heard.setdefault(tag, set()).add(name)
        return heard


def learn_ports(
    listener: Listener[str],
    places: Sequence[str],
    tell: Callable[[str], None],
    skip: Callable[[], bool],
) -> dict[str, str]:
    """Ask for a card at each place, such as "seat 3". Returns the port of each reader found."""
    if busy := listener.wait_until_empty(tell, IDLE):
        raise DoorcardError(f"A card still lies by {', '.join(sorted(busy))}. Nothing was saved.")
    places_by_port: dict[str, str] = {}
    for place in places:
        if len(places_by_port) < len(listener.working):
            tell(f"Lay a card at {place}, or press Enter if it has no reader.")
            if port := _port_under_a_card(listener, places_by_port, tell, skip):
                places_by_port[port] = place
                tell(f"  That is {port}")
    return {place: port for port, place in places_by_port.items()}


def _port_under_a_card(
    listener: Listener[str],
    learned: Mapping[str, str],
    tell: Callable[[str], None],
    skip: Callable[[], bool],
) -> str | None:
    """The one new port that hears the next card, or None if the person skips this place."""
    while True:
        asked = devices.CLOCK.now()
        match sorted(listener.next_card(IDLE, skip)):
            case [] if devices.CLOCK.now() >= asked + IDLE:
                raise DoorcardError(f"No card came for {IDLE / 60:.0f} minutes. Nothing was saved.")
            case []:
                return None
            case [port] if port in learned:
                tell(f"  That is the reader of {learned[port]}. Move the card on.")
            case [port]:
                return port
            case _:
                tell("  More than one reader hears it. Centre the card, or move the readers apart.")
