"""Learn the 13 ranks and the 4 pips of a deck from labelled frames of the corner view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera.corner import RED, CornerReader, beats, pip_stencils, rank_stencils
from firmware_bridge.camera.design import PIP_SHAPE, RANK_SHAPE, Design, Print
from firmware_bridge.camera.images import Array, redness
from firmware_bridge.camera.marks import Box, Corner, glyphs, rank_pose
from firmware_bridge.camera.pips import PIP_BOX, plain_pip
from firmware_bridge.camera.stencils import Stencils, box_pose, chain, cut, unit
from firmware_bridge.camera.terms import Flaw, Framing, Refusal
from firmware_bridge.faces import FACES, RANKS, SUITS

_PLAIN = pip_stencils([plain_pip(suit) for suit in SUITS])
_RANK_HEIGHT = 48  # pixels, at the working size


@dataclass(frozen=True, slots=True, repr=False)
class Sample:
    """An index that was found with no design, by its layout alone."""

    corner: Corner
    rank: Array  # poses
    pip: Array
    height: int
    whole: bool  # the frame's edge does not cut the pip
    score: float


def find_index(corner: Corner, maybe_ten: bool = True) -> Sample | None:
    """A mark made of strokes, with a solid pip just below it."""
    best = None
    for handicap, marks in zip((0, 0.1, 0.15), corner.marks(), strict=False):
        letters = glyphs([mark for mark in marks if not _is_pip(corner, mark)])
        for rank in (box for box in letters if maybe_ten or box in marks):
            for pip in marks:
                if sample := _pair(corner, rank, pip, handicap):
                    best = sample if best is None or sample.score > best.score else best
    return best


def _is_pip(corner: Corner, mark: Box) -> bool:
    """One large pip above another is no index."""
    patch = cut(corner.ink, box_pose(mark, PIP_BOX), PIP_SHAPE)
    return mark[2] > 0.55 * mark[3] and _PLAIN.likeness(np.array([patch, patch[::-1]])).max() > 0.8


def _pair(corner: Corner, rank: Box, pip: Box, handicap: float) -> Sample | None:
    (x, y, w, h), (px, py, pw, ph) = rank, pip
    off_centre, gap = abs(px + pw / 2 - x - w / 2) / h, (py - y - h) / h
    whole = py + ph < len(corner.ink) - 1
    if off_centre > 0.35 or not -0.1 < gap < 0.7 or not (0.25 * h < pw < 1.5 * h and ph < 1.5 * h):
        return None
    if not 0.45 * ph < pw < (1.5 if whole else 2.5) * ph or min(x, y) < 1:
        return None
    glyph = corner.ink[y : y + h, x : x + w]
    if min(half.max() for half in np.array_split(glyph, 2, axis=1)) < 0.5 * glyph.max():
        return None  # the card's edge and a rank, which are no 10
    strokes = np.pad(glyph > glyph.max() / 2, 1).view(np.uint8)
    if cv2.distanceTransform(strokes, cv2.DIST_L2, 3).max() > 0.27 * max(w, h):
        return None  # solid
    if strokes.sum() > 0.85 * w * h or w < 0.2 * h:
        return None  # a bar: an edge, or the 1 of a 10
    pose = box_pose((px, py, pw, ph if whole else max(ph, 1.25 * pw)), PIP_BOX)
    likeness = _PLAIN.likeness(cut(corner.ink, pose, PIP_SHAPE)[None]).max()
    if likeness < (0.75 if whole else 0.6):
        return None
    depth = min(glyph.max(), corner.ink[py : py + ph, px : px + pw].max()) / corner.ink.max()
    # The width favours a whole 10 over its 0.
    score = likeness + 0.5 * depth + 0.3 * min(w / h, 1.2) - off_centre - 0.3 * gap - handicap
    score -= 0.3 * y / len(corner.ink)  # nothing is printed above the index
    return Sample(corner, rank_pose(rank), pose, h, whole, score + 0.1 * np.log(h))


def find_mounting(frames: Sequence[Array], turns: Sequence[int] = range(4)) -> tuple[int, int]:
    """The working size and the quarter turns at which these frames best show an index."""
    frames = frames[:: max(1, len(frames) // 7)]
    best, mounting = 0.0, (224, 0)
    for turn in turns:
        for size in (224, 448, 112):
            found = [s for f in frames if (s := find_index(Corner.of(f, size, turn)))]
            score = sum(sample.score for sample in found) * (1 if turn else 1.15)
            if score > best:
                height = np.median([sample.height for sample in found])
                best, mounting = score, (int(np.clip(size * _RANK_HEIGHT / height, 96, 640)), turn)
                if len(found) == len(frames) and height > 24 and min(s.score for s in found) > 1.6:
                    return mounting  # beyond doubt
    return mounting


def learn(
    faces: Sequence[str], frames: Sequence[Array], turns: Sequence[int] = range(4)
) -> tuple[Design | None, dict[int, Flaw]]:
    """A design, and by position the frames that are no part of it."""
    size, turn = find_mounting(frames, turns)
    corners = [Corner.of(frame, size, turn) for frame in frames]
    found = (
        find_index(corner, face[0] == "T") for corner, face in zip(corners, faces, strict=True)
    )
    samples = {i: sample for i, sample in enumerate(found) if sample}
    prints = _prints(faces, samples)
    known = tuple(face for face in FACES if face in faces and set(face) <= set(prints))
    if not known:
        return None, dict.fromkeys(range(len(faces)), Flaw("no whole index was found"))
    # Each print is what most of its samples show, so an image at odds with its label reads wrong.
    every = tuple(face for face in FACES if set(face) <= set(prints))
    reader = CornerReader(Design(Framing.CORNER, every, prints, size, turn))
    flaws = {
        i: flaw for i, corner in enumerate(corners) if (flaw := _flaw(reader, corner, faces[i]))
    }
    for i in samples:
        if faces[i][1] not in prints and not (i in flaws and flaws[i].mislabelled):
            flaws[i] = Flaw("no image of its suit shows the whole of that suit's pip")
    kept = tuple(
        f for f in known if any(faces[i] == f and i not in flaws for i in range(len(faces)))
    )
    prints = {name: each for name, each in prints.items() if name in "".join(kept)}
    return Design(Framing.CORNER, kept, prints, size, turn) if kept else None, flaws


def _flaw(reader: CornerReader, corner: Corner, face: str) -> Flaw | None:
    reading = reader.read_corner(corner)
    if reading.face:
        return None if reading.face == face else Flaw.looks_like(reading.face)
    if reading.refusal in (Refusal.NO_CARD, Refusal.SEVERAL):
        return Flaw(reading.refusal)
    index = next(reader.indices(corner))[0]
    (rank, *ranks), pip = index.ranks, index.pips[0]
    if rank.error < 0.05 and ranks and ranks[0].error < rank.error + 0.01:
        twins = " and ".join(reader.ranks[fit.which] for fit in (rank, ranks[0]))
        return Flaw(f"the images of the ranks {twins} look the same", True)
    if rank.error < 0.07 and pip.error < 0.04:
        # Too unclear to be read in play, perhaps, and yet clear enough to check its label.
        own = next(fit for fit in index.pips if SUITS[fit.which] == face[1])
        shown = reader.ranks[rank.which] + SUITS[(pip if beats(pip, own, 2, 0.001) else own).which]
        if shown != face and rank.error < 0.02 and pip.error < 0.01:
            return Flaw.looks_like(shown)
        if shown == face and reading.refusal is not Refusal.COLOUR:
            return None
    return Flaw("does not look like the other cards of its rank and suit")


def _prints(faces: Sequence[str], samples: Mapping[int, Sample]) -> dict[str, Print]:
    prints = {}
    pips: dict[int, Array] = {}
    for suit in SUITS:
        own = {i: s for i, s in samples.items() if faces[i][1] == suit and s.whole}
        if own:
            ink, poses = _consensus({i: (s.corner, s.pip) for i, s in own.items()}, PIP_SHAPE)
            reds = [redness(cut(own[i].corner.colour, poses[i], PIP_SHAPE), ink) for i in poses]
            if _is_suit(ink, float(np.median(reds)), suit):
                prints[suit] = Print(ink, float(np.median(reds)))
                pips |= poses
    for rank in RANKS:
        own = {i: s for i, s in samples.items() if faces[i][0] == rank}
        if own:
            ink, poses = _consensus({i: (s.corner, s.rank) for i, s in own.items()}, RANK_SHAPE)
            places = [
                chain(cv2.invertAffineTransform(poses[i]), pips.get(i, own[i].pip))
                for i in poses.keys() & pips.keys() or poses
            ]
            prints[rank] = Print(ink, pip=tuple(np.median(places, axis=0).ravel().tolist()))
    return prints


def _is_suit(ink: Array, red: float, suit: str) -> bool:
    """Catches a whole suit under another's name, which no comparison of images can."""
    fits = _PLAIN.fit(ink, None, range(4), [np.eye(2, 3)] * 4)
    own = next(fit for fit in fits if SUITS[fit.which] == suit)
    return own.error < 2.5 * fits[0].error + 0.005 and not (red > RED and suit in "cs")


