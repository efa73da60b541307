import re

import pytest

from controller.settings.editing import with_keys
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput
from firmware_bridge.signals import MUCK

STAKES = "stakes = {chip = 1, ante = 1, small_bet = 4, big_bet = 8}\n"


@pytest.fixture
def load(tmp_path):
    def load(section, before=""):
        (tmp_path / "table.toml").write_text(f"{STAKES}{before}\n[seat_readers]\n{section}")
        return load_settings(tmp_path / "table.toml").seat_readers

    return load


def test_each_spot_gets_its_port_and_the_shoe_s_kind(load):
    readers = load('MUCK = "/dev/b"\n"3" = " /dev/a"', 'shoe.kind = "cr95hf"')
    assert {spot: (each.kind, each.port) for spot, each in readers.items()} == {
        3: ("cr95hf", "/dev/a"),
        MUCK: ("cr95hf", "/dev/b"),
    }
    assert load('kind = "ACR122U"\n8 = "1-1.4"')[8].usb_path == "1-1.4"
    assert load("", 'shoe.kind = "camera"') == {}


@pytest.mark.parametrize(
    ("section", "before", "message"),
    [
        ('kind = "pn532"', "", "[seat_readers] names no port; add one as"),
        ('1 = ""', "", "seat_readers.1 cannot be ''; write a path"),
        ("1 = true", "", "seat_readers.1 cannot be true; write a path"),
        ('9 = "/dev/a"', "", "seat_readers.9 is not a setting; use one of 1 to 8, muck, kind"),
        ('port = "/dev/a"', "", "seat_readers.port is not a setting"),
        ('1 = "/dev/a"\nmuck = "/dev//a"', "", "seat_readers.1 and seat_readers.muck are one port"),
        ('2 = "/dev/ttyAMA0"', "", "shoe.port and seat_readers.2 are one port"),
        ('2 = "/dev/spidev0.0"', 'lamps.kind = "ws2812"', "lamps.port and seat_readers.2 are one"),
        ('1 = "/dev/a"', 'shoe.kind = "camera"', "a camera shoe reads none; remove [seat_readers]"),
        ('kind = "camera"\n1 = "/dev/a"', "", 'seat_readers.kind: the reader "camera" is not'),
        ("kind = 5", "", "seat_readers.kind cannot be 5; write text"),
        ('kind = "cr95hf"\n1 = "/dev/a"', "", "which reads ISO 15693 tags, since the shoe's pn532"),
        ('kind = "acr122u"\n1 = "/dev/a"', "", "seat_readers.1 cannot be '/dev/a'; write its name"),
        ('1 = "1-1.2"', 'shoe.kind = "acr122u"', "shoe.usb_path is missing"),
        ('1 = "1-2"', 'shoe = {kind = "acr122u", usb_path = "1-2"}', "shoe.usb_path and seat_r"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(load, section, before, message):
    with pytest.raises(BadInput, match=rf"table\.toml: .*{re.escape(message)}"):
        load(section, before)


def test_one_port_is_found_twice_through_a_link(load, tmp_path):
    (tmp_path / "by-path").symlink_to("/dev/ttyUSB3")
    with pytest.raises(BadInput, match=r"seat_readers\.4 and seat_readers\.5 are one port"):
        load(f'4 = "/dev/ttyUSB3"\n5 = "{tmp_path}/by-path"')


def test_editing_keeps_comments_and_other_sections():
    text = '[a]\n1 = "x"\n[ B ] # ours\n"1" = "y"\nMuck="z"\nkind = "k"\n# next\n[[c]]\n1 = "x"\n'
    assert with_keys(text, "b", {"1": "new", "muck": None}) == (
        '[a]\n1 = "x"\n[ B ] # ours\n1 = "new"\nkind = "k"\n# next\n[[c]]\n1 = "x"\n'
    )
