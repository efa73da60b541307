"""The sections of table.toml as pydantic models, which check each value on its own."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    create_model,
)

from controller.settings.games_form import Games, MoneyForm, TableStakesForm
from controller.settings.jackpots import Jackpots
from controller.settings.name import table_name
from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.terms import PI_CAMERAS
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.lamps.kinds import LampSettings
from firmware_bridge.readers.kinds import ReaderSettings
from firmware_bridge.settings import AnyCase, Section, checked_path
from firmware_bridge.shoe.verdict import Layout


def _pin(number: int) -> int:
    if number in (14, 15):
        raise ValueError("14 and 15 are the serial port's; choose another pin")
    if not 2 <= number <= 27:
        raise ValueError("write a BCM number from 2 to 27, not a place on the header")
    return number


def _camera(value: object) -> str:
    if (name := str(value).strip().lower()) in PI_CAMERAS:
        return name
    if name.startswith("pi:"):
        raise ValueError('write "pi" for a Camera Module, or "pi:1" for the second of two')
    return f"/dev/video{value}" if str(value).isdecimal() else checked_path(value)


def _name(value: object) -> str:
    if type(value) not in (str, int):  # tables are often known by a number
        raise ValueError('write it in quotes, such as "Stud 1"')
    try:
        return "" if value == "" else table_name(str(value))
    except BadInput as fault:
        raise ValueError(str(fault)) from None


Pin = Annotated[StrictInt, AfterValidator(_pin)]
Language = Literal["en", "ru", "it"]


class DecksForm(Section):
    verify: StrictBool = True


class ShoeSettings(ReaderSettings):
    """The [shoe] section. `kind` is a card reader's name, or "camera"."""

    layout: Annotated[Layout, AnyCase] = "pull"
    camera: Annotated[Path, BeforeValidator(_camera)] = Path("/dev/video0")
    design: Annotated[Path, BeforeValidator(checked_path)] | None = None
    least_rate: StrictInt | None = Field(default=None, ge=10, le=240)
    shutter_ms: float | None = Field(default=None, ge=0, le=50, strict=True)
    focus: float | None = Field(default=None, ge=0, le=65535, strict=True)

    @property
    def camera_needs(self) -> Needs:
        return Needs.of(self.layout, self.least_rate, self.shutter_ms, self.focus)


class ScreenSettings(Section):
    port: StrictInt = Field(default=8078, ge=0, le=65535)  # 0 takes any free port


class PlayersScreenSettings(Section):
    port: StrictInt | None = Field(default=None, ge=0, le=65535)  # without one, it is off


_pins: dict[str, Any] = {name: (Pin, number) for name, number in asdict(Pins()).items()}
PinsForm = create_model("PinsForm", __base__=Section, **_pins)


def distinct_pins(section: Section, lamps: LampSettings) -> Pins:
    users: dict[int, str] = {}
    for name, pin in section:
        if pin in users:
            raise BadInput(f"pins.{users[pin]} and pins.{name} are both {pin}; give each its own")
        if pin in lamps.pins_taken:
            raise BadInput(
                f'pins.{name} cannot be {pin}, which the lamps "{lamps.kind}" take with their '
                "port; choose another pin"
            )
        users[pin] = name
    return Pins(**dict(section))


class Form(MoneyForm):
    version: Literal[1] = 1
    name: Annotated[str, BeforeValidator(_name)] = ""
    language: Annotated[Language, AnyCase] = "en"
    stakes: TableStakesForm = TableStakesForm()
    games: Games = Field(default_factory=list)
    jackpots: Jackpots = Field(default_factory=list)
    house: dict[str, Any] = Field(default_factory=dict)
    decks: DecksForm = DecksForm()
    shoe: ShoeSettings = ShoeSettings()
    seat_readers: dict[str, Any] = Field(default_factory=dict)
    lamps: LampSettings = LampSettings()
    screen: ScreenSettings = ScreenSettings()
    players_screen: PlayersScreenSettings = PlayersScreenSettings()
    pins: PinsForm = PinsForm()  # type: ignore[valid-type]
