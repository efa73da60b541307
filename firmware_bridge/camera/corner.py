"""The corner view: read a rank, the pip below it and the colour of their ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera.design import PIP_SHAPE, RANK_SHAPE, Design
from firmware_bridge.camera.images import Array, redness, soften
from firmware_bridge.camera.marks import (
    Box,
    Corner,
    broken_glyphs,
    glyphs,
    overlap,
    rank_pose,
    sight_at,
)
from firmware_bridge.camera.pips import plain_pip
from firmware_bridge.camera.stencils import Fit, Limits, Stencils, chain, cut
from firmware_bridge.camera.terms import Reading, Refusal
from firmware_bridge.faces import RANKS, SUITS

RED = 0.42  # ink that is redder than this is red
_ROUGH = 1.3  # the blur that lets a tilted rank still correlate with its print
_PROMISING = 0.6  # the correlation at which a mark is worth fitting
_CLEAN = 0.015  # the error of an undamaged rank is below this
_ASKEW = 12
_SEARCH = 7  # how far a pip may be from its usual place, in its print's pixels


# Where a design lacks a rank or a suit, no rival speaks for it, and the match must be closer.
_RANK, _RANK_UNRIVALLED = Limits(0.06, 0.42, 0.8, 1.7), Limits(0.025, 0.25, 0.97, 1.0)
_PIP, _PIP_UNRIVALLED = Limits(0.035, 0.35, 0.35, 2.2), Limits(0.008, 0.2, 0.8, 1.0)


@dataclass(frozen=True, slots=True, repr=False)
class Index:
    """A rank and its pip, each as every likely print fits it, the best first."""

    ranks: list[Fit]
    pips: list[Fit]
    redness: float
    glare: float  # the share of the pip that it hides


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
        self._rough = rank_stencils([soften(ink, _ROUGH) for ink in self._ranks.prints])
        self._pips = pip_stencils([prints[s].ink if s in prints else plain_pip(s) for s in SUITS])
        self._any_pip = self._pips.prints.mean(axis=0)
        self._red = [prints[s].redness > RED if s in prints else s in "dh" for s in SUITS]
        reds = [prints[s].redness for s in SUITS if s in prints and prints[s].redness > RED]
        self._red_from = min(RED, 0.55 * min(reds, default=1))  # some decks' red is rather orange

    def read(self, frame: Array) -> Reading:
        corner = Corner.of(frame, self._design.size, self._design.turns)
        reading = self.read_corner(corner)
        # A fit allows for a few degrees. For a card further askew, the frame is turned.
        if reading.refusal is Refusal.NO_CARD and corner.ink.max() > 0.25:
            for degrees in (_ASKEW, -_ASKEW):
                if (again := self.read_corner(corner.turned(degrees))).face:
                    return again
        return reading

    def read_corner(self, corner: Corner) -> Reading:
        refusal = Refusal.NO_CARD
        for indices in self.indices(corner):
            if len(indices) > 1:
                return Reading(refusal=Refusal.SEVERAL)
            reading = self._judge(indices[0])
            if reading.refusal is not Refusal.UNLIKE:
                return reading
            refusal = Refusal.UNLIKE
        return Reading(refusal=refusal)

    def indices(self, corner: Corner) -> Iterator[list[Index]]:
        """Whatever looks like an index, at each depth of ink in turn."""
        for depth, marks in enumerate(corner.marks()):
            boxes = glyphs(marks) + (broken_glyphs(marks) if depth == 2 else [])
            if not boxes:
                continue
            poses = [rank_pose(box) for box in boxes]
            patches = soften(
                np.vstack([cut(corner.ink, pose, RANK_SHAPE) for pose in poses]), _ROUGH
            )
            likeness = self._rough.likeness(patches.reshape(-1, *RANK_SHAPE))
            best = likeness.max(axis=1)
            found: list[tuple[Index, Box]] = []
            for i in np.argsort(-best)[:5]:
                settled = (box for index, box in found if index.ranks[0].error < 0.02)
                if best[i] > _PROMISING and not any(overlap(boxes[i], box) for box in settled):
                    likely = np.argsort(-likeness[i])[:4].tolist()
                    if index := self._index(corner, poses[i], likely):
                        found.append((index, boxes[i]))
            if found:
                first, place = min(found, key=lambda pair: pair[0].ranks[0].error)
                apart = (index for index, box in found if not overlap(box, place))
                yield [first, *(index for index in apart if _stands_beside(index, first))]

    def _index(self, corner: Corner, pose: Array, likely: list[int]) -> Index | None:
        if self._find_pip(corner, pose, likely[0], 0.4) is None:
            return None
        clear = corner.clear(pose, RANK_SHAPE)
        sight = sight_at(clear, pose, RANK_SHAPE)
        ranks = self._ranks.fit(corner.ink, sight, likely, [pose] * len(likely), steps=4)
        rank = ranks[0]
        if rank.error > 0.12 * rank.seen or rank.seen < 0.5:
            return None
        if rank.error > _CLEAN or rank.seen < 0.97:
            # Damage may have hidden the true rank from the correlation, so try them all.
            every = range(len(self.ranks))
            ranks = _best_of(
                ranks + self._ranks.fit(corner.ink, clear, every, [rank.pose] * len(every))
            )
            rank = ranks[0]
        found = self._find_pip(corner, rank.pose, rank.which, 0.5)
        if found is None:
            return None
        clear = corner.clear(found, PIP_SHAPE)
        usual = self._usual_pip(rank.pose, rank.which)
        sight = sight_at(clear, found, PIP_SHAPE)
        pips = self._pips.fit(corner.ink, sight, range(4), [found] * 4, steps=4)
        if pips[0].error > _CLEAN / 2 or sight is not None:
            # The search is drawn to what is left of a damaged pip. Try its usual place too.
            pips = _best_of(pips + self._pips.fit(corner.ink, clear, range(4), [usual] * 4))
        pip = pips[0]
        alike = 0.6 < pip.contrast / rank.contrast < 3.5  # both are of one ink
        bare = cut(clear, pip.pose, PIP_SHAPE) > 0.9
        if pip.error > 0.07 * pip.seen or not alike or bare.sum() < 50:
            return None
        red = redness(
            cut(corner.colour, pip.pose, PIP_SHAPE)[bare], self._pips.prints[pip.which][bare]
        )
        glare = max(_glare_on(clear, found), _glare_on(clear, usual))
        return Index(ranks, pips, red, glare)

    def _usual_pip(self, pose: Array, rank: int) -> Array:
        return chain(pose, np.reshape(self._design.prints[self.ranks[rank]].pip, (2, 3)))

    def _find_pip(self, corner: Corner, pose: Array, rank: int, least: float) -> Array | None:
        """Search below a rank, with as many of a pip's rows as the frame's edge leaves."""
        pose = self._usual_pip(pose, rank)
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
        red = index.redness > self._red_from
        # Colour may settle a near thing between diamond and spade, but never overrules the shape.
        pips = [pip for pip in index.pips if self._red[pip.which] == red]
        if (
            not pips
            or pips[0].error > 1.3 * index.pips[0].error
            or abs(index.redness / self._red_from - 1) < 0.2
        ):
            return Reading(refusal=Refusal.COLOUR)
        pip = pips[0]
        rank_limits = _RANK if len(self.ranks) == len(RANKS) else _RANK_UNRIVALLED
        pip_limits = _PIP if all(SUITS[each.which] in prints for each in pips) else _PIP_UNRIVALLED
        if not (rank_limits.admit(rank) and pip_limits.admit(pip)) or index.glare > 0.15:
            return Reading(refusal=Refusal.UNLIKE)
        if pip.blur > 3 * max(rank.blur, 0) + 0.9:  # one lens took both, so this is damage
            return Reading(refusal=Refusal.UNLIKE)
        if rank.error / _RANK.error + pip.error / _PIP.error > 1:
            return Reading(refusal=Refusal.UNLIKE)  # as when a scrap is taken for the rank
        # A washed-out picture can make red ink black, so black alone rules out no suit.
        rivals = pips[1:] if red else [each for each in index.pips if each is not pip]
        # A stand-in fits even its own suit only roughly, so it must be beaten by far.
        twin = [other for other in pips[1:] if SUITS[other.which] not in prints]
        if not (
            all(beats(rank, other, 2.5, 0.02) for other in index.ranks[1:])
            and all(beats(pip, other, 2.5, 0.002) for other in rivals)
            and all(beats(pip, other, 7, 0.005) for other in twin)
        ):
            return Reading(refusal=Refusal.UNSURE)
        face = self.ranks[rank.which] + SUITS[pip.which]
        return (
            Reading(face) if face in self._design.faces else Reading(refusal=Refusal.NOT_ENROLLED)
        )


def _glare_on(clear: Array, pose: Array) -> float:
    """The share that it hides of as much of a pip as is inside the frame."""
    hidden, framed = (cut(x, pose, PIP_SHAPE)[3:-3, 3:-3] for x in (1 - clear, np.ones_like(clear)))
    return float(hidden.sum() / (framed.sum() + 1))


def _best_of(fits: list[Fit]) -> list[Fit]:
    """Each print's best fit, the best first."""
    best = {fit.which: fit for fit in sorted(fits, key=lambda fit: -fit.error)}
    return sorted(best.values(), key=lambda fit: fit.error)


def _stands_beside(index: Index, first: Index) -> bool:
    """A second card's index, and not some scrap of a court card that is a little like one."""
    rank, other = index.ranks[0], first.ranks[0]
    size = np.linalg.norm(rank.pose[:, 1]) / np.linalg.norm(other.pose[:, 1])
    return bool(0.7 < size < 1.4 and rank.contrast > 0.5 * other.contrast and rank.error < 0.07)


def beats(fit: Fit, rival: Fit, ratio: float, margin: float) -> bool:
    lead, gap = fit.against(rival)
    return rival.error > ratio * fit.error + margin and lead > 0.4 * gap
