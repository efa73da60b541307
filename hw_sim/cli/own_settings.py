"""`--config FILE`: a room's own settings, on simulated devices."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from controller.settings.table import Settings

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A table's settings file. A flag that is given overrules it.",
    ),
]


def load(config: Path | None) -> "Settings | None":
    from controller.settings.table import load_settings

    return load_settings(config) if config else None


def rig_arguments(settings: "Settings | None", command: typer.Context) -> dict[str, Any]:
    """A Rig's arguments: the file's settings, unless a flag was given or there is no file."""
    from hw_sim.seat_readers import EVERY_SPOT

    table: dict[str, Any] = {}
    if settings:
        table = {"terms": settings.terms, "menu": settings.menu, "name": settings.name}
        table |= {"shoe": settings.shoe, "layout": settings.shoe.layout, "lamps": settings.lamps}
        table |= {"spots": settings.seat_readers}
    for flag in command.params.keys() & {"shoe", "lamps", "layout"}:
        if flag not in table or given(command, flag):
            table[flag] = command.params[flag]
    if settings and given(command, "shoe"):  # the seat readers take the new shoe's kind
        table["spots"] = tuple(settings.seat_readers)
    if command.params.get("seat_readers"):
        table["spots"] = EVERY_SPOT
    return table


def given(command: typer.Context, flag: str) -> bool:
    source = command.get_parameter_source(flag)
    return source is not None and source.name == "COMMANDLINE"
