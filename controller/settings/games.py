"""Builds the stakes, fees and menu of games from table.toml, and checks them together."""

from dataclasses import replace
from typing import Any, TypeVar

from babel.numbers import get_currency_precision

from controller.rules.house import MAX_SEATS, ByPlayers, Drop, Rake, for_players
from controller.settings.games_form import GameForm, LevelForm, MoneyForm, StakesForm
from controller.settings.stakes import (
    FIXED_LIMITS,
    SPREAD_LIMITS,
    checked_stakes,
    limit_keys,
    require,
    units,
)
from controller.settings.tomlfile import faults_in
from controller.settings.validation import validated
from controller.table.terms import Level, Spread, Terms
from firmware_bridge.errors import BadInput
from firmware_bridge.settings import Section

SectionT = TypeVar("SectionT", bound=Section)

# The sections that charge players, each with the key that turns the charge on.
_FEES = {"rake": "percent", "drop": "amount", "time_charge": "amount"}


def cash_terms(money: MoneyForm, **table: Any) -> Terms:
    """The terms of a cash game. `table` has the terms that all of the table's games share."""
    stakes = checked_stakes(money.stakes, "stakes.")
    small, small_key = stakes.chip, "stakes.chip"
    if money.rake.chip is not None:
        small, small_key = money.rake.chip, "rake.chip"
        remedy = f"write a chip that stakes.chip, {units(stakes.chip)}, is a multiple of"
        require(small and stakes.chip % small == 0, small_key, small, remedy)
    if get_currency_precision(currency := table["currency"]) == 0:
        for key, chip in (small_key, small), ("stakes.ante_chip", stakes.ante_chip):
            require(chip % 100 == 0, key, chip, f"write whole {currency}")
    for key, amount in {
        "rake.step": money.rake.step or 0,
        **_amounts("rake.cap", money.rake.cap or 0),
        **_amounts("drop.amount", money.drop.amount),
        "time_charge.amount": money.time_charge.amount,
    }.items():
        remedy = f"write a multiple of {small_key}, {units(small)}, or set a smaller rake.chip"
        require(amount % small == 0, key, amount, remedy)
    return Terms(
        stakes=stakes,
        rake=replace(_rake(money, small), chip=small if small < stakes.chip else 0),
        drop=Drop(money.drop.amount, money.drop.minimum, money.drop.from_street),
        time_charge=money.time_charge.amount,
        time_minutes=money.time_charge.minutes,
        time_in_advance=money.time_charge.in_advance and bool(money.time_charge.amount),
        **table,
    )


def menu_of(games: list[dict[str, Any]], money: MoneyForm, **table: Any) -> tuple[Spread, ...]:
    """Build the [[games]] menu. A cash game inherits the stakes and fees it omits from `money`."""
    limit_keys(money.stakes, "stakes.")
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
        if table["jackpots"]:
            raise BadInput("jackpots are never won in a tournament; take them out")
    return tuple(menu)


def _spread(form: GameForm, money: MoneyForm, table: dict[str, Any]) -> Spread:
    if form.rotation and "game" in form.model_fields_set:
        raise BadInput("game and rotation are both set; keep one")
    if form.rotation and not form.hands:
        raise BadInput("hands is missing; add how many hands of each game are dealt")
    if form.hands and not form.rotation:
        raise BadInput("rotation is missing; add the games that take turns, or take hands out")
    shared = {**table, "name": form.name, "game": (*form.rotation, form.game)[0]}
    shared["cards_only"] = form.cards_only
    if form.levels:
        levels = _tournament(form)
        del shared["jackpots"]
        terms = Terms(levels[0].stakes, level=1, **shared)
        return Spread(terms, form.rotation, form.hands, levels, form.starting_chips)
    if form.starting_chips:
        raise BadInput("levels is missing; add a tournament's, or take starting_chips out")
    if form.cards_only:
        _refuse_fees(form, "a game with cards only keeps")
        money = MoneyForm(stakes=money.stakes)
    own = MoneyForm(
        stakes=_overridden(_inherited(money.stakes, form.stakes), form.stakes),
        rake=_overridden(money.rake, form.rake),
        drop=_overridden(money.drop, form.drop),
        time_charge=_overridden(money.time_charge, form.time_charge),
    )
    return Spread(cash_terms(own, **shared), form.rotation, form.hands)


