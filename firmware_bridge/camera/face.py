"""The face view: a card is read when its whole print, both its indices and its colour agree."""

from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from firmware_bridge.camera.corner import CornerReader
from firmware_bridge.camera.design import CARD_SHAPE, Design
from firmware_bridge.camera.images import Array, bare_paper, ink_on, redness, soften
from firmware_bridge.camera.outline import Scene
from firmware_bridge.camera.stencils import Fit, Limits, Stencils, chain, cut
from firmware_bridge.camera.terms import Reading, Refusal

_SHRINK = 2  # the whole print is compared at this fraction of its size, and the indices in full
_WHOLE_SHAPE = CARD_SHAPE[0] // _SHRINK, CARD_SHAPE[1] // _SHRINK
_INDEX_SHAPE = (60, 38)
_EDGE = 3  # pixels along the card's edge, which may show ground
_COURT_INK = np.r_[3:27, -27:-3], np.r_[2:10, -10:-2]
_PIP_INK = np.r_[4 : _WHOLE_SHAPE[0] - 4 : 2], np.r_[3 : _WHOLE_SHAPE[1] - 3 : 2]
_PROMISING = 0.6
_MOST_OUTLINES = 10
_TWIN = dict(zip("cdhs", "shdc", strict=True))

_WHOLE = Limits(error=0.12, worst=0.7, seen=0.7, blur=1.5)
_INDEX = Limits(error=0.1, worst=0.45, seen=0.0, blur=2.2)
_INDEX_UNRIVALLED = Limits(error=0.02, worst=0.2, seen=0.9, blur=1.0)


@dataclass(frozen=True, slots=True, repr=False)
class Card:
    """What is inside one outline, seen square on."""

    ink: Array
    sight: Array | None
    colours: Array  # shrunk

    @classmethod
    def of(cls, scene: Scene, quad: Array) -> "Card":
        grey = _trim(scene.flatten(quad, CARD_SHAPE, channel=1))
        paper = cv2.blur(bare_paper(grey, 56), (9, 9))
        ink = soften(ink_on(paper, grey), 0.7)
        return cls(ink, scene.within(quad, CARD_SHAPE), scene.colours(quad, _WHOLE_SHAPE))

    def redness(self, face: str) -> float:
        """Of all the pips or, on a court card with its many colours, of the indices alone."""
        rows, columns = _COURT_INK if face[0] in "JQK" else _PIP_INK
        return redness(self.colours[rows][:, columns], _shrunk(self.ink)[rows][:, columns])


def index_corner(scene: Scene, quad: Array) -> Array:
    """The card's top left, as a frame of the corner view."""
    corner = scene.flatten(quad, (420, 300))[3:190, 3:130]
    paper = np.percentile(corner.reshape(-1, 3), 75, axis=0).tolist()
    return cv2.copyMakeBorder(corner, 12, 0, 12, 0, cv2.BORDER_CONSTANT, value=paper)


def _trim(grey: Array) -> Array:
    return cv2.copyMakeBorder(grey[2:-2, 2:-2], 2, 2, 2, 2, cv2.BORDER_REPLICATE)


def _shrunk(image: Array) -> Array:
    return cv2.resize(cv2.blur(image, (3, 3)), None, fx=1 / _SHRINK, fy=1 / _SHRINK)


def _on_card() -> Array:
    """The card without its edge and its rounded corners."""
    inner = np.zeros(CARD_SHAPE, np.float32)
    inner[_EDGE + 6 : -_EDGE - 6, _EDGE + 6 : -_EDGE - 6] = 1
    return cv2.dilate(inner, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13)))


_ON_CARD = _on_card()
_SCALE = np.divide(CARD_SHAPE, _WHOLE_SHAPE)[::-1]
_GROW = np.column_stack([np.diag(_SCALE), _SCALE / 2 - 0.5])
_HALF_TURN = np.array([[-1.0, 0, CARD_SHAPE[1] - 1], [0, -1, CARD_SHAPE[0] - 1]])


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    face: str
    whole: Fit
    indices: tuple[Fit, Fit]

    @property
    def fits(self) -> tuple[Fit, ...]:
        return self.whole, *self.indices

    @property
    def errors(self) -> Array:
        return np.array([fit.error for fit in self.fits])


