"""English for terminals and reports, with money in a given currency and cards as typed: Th."""

from decimal import Decimal

from babel.numbers import format_currency, format_decimal

from controller.rules.words import English
from controller.table.terms import CHIPS

NOT_KEPT = "not kept"  # in place of any amount of a game with cards only


class Plain(English):
    def __init__(self, currency: str) -> None:
        super().__init__()
        self.currency = currency

    def money(self, amount: int | None) -> str:
        if amount is None:
            return NOT_KEPT
        pattern = "¤#,##0.00" if amount % 100 else "¤#,##0"
        if self.currency == CHIPS:
            return format_decimal(Decimal(amount).scaleb(-2), pattern.removeprefix("¤"), "en")
        return format_currency(Decimal(amount).scaleb(-2), self.currency, pattern, "en", False)
