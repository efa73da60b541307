"""The corner view's first step: find the marks of ink in a frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera.design import RANK_SHAPE
from firmware_bridge.camera.images import Array, bare_paper, ink_on, rescale, soften, square
from firmware_bridge.camera.stencils import box_pose, cut

Box = tuple[int, int, int, int]  # x, y, w, h

RANK_BOX = (3, 3, 24, 34)  # where the rank lies in its print
_REACH = 48  # wider than any pip of an index, at the working size
_FAINTEST = 0.1
_MOST_MARKS = 40


@dataclass(frozen=True, slots=True, repr=False)
class Corner:
    """A frame at the working size, upright."""

    colour: Array
    grey: Array
    ink: Array

    @classmethod
    def of(cls, frame: Array, size: int, turns: int) -> "Corner":
        colour = rescale(frame, size / np.sqrt(frame.shape[0] * frame.shape[1]))
        colour = np.ascontiguousarray(np.rot90(colour, turns))
        grey = soften(cv2.extractChannel(colour, 1), 0.8)  # both inks are dark in green
        return cls(colour, grey, ink_on(bare_paper(grey, _REACH), grey))

    def marks(self) -> Iterator[list[Box]]:
        """The marks at one depth of ink after another, since blur joins some and breaks others."""
        small = self.ink[::2, ::2]
        peak = soften(cv2.dilate(small, square(11)), 2)
        peak = cv2.resize(np.maximum(peak, 2 * _FAINTEST), self.ink.shape[::-1])
        for depth in (0.5, 0.7, 0.33):
            inked = (self.ink > depth * peak).view(np.uint8)
            outlines, nesting = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
            boxes = [cv2.boundingRect(o) for i, o in enumerate(outlines) if nesting[0, i, 3] < 0]
            boxes = [box for box in boxes if 9 <= box[3] < 0.8 * len(inked) and box[2] < 3 * box[3]]
            boxes = [(x, y, w, h) for x, y, w, h in boxes if x > 0 and x + w < inked.shape[1]]
            boxes.sort(key=lambda box: -box[3])
            yield [(x, y, w, h) for x, y, w, h in boxes[:_MOST_MARKS]]

    def sight(self, pose: Array) -> Array:
        """1 where ink would show, and 0 in glare around the rank at `pose`."""
        levels = np.sort(cut(self.grey, pose, RANK_SHAPE), axis=None).astype(float)
        dark, paper = levels[len(levels) // 20], levels[len(levels) * 7 // 10]
        excess = max(10, min(0.35 * (paper - dark), 0.6 * (255 - paper)))
        clear = (self.grey <= paper + excess).view(np.uint8)
        clear[[0, -1]] = clear[:, [0, -1]] = 1
        sight = cv2.erode(clear, square(5)).astype(np.float32)
        sight[[0, -1]] = sight[:, [0, -1]] = 0
        return sight


def glyphs(marks: list[Box]) -> list[Box]:
    """Every mark that could be a rank, and every two side by side that could be a 10."""
    tall = sorted(mark for mark in marks if mark[3] >= 14)
    found = list(tall)
    for i, (x, y, w, h) in enumerate(tall):
        for x2, y2, w2, h2 in tall[i + 1 :]:
            level = abs(y2 - y) < 0.2 * h and abs(y2 + h2 - y - h) < 0.2 * h
            if level and -0.2 * h < x2 - x - w < 0.35 * h and w < 1.3 * w2:
                top = min(y, y2)
                found.append((x, top, max(w, x2 + w2 - x), max(y + h, y2 + h2) - top))
    return [box for box in found if 0.15 * box[3] < box[2] < 2 * box[3]]


def rank_pose(box: Box) -> Array:
    return box_pose(box, RANK_BOX)
