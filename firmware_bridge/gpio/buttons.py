"""Turns the levels of bouncing switches into one Push for each press.

A press counts when the button comes up, because on the way down it looks like a short circuit.
"""

from collections.abc import Sequence
from math import inf
from typing import get_args

from firmware_bridge.signals import Button, Health, Push, Signal

BUTTONS: tuple[Button, ...] = get_args(Button)
SETTLE = 0.02  # seconds at one level; most switches bounce for less than half of that
STUCK = 0.9  # seconds down, after which a button is stuck and not pressed
FREED = 1.0  # seconds up before a stuck button counts as free, since people poke at it


class _Switch:
    def __init__(self, level: int, now: float) -> None:
        self.level = level
        self.changed = now
        self.down_since = None if level else now
        self.pressed = False  # a button that is down from the start was not pressed
        self.stuck = False

    @property
    def due(self) -> float:
        if bool(self.level) != (self.down_since is None):
            return self.changed + SETTLE
        if self.down_since is None:
            return self.changed + FREED if self.stuck else inf
        return inf if self.stuck else self.down_since + STUCK

    def scan(self, level: int, now: float) -> float | None:
        """Take one sample. If a press has just ended, return the time at which it began."""
        if level != self.level:
            self.level, self.changed = level, now
        elif now >= self.due:
            if level and self.down_since is not None:
                since, self.down_since = self.down_since, None
                if self.pressed and not self.stuck and self.changed - since < STUCK:
                    return since
            elif not level and self.down_since is None:
                self.down_since, self.pressed = self.changed, True
            else:
                self.stuck = not level
        return None


class Buttons:
    """The five buttons. Their levels come in the order of BUTTONS, and are low when down."""

    def __init__(self, levels: Sequence[int], now: float) -> None:
        self.due = now  # when a scan next has something to decide, if no level changes
        self._levels = levels
        self._switches = {b: _Switch(level, now) for b, level in zip(BUTTONS, levels, strict=True)}
        self._stuck: bool | None = None

    @property
    def held(self) -> list[Button]:
        return [name for name, switch in self._switches.items() if switch.down_since is not None]

    def scan(self, levels: Sequence[int], now: float) -> list[Signal]:
        if now < self.due and levels == self._levels:
            return []
        signals: list[Signal] = []
        for (button, switch), level in zip(self._switches.items(), levels, strict=True):
            if (began := switch.scan(level, now)) is not None:
                signals.append(Push(began, button))
        self._levels = levels
        self.due = min(switch.due for switch in self._switches.values())
        stuck = any(switch.stuck for switch in self._switches.values())
        if stuck != self._stuck:
            self._stuck = stuck
            signals.append(Health("buttons", "stuck" if stuck else None))
        return signals
