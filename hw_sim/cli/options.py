"""Flags that the simulator's commands share."""

from typing import Annotated

import typer

from firmware_bridge.shoe.verdict import Layout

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
SeatReadersOption = Annotated[
    bool, typer.Option("--seat-readers", help="Put a reader at each seat and at the muck.")
]
LayoutOption = Annotated[
    Layout,
    typer.Option(
        case_sensitive=False,
        help="Whether a card is read only while it is pulled, or already at the mouth.",
    ),
]
