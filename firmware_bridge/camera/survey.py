"""Learn from labelled frames where the cards lie, and which part of them to read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from firmware_bridge.camera.design import Aspect, Shows
from firmware_bridge.camera.images import Array, grown, soften
from firmware_bridge.camera.outline import CARD_SHAPE, Scene, on_card
from firmware_bridge.camera.patch import INSIDE, Patch, cut, shift, side_of, stride, zoom
from firmware_bridge.camera.samples import RANK, SUIT, Samples, Shot
from firmware_bridge.camera.search import Search
from firmware_bridge.camera.shifts import shifts
from firmware_bridge.camera.stencils import Stencils

_SIDE = 100  # frames are surveyed at the area of a square of this side
_LEGIBLE = 450  # the fewest pixels of a frame in which an index shows its rank and suit
_MARGIN = 3  # pixels of a print, around the widest index
_TURNS = 3  # how many times the frames are aligned by their index
_INDEX_AREA, _CARD_AREA = 2200, 9500  # the pixels of a print, which are what a frame costs to read


class Index(NamedTuple):
    """The frames, aligned by their index, and a wide window around it."""

    samples: Samples
    window: Array


@dataclass(frozen=True, slots=True, repr=False)
class Survey:
    """One way to read a camera."""

    samples: Samples
    aspect: Aspect
    index: Index | None  # used to check the labels


def by_outline(shots: Sequence[Shot]) -> Iterator[Survey]:
    """For whole cards that lie anywhere. Nothing, unless most frames show one."""
    poses: dict[Shot, Array] = {}
    for tried, shot in enumerate(shots, 1):
        if (pose := Scene(shot.frame).card()) is not None:
            poses[shot] = pose
        elif tried >= 8 and len(poses) < tried / 2:
            return
    if poses:
        samples = Samples.of(list(poses), list(poses.values()), CARD_SHAPE)
        centre = samples.centre()
        # The corner of a card can pass for one that fills the frame, but not turned half round.
        if centre is not None and math.dist(2 * centre, CARD_SHAPE[::-1]) < 8:
            aspect = Aspect(on_card(), "card", None, _sheen(samples, on_card()))
            yield Survey(samples, aspect, _by_index(samples, centre, fixed=False))


def by_place(shots: Sequence[Shot]) -> Iterator[Survey]:
    """For a fixed camera: by the whole card if it shows that, and else by an index."""
    first = shots[0].frame
    shape = tuple(round(n * _SIDE / side_of(first)) for n in first.shape[:2])
    poses = [
        zoom(*np.divide(shot.frame.shape[1::-1], shape[::-1])) @ shift(*by)
        for shot, by in zip(shots, shifts(shots, shape), strict=True)
    ]
    samples = Samples.of(shots, poses, shape)
    if (centre := samples.centre()) is None:
        if index := _by_index(samples, None):
            samples = _upright(index.samples)
            yield Survey(*_framed(samples, _trimmed(samples, index.window), None), index)
        return
    samples = samples.centred(centre)
    if (printed := samples.printed(centre)) is not None:
        yield Survey(*_whole_cards(samples, printed, centre), _by_index(samples, centre))


def _by_index(samples: Samples, centre: Array | None, *, fixed: bool = True) -> Index | None:
    """The index shows more clearly each time that the frames are laid together by it."""
    if (rough := samples.index(centre)) is None:
        return None
    samples = samples.ranks_together(rough)
    index = rough if (clearer := samples.index(centre)) is None else clearer
    if centre is not None and index.sum() * stride(samples.poses[0]) ** 2 < _LEGIBLE:
        return None  # the whole card can be read, but its index alone would accuse sound frames
    framing, window = _framing(index, None)
    samples = Samples.of(samples.shots, samples.poses @ framing, window.shape)
    for turn in range(_TURNS):
        # Only in a fixed camera's frames can an index be searched for, at its usual angle.
        poses = _refitted(samples, window, search=turn > 0 and fixed)
        samples = Samples.of(samples.shots, poses, window.shape)
    return Index(samples, window)


def _upright(samples: Samples) -> Samples:
    """Turn and scale each rank about its pip, to the usual angle and size of the whole deck.

    A rank is aligned to one of its frames, and would otherwise keep that frame's tilt.
    """
    pip = shift(*np.argwhere(samples.pip()).mean(axis=0)[::-1])
    poses, usual = samples.poses.copy(), _usual_pose(samples)
    for group in samples.groups(RANK).values():
        change = np.linalg.solve(_usual_pose(samples, group), usual)
        poses[group] = poses[group] @ pip @ change @ np.linalg.inv(pip)
    return Samples.of(samples.shots, poses, samples.inks.shape[1:])


def _trimmed(samples: Samples, window: Array) -> Array:
    """The window, cut down to a box around the indices' ink, with a margin.

    Frames are aligned in a wide window, since they start far apart. In reading, the spare room
    would only take in the index's neighbours, and leave the print fewer pixels for the index.
    """
    own = np.array([patch.without_neighbours(window).sight[INSIDE] for patch in samples.patches])
    inked = ((samples.inks > 0.3) & own).mean(axis=0) > 0.05  # less than the share of one rank
    if (points := cv2.findNonZero(inked & window)) is None:
        return window
    # The box keeps the bare paper beside the small pip, which tells an index from a large pip.
    corners = np.rint(cv2.boxPoints(cv2.minAreaRect(points))).astype(np.int32)
    box = cv2.fillConvexPoly(np.zeros_like(window), corners, 1)
    return np.asarray(grown(box, 2 * _MARGIN + 1) & window)


def _refitted(samples: Samples, window: Array, *, search: bool) -> Array:
    """The poses at which the frames best show the index that they should.

    That is their rank's letter with their suit's pip. Once those are clear enough to `search` by,
    a frame that fits poorly is searched for them.
    """
    ranks = samples.exemplars(window) if search else samples.typical(RANK)
    pip = soften(samples.pip().astype(np.float32), 1)
    suits = samples.typical(SUIT)
    expected = [ranks[face[RANK]] * (1 - pip) + suits[face[SUIT]] * pip for face in samples.faces]
    stencils, poses, usual = Stencils(expected, window), samples.poses, _usual_pose(samples)
    fits = [
        stencils.fit_one(patch.without_neighbours(window), i)
        for i, patch in enumerate(samples.patches)
    ]
    poor = max(0.06, 3 * float(np.median([fit.misfit for fit in fits])))
    middle = shift(*np.divide(window.shape[::-1], 2))
    changes = np.zeros((len(fits), 3, 3))
    for i, (shot, patch, fit) in enumerate(zip(samples.shots, samples.patches, fits, strict=True)):
        if fit.misfit > poor and search:
            for pose in chain(*Search([expected[i]], window, usual).places(shot.frame, slack=1)):
                other = Patch.of(shot.frame, pose, window.shape).without_neighbours(window)
                if (better := stencils.fit_one(other, i)).misfit < min(0.6 * fit.misfit, 0.2):
                    patch, fit = other, better
        if fit.error < 0.5:
            change = np.linalg.solve(poses[i] @ middle, patch.pose @ fit.pose @ middle)
            changes[i] = _unskewed(change, window.shape) - np.eye(3)
    changes -= np.median(changes, axis=0)  # or the whole deck could drift
    return np.asarray(poses @ middle @ (np.eye(3) + changes) @ np.linalg.inv(middle))


def _unskewed(change: Array, shape: tuple[int, ...]) -> Array:
    """Only moved, turned and scaled, since prints that are free to stretch drift apart."""
    down, across = np.square(shape) / np.square(shape).sum()  # the longer side has more say
    cos = across * change[0, 0] + down * change[1, 1]
    sin = across * change[1, 0] - down * change[0, 1]
    return np.array([[cos, -sin, change[0, 2]], [sin, cos, change[1, 2]], [0, 0, 1]])


def _usual_pose(samples: Samples, among: Array | slice = np.s_[:]) -> Array:
    """How a print is turned and sized in a frame whose side is 1."""
    sides = np.array([side_of(shot.frame) for shot in samples.shots])
    usual = np.eye(3)
    usual[:2, :2] = np.median((samples.poses[:, :2, :2] / sides[:, None, None])[among], axis=0)
    return usual


def _framing(region: Array, centre: Array | None) -> tuple[Array, Array]:
    """The pose of a print that covers a region, and the print's window."""
    inside = np.argwhere(region)[:, ::-1]
    low, high = inside.min(axis=0), inside.max(axis=0)
    middle, area = ((low + high) / 2, _INDEX_AREA) if centre is None else (centre, _CARD_AREA)
    scale = math.sqrt(max(len(inside), np.prod(high - low + 1) / 3) / area)
    size = np.ceil(2 * np.maximum(high - middle, middle - low) / scale).astype(int) + 3
    pose = shift(*middle) @ np.diag([scale, scale, 1]) @ shift(*(1 - size) / 2)
    return pose, (cut(region.astype(np.float32), pose, tuple(size[::-1])) > 0.5).view(np.uint8)


def _framed(samples: Samples, region: Array, centre: Array | None) -> tuple[Samples, Aspect]:
    """The samples as prints of a region: an index, or the whole card about its `centre`."""
    shows: Shows = "index" if centre is None else "card"
    framing, window = _framing(region, centre)
    samples = Samples.of(samples.shots, samples.poses @ framing, window.shape)
    return samples, Aspect(window, shows, _usual_pose(samples), _sheen(samples, window))


def _whole_cards(samples: Samples, region: Array, centre: Array) -> tuple[Samples, Aspect]:
    samples, aspect = _framed(samples, region, centre)
    pairs = zip(samples.shots, samples.poses, strict=True)
    crowded = any(Scene(shot.frame).crowded(aspect.corners(pose)) for shot, pose in pairs)
    return samples, replace(aspect, alone=not crowded)


def _sheen(samples: Samples, window: Array) -> float:
    """With room to spare, how much lighter than the paper around it the camera's hot spot is."""
    spots = [(p.paper / (p.around() + 1))[INSIDE][window > 0].max() - 1 for p in samples.patches]
    return float(np.clip(1.3 * np.percentile(spots, 75), 0, 10))
