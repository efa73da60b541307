"""Reads hand histories as people save and type them. Amounts become whole numbers of the chip."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomli

from controller.rules.house import MAX_SEATS, House, Stakes
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES, respell

VARIANT = "F7S/8"
MAX_FILE_BYTES = 64 * 2**20
MAX_ACTIONS = 10_000
MAX_AMOUNT = 10**15
_FINEST_CHIP = Decimal("1e-8")
_CHIPS = (Decimal(1), Decimal("0.1"), Decimal("0.01"))
_NEEDED = ("variant", "antes", "bring_in", "small_bet", "big_bet", "starting_stacks", "actions")
_CARDS = {face.lower(): face for face in FACES} | {"??": None}
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}

_ACTION = re.compile(
    r"d dh p(?P<dealt>\d{1,3}) (?P<cards>.+)|d db (?P<common>.+)"
    r"|p(?P<seat>\d{1,3}) (?:(?P<verb>pb|cc|f|sm)|cbr (?P<total>\d+\.?\d*|\.\d+)|sm (?P<shown>.+))"
)

Cards = tuple[str | None, ...]
Verb = Literal["deal", "common", "bring_in", "call", "fold", "bet", "show", "muck"]
_VERBS: dict[str, Verb] = {"pb": "bring_in", "cc": "call", "f": "fold", "sm": "muck"}


class Action(NamedTuple):
    position: int  # from 1
    verb: Verb
    seat: int = 0
    cards: Cards = ()  # None is unknown; a show of `-` has none
    total: Any = None


@dataclass(frozen=True, slots=True)
class History:
    stakes: Stakes
    house: House
    antes: dict[int, int]
    stacks: dict[int, int]
    actions: list[Action]
    rake: int
    finishing_stacks: list[Decimal] | None
    chip: Decimal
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
    head, *parts = re.split(r"""(?m)^[ \t]*\[ *["']?(\d{1,9})["']? *\](?=\s*(?:#|$))""", text)
    fields = _toml(head, 0)
    if fields or not parts:
        yield 1, fields or Malformed("the file holds no hand")
    lines = head.count("\n")
    for number, body in zip(parts[::2], parts[1::2], strict=True):
        fields = _toml(f"[{number}]{body}", lines)
        yield int(number), fields if isinstance(fields, Malformed) else fields[number]
        lines += body.count("\n")


def _toml(text: str, lines_before: int) -> dict[str, Any] | Malformed:
    try:
        return tomli.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        where = re.sub(r"(?<=at line )\d+", lambda n: str(int(n[0]) + lines_before), str(error))
        return Malformed(f"not valid TOML: {where}")


def read_history(written: Mapping[str, Any], house: House) -> History:
    fields = {key.lower(): value for key, value in written.items()}
    if len(fields) < len(written):
        raise Malformed("a field is given twice, in different letter cases; keep one")
    variant = str(fields.get("variant", VARIANT)).strip()
    if variant.upper() != VARIANT:
        raise Malformed(f"the variant is {variant}; only {VARIANT}, Stud Hi-Lo, is played here")
    if missing := [key for key in _NEEDED if key not in fields]:
        raise Malformed(f"the hand lacks {', '.join(missing)}")

    stacks = _amounts(fields, "starting_stacks")
    if not 2 <= len(stacks) <= MAX_SEATS or not all(stacks):
        raise Malformed(f"starting_stacks must list 2 to {MAX_SEATS} players, each with chips")
    antes = _amounts(fields, "antes", len(stacks))
    bets = [_amount(fields[key], key) for key in ("bring_in", "small_bet", "big_bet")]
    if not 0 < bets[0] < bets[1] <= bets[2]:
        raise Malformed("the stakes must rise: 0 < bring_in < small_bet <= big_bet")
    rake = _amount(fields.get("_rake", 0), "_rake")
    actions = _actions(fields["actions"], len(stacks))

    if not isinstance(fields.get("_house", {}), dict):
        raise Malformed("_house must be a table, such as { max_raises = 4 }")
    settings = {key.lower(): value for key, value in fields.get("_house", {}).items()}
    totals = [action.total for action in actions if action.verb == "bet"]
    chip = _chip(settings.pop("chip", None), [*stacks, *antes, *bets, rake], totals)
    try:
        house = house.amended(settings)
    except BadInput as error:
        raise Malformed(f"_house: {error}") from None

    def chips(amount: Decimal) -> int:
        return int(amount / chip)

    for index, (position, verb, seat, _, total) in enumerate(actions):
        if verb == "bet":
            if total % chip:
                raise Malformed(f"{total} is not a whole number of {chip} chips", position)
            actions[index] = Action(position, verb, seat, (), chips(total))
    currency = str(fields.get("currency", "USD")).upper()
    return History(
        Stakes(chips(max(antes)), *map(chips, bets)),
        house,
        dict(enumerate(map(chips, antes), 1)),
        dict(enumerate(map(chips, stacks), 1)),
        actions,
        chips(rake),
        _amounts(fields, "finishing_stacks", len(stacks)) if "finishing_stacks" in fields else None,
        chip,
        _SYMBOLS.get(currency, ""),
    )


def _chip(written: Any, amounts: list[Decimal], totals: list[Decimal]) -> Decimal:
    if written is None:
        every = amounts + totals
        chip = next((c for c in _CHIPS if not any(amount % c for amount in every)), _CHIPS[-1])
    elif (chip := _amount(written, "_house.chip")) < _FINEST_CHIP:
        raise Malformed(f"_house.chip must be at least {_FINEST_CHIP:f}")
    for amount in amounts:
        if amount % chip:
            raise Malformed(f"{amount} is not a whole number of {chip} chips; set _house.chip")
    return chip


def _amount(value: Any, key: str) -> Decimal:
    if type(value) in (int, Decimal):
        amount = Decimal(value)
        if amount.is_finite() and 0 <= amount <= MAX_AMOUNT:
            return amount
    shown = repr(value) if isinstance(value, str) else str(value)
    raise Malformed(f"{key} has {shown:.40}; write a number from 0 to {MAX_AMOUNT:,}")


def _amounts(fields: Mapping[str, Any], key: str, players: int | None = None) -> list[Decimal]:
    values = fields[key]
    if not isinstance(values, list) or players not in (None, len(values)):
        raise Malformed(f"{key} must be a list with one amount for each player")
    return [_amount(value, key) for value in values]


def _actions(lines: Any, players: int) -> list[Action]:
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise Malformed('actions must be a list of texts, such as ["d dh p1 Ac8dAs"]')
    if len(lines) > MAX_ACTIONS:
        raise Malformed(f"a hand may have at most {MAX_ACTIONS:,} actions")
    actions = []
    try:
        for position, line in enumerate(lines, 1):
            if parts := _action(line, players):
                actions.append(Action(position, *parts))
    except Malformed as error:
        raise Malformed(str(error), position) from None
    return actions


@lru_cache(maxsize=8192)  # most actions, such as "p1 cc", come again and again
def _action(line: str, players: int) -> tuple[Verb, int, Cards, Decimal | None] | None:
    # The format allows a comment after an action, or in place of one.
    text = " ".join(line.partition("#")[0].lower().split())
    if not text:
        return None
    found = _ACTION.fullmatch(text)
    if not found:
        raise Malformed(f"{text[:60]!r} is not an action of Stud Hi-Lo")
    if found["common"]:
        return "common", 0, _cards(found["common"]), None
    seat = int(found["dealt"] or found["seat"])
    if not 1 <= seat <= players:
        raise Malformed(f"there is no p{seat} among {players} players")
    if found["dealt"]:
        return "deal", seat, _cards(found["cards"]), None
    if found["verb"]:
        return _VERBS[found["verb"]], seat, (), None
    if found["total"]:
        return "bet", seat, (), _amount(Decimal(found["total"]), "the bet")
    return "show", seat, () if found["shown"] == "-" else _cards(found["shown"]), None


def _cards(text: str) -> Cards:
    letters = respell(text).replace(" ", "").replace(",", "")
    try:
        return tuple([_CARDS[letters[at : at + 2]] for at in range(0, len(letters), 2)])
    except KeyError as wrong:
        raise Malformed(f"{wrong} is not a card; write Ah, Td or ??") from None
