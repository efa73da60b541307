"""Bring a design of version 1 up to version 2.

It held each whole card or, for a corner view, each rank and each pip apart.
"""

from typing import Any

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, opened_image, require, square, stored_image
from firmware_bridge.camera.outline import CARD_SHAPE, on_card
from firmware_bridge.camera.patch import cut, shift, zoom
from firmware_bridge.camera.samples import hull
from firmware_bridge.camera.terms import Framing

_RANK_SHAPE, _PIP_SHAPE, _CARD_SHAPE = (40, 30), (30, 26), (196, 140)
_RANK_SCALE = 48 / 34  # a rank was 34 pixels high in its print, and 48 in a frame of side `size`
_UPRIGHT = (
    1.1  # an index that is not stretched is this much steeper across, for its upright strokes
)
_INDEX_SHAPE = (115, 80)  # room for any index
_PIP_FOOT, _INDEX_FOOT = shift(13, 30), shift(-40, -110)  # the one is laid on the other


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    require(0 < len(record["faces"]) <= 52)
    parts = _cards(record) if Framing(record["view"]) is Framing.FACE else _indices(record)
    return {**parts, "scatter": 0.002, "closest": 1, "sheen": 0, "alone": False}


def _cards(record: dict[str, Any]) -> dict[str, Any]:
    prints = []
    for face in record["faces"]:
        old = record["prints"][face]
        ink = opened_image(old["png"], _CARD_SHAPE)
        ink = cv2.resize(ink, CARD_SHAPE[::-1], interpolation=cv2.INTER_AREA)
        redness = None if face[0] in "JQK" else old["redness"]  # a court's was of its index alone
        prints.append({"face": face, "png": stored_image(ink), "redness": redness})
    return {"window": stored_image(on_card()), "shows": "card", "usual": None, "prints": prints}


def _indices(record: dict[str, Any]) -> dict[str, Any]:
    """Each rank was stretched to fill its print. The pose of its pip tells by how much."""
    old, size, turns = record["prints"], int(record["size"]), int(record["turns"])
    require(64 <= size <= 1024 and 0 <= turns < 4)
    pips = {
        face[0]: np.reshape([*old[face[0]]["pip"], 0, 0, 1], (3, 3)) for face in record["faces"]
    }
    require(all(abs(pose).max() < 1000 for pose in pips.values()))
    height = float(np.median([pose[1, 1] for pose in pips.values()]))  # of a pip, against a rank
    require(0.2 < height < 3)

    def drawn(breadth: float) -> Array:
        pose = _PIP_FOOT @ zoom(1 / height / breadth, 1 / height) @ _INDEX_FOOT
        parts = {
            n: cut(opened_image(old[n]["png"], _RANK_SHAPE), pips[n] @ pose, _INDEX_SHAPE)
            for n in pips
        }
        for suit in {face[1] for face in record["faces"]}:
            parts[suit] = cut(opened_image(old[suit]["png"], _PIP_SHAPE), pose, _INDEX_SHAPE)
        return np.array([np.maximum(parts[rank], parts[suit]) for rank, suit in record["faces"]])

    # The pips were stretched too. But a lens blurs all ways alike, so steepness tells by how much.
    down, across = (
        (slope**4).sum() / ((slope**2).sum() + 1) for slope in np.gradient(drawn(1), axis=(1, 2))
    )
    inks = drawn(float(np.clip(np.sqrt(across / (down + 1e-6)) / _UPRIGHT, 0.6, 1.4)))
    window = cv2.dilate(hull((inks > 0.5).mean(axis=0) > 0.05), square(7))
    x, y, w, h = cv2.boundingRect(window)
    window, *upright = (np.rot90(each[y : y + h, x : x + w], -turns) for each in (window, *inks))
    prints = [
        {"face": face, "png": stored_image(ink), "redness": old[face[1]]["redness"]}
        for face, ink in zip(record["faces"], upright, strict=True)
    ]
    usual = [_RANK_SCALE / size, 0, 0, _RANK_SCALE / size]
    return {"window": stored_image(window), "shows": "index", "usual": usual, "prints": prints}
