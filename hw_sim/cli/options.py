"""Flags that the simulator's commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Layout(StrEnum):
    pull = "pull"
    mouth = "mouth"


ShoeOption = Annotated[
    str,
    typer.Option(
        parser=str.lower,
        metavar="KIND",
        help="camera, or a reader that `doorcard plugins` lists.",
    ),
]
LampsOption = Annotated[
    str,
    typer.Option(
        parser=str.lower, metavar="KIND", help="A lamp driver that `doorcard plugins` lists."
    ),
]
LayoutOption = Annotated[
    Layout,
    typer.Option(
        case_sensitive=False,
        help="Whether a card is read only while it is pulled, or already at the mouth.",
    ),
]
