import random
import re

import pytest

from controller.rules.house import House, Rake, Stakes
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings, table_settings
from controller.table.terms import Terms
from firmware_bridge.errors import BadInput
from firmware_bridge.gpio.panel import Pins

TEXT = SHIPPED_SETTINGS.read_text(encoding="utf-8")
STAKES = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "table.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_settings(tmp_path / "table.toml")

    return load


def edited(**values):
    """The shipped file, with the first line for each key set, commented out or not."""
    text = TEXT
    for key, value in values.items():
        text, found = re.subn(rf"(?m)^(# )?{key} = .*", f"{key} = {value}", text, count=1)
        assert found
    return text


def test_the_shipped_table_is_four_eight():
    settings = load_settings(SHIPPED_SETTINGS)
    assert settings.terms == Terms(Stakes(100, 200, 400, 800, chip=100))
    assert settings.pins == Pins()
    assert (settings.shoe.kind, settings.language) == ("pn532", "en")


def test_only_the_stakes_are_needed(load):
    assert load(STAKES) == load_settings(SHIPPED_SETTINGS)


def test_every_commented_setting_works_and_shows_its_default(load):
    strip = TEXT.replace('kind = "74hct595"', 'kind = "ws2812"')
    spelt_out, plain = load(re.sub(r"(?m)^# (\w+ = )", r"\1", strip)), load(strip)
    assert (spelt_out.terms, spelt_out.lamps) == (plain.terms, plain.lamps)


def test_amounts_are_exact(load):
    terms = load(edited(chip=0.01, ante=0.07, small_bet=0.58, big_bet='"1.15"')).terms
    assert terms.stakes == Stakes(7, 29, 58, 115, chip=1)


def test_a_named_house_takes_amendments(load):
    house = load(edited(name='"TDA"', max_raises=5)).terms.house
    assert (house.max_raises, house.tied_boards) == (5, "suit")


def test_relative_paths_start_at_the_file(load, tmp_path):
    (tmp_path / "ours.toml").write_text("max_raises = 4")
    settings = load(edited(name='"ours.toml"', kind='"camera"', design='"bee.json"'))
    assert settings.terms.house == House(max_raises=4)
    assert settings.shoe.design == tmp_path / "bee.json"


def test_a_camera_by_its_number(load):
    assert str(load(edited(camera=2)).shoe.camera) == "/dev/video2"


def test_rake_and_time_charge(load):
    assert load(edited(percent=4.5, cap=4)).terms.rake == Rake(450, step=100, cap=400)
    terms = load(edited(amount=6, minutes=20, verify="false")).terms
    assert (terms.time_charge, terms.time_minutes, terms.verify_decks) == (600, 20, False)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
        TEXT.replace("[stakes]", "[Stakes]").replace("\nante", "\nANTE"),
        edited(currency='"usd"', kind='"PN532"', language='"EN"', small_bet="4.00"),
    ],
    ids=["mark", "crlf", "pasted", "keys", "values"],
)
def test_a_file_as_people_save_it(load, text):
    assert load(text) == load_settings(SHIPPED_SETTINGS)


