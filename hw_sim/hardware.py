"""Simulated devices, with the real drivers on top."""

import random
import tempfile
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, Protocol

from controller.settings.form import ShoeSettings
from firmware_bridge.camera.terms import AGREE, PI_CAMERAS
from firmware_bridge.clock import Clock, RealClock
from firmware_bridge.deck import Deck
from firmware_bridge.defaults import DEFAULT_LAMPS
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.hardware import REST, SAMPLE, SAMPLE_BUSY, Hardware
from firmware_bridge.lamps.kinds import LampDriver, LampSettings, lamp_settings, make_lamps
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings, make_driver, reader_settings
from firmware_bridge.readers.line import SerialLine
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Button, Signal
from hw_sim.clock import SimClock
from hw_sim.devices.chip import Chip, SerialChip
from hw_sim.devices.pins import SimPins, bounces
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.wire import MemoryLine, PortServer
from hw_sim.faults import Devices, Injector
from hw_sim.seat_readers import SimSeatReaders
from hw_sim.trace.taps import tapped_reader, tapped_transport
from hw_sim.trace.trace import Trace
from hw_sim.twins import lamps_for_clock, lamps_twin, reader_for_clock, reader_twin, tagged_deck

HOLD = 12  # samples of the pins for which a pushed button is down, and then up
BLINKING = 30.0  # seconds for which `keep_blinking` keeps the lamps blinking


class SimDevice(Protocol):
    """A simulated reader or camera."""

    FAULTS: tuple[str, ...]
    faults: set[str]

    def power(self, on: bool) -> None: ...


