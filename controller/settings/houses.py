"""Loads house rules: a shipped house by its name, or a room's own from a file."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from controller.files.toml import shown
from controller.rules.house import House
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.tomlfile import faults_in, read_toml
from firmware_bridge.errors import BadInput

_SHIPPED = SHIPPED_FILES / "houses"


def house_names() -> list[str]:
    return ["default", *sorted(file.stem for file in _SHIPPED.glob("*.toml"))]


def load_house(name_or_file: str, folder: Path = Path()) -> House:
    """A named house, or the one in a file, whose relative path starts from `folder`."""
    name = name_or_file.strip().lower()
    if name == "default":
        return House()
    path = _SHIPPED / f"{name}.toml" if name in house_names() else folder / name_or_file
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        raise BadInput(
            f"There is no house {name_or_file[:200]!r}; "
            f"name one of {', '.join(house_names())}, or a file of house settings"
        )
    if path.stat().st_size == 0:  # a failed copy must not be taken for the default house
        raise BadInput(f'{path}: the file is empty; write its settings, or name = "default"')
    settings = read_toml(path)
    if isinstance(section := settings.get("house"), dict):  # the file may use table.toml's layout
        if stray := settings.keys() & asdict(House()).keys():
            raise BadInput(f"{path}: {min(stray)} stands above [house]; move it below")
        settings = section
    base = settings.pop("name", "default")
    with faults_in(f"{path}: "):
        if not isinstance(base, str) or base.strip().lower() not in house_names():
            raise BadInput(f"name cannot be {shown(base)}; write one of {', '.join(house_names())}")
        return with_settings(load_house(base), settings)


def with_settings(house: House, settings: dict[str, Any]) -> House:
    """A copy of `house` with these settings, as a person wrote them, checked and applied."""
    if not settings:
        return house
    # Loading pydantic doubles the time that `doorcard check` takes to start.
    from controller.settings.house_form import HouseForm
    from controller.settings.validation import validated

    form = validated(HouseForm, settings, "house setting")
    return replace(house, **form.model_dump(exclude_unset=True))
