import pytest

from controller.display.language import Language
from controller.rules.words import English, say, say_n
from firmware_bridge.errors import BadInput


@pytest.mark.parametrize(
    ("code", "currency", "cents", "expected"),
    [
        ("en", "USD", 400, "$4"),
        ("en", "USD", 123450, "$1,234.50"),
        ("en", "USD", -5, "-$0.05"),
        ("en", "USD", 10**14 - 1, "$999,999,999,999.99"),
        ("en", "JPY", 150, "¥1.50"),
        ("en", "KWD", 150, "KWD1.50"),
        ("ru", "RUB", 123450, "1 234,50 ₽"),
        ("it", "EUR", 1234500, "12.345 €"),
    ],
)
def test_money_is_exact_and_in_the_language_s_form(code, currency, cents, expected):
    assert Language(code, currency).money(cents).replace("\xa0", " ") == expected


def test_cards_keep_their_printed_ranks():
    for code in "en", "ru", "it":
        assert Language(code).spell(say("{c:cards}", c=["Th", "Ac", "Qs", "2d"])) == "10♥ A♣ Q♠ 2♦"


@pytest.mark.parametrize(
    ("code", "expected"), [("en", "1, 4 and 7"), ("ru", "1, 4 и 7"), ("it", "1, 4 e 7")]
)
def test_lists(code, expected):
    assert Language(code).spell(say("{seats:list}", seats=[1, 4, 7])) == expected
    assert Language(code).spell(say("{seats:list}", seats=[])) == ""


def test_english_agrees_with_the_terminal_s():
    for n in 0, 1, 2:
        words = say_n("{n} chip of {x:money}", "{n} chips of {x:money}", n=n, x=250)
        assert Language().spell(words) == English().spell(words)


def test_a_name_is_never_taken_for_a_template():
    assert Language("ru").spell(say("{name}", name="{0.__class__} Fold")) == "{0.__class__} Fold"


def test_an_unknown_language_names_the_known_ones():
    with pytest.raises(BadInput, match="en, ru, it"):
        Language("de")
