"""`doorcard measure` on a simulated shoe or seat readers, which can be built well or badly."""

import random
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, cast

from controller.settings.form import ShoeSettings
from controller.setup.measure import spots
from controller.setup.measure.check import Check
from controller.setup.measure.result import Measurement, Result
from controller.setup.measure.session import DOUBLE, Person
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Signal
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.webcam import GOOD, Webcam
from hw_sim.hardware import SimHardware
from hw_sim.seat_readers import EVERY_SPOT

if TYPE_CHECKING:
    from hw_sim.devices.camera import SimCamera

SLOWEST = 1.5  # times the fastest pull
GAPS = (0.25, 0.45)  # seconds between pulls


@dataclass(frozen=True, slots=True)
class SimBuild:
    settings: ShoeSettings  # what the table is told about its shoe
    layout: Layout = "pull"  # how the shoe is really built
    pull: float = 0.08  # seconds, at the fastest
    weakness: float = 0.0  # at a spot, the share of the cards that are never heard
    webcam: Webcam = GOOD
    faults: Sequence[str] = ()
    faults_from: int = 0  # the draws before the faults begin
    seed: int = 0
    next_door: float = 0.0  # the share of the cards on a spot that the next seat hears too


class SimBuilder:
    """A simulated shoe builder, who loads and draws the cards whenever `person` is asked to."""

    def __init__(self, sim: SimHardware, build: SimBuild, person: Person) -> None:
        self._sim, self._build, self._person = sim, build, person
        self._chance = random.Random(build.seed)
        self._drawing = False
        self._drawn = 0
        self._asked = 0.0
        self.tell, self.progress = person.tell, person.progress

    def load(self, deck: int) -> None:
        self._person.load(deck)
        cards = self._sim.cards("blue")
        self._sim.shoe.load(self._chance.sample(cards, len(cards)))
        self._drawing, self._asked = False, self._sim.clock.now()

    def draw(self) -> None:
        self._person.draw()
        self._drawing = True

    def done(self) -> bool:
        shoe = self._sim.shoe
        idle = self._sim.clock.now() > max(shoe.busy_until, self._asked) + DOUBLE
        return idle and not (self._drawing and shoe.cards)

    def wait(self, seconds: float) -> None:
        sim, build, shoe = self._sim, self._build, self._sim.shoe
        if self._drawing and shoe.cards and sim.clock.now() >= shoe.busy_until:
            if self._drawn == build.faults_from:
                for fault in build.faults:
                    sim.inject(fault)
            self._drawn += 1
            shoe.gap = self._chance.uniform(*GAPS)
            # Leave a gap before a deck's first pull too, as if a move had just ended.
            shoe.busy_until = max(shoe.busy_until, sim.clock.now() - seconds)
            shoe.pull(build.pull * self._chance.uniform(1, SLOWEST))
        sim.run(seconds)


def measure_simulated(build: SimBuild, decks: int, person: Person) -> Result:
    """Measure a simulated shoe. `person` is shown the progress, and has nothing to do."""
    inbox: SimpleQueue[Signal] = SimpleQueue()
    settings = build.settings
    # A reader goes by its name, since a plug-in has a settings class of its own.
    shoe = settings if settings.kind == "camera" else settings.kind
    sim = SimHardware(
        shoe, inbox.put, layout=build.layout, setting=settings.layout, seed=build.seed, skip=False
    )
    try:
        _try_faults(sim, build)
        sim.shoe.weakness = build.weakness
        if settings.kind == "camera":
            cast("SimCamera", sim.device).webcam = build.webcam
            sim.restart()
        builder = SimBuilder(sim, build, person)
        measurement = Measurement(sim.hardware, settings.kind, settings.layout, sim.clock)
        return measurement.take(decks, inbox, builder, builder.wait)
    finally:
        sim.close()


class SimSpotDealer:
    """Lays cards on the spots whenever `person` is asked to."""

    def __init__(self, sim: SimHardware, build: SimBuild, person: spots.Person) -> None:
        self._sim, self._build, self._person = sim, build, person
        self._chance = random.Random(build.seed)
        self._deck: list[SimCard] = []
        self._laid = 0
        self._done_at = 0.0
        self.tell = person.tell

    def clear(self, deck: int) -> None:
        self._person.clear(deck)
        self._sim.spots.clear()
        self._deck = self._sim.cards("blue")
        self._chance.shuffle(self._deck)
        self._done_at = self._sim.clock.now() + DOUBLE

    def lay(self, spot: int) -> None:
        self._person.lay(spot)
        sim, build, chance = self._sim, self._build, self._chance
        for _ in range(spots.UPCARDS):
            if self._laid == build.faults_from:
                for fault in build.faults:
                    sim.inject(fault)
            self._laid += 1
            card = self._deck.pop()
            if chance.random() >= build.weakness:
                next_door = [spot % 8 + 1] if chance.random() < build.next_door else []
                sim.spots.lay(card, spot, also_heard_at=next_door)
            sim.run(chance.uniform(*GAPS))
        self._done_at = sim.clock.now() + DOUBLE

    def done(self) -> bool:
        return self._sim.clock.now() > self._done_at


def measure_simulated_spots(build: SimBuild, decks: int, person: spots.Person) -> list[Check]:
    """Measure a simulated reader at each seat and at the muck."""
    inbox: SimpleQueue[Signal] = SimpleQueue()
    kind = build.settings.kind
    with closing(SimHardware(kind, inbox.put, seed=build.seed, spots=EVERY_SPOT)) as sim:
        _try_faults(sim, build)
        readers, dealer = sim.hardware.seat_readers, SimSpotDealer(sim, build, person)
        return spots.SpotMeasurement(readers, inbox, dealer, sim.clock, sim.run).take(decks)


def _try_faults(sim: SimHardware, build: SimBuild) -> None:
    """Start and end each fault now, so that a wrong name is refused at once."""
    for fault in build.faults:
        sim.inject(fault)
    sim.mend()
