"""Checks the `layout` setting against what the shoe really does.

A card that comes to wait behind an unread one, and flickers as the beam clears, looks like a card
that was pulled. The only difference is that it comes back into view. So until the shoe has proved
to be a `pull` shoe, each read is held back, on trial, to see whether its card returns.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from firmware_bridge.shoe.verdict import GONE, LEAD, LINGER, Evidence, Layout, judge_pull
from firmware_bridge.signals import Draw, Signal

ENOUGH = 3  # this many cards in a row that fit one layout settle which it is
LONG_TRIAL = 1.0  # seconds of trial for a card still in view after the beam cleared


@dataclass(slots=True)
class _Trial:
    draw: Draw
    until: float  # the read stands if its card stays out of view until then
    lingered: bool


class LayoutCheck:
    def __init__(self, setting: Layout) -> None:
        self.wrong = False  # while the setting seems wrong, no read is trusted
        self._setting = setting
        self._fits = 0  # cards read since the last sign of the other layout
        self._misfits: set[str] = set()  # cards that gave such a sign since the last read
        self._looked = 0.0  # when the last good look began
        self._lingered = False  # a card of the last passage was in view after the clear
        self._queue: deque[Signal | _Trial] = deque()

    @property
    def on_trial(self) -> bool:
        return bool(self._queue)

    def weigh(self, seen: Evidence, read: str | None) -> None:
        """Learn from one passage. `read` is the card that the set layout's rule found, if any."""
        visits = [*seen.here, *seen.gone]
        waited = [visit for visit in visits if visit.arrived < seen.passage.broke - LEAD]
        if self._setting == "pull":
            late = seen.passage.cleared + LEAD / 2
            self._lingered = any((visit.left or 0) > late for visit in seen.gone)
            if waited or seen.here:
                self.doubt()
            # Count one card a passage, so that a few cards left by the antenna settle nothing.
            if believed := [visit.identity for visit in waited if visit.looks >= seen.agree]:
                self._misfit(min(believed))
        elif waited:
            self._misfits.clear()
        elif not read and (pulled := judge_pull(seen)) and pulled.identity:
            self._misfit(pulled.identity)

    def doubt(self) -> None:
        """Require the layout to be proved again. That delays the next few reads, and loses none."""
        self._fits = 0

    def _misfit(self, identity: str) -> None:
        self.doubt()
        self._misfits.add(identity)
        self.wrong |= len(self._misfits) >= ENOUGH

    def see(self, began: float, identities: Sequence[str]) -> None:
        """Take one good poll, which may confirm or reject the reads on trial."""
        self._looked = began
        for place, trial in self._trials():
            if trial.draw.identity not in identities:
                if began >= trial.until:
                    self._queue[place] = trial.draw
            elif began <= trial.draw.at + LINGER:
                trial.until, trial.lingered = began + LONG_TRIAL, True
            else:
                self.doubt()
                self._queue[place] = _unread(trial.draw)

    def give_up(self, before: float) -> None:
        """Reject the reads on trial from before then, since the reader cannot confirm them."""
        for place, trial in self._trials():
            if trial.draw.at < before:
                self._queue[place] = _unread(trial.draw)

    def _refuse_lingerers(self) -> None:
        """Reject reads whose card lingered: it may have waited, and only now left unread."""
        for place, trial in self._trials():
            if trial.lingered:
                self._queue[place] = _unread(trial.draw)

    def _trials(self) -> list[tuple[int, _Trial]]:
        return [(place, each) for place, each in enumerate(self._queue) if isinstance(each, _Trial)]

    def release(self, signals: Sequence[Signal]) -> list[Signal]:
        """Queue these signals, and return in order those that no trial still holds back."""
        unproved = self._setting == "pull" and self._fits < ENOUGH
        for signal in signals:
            if isinstance(signal, Draw) and not signal.identity:
                self._refuse_lingerers()
            if unproved and isinstance(signal, Draw) and signal.identity:
                seconds = LONG_TRIAL if self._lingered else GONE
                self._queue.append(_Trial(signal, self._looked + seconds, self._lingered))
            else:
                self._queue.append(signal)
        released = []
        while self._queue and not isinstance(first := self._queue[0], _Trial):
            self._queue.popleft()
            released.append(self._checked(first) if isinstance(first, Draw) else first)
        return released

    def _checked(self, draw: Draw) -> Draw:
        if draw.identity:
            self._fits += 1
            self._misfits.clear()
            self.wrong &= self._fits < ENOUGH
        return _unread(draw) if self.wrong else draw


def _unread(draw: Draw) -> Draw:
    return Draw(draw.at, None, "unread")
