"""A test's settings, which are those of table.toml, and the decks that go with them."""

import random
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from controller.settings.stakes import FIXED_LIMITS, SPREAD_LIMITS
from controller.settings.table import Settings, load_settings
from firmware_bridge.deck import Deck
from firmware_bridge.errors import BadInput
from hw_sim.twins import tagged_deck

Sections = Mapping[str, Any]

DEFAULTS: Sections = {
    "stakes": {"chip": 1, "ante": 1, "small_bet": 4, "big_bet": 8},
    "decks": {"verify": False},
}
DECKS = ("blue", "red")
# house="tda" stands for house={"name": "tda"}
_SHORT = {"house": "name", "shoe": "kind", "lamps": "kind"}


def merged(*layers: Sections) -> dict[str, Any]:
    """Merge layers of settings over the defaults. Later layers win, setting by setting."""
    sections: dict[str, Any] = {}
    for layer in DEFAULTS, *layers:
        for name, value in layer.items():
            if name in _SHORT and isinstance(value, str):
                value = {_SHORT[name]: value}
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
            path.write_text(tomli_w.dumps(_with_text_keys(sections)), encoding="utf-8")
            return load_settings(path)
        except (BadInput, TypeError) as error:
            raise BadInput(f"{source}: {error}".replace(f"{path}: ", "")) from None


def _with_text_keys(value: Any) -> Any:
    """Turn keys into text, as TOML needs. A test may write a cap by players as {2: 1, 5: 3}."""
    if isinstance(value, Mapping):
        return {str(key): _with_text_keys(each) for key, each in value.items()}
    return [_with_text_keys(each) for each in value] if isinstance(value, list) else value


def make_deck(kind: str, name: str) -> Deck:
    """A deck whose tags suit this reader. The same name gives the same tags."""
    return tagged_deck(kind, name, random.Random(name))
