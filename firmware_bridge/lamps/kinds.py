"""The kinds of lamps. Each, even a built-in one, is an entry point in `doorcard.lamps`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from firmware_bridge.clock import Clock
from firmware_bridge.defaults import DEFAULT_LAMPS
from firmware_bridge.gpio.pins import Header
from firmware_bridge.guard import TO_OPEN, TO_WORK, Guard, Worker
from firmware_bridge.lamps.wires import Wire
from firmware_bridge.plugins import Plugins
from firmware_bridge.settings import AnyCase, Section, check_form

SEATS = 8
LAMPS = 3 * SEATS  # each seat's turn, hand and chips lamps, from seat 1


class LampDriver(Protocol):
    """Every method but `close` raises DeviceFault, and only that, when the device fails."""

    def open(self) -> None:
        """Make every lamp dark, whatever state it was left in."""

    def show(self, lit: Sequence[bool]) -> None:
        """Send all the lamps, changed or not. Blinking is the caller's business."""

    def close(self) -> None:
        """Make every lamp dark, and let the device go."""


class LampSettings(Section):
    """The settings that all lamps have under [lamps]. A plug-in adds its own in a subclass."""

    kind: Annotated[str, AnyCase] = DEFAULT_LAMPS

    @property
    def pins_taken(self) -> Collection[int]:
        """The GPIO numbers of the lamps' bus, which nothing under [pins] may use."""
        return ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LampKind:
    """A kind of lamps: the object that a lamp driver's entry point names."""

    # Called with its wire, a clock and its settings.
    driver: Callable[[Any, Clock, Any], LampDriver]
    twin: str  # its simulation, as "module:Class", so that a live table never imports it
    settings: type[LampSettings] = LampSettings
    # Makes the wire from the settings. If None, the driver gets the Header and drives the four lamp
    # pins.
    wire: Callable[[Any], Wire] | None = None
    # What to check if the lamps light wrongly. It may name a pin, as {lamp_data}.
    remedy: str = "Check their power and their cable."

    def __post_init__(self) -> None:
        check_form(self.settings, LampSettings)


LAMP_KINDS = Plugins("doorcard.lamps", "lamp driver", LampKind)


class GuardedLamps:
    """A LampDriver that neither hangs nor raises a stray error, whatever the one inside does."""

    def __init__(
        self, kind: str, make: Callable[[], LampDriver], worker: Callable[[], Worker] = Worker
    ) -> None:
        self._guard = Guard("lamps", LAMP_KINDS.load(kind), make, worker)

    def open(self) -> None:
        self._guard.call(lambda driver: driver.open(), TO_OPEN)

    def show(self, lit: Sequence[bool]) -> None:
        self._guard.call(lambda driver: driver.show(lit), TO_WORK)

    def close(self) -> None:
        self._guard.close()


def lamp_settings(lamps: str | LampSettings, **values: object) -> LampSettings:
    """Checked settings. A name gives that kind's defaults, overridden by `values`."""
    if isinstance(lamps, LampSettings):
        return lamps
    plugin = LAMP_KINDS.load(lamps)
    form = plugin.kind.settings
    return plugin.settings(form, kind=lamps, **values)


def make_lamps(
    settings: LampSettings, header: Header, clock: Clock, wire: Wire | None = None
) -> LampDriver:
    """The bare driver, not yet opened. `wire` stands in for the one that its settings name."""
    kind = LAMP_KINDS.load(settings.kind).kind
    if kind.wire is None:
        return kind.driver(header, clock, settings)
    return kind.driver(wire or kind.wire(settings), clock, settings)


def guarded_lamps(
    settings: LampSettings, header: Header, clock: Clock, wire: Wire | None = None
) -> LampDriver:
    """The lamps' driver inside its guard, as a live table uses it. It is not yet opened."""
    return GuardedLamps(settings.kind, lambda: make_lamps(settings, header, clock, wire))
