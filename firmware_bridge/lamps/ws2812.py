"""A strip of WS2812 LEDs on the SPI port's data pin, with a run of LEDs for each seat.

A WS2812 tells a 1 from a 0 by the length of a high pulse. Each of its bits is four of SPI's: 1000
or 1110. Every byte then ends low, so a pause between two bytes stretches no pulse.
"""

import subprocess
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import Field, StrictInt, model_validator

from firmware_bridge.errors import DeviceFault
from firmware_bridge.files import text_of
from firmware_bridge.lamps.kinds import LAMPS, SEATS, LampKind, LampSettings
from firmware_bridge.lamps.wires import SpiWire, Wire
from firmware_bridge.settings import DevicePath

ROOT = Path("/")

# A Pi divides its clock by the next even number, which makes an SPI bit 312 ns on a Pi 4
# (500 MHz / 156, by spi-bcm2835.c) and 310 ns on a Pi 5 (200 MHz / 62, by spi-dw-core.c).
# The old and the new WS2812B both take 250 to 380 ns for a 0, and 650 to 950 for a 1, by their
# datasheets as other drivers quote them. After a 1 the old one takes 300 to 600 ns low.
RATE = 3_230_000
# An idle Pi 4 slows its core clock, and SPI with it, until the strip lights white:
# https://github.com/jgarff/rpi_ws281x/issues/381
STEADY_CORE = 500  # MHz: a Pi 4's core clock at full speed
# Over 280 µs low, which makes the strip show a frame. A reset also goes before each frame, in case
# the pin had been resting high.
RESET = bytes(128)
BYTES_AN_LED = 12
MOST_LEDS = (SpiWire.LONGEST - 2 * len(RESET)) // BYTES_AN_LED

# In mA: one of an LED's three colours at its brightest, and an LED that is dark. PJRC measured
# 52.5 at most for white. The sources are:
# https://learn.adafruit.com/sipping-power-with-neopixels/insights
# https://www.pjrc.com/how-much-current-do-ws2812-neopixel-leds-really-use/
COLOUR_CURRENT, IDLE_CURRENT = 20, 1
DIMMEST = 8  # of 255. Below this, amber cannot be mixed

Colour = tuple[int, int, int]
# Red, green and blue of the turn, hand and chips lamps. Place and rhythm tell the state; colour
# only repeats the place.
COLOURS: tuple[Colour, ...] = ((255, 128, 0), (0, 255, 0), (255, 0, 0))


