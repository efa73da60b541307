"""The manual, held to table.toml, the commands and its own links."""

import re
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

import controller.cli
import hw_sim.cli
from controller.settings.form import Form
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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


def parsed(page):
    """The page's blocks, and then the links, code spans and words inside them."""
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return blocks + [token for block in blocks for token in block.children or ()]


def anchors(page):
    headings = [b.content for a, b in pairwise(parsed(page)) if a.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_every_link_leads_somewhere(page):
    for token in parsed(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def code_lines(page):
    code = [token.content for token in parsed(page) if token.type in ("fence", "code_inline")]
    return [line.partition(" # ")[0].strip() for text in code for line in text.splitlines()]


@every_page
def test_every_command_and_its_options_exist(page):
    programs = {
        "doorcard": get_command(controller.cli.app),
        "doorcard-sim": get_command(hw_sim.cli.app),
    }
    # The manual also names a command without its program, as in `room verify`.
    commands = programs["doorcard-sim"].commands | programs["doorcard"].commands | programs
    for line in code_lines(page):
        name, *words = line.removeprefix("$ ").split() or [""]
        if command := commands.get(name):
            while hasattr(command, "commands") and words and words[0][0].isalpha():
                assert words[0] in command.commands, line
                command = command.commands[words.pop(0)]
            options = {option for parameter in command.params for option in parameter.opts}
            assert set(re.findall(r"--[\w-]+", line)) <= options, line


@every_page
def test_every_make_target_and_module_exists(page):
    targets = re.findall(r"(?m)^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"))
    code = "\n".join(code_lines(page))
    assert set(re.findall(r"\bmake (\w+)", code)) <= set(targets)
    for module in re.findall(r"python -m ([\w.]+)", code):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists(), module
