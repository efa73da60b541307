"""A card design: what enrolment learnt of one deck's artwork, and its file."""

import base64
import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, decode
from firmware_bridge.camera.terms import Framing
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES, RANKS, SUITS

FORMAT = "doorcard card design"
VERSION = 1
MOST_BYTES = 20_000_000

# The sizes of prints, as rows and columns. They are part of the format.
RANK_SHAPE = (40, 30)
PIP_SHAPE = (30, 26)
CARD_SHAPE = (196, 140)


@dataclass(frozen=True, slots=True, eq=False)
class Print:
    """A rank, a pip or a whole card, as ink from 0 to 1."""

    ink: Array = field(repr=False)
    redness: float = 0.0
    pip: tuple[float, ...] = ()  # of a rank: the pose of its pip, in the rank's pixels


@dataclass(frozen=True, slots=True, eq=False)
class Design:
    view: Framing
    faces: tuple[str, ...]
    prints: Mapping[str, Print] = field(repr=False)  # by rank and by suit, or by face
    size: int = 224  # corner view: frames are scaled to the area of a square of this side
    turns: int = 0  # corner view: the quarter turns that bring the index upright
    index: "Design | None" = None  # face view: the same deck as a corner view would learn it

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(face for face in FACES if face not in self.faces)


def save_design(design: Design, path: Path) -> None:
    """Replace the file in one step, so that a power cut leaves the old design or the new."""
    record = {"format": FORMAT, "version": VERSION, **_record(design)}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "design")
            with draft.open("w", encoding="utf-8") as file:
                print(json.dumps(record, indent=1), file=file, flush=True)
                os.fsync(file.fileno())
            draft.replace(path)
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
        if version == VERSION:
            return _design(record)
    except OSError as error:
        raise BadInput(f"{path}: no card design: {error.strerror}. {remedy}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, BadInput):
        raise BadInput(f"{path} is not a card design, or is damaged. {remedy}") from None
    raise BadInput(
        f"{path} is a card design of version {version}, and this Doorcard reads version {VERSION}. "
        "Update Doorcard, or enrol the deck again."
    )


def _record(design: Design) -> dict[str, Any]:
    return {
        "view": design.view,
        "faces": design.faces,
        "size": design.size,
        "turns": design.turns,
        "prints": {name: _stored(each) for name, each in design.prints.items()},
        "index": design.index and _record(design.index),
    }


def _stored(each: Print) -> dict[str, Any]:
    _, png = cv2.imencode(".png", np.rint(np.clip(each.ink, 0, 1) * 255).astype(np.uint8))
    return {
        "png": base64.b64encode(png.tobytes()).decode(),
        "redness": round(each.redness, 3),
        "pip": [round(number, 4) for number in each.pip],
    }


def _design(record: dict[str, Any]) -> Design:
    view, size, turns = Framing(record["view"]), int(record["size"]), int(record["turns"])
    faces = tuple(face for face in FACES if face in record["faces"])
    if not 0 < len(faces) == len(record["faces"]) or not 64 <= size <= 1024 or not 0 <= turns < 4:
        raise ValueError
    names = faces if view is Framing.FACE else [n for n in RANKS + SUITS if n in "".join(faces)]
    prints = {name: _print(name, record["prints"][name]) for name in names}
    index = _design({**record["index"], "view": Framing.CORNER}) if record["index"] else None
    return Design(view, faces, prints, size, turns, index)


def _print(name: str, record: dict[str, Any]) -> Print:
    ink = decode(base64.b64decode(record["png"], validate=True), cv2.IMREAD_GRAYSCALE)
    redness, pip = float(record["redness"]), tuple(map(float, record["pip"]))
    shape = CARD_SHAPE if name in FACES else PIP_SHAPE if name in SUITS else RANK_SHAPE
    if ink.shape != shape or len(pip) != (6 if shape == RANK_SHAPE else 0):
        raise ValueError
    if not all(abs(number) < 1000 for number in (redness, *pip)):
        raise ValueError
    return Print(ink.astype(np.float32) / 255, redness, pip)
