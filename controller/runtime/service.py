"""A table from its start to its stop."""

import signal
import threading
import time
import traceback
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, cast

from controller.display.server import Screen
from controller.journal.store import Journal
from controller.runtime import systemd
from controller.runtime.decks import Decks, PlainDecks, TaggedDecks
from controller.runtime.loop import Controller, Inbox
from controller.runtime.recorder import Recorder
from controller.settings.staff import Staff
from controller.settings.table import Settings
from controller.setup import devices
from controller.table.commands.devices import Start
from firmware_bridge.errors import BadInput, DoorcardError
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.reader import Reader

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera


def run_table(
    settings: Settings, data: Path, *, reader: Reader | None = None, panel: Panel | None = None
) -> None:
    """Run on the real devices until told to stop. A test bench brings its own reader and panel."""
    with Journal(data) as journal:
        staff = Staff(data)
        if not any(person.role == "floor" for person in staff.people):
            raise BadInput(
                "Nobody on the staff can act as the floor. Add someone with "
                f"`doorcard staff add NAME --role floor --data {data}`."
            )
        reader = reader or devices.new_reader(settings, data)
        decks: Decks = (
            PlainDecks(cast("Camera", reader), devices.design_path(settings, data))
            if settings.shoe.kind == "camera"
            else TaggedDecks(data / "decks")
        )
        in_force = f"{settings.shoe} {settings.pins}"
        start = Start(version("doorcard"), settings.terms, decks.names, settings.language, in_force)
        recorder = Recorder(journal, start)
        inbox = Inbox()
        # With players seated the game goes on without its reader, and cards are keyed.
        need_reader = not recorder.table.shift.players
        hardware = devices.open_hardware(
            settings, data, inbox.put, reader=reader, panel=panel, need_reader=need_reader
        )
        try:
            hardware.start()
            first_prompt = int(time.time() * 1000)
            controller = Controller(
                recorder,
                staff,
                decks,
                hardware,
                inbox,
                devices.CLOCK,
                first_prompt=first_prompt,
                simulated=panel is not None,
            )
            with Screen(controller, settings.screen.port) as screen:
                print(f"The dealer's screen is at {screen.url}", flush=True)
                _serve(controller, lambda: hardware.alive)
        finally:
            hardware.stop()


def _serve(controller: Controller, devices_alive: Callable[[], bool]) -> None:
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stop.set())

    def beat() -> None:
        if not devices_alive():
            raise DoorcardError("A device's thread has stopped. Start the table again.")
        systemd.notify("WATCHDOG=1")

    systemd.notify("READY=1")
    try:
        controller.run(stop, beat)
    except DoorcardError:
        raise
    except Exception as bug:
        # Its text could quote a card, as a KeyError's does. Where it happened is enough.
        where = "".join(traceback.format_tb(bug.__traceback__))
        raise DoorcardError(
            f"{where}Doorcard stopped on a {type(bug).__name__}. Nothing is lost: start it again."
        ) from None
    finally:
        systemd.notify("STOPPING=1")
