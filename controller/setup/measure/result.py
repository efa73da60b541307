"""One measurement of a shoe, from the first deck to the verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, cast

from controller.setup.measure.check import Build, Check
from controller.setup.measure.checks import checks_of
from controller.setup.measure.figures import Figures, figures_of
from controller.setup.measure.session import Person, Session
from firmware_bridge.camera.terms import AGREE
from firmware_bridge.clock import Clock
from firmware_bridge.hardware import Hardware
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Signal

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera


@dataclass(frozen=True, slots=True)
class Result:
    build: Build
    figures: Figures
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return not any(check.remedy for check in self.checks)


class Measurement:
    """One measurement. Create it before the hardware starts, or a slow camera would be refused."""

    def __init__(self, hardware: Hardware, kind: str, layout: Layout, clock: Clock) -> None:
        self._hardware, self._clock = hardware, clock
        self._build, self._lens = Build(kind, layout, agree=1), None
        if kind == "camera":
            from controller.setup.measure.lens import Lens  # OpenCV is slow to load

            self._lens = Lens(cast("Camera", hardware.supervisor.reader), clock)
            self._build = Build(kind, layout, AGREE, self._lens.needs)

    def take(
        self, decks: int, inbox: SimpleQueue[Signal], person: Person, wait: Callable[[float], None]
    ) -> Result:
        """Measure the running hardware, which emits into `inbox`. `wait` lets seconds pass."""
        lens = self._lens
        run = Session(self._hardware, inbox, lens, person, self._clock, wait).run(decks)
        figures = figures_of(run, camera=lens is not None)
        checks = checks_of(self._build, run, figures, lens.unfit if lens else None)
        return Result(self._build, figures, checks)
