"""The corner view's first step: find the marks of ink in a frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, bare_paper, ink_on, rescale, soften, square
from firmware_bridge.camera.stencils import box_pose, chain, cut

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
    paper: Array
    ink: Array

    @classmethod
    def of(cls, frame: Array, size: int, turns: int) -> "Corner":
        colour = rescale(frame, size / np.sqrt(frame.shape[0] * frame.shape[1]))
        colour = np.ascontiguousarray(np.rot90(colour, turns))
        grey = soften(cv2.extractChannel(colour, 1), 0.8)  # both inks are dark in green
        paper = bare_paper(grey, _REACH)
        lit = paper > paper[::4, ::4].max() // 6  # in the dark, noise would pass for ink
        return cls(colour, grey, paper, ink_on(paper, grey) * lit)

    def turned(self, degrees: float) -> "Corner":
        """What comes in from beyond the frame is white, so that like glare it counts as unseen."""
        height, width = self.ink.shape
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        layers = (self.colour, 0), (self.grey, 255), (self.paper, 0), (self.ink, 0)
        return Corner(
            *(cv2.warpAffine(x, turn, (width, height), borderValue=(v,)) for x, v in layers)
        )

    def marks(self) -> Iterator[list[Box]]:
        """The marks at one depth of ink after another, since blur joins some and breaks others."""
        small = self.ink[::2, ::2]
        if small.max() < 1.5 * _FAINTEST:
            return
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

    def clear(self, pose: Array, shape: tuple[int, int]) -> Array:
        """1 where ink would show, and 0 in glare, judged by the paper under a print at `pose`."""
        inside = cut(self.paper, pose, shape)
        papers, greys = (
            np.sort(inside[inside > 0]),
            np.sort(cut(self.grey, pose, shape)[inside > 0]),
        )
        if not len(papers):
            return np.zeros_like(self.ink)
        paper, dark = float(papers[len(papers) // 4]), float(greys[len(greys) // 20])
        excess = max(8, min(max(0.3 * (paper - dark), 0.12 * paper), 0.6 * (255 - paper)))
        clear = (self.grey <= paper + excess).view(np.uint8)
        return cv2.erode(clear, square(5)).astype(np.float32)


def sight_at(clear: Array, pose: Array, shape: tuple[int, int]) -> Array | None:
    """`clear`, or None, which is quicker to fit with, if nothing near `pose` is hidden."""
    wide = chain(pose, np.array([[1.0, 0, -2], [0, 1, -2]]))
    return None if cut(clear, wide, (shape[0] + 4, shape[1] + 4)).min() > 0.99 else clear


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
    return [box for box in found if 0.12 * box[3] < box[2] < 2 * box[3]]


def broken_glyphs(marks: list[Box]) -> list[Box]:
    """Every two marks, one just above the other, that could be a rank which glare has parted."""
    found = []
    for (x, y, w, h), (x2, y2, w2, h2) in permutations(marks[:16], 2):
        if (
            -0.3 * h < y2 - y - h < 0.3 * (h + h2)
            and x < x2 + w2 + 3
            and x2 < x + w + 3
            and h2 > 0.3 * h
        ):
            left = min(x, x2)
            found.append((left, y, max(x + w, x2 + w2) - left, y2 + h2 - y))
    return found


def overlap(a: Box, b: Box) -> bool:
    return all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))


def rank_pose(box: Box) -> Array:
    return box_pose(box, RANK_BOX)
