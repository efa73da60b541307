"""The enrolled frames laid over one another, and what the deck's own pattern says of them.

The cards of a rank share its letter, and those of a suit its pip. So even with one frame a card,
the others tell what each should show, and where the index is.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, contours, grown, soften, square
from firmware_bridge.camera.patch import INSIDE, Patch, cut, half_turn, shift
from firmware_bridge.camera.stencils import unit

RANK, SUIT = 0, 1  # the letters of a face
_SMALL = 32  # pixels across, of a mark that may be cut by the frame's edge


def hull(mask: Array) -> Array:
    filled = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8))), 1)
    return filled


def solid(ink: Array, window: Array) -> Array:
    """The ink, rescaled so that bare paper is 0 and solid ink is 1."""
    inside = np.sort(ink[window > 0])
    paper, full = inside[len(inside) // 4], inside[-1 - len(inside) // 150]
    scaled: Array = np.clip((ink - paper) / max(full - paper, 0.05), 0, 1).astype(np.float32)
    return scaled


def grouped(faces: Sequence[str], letter: int) -> dict[str, Array]:
    """The positions of each rank's faces, or of each suit's."""
    names = np.array([face[letter] for face in faces])
    return {name: np.flatnonzero(names == name) for name in sorted(set(names.tolist()))}


def _middling(inks: Array) -> Array:
    """The mean of the middle half, which one stranger among four does not move."""
    quarter = (len(inks) + 1) // 4
    return np.asarray(np.sort(inks, axis=0)[quarter : len(inks) - quarter].mean(axis=0))


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Shot:
    """A frame for enrolment."""

    name: str
    face: str
    frame: Array


@dataclass(frozen=True, repr=False)
class Samples:
    shots: Sequence[Shot]
    poses: Array  # in each frame
    patches: list[Patch]
    inks: Array  # of each, from 0 to 1
    sights: Array

    @classmethod
    def of(
        cls, shots: Sequence[Shot], poses: Sequence[Array] | Array, shape: tuple[int, ...]
    ) -> "Samples":
        patches = [Patch.of(s.frame, pose, shape) for s, pose in zip(shots, poses, strict=True)]
        inks = np.array([solid(patch.ink[INSIDE], np.ones(shape)) for patch in patches])
        sights = np.array([patch.sight[INSIDE] for patch in patches])
        return cls(shots, np.array(poses), patches, inks, sights)

    @cached_property
    def faces(self) -> list[str]:
        return [shot.face for shot in self.shots]

    def groups(self, letter: int) -> dict[str, Array]:
        return grouped(self.faces, letter)

    def typical(self, letter: int) -> dict[str, Array]:
        """What most frames of each rank, or of each suit, show."""
        typical = {}
        for name, group in self.groups(letter).items():
            inks, sights = self.inks[group], self.sights[group]
            seen = (inks * sights).sum(axis=0) / np.maximum(sights.sum(axis=0, dtype=np.float32), 1)
            typical[name] = _middling(np.where(sights, inks, seen))
        return typical

    def exemplars(self, window: Array) -> dict[str, Array]:
        """For each rank, the frame most like its others and the deck. No mean is as sharp."""
        units = unit(np.array([soften(ink, 1.5) for ink in self.inks]), window)
        deck = units.mean(axis=0)
        return {
            rank: self.inks[group[np.argmax(units[group] @ (units[group].mean(axis=0) + deck))]]
            for rank, group in self.groups(RANK).items()
        }

    def expected(self) -> Array:
        """What each should show: its rank, with the blend of suits changed for its own."""
        ranks, suits = self.typical(RANK), self.typical(SUIT)
        for rank, group in self.groups(RANK).items():
            ranks[rank] -= _middling(np.array([suits[self.faces[i][SUIT]] for i in group]))
        both = np.array([ranks[face[RANK]] + suits[face[SUIT]] for face in self.faces])
        return np.asarray(both.clip(0, 1))

    def pip(self) -> Array:
        """Of samples of the index alone: 1 around the pip, which is solid in the mean of all."""
        mean = soften(self.inks.mean(axis=0), 4)
        _, parts = cv2.connectedComponents((mean > 0.7 * mean.max()).view(np.uint8))
        return grown(parts == parts.flat[mean.argmax()], 15)

    @cached_property
    def islands(self) -> list[list[Array]]:
        pairs = zip(self.inks, self.patches, strict=True)
        return [islands(ink > 0.3, patch.sight[INSIDE]) for ink, patch in pairs]

    @cached_property
    def marks(self) -> Array:
        """For each sample, 1 on its islands and just around them."""
        shape = self.inks.shape[1:]
        return np.array([grown(_filled(each, shape), 3) for each in self.islands])

    def index(self, centre: Array | None) -> Array | None:
        """1 on the index: the only place where every rank has a mark, with a solid pip at one end.

        A whole card, which has a `centre`, has two indices. They lie outside its other marks.
        """
        # The edges of the card and the shoe are in every frame too, but they are not marks.
        on_card = self.marks.mean(axis=0) > 0.4
        # Only the index's pip is solid ink on nearly every card.
        pips = soften(np.percentile(self.inks, 12, axis=0), 1.5) * on_card
        solid_pip = pips.max() - 0.2  # any place passes if badly laid ranks leave no pip at all
        strokes = np.hypot(*np.gradient(self.inks, axis=(1, 2))).mean(axis=0)
        ranks = self._ranks_inked() * on_card
        # Ten ranks of thirteen have a large pip beside the index, and more do in part of a deck.
        for share in 0.8, 0.9, 1:
            found = _neighbouring(ranks >= share)
            found = [each for each in found if self.sights[:, each > 0].mean() > 0.7]
            found = [each for each in found if pips[each > 0].max() > solid_pip]
            found = [each for each in found if _slender(cv2.findNonZero(each))]
            if centre is None:
                found.sort(key=lambda each: float(strokes[each > 0].mean()))
            else:
                found = [each for each in found if each.mean() < 0.15]
                found.sort(key=lambda each: math.dist(np.argwhere(each).mean(0)[::-1], centre))
            if found:
                index = self._with_whole_marks(found[-1])
                return self._widened(index, round(0.12 * math.sqrt(index.sum())))
        return None

    def _with_whole_marks(self, place: Array) -> Array:
        """One rank that was laid badly shrinks the place that all share, and cuts the others."""
        often = np.zeros(place.shape)
        for found in self.islands:
            own = [mark for mark in found if place[_filled([mark], place.shape) > 0].mean() > 0.4]
            often += _filled(own, place.shape)
        return hull(place | (often > 0.25 * len(self.shots)))

    def _ranks_inked(self) -> Array:
        """The share of ranks with a mark or ink near each pixel, in most frames that see it."""
        marked = np.array([grown(each, 3) for each in self.marks | (self.inks > 0.3)]) & self.sights
        ranks = [
            2 * marked[group].sum(axis=0) >= np.maximum(self.sights[group].sum(axis=0), 1)
            for group in self.groups(RANK).values()
        ]
        return np.asarray(np.mean(ranks, axis=0))

    def ranks_together(self, index: Array) -> "Samples":
        """With each rank moved to where its index best matches the deck's. Decks vary in that."""
        x, y, width, height = cv2.boundingRect(index)
        play = max(3, round(0.3 * max(width, height)))
        # By its edges, or a large pip beside the index would outweigh it.
        edges = np.hypot(*np.gradient(self.inks, axis=(1, 2)))
        edges = np.pad(edges, ((0, 0), (play, play), (play, play)))
        edges = edges[:, y : y + height + 2 * play, x : x + width + 2 * play]
        groups = list(self.groups(RANK).values())
        means = [soften(edges[group].mean(axis=0), max(width, height) / 30) for group in groups]
        at = np.full((len(groups), 2), play)
        for _ in range(3):
            laid = [
                mean[v : v + height, u : u + width] for mean, (u, v) in zip(means, at, strict=True)
            ]
            deck = np.mean(laid, axis=0)
            matches = (cv2.matchTemplate(mean, deck, cv2.TM_CCOEFF_NORMED) for mean in means)
            at = np.array([cv2.minMaxLoc(match)[3] for match in matches])
        poses = self.poses.copy()
        for group, by in zip(groups, at - play, strict=True):
            poses[group] = poses[group] @ shift(*by)
        return Samples.of(self.shots, poses, index.shape)

    def centre(self) -> Array | None:
        """The x and y about which the cards look the same turned half round, if there is one."""
        some = slice(None, None, len(self.shots) // 60 + 1)
        peaks = [cv2.minMaxLoc(_symmetry(ink)) for ink in self.inks[some] * self.marks[some]]
        # In part of a card, a row of pips is the same too. But then a court's picture is not.
        whole = np.percentile([best for _, best, _, _ in peaks], 20) > 0.6
        return np.median([at for *_, at in peaks], axis=0) / 2 if whole else None

    def centred(self, centre: Array) -> "Samples":
        """Each with its own middle there. That shows in a whole card, whatever its rank."""
        y, x = np.ogrid[: 2 * self.inks.shape[1], : 2 * self.inks.shape[2]]
        near = np.exp(-((x / 2 - centre[0]) ** 2 + (y / 2 - centre[1]) ** 2) / 40**2)
        poses = []
        for ink, sight, pose in zip(self.inks, self.sights, self.poses, strict=True):
            _, best, _, at = cv2.minMaxLoc(_symmetry(ink * sight) * near)
            poses.append(pose @ shift(*np.divide(at, 2) - centre) if best > 0.3 else pose)
        return Samples.of(self.shots, poses, self.inks.shape[1:])

    def printed(self, centre: Array) -> Array | None:
        """Of whole cards: 1 on all that they show, which is the same either way up."""
        marked = (self.marks.mean(axis=0) > 0.08).view(np.uint8)
        region = self._widened(hull(marked & _half_turned(marked, centre)), 2)
        region &= _half_turned(region, centre)
        return region if region.sum() > 50 else None

    def _widened(self, region: Array, margin: int) -> Array:
        """The margin stops short of the card's edge, beyond which anything may lie."""
        if not region.any():
            return region
        papers = np.array([patch.paper[INSIDE] for patch in self.patches])
        papers = papers / (np.median(papers[:, region > 0], axis=1)[:, None, None] + 1)
        strays = (self.inks > 0.3) & (self.marks == 0)
        beyond = (np.mean((papers < 0.6) | strays, axis=0) > 0.08).view(np.uint8)
        sure = cv2.erode(region, square(9)) | region & (self.marks.mean(axis=0) > 0.3)
        return np.asarray(grown(region, 2 * margin + 1) & ~grown(beyond, 3) | sure)


def _symmetry(ink: Array) -> Array:
    """Its correlation with itself turned about each half pixel."""
    ink = soften(ink, 1) - soften(ink, 6)
    doubled = 2 * ink.shape[0], 2 * ink.shape[1]
    turned = np.fft.irfft2(np.fft.rfft2(ink, doubled) ** 2, doubled)
    return turned / (float(np.vdot(ink, ink)) + 1e-6)


def _half_turned(mask: Array, centre: Array) -> Array:
    return cut(mask, half_turn(centre), mask.shape)


def islands(inked: Array, framed: Array) -> list[Array]:
    """The outlines of a card's own marks. Edges of card and shoe run far, and out of the frame."""
    inner = cv2.erode(framed, square(3), borderValue=0)
    outlines = contours(inked.view(np.uint8) & framed, cv2.RETR_LIST)
    return [
        each
        for each in outlines
        if cv2.contourArea(each, oriented=True) < 0  # not a hole
        and (inner[each[:, 0, 1], each[:, 0, 0]].all() or np.ptp(each, axis=0).max() < _SMALL)
    ]


def _neighbouring(place: Array) -> list[Array]:
    """The hull of each group of spots. A rank and its pip are nearer than either is wide."""
    spots = cv2.morphologyEx(place.astype(np.uint8), cv2.MORPH_OPEN, square(3))
    outlines = [x for x in contours(spots) if not _slender(x, 5)]  # such as an edge's shadow
    largest = max(map(cv2.contourArea, outlines), default=0)
    spots = _filled([x for x in outlines if cv2.contourArea(x) > largest / 8], place.shape)
    joined = grown(spots, round(0.5 * math.sqrt(largest)) | 1)
    return [hull(spots & _filled([each], place.shape)) for each in contours(joined)]


def _slender(points: Array, ratio: float = 1.5) -> bool:
    """Whether a shape is long and thin. At the default ratio an index is, and a pip is not."""
    _, sides, _ = cv2.minAreaRect(points)
    return max(sides) > ratio * min(sides)


def _filled(marks: list[Array], shape: tuple[int, ...]) -> Array:
    filled = np.zeros(shape, np.uint8)
    for mark in marks:
        cv2.fillConvexPoly(filled, cv2.convexHull(mark), 1)
    return filled
