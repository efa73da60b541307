"""The kinds of RFID reader. Each is a plug-in, ours too, in the entry points `doorcard.readers`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from firmware_bridge.clock import Clock
from firmware_bridge.deck import TAG
from firmware_bridge.defaults import DEFAULT_READER
from firmware_bridge.guard import TO_OPEN, TO_WORK, BrokenContract, Guard, Worker
from firmware_bridge.plugins import Plugins
from firmware_bridge.reader import Reader
from firmware_bridge.readers import CLASH
from firmware_bridge.readers.line import SerialLine
from firmware_bridge.settings import AnyCase, DevicePath, Section, check_form

MOST_TAGS = 200  # in one look: several whole decks


def _usb_path(path: str) -> str:
    if not re.fullmatch(r"[0-9]+-[0-9]+(\.[0-9]+)*", path):
        raise ValueError('write its name in /sys/bus/usb/devices/, such as "1-1.2"')
    return path


class ReaderSettings(Section):
    """The settings that every reader has under [shoe]. A plug-in adds its own in a subclass."""

    kind: Annotated[str, AnyCase] = DEFAULT_READER
    port: DevicePath = "/dev/ttyAMA0"
    usb_path: Annotated[str, AfterValidator(_usb_path)] | None = None


def serial_port(settings: ReaderSettings) -> SerialLine:
    return SerialLine(settings.port)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReaderKind:
    """A kind of reader: the object that a reader's entry point names."""

    # Called with its transport, a clock and its settings.
    driver: Callable[[Any, Clock, Any], Reader]
    twin: str  # its simulation, as "module:Class", so that a live table never imports it
    settings: type[ReaderSettings] = ReaderSettings
    transport: Callable[[Any], Any] = serial_port  # called with its settings
    address: str = "port"  # the setting that says where it is plugged in
    switched: bool = True  # whether its power comes through the switch on the pin reader_power
    # A module that only pushes a tag's id while it hears one can do neither of these.
    answers: bool = True  # whether it replies with no tag in its field, so that silence is a fault
    tells_clashes: bool = True  # whether it tells two tags in its field from one
    reads: str = ""  # a sentence on the tags that it reads, for when it sees no card
    tags: str = ""  # their standard; seat readers must have the shoe's, if both kinds name one
    # Given the file system's root, yields a remedy for each program or module that holds the
    # reader.
    conflicts: Callable[[Path], Iterable[str]] = lambda root: ()
    # Given the file system's root, yields the address of each such reader that is plugged in. A
    # reader on a serial port needs none.
    plugged_in: Callable[[Path], Iterable[str]] = lambda root: ()

    def __post_init__(self) -> None:
        check_form(self.settings, ReaderSettings)

    @property
    def serial(self) -> bool:
        return self.transport is serial_port


READER_KINDS = Plugins("doorcard.readers", "reader", ReaderKind)


class GuardedReader:
    """A Reader that neither hangs nor raises a stray error, whatever the driver inside does."""

    def __init__(
        self, kind: str, make: Callable[[], Reader], worker: Callable[[], Worker] = Worker
    ) -> None:
        self._guard = Guard("reader", READER_KINDS.load(kind), make, worker)

    def open(self) -> None:
        self._guard.call(lambda driver: driver.open(), TO_OPEN)

    def look(self) -> Sequence[str]:
        return self._guard.call(lambda driver: checked_look(driver.look()), TO_WORK)

    def close(self) -> None:
        self._guard.close()


def checked_look(seen: object) -> list[str]:
    if not isinstance(seen, list | tuple) or len(seen) > MOST_TAGS:
        raise BrokenContract("returned no list of tag ids from look()")
    if not all(type(tag) is str and (tag == CLASH or TAG.fullmatch(tag)) for tag in seen):
        raise BrokenContract("returned a tag id that is not 4 to 10 bytes of lower-case hex")
    return list(seen)


def reader_settings(reader: str | ReaderSettings, **values: object) -> ReaderSettings:
    """Checked settings. A name gives that reader's defaults, overridden by `values`."""
    if isinstance(reader, ReaderSettings):
        return reader
    plugin = READER_KINDS.load(reader)
    return plugin.settings(plugin.kind.settings, kind=reader, **values)


def at_port(kind: str, port: str) -> ReaderSettings:
    """The settings for a serial port, or a USB path such as 1-1.2. A lone USB reader needs none."""
    address = "port" if port.startswith("/") else READER_KINDS.load(kind).kind.address
    return reader_settings(kind, **({address: port} if port else {}))


def address_of(settings: ReaderSettings) -> str:
    """Where a reader is plugged in. It is empty for a lone USB reader, which needs no address."""
    return str(getattr(settings, READER_KINDS.load(settings.kind).kind.address) or "")


def make_transport(settings: ReaderSettings) -> Any:
    return READER_KINDS.load(settings.kind).kind.transport(settings)


class _AtASpot:
    """A driver as a seat reader. It looks for every tag, if it has `look_for_all`."""

    def __init__(self, driver: Reader) -> None:
        self._driver = driver

    def open(self) -> None:
        self._driver.open()

    def look(self) -> Sequence[str]:
        return getattr(self._driver, "look_for_all", self._driver.look)()

    def close(self) -> None:
        self._driver.close()


def make_driver(
    reader: str | ReaderSettings, transport: Any, clock: Clock, *, at_a_spot: bool = False
) -> Reader:
    """The bare driver, not yet opened."""
    settings = reader_settings(reader)
    driver = READER_KINDS.load(settings.kind).kind.driver(transport, clock, settings)
    return _AtASpot(driver) if at_a_spot else driver


def guarded_reader(settings: ReaderSettings, clock: Clock, *, at_a_spot: bool = False) -> Reader:
    """The reader's driver inside its guard, as a live table uses it. It is not yet opened."""
    return GuardedReader(
        settings.kind,
        lambda: make_driver(settings, make_transport(settings), clock, at_a_spot=at_a_spot),
    )
