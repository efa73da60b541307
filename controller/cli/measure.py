"""`doorcard measure`, and the parts of it that `doorcard-sim measure` shares."""

import json
import sys
from datetime import datetime
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, NoReturn, cast

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data, Json, check_output_path, enter_pressed
from firmware_bridge.errors import BadInput, DoorcardError

if TYPE_CHECKING:
    from controller.settings.table import Settings
    from controller.setup.measure.check import Check
    from controller.setup.measure.result import Result
    from firmware_bridge.camera.live import Camera
    from firmware_bridge.hardware import Hardware
    from firmware_bridge.signals import Signal

DECKS = 5
NO_PAGE = "The seat readers' figures have no page. Leave out --html."
Decks = Annotated[
    int, typer.Option(min=1, max=100, help="How many times a deck is drawn. A pass needs three.")
]
SeatReaders = Annotated[
    bool, typer.Option("--seat-readers", help="Measure the seat readers, and not the shoe.")
]


def measure(
    decks: Decks = DECKS,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Where to write the page, if not the data folder."),
    ] = None,
    seat_readers: SeatReaders = False,
    as_json: Json = False,
    config: Config = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Draw decks through the shoe, and learn whether it is fit for play. Stop the table first."""
    from controller.journal.errors import InUse
    from controller.journal.store import Journal
    from controller.settings.table import table_settings

    settings = table_settings(config, data)
    if seat_readers and not settings.seat_readers:
        raise BadInput("This table has no seat readers. Run `doorcard seat-readers learn` first.")
    if seat_readers and html:
        raise BadInput(NO_PAGE)
    try:
        journal = Journal(data)  # its lock keeps us off the devices of a running table
    except InUse:
        raise BadInput(
            "The table is running, and holds the shoe. Stop it between hands with "
            "`sudo systemctl stop doorcard`, and start it again afterwards."
        ) from None
    with journal:
        if seat_readers:
            report_spots(_measured_spots(settings, data, Terminal(decks)), as_json, simulated=False)
        html = html or data / f"measure-{datetime.now():%Y%m%d-%H%M%S}.html"
        check_page(html)
        result = _measured(settings, data, Terminal(decks))
    if settings.seat_readers:
        typer.echo("To measure the seat readers too, run this with --seat-readers.", err=True)
    report(result, html, as_json=as_json, simulated=False)


def _measured(settings: "Settings", data: Path, terminal: "Terminal") -> "Result":
    from queue import SimpleQueue

    from controller.setup import devices
    from controller.setup.measure.result import Measurement

    shoe, clock = settings.shoe, devices.CLOCK
    reader = devices.new_reader(settings, data)
    if shoe.kind == "camera":
        camera = cast("Camera", reader)
        if camera.design is None:
            raise BadInput("No cards are enrolled yet. Run `doorcard camera enrol` first.")
        camera.begin_measuring(lambda frame: None)  # otherwise a slow camera refuses to open
    inbox: SimpleQueue[Signal] = SimpleQueue()
    hardware = devices.open_hardware(settings, data, inbox.put, reader=reader)
    try:
        measurement = Measurement(hardware, shoe.kind, shoe.layout, clock)
        hardware.start()
        terminal.introduce()
        return measurement.take(terminal.decks, inbox, terminal, partial(_wait, hardware))
    finally:
        hardware.stop()


def _measured_spots(settings: "Settings", data: Path, terminal: "Terminal") -> list["Check"]:
    from queue import SimpleQueue

    from controller.setup import devices
    from controller.setup.measure.spots import SpotMeasurement

    # The shoe's reader runs too, since its field is there in play.
    inbox: SimpleQueue[Signal] = SimpleQueue()
    hardware = devices.open_hardware(settings, data, inbox.put, need_reader=False)
    readers, wait = hardware.seat_readers, partial(_wait, hardware)
    try:
        hardware.start()
        return SpotMeasurement(readers, inbox, terminal, devices.CLOCK, wait).take(terminal.decks)
    finally:
        hardware.stop()


def _wait(hardware: "Hardware", seconds: float) -> None:
    from controller.setup import devices

    devices.CLOCK.sleep(seconds)
    if not hardware.alive:
        raise DoorcardError("A device's thread has stopped.")


class Terminal:
    """Guides the person at the shoe. Prompts go to stderr, to keep stdout for the results."""

    def __init__(self, decks: int) -> None:
        self.decks = decks
        self._counting = False  # whether the last line is a running count, to be overwritten

    def introduce(self) -> None:
        from controller.setup.measure.confidence import TARGET, draws_needed, unread_allowed
        from controller.setup.measure.session import DECK

        draws = self.decks * DECK
        allowed = unread_allowed(draws)
        room = "too few to pass" if allowed is None else f"of which {allowed} may go unread"
        self.tell(
            f"A pass proves that {TARGET:.0%} of draws are read. That takes {draws_needed(0)} "
            f"draws with none unread, or {draws_needed(1)} with one.\n"
            f"You will make {draws}, {room}. Ctrl-C stops, and reports what there is.\n"
        )

    def tell(self, text: str) -> None:
        typer.echo("\n" * self._counting + text, err=True)
        self._counting = False

    def load(self, deck: int) -> None:
        self.tell(
            f"[{deck}/{self.decks}] Load all 52 cards, with no jokers. Then press Enter or Next."
        )

    def draw(self) -> None:
        self.tell("      Draw them one by one, as your fastest dealer would. Then press it again.")

    def clear(self, deck: int) -> None:
        self.tell(f"[{deck}/{self.decks}] Take every card off the spots. Then press Enter or Next.")

    def lay(self, spot: int) -> None:
        from controller.setup.measure.spots import UPCARDS
        from firmware_bridge.spots import spot_name

        where = spot_name(spot)
        self.tell(f"      Deal {UPCARDS} more cards to {where}, as in play. Then press it again.")

    def progress(self, drawn: int, unread: int) -> None:
        if sys.stderr.isatty():
            typer.echo(f"\r      {drawn} drawn, {unread} unread", err=True, nl=False)
            self._counting = True

    def done(self) -> bool:
        pressed = enter_pressed()
        self._counting &= not pressed  # the terminal has begun a new line
        return pressed


def check_page(path: Path) -> None:
    """Check that the page can be written before any card is drawn, so that no work is wasted."""
    from tempfile import TemporaryFile

    check_output_path(path, ".html")
    try:
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise BadInput(f"Cannot write in {path.parent}: {error.strerror}.") from None


def report(result: "Result", html: Path, *, as_json: bool, simulated: bool) -> None:
    """Print the results, then write the page, so that a full disk does not lose the results."""
    from controller.setup.measure.page import page
    from firmware_bridge.files import replacing

    if as_json:
        _print_json(result.checks)
    else:
        _print_text(result.checks)
    with replacing(html) as draft:
        draft.write_text(page(result, datetime.now(), simulated=simulated), encoding="utf-8")
    verdict = "pass" if result.passed else "fail"
    if as_json:
        print(json.dumps({"verdict": verdict, "page": str(html), "simulated": simulated}))
    else:
        print(f"\n{verdict.upper()}. The page with the plots is {html}")
    raise typer.Exit(0 if result.passed else 1)


def report_spots(checks: list["Check"], as_json: bool, *, simulated: bool) -> NoReturn:
    passed = not any(check.remedy for check in checks)
    verdict = "pass" if passed else "fail"
    if as_json:
        _print_json(checks)
        print(json.dumps({"verdict": verdict, "simulated": simulated}))
    else:
        _print_text(checks)
        print(f"\n{verdict.upper()}.")
    raise typer.Exit(0 if passed else 1)


def _print_json(checks: list["Check"]) -> None:
    for check in checks:
        values = {
            name: round(value, 4) if isinstance(value, float) else value
            for name, value in check.values.items()
        }
        line = {"check": check.name, "failed": bool(check.remedy), **values}
        print(json.dumps(line | {"remedy": check.remedy}))


def _print_text(checks: list["Check"]) -> None:
    print()
    for check in checks:
        print(f"{check.mark:6}{check.name:14}{check.text}")
    if any(check.remedy for check in checks):
        print("\nWhat to change:")
    for check in checks:
        if check.remedy:
            remedy = f"{check.name.capitalize()}. {check.remedy}"
            print(fill(remedy, 100, initial_indent="- ", subsequent_indent="  "))
