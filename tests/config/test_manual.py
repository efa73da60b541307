"""The manual, held to table.toml."""

import re
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

from controller.settings.form import Form
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings

DOCS = Path(__file__).parents[2] / "docs"
# Pins 1 to 40 of the header: the GPIO at each, or a dot for power and ground.
HEADER = ". . 2 . 3 . 4 14 . 15 17 18 27 . 22 23 . 24 10 . 9 25 11 8 . 7 0 1 5 . 6 12 13 . 19 16 26 20 . 21"  # noqa: E501


def wiring():
    pins = asdict(load_settings(SHIPPED_SETTINGS).pins) | {"UART TX": 14, "UART RX": 15}
    return sorted(
        (key, str(pin), str(HEADER.split().index(str(pin)) + 1)) for key, pin in pins.items()
    )


def test_the_pin_table():
    page = (DOCS / "building.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"(?m)^\| `?([\w ]+)`? \| (\d+) \| (\d+) \|", page)) == wiring()


def test_the_wiring_diagram():
    labels = "\n".join(e.text or "" for e in ElementTree.parse(DOCS / "images/wiring.svg").iter())
    assert sorted(re.findall(r"(.+)\nGPIO (\d+) · pin (\d+)", labels)) == wiring()


def test_the_reference_has_every_setting_and_no_other():
    documented = set()
    for section in (DOCS / "settings.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        heading = section.split("\n")[0].strip("`[]")
        documented |= {(heading, key) for key in re.findall(r"(?m)^\| `(\w+)` \|", section)}
    assert documented == {("Top level", key) for key in ("version", "name", "language")} | {
        (name, key)
        for name, field in Form.model_fields.items()
        if name != "pins"
        for key in getattr(field.annotation, "model_fields", ())
    }
