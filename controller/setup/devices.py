"""The real devices that the settings describe. There is no falling back to a simulation."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from controller.settings.table import Settings
from controller.setup.conflicts import conflicts
from firmware_bridge.camera.terms import AGREE
from firmware_bridge.clock import Clock, RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.board import open_panel
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.hardware import Hardware
from firmware_bridge.lamps.kinds import LAMP_KINDS, LampDriver, guarded_lamps
from firmware_bridge.reader import Reader
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings, guarded_reader
from firmware_bridge.repair import ReaderSupervisor
from firmware_bridge.signals import Signal
from firmware_bridge.spots import MakeSeatReaders, SeatReaders, spot_name

CLOCK: Clock = RealClock()
PATIENCE = 3.0  # seconds for a reader to give its first answer, a cut of its power included


def open_hardware(
    settings: Settings,
    data: Path,
    emit: Callable[[Signal], None],
    *,
    reader: Reader | None = None,
    panel: Panel | None = None,
    lamps: LampDriver | None = None,
    seat_readers: MakeSeatReaders | None = None,
    need_reader: bool = True,
) -> Hardware:
    """The table's devices, ready to `start`. To keep hold of a camera, pass it as `reader`.

    Without `need_reader`, a reader or lamps that fail are left for the screen to report and for
    self-repair to find, so that a hand can go on. A seat reader that fails is always left so.
    """
    shoe = settings.shoe
    reader = reader or new_reader(settings, data)
    panel = panel or new_panel(settings)
    lamps = lamps or new_lamps(settings, panel)
    if need_reader:
        try:
            with closing(lamps):
                lamps.open()
        except DeviceFault:
            panel.close()
            raise
        try:
            first_look(reader, panel)
        except DeviceFault as fault:
            panel.close()
            text = "\n".join([str(fault), *conflicts(shoe)])
            raise DeviceFault(fault.device, fault.trouble, text) from None
        finally:
            reader.close()
    if shoe.kind == "camera":
        return Hardware(
            reader, panel, lamps, CLOCK, shoe.layout, emit, agree=AGREE, device="camera"
        )
    spots = (seat_readers or partial(new_seat_readers, settings))(emit)
    return Hardware(reader, panel, lamps, CLOCK, shoe.layout, emit, seat_readers=spots)


def new_seat_readers(settings: Settings, emit: Callable[[Signal], None]) -> SeatReaders:
    readers = {spot: new_seat_reader(each) for spot, each in settings.seat_readers.items()}
    return SeatReaders(readers, CLOCK, emit)


def new_seat_reader(settings: ReaderSettings) -> Reader:
    """A seat reader's driver, not yet opened."""
    return guarded_reader(settings, CLOCK, at_a_spot=True)


def new_panel(settings: Settings) -> Panel:
    return open_panel(settings.pins, CLOCK)


def new_lamps(settings: Settings, panel: Panel) -> LampDriver:
    """The lamps' driver, not yet opened."""
    return guarded_lamps(settings.lamps, panel.header, CLOCK)


def described(settings: Settings) -> str:
    """A line for the journal, with each plug-in that is loaded and the devices' settings."""
    shoe, lamps = settings.shoe, settings.lamps
    reader = "the camera" if shoe.kind == "camera" else READER_KINDS.load(shoe.kind)
    parts = [f"{reader}: {shoe}", f"{LAMP_KINDS.load(lamps.kind)}: {lamps}", str(settings.pins)]
    for spot, each in settings.seat_readers.items():
        parts.append(f"at {spot_name(spot)}, {READER_KINDS.load(each.kind)}: {each}")
    return "; ".join(parts)


def new_reader(settings: Settings, data: Path) -> Reader:
    """The shoe's driver, not yet opened. A camera has no design until one is enrolled."""
    shoe = settings.shoe
    if shoe.kind != "camera":
        return guarded_reader(shoe, CLOCK)

    # OpenCV is slow to load, and an RFID table has no use for it.
    from firmware_bridge.camera.design import load_design
    from firmware_bridge.camera.live import Camera
    from firmware_bridge.camera.sources import frame_source

    path = design_path(settings, data)
    design = load_design(path) if shoe.design or path.exists() else None
    return Camera(frame_source(str(shoe.camera), CLOCK, shoe.camera_needs), CLOCK, design)


def design_path(settings: Settings, data: Path) -> Path:
    return settings.shoe.design or data / "design.json"


def first_look(reader: Reader, panel: Panel | None) -> ReaderSupervisor:
    """Open the reader, with the repairs that a running table would try, or raise its fault."""
    supervisor = ReaderSupervisor(reader, panel.power_reader if panel else lambda on: None, CLOCK)
    end = CLOCK.now() + PATIENCE
    while not supervisor.ready or supervisor.look() is None:
        if supervisor.fault and (supervisor.trouble == "denied" or CLOCK.now() >= end):
            supervisor.close()
            raise supervisor.fault
        if not supervisor.ready:
            CLOCK.sleep(supervisor.mend())
    return supervisor