REFUSED = [
    (TEXT.replace("small_bet", "smal_bet"), "stakes.smal_bet is not a setting; did you mean small"),
    (TEXT + "[lights]", "lights is not a setting; use one of"),
    (STAKES + '[screen]\nhost = "x"', "screen.host is not a setting"),
    (STAKES + "[house]\nstraddle = true", "house.straddle is not a house setting"),
    ('house = "tda"\n' + STAKES, "write it as a line [house]"),
    (STAKES + "[shoe]\nverify = false", "shoe.verify is not a setting; move it under [decks]"),
    (STAKES + "Ante = 2", "ante is written twice"),
    ("", "stakes is missing"),
    (edited(version=2), "version cannot be 2"),
    (edited(fold=17), "pins.lamp_data and pins.fold are both 17"),
    (edited(beam=14), "pins.beam cannot be 14; 14 and 15 are the serial port's"),
    (edited(beam=37), "pins.beam cannot be 37; write a BCM number"),
    (edited(beam="true"), "pins.beam cannot be true; write a whole number"),
    (edited(bring_in=4), "stakes.bring_in cannot be 4; write more than 0 and less than"),
    (edited(bring_in=0), "stakes.bring_in cannot be 0"),
    (edited(small_bet=5), "stakes.bring_in is missing"),
    (edited(small_bet=1), "stakes.small_bet cannot be 1"),
    (edited(big_bet=3), "stakes.big_bet cannot be 3; write at least the small bet, 4"),
    (edited(ante=0.5), "stakes.ante cannot be 0.5; write a multiple of stakes.chip"),
    (edited(chip=0), "stakes.chip cannot be 0"),
    (edited(chip=0.5, currency='"JPY"'), "write whole JPY"),
    (edited(big_bet=10**13), "stakes.big_bet cannot be 10000000000000; write at most"),
    *[
        (edited(ante=amount), "write a plain number")
        for amount in ("-1", "1.000", '"0,50"', '"$1"', "nan", "inf", "1e9", "true", "[1]")
    ],
    (edited(ante="0,50"), "line 15"),
    (edited(currency='"$"'), "stakes.currency cannot be '$'; write an ISO 4217 code"),
    (edited(name='"bellagio"'), "house.name: There is no house 'bellagio'"),
    (edited(odd_chip='"left"'), "house.odd_chip cannot be 'left'"),
    (edited(percent=5), "rake.cap is missing"),
    (edited(percent=5, cap=0), "rake.cap cannot be 0"),
    (edited(percent=5, cap=4, step=0), "rake.step cannot be 0"),
    (edited(percent=5, cap=4, step=0.25), "rake.step cannot be 0.25"),
    (edited(percent=100, cap=4), "rake.percent cannot be 100"),
    (edited(percent=5, cap=4, amount=5), "not both"),
    (edited(minutes=0), "time_charge.minutes cannot be 0; write 1 or more"),
    (edited(kind='"rc522"'), 'shoe.kind: the reader "rc522" is not installed; install'),
    (edited(usb_path='"072f:2200"'), "shoe.usb_path cannot be"),
    (edited(verify='"no"'), "decks.verify cannot be 'no'; write true or false"),
    (TEXT.encode("utf-16"), "not UTF-8"),
    (TEXT + "#" * 100_000, "at most 100,000 characters"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_refusal_names_file_key_and_remedy(load, tmp_path, text, message):
    with pytest.raises(BadInput) as refusal:
        load(text)
    assert str(refusal.value).startswith(f"{tmp_path / 'table.toml'}: ")
    assert message in str(refusal.value)


def test_any_values_give_playable_stakes_or_a_refusal(sample, load):
    keys = re.findall(r"(?m)^(?:# )?(\w+) = ", TEXT)
    values = ["0", "2", "3", "16", "0.5", "-1", "true", '""', '"x"', "[]", "{a=1}", "2024-01-01"]
    values += ['"\\\\u0000"', '"' + "x" * 300 + '"']
    rng, accepted = random.Random(1), 0
    for _ in sample(range(400), 150):
        try:
            changes = {key: rng.choice(values) for key in rng.sample(keys, rng.randint(1, 2))}
            stakes = load(edited(**changes)).terms.stakes
        except BadInput:
            continue
        accepted += 1
        assert 0 < stakes.bring_in < stakes.small_bet <= stakes.big_bet
        assert stakes.bring_in % stakes.chip == stakes.ante % stakes.chip == 0
    assert accepted > 10


def test_a_folder_without_settings_points_to_init(tmp_path):
    with pytest.raises(BadInput, match="doorcard init"):
        table_settings(None, tmp_path)
    with pytest.raises(BadInput, match="No such file"):
        table_settings(tmp_path / "other.toml", tmp_path)
