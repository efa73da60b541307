"""Turns Words into text in the dealer's language, with its plurals, money and lists."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_currency, format_decimal, get_decimal_symbol

from controller.rules.words import English, Words
from controller.table.terms import CHIPS
from firmware_bridge.errors import BadInput

LOCALES = Path(__file__).with_name("locales")
LANGUAGES = {"en": "English", "ru": "Русский", "it": "Italiano"}

_PRINTED = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})


@cache
def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    compiled = BytesIO()
    with (LOCALES / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


@lru_cache(maxsize=1024)  # a view has some thirty amounts, and few change between views
def _money(cents: int, currency: str, code: str) -> str:
    """Format an amount without rounding. Whole amounts have no decimals, as a dealer says them."""
    if currency == CHIPS:
        return format_decimal(Decimal(cents) / 100, locale=code)
    pattern = Locale.parse(code).currency_formats["standard"].pattern
    pattern = pattern if cents % 100 else pattern.replace(".00", "")
    return format_currency(Decimal(cents) / 100, currency, pattern, code, currency_digits=False)


class Language(English):
    def __init__(self, code: str = "en", currency: str = "USD") -> None:
        if code not in LANGUAGES:
            raise BadInput(f"There is no language {code!r}. Choose from {', '.join(LANGUAGES)}.")
        super().__init__()
        self.code = code
        self.currency = currency
        self._locale = Locale.parse(code)
        self._translations = _translations(code)
        self.decimal_sign = get_decimal_symbol(self._locale)

    def spell(self, words: Words) -> str:
        """Amounts are in the table's currency, unless the words carry a `unit` of their own."""
        unit = words.values.get("unit", self.currency)
        return (
            super().spell(words)
            if unit == self.currency
            else Language(self.code, unit).spell(words)
        )

    def template(self, words: Words) -> str:
        if words.plural:
            return self._translations.ngettext(words.template, words.plural, words.values["n"])
        # gettext would translate an empty string into the catalogue's header.
        return words.template and self._translations.gettext(words.template)

    def money(self, amount: int) -> str:
        return _money(amount, self.currency, self.code)

    def cards(self, faces: Sequence[str]) -> str:
        return " ".join(faces).translate(_PRINTED)

    def listing(self, items: Sequence[str]) -> str:
        if self.code == "en":
            return super().listing(items)
        return format_list(items, locale=self._locale)
