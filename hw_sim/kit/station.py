"""The interface behind a test's table, which a bench implements too, and its simulated form."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from controller.display import players, wire
from controller.display.live_table import Press
from controller.settings.table import Settings
from controller.table.dealer_view import DealerView
from firmware_bridge.clock import Clock
from firmware_bridge.deck import Deck
from firmware_bridge.errors import DoorcardError
from firmware_bridge.signals import Button
from firmware_bridge.spots import BEAT
from hw_sim.devices.lamps import SimLamps
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.kit.screen import Json
from hw_sim.kit.settings import DECKS, make_deck
from hw_sim.rig import Rig
from hw_sim.seat_readers import SIGHTING
from hw_sim.trace.trace import Trace
from hw_sim.twins import chip_class


class CannotRun(DoorcardError):
    """The test asks for something that this bench does not have."""


class Spots(Protocol):
    """The felt above the seat readers."""

    def lay(self, card: SimCard, spot: int) -> None: ...

    def take(self, card: SimCard) -> None: ...

    def clear(self) -> None: ...


class Station(ABC):
    kind: str  # the kind of shoe
    clock: Clock
    shoe: SimShoe
    spots: Spots | None = None  # None without seat readers
    sighting = SIGHTING + BEAT  # seconds to wait for the screen to follow a card on a spot
    pins: SimPins
    lamps: SimLamps
    decks: dict[str, Deck]
    on: bool
    real: frozenset[str] = frozenset()  # the devices that are not simulated
    recordings: Sequence[Path] = ()
    trace: Trace | None
    began: float  # when it started, by its own clock

    @abstractmethod
    def views(self) -> list[Json]:
        """The views since the last call, oldest first."""

    @abstractmethod
    def players_view(self) -> Json: ...

    @abstractmethod
    def press(self, press: Press) -> str | None:
        """Send a press. Returns the text of the refusal, if there is one."""

    @abstractmethod
    def push(self, button: Button, bouncing: bool) -> None: ...

    @abstractmethod
    def wait(self, seconds: float) -> None: ...

    @abstractmethod
    def settle(self, counts: bool = True) -> None:
        """Wait until the cards lie still and, if the move `counts`, the screen has followed."""

    @abstractmethod
    def inject(self, fault: str, seconds: float | None, **settings: object) -> None: ...

    @abstractmethod
    def mend(self, fault: str | None) -> None: ...

    @abstractmethod
    def power(self, on: bool) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def draw(self, seconds: float | None = None) -> SimCard:
        card = self.shoe.pull(seconds)
        self.settle()
        return card

    @property
    @abstractmethod
    def data(self) -> Path:
        """The table's folder."""

    def set_clock(self, at: float) -> None:
        raise CannotRun("it sets the table's clock, and a bench's controller has its computer's")

    def log(self) -> str:
        """What a controller in another process has printed."""
        return ""

    def _name_for_trace(self, settings: Settings) -> None:
        """Tell the trace what the bytes on the readers' wires mean."""
        if self.trace and self.kind != "camera":
            self.trace.decoder = chip_class(self.kind).DECODER()
            for reader in settings.seat_readers.values():
                self.trace.seat_decoder = chip_class(reader.kind).DECODER
            self.trace.cards = {
                tag: f"{face} {name}"
                for name, deck in self.decks.items()
                for tag, face in deck.faces.items()
            }


class Simulation(Station):
    """The controller and its drivers on the test's own thread, in simulated time."""

    def __init__(
        self, settings: Settings, data: Path, seed: int, trace: Trace | None = None
    ) -> None:
        self.kind, self.trace, self.began = settings.shoe.kind, trace, 0.0
        self.decks = {name: make_deck(self.kind, name) for name in DECKS}
        for deck in self.decks.values():
            deck.save(data / "decks", sync=False)
        self._name_for_trace(settings)
        self._rig = rig = Rig(
            settings.shoe,
            settings.terms,
            lamps=settings.lamps,
            menu=settings.menu,
            name=settings.name,
            data=data,
            layout=settings.shoe.layout,
            seed=seed,
            punctual=True,
            trace=trace,
            spots=settings.seat_readers,
        )
        self.clock, self.shoe, self.pins, self.on = rig.clock, rig.shoe, rig.sim.pins, True
        self.lamps, self.spots = rig.sim.lamps, rig.sim.spots if rig.spots else None
        self._shown: list[DealerView] = []
        self._show(rig.view)
        rig.watch(self._show)

    def _show(self, view: DealerView) -> None:
        self._shown.append(view)
        if self.trace:
            self.trace.note("screen", json.loads(wire.view_bytes(view)))

    def views(self) -> list[Json]:
        views = [json.loads(wire.view_bytes(view)) for view in self._shown]
        self._shown.clear()
        return views

    def players_view(self) -> Json:
        return dict(json.loads(players.view_bytes(self._rig.players_view)))

    def press(self, press: Press) -> str | None:
        words = self._rig.press(press)
        return words and str(wire.refusal(words, self._rig.view)["text"])

    def push(self, button: Button, bouncing: bool) -> None:
        self._rig.sim.keep_blinking()
        self._rig.sim.push(button, bouncing)
        self._rig.wait(0.001)

    def wait(self, seconds: float) -> None:
        self._rig.sim.keep_blinking()
        self._rig.wait(seconds)

    def settle(self, counts: bool = True) -> None:
        self._rig.sim.keep_blinking()
        self._rig.settle()

    def inject(self, fault: str, seconds: float | None, **settings: object) -> None:
        self._rig.inject(fault, seconds, **settings)

    def mend(self, fault: str | None) -> None:
        self._rig.mend(fault)

    def power(self, on: bool) -> None:
        if self.trace and self.on:
            self.trace.note("screen", None)
        self._rig.power_on() if on else self._rig.power_off()
        self.on = on

    @property
    def data(self) -> Path:
        return self._rig.data

    def set_clock(self, at: float) -> None:
        self._rig.set_clock(at)

    def close(self) -> None:
        self._rig.close()
