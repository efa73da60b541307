"""The four suit signs as any deck draws them, roughly.

Enrolment finds the pip by them, and they stand in for the suits that a design lacks.
"""

from functools import cache

import cv2
import numpy as np

from firmware_bridge.camera.design import PIP_SHAPE
from firmware_bridge.camera.images import Array, soften

PIP_BOX = (3, 3, 20, 24)  # where the pip lies in its print: x, y, w, h

# The right half of each outline, from top to bottom, in a box 100 wide and 100 high.
_HALVES = {
    "c": "0,0 14,3 22,13 23,25 15,39 32,34 45,41 50,55 45,70 32,77 17,73 5,62 7,85 18,100 0,100",
    "d": "0,0 23,27 50,50 23,73 0,100",
    "h": "0,20 9,5 25,0 41,5 50,23 44,45 20,73 0,100",
    "s": "0,0 17,21 42,43 50,60 44,75 30,81 15,77 5,68 7,87 18,100 0,100",
}


@cache
def plain_pip(suit: str) -> Array:
    half = np.array([point.split(",") for point in _HALVES[suit].split()], float)
    outline = (np.vstack([half, half[::-1] * (-1, 1)]) + np.array([50, 0])) / 100
    large = np.zeros((PIP_SHAPE[0] * 8, PIP_SHAPE[1] * 8), np.float32)
    cv2.fillPoly(large, [np.rint((outline * PIP_BOX[2:] + PIP_BOX[:2]) * 8).astype(np.int32)], 1)
    return soften(cv2.resize(large, PIP_SHAPE[::-1], interpolation=cv2.INTER_AREA), 0.8)
