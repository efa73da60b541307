"""A strip of WS2812s, which decodes the pulses that SPI's bytes make on its DIN pin."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from hw_sim.devices.lamps import SimLamps

# In nanoseconds: what the datasheets of the old and the new WS2812B both allow.
ZERO_HIGH, ZERO_LOW = (250, 380), (700, 1000)
ONE_HIGH, ONE_LOW = (650, 950), (300, 420)
SAMPLED_AT = 550  # a pulse that is longer than this is read as a 1
RESET = 280_000
FULL_COLOUR, DARK_LED = 20, 1  # mA

Colour = tuple[int, int, int]  # red, green, blue
BLACK = (0, 0, 0)


class _Heard(NamedTuple):
    frames: list[list[Colour]]  # the frames that were ended by a reset
    complaints: list[str]


@lru_cache(maxsize=512)
def _hear(data: bytes, rate: int) -> _Heard:
    """Decode one write. It must end with a reset, since the time until the next is unknown."""
    frames, complaints, bits = [], set(), ""
    tick = 1e9 / rate
    for highs, lows in re.findall("(1+)(0*)", "".join(f"{byte:08b}" for byte in data)):
        high, low = len(highs) * tick, len(lows) * tick
        one = high > SAMPLED_AT
        bits += "01"[one]
        (shortest, longest), (least, most) = (ONE_HIGH, ONE_LOW) if one else (ZERO_HIGH, ZERO_LOW)
        if not shortest <= high <= longest:
            complaints.add(f"a pulse of {high:.0f} ns")
        if low >= RESET:
            words = [int(word, 2) for word in re.findall(".{24}", bits)]
            # The wire's order is green, red, blue.
            frames.append([(word >> 8 & 255, word >> 16, word & 255) for word in words])
            bits = ""
        elif not least <= low <= most:
            complaints.add(f"a gap of {low:.0f} ns")
    if bits:
        complaints.add("a frame with no reset after it")
    return _Heard(frames, sorted(complaints))


class SimStrip(SimLamps):
    """A strip laid round the table as its settings say. A lamp is lit if any of its LEDs is."""

    FAULTS = ("dead-led",)  # a lamp's first LED: it is dark, and passes nothing on

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        run, pitch = settings.leds_per_seat, settings.leds_per_seat + settings.leds_between_seats
        self.colours: list[Colour] = [BLACK] * (7 * pitch + run)
        self._runs = [slice(seat * pitch, seat * pitch + run) for seat in range(8)]
        # A seat's run is split into its three lamps. Any spare LEDs lie between them.
        size, spare = divmod(run, 3)
        starts = 0, size + min(spare, 1), run - size
        self._places = [
            slice(seat.start + start, seat.start + start + size)
            for seat in self._runs
            for start in starts
        ]

    @property
    def milliamps(self) -> float:
        return DARK_LED * len(self.colours) + FULL_COLOUR * sum(map(sum, self.colours)) / 255

    def receive(self, data: bytes, rate: int) -> None:
        heard = _hear(data, rate)
        self.complaints += heard.complaints
        dead = [self._places[lamp].start for lamp in self.dead] if self.faults else []
        for frame in heard.frames:
            # Each LED keeps the first 24 bits that reach it. One that gets none stays as it was.
            reached = frame[: min(dead, default=len(self.colours))]
            colours = reached + self.colours[len(reached) :]
            for led in dead:
                colours[led] = BLACK
            self._show(colours)
            if self.milliamps > self.settings.max_milliamps:
                self.complaints.append(f"a current of {self.milliamps:.0f} mA")

    def run_of(self, seat: int) -> list[Colour]:
        return self.colours[self._runs[seat - 1]]

    def shock(self) -> None:
        """Static scrambles the strip: dark LEDs light, and lit ones go dark."""
        self._show([(0, 0, 90) if colour == BLACK else BLACK for colour in self.colours])

    def _show(self, colours: list[Colour]) -> None:
        if colours != self.colours:
            self.colours = colours
            self.light(max(colours[place]) != BLACK for place in self._places)
