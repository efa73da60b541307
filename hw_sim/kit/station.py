"""What a test's table stands on, and the station in which everything is simulated."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from controller.display import wire
from controller.display.live_table import Press
from controller.settings.table import Settings
from controller.table.view import View
from firmware_bridge.clock import Clock
from firmware_bridge.deck import Deck
from firmware_bridge.errors import DoorcardError
from firmware_bridge.signals import Button
from hw_sim.devices.lamps import SimLamps
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.kit.screen import Json
from hw_sim.kit.settings import DECKS, make_deck
from hw_sim.rig import Rig


class CannotRun(DoorcardError):
    """The test asks for something that this bench does not have."""


class Station(ABC):
    kind: str  # of shoe
    clock: Clock
    shoe: SimShoe
    pins: SimPins
    lamps: SimLamps
    decks: dict[str, Deck]
    on: bool
    real: frozenset[str] = frozenset()  # the devices that are not simulated
    recordings: Sequence[Path] = ()

    @abstractmethod
    def views(self) -> list[Json]:
        """The views since the last call, oldest first."""

    @abstractmethod
    def press(self, press: Press) -> str | None:
        """The text of the refusal, if there is one."""

    @abstractmethod
    def push(self, button: Button, bouncing: bool) -> None: ...

    @abstractmethod
    def wait(self, seconds: float) -> None: ...

    @abstractmethod
    def settle(self, counts: bool = True) -> None:
        """Wait until the cards lie still and, if the move `counts`, the screen has followed."""

    @abstractmethod
    def inject(self, fault: str, **settings: object) -> None: ...

    @abstractmethod
    def mend(self) -> None: ...

    @abstractmethod
    def power(self, on: bool) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def draw(self) -> SimCard:
        card = self.shoe.pull()
        self.settle()
        return card

    def log(self) -> str:
        """What a controller in another process has printed."""
        return ""


class Simulation(Station):
    """The controller and its drivers on the test's own thread, in simulated time."""

    def __init__(self, settings: Settings, data: Path, seed: int) -> None:
        self.kind = settings.shoe.kind
        self.decks = {name: make_deck(self.kind, name) for name in DECKS}
        for deck in self.decks.values():
            deck.save(data / "decks")
        self._rig = rig = Rig(
            settings.shoe,
            settings.terms,
            lamps=settings.lamps,
            menu=settings.menu,
            data=data,
            layout=settings.shoe.layout,
            seed=seed,
        )
        self.clock, self.shoe, self.pins, self.on = rig.clock, rig.shoe, rig.sim.pins, True
        self.lamps = rig.sim.lamps
        self._shown: list[View] = [rig.view]
        rig.watch(self._shown.append)

    def views(self) -> list[Json]:
        views = [json.loads(wire.view_bytes(view)) for view in self._shown]
        self._shown.clear()
        return views

    def press(self, press: Press) -> str | None:
        words = self._rig.press(press)
        return words and str(wire.refusal(words, self._rig.view)["text"])

    def push(self, button: Button, bouncing: bool) -> None:
        self._rig.sim.push(button, bouncing)
        self._rig.wait(0.001)

    def wait(self, seconds: float) -> None:
        self._rig.wait(seconds)

    def settle(self, counts: bool = True) -> None:
        self._rig.settle()

    def inject(self, fault: str, **settings: object) -> None:
        self._rig.inject(fault, **settings)

    def mend(self) -> None:
        self._rig.mend()

    def power(self, on: bool) -> None:
        self._rig.power_on() if on else self._rig.power_off()
        self.on = on

    def close(self) -> None:
        self._rig.close()
