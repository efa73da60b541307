"""From the levels of bouncing switches to one push a press."""

from collections.abc import Sequence
from typing import get_args

from firmware_bridge.signals import Button, Health, Push, Signal

BUTTONS: tuple[Button, ...] = get_args(Button)
SETTLE = 0.02  # seconds at one level; most switches bounce for less than half of that
STUCK = 5.0


class Buttons:
    """Levels come in the order of BUTTONS, and are low for a button that is down."""

    def __init__(self, levels: Sequence[int], now: float) -> None:
        self._levels = levels
        self._changed = [now] * len(BUTTONS)
        # One that is down from the start is nobody's press.
        self._down_since = {i: now for i, level in enumerate(levels) if not level}
        self._stuck: bool | None = None
        self._at_rest = False

    @property
    def held(self) -> list[Button]:
        return [BUTTONS[i] for i in self._down_since]

    def scan(self, levels: Sequence[int], now: float) -> list[Signal]:
        if self._at_rest and levels == self._levels:
            return []
        signals: list[Signal] = []
        for i, level in enumerate(levels):
            if level != self._levels[i]:
                self._changed[i] = now
            elif now - self._changed[i] >= SETTLE:
                if level:
                    self._down_since.pop(i, None)
                elif i not in self._down_since:
                    self._down_since[i] = self._changed[i]
                    signals.append(Push(self._changed[i], BUTTONS[i]))
        self._levels = levels
        self._at_rest = all(levels) and not self._down_since
        stuck = any(now - since >= STUCK for since in self._down_since.values())
        if stuck != self._stuck:
            self._stuck = stuck
            signals.append(Health("buttons", "stuck" if stuck else None))
        return signals
