"""Loads a table's settings from table.toml. Each error names the file, the key and a remedy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from controller.rules.house import House
from controller.settings.form import Form, Language, ScreenSettings, ShoeSettings, distinct_pins
from controller.settings.games import cash_terms, menu_of
from controller.settings.houses import load_house, with_settings
from controller.settings.jackpots import jackpots_of
from controller.settings.plugged import validated_with_plugins
from controller.settings.seat_readers import seat_readers_of
from controller.settings.tomlfile import faults_in, read_toml
from controller.table.terms import Spread, Terms
from firmware_bridge.camera.terms import PI_CAMERAS
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.lamps.kinds import LampSettings
from firmware_bridge.readers.kinds import ReaderSettings


@dataclass(frozen=True, slots=True)
class Settings:
    terms: Terms  # if there is a menu of games, the terms of the first
    pins: Pins
    shoe: ShoeSettings
    lamps: LampSettings
    screen: ScreenSettings
    language: Language
    menu: tuple[Spread, ...] = ()
    name: str = ""
    seat_readers: Mapping[int, ReaderSettings] = field(default_factory=dict)  # by spot
    players_port: int | None = None  # of the players' screen, if there is one
    # For an error that is found later, such as a port in use.
    path: Path = field(default=Path("table.toml"), compare=False)


def settings_file(config: Path | None, data: Path) -> Path:
    """The file that a command's --config and --data point to."""
    path = config or data / "table.toml"
    if config is None and not path.exists():
        raise BadInput(f"There is no {path}; set the table up with `doorcard init --data {data}`")
    return path


def table_settings(config: Path | None, data: Path) -> Settings:
    return load_settings(settings_file(config, data))


def load_settings(path: Path) -> Settings:
    return settings_of(read_toml(path), path)


def settings_of(written: Mapping[str, Any], path: Path) -> Settings:
    """Check what is written in the file at `path`."""
    with faults_in(f"{path}: "):
        form = validated_with_plugins(Form, written)
        terms, menu = _games(form, path.parent)
        return Settings(
            terms=terms,
            shoe=_shoe(form.shoe, path.parent),
            pins=distinct_pins(form.pins, form.lamps),
            lamps=form.lamps,
            screen=form.screen,
            language=form.language,
            menu=menu,
            name=form.name,
            seat_readers=seat_readers_of(written, form.shoe, form.lamps),
            players_port=_players_port(form),
            path=path,
        )


def _players_port(form: Form) -> int | None:
    port = form.players_screen.port
    if port and port == form.screen.port:
        raise BadInput(f"players_screen.port and screen.port are both {port}; give each its own")
    return port


def _games(form: Form, folder: Path) -> tuple[Terms, tuple[Spread, ...]]:
    table = {
        "currency": form.stakes.currency,
        "house": _house(form.house, folder),
        "verify_decks": form.decks.verify,
        "jackpots": jackpots_of(form.jackpots),
    }
    if form.games:
        menu = menu_of(form.games, form, **table)
        return menu[0].terms, menu
    if "stakes" not in form.model_fields_set:
        raise BadInput("stakes is missing; add [stakes]")
    return cash_terms(form, **table), ()


def _house(section: dict[str, Any], folder: Path) -> House:
    changes = dict(section)
    with faults_in("house.name: "):
        named = load_house(str(changes.pop("name", "default")), folder)
    with faults_in("house."):
        return with_settings(named, changes)


def _shoe(shoe: ShoeSettings, folder: Path) -> ShoeSettings:
    design = folder / shoe.design if shoe.design else None
    camera = shoe.camera if str(shoe.camera) in PI_CAMERAS else folder / shoe.camera
    return shoe.model_copy(update={"camera": camera, "design": design})
