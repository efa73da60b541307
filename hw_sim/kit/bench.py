"""A table on a bench, in real time.

The simulated devices are in the test's process and the controller is in another. Between them
are a serial port for each reader, one for the pins, and the controller's own web interface.
"""

import os
import secrets
import threading
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from controller.display.language import Language
from controller.display.live_table import Press
from controller.settings.seat_readers import SPOTS
from controller.settings.table import Settings
from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DoorcardError
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings
from firmware_bridge.signals import MUCK, Button
from hw_sim.devices.chip import SerialChip
from hw_sim.devices.pins import SimPins, bounces
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.wire import PortServer, open_port
from hw_sim.faults import AT_A_SEAT, Devices, Injector, every_fault
from hw_sim.kit.bench_controller import Setup
from hw_sim.kit.bench_file import ON_THE_PINS, BenchFile
from hw_sim.kit.pin_link import BAUD, PinServer
from hw_sim.kit.remote import Remote
from hw_sim.kit.screen import Json, timeless
from hw_sim.kit.settings import Sections, checked, merged, with_ports
from hw_sim.kit.station import CannotRun, Station
from hw_sim.seat_readers import SIGHTING, SimSeatReaders
from hw_sim.trace.trace import Trace
from hw_sim.twins import lamps_twin, serial_twin

PULL, GAP, HOLD = 0.2, 0.15, 0.1  # seconds; slow, since two computers must keep up
FOLLOW = 2.0  # seconds to wait for the screen to follow a card or a button
LONGEST_WAIT = 120
_FAULT_CHECK = 0.01
_BUSY = "The table was busy"


class Request(NamedTuple):
    """Something for the operator to do with a real device."""

    text: str
    card: str | None = None
    deck: str | None = None
    button: Button | None = None
    seconds: float | None = None  # how long the pull should take, if the test says
    spot: int | str | None = None  # a seat or "muck" to lay the card on, or "away" to take it off


Operator = Callable[[Request], None]  # returns once the request has been carried out


class _RealSpots:
    def __init__(self, operator: Operator) -> None:
        self._operator = operator

    def lay(self, card: SimCard, spot: int) -> None:
        where = "in the muck" if spot == MUCK else f"on seat {spot}'s spot"
        text = f"Lay the {_named(card)} {where}"
        self._operator(Request(text, card.face, card.deck, spot="muck" if spot == MUCK else spot))

    def take(self, card: SimCard) -> None:
        self._operator(Request(f"Take the {_named(card)} away", card.face, card.deck, spot="away"))

    def clear(self) -> None:
        self._operator(Request("Take every card off the spots", spot="away"))


def _named(card: SimCard) -> str:
    return f"{Language().cards([card.face or ''])} of deck “{card.deck}”"


