"""Flags that the simulator's commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Shoe(StrEnum):
    pn532 = "pn532"
    acr122u = "acr122u"
    cr95hf = "cr95hf"
    camera = "camera"


class Layout(StrEnum):
    pull = "pull"
    mouth = "mouth"


ShoeOption = Annotated[Shoe, typer.Option(case_sensitive=False, help="The kind of shoe.")]
LayoutOption = Annotated[
    Layout,
    typer.Option(
        case_sensitive=False,
        help="Whether a card is read only while it is pulled, or already at the mouth.",
    ),
]
