"""The base class and field types of the devices' settings."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Section(BaseModel):
    """A section of a settings file. A key that it does not have is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def check_form(form: type, base: type[Section]) -> None:
    """Check a plug-in's settings class. An error here stops the plug-in from loading."""
    if not issubclass(form, base):
        raise TypeError(f"its settings are no subclass of {base.__name__}")
    if form.model_config.get("extra") != "forbid":
        raise TypeError("its settings must refuse the keys that they lack")


def checked_path(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("write a path, in quotes")
    return value.strip()


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
DevicePath = Annotated[str, BeforeValidator(checked_path)]
