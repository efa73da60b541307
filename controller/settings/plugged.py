"""Validates the sections [shoe] and [lamps], whose keys depend on the plug-ins that they name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from pydantic import create_model

from controller.settings.tomlfile import faults_in
from controller.settings.validation import validated
from firmware_bridge.defaults import DEFAULT_LAMPS, DEFAULT_READER
from firmware_bridge.errors import BadInput
from firmware_bridge.lamps.kinds import LAMP_KINDS
from firmware_bridge.plugins import Plugin
from firmware_bridge.readers.kinds import READER_KINDS
from firmware_bridge.settings import Section

FormT = TypeVar("FormT", bound=Section)


def validated_with_plugins(
    form: type[FormT], written: Mapping[str, Any], noun: str = "setting"
) -> FormT:
    """As `validated`, with the plug-ins' own keys added to the form's [shoe] and [lamps]."""
    plugins: dict[str, Plugin[Any]] = {}
    if (reader := _kind(written, "shoe", DEFAULT_READER)) != "camera":
        with faults_in("shoe.kind: "):
            plugins["shoe"] = READER_KINDS.load(reader, also=("camera",))
    with faults_in("lamps.kind: "):
        plugins["lamps"] = LAMP_KINDS.load(_kind(written, "lamps", DEFAULT_LAMPS))
    try:
        with checks_of(*plugins.values()):
            whole: type[FormT] = _extended(form, *plugins.items())
            return validated(whole, {name: {} for name in plugins} | dict(written), noun)
    except BadInput as error:
        lines = (_attributed(line, form, plugins) for line in str(error).split("\n"))
        raise BadInput("\n".join(lines)) from None


@contextmanager
def checks_of(*plugins: Plugin[Any]) -> Iterator[None]:
    """A plug-in's own check of its settings may raise anything. This raises only BadInput."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        names = " or ".join(map(str, plugins))
        raise BadInput(
            f"the settings of {names} could not be checked ({type(error).__name__}: {error}); "
            "check them against its manual, or report this to its makers"
        ) from None


def _kind(written: Mapping[str, Any], section: str, default: str) -> str:
    """A section's `kind`. One that is not text gives the default, and fails validation later."""
    keys = written.get(section)
    kind = keys.get("kind") if isinstance(keys, dict) else None
    return kind.strip().lower() if isinstance(kind, str) else default


@cache
def _extended(form: type[FormT], *plugins: tuple[str, Plugin[Any]]) -> type[FormT]:
    sections: dict[str, Any] = {}
    for name, plugin in plugins:
        common, own = _section(form, name), plugin.kind.settings
        if issubclass(own, common):
            sections[name] = own, ...
        elif not issubclass(common, own):
            sections[name] = create_model(common.__name__, __base__=(common, own)), ...
    return create_model(form.__name__, __base__=form, **sections) if sections else form


def _section(form: type[Section], name: str) -> Any:
    return form.model_fields[name].annotation


def _attributed(fault: str, form: type[Section], plugins: Mapping[str, Plugin[Any]]) -> str:
    """Add the plug-in's name to an error message, unless the key is common to every plug-in."""
    section, _, key = fault.split(" ")[0].rstrip(":").partition(".")
    if section in plugins and key not in _section(form, section).model_fields:
        return f"{fault}. That is for {plugins[section]}"
    return fault
