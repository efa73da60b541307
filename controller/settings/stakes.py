"""Builds the stakes of a game or tournament level, and checks that the amounts fit together."""

from decimal import Decimal

from controller.rules.house import Stakes
from controller.settings.games_form import StakesForm
from firmware_bridge.errors import BadInput

FIXED_LIMITS = ("small_bet", "big_bet")
SPREAD_LIMITS = ("min_bet", "max_bet")


def checked_stakes(form: StakesForm, section: str) -> Stakes:
    """`section` is the prefix for keys in error messages. It is empty for a tournament level."""
    add_it = "add it under [stakes]" if section else "add it to this level"
    given = {key: amount for key, amount in form if isinstance(amount, int)}
    limits = limit_keys(form, section)
    if missing := [key for key in ("chip", "ante", *limits) if key not in given]:
        raise BadInput("\n".join(f"{section}{key} is missing; {add_it}" for key in missing))
    chip, ante = given["chip"], given["ante"]
    require(chip, f"{section}chip", chip, "write the smallest chip in play")
    ante_chip = _ante_chip(form, chip, section)
    for key in *limits, "bring_in":
        amount = given.get(key, 0)
        remedy = f"write a multiple of {section}chip, {units(chip)}, or use a smaller chip"
        require(amount % chip == 0, section + key, amount, remedy)
    low, high = (given[key] for key in limits)
    if limits == SPREAD_LIMITS:
        bring_in = _spread_bring_in(form.bring_in, low, high, section)
        return Stakes(ante, bring_in, low, high, chip, ante_chip, spread_limit=True)
    remedy = "write at least two chips, to leave room for a bring-in"
    require(low >= 2 * chip, f"{section}small_bet", low, remedy)
    require(high >= low, f"{section}big_bet", high, f"write at least the small bet, {units(low)}")
    if form.bring_in is None and low % (2 * chip):
        raise BadInput(
            f"{section}bring_in is missing, and half the small bet cannot be paid in whole chips; "
            f"{add_it}"
        )
    bring_in = given.get("bring_in", low // 2)
    remedy = f"write more than 0 and less than the small bet, {units(low)}"
    require(0 < bring_in < low, f"{section}bring_in", bring_in, remedy)
    return Stakes(ante, bring_in, low, high, chip, ante_chip)


def limit_keys(form: StakesForm, section: str) -> tuple[str, str]:
    """The two keys of whichever kind of limit is set. Raises BadInput if both kinds are."""
    fixed = [key for key in FIXED_LIMITS if getattr(form, key) is not None]
    spread = [key for key in SPREAD_LIMITS if getattr(form, key) is not None]
    if fixed and spread:
        raise BadInput(
            f"{section}{spread[0]} and {fixed[0]} are both set; keep min_bet and max_bet for "
            "spread limit, or small_bet and big_bet for fixed limit"
        )
    return SPREAD_LIMITS if spread else FIXED_LIMITS


def _ante_chip(form: StakesForm, chip: int, section: str) -> int:
    """The smaller chip that antes are posted in, or 0 if they are posted in betting chips."""
    ante = form.ante or 0
    if form.ante_chip is None:
        smaller = f"set a smaller {section}ante_chip" if section else "use a smaller chip"
        remedy = f"write a multiple of {section}chip, {units(chip)}, or {smaller}"
        require(ante % chip == 0, f"{section}ante", ante, remedy)
        return 0
    small = form.ante_chip
    remedy = f"write a chip that {section}chip, {units(chip)}, is a multiple of"
    require(small and chip % small == 0, f"{section}ante_chip", small, remedy)
    remedy = f"write a multiple of {section}ante_chip, {units(small)}"
    require(ante % small == 0, f"{section}ante", ante, remedy)
    return small if ante and small < chip else 0


def _spread_bring_in(written: int | None, least: int, most: int, section: str) -> int:
    require(least, f"{section}min_bet", least, "write one chip or more")
    require(most >= least, f"{section}max_bet", most, f"write at least min_bet, {units(least)}")
    bring_in = least if written is None else written
    remedy = f"write from min_bet to max_bet, {units(least)} to {units(most)}"
    require(least <= bring_in <= most, f"{section}bring_in", bring_in, remedy)
    return bring_in


def require(holds: object, key: str, cents: int, remedy: str) -> None:
    if not holds:
        raise BadInput(f"{key} cannot be {units(cents)}; {remedy}")


def units(cents: int) -> Decimal:
    return Decimal(cents) / 100
