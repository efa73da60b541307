"""The sections of table.toml, and what each value may be taken alone."""

import re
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
from controller.settings.validation import AnyCase, Section
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.pins import Pins


def _pin(number: int) -> int:
    if number in (14, 15):
        raise ValueError("14 and 15 are the serial port's; choose another pin")
    if not 2 <= number <= 27:
        raise ValueError("write a BCM number from 2 to 27, not a place on the header")
    return number


def _usb_path(path: str) -> str:
    if not re.fullmatch(r"[0-9]+-[0-9]+(\.[0-9]+)*", path):
        raise ValueError('write its name in /sys/bus/usb/devices/, such as "1-1.2"')
    return path


def _path(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("write a path, in quotes")
    return value.strip()


def _camera(value: object) -> str:
    return f"/dev/video{value}" if str(value).isdecimal() else _path(value)


Pin = Annotated[StrictInt, AfterValidator(_pin)]
Language = Literal["en", "ru", "it"]


class DecksForm(Section):
    verify: StrictBool = True


class ShoeSettings(Section):
    kind: Annotated[Literal["pn532", "acr122u", "cr95hf", "camera"], AnyCase] = "pn532"
    layout: Annotated[Literal["pull", "mouth"], AnyCase] = "pull"
    port: Annotated[str, BeforeValidator(_path)] = "/dev/ttyAMA0"
    usb_path: Annotated[str, AfterValidator(_usb_path)] | None = None
    camera: Annotated[Path, BeforeValidator(_camera)] = Path("/dev/video0")
    design: Annotated[Path, BeforeValidator(_path)] | None = None

    @property
    def serial(self) -> bool:
        return self.kind in ("pn532", "cr95hf")


class ScreenSettings(Section):
    port: StrictInt = Field(default=8078, ge=0, le=65535)  # 0 takes any free port


_pins: dict[str, Any] = {name: (Pin, number) for name, number in asdict(Pins()).items()}
PinsForm = create_model("PinsForm", __base__=Section, **_pins)


def distinct_pins(section: Section) -> Pins:
    users: dict[int, str] = {}
    for name, pin in section:
        if pin in users:
            raise BadInput(f"pins.{users[pin]} and pins.{name} are both {pin}; give each its own")
        users[pin] = name
    return Pins(**dict(section))


class Form(MoneyForm):
    version: Literal[1] = 1
    language: Annotated[Language, AnyCase] = "en"
    stakes: TableStakesForm = TableStakesForm()
    games: Games = Field(default_factory=list)
    house: dict[str, Any] = Field(default_factory=dict)
    decks: DecksForm = DecksForm()
    shoe: ShoeSettings = ShoeSettings()
    screen: ScreenSettings = ScreenSettings()
    pins: PinsForm = PinsForm()  # type: ignore[valid-type]
