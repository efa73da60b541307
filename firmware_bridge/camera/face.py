"""The face view: a card is read when its whole print, both its indices and its colour agree."""

from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera import quads
from firmware_bridge.camera.corner import CornerReader
from firmware_bridge.camera.design import CARD_SHAPE, Design
from firmware_bridge.camera.images import Array, bare_paper, ink_on, redness, soften
from firmware_bridge.camera.outline import Scene
from firmware_bridge.camera.stencils import Fit, Limits, Stencils, chain, cut
from firmware_bridge.camera.terms import Reading, Refusal
from firmware_bridge.faces import SUITS

_SHRINK = 2  # the whole print is compared at this fraction of its size, and the indices in full
_WHOLE_SHAPE = CARD_SHAPE[0] // _SHRINK, CARD_SHAPE[1] // _SHRINK
_INDEX_SHAPE = (60, 38)
_EDGE = 3  # pixels along the card's edge, which may show ground
_COURT_INK = np.r_[3:27, -27:-3], np.r_[2:10, -10:-2]
_PIP_INK = np.r_[4 : _WHOLE_SHAPE[0] - 4 : 2], np.r_[3 : _WHOLE_SHAPE[1] - 3 : 2]
_PROMISING = 0.6
_CLEAN = 0.012  # the error of nearly every true print is below this
_TWIN = dict(zip("cdhs", "shdc", strict=True))

_WHOLE = Limits(error=0.09, worst=0.7, seen=0.7, blur=2.0)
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
        paper = cv2.resize(cv2.blur(bare_paper(_shrunk(grey), 28), (5, 5)), CARD_SHAPE[::-1])
        ink = soften(ink_on(paper, grey), 0.7)
        return cls(ink, scene.within(quad, CARD_SHAPE), scene.colours(quad, _WHOLE_SHAPE))

    def redness(self, face: str) -> float:
        """Of all the pips or, on a court card with its many colours, of the indices alone."""
        rows, columns = _COURT_INK if face[0] in "JQK" else _PIP_INK
        ink = self.ink[::_SHRINK, ::_SHRINK]
        return redness(self.colours[rows][:, columns], ink[rows][:, columns])


def index_corner(scene: Scene, quad: Array) -> Array:
    """The card's top left, as a frame of the corner view."""
    corner = scene.flatten(quad, (420, 300))[3:190, 3:130]
    paper = np.percentile(corner.reshape(-1, 3), 75, axis=0).tolist()
    return cv2.copyMakeBorder(corner, 12, 0, 12, 0, cv2.BORDER_CONSTANT, value=paper)


def _trim(grey: Array) -> Array:
    return cv2.copyMakeBorder(grey[2:-2, 2:-2], 2, 2, 2, 2, cv2.BORDER_REPLICATE)


def _shrunk(image: Array) -> Array:
    return cv2.resize(cv2.blur(image, (3, 3)), None, fx=1 / _SHRINK, fy=1 / _SHRINK)


def _grown(pose: Array) -> Array:
    """A pose between shrunk images, as it is between those that they were shrunk from."""
    half = np.full(2, (_SHRINK - 1) / 2)
    return np.column_stack([pose[:, :2], _SHRINK * pose[:, 2] + half - pose[:, :2] @ half])


def _on_card() -> Array:
    """The card without its edge and its rounded corners."""
    inner = np.zeros(CARD_SHAPE, np.float32)
    inner[_EDGE + 6 : -_EDGE - 6, _EDGE + 6 : -_EDGE - 6] = 1
    return cv2.dilate(inner, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13)))


