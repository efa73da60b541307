"""What a test did at its table, and every screen that the table showed."""

from hw_sim.kit.screen import Screen
from hw_sim.kit.station import Station


class Logbook:
    def __init__(self, station: Station) -> None:
        self.timeline: list[str] = []
        self._station = station
        self._screens: list[Screen] = []
        self.look()
        self.begin_action()

    def look(self) -> Screen:
        """The screen now or, while the power is off, the last one."""
        if self._station.on:
            self._screens += map(Screen, self._station.views())
        return self._screens[-1]

    def this_hand(self) -> list[Screen]:
        hand = self.look().hand
        return [screen for screen in self._screens if screen.hand == hand]

    def note(self, action: str) -> None:
        shown = " / ".join(self.look().text.splitlines()) if self._station.on else "(dark)"
        at = self._station.clock.now() - self._station.began
        self.timeline.append(f"{at:7.2f}  {action:<28} {shown}")
        if trace := self._station.trace:
            trace.end_deed(action)

    def begin_action(self) -> None:
        """Tell the trace that the test's next action begins now, not when the last one ended."""
        if trace := self._station.trace:
            trace.begin_deed()

    def account(self) -> str:
        return "\n".join([*self.timeline, "", str(self._screens[-1]), self._station.log()]).rstrip()
