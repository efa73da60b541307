"""The four suit signs as any deck draws them, roughly.

Comparing a deck with itself cannot show that two whole suits have each other's names. These can.
"""

import math
from collections.abc import Mapping

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, soften
from firmware_bridge.camera.patch import cut, shift, zoom

_SIDE = 32
# The right half of each outline, from top to bottom, in a box 100 wide and 100 high.
_HALVES = {
    "c": "0,0 14,3 22,13 23,25 15,39 32,34 45,41 50,55 45,70 32,77 17,73 5,62 7,85 18,100 0,100",
    "d": "0,0 23,27 50,50 23,73 0,100",
    "h": "0,20 9,5 25,0 41,5 50,23 44,45 20,73 0,100",
    "s": "0,0 17,21 42,43 50,60 44,75 30,81 15,77 5,68 7,87 18,100 0,100",
}


def swapped_suits(indices: Mapping[str, Array]) -> str:
    """Given each suit's typical index, those of one colour that differ the wrong way round."""
    swapped = ""
    for one, other in "cs", "dh":
        pips = [_pip_of(indices[suit]) for suit in (one, other) if suit in indices]
        if len(pips) == 2 and pips[0] is not None and pips[1] is not None:
            seen, plain = pips[0] - pips[1], _plain(one) - _plain(other)
            if np.vdot(seen, plain) < -0.5 * np.linalg.norm(seen) * np.linalg.norm(plain):
                swapped += one + other
    return swapped


def _pip_of(index: Array) -> Array | None:
    """Upright, and filling a square. It is the solid mark, since the ranks average to a haze."""
    count, marks, boxes, middles = cv2.connectedComponentsWithStats((index > 0.6).view(np.uint8))
    if count < 2:
        return None
    pip = int(marks.flat[soften(index * (marks > 0), 3).argmax()])
    x, y = middles[pip] - np.divide(index.shape[::-1], 2)  # this way is down
    side = int(2 * boxes[pip, 2:4].max())
    pose = (
        shift(*middles[pip])
        @ zoom(1, 1, math.degrees(math.atan2(-x, y)))
        @ shift(-side / 2, -side / 2)
    )
    return _squared(cut((marks == pip).astype(np.float32), pose, (side, side)))


def _plain(suit: str) -> Array:
    half = np.array([point.split(",") for point in _HALVES[suit].split()], np.int32)
    drawn = np.zeros((101, 101), np.float32)
    cv2.fillPoly(drawn, [np.vstack([half, half[::-1] * (-1, 1)]) + np.array([50, 0])], 1)
    return _squared(drawn)


def _squared(pip: Array) -> Array:
    x, y, width, height = cv2.boundingRect((pip > 0.4 * pip.max()).view(np.uint8))
    return soften(cv2.resize(pip[y : y + height, x : x + width], (_SIDE, _SIDE)), 1)
