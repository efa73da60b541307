"""A table's settings, from table.toml. Whatever is wrong is told with file, key and remedy."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from babel.numbers import get_currency_precision

from controller.rules.house import House, Rake, Stakes
from controller.settings.form import Form, Language, ScreenSettings, ShoeSettings, distinct_pins
from controller.settings.houses import amended, load_house
from controller.settings.tomlfile import faults_in, read_toml
from controller.settings.validation import validated
from controller.table.terms import Terms
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.pins import Pins


@dataclass(frozen=True, slots=True)
class Settings:
    terms: Terms
    pins: Pins
    shoe: ShoeSettings
    screen: ScreenSettings
    language: Language


def table_settings(config: Path | None, data: Path) -> Settings:
    """The settings that a command's --config and --data point to."""
    path = config or data / "table.toml"
    if config is None and not path.exists():
        raise BadInput(f"There is no {path}; set the table up with `doorcard init --data {data}`")
    return load_settings(path)


def load_settings(path: Path) -> Settings:
    written = read_toml(path)
    with faults_in(f"{path}: "):
        form = validated(Form, written)
        terms, shoe = _terms(form, path.parent), _shoe(form.shoe, path.parent)
        return Settings(terms, distinct_pins(form.pins), shoe, form.screen, form.language)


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
    with faults_in("house.name: "):
        named = load_house(str(changes.pop("name", "default")), folder)
    with faults_in("house."):
        return amended(named, changes)


def _shoe(shoe: ShoeSettings, folder: Path) -> ShoeSettings:
    design = folder / shoe.design if shoe.design else None
    return shoe.model_copy(update={"camera": folder / shoe.camera, "design": design})
