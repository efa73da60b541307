"""The JSON that the dealer's page and test scripts read. Equal views give equal bytes.

Each class of a view is sent with all its fields, and its texts spelt in the table's language.
The models here declare only what is added, and the page's scripts are type-checked against them.
docs/screen.md explains the fields.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from string import Formatter
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo, WithJsonSchema, create_model
from typing_extensions import TypedDict

from controller.display import texts
from controller.display.language import Language
from controller.rules.games import GAMES
from controller.rules.words import Words, say, say_n
from controller.table import dealer_view as dealer
from controller.table import view as public
from controller.table.players import PlayersView
from controller.table.terms import name_limits

VERSION = 1

Json = dict[str, Any]


def _amounts(words: Words) -> list[int]:
    """The sums of money that a text names, in its English order."""
    found = []
    for _, name, mark, _ in Formatter().parse(words.template):
        value = words.values.get(name or "")
        if isinstance(value, Words):
            found += _amounts(value)
        elif mark == "money" and isinstance(value, int):
            found.append(value)
    return found


def _money(cents: int | None, info: ValidationInfo) -> str:
    """An amount that is not kept has no text."""
    assert info.context
    return "" if cents is None else str(info.context.money(cents))


# How a view's values become the page's. The context of the validation is the dealer's Language.
Text = Annotated[str, BeforeValidator(lambda words, info: info.context.spell(words))]
MoneyText = Annotated[str, BeforeValidator(_money)]
SeatText = Annotated[Text, BeforeValidator(lambda seat: say("Seat {seat}", seat=seat))]
Time = Annotated[str, BeforeValidator(lambda seconds: f"{seconds // 60}:{seconds % 60:02}")]
Template = Annotated[str, BeforeValidator(lambda words: words.template)]
Amounts = Annotated[list[int], BeforeValidator(_amounts)]

Model = TypeVar("Model", bound=BaseModel)
_SENT_AS: dict[object, object] = {Words: Text}  # `with_fields_of` adds each class of the view


def with_fields_of(source: type, but: str = "") -> Callable[[type[Model]], type[Model]]:
    """Gives a model each field of a view's class that the model does not declare itself."""

    def extended(model: type[Model]) -> type[Model]:
        fields: Json = {
            name: _sent_as(hint)
            for name, hint in get_type_hints(source).items()
            if name not in model.model_fields and name != but
        }
        _SENT_AS[source] = whole = create_model(model.__name__, __base__=model, **fields)
        return whole

    return extended


def _sent_as(hint: Any) -> Any:
    """A view's type with models in place of its classes: `Words | None` becomes `Text | None`."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return reduce(or_, map(_sent_as, parts))
    if origin in (tuple, dict):
        return origin[tuple(map(_sent_as, parts))]
    return _SENT_AS.get(hint, hint)


@with_fields_of(dealer.Option)
class Option(BaseModel):
    refusal: Text | None = None  # the page makes options of its own, with none


@with_fields_of(dealer.Ask)
class Ask(BaseModel):
    pass


@with_fields_of(dealer.Offer)
class Offer(BaseModel):
    amounts: Amounts = Field(validation_alias="label")


@with_fields_of(public.Step, but="words")
class Step(BaseModel):
    text: Text = Field(validation_alias="words")
    amounts: Amounts = Field(validation_alias="words")


@with_fields_of(public.CardView)
class Card(BaseModel):
    pass


@with_fields_of(public.SeatView)
class Seat(BaseModel):
    bet: int | None
    wins: int | None
    stack_text: MoneyText = Field(validation_alias="stack")
    bet_text: MoneyText = Field(validation_alias="bet")
    wins_text: MoneyText = Field(validation_alias="wins")


@with_fields_of(public.Share)
class Share(BaseModel):
    seat_text: SeatText = Field(validation_alias="seat")
    half: Template
    half_text: Text = Field(validation_alias="half")
    amount_text: MoneyText = Field(validation_alias="amount")


@with_fields_of(public.PotView)
class Pot(BaseModel):
    amount_text: MoneyText = Field(validation_alias="amount")


@with_fields_of(public.LevelView)
class Level(BaseModel):
    text: Text
    time: Time = Field(validation_alias="seconds")


@with_fields_of(public.JackpotView)
class Jackpot(BaseModel):
    time: Time | None = Field(validation_alias="seconds")


class Fault(TypedDict):
    device: str
    trouble: str
    text: Text


class Person(TypedDict):
    name: str
    role: dealer.Role


@with_fields_of(dealer.DealerView)
class View(BaseModel):
    type: Literal["view"]
    version: int
    faults: list[Fault]
    staff: list[Person]
    pot: int | None
    rake: int | None
    drop: int | None
    pot_text: MoneyText = Field(validation_alias="pot")
    rake_text: MoneyText = Field(validation_alias="rake")
    drop_text: MoneyText = Field(validation_alias="drop")
    hand_text: Text
    deck_text: Text | None
    limits_text: Text
    game_text: Text
    rotation_text: Text | None


def keys_of(group: Mapping[Any, Words]) -> WithJsonSchema:
    """Tells the scripts' type checker which texts a group has."""
    properties = {key: {"type": "string"} for key in group}
    return WithJsonSchema({"type": "object", "properties": properties, "required": list(group)})


