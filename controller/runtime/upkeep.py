"""What keeps a table's record right, apart from the game: its clock and its backups."""

from collections.abc import Callable
from dataclasses import replace

from controller.runtime.backups import NOTICES, Backups
from controller.runtime.recorder import Recorder
from controller.runtime.time_keying import TimeKeying
from controller.runtime.wall_clock import WallClock
from controller.table.dealer_view import DealerView


class Upkeep:
    """Create this before the table's start is journalled. It never holds up a hand in play."""

    def __init__(
        self, recorder: Recorder, wall: WallClock, steady: Callable[[], float], *, installed: bool
    ) -> None:
        self._recorder, self._wall = recorder, wall
        self._time = TimeKeying(recorder, wall)
        self._backups = Backups(recorder, steady, installed=installed)
        self.tasks = self._time.tasks
        self._shown: object = None

    def follow(self) -> bool:
        """Check the clock and the backups. Returns whether the screen needs redrawing."""
        self._time.follow()
        self._backups.follow()
        return self._shown != self._state()

    def view(self, view: DealerView) -> DealerView:
        self._shown = self._state()
        step, trouble = self._time.step(view.step), self._backups.trouble
        if trouble and not self._recorder.table.deal:
            step = step._replace(details=(*step.details, NOTICES[trouble]))
        return replace(view, step=step, backup=trouble, clock_set_by=self._wall.set_by)

    def _state(self) -> object:
        return self._wall.in_doubt, self._wall.set_by, self._backups.trouble