class SimHardware:
    """The real `Hardware` on simulated devices.

    In simulated time nothing happens except inside `run`, `push` and `restart`.
    """

    def __init__(
        self,
        shoe: str | ReaderSettings,
        emit: Callable[[Signal], None],
        *,
        lamps: str | LampSettings = DEFAULT_LAMPS,
        layout: Layout = "pull",
        seed: int = 0,
        realtime: bool = False,
        setting: Layout | None = None,
        skip: bool = True,
        trace: Trace | None = None,
        spots: Collection[int] = (),
    ) -> None:
        """Build the devices, and start their drivers.

        `layout` is how the shoe is built, and `setting` is the layout that its driver is told, if
        that differs. `skip` leaves out polls that could only repeat the last one's result.
        Each of `spots` gets a seat reader of the shoe's kind, unless it is a mapping from spots to
        their readers' settings.
        """
        self.kind = kind = shoe if isinstance(shoe, str) else shoe.kind
        if kind != "camera":
            READER_KINDS.load(kind, also=("camera",))
        self.clock: Clock = RealClock() if realtime else SimClock()
        self.shoe = SimShoe(self.clock, layout, seed)
        self.pins = SimPins(Pins())
        self.lamp_settings = lamp_settings(lamps)
        self.lamps, self.lamp_wire = lamps_twin(self.lamp_settings, self.pins)
        self.decks = _decks(kind)
        self.running = False
        # In simulated time, called between the devices' steps, to handle each signal at once.
        self.between_steps: Callable[[], None] | None = None
        self._emit = emit
        self._setting = setting or layout
        self._skip, self._trace, self._note = skip, trace, trace.note if trace else None
        self._random = random.Random(seed)
        self._cleanup = ExitStack()
        self._agree = AGREE if kind == "camera" else 1
        self.device, self.new_reader = self._attach(shoe, seed)
        if isinstance(self.device, SerialChip) and self.device.speaks_unasked:
            self._skip = False  # it sends frames unasked, so no poll may be skipped
        devices = Devices(self.device, self.shoe, self.pins, self.lamps, self.lamp_wire, self.clock)
        if spots and kind == "camera":
            raise BadInput("Seat readers read tags, so they need an RFID shoe, and not a camera.")
        readers = spots if isinstance(spots, Mapping) else {s: reader_settings(shoe) for s in spots}
        self.seat_readers = SimSeatReaders(readers, self.clock, seed, trace)
        self.seat_readers.connect(self._connect)
        self.spots = self.seat_readers.felt
        self.injector = Injector(devices, self.seat_readers)
        if trace:
            trace.start(devices, self.injector)
        self.faults = self.injector.own
        self.pins.beam = self.shoe.beam_broken
        self.pins.on_reader_power = self.device.power
        self.shoe.on_edge = self._sample_at
        self._next_look = self._poll_until = self._sample_due = self._looked = 0.0
        self._repeats = 0  # looks still needed to agree on the last change
        self._tick_due = self._blinking_until = -inf
        self.restart()

    def _attach(
        self, shoe: str | ReaderSettings, seed: int
    ) -> tuple[SimDevice, Callable[[], Reader]]:
        """Build the simulated reader or camera, and a function that makes a driver for it."""
        kind, clock = self.kind, self.clock
        if kind == "camera":
            return self._attach_camera(shoe if isinstance(shoe, ShoeSettings) else None, seed)
        settings = reader_settings(shoe)
        chip = reader_twin(settings, self.shoe.in_field, seed)
        transport = self._connect(chip, clock)

        def make() -> Reader:
            return make_driver(settings, tapped_transport(transport(), self._note), clock)

        return chip, lambda: reader_for_clock(kind, make, clock)

    def _connect(self, chip: Chip, clock: Clock) -> Callable[[], Any]:
        """A function that makes a transport to this chip."""
        if not isinstance(chip, SerialChip):
            return partial(chip.transport, clock)
        if isinstance(clock, SimClock):
            return partial(MemoryLine, chip, clock)
        link = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "reader")
        self._cleanup.callback(PortServer(chip, link=link).close)
        return partial(SerialLine, str(link))

    def _attach_camera(
        self, settings: ShoeSettings | None, seed: int
    ) -> tuple[SimDevice, Callable[[], Reader]]:
        # Imported here, since OpenCV is slow to load.
        from firmware_bridge.camera.live import Camera
        from firmware_bridge.camera.picamera import PiCamera
        from firmware_bridge.camera.usb import UsbCamera
        from hw_sim.devices.camera import SimCamera, sim_design
        from hw_sim.devices.rpicam import SimRpicam

        settings = (settings or ShoeSettings()).model_copy(update={"layout": self._setting})
        clock, needs = self.clock, settings.camera_needs
        module = PI_CAMERAS.get(str(settings.camera))
        camera = SimCamera(self.shoe, clock, seed)

        def make() -> Reader:
            if module is None:
                return Camera(UsbCamera(camera, clock, needs), clock, sim_design())
            source = PiCamera(SimRpicam(camera, clock), module, clock, needs)
            return Camera(source, clock, sim_design())

        return camera, make

    def new_lamps(self, panel: Panel) -> LampDriver:
        settings, clock = self.lamp_settings, self.clock
        make = partial(make_lamps, settings, panel.header, wire=self.lamp_wire)
        return lamps_for_clock(settings.kind, make, clock)

    def cards(self, deck_name: str) -> list[SimCard]:
        return [SimCard(face, tag, deck_name) for tag, face in self.decks[deck_name].faces.items()]

    def stop(self) -> None:
        """Cut the Pi's power. Cards can still be pulled, and `run` still passes time."""
        if self.running:
            self.running, self.seat_readers.readers = False, None
            self.hardware.stop()

    def restart(self) -> None:
        """Start new drivers on the same devices. In simulated time, wait for the reader too."""
        self.stop()
        panel = Panel(self.pins, Pins(), self.clock)
        self.reader = tapped_reader(self.new_reader(), self._note)
        self.hardware = Hardware(
            self.reader,
            panel,
            self.new_lamps(panel),
            self.clock,
            self._setting,
            self._emit,
            agree=self._agree,
            device="camera" if self.kind == "camera" else "reader",
            seat_readers=self.seat_readers.start(self._emit),
        )
        self.running = True
        if not isinstance(self.clock, SimClock):
            self.hardware.start()
            return
        self.hardware.switch_on()
        self.hardware.step_lamps()
        self._sample()
        self._look()
        self._look()
        self._tick()

    def close(self) -> None:
        self.stop()
        self._cleanup.close()

    def inject(self, name: str, seconds: float | None = None, **settings: object) -> None:
        """Start a fault. `seconds` ends it only in simulated time."""
        already_scheduled = self.injector.due < inf
        self.injector.start(name, seconds, **settings)
        self._disturb()
        if not already_scheduled:
            self._end_due_faults()

    def mend(self, name: str | None = None) -> None:
        """End this fault, or every fault."""
        self.injector.end(name)
        self._disturb()

    def _end_due_faults(self) -> None:
        """End the timed faults that are due, and schedule this again while any remain."""
        injector, before = self.injector, self.injector.aimed
        injector.end_due_faults()
        if injector.aimed != before:
            self._disturb()
        if injector.due < inf and isinstance(self.clock, SimClock):
            self.clock.call_at(injector.due, self._end_due_faults)

    def keep_blinking(self) -> None:
        """For a while, switch the lamps at each blink, and not only at the end of each `run`."""
        self._blinking_until = self.clock.now() + BLINKING
        self._schedule_tick()

    def push(self, button: Button, bouncing: bool = False) -> None:
        """Press a button and let it go, which takes about 0.1 s."""
        bouncing = bouncing or "button-bounce" in self.injector.pi.faults
        for down in True, False:
            for level in bounces(down) if bouncing else ():
                self._hold(button, level, 1)
            self._hold(button, down, HOLD)

    def _hold(self, button: Button, down: bool, ticks: int) -> None:
        self.pins.hold(button, down)
        clock = self.clock
        if isinstance(clock, SimClock):
            start = clock.now()
            for tick in range(ticks):
                clock.call_at(start + tick * SAMPLE, self._tick)
            self._advance(clock, start + ticks * SAMPLE)
        else:
            clock.sleep(ticks * SAMPLE * (2 if ticks > 1 else 1))

    def run(self, seconds: float) -> None:
        """Let time pass. This may overrun a little, to finish a poll that is under way."""
        if isinstance(self.clock, SimClock):
            self._advance(self.clock, self.clock.now() + seconds)
            self._tick()
        else:
            self.clock.sleep(seconds)

    def settle(self) -> None:
        """Run until the cards have stopped moving, and the last draw is decided."""
        self.run(max(self.shoe.busy_until - self.clock.now(), 0) + 0.02)
        while self.running and self.hardware.still_since is None and not self.shoe.beam_broken():
            self.run(0.02)

    # In simulated time one thread does the work of `Hardware`'s three. It polls the reader in a
    # loop, and the clock runs the work on the pins whenever the reader waits.

    def _advance(self, clock: SimClock, end: float) -> None:
        while self.running and clock.now() < end:
            look = max(self._next_look, clock.now())
            if self._skip and not self._must_poll():
                change = self.shoe.next_change(self._looked)
                if change > look:  # skip to the change, at a random point of the polling cycle
                    look = change + self._random.random() * REST
            if look > clock.next_call <= end:
                clock.sleep_until(clock.next_call)
            elif look < end:
                clock.sleep_until(look)
                self._look()
            else:
                break
            if self.between_steps:
                self.between_steps()
                self._schedule_tick()
        clock.sleep_until(end)

    def _must_poll(self) -> bool:
        """Whether the reader must be polled even though no card has moved since the last poll."""
        hardware, now = self.hardware, self.clock.now()
        if self._repeats or hardware.shoe.wants_looks or now < self._poll_until:
            return True
        if hardware.supervisor.fault or not hardware.supervisor.ready:
            return True
        # A camera's faults take several frames to show.
        if self.kind == "camera" and self.device.faults:
            return True
        if self.injector.aimed:
            return self.shoe.next_change(now - 0.5) < now + 0.5
        return False

    def _look(self) -> None:
        now = self.clock.now()
        changed = self.shoe.next_change(self._looked) <= now
        self._repeats = self._agree - 1 if changed else max(self._repeats - 1, 0)
        self._looked = now
        if self.hardware.shoe.suspect or not self.hardware.supervisor.ready:
            self._repeats = self._agree  # this step repairs the reader, and does not poll it
        pause = self.hardware.step_reader()
        self._next_look = self.clock.now() + pause

    def _disturb(self) -> None:
        """A fault began or ended, so look at every device again."""
        self.seat_readers.pass_on_faults()
        if self._trace:
            self._trace.read_gauges()
        self._poll_until = self.clock.now() + 0.5
        self._sample_at(self.clock.now())
        if isinstance(self.clock, SimClock):
            self.clock.call_later(SAMPLE, self._tick)

    def _sample_at(self, edge: float, idle: bool = False) -> None:
        """Schedule the sample of the beam that would notice an edge at this time."""
        if isinstance(self.clock, SimClock):
            period = SAMPLE if idle else SAMPLE_BUSY
            self.clock.call_at(edge - edge % period + period + 1e-6, self._sample)

    def _sample(self) -> None:
        if self.running:
            self.hardware.sample_beam()
            due = self.hardware.shoe.due
            if due is not None and due != self._sample_due:
                self._sample_due = due
                self._sample_at(due)

    def _tick(self) -> None:
        if self.running:
            self.hardware.tick_panel()
            self.hardware.step_lamps()
            self._schedule_tick()

    def _schedule_tick(self) -> None:
        """Schedule the next tick at which the panel or the lamps have something to do."""
        if self.running and isinstance(clock := self.clock, SimClock):
            due, now = self.hardware.panel.due, clock.now()
            if now < self._blinking_until:
                due = min(due, self.hardware.lamps.due)
            due = max(due, now) + 1e-6
            if due < (self._tick_due if self._tick_due > now else inf):
                self._tick_due = due
                clock.call_at(due, self._tick)


def _decks(kind: str) -> dict[str, Deck]:
    """The same two decks for every seed, so that a table's records outlast a run."""
    chance = random.Random(kind)
    return {name: tagged_deck(kind, name, chance) for name in ("blue", "red")}