def _consensus(
    places: Mapping[int, tuple[Corner, Array]], shape: tuple[int, int]
) -> tuple[Array, dict[int, Array]]:
    """The mean of the samples that agree with the most typical one, and where it lies in each."""
    patches = np.array([cut(corner.ink, pose, shape) for corner, pose in places.values()])
    typical = patches[np.argmax((unit(patches) @ unit(patches).T).sum(axis=1))]
    ink, poses = _solid(typical), {}
    for _ in range(2):
        stencils: Stencils = (rank_stencils if shape == RANK_SHAPE else pip_stencils)([ink])
        fits = {
            i: stencils.fit(corner.ink, None, [0], [pose])[0]
            for i, (corner, pose) in places.items()
        }
        errors = sorted(fit.error for fit in fits.values())
        limit = max(0.015, min(0.05, 2 * errors[len(errors) // 2]), errors[0])
        poses = {i: fit.pose for i, fit in fits.items() if fit.error <= limit}
        ink = _solid(np.mean([_solid(cut(places[i][0].ink, poses[i], shape)) for i in poses], 0))
    return ink, poses


def _solid(patch: Array) -> Array:
    paper, ink = np.percentile(patch, (15, 98))
    solid: Array = np.clip((patch - paper) / max(ink - paper, 0.01), 0, 1).astype(np.float32)
    return solid
