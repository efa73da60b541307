"""The camera's words. This module does not import OpenCV, so commands can name them cheaply."""

from dataclasses import dataclass, field
from enum import StrEnum

AGREE = 3  # how many frames must show a card before the shoe believes it
PI_CAMERAS = {"pi": 0, "pi:0": 0, "pi:1": 1}  # the setting shoe.camera, and libcamera's number


class Framing(StrEnum):
    CORNER = "corner"  # a fixed camera sees one index
    FACE = "face"  # the whole card, anywhere in the frame


class Refusal(StrEnum):
    NO_CARD = "no card in view"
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
    """Why enrolment left an image out."""

    text: str
    mislabelled: bool = False  # it shows another card, so no design should be made of this set

    @classmethod
    def looks_like(cls, face: str) -> "Flaw":
        return cls(f"looks like {face}", True)
