"""Lay enrolled prints over an image, and measure what each leaves unexplained.

A print may be moved, skewed, blurred, thickened and lit differently, since none of that changes
which card it is. All of these are linear for small amounts, so a few least-squares steps find
them (Lucas-Kanade). What is left over is evidence against the print.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, grown, soften, square
from firmware_bridge.camera.patch import CENTRED, Patch, cut, half_turn, halved

_BLUR = 2.0  # pixels
_SETTLED = 0.3  # a move of fewer pixels is linear, and needs no further step
_HALO = 9  # glare also fades the ink in a square of this many pixels around each that it hides
_HALF, _TWICE = np.diag([0.5, 0.5, 1]), np.diag([2.0, 2, 1])
# What each term of the basis costs, in its order. Contrast and the light on the paper are free.
_LOOK = [0, 3e-4, 3e-4, 3e-4, 1e-3, 3e-3, 3e-3, 3e-3, 0, 0, 0]
_BEND = [3e-4] * 4
_MOVE = [1e-5] * 2 + [2e-4] * 4
_COST = np.array(_LOOK + _BEND + _MOVE)


class Placing(NamedTuple):
    which: int  # the print
    pose: Array  # from its pixels to the patch's
    error: float = 0.0


class Contrast(NamedTuple):
    """Two prints, where they differ most. Ink is 1 where it is solid."""

    lead: float  # 1 if the image is just like the first there, 0 if half-way, -1 if like the other
    gap: float  # how much they differ, where glare cannot have made the difference
    in_sight: float  # the share of their difference that neither glare nor the frame's edge hides
    noise: float  # how much the image differs from the first, around there
    against: float  # the most by which the other explains any spot better, in squares


@dataclass(frozen=True, slots=True, repr=False)
class Fit:
    """One print at its best. Ink is 1 where the print is solid, whatever the contrast."""

    which: int
    pose: Array
    contrast: float
    blur: float  # about 0 when as sharp as the print, and 1 when blurred by two pixels more
    seen: float  # the share of the print's ink that is in sight
    error: float  # the squares of `left`, against those of the ink that is in sight
    left: Array  # ink that is there and should not be, or, negative, that is missing
    drawn: Array  # the ink that the print accounts for, and in a second channel where it counts
    hidden: Array  # true where the print is out of sight

    @property
    def misfit(self) -> float:
        """For enrolment, where one lens took every frame. Blur could explain away a thin stroke."""
        return self.error + 0.15 * max(self.blur, 0) ** 2

    def worst(self) -> float:
        """The strongest patch of wrong ink. A stroke too many hardly shows in `error`."""
        return float(np.abs(soften(self.left, 1.2)).max())

    def worst_at_both_ends(self) -> float:
        """Of a whole card. The pips of another suit are wrong at both; a flaw is only at one."""
        left = soften(self.left, 1.2)
        sides = (np.minimum(x, cv2.dilate(x[::-1, ::-1], square(5))) for x in (left, -left))
        return float(max(side.max() for side in sides))

    def against(self, rival: "Fit") -> Contrast:
        theirs = cut(rival.drawn, np.linalg.solve(rival.pose, self.pose), self.left.shape)
        both = (theirs[..., 1] > 0.99) * self.drawn[..., 1]
        difference = (self.drawn[..., 0] - theirs[..., 0]) / self.contrast
        apart = difference * both
        smooth = soften(apart, 0.8)
        squared = smooth * smooth
        telling, around = squared * smooth, cv2.blur(squared * squared, (7, 7))
        in_sight = 1.0
        if self.hidden.any():
            # Glare can take ink away but never add it. So beside glare, missing ink is no reason to
            # rule out a rival, or a heart with a faded lobe would be a diamond.
            squared *= (smooth > 0) | (grown(self.hidden, _HALO) == 0)
            whole = soften(np.where(self.hidden, difference, apart), 0.8)
            in_sight = float(squared[~self.hidden].sum() / (np.vdot(whole, whole) + 1e-9))
        return Contrast(
            lead=float(1 + 2 * np.vdot(telling, self.left) / (np.vdot(telling, apart) + 1e-9)),
            gap=float(np.sqrt(squared.max())),
            in_sight=in_sight,
            noise=float(np.sqrt(abs(np.vdot(around, self.left**2) / (around.sum() + 1e-9)))),
            against=float(cv2.blur(-smooth * (2 * soften(self.left, 0.8) + smooth), (3, 3)).max()),
        )


def unit(patches: Array, window: Array) -> Array:
    """Rows whose dot products are correlations inside the window. A blank one stays near 0."""
    weights = window.ravel().astype(np.float32)
    rows = patches.reshape(len(patches), -1)
    rows = (rows - (rows @ weights / weights.sum())[:, None]) * weights
    units: Array = rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-4 * weights.sum())[:, None]
    return units


class Stencils:
    """Prints of one size. `window` is 1 at the pixels that count."""

    def __init__(self, prints: Sequence[Array] | Array, window: Array) -> None:
        self.prints = np.array(prints, np.float32)
        self.shape = height, width = window.shape
        self._window = window.astype(np.float32)
        # An ace has so little ink that against its own, noise would look like much.
        self._least = 0.5 * np.median(np.square(self.prints * self._window).sum(axis=(1, 2)))
        self._half = np.array([width - 1, height - 1]) / 2
        self._y, self._x = np.meshgrid(
            *(np.linspace(-1, 1, n, dtype=np.float32) for n in self.shape), indexing="ij"
        )
        self._bases: dict[int, tuple[Array, Array]] = {}

    @cached_property
    def _rough(self) -> "Stencils":
        """At half size, which is quicker, and finds its way from further off."""
        return Stencils([halved(ink) for ink in self.prints], self._window[::2, ::2])

    @cached_property
    def _units(self) -> Array:
        return unit(self.prints, self._window)

    def likely(self, patch: Patch, pose: Array, *, either_way: bool = False) -> list[Placing]:
        """Every print near a pose, the likeliest first, by plain correlation."""
        rough = self._rough
        poses = [pose, pose @ half_turn(self._half)][: 1 + either_way]
        seen = np.array([cut(patch.rough, _HALF @ each @ _TWICE, rough.shape) for each in poses])
        unlike = 1 - (unit(seen, rough._window) @ rough._units.T).ravel()
        count = len(self.prints)
        return [
            Placing(i % count, poses[i // count], float(unlike[i]))
            for i in unlike.argsort().tolist()
        ]

    def place(self, patch: Patch, near: Sequence[Placing]) -> list[Placing]:
        """Roughly where those prints lie, the best first."""
        near = [Placing(which, _HALF @ pose @ _TWICE) for which, pose, _ in near]
        fits = self._rough._fit(patch.rough, patch.sight[::2, ::2], near, steps=6)
        return [Placing(fit.which, _TWICE @ fit.pose @ _HALF, fit.error) for fit in fits]

    def refine(self, patch: Patch, placed: Sequence[Placing]) -> list[Fit]:
        return self._fit(patch.ink, patch.sight, placed, steps=3)

    def fit(self, patch: Patch, near: Sequence[Placing]) -> list[Fit]:
        """Those prints at their best; the best is first."""
        return self.refine(patch, self.place(patch, near))

    def fit_one(self, patch: Patch, which: int) -> Fit:
        return self.fit(patch, [Placing(which, CENTRED)])[0]

    def _fit(self, ink: Array, sight: Array, near: Sequence[Placing], steps: int) -> list[Fit]:
        placed = np.array([each.pose for each in near])
        bases, wholes = zip(*(self._basis(each.which) for each in near), strict=True)
        weights, normal = [self._window.ravel()] * len(near), np.array(wholes, float)
        energy = normal[:, 0, 0] + 1e-3
        for i, pose in enumerate([] if sight.all() else placed):
            weights[i] = cut(sight, pose, self.shape).ravel() * weights[i]
            hidden = bases[i].take(np.flatnonzero(weights[i] < self._window.ravel()), axis=1)
            normal[i] -= hidden @ hidden.T
        prior = energy[:, None] * _COST
        inverse = np.linalg.inv(normal + (prior[:, :, None] + 1e-2) * np.eye(len(_COST)))
        bent, contrast = np.zeros_like(prior), np.ones((len(near), 1))
        for steps_left in reversed(range(steps)):
            patches = [
                cut(ink, p, self.shape).ravel() * w for p, w in zip(placed, weights, strict=True)
            ]
            pull = np.array([basis @ patch for basis, patch in zip(bases, patches, strict=True)])
            terms = (inverse @ (pull - prior * bent * contrast)[..., None])[..., 0]
            contrast = np.maximum(terms[:, :1], 0.02)
            moves = np.clip(terms[:, -len(_MOVE) :] / contrast, -2.5, 2.5)
            bent[:, -len(_MOVE) :] += moves
            if not steps_left or abs(moves).max() < _SETTLED:
                break
            placed = placed @ self._undo(moves)
        strain = (prior * bent**2).sum(axis=1)
        fits = []
        for i, (gain, across, down) in enumerate(np.hstack([contrast, terms[:, 1:3]]).tolist()):
            drawn = terms[i].astype(np.float32) @ bases[i]
            left = (patches[i] - drawn) * weights[i] / gain
            seen = max(normal[i, 0, 0] / energy[i], 1e-3)
            blank = gain <= 0.02
            fit = Fit(
                which=near[i].which,
                pose=placed[i],
                contrast=gain,
                blur=max(across, down) / gain,
                seen=seen,
                error=(left @ left + strain[i]) / (seen * max(energy[i], self._least)) + blank,
                left=left.reshape(self.shape),
                drawn=cv2.merge([drawn.reshape(self.shape), weights[i].reshape(self.shape)]),
                hidden=weights[i].reshape(self.shape) < 0.99 * self._window,
            )
            fits.append(fit)
        return sorted(fits, key=lambda fit: fit.error)

    def _undo(self, moves: Array) -> Array:
        skew = moves[:, 2:].reshape(-1, 2, 2) / self._half
        poses = np.array([np.eye(3)] * len(moves))
        poses[:, :2, :2] -= skew
        poses[:, :2, 2] = skew @ self._half - moves[:, :2]
        return poses

    def _basis(self, index: int) -> tuple[Array, Array]:
        """The ways in which a print may change, and their products. Made on first use."""
        if index not in self._bases:
            ink, x, y = self.prints[index], self._x, self._y
            dy, dx = np.gradient(ink)
            smear = cv2.getGaussianKernel(13, _BLUR)
            across, down = (cv2.filter2D(ink, -1, k) - ink for k in (smear.T, smear))
            both = cv2.filter2D(across, -1, smear) - across
            slant = np.gradient(np.gradient(soften(ink, 1), axis=0), axis=1) * _BLUR**2
            look = [ink, across, down, both, slant, ink * (1 - ink), ink * x, ink * y]
            look += [np.ones_like(ink), x, y]
            bend = [dx * x * x, dx * x * y, dy * x * y, dy * y * y]  # perspective, or a curled card
            move = [dx, dy, dx * x, dx * y, dy * x, dy * y]
            basis = np.array(look + bend + move, np.float32) * self._window
            basis = basis.reshape(len(_COST), -1)
            self._bases[index] = basis, basis @ basis.T
        return self._bases[index]
