"""Turns samples of the shoe's beam into passages, ignoring chatter and glitches."""

from typing import NamedTuple

CHATTER = 0.008  # a beam that breaks again sooner than this is still on the same card
GLITCH = 0.012  # no card passes this fast
STUCK = 3.0


class Passage(NamedTuple):
    """One break and clear of the beam."""

    broke: float
    cleared: float


class Beam:
    def __init__(self) -> None:
        self.broke: float | None = None  # when the passage now under way began
        self.stuck = False
        self._cleared: float | None = None

    @property
    def due(self) -> float | None:
        """When a sample would tell something new, even if the pin has not changed."""
        if self._cleared is not None:
            return self._cleared + CHATTER
        return None if self.broke is None or self.stuck else self.broke + STUCK

    def sample(self, now: float, broken: bool) -> Passage | None:
        """Take a sample, and return the passage that it completes."""
        if self.broke is None:
            if broken:
                self.broke = now
        elif broken:
            self._cleared = None
            self.stuck = now >= self.broke + STUCK
        elif self._cleared is None:
            self._cleared = now
        elif now >= self._cleared + CHATTER:
            passage = Passage(self.broke, self._cleared)
            self.broke, self._cleared, self.stuck = None, None, False
            if passage.cleared - passage.broke >= GLITCH:
                return passage
        return None
