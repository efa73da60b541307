"""A bench file: which devices are real, and how the controller is joined to the rest."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictInt

from controller.settings.form import PinsForm, distinct_pins
from controller.settings.plugged import validated_with_plugins
from controller.settings.seat_readers import SPOTS, seat_reader_kind, seat_readers_of
from controller.settings.tomlfile import faults_in, read_toml
from firmware_bridge.deck import Deck, load_decks
from firmware_bridge.errors import BadInput
from firmware_bridge.lamps.kinds import LampSettings
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings
from firmware_bridge.settings import AnyCase, Section
from firmware_bridge.shoe.verdict import Layout
from hw_sim.kit.settings import DECKS, make_deck


def _text(value: str) -> str:
    if "\0" in value:
        raise ValueError("write plain text, in quotes")
    return value.strip()


Text = Annotated[str, AfterValidator(_text)]
Device = Annotated[Literal["simulated", "real"], AnyCase]


class _Devices(Section):
    reader: Device = "simulated"
    sensor: Device = "simulated"
    buttons: Device = "simulated"
    lamps: Device = "simulated"
    seat_readers: Device = "simulated"


class _Shoe(ReaderSettings):
    layout: Annotated[Layout, AnyCase] = "pull"
    port: Text = ""
    serve: Text = ""
    decks: Text = ""


class _Link(Section):
    port: Text = ""
    serve: Text = ""


class _Controller(Section):
    command: Text = ""
    screen: StrictInt = Field(default=0, ge=0, le=65535)


class _Form(Section):
    version: Literal[1] = 1
    devices: _Devices = _Devices()
    shoe: _Shoe = _Shoe()
    seat_readers: dict[str, Any] = Field(default_factory=dict)
    lamps: LampSettings = LampSettings()
    link: _Link = _Link()
    controller: _Controller = _Controller()
    pins: PinsForm = PinsForm()  # type: ignore[valid-type]


ON_THE_PINS = frozenset(["reader", "sensor", "buttons", "lamps"])  # a reader, for its power switch
_BENCH_KEYS = ("kind", "layout", "port", "serve", "decks")


@dataclass(frozen=True, slots=True)
class Cable:
    """A serial cable's two ends. With neither, a pseudo-terminal stands in for it."""

    port: str  # at the controller
    serve: str  # at the computer that runs the tests


@dataclass(frozen=True, slots=True)
class BenchFile:
    real: frozenset[str]
    kind: str
    layout: Layout
    reader: Cable
    link: Cable
    decks: dict[str, Deck]
    command: list[str]  # runs doorcard-sim on the controller's computer, if that is another
    screen: int
    pins: dict[str, int]
    shoe: dict[str, Any]  # the reader's own settings
    lamps: dict[str, Any]  # empty if the tests may choose
    seat_readers: dict[str, Any]  # the section, which has ports if they are real


def load_bench(path: Path) -> BenchFile:
    written = read_toml(path)
    with faults_in(f"{path}: "):
        _require(written, "the file is empty; say under [devices] which are real")
        form = validated_with_plugins(_Form, written, "bench setting")
        _require(form.shoe.kind != "camera", "a bench has no camera; name a reader in shoe.kind")
        bench = _bench(form, written, path.parent)
        _check_joins(bench)
        _check_seat_readers(bench, form, written)
    return bench


def _bench(form: _Form, written: dict[str, Any], folder: Path) -> BenchFile:
    distinct_pins(form.pins, form.lamps)
    pins: Section = form.pins
    real = frozenset(name for name, kind in form.devices if kind == "real")
    shoe, lamps = written.get("shoe", {}), written.get("lamps", {})
    return BenchFile(
        real=real,
        kind=form.shoe.kind,
        layout=form.shoe.layout,
        reader=Cable(form.shoe.port, form.shoe.serve),
        link=Cable(form.link.port, form.link.serve),
        decks=_decks(form.shoe, "reader" in real, folder),
        command=_words(form.controller.command),
        screen=form.controller.screen,
        pins=pins.model_dump(exclude_unset=True),
        shoe={key: value for key, value in shoe.items() if key not in _BENCH_KEYS},
        lamps=lamps | {"kind": form.lamps.kind} if lamps or "lamps" in real else {},
        seat_readers=form.seat_readers,
    )


def _require(holds: object, remedy: str) -> None:
    if not holds:
        raise BadInput(remedy)


def _words(command: str) -> list[str]:
    try:
        return shlex.split(" ".join(command.split()))  # shlex knows only the plain kinds of space
    except ValueError:
        raise BadInput("controller.command has a quote that is not closed; close it") from None


def _decks(shoe: _Shoe, real: bool, folder: Path) -> dict[str, Deck]:
    if not real:
        return {name: make_deck(shoe.kind, name) for name in DECKS}
    remedy = "name a folder of the files that `doorcard deck enrol` made for the test decks"
    _require(shoe.decks, f"a real reader needs shoe.decks; {remedy}")
    place = folder / os.path.expanduser(shoe.decks)  # noqa: PTH111 (Path's raises on ~stranger)
    try:
        decks = load_decks(place)
    except OSError as error:
        raise BadInput(f"shoe.decks: {error.strerror}; {remedy}") from None
    _require(decks, f"shoe.decks: there is no deck in {place}; {remedy}")
    return decks


def _check_seat_readers(bench: BenchFile, form: _Form, written: dict[str, Any]) -> None:
    ports = bench.seat_readers.keys() & SPOTS
    if "seat_readers" not in bench.real:
        _require(
            not ports, 'simulated seat readers have no ports; write devices.seat_readers = "real"'
        )
        seat_reader_kind(written, form.shoe)
        return
    _require(ports, "real seat readers need their ports; copy [seat_readers] from table.toml")
    _require(
        "reader" in bench.real, 'real seat readers need real cards; write devices.reader = "real"'
    )
    address = {READER_KINDS.load(bench.kind).kind.address: form.shoe.port} if form.shoe.port else {}
    seat_readers_of(written, form.shoe.model_copy(update=address), form.lamps)


def _check_joins(bench: BenchFile) -> None:
    real, serial = bench.real, READER_KINDS.load(bench.kind).kind.serial
    cables = {} if real >= ON_THE_PINS else {"link": bench.link}
    if "reader" in real:
        _require(
            bench.reader.port or not serial,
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
        _require(serial, f"a simulated {bench.kind} has no serial port; use a reader that has")
    for name, cable in cables.items():
        both_ends = cable.port and cable.serve
        on_one_computer = not (cable.port or cable.serve or bench.command)
        _require(
            both_ends or on_one_computer,
            f"a cable has two ends; write both {name}.port, at the controller, and "
            f"{name}.serve, at this computer",
        )
    _require(
        bench.screen or not bench.command,
        "controller.command needs controller.screen; add the port that the command forwards",
    )
