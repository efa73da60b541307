"""The sections of table.toml for games, stakes and fees. Each value is checked on its own."""

import re
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictBool, StrictInt

from controller.files.toml import shown, shown_key
from controller.rules.games import GAMES, GameCode
from controller.rules.house import MAX_SEATS, ByPlayers
from controller.settings.name import LONGEST, is_name
from controller.table.terms import MAX_AMOUNT
from firmware_bridge.settings import Section

MOST_GAMES = 24
MOST_LEVELS = 100
LONGEST_ROTATION = 24

_GAMES = ", ".join(f'"{code}"' for code in GAMES)
_PLAYERS = [str(players) for players in range(2, MAX_SEATS + 1)]


def _hundredths(value: object) -> int:
    # A third decimal is refused even if zero: 1.000 is a thousand in much of the world.
    text = str(value).strip()
    if not re.fullmatch(r"[0-9]+(\.[0-9]{1,2})?", text):
        raise ValueError("write a plain number, 0 or more, with at most two decimals: 4 or 0.25")
    if Decimal(text) > MAX_AMOUNT // 100:
        raise ValueError(f"write at most {MAX_AMOUNT // 100}")
    return int(Decimal(text) * 100)


def _by_players(written: object) -> ByPlayers:
    if not isinstance(written, dict | list):
        return _hundredths(written)
    if isinstance(written, list) or not written:
        raise ValueError("write one amount, or amounts by the players dealt in: { 2 = 1, 5 = 3 }")
    steps = []
    for players, amount in written.items():
        if players.strip() not in _PLAYERS:
            wrong = shown_key(players)
            raise ValueError(f"in place of {wrong} write a number of players, 2 to {MAX_SEATS}")
        try:
            steps.append((int(players), _hundredths(amount)))
        except ValueError as fault:
            raise ValueError(f"for {int(players)} players {fault}") from None
    steps.sort()
    for (fewer, less), (players, amount) in pairwise(steps):
        if fewer == players:
            raise ValueError(f"write one amount for {players} players")
        if amount < less:
            raise ValueError(f"for {players} players write at least as much as for {fewer}")
    return tuple(steps)


def _street(written: object) -> object:
    if type(written) is not int or not 3 <= written <= 7:
        raise ValueError("write a street's number, 3 to 7, without quotes")
    return written


def _currency(code: str) -> str:
    code = code.strip().upper()
    if not is_currency(code):
        raise ValueError('write an ISO 4217 code, such as "USD" or "EUR"')
    return code


def _name(text: str) -> str:
    name = " ".join(text.split())
    if not is_name(name):
        raise ValueError(f"write 1 to {LONGEST} letters, as the screen is to show them")
    return name


def as_code(written: object) -> str:
    """A game or a jackpot may be written as people name it, such as "Stud Hi-Lo"."""
    return re.sub("[ -]+", "_", str(written).strip().lower())


def _game(written: object) -> str:
    if as_code(written) not in GAMES:
        raise ValueError(f"write one of {_GAMES}")
    return as_code(written)


def _rotation(written: object) -> list[str]:
    if not isinstance(written, list) or not 0 < len(written) <= LONGEST_ROTATION:
        raise ValueError(f"list 1 to {LONGEST_ROTATION} games in their order: [{_GAMES}]")
    for game in written:
        if as_code(game) not in GAMES:
            raise ValueError(f"in place of {shown(game)} write one of {_GAMES}")
    return [as_code(game) for game in written]


def list_of(most: int, how: str) -> BeforeValidator:
    """Check only a list's shape. Items are checked later, so that errors can give their number."""

    def check(written: object) -> object:
        if not isinstance(written, list) or not all(isinstance(item, dict) for item in written):
            raise ValueError(how)
        if not 0 < len(written) <= most:
            raise ValueError(f"list 1 to {most}")
        return written

    return BeforeValidator(check)


Hundredths = Annotated[int, BeforeValidator(_hundredths)]
HundredthsByPlayers = Annotated[ByPlayers, PlainValidator(_by_players)]
Street = Annotated[int, BeforeValidator(_street)]
Name = Annotated[str, AfterValidator(_name)]
Minutes = Annotated[StrictInt, Field(ge=1, le=24 * 60)]
Games = Annotated[
    list[dict[str, Any]], list_of(MOST_GAMES, "begin each game with a line [[games]]")
]
Levels = Annotated[
    list[dict[str, Any]],
    list_of(MOST_LEVELS, "write each level in braces: [{ minutes = 20, ante = 25, ... }]"),
]


class StakesForm(Section):
    """Every key is optional, since a game may inherit it. `stakes.py` reports what is missing."""

    chip: Hundredths | None = None
    ante: Hundredths | None = None
    small_bet: Hundredths | None = None
    big_bet: Hundredths | None = None
    min_bet: Hundredths | None = None
    max_bet: Hundredths | None = None
    bring_in: Hundredths | None = None
    ante_chip: Hundredths | None = None


class TableStakesForm(StakesForm):
    currency: Annotated[str, AfterValidator(_currency)] = "USD"


class RakeForm(Section):
    percent: Hundredths = 0
    step: Hundredths | None = None
    cap: HundredthsByPlayers | None = None
    minimum: Hundredths = 0
    chip: Hundredths | None = None
    from_street: Street = 3


class DropForm(Section):
    amount: HundredthsByPlayers = 0
    minimum: Hundredths = 0
    from_street: Street = 3


class TimeChargeForm(Section):
    amount: Hundredths = 0
    minutes: Minutes = 30
    in_advance: StrictBool = False


class MoneyForm(Section):
    stakes: StakesForm = StakesForm()
    rake: RakeForm = RakeForm()
    drop: DropForm = DropForm()
    time_charge: TimeChargeForm = TimeChargeForm()


class GameForm(MoneyForm):
    name: Name = ""
    game: Annotated[GameCode, BeforeValidator(_game)] = "stud_hi_lo"
    rotation: Annotated[tuple[GameCode, ...], BeforeValidator(_rotation)] = ()
    hands: StrictInt = Field(default=0, ge=1, le=1000)
    levels: Levels = Field(default_factory=list)
    starting_chips: Hundredths = 0
    cards_only: StrictBool = False


class LevelForm(StakesForm):
    minutes: Minutes = 0
    break_minutes: Minutes = Field(default=0, alias="break")