_ON_CARD = _on_card()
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
        self._whole = Stencils([_shrunk(ink) for ink in prints], window, stiffness=1e-4, tilt=True)
        self._rough = Stencils(
            list(map(_shrunk, self._whole.prints)), _shrunk(_shrunk(_ON_CARD)) > 0.9, 1e-4
        )
        index = np.s_[: _INDEX_SHAPE[0], : _INDEX_SHAPE[1]]
        self._index = Stencils([ink[index] for ink in prints], _ON_CARD[index], stiffness=5e-4)

    def read(self, frame: Array) -> Reading:
        scene = Scene(frame)
        refusals = [Refusal.NO_CARD]
        for quad in scene.outlines():
            card = Card.of(scene, quad)
            matches = self.matches(card)
            refusal = self._objection(card, matches) if matches else Refusal.UNLIKE
            if refusal is None and self._missing and not self._no_stranger(scene, quad, matches[0]):
                refusal = Refusal.UNLIKE
            if refusal is None:
                # The outline may go round two cards that are nearly in line. The print does not.
                several = scene.crowded(quads.moved(quad, matches[0].whole.pose, _WHOLE_SHAPE))
                return Reading(refusal=Refusal.SEVERAL) if several else Reading(matches[0].face)
            if refusal is not Refusal.UNLIKE:
                refusals.append(refusal)
            elif card.ink.max() > 0.3:
                refusals.insert(1, refusal)
        return Reading(refusal=refusals[-1])

    def matches(self, card: Card) -> list[Match]:
        """The faces that come near, the best first."""
        wholes = self._wholes(card)
        if not wholes or not _WHOLE.admit(wholes[0]):
            return []
        wholes = [fit for fit in wholes if fit.error < 4 * wholes[0].error + 0.03]
        poses = [_grown(fit.pose) for fit in wholes]
        which = [fit.which for fit in wholes]
        top = self._indices(card, which, poses)
        foot = self._indices(card, [i ^ 1 for i in which], [chain(p, _HALF_TURN) for p in poses])
        faces = self._design.faces
        matches = [Match(faces[f.which // 2], f, (top[f.which], foot[f.which ^ 1])) for f in wholes]
        return sorted(matches, key=lambda match: match.errors.sum())

    def _wholes(self, card: Card) -> list[Fit]:
        """Each likely face's whole print, whichever way up fits better."""
        small, sight = _shrunk(card.ink), None if card.sight is None else _shrunk(card.sight)
        tiny, straight = _shrunk(small), np.eye(2, 3)
        rough = self._rough.likeness(tiny[None])[0]
        if rough.max() < _PROMISING:
            return []
        # The outline may be a little off. Any print of the right layout sets the card straight.
        (first,) = self._rough.fit(tiny, None, [int(rough.argmax())], [straight])
        pose = _grown(first.pose)
        rough = self._rough.likeness(cut(tiny, first.pose, tiny.shape)[None])[0]
        near = np.flatnonzero(rough > rough.max() - 0.15)
        likeness = rough - 1
        likeness[near] = self._whole.likeness(cut(small, pose, _WHOLE_SHAPE)[None], near)[0]
        likeness = likeness.reshape(-1, 2)
        best = likeness.max(axis=1)
        order = np.argsort(-best)[: np.clip((best > best.max() - 0.04).sum(), 2, 13)].tolist()
        leader = self._design.faces[order[0]]
        order += self._places({leader[0] + _TWIN[leader[1]]}) - set(order)
        which = [2 * place + int(likeness[place].argmax()) for place in order]
        fits = self._whole.fit(small, sight, which, [pose] * len(which), steps=2)
        if _CLEAN < fits[0].error < 0.5:
            # The true print may have been passed over, or not have settled. Look harder.
            rank = self._design.faces[fits[0].which // 2][0]
            places = self._places({rank + suit for suit in SUITS}) | set(np.argsort(-best)[:6])
            which = [2 * place + turn for place in places for turn in (0, 1)]
            firsts = self._rough.fit(tiny, None, which, [straight] * len(which), steps=4)
            firsts = [fit for fit in firsts if fit.error < 3 * firsts[0].error + 0.05]
            poses = [_grown(fit.pose) for fit in firsts]
            fits += self._whole.fit(small, sight, [fit.which for fit in firsts], poses)
        fits.sort(key=lambda fit: -fit.error)
        return sorted({fit.which // 2: fit for fit in fits}.values(), key=lambda fit: fit.error)

    def _places(self, faces: set[str]) -> set[int]:
        return {place for place, face in enumerate(self._design.faces) if face in faces}

    def _indices(self, card: Card, which: list[int], poses: list[Array]) -> dict[int, Fit]:
        return {fit.which: fit for fit in self._index.fit(card.ink, card.sight, which, poses, 2)}

    def _no_stranger(self, scene: Scene, quad: Array, match: Match) -> bool:
        """A card that was not enrolled has no print to outdo this one, so ask for more proof."""
        rank, suit = match.face[0], match.face[1]
        if match.whole.error > 0.04 or not any(map(_INDEX_UNRIVALLED.admit, match.indices)):
            return False
        if rank + _TWIN[suit] not in self._missing:
            return True
        if match.whole.error > _CLEAN or match.whole.worst() > 0.2:
            return False
        if self._corner is None:
            return all(fit.error < 0.003 and fit.blur < 0.3 for fit in match.fits)
        ends = (index_corner(scene, np.roll(quad, turn, axis=0)) for turn in (0, 2))
        return {self._corner.read(end).face for end in ends} - {None} == {match.face}

    def _objection(self, card: Card, matches: list[Match]) -> Refusal | None:
        match, *rivals = matches
        in_sight = [fit for fit in match.indices if fit.seen > 0.3]
        if not (_WHOLE.admit(match.whole) and in_sight and all(map(_INDEX.admit, in_sight))):
            return Refusal.UNLIKE
        enrolled, red = self._design.prints[match.face].redness, card.redness(match.face)
        if not 0.3 * enrolled - 0.05 < red < 2 * enrolled + 0.35:
            return Refusal.COLOUR
        for rival in rivals:
            if red > 0.5 and rival.face[1] in "cs" and match.face[1] in "dh":
                continue
            leads, gaps = np.array(
                [a.against(b) for a, b in zip(match.fits, rival.fits, strict=True)]
            ).T
            if leads.sum() < 0.4 * gaps.sum() + 0.003 or (leads < -0.5 * gaps - 0.002).any():
                return Refusal.UNSURE
        return None
