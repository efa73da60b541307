"""Parses PHH hand histories, typed or exported. Amounts become counts of the smallest chip."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any, Literal, NamedTuple

from controller.files.toml import MAX_DIGITS, NotToml, parse_toml, shown
from controller.rules.games import GAMES, Game
from controller.rules.house import MAX_SEATS, House, Stakes
from controller.settings.houses import with_settings
from controller.settings.tomlfile import lowered
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES, respell

Amount = int | Decimal  # as written

VARIANTS = {code: game for game in GAMES.values() for code in (game.variant, game.spread_variant)}
MAX_FILE_BYTES = 64 * 2**20
MAX_HAND_CHARACTERS = 1_000_000
MAX_ACTIONS = 10_000
MAX_AMOUNT = 10**15
_FINEST_CHIP = Decimal("1e-8")
_CHIPS: tuple[Amount, ...] = (1, Decimal("0.1"), Decimal("0.01"))
_FIXED_BETS = ("bring_in", "small_bet", "big_bet")
_SPREAD_BETS = ("bring_in", "min_bet", "_max_bet")
_CARDS = {face.lower(): face for face in FACES} | {"??": None}
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}

_PAIRS_OF_LETTERS = re.compile("..?")
_HAND_HEADER = re.compile(r"""(?m)\n[ \t]*\[ *["']?(\d{1,9})["']? *\](?=\s*(?:#|$))""")
_ACTION = re.compile(
    r"d dh p(?P<dealt>\d{1,3}) (?P<cards>.+)|d db (?P<common>.+)"
    r"|p(?P<seat>\d{1,3}) (?:(?P<verb>pb|cc|f|sm)|cbr (?P<total>\d+\.?\d*|\.\d+)|sm (?P<shown>.+))"
)

Cards = tuple[str | None, ...]
Verb = Literal["deal", "common", "bring_in", "call", "fold", "bet", "show", "muck"]
_VERBS: dict[str, Verb] = {"pb": "bring_in", "cc": "call", "f": "fold", "sm": "muck"}


@dataclass(slots=True)
class Action:
    position: int  # from 1
    verb: Verb
    seat: int = 0
    cards: Cards = ()  # None is an unknown card; a show written as `-` has no cards
    total: Any = None  # a bet's total: an Amount when parsed, and units once in a History


class History(NamedTuple):
    game: Game
    stakes: Stakes
    house: House
    antes: dict[int, int]
    dead_antes: bool  # antes are not trimmed, so a player with a short ante can win them all
    stacks: dict[int, int]
    unknown_stacks: frozenset[int]  # these seats are given more chips than the hand can take
    actions: list[Action]
    rake: int | None  # None if the record does not say
    drop: int
    finishing_stacks: list[Amount | None] | None  # as recorded; an unknown one is None
    winnings: list[Amount] | None  # as recorded
    unit: Amount  # the smallest chip, which may be used only for the ante, rake and drop
    symbol: str


class _Chips(NamedTuple):
    """The chip sizes that a record's `_house` gives."""

    chip: Decimal | None = None
    rake_chip: Decimal | None = None
    ante_chip: Decimal | None = None


class Malformed(BadInput):
    def __init__(self, text: str, position: int | None = None) -> None:
        super().__init__(text)
        self.position = position


def hands_in(path: Path) -> Iterator[tuple[int, Mapping[str, Any] | Malformed]]:
    """Each hand of a file with its number: its fields, or why they cannot be read."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1).replace("\N{NO-BREAK SPACE}", " ")
        if len(text) > MAX_FILE_BYTES:
            raise Malformed(f"the file is over {MAX_FILE_BYTES >> 20} MiB; split it")
    except OSError as error:
        raise Malformed(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Malformed("the file is not UTF-8 text; save it as UTF-8") from None

    # Each hand is parsed alone, so that an error in one does not hide the others. The header
    # pattern consumes the line break before it, so one is added before the text and after each
    # part.
    head, *parts = _HAND_HEADER.split("\n" + text)
    fields = _toml(head[1:] + "\n", 0)
    if fields or not parts:
        yield 1, fields or Malformed("the file holds no hand")
    lines = head.count("\n")
    for number, body in zip(parts[::2], parts[1::2], strict=True):
        fields = _toml(f"[{number}]{body}\n", lines)
        yield int(number), fields if isinstance(fields, Malformed) else fields[number]
        lines += body.count("\n") + 1


def _toml(text: str, lines_before: int) -> dict[str, Any] | Malformed:
    if len(text) > MAX_HAND_CHARACTERS:
        return Malformed(f"a hand may have at most {MAX_HAND_CHARACTERS:,} characters")
    try:
        return parse_toml(text)
    except NotToml as error:
        # The parser counts lines from the top of the hand, and a person from the top of the file.
        where = re.sub(r"(?<=at line )\d+", lambda n: str(int(n[0]) + lines_before), str(error))
        return Malformed(f"not valid TOML: {where}")
    except BadInput as error:
        return Malformed(str(error))


def read_history(written: Mapping[str, Any], house: House) -> History:
    """Fields that do not bear on the payout, such as `time` and `players`, are not read."""
    fields = _fields(written)
    game, spread_limit = _game(fields)
    bet_keys = _SPREAD_BETS if spread_limit else _FIXED_BETS
    needed = "variant", "antes", *bet_keys, "starting_stacks", "actions"
    if missing := [key for key in needed if key not in fields]:
        raise Malformed(f"the hand lacks {', '.join(missing)}")
    stacks = _stacks(fields, "starting_stacks")
    if not 2 <= len(stacks) <= MAX_SEATS or 0 in stacks:
        raise Malformed(f"starting_stacks must list 2 to {MAX_SEATS} players, each with chips")
    players = len(stacks)
    antes, dead_antes = _antes(fields, players)
    limits = [_amount(fields[key], key) for key in bet_keys]
    _check_limits(limits, spread_limit)
    rake, drop = _amount(fields.get("_rake", 0), "_rake"), _amount(fields.get("_drop", 0), "_drop")
    actions = _actions(fields["actions"], players)
    bets = [action for action in actions if action.verb == "bet"]
    house, named = _house(fields.get("_house", {}), house)
    finishing = winnings = None
    if "finishing_stacks" in fields:
        finishing = _stacks(fields, "finishing_stacks", players)
    if "winnings" in fields:
        winnings = [_amount(won, "winnings") for won in _list(fields, "winnings", players)]

    held = [*antes, *filter(None, stacks), rake, drop]  # these may hold small change
    if named.rake_chip or named.ante_chip:
        chip = _chip(limits, bets, named.chip)
    else:
        # The recorded results help to infer the chip, except those that no chip could pay.
        results = [n for n in (finishing or []) + (winnings or []) if n and not n % _CHIPS[-1]]
        chip = _chip([*held, *limits, *([] if named.chip else results)], bets, named.chip)
    unit = _unit(chip, named, held)
    every = {*limits, *held, *[bet.total for bet in bets]}
    units = {amount: int(amount // unit) for amount in every}
    for bet in bets:
        bet.total = units[bet.total]
    bring_in, small_bet, big_bet = (units[amount] for amount in limits)
    ante_chip = int(_ante_chip(antes, chip, named) // unit)
    stakes = Stakes(
        units[max(antes)], bring_in, small_bet, big_bet, int(chip // unit), ante_chip, spread_limit
    )
    if any(units[stack] < stakes.least_stack for stack in filter(None, stacks)):
        least = stakes.least_stack * unit
        raise Malformed(f"starting_stacks has a player with less than one chip of {least}")
    # No bet adds more than a big bet. Two more cover the bring-in, and leave chips behind.
    deep = stakes.ante + (len(bets) + 2) * stakes.big_bet
    return History(
        game=game,
        stakes=stakes,
        house=house,
        antes={seat: units[ante] for seat, ante in enumerate(antes, 1)},
        dead_antes=dead_antes,
        stacks={seat: units[stack] if stack else deep for seat, stack in enumerate(stacks, 1)},
        unknown_stacks=frozenset(seat for seat, stack in enumerate(stacks, 1) if stack is None),
        actions=actions,
        rake=units[rake] if "_rake" in fields else None,
        drop=units[drop],
        finishing_stacks=finishing,
        winnings=winnings,
        unit=unit,
        symbol=_SYMBOLS.get(str(fields.get("currency", "USD")).upper(), ""),
    )


def _fields(written: Mapping[str, Any]) -> dict[str, Any]:
    fields = {key.lower(): value for key, value in written.items()}
    if len(fields) < len(written):
        raise Malformed("a field is given twice, in different letter cases; keep one")
    return fields


def _game(fields: Mapping[str, Any]) -> tuple[Game, bool]:
    """The game, and whether it is at spread limit.

    This is checked first, so that a record of another game is refused for its variant and not for
    lacking stud's fields.
    """
    variant = str(fields.get("variant", "F7S/8")).strip()
    if not (game := VARIANTS.get(variant.upper())):
        fixed = ", ".join(f"{game.variant} ({game.name.template})" for game in GAMES.values())
        spread = ", ".join(game.spread_variant for game in GAMES.values())
        raise Malformed(
            f"the variant is {variant:.40}; only these are played here: {fixed}, "
            f"and at spread limit {spread}"
        )
    return game, variant.upper() == game.spread_variant


def _antes(fields: Mapping[str, Any], players: int) -> tuple[list[Amount], bool]:
    """Each seat's ante, and whether the antes are dead money."""
    antes = [_amount(ante, "antes") for ante in _list(fields, "antes", players)]
    trimmed = fields.get("ante_trimming_status", False)
    if not isinstance(trimmed, bool):
        raise Malformed(f"ante_trimming_status has {shown(trimmed)}; write true or false")
    if trimmed:  # nobody matches the top of the largest ante, so that part is never in the pot
        second_largest = sorted(antes)[-2]
        antes = [min(ante, second_largest) for ante in antes]
    return antes[::-1] if players == 2 else antes, not trimmed  # PHH reverses them heads-up


def _check_limits(limits: list[Amount], spread_limit: bool) -> None:
    bring_in, low, high = limits
    if spread_limit and not 0 < low <= bring_in <= high:
        raise Malformed("the stakes must rise: 0 < min_bet <= bring_in <= _max_bet")
    if not spread_limit and not 0 < bring_in < low <= high:
        raise Malformed("the stakes must rise: 0 < bring_in < small_bet <= big_bet")


def _house(written: Any, base: House) -> tuple[House, _Chips]:
    if not isinstance(written, dict):
        raise Malformed("_house must be a table, such as { max_raises = 4 }")
    if not written:
        return base, _Chips()
    try:
        settings = lowered(written)
        sizes = {key: settings.pop(key, None) for key in _Chips._fields}
        house = with_settings(base, settings)
    except BadInput as error:
        raise Malformed("_house: " + str(error).replace("\n", ". ")) from None
    return house, _Chips(*(_size(size, f"_house.{key}") for key, size in sizes.items()))


def _size(written: Any, key: str) -> Decimal | None:
    if written is None:
        return None
    chip = Decimal(_amount(written, key))
    if not chip or chip % _FINEST_CHIP:
        raise Malformed(f"{key} must be above 0, and a multiple of {_FINEST_CHIP:f}")
    return chip


def _unit(chip: Amount, named: _Chips, held: list[Amount]) -> Amount:
    """The smallest of all the chips. Every amount must be a multiple of it."""
    sizes = {"rake_chip": named.rake_chip, "ante_chip": named.ante_chip}
    small = [(size, key) for key, size in sizes.items() if size]
    if not small:
        return chip
    unit, key = min(small)
    for amount in chip, max(small)[0], *held:
        if amount % unit:
            raise Malformed(f"{amount} is not a whole number of _house.{key}, {unit}")
    return unit


def _ante_chip(antes: list[Amount], chip: Amount, named: _Chips) -> Amount:
    """The smaller chip that antes are posted in, or 0 if they are posted in betting chips."""
    for size in [named.ante_chip] if named.ante_chip else [chip, named.rake_chip]:
        if size and not any(ante % size for ante in antes):
            return size if size < chip else 0
    raise Malformed(f"antes must be whole numbers of _house.ante_chip, {named.ante_chip}")


def _chip(amounts: list[Amount], bets: list[Action], chip: Decimal | None) -> Amount:
    """The betting chip: the given one, or else the largest of 1, 0.1 and 0.01 that fits all."""
    every = {*amounts, *[bet.total for bet in bets]}
    for size in [chip] if chip else _CHIPS:
        uneven = [amount for amount in every if amount % size]
        if not uneven:
            return size
    for amount in amounts:
        if amount in uneven:
            raise Malformed(f"{amount} is not a whole number of {size} chips; set _house.chip")
    bet = next(bet for bet in bets if bet.total in uneven)
    raise Malformed(f"{bet.total} is not a whole number of {size} chips", bet.position)


def _amount(value: Any, key: str) -> Amount:
    is_number = type(value) is int or (type(value) is Decimal and value.is_finite())
    if not is_number or not 0 <= value <= MAX_AMOUNT:
        raise Malformed(f"{key} has {shown(value)}; write a number from 0 to {MAX_AMOUNT:,}")
    amount: Amount = value
    return amount


def _stacks(fields: Mapping[str, Any], key: str, players: int | None = None) -> list[Amount | None]:
    values = _list(fields, key, players)
    return [None if value == inf else _amount(value, key) for value in values]  # inf is unknown


def _list(fields: Mapping[str, Any], key: str, players: int | None) -> list[Any]:
    values = fields[key]
    if not isinstance(values, list) or players not in (None, len(values)):
        raise Malformed(f"{key} must be a list with one amount for each player")
    return values


def _actions(lines: Any, players: int) -> list[Action]:
    if not isinstance(lines, list) or not set(map(type, lines)) <= {str}:
        raise Malformed('actions must be a list of texts, such as ["d dh p1 Ac8dAs"]')
    if len(lines) > MAX_ACTIONS:
        raise Malformed(f"a hand may have at most {MAX_ACTIONS:,} actions")
    actions = []
    try:
        for position, line in enumerate(lines, 1):
            if parts := _action(line):
                verb, seat, cards, total = parts
                if not 1 <= seat <= players and verb != "common":
                    raise Malformed(f"there is no p{seat} among {players} players")
                actions.append(Action(position, verb, seat, cards, total))
    except Malformed as error:
        raise Malformed(str(error), position) from None
    return actions


@lru_cache(maxsize=8192)  # most actions, such as "p1 cc", come again and again
def _action(line: str) -> tuple[Verb, int, Cards, Amount | None] | None:
    # The format allows a comment after an action, or in place of one.
    text = " ".join(line.partition("#")[0].lower().split())
    if not text:
        return None
    found = _ACTION.fullmatch(text)
    if not found:
        raise Malformed(f"{text[:60]!r} is not an action of stud")
    dealt_to, cards, common, seat, verb, total, shown_cards = found.groups()
    if dealt_to:
        return "deal", int(dealt_to), _cards(cards), None
    if common:
        return "common", 0, _cards(common), None
    if verb:
        return _VERBS[verb], int(seat), (), None
    if total:
        if len(total) > MAX_DIGITS:
            raise Malformed(f"the bet has over {MAX_DIGITS} digits; write a shorter one")
        amount = int(total) if total.isdecimal() else Decimal(total)
        return "bet", int(seat), (), _amount(amount, "the bet")
    return "show", int(seat), () if shown_cards == "-" else _cards(shown_cards), None


def _cards(text: str) -> Cards:
    letters = respell(text).replace(" ", "").replace(",", "")
    try:
        return tuple(map(_CARDS.__getitem__, _PAIRS_OF_LETTERS.findall(letters)))
    except KeyError as wrong:
        raise Malformed(f"{wrong} is not a card; write Ah, Td or ??") from None