class FaceReader:
    def __init__(self, design: Design, *, trusting: bool = False) -> None:
        """`trusting` is for enrolment, which shows no card that the design lacks."""
        self._design = design
        self._missing = () if trusting else design.missing
        self._corner = CornerReader(design.index) if design.index and self._missing else None
        # Print 2n is face n as it was enrolled, and 2n + 1 the same turned half round.
        prints = [np.rot90(design.prints[face].ink, k) for face in design.faces for k in (0, 2)]
        window = _shrunk(_ON_CARD) > 0.9
        self._whole = Stencils([_shrunk(ink) for ink in prints], window, stiffness=1e-4)
        self._rough = Stencils(
            list(map(_shrunk, self._whole.prints)), _shrunk(_shrunk(_ON_CARD)) > 0.9, 0
        )
        index = np.s_[: _INDEX_SHAPE[0], : _INDEX_SHAPE[1]]
        self._index = Stencils([ink[index] for ink in prints], _ON_CARD[index], stiffness=5e-4)

    def read(self, frame: Array) -> Reading:
        scene = Scene(frame)
        refusals = [Refusal.NO_CARD]
        for quad in islice(scene.outlines(), _MOST_OUTLINES):
            card = Card.of(scene, quad)
            matches = self.matches(card)
            refusal = self._objection(card, matches) if matches else Refusal.UNLIKE
            if refusal is None and self._missing and not self._no_stranger(scene, quad, matches[0]):
                refusal = Refusal.UNLIKE
            if refusal is None:
                several = scene.crowded(quad)
                return Reading(refusal=Refusal.SEVERAL) if several else Reading(matches[0].face)
            if refusal is not Refusal.UNLIKE:
                refusals.append(refusal)
            elif card.ink.max() > 0.3:
                refusals.insert(1, refusal)
        return Reading(refusal=refusals[-1])

    def matches(self, card: Card) -> list[Match]:
        """The faces that come near, the best first."""
        small, sight = _shrunk(card.ink), None if card.sight is None else _shrunk(card.sight)
        # The outline may be a little off. Any print of the right layout will set the card straight.
        rough = self._rough.likeness(_shrunk(small)[None])[0]
        if rough.max() < _PROMISING:
            return []
        (first,) = self._whole.fit(small, sight, [int(rough.argmax())], [np.eye(2, 3)], steps=4)
        if first.error > 0.4:
            return []
        likeness = self._whole.likeness(cut(small, first.pose, _WHOLE_SHAPE)[None]).reshape(-1, 2)
        best = likeness.max(axis=1)
        order = np.argsort(-best)[: np.clip((best > best.max() - 0.04).sum(), 4, 13)]
        which = (2 * order + likeness[order].argmax(axis=1)).tolist()
        wholes = self._whole.fit(small, sight, which, [first.pose] * len(which), steps=2)
        if not _WHOLE.admit(wholes[0]):
            return []
        wholes = [fit for fit in wholes if fit.error < 4 * wholes[0].error + 0.03]
        poses = [chain(chain(_GROW, fit.pose), cv2.invertAffineTransform(_GROW)) for fit in wholes]
        which = [fit.which for fit in wholes]
        top = self._indices(card, which, poses)
        foot = self._indices(card, [i ^ 1 for i in which], [chain(p, _HALF_TURN) for p in poses])
        faces = self._design.faces
        matches = [Match(faces[f.which // 2], f, (top[f.which], foot[f.which ^ 1])) for f in wholes]
        return sorted(matches, key=lambda match: match.errors.sum())

    def _indices(self, card: Card, which: list[int], poses: list[Array]) -> dict[int, Fit]:
        return {fit.which: fit for fit in self._index.fit(card.ink, card.sight, which, poses)}

    def _no_stranger(self, scene: Scene, quad: Array, match: Match) -> bool:
        """A card that was not enrolled has no print to outdo this one, so ask for more proof."""
        rank, suit = match.face[0], match.face[1]
        if match.whole.error > 0.04 or not any(map(_INDEX_UNRIVALLED.admit, match.indices)):
            return False
        if rank + _TWIN[suit] not in self._missing:
            return True
        if self._corner is None:
            return all(fit.error < 0.003 and fit.blur < 0.3 for fit in match.fits)
        ends = (index_corner(scene, np.roll(quad, turn, axis=0)) for turn in (0, 2))
        return {self._corner.read(end).face for end in ends} - {None} == {match.face}

    def _objection(self, card: Card, matches: list[Match]) -> Refusal | None:
        match, *rivals = matches
        in_sight = [fit for fit in match.indices if fit.seen > 0.3]
        if not (_WHOLE.admit(match.whole) and in_sight and all(map(_INDEX.admit, in_sight))):
            return Refusal.UNLIKE
        for rival in rivals:
            leads, gaps = np.array(
                [a.against(b) for a, b in zip(match.fits, rival.fits, strict=True)]
            ).T
            if leads.sum() < 0.4 * gaps.sum() + 0.003 or (leads < -0.5 * gaps - 0.002).any():
                return Refusal.UNSURE
        enrolled, red = self._design.prints[match.face].redness, card.redness(match.face)
        if not 0.3 * enrolled - 0.05 < red < 2 * enrolled + 0.35:
            return Refusal.COLOUR
        return None
