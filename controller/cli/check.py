"""`doorcard check`: judge PHH hand histories by the rules."""

import gc
from typing import Annotated

import typer

from controller.cli.common import Json

Files = Annotated[list[str], typer.Argument(help="Hand histories, .phh or .phhs.")]
HouseName = Annotated[
    str,
    typer.Option(
        "--house",
        metavar="NAME_OR_FILE",
        help="default, roberts, tda, wsop-live or a house file. A hand's own _house comes on top.",
    ),
]


def check(files: Files, house: HouseName = "default", as_json: Json = False) -> None:
    """Judge PHH hands by the rules alone."""
    from controller.phh.verdicts import report, verdicts
    from controller.settings.houses import load_house

    gc.freeze()  # otherwise every garbage collection scans all the imported modules
    found = verdicts(files, load_house(house))
    raise typer.Exit(report(found, as_json))