class StripSettings(LampSettings):
    port: DevicePath = "/dev/spidev0.0"
    leds_per_seat: StrictInt = Field(default=9, ge=3, le=MOST_LEDS // SEATS)
    leds_between_seats: StrictInt = Field(default=0, ge=0, le=MOST_LEDS)
    max_milliamps: StrictInt = Field(default=500, ge=1, le=20_000)
    brightness: StrictInt = Field(default=100, ge=5, le=100)  # percent

    @property
    def leds(self) -> int:
        return SEATS * self.leds_per_seat + (SEATS - 1) * self.leds_between_seats

    @property
    def leds_per_lamp(self) -> int:
        return self.leds_per_seat // 3

    @property
    def pins_taken(self) -> Collection[int]:
        return range(7, 12) if self.port.startswith("/dev/spidev0.") else ()

    def milliamps(self, level: int) -> float:
        """What the strip draws with every lamp lit, at this level of 255."""
        steps = sum(sum(_dimmed(colour, level)) for colour in COLOURS)
        return self.leds * IDLE_CURRENT + SEATS * self.leds_per_lamp * steps * COLOUR_CURRENT / 255

    @property
    def level(self) -> int:
        """The brightness that is safe with every lamp lit, so that none dims as others light."""
        levels = range(255 * self.brightness // 100 + 1)
        return max(level for level in levels if self.milliamps(level) <= self.max_milliamps)

    @model_validator(mode="after")
    def _can_be_lit(self) -> Self:
        if self.leds > MOST_LEDS:
            raise ValueError(
                f"that makes {self.leds} LEDs, and one SPI transfer holds {MOST_LEDS}; "
                "lower leds_per_seat or leds_between_seats"
            )
        if (least := self.milliamps(DIMMEST)) > self.max_milliamps:
            raise ValueError(
                f"{self.leds} LEDs need {int(least) + 1} mA to be seen at all; "
                "raise max_milliamps, if the supply can give that, or use fewer LEDs"
            )
        return self


class Strip:
    def __init__(self, wire: Wire, settings: StripSettings) -> None:
        self._wire = wire
        count, level, dark = settings.leds_per_lamp, settings.level, _bits((0, 0, 0))
        self._on = [_bits(_dimmed(colour, level)) * count for colour in COLOURS]
        self._off = dark * count
        # The dark LEDs after each of a seat's lamps. LEDs that are left over go between the lamps.
        spare = settings.leds_per_seat % 3
        self._gaps = dark * (spare > 0), dark * (spare > 1), dark * settings.leds_between_seats

    def open(self) -> None:
        self._wire.open(RATE)
        self.show([False] * LAMPS)

    def show(self, lit: Sequence[bool]) -> None:
        runs = []
        for lamp, on in enumerate(lit):
            runs += [self._on[lamp % 3] if on else self._off, self._gaps[lamp % 3]]
        self._wire.write(b"".join([RESET, *runs[:-1], RESET]))

    def close(self) -> None:
        with suppress(DeviceFault):
            self.show([False] * LAMPS)
        self._wire.close()


def _dimmed(colour: Colour, level: int) -> Colour:
    red, green, blue = (part * level // 255 for part in colour)
    return red, green, blue


def _bits(colour: Colour) -> bytes:
    red, green, blue = colour
    return bytes.fromhex(f"{green:08b}{red:08b}{blue:08b}".replace("0", "8").replace("1", "e"))


class SteadySpi(SpiWire):
    """An SPI wire that refuses a Pi 4 whose clock slows when it is idle.

    With a slow clock every 0 would be read as a 1, and the whole strip would light white, far over
    its current limit.
    """

    def open(self, rate: int) -> None:
        pi_4 = "bcm2711" in text_of(ROOT / "sys/firmware/devicetree/base/compatible")
        if pi_4 and _slowest_core_clock() < STEADY_CORE:
            text = (
                "On a Pi 4 the strip needs a steady clock. Add the line "
                f"core_freq_min={STEADY_CORE} under [all] in /boot/firmware/config.txt, and reboot."
            )
            raise DeviceFault("lamps", "driver", text)
        super().open(rate)


def _slowest_core_clock() -> int:
    """The least core clock in MHz, asked of the firmware since config.txt may await a reboot."""
    command = ["vcgencmd", "get_config", "core_freq_min"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, timeout=2, check=True)
        return int(answer.stdout.removeprefix("core_freq_min="))
    except (OSError, subprocess.SubprocessError, ValueError):
        text = (
            f"On a Pi 4 the strip needs a steady clock, and `{' '.join(command)}` did not tell of "
            "one. Install raspi-utils-core, add this user to the group video, and run "
            "Doorcard's install.sh again."
        )
        raise DeviceFault("lamps", "driver", text) from None


KIND = LampKind(
    driver=lambda wire, clock, settings: Strip(wire, settings),
    twin="hw_sim.devices.ws2812:SimStrip",
    settings=StripSettings,
    wire=lambda settings: SteadySpi(settings.port),
    remedy=(
        "If none lit, check the strip's 5 V, that its ground is joined to the Pi's, and that "
        "GPIO 10 reaches DIN, not DOUT; if white or at random, the level shifter; if in the wrong "
        "places, leds_per_seat and leds_between_seats. If it stops part of the way, the first dark "
        "LED or the one before it is dead."
    ),
)