def _overridden(table: SectionT, game: SectionT) -> SectionT:
    return table.model_copy(update={key: getattr(game, key) for key in game.model_fields_set})


def _inherited(table: StakesForm, game: StakesForm) -> StakesForm:
    """The table's stakes that a game may inherit.

    A game that sets fixed limits does not inherit spread limits, nor the reverse. A game that sets
    its own small or minimum bet does not inherit the bring-in.
    """
    dropped: list[str] = []
    for own, other in (FIXED_LIMITS, SPREAD_LIMITS), (SPREAD_LIMITS, FIXED_LIMITS):
        if game.model_fields_set.intersection(own):
            dropped += other
        if own[0] in game.model_fields_set:
            dropped.append("bring_in")
    return table.model_copy(update=dict.fromkeys(dropped))


def _tournament(form: GameForm) -> tuple[Level, ...]:
    _refuse_fees(form)
    if "stakes" in form.model_fields_set:
        raise BadInput("stakes and levels are both set; write a tournament's stakes in its levels")
    levels: list[Level] = []
    for number, written in enumerate(form.levels, 1):
        # A structure sheet numbers its levels, and not its breaks.
        place = f"levels[{len(levels) + 1}]."
        if written.keys() == {"break"}:
            place = f"levels, after level {len(levels)}: " if levels else "levels: "
        with faults_in(place):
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
    if not chips and not form.cards_only:
        raise BadInput("starting_chips is missing; add the chips that each player begins with")
    remedy = f"write a multiple of the first level's chip, {units(chip)}"
    require(chips % chip == 0, "starting_chips", chips, remedy)
    return tuple(levels)


def _level(form: LevelForm, before: Level | None) -> Level:
    if not form.minutes:
        raise BadInput("minutes is missing; add how long the level lasts")
    if form.ante_chip is not None:
        raise BadInput("ante_chip is for cash games; take it out, and write the smallest as chip")
    if before:
        was = before.stakes.chip
        chip = was if form.chip is None else form.chip
        remedy = f"write {units(was)} or more, since a chip that was raced off does not come back"
        require(chip >= was, "chip", chip, remedy)
        form = form.model_copy(update={"chip": chip})
    stakes = checked_stakes(form, "")
    if before and stakes.spread_limit != before.stakes.spread_limit:
        wrong, right = FIXED_LIMITS, SPREAD_LIMITS
        if stakes.spread_limit:
            wrong, right = right, wrong
        raise BadInput(
            f"{wrong[0]} mixes fixed and spread limits; write {' and '.join(right)}, "
            "as the levels before it do"
        )
    return Level(stakes, form.minutes)


def _refuse_fees(money: MoneyForm, since: str = "a tournament has") -> None:
    for section, key in _FEES.items():
        amount = for_players(getattr(getattr(money, section), key), MAX_SEATS)
        remedy = f"take it out, since {since} no rake, drop or time charge"
        require(not amount, f"{section}.{key}", amount, remedy)


def _rake(money: MoneyForm, chip: int) -> Rake:
    percent, step, cap = money.rake.percent, money.rake.step, money.rake.cap
    if not percent:
        return Rake()
    require(percent < 100_00, "rake.percent", percent, "write less than 100")
    charge = money.time_charge.amount
    require(not charge, "time_charge.amount", charge, "set it or rake.percent to 0: not both")
    if cap is None:
        raise BadInput("rake.cap is missing; add the most taken from one hand under [rake]")
    step = chip if step is None else step
    require(step, "rake.step", step, "write one chip or more")
    # Only the cap for the fullest table must reach a step. Short-handed caps may be 0.
    key, largest = _amounts("rake.cap", cap).popitem()
    require(largest >= step, key, largest, f"write at least rake.step, {units(step)}")
    return Rake(percent, step, cap, money.rake.minimum, from_street=money.rake.from_street)


def _amounts(key: str, amounts: ByPlayers) -> dict[str, int]:
    """Each amount of a setting, under its key as an error message names it."""
    if isinstance(amounts, int):
        return {key: amounts}
    return {f"{key}.{players}": amount for players, amount in amounts}
