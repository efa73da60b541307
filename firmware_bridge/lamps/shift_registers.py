"""One LED a lamp, on a chain of three 74HCT595s."""

from collections.abc import Sequence

from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.board import pin_faults
from firmware_bridge.gpio.pins import Header
from firmware_bridge.lamps.kinds import LAMPS, LampKind


class ShiftRegisters:
    def __init__(self, header: Header) -> None:
        self._gpio, self._pins = header
        self._open = False

    def open(self) -> None:
        gpio, pins = self._gpio, self._pins
        with pin_faults("lamps"):
            # The registers start with random bits.
            gpio.setup(pins.lamp_enable, gpio.OUT, initial=1)
            for pin in pins.lamp_data, pins.lamp_clock, pins.lamp_latch:
                gpio.setup(pin, gpio.OUT, initial=0)
        self._open = True
        self.show([False] * LAMPS)
        gpio.output(pins.lamp_enable, 0)

    def show(self, lit: Sequence[bool]) -> None:
        if not self._open:
            raise DeviceFault("lamps", "missing", "The lamps' pins are not set up.")
        output, data, clock = self._gpio.output, self._pins.lamp_data, self._pins.lamp_clock
        level = None
        for lamp in reversed(lit):  # the first bit in goes furthest down the chain
            if lamp != level:
                level = lamp
                output(data, level)
            output(clock, 1)
            output(clock, 0)
        output(self._pins.lamp_latch, 1)
        output(self._pins.lamp_latch, 0)

    def close(self) -> None:
        if self._open:
            pins = self._pins
            self._gpio.output(pins.lamp_enable, 1)
            self.show([False] * LAMPS)  # dark even if the enable line floats
            self._open = False
            self._gpio.cleanup([pins.lamp_data, pins.lamp_clock, pins.lamp_latch, pins.lamp_enable])


KIND = LampKind(
    driver=lambda header, clock, settings: ShiftRegisters(header),
    twin="hw_sim.devices.shift_registers:SimShiftRegisters",
    remedy=(
        "If none lit, check 5 V and OE (GPIO {lamp_enable}); if at random, data, clock and latch "
        "(GPIO {lamp_data}, {lamp_clock}, {lamp_latch}); if only the first 8 or 16, the link to "
        "the next chip. A single dark LED may be reversed."
    ),
)
