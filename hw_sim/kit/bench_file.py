"""A bench file: which devices are real, and how the controller is joined to the rest."""

import shlex
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from controller.settings.tomlfile import read_toml
from firmware_bridge.deck import Deck, load_decks
from firmware_bridge.errors import BadInput
from hw_sim.hardware import SERIAL_CHIPS
from hw_sim.kit.settings import DECKS, checked, make_deck, merged

DEVICES = ("reader", "sensor", "buttons", "lamps")
# Each setting's choices, the default first; or its type.
_FORM: dict[str, dict[str, Any]] = {
    "devices": dict.fromkeys(DEVICES, ("simulated", "real")),
    "shoe": {
        "kind": (*SERIAL_CHIPS, "acr122u"),
        "layout": ("pull", "mouth"),
        "port": str,
        "serve": str,
        "decks": str,
    },
    "link": {"port": str, "serve": str},
    "controller": {"command": str, "screen": int},
}


@dataclass(frozen=True, slots=True)
class Cable:
    """A serial cable's two ends. With neither, a pseudo-terminal stands in for it."""

    port: str  # at the controller
    serve: str  # at the computer that runs the tests


@dataclass(frozen=True, slots=True)
class BenchFile:
    real: frozenset[str]
    kind: str
    layout: str
    reader: Cable
    link: Cable
    decks: dict[str, Deck]
    command: list[str]  # that runs doorcard-sim on the controller's computer, if that is another
    screen: int
    pins: dict[str, int]


def load_bench(path: Path) -> BenchFile:
    written = read_toml(path)
    try:
        return _bench(written, path.parent)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _bench(written: dict[str, Any], folder: Path) -> BenchFile:
    _require(written, "the file is empty; say under [devices] which are real")
    _known(written, ["version", *_FORM, "pins"], "")
    _require(written.get("version", 1) == 1, "version is not known; write 1, without quotes")
    devices, shoe, link, controller = (_section(name, written.get(name, {})) for name in _FORM)
    checked(merged({"pins": written.get("pins", {})}), "[pins]")
    try:
        command = shlex.split(" ".join(controller["command"].split()))  # any kind of space
    except ValueError:
        raise BadInput("controller.command has a quote that is not closed; close it") from None
    real = frozenset(name for name, kind in devices.items() if kind == "real")
    bench = BenchFile(
        real,
        shoe["kind"],
        shoe["layout"],
        Cable(shoe["port"], shoe["serve"]),
        Cable(link["port"], link["serve"]),
        _decks(shoe, "reader" in real, folder),
        command,
        controller["screen"],
        written.get("pins", {}),
    )
    _check_joins(bench)
    return bench


def _require(holds: object, remedy: str) -> None:
    if not holds:
        raise BadInput(remedy)


def _known(written: dict[str, Any], known: list[str], prefix: str) -> None:
    for key in written:
        if key not in known:
            homes = [f"[{name}]" for name, form in _FORM.items() if key in form]
            near = get_close_matches(key, known, n=1)
            remedy = f"did you mean {near[0]}?" if near else f"use one of {', '.join(known)}"
            remedy = f"move it under {' or '.join(homes)}" if homes else remedy
            raise BadInput(f"{prefix}{key} is not a bench setting; {remedy}")


def _section(name: str, written: Any) -> dict[str, Any]:
    _require(isinstance(written, dict), f"{name} is a section; write it as a line [{name}]")
    _known(written, list(_FORM[name]), f"{name}.")
    values = {}
    for key, form in _FORM[name].items():
        value = written.get(key, form[0] if isinstance(form, tuple) else form())
        if isinstance(form, tuple):
            value = str(value).strip().lower()
            fits, remedy = value in form, " or ".join(f'"{choice}"' for choice in form)
        elif form is int:
            fits, remedy = type(value) is int and 0 <= value < 65536, "a port number, unquoted"
        else:
            fits, remedy = isinstance(value, str) and "\0" not in value, "text, in quotes"
        _require(fits, f"{name}.{key} cannot be {str(value)[:40]!r}; write {remedy}")
        values[key] = value.strip() if isinstance(value, str) else value
    return values


def _decks(shoe: dict[str, Any], real: bool, folder: Path) -> dict[str, Deck]:
    if not real:
        return {name: make_deck(shoe["kind"], name) for name in DECKS}
    remedy = "name a folder of the files that `doorcard deck enrol` made for the test decks"
    _require(shoe["decks"], f"a real reader needs shoe.decks; {remedy}")
    decks = load_decks(place := folder / Path(shoe["decks"]).expanduser())
    _require(decks, f"shoe.decks: there is no deck in {place}; {remedy}")
    return decks


def _check_joins(bench: BenchFile) -> None:
    real = bench.real
    cables = {} if real == set(DEVICES) else {"link": bench.link}
    if "reader" in real:
        _require(
            bench.reader.port or bench.kind == "acr122u",
            'a real reader needs shoe.port; add it, such as "/dev/ttyUSB0"',
        )
        _require(not bench.reader.serve, "a real reader is not served; remove shoe.serve")
        _require(
            "sensor" in real or bench.layout == "pull",
            'with a simulated sensor, cards are tapped on the reader; write shoe.layout = "pull"',
        )
    else:
        cables["shoe"] = bench.reader
        _require(
            "sensor" not in real,
            'a simulated card cannot break a real beam; write devices.sensor = "simulated"',
        )
        _require(
            bench.kind in SERIAL_CHIPS,
            f"a simulated {bench.kind} has no serial port; use {' or '.join(SERIAL_CHIPS)}",
        )
    for name, cable in cables.items():
        _require(
            bool(cable.port) == bool(cable.serve) and (cable.port or not bench.command),
            f"a cable has two ends; write both {name}.port, at the controller, and "
            f"{name}.serve, at this computer",
        )
    _require(
        bench.screen or not bench.command,
        "controller.command needs controller.screen; add the port that the command forwards",
    )
