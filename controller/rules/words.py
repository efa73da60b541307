"""What the table says, kept as a template and its values until a reader's language is known.

A template marks its values: `{amount:money}` is cents, `{cards:cards}` one face or several, and
`{seats:list}` a list. A value may itself be Words.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from string import Formatter
from typing import Any, NamedTuple


class Words(NamedTuple):
    template: str
    values: Mapping[str, Any]
    plural: str | None = None  # the template for when `n` is not one
    about: str | None = None  # in a refusal, the name of the answer that is at fault


def say(template: str, /, **values: Any) -> Words:
    return Words(template, values)


def say_n(template: str, plural: str, /, n: int, **values: Any) -> Words:
    return Words(template, {"n": n, **values}, plural)


class Refusal(Exception):
    """The rules or the table do not allow this. Nothing has changed."""

    def __init__(self, words: Words, about: str | None = None) -> None:
        super().__init__(words.template)
        self.words = words._replace(about=about) if about else words


class English(Formatter):
    """Turns Words into English text. Every other language extends this class."""

    def __init__(self, symbol: str = "$", unit: int | Decimal = Decimal("0.01")) -> None:
        self.symbol = symbol
        self.unit = unit

    def spell(self, words: Words) -> str:
        text = self.template(words)
        return self.vformat(text, (), words.values) if "{" in text else text

    def template(self, words: Words) -> str:
        return words.plural if words.plural and words.values["n"] != 1 else words.template

    def money(self, amount: int) -> str:
        value = amount * self.unit
        return f"{self.symbol}{value if value % 1 else int(value):,}"

    def cards(self, faces: Sequence[str]) -> str:
        return " ".join(faces)

    def listing(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} and {items[-1]}"

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Words):
            return self.spell(value)
        match format_spec:
            case "money":
                return self.money(value)
            case "cards":
                return self.cards([value] if isinstance(value, str) else value)
            case "list":
                return self.listing([self.format_field(item, "") for item in value])
        return format(value, format_spec)
