"""The pydantic model of the house settings, generated from the fields of `House`."""

from dataclasses import fields
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt, create_model

from controller.rules.house import House
from firmware_bridge.settings import AnyCase, Section


def _strict(kind: Any) -> Any:
    if kind is bool:
        return StrictBool
    if kind is int:
        return Annotated[StrictInt, Field(ge=0)]
    return Annotated[kind, AnyCase]


_settings: dict[str, Any] = {
    each.name: (_strict(each.type), each.default) for each in fields(House)
}
HouseForm = create_model("HouseForm", __base__=Section, **_settings)
