"""`doorcard seat-readers`: learn which port is which seat's."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data, enter_pressed, group
from firmware_bridge.errors import BadInput

if TYPE_CHECKING:
    from controller.settings.seat_readers import SeatReaderKind

app = group("Set up the readers at the seats and the muck.")

Changes = dict[str, dict[str, str | None]]  # by section, each key's value, or None to take it out
_SHOE = "the shoe's mouth"


@app.command()
def learn(
    spots: Annotated[
        list[str] | None, typer.Argument(help="Learn only these, as in: 3 muck. The rest are kept.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="The readers' kind, if it is not the shoe's.")
    ] = None,
    port: Annotated[
        list[str] | None,
        typer.Option(help="Try this port, and not all of USB. Repeat it for more."),
    ] = None,
    print_only: Annotated[
        bool, typer.Option("--print", help="Print the section, and change no file.")
    ] = False,
    config: Config = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Learn each spot's port as a card is laid on it, and save them. Stop the table first."""
    from controller.journal.store import Journal
    from controller.settings.seat_readers import SPOTS, other_ports, seat_reader_kind
    from controller.settings.table import settings_file, settings_of
    from controller.settings.tomlfile import faults_in, read_toml
    from controller.setup.seat_readers import plugged_in
    from firmware_bridge.readers.kinds import address_of
    from firmware_bridge.spots import spot_name

    asked = [spot.lower() for spot in spots or SPOTS]
    if unknown := [spot for spot in asked if spot not in SPOTS]:
        raise BadInput(f"There is no spot {unknown[0]}. Name a seat from 1 to 8, or muck.")
    path = settings_file(config, data)
    written = read_toml(path)
    # The ports that are there now may be wrong, and be why this command is run.
    old = written.pop("seat_readers", {})
    settings = settings_of(written, path)
    new_kind = {"kind": kind.lower()} if kind else {}
    section = (old if isinstance(old, dict) else {}) | new_kind
    with faults_in(f"{path}: "):
        readers = seat_reader_kind(written | {"seat_readers": section}, settings.shoe)

    kept = [str(section[key]) for key in SPOTS if key in section and key not in asked]
    taken = {*other_ports(settings.shoe, settings.lamps), *map(os.path.realpath, kept)}
    found = {os.path.realpath(each): each for each in port or plugged_in(readers.plugin.kind)}
    places = {spot_name(SPOTS[key]): key for key in asked}
    # A lone USB reader in the shoe has needed no address until now.
    shoe_too = settings.shoe.kind == readers.plugin.name and not address_of(settings.shoe)
    with Journal(data):  # its lock keeps us off the readers of a running table
        free = [each for real, each in found.items() if real not in taken]
        learned = _learned(readers, free, [*[_SHOE] * shoe_too, *places])
    if not learned.keys() & places:
        raise BadInput("No seat reader was learned, and nothing was saved.")

    ports = {key: learned.get(place) for place, key in places.items()}
    changes: Changes = {"seat_readers": {**new_kind, **ports}}
    if _SHOE in learned:
        changes["shoe"] = {readers.plugin.kind.address: learned[_SHOE]}
    _print(changes)
    if not print_only:
        _save(path, changes)
        _tell(f"Saved in {path}. Next, run `doorcard selftest`.")


def _tell(text: str) -> None:
    typer.echo(text, err=True)  # standard output is kept for the section


def _learned(readers: "SeatReaderKind", ports: list[str], places: list[str]) -> dict[str, str]:
    from controller.setup import devices
    from controller.setup.seat_readers import Listener, learn_ports

    drivers = {port: devices.new_seat_reader(readers.at(port, "--port")) for port in ports}
    with closing(Listener(drivers)) as listener:
        for port, fault in listener.faults.items():
            _tell(f"{port} is left out. {fault}")
        if not listener.working:
            raise BadInput(
                f"No free {readers.plugin.name} was found. Check the hub's power and its cables, "
                "or name each port with --port."
            )
        _tell(f"Readers that answer: {len(listener.working)}. Ctrl-C stops, and saves nothing.\n")
        return learn_ports(listener, places, _tell, enter_pressed)


def _print(changes: Changes) -> None:
    from controller.settings.editing import with_keys

    text = ""
    for section, keys in changes.items():
        text = with_keys(text, section, keys)
    print(text, end="")


def _save(path: Path, changes: Changes) -> None:
    """Edit the file, if that gives good settings which differ in just these keys."""
    from controller.settings.editing import with_keys
    from controller.settings.table import settings_of
    from controller.settings.tomlfile import read_toml
    from firmware_bridge.files import replacing

    text, meant = path.read_text(encoding="utf-8-sig"), read_toml(path)
    for section, keys in changes.items():
        text = with_keys(text, section, keys)
        before: Any = meant.get(section)
        both = (before if isinstance(before, dict) else {}) | keys
        meant[section] = {key: value for key, value in both.items() if value is not None}
    settings_of(meant, path)
    with replacing(path.resolve()) as draft:
        draft.write_text(text, encoding="utf-8")
        shutil.copymode(path, draft)
        try:
            right = read_toml(draft) == meant
        except BadInput:
            right = False
        if not right:
            raise BadInput(f"{path} is laid out in a way of its own. Put the lines above in it.")
