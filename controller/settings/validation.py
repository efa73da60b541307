"""Validates settings against a pydantic model, with errors that name the key and a remedy."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from controller.files.toml import shown, shown_key
from firmware_bridge.errors import BadInput
from firmware_bridge.settings import Section

MAX_ERRORS_SHOWN = 10

_REMEDIES = {
    "int_type": "write a whole number, without quotes",
    "float_type": "write a number, without quotes",
    "bool_type": "write true or false, without quotes",
    "string_type": "write text, in quotes",
    "greater_than_equal": "write {ge} or more",
    "less_than_equal": "write {le} or less",
    "value_error": "{error}",
    "model_type": "it is a section: write it as a line [{key}], with its settings below",
    "dict_type": "it is a section: write it as a line [{key}], with its settings below",
}

FormT = TypeVar("FormT", bound=Section)


def validated(form: type[FormT], written: Mapping[str, Any], noun: str = "setting") -> FormT:
    """Raises BadInput, with a line for each fault. `noun` is what the form's keys are called."""
    try:
        return form.model_validate(written)
    except ValidationError as invalid:
        faults = invalid.errors()[:MAX_ERRORS_SHOWN]
        raise BadInput("\n".join(_explain(fault, form, noun) for fault in faults)) from None


def _explain(fault: ErrorDetails, form: type[Section], noun: str) -> str:
    *sections, key = (shown_key(str(part)) for part in fault["loc"])
    name = ".".join([*sections, key])
    context = fault.get("ctx", {})
    match fault["type"]:
        case "missing" if sections:
            return f"{name} is missing; add it under [{sections[0]}]"
        case "missing":
            return f"{name} is missing; add [{key}]"
        case "extra_forbidden":
            return f"{name} is not a {noun}; {_instead_of(key, sections, form)}"
        case "value_error" if isinstance(fault["input"], dict):
            return f"{name}: {context['error']}"  # the value is a whole table, so it is not quoted
        case "literal_error":
            remedy = "write " + context["expected"].replace("'", '"')
        case kind:
            remedy = _REMEDIES.get(kind, "{msg}").format(key=key, msg=fault["msg"], **context)
    return f"{name} cannot be {shown(fault['input'])}; {remedy}"


def _instead_of(key: str, sections: list[str], form: type[Section]) -> str:
    keys_of = {
        name: list(field.annotation.model_fields)
        for name, field in form.model_fields.items()
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section)
    }
    homes = [f"[{name}]" for name, keys in keys_of.items() if key in keys]
    if homes:
        return f"move it under {' or '.join(homes)}"
    known = (
        keys_of[sections[0]] if sections else [f.alias or n for n, f in form.model_fields.items()]
    )
    if near := get_close_matches(key, known, n=1, cutoff=0.75):
        return f"did you mean {near[0]}?"
    return f"use one of {', '.join(known)}"
