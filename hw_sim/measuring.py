"""`doorcard measure` on a simulated shoe, which can be built well or badly."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, cast

from controller.settings.form import ShoeSettings
from controller.setup.measure.result import Measurement, Result
from controller.setup.measure.session import DOUBLE, Person
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Signal
from hw_sim.devices.webcam import GOOD, Webcam
from hw_sim.hardware import SimHardware

if TYPE_CHECKING:
    from hw_sim.devices.camera import SimCamera

SLOWEST = 1.5  # times the fastest pull
GAPS = (0.25, 0.45)  # seconds between pulls


@dataclass(frozen=True, slots=True)
class SimBuild:
    settings: ShoeSettings  # what the table is told about its shoe
    layout: Layout = "pull"  # how the shoe is really built
    pull: float = 0.08  # seconds, at the fastest
    weakness: float = 0.0
    webcam: Webcam = GOOD
    faults: Sequence[str] = ()
    faults_from: int = 0  # the draws before the faults begin
    seed: int = 0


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
        for fault in build.faults:  # try each fault now, so that a wrong name is refused at once
            sim.inject(fault)
        sim.mend()
        sim.shoe.weakness = build.weakness
        if settings.kind == "camera":
            cast("SimCamera", sim.device).webcam = build.webcam
            sim.restart()
        builder = SimBuilder(sim, build, person)
        measurement = Measurement(sim.hardware, settings.kind, settings.layout, sim.clock)
        return measurement.take(decks, inbox, builder, builder.wait)
    finally:
        sim.close()
