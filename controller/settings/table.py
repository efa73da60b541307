"""A table's settings, from table.toml. Whatever is wrong is told with file, key and remedy."""

from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from babel.numbers import get_currency_precision
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from controller.rules.house import House, Rake, Stakes
from controller.settings.form import Form, Language, ScreenSettings, Section, ShoeSettings
from controller.settings.houses import load_house
from controller.settings.tomlfile import read_toml
from controller.table.terms import Terms
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.pins import Pins

__all__ = [
    "SHIPPED",
    "Settings",
    "ShoeSettings",
    "load_settings",
    "shipped_settings",
    "table_settings",
]

SHIPPED = Path(str(files("doorcard_config"))) / "table.toml"

_REMEDIES = {
    "int_type": "write a whole number, without quotes",
    "bool_type": "write true or false, without quotes",
    "string_type": "write text, in quotes",
    "literal_error": "write {expected}",
    "greater_than_equal": "write {ge} or more",
    "less_than_equal": "write {le} or less",
    "value_error": "{error}",
    "model_type": "it is a section: write it as a line [{key}], with its settings below",
    "dict_type": "it is a section: write it as a line [{key}], with its settings below",
}


@dataclass(frozen=True, slots=True)
class Settings:
    terms: Terms
    pins: Pins
    shoe: ShoeSettings
    screen: ScreenSettings
    language: Language


def shipped_settings() -> Settings:
    return load_settings(SHIPPED)


def table_settings(config: Path | None, data: Path) -> Settings:
    """The settings that a command's --config and --data point to."""
    path = config or data / "table.toml"
    if config is None and not path.exists():
        raise BadInput(f"There is no {path}; set the table up with `doorcard init --data {data}`")
    return load_settings(path)


def load_settings(path: Path) -> Settings:
    written = read_toml(path)
    try:
        form = Form.model_validate(written)
        shoe = _shoe(form.shoe, path.parent)
        return Settings(_terms(form, path.parent), _pins(form), shoe, form.screen, form.language)
    except ValidationError as invalid:
        errors = invalid.errors()[:10]
        raise BadInput("\n".join(f"{path}: {_explain(error)}" for error in errors)) from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _explain(error: ErrorDetails) -> str:
    *sections, key = map(str, error["loc"])
    name = ".".join([*sections, key])
    if error["type"] == "missing":
        return f"{name} is missing; add " + (
            f"it under [{sections[0]}]" if sections else f"[{key}]"
        )
    if error["type"] == "extra_forbidden":
        section: Any = Form.model_fields[sections[0]].annotation if sections else Form
        known = list(section.model_fields)
        if near := get_close_matches(key, known, n=1):
            return f"{name} is not a setting; did you mean {near[0]}?"
        return f"{name} is not a setting; use one of {', '.join(known)}"
    remedy = _REMEDIES.get(error["type"], "{msg}")
    value = error["input"]
    shown = repr(value) if isinstance(value, str) else str(value).lower()
    return f"{name} cannot be {shown[:40]}; " + remedy.format(
        key=key, msg=error["msg"], **error.get("ctx", {})
    )


def _require(holds: object, key: str, cents: int, remedy: str) -> None:
    if not holds:
        raise BadInput(f"{key} cannot be {_units(cents)}; {remedy}")


def _units(cents: int) -> Decimal:
    return Decimal(cents) / 100


def _terms(form: Form, folder: Path) -> Terms:
    return Terms(
        stakes=_stakes(form),
        currency=form.stakes.currency,
        house=_house(form.house, folder),
        rake=_rake(form),
        time_charge=form.time_charge.amount,
        time_minutes=form.time_charge.minutes,
        verify_decks=form.decks.verify,
    )


def _stakes(form: Form) -> Stakes:
    stakes = form.stakes
    chip, small, big, bring_in = stakes.chip, stakes.small_bet, stakes.big_bet, stakes.bring_in
    _require(chip, "stakes.chip", chip, "write the smallest chip in play")
    if get_currency_precision(stakes.currency) == 0:
        _require(chip % 100 == 0, "stakes.chip", chip, f"write whole {stakes.currency}")
    for key, amount in {
        "stakes.ante": stakes.ante,
        "stakes.small_bet": small,
        "stakes.big_bet": big,
        "stakes.bring_in": bring_in or 0,
        "rake.step": form.rake.step or 0,
        "rake.cap": form.rake.cap or 0,
        "time_charge.amount": form.time_charge.amount,
    }.items():
        remedy = f"write a multiple of stakes.chip, {_units(chip)}, or use a smaller chip"
        _require(amount % chip == 0, key, amount, remedy)
    remedy = "write at least two chips, to leave room for a bring-in"
    _require(small >= 2 * chip, "stakes.small_bet", small, remedy)
    _require(big >= small, "stakes.big_bet", big, f"write at least the small bet, {_units(small)}")
    if bring_in is None and small % (2 * chip):
        raise BadInput(
            "stakes.bring_in is missing, and half the small bet cannot be paid in whole chips; "
            "add it under [stakes]"
        )
    bring_in = small // 2 if bring_in is None else bring_in
    remedy = f"write more than 0 and less than the small bet, {_units(small)}"
    _require(0 < bring_in < small, "stakes.bring_in", bring_in, remedy)
    return Stakes(stakes.ante, bring_in, small, big, chip)


def _rake(form: Form) -> Rake:
    percent, step, cap = form.rake.percent, form.rake.step, form.rake.cap
    if not percent:
        return Rake()
    _require(percent < 100_00, "rake.percent", percent, "write less than 100")
    charge = form.time_charge.amount
    _require(not charge, "time_charge.amount", charge, "set it or rake.percent to 0: not both")
    if cap is None:
        raise BadInput("rake.cap is missing; add the most taken from one hand under [rake]")
    step = form.stakes.chip if step is None else step
    _require(step, "rake.step", step, "write one chip or more")
    _require(cap >= step, "rake.cap", cap, f"write at least rake.step, {_units(step)}")
    return Rake(percent, step, cap)


def _house(section: dict[str, Any], folder: Path) -> House:
    changes = dict(section)
    try:
        named = load_house(str(changes.pop("name", "default")), folder)
    except BadInput as error:
        raise BadInput(f"house.name: {error}") from None
    try:
        return named.amended(changes)
    except BadInput as error:
        raise BadInput(f"house.{error}") from None


def _pins(form: Form) -> Pins:
    section: Section = form.pins
    users: dict[int, str] = {}
    for name, pin in section:
        if users.setdefault(pin, name) != name:
            raise BadInput(f"pins.{users[pin]} and pins.{name} are both {pin}; give each its own")
    return Pins(**dict(section))


def _shoe(shoe: ShoeSettings, folder: Path) -> ShoeSettings:
    paths = {"camera": folder / shoe.camera, "design": shoe.design and folder / shoe.design}
    return shoe.model_copy(update=paths)
