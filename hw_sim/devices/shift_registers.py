"""Three 74HCT595s in a chain, with an LED on each output."""

from functools import lru_cache
from typing import Any

from hw_sim.devices.lamps import SimLamps

_OUTPUTS = 24
_ALL = (1 << _OUTPUTS) - 1
_NOISE = 0xB5C3A9  # what the registers hold at power-on


@lru_cache(maxsize=1024)
def _lamps(bits: int) -> tuple[bool, ...]:
    return tuple(bool(bits >> lamp & 1) for lamp in range(_OUTPUTS))


class SimShiftRegisters(SimLamps):
    FAULTS = (
        "dead-led",
        "stuck-latch",  # no pulse reaches the latch, so the lamps stay as they were
    )

    def __init__(self, settings: Any = None) -> None:
        super().__init__(settings)
        self._shifted = self._latched = _NOISE
        self._data = False
        self._floating = True  # a resistor holds OE high

    def pin_changed(self, name: str, high: bool) -> None:
        if name == "lamp_clock":
            if high:
                self._shifted = (self._shifted << 1 | self._data) & _ALL
        elif name == "lamp_data":
            self._data = high
        elif name == "lamp_enable":
            self._floating = high
            self._show()
        elif high:
            if "stuck-latch" not in self.faults:
                self._latched = self._shifted
            self._show()

    def shock(self) -> None:
        self._shifted = self._latched = self._latched ^ _NOISE
        self._show()

    def _show(self) -> None:
        dead = sum(1 << lamp for lamp in self.dead) if self.faults else 0
        self.light(_lamps(0 if self._floating else self._latched & ~dead))
