"""A plug-in that cannot be used stops the start, with its name and a remedy."""

import json
import sys

import pytest
from typer.testing import CliRunner

from controller.cli import app
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput
from hw_sim.hardware import SimHardware

STAKES = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"
READERS = {"doorcard.readers": {"Acme": "acme:KIND"}}
GOOD = """
from pydantic import field_validator
from firmware_bridge.readers.kinds import ReaderKind, ReaderSettings

class Settings(ReaderSettings):
    gain: int = 1
    antenna: str = "a"

    @field_validator("antenna")
    def known(cls, name):
        if name == "c":
            raise ValueError("write a or b")
        return {"a": "a", "b": "b"}[name]

KIND = ReaderKind(driver=None, settings=Settings, twin="acme:Settings")
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "table.toml").write_text(STAKES + text)
        return load_settings(tmp_path / "table.toml")

    return load


def refusal(load, text):
    with pytest.raises(BadInput, match=r"table\.toml: ") as caught:
        load(text)
    return str(caught.value)


def test_its_own_settings_join_the_section_in_any_letter_case(install, load):
    install("acme-kit", READERS, acme=GOOD)
    shoe = load('[Shoe]\nKind = " ACME"\nGAIN = 3\nlayout = "Mouth"\nport = "/dev/x"').shoe
    assert (shoe.kind, shoe.gain, shoe.layout, shoe.port) == ("acme", 3, "mouth", "/dev/x")
    assert "gain is not a setting" in refusal(load, "[shoe]\ngain = 3")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("gian = 3", "shoe.gian is not a setting; did you mean gain?"),
        ('gain = "high"', "shoe.gain cannot be 'high'"),
        ('antenna = "c"', "shoe.antenna cannot be 'c'; write a or b"),
        ('antenna = "d"', "could not be checked (KeyError"),
    ],
)
def test_bad_settings(install, load, line, told):
    install("acme-kit", READERS, acme=GOOD)
    message = refusal(load, f'[shoe]\nkind = "acme"\n{line}')
    assert told in message and 'the reader "acme" (acme-kit 2.5)' in message


def test_a_plug_in_cannot_let_unknown_keys_in(install, load):
    lax = GOOD.replace("    gain: int", '    model_config = {"extra": "allow"}\n    gain: int')
    install("acme-kit", READERS, acme=lax)
    assert "refuse" in refusal(load, '[shoe]\nkind = "acme"\ngian = 3')


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def KIND(:", "SyntaxError"),
        ("", "has no attribute 'KIND'"),
        ("raise SystemExit(0)", "SystemExit"),
        ("KIND = 3", "acme:KIND is no ReaderKind"),
        (GOOD.replace("settings=Settings", "settings=dict"), "no subclass of ReaderSettings"),
    ],
)
def test_one_that_fails_to_load(install, load, module, cause):
    install("acme-kit", READERS, acme=module)
    message = refusal(load, '[shoe]\nkind = "acme"')
    assert 'shoe.kind: the reader "acme" failed to load' in message
    assert cause in message and "reinstall acme-kit" in message
    assert load("").shoe.kind == "pn532"  # and it harms no table that does not name it


def test_one_that_is_missing_is_found_once_it_is_installed(install, load):
    assert "choose from 74hct595, ws2812" in refusal(load, '[lamps]\nkind = "neon"')
    assert "write text" in refusal(load, "[lamps]\nkind = 595")
    assert "is not installed; install its package" in refusal(load, '[shoe]\nkind = "acme"')
    install("acme-kit", READERS, acme=GOOD)
    assert load('[shoe]\nkind = "acme"').shoe.gain == 1


def test_no_package_takes_the_place_of_another_s_reader(install, load):
    install("acme-kit", {"doorcard.readers": {"pn532": "acme:KIND"}}, acme=GOOD)
    assert "offered by both acme-kit and doorcard" in refusal(load, "")
    assert "acme" not in sys.modules


def test_a_twin_that_is_none(install):
    install("acme-kit", READERS, acme=GOOD)
    with pytest.raises(BadInput, match=r'The twin of the reader "acme" .* is no SerialChip'):
        SimHardware("acme", print)


def test_the_list_loads_nothing(install):
    install("acme-kit", READERS, acme="raise SystemExit(3)")
    rows = map(json.loads, CliRunner().invoke(app, ["plugins", "--json"]).output.splitlines())
    assert {"group": "readers", "name": "acme", "package": "acme-kit", "version": "2.5"} in rows