class Bench(Station):
    sighting = 2 * SIGHTING  # slow, since two processes must keep up

    def __init__(
        self,
        file: BenchFile,
        sections: Sections,
        folder: Path,
        seed: int,
        operator: Operator,
        record: Path | None = None,
        trace: Trace | None = None,
    ) -> None:
        """Start the bench. Each start of the controller gets a recording named after `record`."""
        for name, value in sections.get("shoe", {}).items():
            if name in ("kind", "layout") and value.lower() != getattr(file, name):
                raise CannotRun(f"it needs shoe.{name} {value}, and has {getattr(file, name)}")
        lamps = file.lamps.get("kind")
        if lamps and (wanted := sections.get("lamps", {}).get("kind", lamps)).lower() != lamps:
            raise CannotRun(f"it needs lamps.kind {wanted}, and has {lamps}")
        shoe = {"kind": file.kind, "layout": file.layout, **file.shoe}
        sections = merged(sections, {"shoe": shoe, "lamps": file.lamps, "pins": file.pins})
        sections = _with_seat_readers(sections, file)
        settings = checked(sections, "The bench file")
        # Send the house rules in full, since their file may not be on the controller's computer.
        sections["house"] = asdict(settings.terms.house)
        self.kind, self.real, self.decks = file.kind, file.real, file.decks
        self.clock, self.pins, self.on = RealClock(), SimPins(Pins()), False
        self.trace, self.began = trace, self.clock.now()
        self._name_for_trace(settings)
        self.shoe = SimShoe(self.clock, file.layout, seed)
        self.shoe.pull_seconds, self.shoe.gap = PULL, GAP
        self.pins.beam = self.shoe.beam_broken
        self.lamps, self._lamp_wire = lamps_twin(settings.lamps, self.pins)
        self._file, self._operator, self._record = file, operator, record
        self._chip: SerialChip | None = None
        self._pin_server: PinServer | None = None
        self._last: Json = {}
        with ExitStack() as self._cleanup:
            port = self._serve_reader(settings.shoe, folder, seed)
            parts = Devices(
                self._chip, self.shoe, self.pins, self.lamps, self._lamp_wire, self.clock
            )
            sections |= self._serve_seat_readers(sections, settings, folder, seed)
            self.injector = Injector(parts, self._seat_readers)
            if trace:
                trace.start(parts, self.injector, real_lamps="lamps" in self.real)
            self._end_due_faults()
            self._setup = Setup(
                name=secrets.token_hex(8),
                settings=self._settings(sections, port),
                decks={name: dict(deck.faces) for name, deck in self.decks.items()},
                real=sorted(self.real),
                link=self._serve_pins(),
                trace=trace is not None,
            )
            self._players_port = settings.players_port
            self._remote = Remote(file.command, trace)
            self._cleanup.callback(self._remote.close)
            self.power(True)
            self._cleanup = self._cleanup.pop_all()

    def _settings(self, sections: Sections, port: str) -> str:
        where = {READER_KINDS.load(self.kind).kind.address: port} if port else {}
        screen = {"port": self._file.screen}
        return tomli_w.dumps(merged(sections, {"shoe": where, "screen": screen}))

    def _serve_reader(self, reader: ReaderSettings, folder: Path, seed: int) -> str:
        """Serve the reader if it is simulated. Returns the port at the controller's end."""
        cable = self._file.reader
        if "reader" in self.real:
            return cable.port
        self._chip = chip = serial_twin(reader, self.shoe.in_field, seed)
        self.pins.on_reader_power = chip.power
        if cable.serve:
            port = self._cleanup.enter_context(open_port(cable.serve, chip.baud, chip.STOP_BITS))
            self._cleanup.callback(PortServer(chip, fd=port.fileno()).close)
            return cable.port
        self._cleanup.callback(PortServer(chip, link=folder / "reader").close)
        return str(folder / "reader")

    def _serve_seat_readers(
        self, sections: Sections, settings: Settings, folder: Path, seed: int
    ) -> Sections:
        """Serve the seat readers if they are simulated. Returns their section, with its ports."""
        simulated = {} if "seat_readers" in self.real else settings.seat_readers
        self._seat_readers = SimSeatReaders(simulated, self.clock, seed, self.trace)
        if not simulated:
            self.spots = _RealSpots(self._operator) if settings.seat_readers else None
            return {}
        if self._file.command:
            raise CannotRun("it needs seat readers, and simulated ones reach no other computer")
        self.spots, section = self._seat_readers.felt, dict(sections["seat_readers"])
        for key in section.keys() & SPOTS:
            chip = self._seat_readers.chips[SPOTS[key]]
            if not isinstance(chip, SerialChip):
                raise CannotRun(f"a simulated {chip.settings.kind} has no serial port")
            link = folder / f"spot-{key}"
            self._cleanup.callback(PortServer(chip, link=link).close)
            section[key] = str(link)
        return {"seat_readers": section}

    def _serve_pins(self) -> str:
        if self.real >= ON_THE_PINS:
            return ""
        cable = self._file.link
        if cable.serve:
            fd = self._cleanup.enter_context(open_port(cable.serve, BAUD)).fileno()
            port = cable.port
        else:
            fd, far = os.openpty()
            self._cleanup.callback(os.close, fd)
            self._cleanup.callback(os.close, far)  # held open, or reads would fail between starts
            tty.setraw(far)
            port = os.ttyname(far)
        self._pin_server = PinServer(self.pins, fd, self._lamp_wire)
        self._cleanup.callback(self._pin_server.close)
        return port

    def _end_due_faults(self) -> None:
        """Start a thread that ends timed faults, whatever the test is doing."""
        closing = threading.Event()

        def keep() -> None:
            while not closing.wait(_FAULT_CHECK):
                self.injector.end_due_faults()
                self._seat_readers.pass_on_faults()
                if self.trace:
                    self.trace.read_gauges()

        thread = threading.Thread(target=keep, name="faults", daemon=True)
        thread.start()
        self._cleanup.callback(thread.join)
        self._cleanup.callback(closing.set)

    def views(self) -> list[Json]:
        self.clock.sleep(0.005)  # keeps a looping test within the server's limit on requests
        before, self._last = self._last, self._remote.ask("/view")
        return [] if self._last == before else [self._last]

    def players_view(self) -> Json:
        if not self._players_port:
            raise CannotRun("it reads the players' screen, and sets no players_screen.port")
        return self._remote.ask("/view", port=self._players_port)

    def press(self, press: Press) -> str | None:
        for _ in range(3):
            refusal = self._remote.ask("/press", asdict(press))["refusal"]
            if not (refusal and refusal["template"].startswith(_BUSY)):
                break
            self.clock.sleep(0.5)  # the disk was slow, and the press did not count
        return refusal and str(refusal["text"])

    def push(self, button: Button, bouncing: bool) -> None:
        if "buttons" not in self.real:
            bouncing = bouncing or "button-bounce" in self.injector.pi.faults
            for down in True, False:
                for level in bounces(down) if bouncing else ():
                    self.pins.hold(button, level)
                    self.clock.sleep(0.003)
                self.pins.hold(button, down)
                self.clock.sleep(HOLD)
        elif bouncing:
            raise CannotRun('it bounces a button, and the bench has buttons = "real"')
        else:
            self._operator(Request(f"Push the {button.title()} button", button=button))
        self._follow()

    def draw(self, seconds: float | None = None) -> SimCard:
        if "reader" not in self.real:
            return super().draw(seconds)
        card = self.shoe.cards.pop(0)
        how = "Draw the {} from the shoe" if "sensor" in self.real else "Tap the {} on the reader"
        text = how.format(_named(card)) + (f", taking {seconds:g} s" if seconds else "")
        self._operator(Request(text, card.face, card.deck, seconds=seconds))
        self._follow()
        return card

    def wait(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            raise CannotRun(f"it waits for {seconds:g} s, and a bench runs in real time")
        self.clock.sleep(seconds)

    def settle(self, counts: bool = True) -> None:
        self.clock.sleep(max(0, self.shoe.busy_until - self.clock.now()) + 0.02)
        if counts:
            self._follow()

    def _follow(self) -> None:
        end = self.clock.now() + FOLLOW
        before = timeless(self._last)
        while self.on and self.clock.now() < end and timeless(self._remote.ask("/view")) == before:
            self.clock.sleep(0.02)

    def inject(self, fault: str, seconds: float | None, **settings: object) -> None:
        if (device := self._needed_for(fault)) in self.real:
            raise CannotRun(f'it injects {fault}, and the bench has {device} = "real"')
        if fault == "disk-stall":
            raise CannotRun(f"it injects {fault}, which needs a simulated Pi")
        if fault == "unplugged" and self._file.reader.serve:
            raise CannotRun("it unplugs the reader, which is served on a real cable")
        self.injector.start(fault, seconds, **settings)
        self._seat_readers.pass_on_faults()

    def _needed_for(self, fault: str) -> str | None:
        """The device that must be simulated for this fault. None for a misspelt fault."""
        owner = self.injector.owner(fault)
        if fault.startswith(AT_A_SEAT) and fault in every_fault():
            return "seat_readers"
        if fault == "button-bounce" or owner is self.pins:
            return "buttons"
        if owner and owner in (self.lamps, self._lamp_wire):
            return "lamps"
        # A real reader sees real cards, so the simulated shoe's faults cannot reach it either.
        return "reader" if "reader" in self.real and fault in every_fault() else None

    def mend(self, fault: str | None) -> None:
        if fault is None or self._needed_for(fault) not in self.real:
            self.injector.end(fault)
            self._seat_readers.pass_on_faults()

    def power(self, on: bool) -> None:
        self._remote.stop(cleanly=False)
        if self._pin_server:
            self._pin_server.release()
        self.on = False
        if on:
            record = self._record and Path(f"{self._record}-{len(self.recordings) + 1}.jsonl")
            self._remote.start(self._setup.model_copy(update={"record": record}))
            self.recordings = [*self.recordings, record] if record else ()
            self.on = True

    @property
    def data(self) -> Path:
        if not self._setup.data.is_dir():
            raise CannotRun("it reads the data folder, which is on the controller's computer")
        return self._setup.data

    def log(self) -> str:
        return self._remote.log()

    def close(self) -> None:
        if not self.on:  # only a running controller can remove its data folder
            self._record = None
            with suppress(DoorcardError):
                self.power(True)
        self._cleanup.close()


def _with_seat_readers(sections: Sections, file: BenchFile) -> dict[str, Any]:
    """The sections, with the bench's own readers at the spots that the test asks for."""
    written = with_ports(sections)
    if "seat_readers" not in written:
        return written
    wanted, own = written["seat_readers"], file.seat_readers
    if "seat_readers" in file.real:
        if lacking := [key for key in SPOTS if key in wanted and key not in own]:
            raise CannotRun(f"it needs seat_readers {', '.join(lacking)}, which the bench lacks")
        own = {key: value for key, value in own.items() if key in wanted or key not in SPOTS}
    kind = own.get("kind", file.kind if "seat_readers" in file.real else None)
    if kind and (needed := wanted.get("kind", kind)).lower() != kind.lower():
        raise CannotRun(f"it needs seat_readers.kind {needed}, and has {kind}")
    return {**written, "shoe": sections["shoe"], "seat_readers": wanted | own}
