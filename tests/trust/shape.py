"""The stored shape of every fact: `python -m tests.trust.shape > tests/fixtures/shape.txt`.

Once a format is released, a fact may be added to that file, a value, or a field with a default. Any
other change makes old journals mean something else, and needs a new version.
"""

import dataclasses
import inspect
import json
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from controller.journal import schema, stored

REQUIRED = inspect.Parameter.empty
MODELS = stored.Model.__subclasses__()


def fields(kind):
    """The name, type and default of each field of a dataclass, a named tuple or a model."""
    if issubclass(kind, BaseModel):
        return [
            (name, field.annotation, REQUIRED if field.is_required() else field.default)
            for name, field in kind.model_fields.items()
        ]
    hints, parameters = get_type_hints(kind), inspect.signature(kind).parameters
    return [(name, hints[name], parameter.default) for name, parameter in parameters.items()]


def has_fields(hint):
    if not isinstance(hint, type):
        return False
    return dataclasses.is_dataclass(hint) or issubclass(hint, BaseModel | tuple)


def spelt(hint):
    """As JSON has it, with no name of a class. A model is spelt out once, at the end."""
    if hint in MODELS:
        return f"<{hint.__name__.lower()}>"
    parts = get_args(hint)
    if get_origin(hint) is Literal:
        return " | ".join(sorted(map(json.dumps, parts)))
    if get_origin(hint) in (Union, UnionType):
        return " | ".join(map(spelt, parts))
    if get_origin(hint) is dict:
        return f"{{({spelt(parts[0])}): {spelt(parts[1])}}}"
    if get_origin(hint) is list or Ellipsis in parts:
        return f"[{spelt(parts[0])}, ...]"
    if get_origin(hint) is tuple:
        return f"[{', '.join(map(spelt, parts))}]"
    if has_fields(hint):
        inside = ", ".join(line(*field) for field in fields(hint))
        return f"[{inside}]" if issubclass(hint, tuple) else f"{{{inside}}}"
    return {int: "int", str: "text", bool: "bool", NoneType: "null"}[hint]


def line(name, hint, default):
    given = "" if default is REQUIRED else f" = {json.dumps(default, default=dict)}"
    return f"{name}: {spelt(hint)}{given}"


def shape():
    lines = [f"format {schema.VERSION}"]
    for name, kind in sorted(schema.FACTS.items()):
        lines.append(name)
        for field, hint, default in fields(kind):
            lines.append(f"  {line(field, schema.MODELS.get(field, hint), default)}")
    for model in sorted(MODELS, key=spelt):
        lines += [spelt(model), *(f"  {line(*field)}" for field in fields(model))]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(shape(), end="")