class MoneySigns(TypedDict):
    """How an amount looks while it is being typed."""

    before: str
    after: str
    point: str


class Texts(BaseModel):
    type: Literal["texts"]
    page: Annotated[dict[str, Text], keys_of(texts.PAGE)]
    keys: Annotated[dict[str, Text], keys_of(texts.KEYS)]
    menus: Annotated[dict[str, Text], keys_of(texts.MENUS)]
    states: Annotated[dict[str, Text], keys_of(texts.STATES)]
    reasons: list[Text]
    money: MoneySigns


class Refusal(TypedDict):
    text: str
    template: str  # the same in every language
    about: str | None
    prompt: int


class ButtonRefusal(Refusal):
    type: Literal["refusal"]


class Answer(TypedDict):
    """The reply to a press."""

    ok: bool  # whether there is no refusal
    refusal: Refusal | None


class Beat(TypedDict):
    type: Literal["beat"]
    stalled: NotRequired[bool]


Message = View | Texts | ButtonRefusal | Beat


@lru_cache(maxsize=64)
def language(code: str, currency: str) -> Language:
    return Language(code, currency)


def encode(message: Mapping[str, object] | BaseModel) -> bytes:
    text = json.dumps(
        message,
        default=vars,
        ensure_ascii=False,
        sort_keys=True,
        separators=(",", ":"),
    )
    return text.encode(errors="replace")


def view_bytes(view: dealer.DealerView) -> bytes:
    return encode(view_message(view))


def view_message(view: dealer.DealerView) -> View:
    fields = vars(view) | {
        "type": "view",
        "version": VERSION,
        "faults": [
            {
                "device": device,
                "trouble": trouble,
                "text": texts.fault(device, trouble, view.faults),
            }
            for device, trouble in view.faults
        ],
        "pot": view.pot,
        "hand_text": say("Hand {number}", number=view.hand),
        "deck_text": say("Deck {deck}", deck=view.deck) if view.deck else None,
        **about_the_game(view),
        "staff": [{"name": name, "role": role} for name, role in view.staff],
    }
    if view.cards_only:  # an amount that is not kept is null, and never 0
        seats = [seat._asdict() | dict.fromkeys(("stack", "bet", "wins")) for seat in view.seats]
        fields |= {"seats": seats, "rake": None, "drop": None}
    speller = language(view.language, view.currency)
    return View.model_validate(fields, from_attributes=True, context=speller)


def about_the_game(view: public.TableView | PlayersView) -> Json:
    """The fields that both screens derive from the game, its limits and a tournament's level."""
    return {
        "limits_text": name_limits(*view.limits, view.spread_limit),
        "game_text": GAMES[view.game].name,
        "rotation_text": _rotation(view),
        "level": view.level and _level(view.level),
    }


def _rotation(view: public.TableView | PlayersView) -> Words | None:
    if view.hands_left is None or view.next_game is None:
        return None
    left = say_n("{n} hand left", "{n} hands left", view.hands_left)
    return say("{left}, then {game}", left=left, game=GAMES[view.next_game].name)


def _level(level: public.LevelView) -> Json:
    if level.on_break:
        text = say("Break, then level {n}", n=level.number)
    elif level.waits:
        text = say("Level {n} from the next hand", n=level.number)
    else:
        text = say("Level {n}", n=level.number)
    return level._asdict() | {"text": text}


def refusal(words: Words, view: dealer.DealerView) -> Refusal:
    text = language(view.language, view.currency).spell(words)
    return Refusal(text=text, template=words.template, about=words.about, prompt=view.prompt)


@cache
def texts_bytes(code: str, currency: str) -> bytes:
    """The page's fixed texts."""
    speller = language(code, currency)
    before, _, after = speller.money(100).partition("1")
    fields = {
        "type": "texts",
        "page": texts.PAGE,
        "keys": texts.KEYS,
        "menus": texts.MENUS,
        "states": texts.STATES,
        "reasons": texts.REASONS,
        "money": MoneySigns(before=before, after=after, point=speller.decimal_sign),
    }
    return encode(Texts.model_validate(fields, context=speller))
