"""The corner view: read a rank, the pip below it and the colour of their ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera.design import PIP_SHAPE, RANK_SHAPE, Design
from firmware_bridge.camera.images import Array, redness
from firmware_bridge.camera.marks import Corner, glyphs, rank_pose
from firmware_bridge.camera.pips import plain_pip
from firmware_bridge.camera.stencils import Fit, Limits, Stencils, chain, cut
from firmware_bridge.camera.terms import Reading, Refusal
from firmware_bridge.faces import RANKS, SUITS

RED = 0.42  # ink that is redder than this is red
_PROMISING = 0.55  # the correlation at which a mark is worth fitting
_SEARCH = 7  # how far a pip may be from its usual place, in its print's pixels


# Where a design lacks a rank or a suit, no rival speaks for it, and the match must be closer.
_RANK, _RANK_UNRIVALLED = Limits(0.06, 0.42, 0.8, 1.7), Limits(0.025, 0.25, 0.97, 1.0)
_PIP, _PIP_UNRIVALLED = Limits(0.03, 0.35, 0.35, 2.2), Limits(0.008, 0.2, 0.8, 1.0)


@dataclass(frozen=True, slots=True, repr=False)
class Index:
    """A rank and its pip, each as every likely print fits it, the best first."""

    ranks: list[Fit]
    pips: list[Fit]
    redness: float


def _window(shape: tuple[int, int]) -> Array:
    return np.pad(np.ones((shape[0] - 2, shape[1] - 2)), 1)


def rank_stencils(prints: Sequence[Array]) -> Stencils:
    return Stencils(prints, _window(RANK_SHAPE), stiffness=2e-4)


def pip_stencils(prints: Sequence[Array]) -> Stencils:
    return Stencils(prints, _window(PIP_SHAPE), stiffness=1e-3)


class CornerReader:
    def __init__(self, design: Design) -> None:
        self._design = design
        prints = design.prints
        self.ranks = [rank for rank in RANKS if rank in prints]
        self._ranks = rank_stencils([prints[rank].ink for rank in self.ranks])
        self._pips = pip_stencils([prints[s].ink if s in prints else plain_pip(s) for s in SUITS])
        self._any_pip = self._pips.prints.mean(axis=0)
        self._red = [prints[s].redness > RED if s in prints else s in "dh" for s in SUITS]

    def read(self, frame: Array) -> Reading:
        return self.read_corner(Corner.of(frame, self._design.size, self._design.turns))

    def read_corner(self, corner: Corner) -> Reading:
        refusal = Refusal.NO_CARD
        for indices in self.indices(corner):
            if len(indices) > 1:
                return Reading(refusal=Refusal.SEVERAL)
            for index in indices:
                reading = self._judge(index)
                if reading.refusal is not Refusal.UNLIKE:
                    return reading
                refusal = Refusal.UNLIKE
        return Reading(refusal=refusal)

    def indices(self, corner: Corner) -> Iterator[list[Index]]:
        """Whatever looks like an index, at each depth of ink in turn."""
        for marks in corner.marks():
            boxes = glyphs(marks)
            if not boxes:
                continue
            poses = [rank_pose(box) for box in boxes]
            likeness = self._ranks.likeness(
                np.array([cut(corner.ink, p, RANK_SHAPE) for p in poses])
            )
            best = likeness.max(axis=1)
            found: list[Index] = []
            taken = np.zeros(corner.ink.shape, bool)
            for i in np.argsort(-best)[:4]:
                x, y, w, h = boxes[i]
                if best[i] < _PROMISING or taken[y : y + h, x : x + w].mean() > 0.3:
                    continue
                likely = np.argsort(-likeness[i])[:4].tolist()
                index = self._index(corner, poses[i], likely)
                if index and (not found or _stands_beside(index, found[0])):
                    found.append(index)
                    taken[y : y + h, x : x + w] = True
            yield found

    def _index(self, corner: Corner, pose: Array, likely: list[int]) -> Index | None:
        if self._find_pip(corner, pose, likely[0], 0.4) is None:
            return None
        sight = corner.sight(pose)
        ranks = self._ranks.fit(corner.ink, sight, likely, [pose] * len(likely), steps=4)
        if ranks[0].error > 0.12 * ranks[0].seen or ranks[0].seen < 0.5:
            return None
        pip_pose = self._find_pip(corner, ranks[0].pose, ranks[0].which, 0.5)
        if pip_pose is None:
            return None
        pips = self._pips.fit(corner.ink, sight, range(4), [pip_pose] * 4, steps=4)
        alike = 0.6 < pips[0].contrast / ranks[0].contrast < 3.5  # both are of one ink
        if pips[0].error > 0.07 * pips[0].seen or not alike:
            return None
        pose = pips[0].pose
        clear = cut(sight, pose, PIP_SHAPE) > 0.9
        if clear.sum() < 50:
            return None
        ink = self._pips.prints[pips[0].which]
        return Index(ranks, pips, redness(cut(corner.colour, pose, PIP_SHAPE)[clear], ink[clear]))

    def _find_pip(self, corner: Corner, pose: Array, rank: int, least: float) -> Array | None:
        """Search below a rank, with as many of a pip's rows as the frame's edge leaves."""
        pose = chain(pose, np.reshape(self._design.prints[self.ranks[rank]].pip, (2, 3)))
        rows = min(PIP_SHAPE[0], int((len(corner.ink) - pose[1, 2]) / max(pose[1, 1], 0.1)))
        if rows < 9:
            return None
        wide = chain(pose, np.array([[1.0, 0, -_SEARCH], [0, 1, -3]]))
        around = cut(corner.ink, wide, (rows + 6, PIP_SHAPE[1] + 2 * _SEARCH))
        scores = cv2.matchTemplate(around, self._any_pip[:rows], cv2.TM_CCOEFF_NORMED)
        _, score, _, (x, y) = cv2.minMaxLoc(scores)
        return chain(wide, np.array([[1.0, 0, x], [0, 1, y]])) if score > least else None

    def _judge(self, index: Index) -> Reading:
        prints = self._design.prints
        rank = index.ranks[0]
        red = index.redness > RED
        # Colour may settle a near thing between diamond and spade, but never overrules the shape.
        pips = [pip for pip in index.pips if self._red[pip.which] == red]
        if not pips or pips[0].error > 1.3 * index.pips[0].error or abs(index.redness - RED) < 0.08:
            return Reading(refusal=Refusal.COLOUR)
        pip = pips[0]
        rank_limits = _RANK if len(self.ranks) == len(RANKS) else _RANK_UNRIVALLED
        pip_limits = _PIP if all(SUITS[each.which] in prints for each in pips) else _PIP_UNRIVALLED
        if not (rank_limits.admit(rank) and pip_limits.admit(pip)):
            return Reading(refusal=Refusal.UNLIKE)
        # A washed-out picture can make red ink black, so black alone rules out no suit.
        rivals = pips[1:] if red else [each for each in index.pips if each is not pip]
        if not all(_beats(rank, other, 0.02) for other in index.ranks[1:]) or not all(
            _beats(pip, other, 0.004) for other in rivals
        ):
            return Reading(refusal=Refusal.UNSURE)
        face = self.ranks[rank.which] + SUITS[pip.which]
        return (
            Reading(face) if face in self._design.faces else Reading(refusal=Refusal.NOT_ENROLLED)
        )


def _stands_beside(index: Index, first: Index) -> bool:
    """A second card's index, and not some scrap of a court card that is a little like one."""
    rank, other = index.ranks[0], first.ranks[0]
    size = np.linalg.norm(rank.pose[:, 1]) / np.linalg.norm(other.pose[:, 1])
    return bool(0.7 < size < 1.4 and rank.contrast > 0.5 * other.contrast and rank.error < 0.07)


def _beats(fit: Fit, rival: Fit, margin: float) -> bool:
    return rival.error > 1.8 * fit.error + margin
