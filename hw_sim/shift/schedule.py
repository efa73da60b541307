"""The judge's own count of a rotation, and its own tournament clock."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from controller.table.terms import Level, Spread, Terms
from hw_sim.shift.games import Code


class Reading(NamedTuple):
    level: int  # from 1; in a break, the one that follows
    on_break: bool
    seconds: float  # left in the level or the break


class LevelClock:
    """A tournament clock, which works out its reading from the time since it was last set."""

    def __init__(self, levels: Sequence[Level], now: Callable[[], float]) -> None:
        self._levels, self._now = levels, now
        self._set_to = Reading(1, False, levels[0].minutes * 60)
        self._set_at = now()
        self.running = False

    def read(self, later: float = 0) -> Reading:
        """The reading now, or `later` seconds from now."""
        level, on_break, left = self._set_to
        if self.running:
            left -= max(0, self._now() + later - self._set_at)
        while left <= 0 and (on_break or level < len(self._levels)):
            rest = 0 if on_break else self._levels[level - 1].break_minutes
            level, on_break = level + (not on_break), bool(rest)
            left += 60 * (rest or self._levels[level - 1].minutes)
        return Reading(level, on_break, max(0, left))

    def ahead_of(self, other: Reading) -> float:
        """How many seconds this clock is ahead of a reading, even across a change of level."""
        return self._since_the_start(self.read()) - self._since_the_start(other)

    def _since_the_start(self, reading: Reading) -> float:
        before = self._levels[: reading.level - 1]
        minutes = sum(level.minutes + level.break_minutes for level in before)
        if not reading.on_break:
            minutes += self._levels[reading.level - 1].minutes
        return minutes * 60 - reading.seconds

    def set(self, reading: Reading) -> None:
        self._set_to, self._set_at = reading, self._now()

    def run(self, running: bool) -> None:
        self.set(self.read())
        self.running = running


class Schedule:
    """The progress of one entry of the menu since it was chosen: its rotation and its clock."""

    def __init__(self, spread: Spread, now: Callable[[], float]) -> None:
        self.spread = spread
        self.paid = 0  # how many hands were paid; a void hand does not count
        self.begun = False  # a hand has been dealt, even a void one
        self.misdealt: int | None = None  # the level of a hand that is to be dealt again
        self.clock = LevelClock(spread.levels, now) if spread.levels else None

    def _game(self, changes_ahead: int) -> Code:
        games, hands = self.spread.rotation, self.spread.hands
        return games[(self.paid // hands + changes_ahead) % len(games)]

    @property
    def hands_left(self) -> int | None:
        hands = self.spread.hands
        return hands - self.paid % hands if self.spread.rotation else None

    @property
    def next_game(self) -> Code | None:
        return self._game(1) if self.spread.rotation else None

    def terms(self) -> Terms:
        """The terms of a hand that began now."""
        terms = self.spread.terms
        if self.spread.rotation:
            terms = replace(terms, game=self._game(0))
        if self.clock:
            level = self.misdealt or self.clock.read().level
            terms = replace(terms, level=level, stakes=self.spread.levels[level - 1].stakes)
        return terms
