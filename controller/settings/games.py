"""What a table plays: its stakes, the house's money and the menu of games, checked as a whole."""

from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeVar

from babel.numbers import get_currency_precision

from controller.rules.house import Drop, Rake, Stakes
from controller.settings.games_form import GameForm, LevelForm, MoneyForm, StakesForm
from controller.settings.tomlfile import faults_in
from controller.settings.validation import Section, validated
from controller.table.terms import Level, Spread, Terms
from firmware_bridge.errors import BadInput

SectionT = TypeVar("SectionT", bound=Section)

_FEES = {"rake": "percent", "drop": "amount", "time_charge": "amount"}  # and what turns each on


def cash_terms(money: MoneyForm, **table: Any) -> Terms:
    """`table` holds the terms that all its games share."""
    stakes = _stakes(money.stakes, "stakes.")
    small, small_key = stakes.chip, "stakes.chip"
    if money.rake.chip is not None:
        small, small_key = money.rake.chip, "rake.chip"
        remedy = f"write a chip that stakes.chip, {_units(stakes.chip)}, is a multiple of"
        _require(small and stakes.chip % small == 0, small_key, small, remedy)
    if get_currency_precision(currency := table["currency"]) == 0:
        _require(small % 100 == 0, small_key, small, f"write whole {currency}")
    for key, amount in {
        "rake.step": money.rake.step or 0,
        "rake.cap": money.rake.cap or 0,
        "drop.amount": money.drop.amount,
        "time_charge.amount": money.time_charge.amount,
    }.items():
        remedy = f"write a multiple of {small_key}, {_units(small)}, or set a smaller rake.chip"
        _require(amount % small == 0, key, amount, remedy)
    return Terms(
        stakes=stakes,
        rake=replace(_rake(money, small), chip=small if small < stakes.chip else 0),
        drop=Drop(money.drop.amount, money.drop.minimum),
        time_charge=money.time_charge.amount,
        time_minutes=money.time_charge.minutes,
        **table,
    )


def menu_of(games: list[dict[str, Any]], money: MoneyForm, **table: Any) -> tuple[Spread, ...]:
    """What a cash game leaves out, it takes from the table's own `money`."""
    menu: list[Spread] = []
    for number, written in enumerate(games, 1):
        with faults_in(f"games[{number}]."):
            form = validated(GameForm, written)
            if not form.name:
                raise BadInput("name is missing; add the name that the screen is to show")
            if any(form.name.casefold() == other.terms.name.casefold() for other in menu):
                raise BadInput("name is another game's too; give each its own")
            menu.append(_spread(form, money, table))
    if all(spread.levels for spread in menu):
        _refuse_fees(money)
    return tuple(menu)


def _spread(form: GameForm, money: MoneyForm, table: dict[str, Any]) -> Spread:
    if form.rotation and "game" in form.model_fields_set:
        raise BadInput("game and rotation are both set; keep one")
    if form.rotation and not form.hands:
        raise BadInput("hands is missing; add how many hands of each game are dealt")
    if form.hands and not form.rotation:
        raise BadInput("rotation is missing; add the games that take turns, or take hands out")
    shared = {**table, "name": form.name, "game": (*form.rotation, form.game)[0]}
    if form.levels:
        levels = _tournament(form)
        terms = Terms(levels[0].stakes, level=1, **shared)
        return Spread(terms, form.rotation, form.hands, levels, form.starting_chips)
    if form.starting_chips:
        raise BadInput("levels is missing; add a tournament's, or take starting_chips out")
    stakes = _over(money.stakes, form.stakes)
    if form.stakes.small_bet is not None:  # a bring-in belongs to its own small bet
        stakes = stakes.model_copy(update={"bring_in": form.stakes.bring_in})
    own = MoneyForm(
        stakes=stakes,
        rake=_over(money.rake, form.rake),
        drop=_over(money.drop, form.drop),
        time_charge=_over(money.time_charge, form.time_charge),
    )
    return Spread(cash_terms(own, **shared), form.rotation, form.hands)


def _over(table: SectionT, game: SectionT) -> SectionT:
    return table.model_copy(update=game.model_dump(exclude_unset=True))


