"""What all simulated lamps have, and a wire to them in memory."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, StrictInt

from firmware_bridge.errors import DeviceFault
from firmware_bridge.settings import AnyCase, Section

HISTORY = 4096
DARK = (False,) * 24

Place = Literal["turn", "hand", "chips"]


class WhichLamp(Section):
    seat: StrictInt = Field(default=1, ge=1, le=8)
    lamp: Annotated[Place, AnyCase] = "hand"


_DEAD_LEDS = [f"dead-led {seat} {place}" for seat in range(1, 9) for place in get_args(Place)]


class SimLamps:
    """Simulated lamps. A subclass decodes `receive` or `pin_changed`, and calls `light`."""

    FAULTS: tuple[str, ...] = ()
    AIMS: ClassVar = {"dead-led": WhichLamp}

    def __init__(self, settings: Any = None) -> None:
        self.settings = settings
        self.faults: set[str] = set()
        self.lit: tuple[bool, ...] = DARK  # each seat's turn, hand and chips lamps, from seat 1
        self.history: deque[tuple[bool, ...]] = deque(maxlen=HISTORY)
        # Input that real lamps would not tolerate.
        self.complaints: deque[str] = deque(maxlen=HISTORY)
        self.on_lit: Callable[[], None] = lambda: None
        self.on_write: Callable[[bytes, int], None] = lambda data, rate: None

    @property
    def dead(self) -> list[int]:
        """The places in `lit` of the lamps that have the fault dead-led."""
        return [lamp for lamp, fault in enumerate(_DEAD_LEDS) if fault in self.faults]

    def light(self, lit: Iterable[bool]) -> None:
        if (lit := tuple(lit)) != self.lit:
            self.lit = lit
            self.history.append(lit)
            self.on_lit()

    def receive(self, data: bytes, rate: int) -> None:
        """The Pi has written these bytes, at so many bits a second."""

    def pin_changed(self, name: str, high: bool) -> None:
        """Take a change of lamp_data, lamp_clock, lamp_latch or lamp_enable."""

    def run_of(self, seat: int) -> list[tuple[int, int, int]]:
        """For the demo: the red, green and blue of each LED at a seat, if they have colours."""
        return []

    def shock(self) -> None:
        """Static from the felt scrambles what is shown."""
        self.light(not lamp for lamp in self.lit)


class MemoryWire:
    """The Pi's port for the lamps. It can fail; a cut cable beyond it could not be noticed."""

    FAULTS = ("lamp-port-gone",)

    def __init__(self, lamps: SimLamps) -> None:
        self.faults: set[str] = set()
        self._lamps = lamps
        self._rate: int | None = None

    def open(self, rate: int) -> None:
        self._rate = rate
        self._checked_rate()

    def write(self, data: bytes) -> None:
        rate = self._checked_rate()
        self._lamps.on_write(data, rate)
        self._lamps.receive(data, rate)

    def close(self) -> None:
        self._rate = None

    def _checked_rate(self) -> int:
        if self.faults:
            self.close()
        if self._rate is None:
            raise DeviceFault("lamps", "missing", "The simulated lamps' port has gone.")
        return self._rate
