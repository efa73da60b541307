"""A test's settings, which are those of table.toml, and the decks that go with them."""

import random
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from controller.settings.seat_readers import SPOTS
from controller.settings.stakes import FIXED_LIMITS, SPREAD_LIMITS
from controller.settings.table import Settings, load_settings
from firmware_bridge.deck import Deck
from firmware_bridge.defaults import DEFAULT_READER
from firmware_bridge.errors import BadInput
from firmware_bridge.readers.kinds import READER_KINDS
from hw_sim.twins import tagged_deck

Sections = Mapping[str, Any]

DEFAULTS: Sections = {
    "stakes": {"chip": 1, "ante": 1, "small_bet": 4, "big_bet": 8},
    "decks": {"verify": False},
}
DECKS = ("blue", "red")
# house="tda" stands for house={"name": "tda"}
_SHORT = {"house": "name", "shoe": "kind", "lamps": "kind", "seat_readers": "kind"}


def merged(*layers: Sections) -> dict[str, Any]:
    """Merge layers of settings over the defaults. Later layers win, setting by setting."""
    sections: dict[str, Any] = {}
    for layer in DEFAULTS, *layers:
        for name, value in layer.items():
            if name in _SHORT and isinstance(value, str):
                value = {_SHORT[name]: value}
            if name == "seat_readers" and value is True:
                value = {}
            old = sections.get(name)
            if name == "stakes" and isinstance(old, dict) and isinstance(value, dict):
                sections[name] = _without_other_limits(old, value)
            both = isinstance(old, dict) and isinstance(value, dict)
            sections[name] = {**sections[name], **value} if both else value
    return sections


def _without_other_limits(earlier: Sections, later: Sections) -> dict[str, Any]:
    """The earlier stakes, less their limits if the later are of the other kind: fixed or spread."""
    for own, other in (FIXED_LIMITS, SPREAD_LIMITS), (SPREAD_LIMITS, FIXED_LIMITS):
        if later.keys() & own and earlier.keys() & other:
            return {key: n for key, n in earlier.items() if key not in (*other, "bring_in")}
    return dict(earlier)


def checked(sections: Sections, source: str) -> Settings:
    """Load the settings as the controller would. An error names `source`."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.toml")
        try:
            path.write_text(tomli_w.dumps(with_ports(sections)), encoding="utf-8")
            return load_settings(path)
        except (BadInput, TypeError) as error:
            raise BadInput(f"{source}: {error}".replace(f"{path}: ", "")) from None


def with_ports(sections: Sections) -> dict[str, Any]:
    """The sections as table.toml has them, with made-up ports for the simulated seat readers.

    A mark may give True in place of a port. If it names no spot, every spot has a reader.
    """
    written: dict[str, Any] = _with_text_keys(sections)
    readers, shoe = written.pop("seat_readers", False), written.get("shoe", {})
    if not (isinstance(readers, dict) and isinstance(shoe, dict)):
        return written if readers is False else written | {"seat_readers": readers}
    if not readers.keys() & SPOTS:
        readers |= dict.fromkeys(SPOTS, True)
    for key, spot in SPOTS.items():
        if readers.get(key) is True:
            readers[key] = f"9-1.{spot + 1}"  # which passes for a USB path, and for a serial port
        elif readers.get(key) is False:
            del readers[key]
    if (kind := str(shoe.get("kind", DEFAULT_READER)).lower()) in READER_KINDS.names():
        written["shoe"] = {READER_KINDS.load(kind).kind.address: "9-2"} | shoe
    return written | {"seat_readers": readers}


def _with_text_keys(value: Any) -> Any:
    """Turn keys into text, as TOML needs. A test may write a cap by players as {2: 1, 5: 3}."""
    if isinstance(value, Mapping):
        return {str(key): _with_text_keys(each) for key, each in value.items()}
    return [_with_text_keys(each) for each in value] if isinstance(value, list) else value


def make_deck(kind: str, name: str) -> Deck:
    """A deck whose tags suit this reader. The same name gives the same tags."""
    return tagged_deck(kind, name, random.Random(name))
