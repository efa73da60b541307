"""Reads hand histories as people save and type them. Amounts become whole numbers of units."""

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
from controller.settings.houses import amended
from controller.settings.tomlfile import lowered
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES, respell

Amount = int | Decimal  # as written

VARIANTS = {game.variant: game for game in GAMES.values()}
MAX_FILE_BYTES = 64 * 2**20
MAX_HAND_CHARACTERS = 1_000_000
MAX_ACTIONS = 10_000
MAX_AMOUNT = 10**15
_FINEST_CHIP = Decimal("1e-8")
_CHIPS: tuple[Amount, ...] = (1, Decimal("0.1"), Decimal("0.01"))
_BETS = ("bring_in", "small_bet", "big_bet")
_NEEDED = ("variant", "antes", *_BETS, "starting_stacks", "actions")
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
    cards: Cards = ()  # None is unknown; a show of `-` has none
    total: Any = None  # of a bet: an Amount as written, and in a History a number of units


class History(NamedTuple):
    game: Game
    stakes: Stakes
    house: House
    antes: dict[int, int]
    stacks: dict[int, int]
    unknown_stacks: frozenset[int]  # these seats are given more chips than the hand can take
    actions: list[Action]
    rake: int
    drop: int
    finishing_stacks: list[Amount | None] | None  # as recorded; an unknown one is None
    unit: Amount  # the smallest chip, which may be only for the rake and the drop
    symbol: str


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

    # Each hand is parsed alone, so that a slip in one does not hide the others.
    # A header takes the line break before it, so the first is lent one, and each part repaid.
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
    game = _game(fields)
    if missing := [key for key in _NEEDED if key not in fields]:
        raise Malformed(f"the hand lacks {', '.join(missing)}")
    stacks = _stacks(fields, "starting_stacks")
    if not 2 <= len(stacks) <= MAX_SEATS or 0 in stacks:
        raise Malformed(f"starting_stacks must list 2 to {MAX_SEATS} players, each with chips")
    players = len(stacks)
    antes = [_amount(ante, "antes") for ante in _list(fields, "antes", players)]
    bring_in, small_bet, big_bet = (_amount(fields[key], key) for key in _BETS)
    if not 0 < bring_in < small_bet <= big_bet:
        raise Malformed("the stakes must rise: 0 < bring_in < small_bet <= big_bet")
    rake, drop = _amount(fields.get("_rake", 0), "_rake"), _amount(fields.get("_drop", 0), "_drop")
    actions = _actions(fields["actions"], players)
    bets = [action for action in actions if action.verb == "bet"]
    house, named_chip, rake_chip = _house(fields.get("_house", {}), house)

    played, held = [*antes, bring_in, small_bet, big_bet], [*filter(None, stacks), rake, drop]
    chip = _chip(played if rake_chip else [*held, *played], bets, named_chip)
    unit = _unit(chip, rake_chip, held)
    if rake_chip and any(stack < chip for stack in filter(None, stacks)):
        raise Malformed(f"starting_stacks has a player with less than one chip of {chip}")
    every = {*played, *held, *[bet.total for bet in bets]}
    units = {amount: int(amount // unit) for amount in every}
    for bet in bets:
        bet.total = units[bet.total]
    stakes = Stakes(
        units[max(antes)], units[bring_in], units[small_bet], units[big_bet], int(chip // unit)
    )
    # No bet adds more than a big bet. Two more cover the bring-in, and leave chips behind.
    deep = stakes.ante + (len(bets) + 2) * stakes.big_bet
    recorded = None
    if "finishing_stacks" in fields:
        recorded = _stacks(fields, "finishing_stacks", players)
    return History(
        game=game,
        stakes=stakes,
        house=house,
        antes={seat: units[ante] for seat, ante in enumerate(antes, 1)},
        stacks={seat: units[stack] if stack else deep for seat, stack in enumerate(stacks, 1)},
        unknown_stacks=frozenset(seat for seat, stack in enumerate(stacks, 1) if stack is None),
        actions=actions,
        rake=units[rake],
        drop=units[drop],
        finishing_stacks=recorded,
        unit=unit,
        symbol=_SYMBOLS.get(str(fields.get("currency", "USD")).upper(), ""),
    )


def _fields(written: Mapping[str, Any]) -> dict[str, Any]:
    fields = {key.lower(): value for key, value in written.items()}
    if len(fields) < len(written):
        raise Malformed("a field is given twice, in different letter cases; keep one")
    return fields


def _game(fields: Mapping[str, Any]) -> Game:
    """Another game's record lacks fields of ours, and its variant is the better thing to tell."""
    variant = str(fields.get("variant", "F7S/8")).strip()
    if variant.upper() not in VARIANTS:
        ours = ", ".join(f"{code} ({game.name.template})" for code, game in VARIANTS.items())
        raise Malformed(f"the variant is {variant:.40}; only these are played here: {ours}")
    return VARIANTS[variant.upper()]


def _house(written: Any, base: House) -> tuple[House, Decimal | None, Decimal | None]:
    """The hand's own house, and its chip and rake chip if it names them."""
    if not isinstance(written, dict):
        raise Malformed("_house must be a table, such as { max_raises = 4 }")
    if not written:
        return base, None, None
    try:
        settings = lowered(written)
        chip, rake_chip = settings.pop("chip", None), settings.pop("rake_chip", None)
        house = amended(base, settings)
    except BadInput as error:
        raise Malformed("_house: " + str(error).replace("\n", ". ")) from None
    return house, _size(chip, "_house.chip"), _size(rake_chip, "_house.rake_chip")


def _size(written: Any, key: str) -> Decimal | None:
    if written is None:
        return None
    chip = Decimal(_amount(written, key))
    if not chip or chip % _FINEST_CHIP:
        raise Malformed(f"{key} must be above 0, and a multiple of {_FINEST_CHIP:f}")
    return chip


def _unit(chip: Amount, rake_chip: Decimal | None, held: list[Amount]) -> Amount:
    """Stacks, the rake and the drop may hold small change."""
    if rake_chip is None:
        return chip
    for amount in chip, *held:
        if amount % rake_chip:
            raise Malformed(f"{amount} is not a whole number of _house.rake_chip, {rake_chip}")
    return rake_chip


def _chip(amounts: list[Amount], bets: list[Action], chip: Decimal | None) -> Amount:
    """The betting chip, which is found if it is not given. Each amount and bet must fit it."""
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
