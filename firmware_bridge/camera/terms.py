"""The camera's words. This module does not import OpenCV, so commands can name them cheaply."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

AGREE = 3  # how many frames must show a card before the shoe believes it
PI_CAMERAS = {"pi": 0, "pi:0": 0, "pi:1": 1}  # the setting shoe.camera, and libcamera's number
AIM_AGAIN = (
    "A card is read only by its index, since glare on a pip could make it a lower card. Aim the "
    "camera at a corner, so that both the rank and the small pip show, and enrol the deck again."
)


class Framing(StrEnum):
    CORNER = "corner"  # a fixed camera sees one index
    FACE = "face"  # the whole card, anywhere in the frame


class Refusal(StrEnum):
    NO_CARD = "no card in view"
    NO_INDEX = "no index in view"
    SEVERAL = "more than one card in view"
    UNLIKE = "unlike every enrolled card"
    UNSURE = "too unclear to tell from another card"
    COLOUR = "the ink's colour does not fit the suit"
    SHAPE = "the image is too small or too narrow"


@dataclass(frozen=True, slots=True)
class Reading:
    """What one frame shows: a face, or why not."""

    face: str | None = field(default=None, repr=False)
    refusal: Refusal | None = None


@dataclass(frozen=True, slots=True)
class Flaw:
    """Why enrolment left an image out. Only one that is surely mislabelled stops the design."""

    text: str
    kind: Literal["unusable", "in doubt", "mislabelled"] = "unusable"

    @property
    def mislabelled(self) -> bool:
        return self.kind == "mislabelled"
