"""A card design: what enrolment learnt of one deck's artwork, and its file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import cv2
import numpy as np

from firmware_bridge.camera import quads
from firmware_bridge.camera.design_v1 import upgraded
from firmware_bridge.camera.images import Array, opened_image, require, stored_image
from firmware_bridge.camera.outline import CARD_SHAPE
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.files import replacing

FORMAT = "doorcard card design"
VERSION = 2
MOST_BYTES = 20_000_000

_MOST_SIDE, _MOST_PRINTS = 400, 520

# A "part" has no index. Enrolment makes none, and one that was stored opens but reads no card.
Shows = Literal["index", "card", "part"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Print:
    """What a card shows, as ink from 0 to 1."""

    face: str
    ink: Array
    redness: float | None  # None if it is not known


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Aspect:
    """How the camera sees cards."""

    window: Array  # 1 at the pixels of a print that count
    shows: Shows
    usual: Array | None  # a print's pose in a frame of side 1. None: find each card's outline
    sheen: float = 0.0  # a hot spot may be lighter than the paper around by this share
    alone: bool = False  # nothing lies about a whole card, so that a second one would show

    @property
    def either_way(self) -> bool:
        """A whole card may come turned half round."""
        return self.shows == "card"

    def corners(self, pose: Array) -> Array:
        """Those of a whole card. A print that was not cut by its outline lacks its margin."""
        box = quads.box(self.window.shape)
        box += (box - box.mean(axis=0)) * (0 if self.usual is None else 0.06)
        return cv2.perspectiveTransform(box[None], pose).reshape(4, 2)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Design:
    aspect: Aspect
    prints: tuple[Print, ...]  # a card that looked different in its frames has several
    scatter: float  # the usual error of one frame of a card, fitted to another
    closest: float  # by how much the two cards that are most alike differ

    @property
    def faces(self) -> tuple[str, ...]:
        known = {each.face for each in self.prints}
        return tuple(face for face in FACES if face in known)

    @property
    def missing(self) -> tuple[str, ...]:
        known = self.faces
        return tuple(face for face in FACES if face not in known)


def save_design(design: Design, path: Path) -> None:
    """Replace the file in one step, so that a power cut leaves the old design or the new."""
    record = {"format": FORMAT, "version": VERSION, **_record(design)}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{path}: the design cannot be saved: {error.strerror}") from None


def load_design(path: Path) -> Design:
    remedy = "Make one with `doorcard camera enrol`."
    try:
        if path.stat().st_size > MOST_BYTES or not path.is_file():
            raise ValueError
        record = json.loads(path.read_text(encoding="utf-8-sig"))
        if record["format"] != FORMAT:
            raise ValueError
        version = int(record["version"])
        if 1 <= version <= VERSION:
            return _design(upgraded(record) if version == 1 else record)
    except OSError as error:
        raise BadInput(f"{path}: no card design: {error.strerror}. {remedy}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, BadInput):
        raise BadInput(f"{path} is not a card design, or is damaged. {remedy}") from None
    raise BadInput(
        f"{path} is a card design of version {version}, and this Doorcard reads up to "
        f"{VERSION}. Update Doorcard, or enrol the deck again."
    )


def _record(design: Design) -> dict[str, Any]:
    aspect = design.aspect
    return {
        "window": stored_image(aspect.window),
        "shows": aspect.shows,
        "usual": None if aspect.usual is None else aspect.usual[:2, :2].ravel().round(7).tolist(),
        "sheen": round(aspect.sheen, 3),
        "alone": aspect.alone,
        "scatter": round(design.scatter, 5),
        "closest": round(design.closest, 3),
        "prints": [
            {
                "face": each.face,
                "png": stored_image(each.ink),
                "redness": each.redness and round(each.redness, 3),
            }
            for each in design.prints
        ],
    }


def _design(record: dict[str, Any]) -> Design:
    window = (opened_image(record["window"]) > 0.5).view(np.uint8)
    require(8 <= min(window.shape) <= max(window.shape) <= _MOST_SIDE and window.sum() >= 100)
    require(0 < len(record["prints"]) <= _MOST_PRINTS and 0 <= record["scatter"] <= 0.05)
    require(0 <= record["sheen"] <= 10 and record["alone"] in (True, False))
    require(record["shows"] in get_args(Shows) and 0 <= record["closest"] <= 10)
    prints = []
    for each in record["prints"]:
        ink, redness = opened_image(each["png"], window.shape), each["redness"]
        require(each["face"] in FACES and (redness is None or 0 <= redness <= 1))
        prints.append(Print(each["face"], ink, redness))
    usual = None
    if record["usual"] is None:
        require(window.shape == CARD_SHAPE)
    else:
        usual = np.eye(3)
        usual[:2, :2] = np.reshape(record["usual"], (2, 2))
        require(np.isfinite(usual).all())
        require(all(2e-4 < size < 0.1 for size in np.linalg.svd(usual[:2, :2])[1]))
    aspect = Aspect(window, record["shows"], usual, record["sheen"], record["alone"])
    return Design(aspect, tuple(prints), record["scatter"], record["closest"])
