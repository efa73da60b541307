"""The controller's side of a bench: the live service, on a scratch data folder."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, Literal, TextIO, cast

from pydantic import BaseModel, Field

from controller.runtime.service import run_table
from controller.settings.staff import Staff
from controller.settings.table import Settings, load_settings
from controller.setup import devices
from firmware_bridge.deck import Deck
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.board import import_gpio, pin_faults
from firmware_bridge.gpio.buttons import BUTTONS
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.gpio.pins import Gpio, Pins
from firmware_bridge.lamps.kinds import LAMP_KINDS, guarded_lamps
from firmware_bridge.lamps.wires import Wire
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import GuardedReader, make_driver, make_transport
from firmware_bridge.signals import Signal
from firmware_bridge.spots import SeatReaders
from hw_sim.devices.wire import open_port
from hw_sim.kit.pin_link import BAUD, LinkedPins, LinkedWire
from hw_sim.recording import Recorder
from hw_sim.rig import STAFF
from hw_sim.trace.relay import Sender
from hw_sim.trace.taps import (
    Note,
    TappedGpio,
    TappedWire,
    at_spot,
    tapped_reader,
    tapped_sightings,
    tapped_transport,
)

_PINS_OF = {
    "sensor": ("beam",),
    "buttons": BUTTONS,
    "lamps": ("lamp_data", "lamp_clock", "lamp_latch", "lamp_enable", "buzzer"),
}


class Setup(BaseModel):
    """How to set up the controller. This comes on standard input, so it can pass through ssh."""

    version: Literal[1] = 1
    name: str = Field(pattern="^[0-9a-f]{16}$")  # names the data folder across power cuts
    settings: str
    decks: dict[str, dict[str, str]] = Field(repr=False)
    real: list[str]
    link: str  # the pins' serial port, unless every device is real
    record: Path | None = None
    trace: bool = False  # whether to print what passes the readers and the real pins

    @property
    def data(self) -> Path:
        return Path(tempfile.gettempdir(), f"doorcard-bench-{self.name}")


class _ReaderAsBeam:
    """A real reader with no shoe around it. A card that lies on it counts as a broken beam."""

    def __init__(self, reader: Reader) -> None:
        self.covered = False
        self.open, self.close, self._look = reader.open, reader.close, reader.look

    def look(self) -> Sequence[str]:
        tags = self._look()
        self.covered = bool(tags)
        return tags


def run(setup: Setup) -> None:
    data = setup.data
    with ExitStack() as stack:
        note = None
        if setup.trace:
            sender = Sender(devices.CLOCK, sys.stdout)
            stack.enter_context(redirect_stdout(cast(TextIO, sender)))
            stack.callback(sender.flush)
            note = sender.note
        threading.Thread(target=_watch_power, daemon=True).start()
        stack.callback(shutil.rmtree, data, ignore_errors=True)
        if not data.exists():
            _install(setup, data)
        settings = load_settings(data / "table.toml")
        reader = tapped_reader(_reader(setup, settings, note), note)
        real, wire = _real_pins(setup.real, settings.pins), _real_wire(setup, settings, note)
        gpio: Gpio
        if setup.link:
            fd = stack.enter_context(open_port(setup.link, BAUD)).fileno()
            gpio = pins = LinkedPins(fd, settings.pins, _board() if real else None, set(real))
            if "reader" in setup.real and "sensor" not in setup.real:
                reader = tapped = _ReaderAsBeam(reader)
                pins.beam = lambda: tapped.covered
                real[settings.pins.beam] = "beam"  # this beam is not the simulated shoe's
            if "lamps" not in setup.real:
                wire = LinkedWire(pins)
        else:
            gpio = _board()
        if note:
            gpio = cast(Gpio, TappedGpio(gpio, real, note))
        with pin_faults("buttons") if not setup.link else nullcontext():
            panel = Panel(gpio, settings.pins, devices.CLOCK)
        lamps = guarded_lamps(settings.lamps, panel.header, devices.CLOCK, wire)
        spots = partial(_seat_readers, settings, note)
        run_table(settings, data, reader=reader, panel=panel, lamps=lamps, seat_readers=spots)


def _watch_power() -> None:
    """Watch standard input: more data asks for a clean stop, and its end is a power cut."""
    while os.read(0, 64):
        os.kill(os.getpid(), signal.SIGINT)
    try:
        sys.stdout.flush()  # a trace's last moments
    finally:
        os._exit(0)


def _install(setup: Setup, data: Path) -> None:
    data.mkdir(0o700)
    (data / "table.toml").write_text(setup.settings, encoding="utf-8")
    for name, faces in setup.decks.items():
        Deck(name, faces).save(data / "decks", sync=False)
    staff = Staff(data, cost=2, sync=False)
    for name, (role, pin) in STAFF.items():
        staff.add(name, role, pin)


def _reader(setup: Setup, settings: Settings, note: Note | None) -> Reader:
    shoe, clock = settings.shoe, devices.CLOCK

    def transport() -> Any:
        return tapped_transport(make_transport(shoe), note)

    if setup.record is None:
        return GuardedReader(shoe.kind, lambda: make_driver(shoe, transport(), clock))
    setup.record.parent.mkdir(0o700, parents=True, exist_ok=True)
    recorder = Recorder(shoe, transport(), clock, setup.record)
    return GuardedReader(shoe.kind, lambda: recorder)


def _seat_readers(
    settings: Settings, note: Note | None, emit: Callable[[Signal], None]
) -> SeatReaders:
    def reader(spot: int) -> Reader:
        own, tap = settings.seat_readers[spot], at_spot(spot, note)

        def make() -> Reader:
            transport = tapped_transport(make_transport(own), tap)
            return make_driver(own, transport, devices.CLOCK, at_a_spot=True)

        return tapped_reader(GuardedReader(own.kind, make), tap)

    readers = {spot: reader(spot) for spot in settings.seat_readers}
    return SeatReaders(readers, devices.CLOCK, tapped_sightings(emit, note))


def _real_wire(setup: Setup, settings: Settings, note: Note | None) -> Wire | None:
    """The real lamps' wire with a tap on it, if a trace is being taken."""
    wire = LAMP_KINDS.load(settings.lamps.kind).kind.wire
    if note and wire and "lamps" in setup.real:
        return TappedWire(wire(settings.lamps), note)
    return None


def _real_pins(real: Sequence[str], pins: Pins) -> dict[int, str]:
    names = [name for device in real for name in _PINS_OF.get(device, ())]
    if names and "reader" in real:  # a reader alone may be on a desk, with no Pi to switch it
        names.append("reader_power")
    return {getattr(pins, name): name for name in names}


def _board() -> Gpio:
    try:
        return import_gpio()
    except (ImportError, RuntimeError):
        raise BadInput(
            "A real sensor, buttons or lamps need the controller on a Raspberry Pi, with the "
            'extra [rpi-lgpio]. Set controller.command, or write "simulated" under [devices].'
        ) from None
