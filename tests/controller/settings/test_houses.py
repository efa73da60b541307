from dataclasses import astuple

import pytest

from controller.rules.house import House
from controller.settings.houses import house_names, load_house
from firmware_bridge.errors import BadInput

HOUSES = {
    "default": (3, "round_start", "seat", "seven_cards", False, False, "door_card", "keep", True),
    "roberts": (3, "any_time", "seat", "seven_cards", False, True, "door_card", "keep", True),
    "tda": (3, "never", "suit", "five_cards", False, False, "door_card", "replace", False),
    "wsop-live": (4, "round_start", "seat", "five_cards", False, True, "door_card", "keep", True),
}


def test_the_named_houses():
    assert {name: astuple(load_house(name.upper())) for name in house_names()} == HOUSES


@pytest.mark.parametrize(
    ("text", "house"),
    [
        ('\ufeffMax_Raises = 5\r\ntied_boards = "Suit"', House(5, tied_boards="suit")),
        ('name = "wsop-live"\nodd_chip = "seven_cards"', House(4, deal_to_open_folds=True)),
        ("[stakes]\nante = 1\n[house]\nmax_raises = 2", House(2)),
    ],
)
def test_a_house_in_a_file(tmp_path, text, house):
    (tmp_path / "ours.toml").write_bytes(text.encode())
    assert load_house(str(tmp_path / "ours.toml")) == house


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("raises = 3", "raises is not a house setting"),
        ("max_raise = 3", "max_raise is not a house setting; did you mean max_raises"),
        ("max_raises = true", "max_raises cannot be true; write a whole number"),
        ("max_raises = -1", "max_raises cannot be -1; write 0 or more"),
        ("open_pair_big_bet = 1", "open_pair_big_bet cannot be 1; write true or false"),
        ("tied_boards = 'age'", 'tied_boards cannot be \'age\'; write "seat" or "suit"'),
        ("", "the file is empty"),
        ('name = "ours.toml"', "name cannot be"),
        ("max_raises = 4\n[house]\nname = 'tda'", "max_raises stands above"),
    ],
)
def test_a_bad_house_file_is_named(tmp_path, text, message):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(BadInput, match=f"ours.toml: {message}"):
        load_house("ours.toml", tmp_path)


def test_an_unknown_house_lists_the_known():
    with pytest.raises(BadInput, match="default, roberts, tda, wsop-live"):
        load_house("wsop")