def _tournament(form: GameForm) -> tuple[Level, ...]:
    _refuse_fees(form)
    if "stakes" in form.model_fields_set:
        raise BadInput("stakes and levels are both set; write a tournament's stakes in its levels")
    levels: list[Level] = []
    for number, written in enumerate(form.levels, 1):
        with faults_in(f"levels[{number}]."):
            row = validated(LevelForm, written)
            if not row.break_minutes:
                levels.append(_level(row, levels[-1] if levels else None))
            elif len(written) > 1:
                raise BadInput("break shares its braces with a level; give it a line of its own")
            elif not levels or levels[-1].break_minutes or number == len(form.levels):
                raise BadInput("break must come between two levels; move it or take it out")
            else:
                levels[-1] = replace(levels[-1], break_minutes=row.break_minutes)
    chips, chip = form.starting_chips, levels[0].stakes.chip
    if not chips:
        raise BadInput("starting_chips is missing; add the chips that each player begins with")
    remedy = f"write a multiple of the first level's chip, {_units(chip)}"
    _require(chips % chip == 0, "starting_chips", chips, remedy)
    return tuple(levels)


def _level(form: LevelForm, before: Level | None) -> Level:
    if not form.minutes:
        raise BadInput("minutes is missing; add how long the level lasts")
    if before:
        was = before.stakes.chip
        chip = was if form.chip is None else form.chip
        remedy = f"write {_units(was)} or more, since a chip that was raced off does not come back"
        _require(chip >= was, "chip", chip, remedy)
        form = form.model_copy(update={"chip": chip})
    return Level(_stakes(form, ""), form.minutes)


def _refuse_fees(money: MoneyForm) -> None:
    for section, key in _FEES.items():
        amount = getattr(getattr(money, section), key)
        remedy = "take it out, since a tournament has no rake, drop or time charge"
        _require(not amount, f"{section}.{key}", amount, remedy)


def _stakes(form: StakesForm, section: str) -> Stakes:
    add_it = "add it under [stakes]" if section else "add it to this level"
    chip, ante, small, big = form.chip, form.ante, form.small_bet, form.big_bet
    if chip is None or ante is None or small is None or big is None:
        keys = [
            key for key in ("chip", "ante", "small_bet", "big_bet") if getattr(form, key) is None
        ]
        raise BadInput("\n".join(f"{section}{key} is missing; {add_it}" for key in keys))
    _require(chip, f"{section}chip", chip, "write the smallest chip in play")
    for key in "ante", "small_bet", "big_bet", "bring_in":
        amount = getattr(form, key) or 0
        remedy = f"write a multiple of {section}chip, {_units(chip)}, or use a smaller chip"
        _require(amount % chip == 0, section + key, amount, remedy)
    remedy = "write at least two chips, to leave room for a bring-in"
    _require(small >= 2 * chip, f"{section}small_bet", small, remedy)
    remedy = f"write at least the small bet, {_units(small)}"
    _require(big >= small, f"{section}big_bet", big, remedy)
    if form.bring_in is None and small % (2 * chip):
        raise BadInput(
            f"{section}bring_in is missing, and half the small bet cannot be paid in whole chips; "
            f"{add_it}"
        )
    bring_in = small // 2 if form.bring_in is None else form.bring_in
    remedy = f"write more than 0 and less than the small bet, {_units(small)}"
    _require(0 < bring_in < small, f"{section}bring_in", bring_in, remedy)
    return Stakes(ante, bring_in, small, big, chip)


def _rake(money: MoneyForm, chip: int) -> Rake:
    percent, step, cap = money.rake.percent, money.rake.step, money.rake.cap
    if not percent:
        return Rake()
    _require(percent < 100_00, "rake.percent", percent, "write less than 100")
    charge = money.time_charge.amount
    _require(not charge, "time_charge.amount", charge, "set it or rake.percent to 0: not both")
    if cap is None:
        raise BadInput("rake.cap is missing; add the most taken from one hand under [rake]")
    step = chip if step is None else step
    _require(step, "rake.step", step, "write one chip or more")
    _require(cap >= step, "rake.cap", cap, f"write at least rake.step, {_units(step)}")
    return Rake(percent, step, cap, money.rake.minimum)


def _require(holds: object, key: str, cents: int, remedy: str) -> None:
    if not holds:
        raise BadInput(f"{key} cannot be {_units(cents)}; {remedy}")


def _units(cents: int) -> Decimal:
    return Decimal(cents) / 100
