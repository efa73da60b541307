"""Starting a table on its devices, running it, and stopping it."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from controller.journal.store import Journal
from controller.runtime import systemd
from controller.runtime.decks import Decks, PlainDecks, TaggedDecks
from controller.runtime.loop import Controller, Inbox
from controller.runtime.obstacles import CannotStart, about_bug, opening
from controller.runtime.recorder import Recorder
from controller.runtime.screens import screens
from controller.runtime.standby import Standby
from controller.runtime.wall_clock import WallClock
from controller.settings.staff import Staff
from controller.settings.table import Settings, table_settings
from controller.setup import devices
from controller.setup.conflicts import absent_ports, conflicts, seat_reader_conflicts
from controller.table.commands.devices import Start
from firmware_bridge.errors import BadInput, DoorcardError
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.hardware import Hardware
from firmware_bridge.lamps.kinds import LampDriver
from firmware_bridge.reader import Reader
from firmware_bridge.spots import MakeSeatReaders

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera

RETRY = 2.0  # seconds between tries to start an unattended table

_log = logging.getLogger("doorcard")


class _Opened(NamedTuple):
    controller: Controller
    hardware: Hardware


def run_table(
    settings: Settings,
    data: Path,
    *,
    reader: Reader | None = None,
    panel: Panel | None = None,
    lamps: LampDriver | None = None,
    seat_readers: MakeSeatReaders | None = None,
) -> None:
    """Run on the real devices until told to stop. A test bench brings its own."""
    with (
        stop_signal() as stop,
        _open_table(
            settings, data, reader=reader, panel=panel, lamps=lamps, seat_readers=seat_readers
        ) as table,
        screens(table.controller, settings, unattended=False),
    ):
        _play(table, stop)


def run_unattended(config: Path | None, data: Path) -> None:
    """Run as a service. Nobody reads its terminal, so any failure to start goes on the screen."""
    with stop_signal() as stop, ExitStack() as running:
        table = None
        with closing(Standby(config or data / "table.toml", data)) as standby:
            while table is None:
                if stop.is_set():
                    return
                try:
                    with opening("settings"):
                        settings = table_settings(config, data)
                    table = running.enter_context(_open_table(settings, data, unattended=True))
                except CannotStart as obstacle:
                    standby.show(obstacle)
                    systemd.notify("READY=1\nWATCHDOG=1")
                    time.sleep(RETRY)
        for remedy in conflicts(settings.shoe):
            _log.warning("%s", remedy)
        running.enter_context(screens(table.controller, settings, unattended=True))
        _play(table, stop)


@contextmanager
def _open_table(
    settings: Settings,
    data: Path,
    *,
    reader: Reader | None = None,
    panel: Panel | None = None,
    lamps: LampDriver | None = None,
    seat_readers: MakeSeatReaders | None = None,
    unattended: bool = False,
) -> Iterator[_Opened]:
    """Open everything that a table needs. On CannotStart, nothing is left open or recorded.

    `opening` names the part that an error is about, so that the screen can give its remedy.
    """
    camera = settings.shoe.kind == "camera"
    simulated = panel is not None  # only a bench brings its own pins
    wall = WallClock.simulated() if simulated else WallClock()
    with ExitStack() as held:
        with opening("folder"):
            journal = held.enter_context(Journal(data, now=wall.now))
        with opening("staff"):
            staff = _staff_with_a_floor(data)
        with opening("design" if camera else "devices"):
            reader = reader or devices.new_reader(settings, data)
        with opening("decks"):
            decks: Decks = (
                PlainDecks(cast("Camera", reader), devices.design_path(settings, data))
                if camera
                else TaggedDecks(data / "decks")
            )
        with opening("journal"):
            recorder = Recorder(journal, _start(settings, decks))
        with opening("devices"):
            inbox = Inbox()
            # A game can go on without its reader: the screen names the fault, and cards are keyed.
            need_reader = not (unattended or recorder.table.shift.players)
            hardware = devices.open_hardware(
                settings,
                data,
                inbox.put,
                reader=reader,
                panel=panel,
                lamps=lamps,
                seat_readers=seat_readers,
                need_reader=need_reader,
            )
            held.callback(hardware.stop)
            hardware.start()
            for remedy in *absent_ports(settings), *seat_reader_conflicts(settings):
                _log.warning("%s", remedy)
        with opening("journal"):
            controller = Controller(
                recorder,
                staff,
                decks,
                hardware,
                inbox,
                devices.CLOCK,
                first_prompt=int(time.time() * 1000),  # above every earlier run's
                simulated=simulated,
                wall=wall,
                installed=unattended,
            )
        yield _Opened(controller, hardware)


def _staff_with_a_floor(data: Path) -> Staff:
    staff = Staff(data)
    if not any(person.role == "floor" for person in staff.people):
        raise BadInput(
            "Nobody on the staff can act as the floor. Add someone with "
            f"`doorcard staff add NAME --role floor --data {data}`."
        )
    return staff


def _start(settings: Settings, decks: Decks) -> Start:
    return Start(
        version("doorcard"),
        settings.terms,
        decks.names,
        settings.language,
        devices.described(settings),
        table=settings.name,
        menu=settings.menu,
        spots=tuple(sorted(settings.seat_readers)),
    )


@contextmanager
def stop_signal() -> Iterator[threading.Event]:
    """An event that Ctrl-C or SIGTERM sets, until the block ends."""
    stop = threading.Event()
    with ExitStack() as handlers:
        for number in signal.SIGINT, signal.SIGTERM:
            before = signal.signal(number, lambda *_: stop.set())
            handlers.callback(signal.signal, number, before)
        yield stop


def _play(table: _Opened, stop: threading.Event) -> None:
    def beat() -> None:
        if not table.hardware.alive:
            raise DoorcardError("A device's thread has stopped. Start the table again.")
        systemd.notify("WATCHDOG=1")

    systemd.notify("READY=1")
    try:
        table.controller.run(stop, beat)
    except DoorcardError:
        raise
    except Exception as bug:
        raise DoorcardError(about_bug(bug)) from None
    finally:
        systemd.notify("STOPPING=1")
