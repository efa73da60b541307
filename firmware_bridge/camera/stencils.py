"""Lay enrolled prints over an image, and measure what each leaves unexplained.

A print may be moved, skewed, blurred, thickened and lit differently, since none of that changes
which card it is. All of these are linear for small amounts, so a few least-squares steps find
them (Lucas-Kanade). What is left over is evidence against the print.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, soften

_POSE = -6  # the last six terms of the basis move the print
_BLUR = 2.0  # pixels


@dataclass(frozen=True, slots=True, repr=False)
class Fit:
    """One print at its best. Ink is 1 where the print is solid, whatever the contrast."""

    which: int
    pose: Array  # 2x3, from the print's pixels to the image's
    contrast: float
    blur: float  # about 0 when as sharp as the print, and 1 when blurred by two pixels more
    seen: float  # the share of the print's ink that is in sight
    left: Array  # ink that is there and should not be, or, negative, that is missing
    error: float  # the squares of `left`, against those of the print
    energy: float  # the squares of the print

    def against(self, rival: "Fit") -> tuple[float, float]:
        """This print's lead over a rival, and the lead that a perfect picture of it would give.

        Noise that neither explains cancels, so the first is near the second for the true print,
        near 0 for a picture half-way between them, and negative when the rival is the true one.
        """
        ours, theirs = self.left.ravel() * self.contrast, rival.left.ravel() * rival.contrast
        scale = self.energy * self.contrast**2
        lead, gap = theirs @ theirs - ours @ ours, (theirs - ours) @ (theirs - ours)
        return float(lead / scale), float(gap / scale)

    def worst(self, sigma: float = 1.2) -> float:
        """The strongest patch of wrong ink. A stroke too many hardly shows in `error`."""
        return float(np.abs(soften(self.left, sigma)).max())


@dataclass(frozen=True, slots=True)
class Limits:
    """How well a print must fit, however badly its rivals do."""

    error: float
    worst: float
    seen: float
    blur: float

    def admit(self, fit: Fit) -> bool:
        # Blur and damage draw on one allowance, since together they make one glyph of another.
        spent = fit.error / max(fit.seen, 0.01) / self.error + max(fit.blur - 0.3, 0) / self.blur
        return fit.seen > self.seen and spent < 1 and fit.worst() < self.worst


def box_pose(box: Sequence[float], inner: Sequence[float]) -> Array:
    """The pose that lays a print's `inner` box on an image's `box`. Boxes are x, y, w, h."""
    sx, sy = box[2] / inner[2], box[3] / inner[3]
    x, y = box[0] - 0.5 - sx * (inner[0] - 0.5), box[1] - 0.5 - sy * (inner[1] - 0.5)
    return np.array([[sx, 0, x], [0, sy, y]])


def chain(outer: Array, inner: Array) -> Array:
    pose: Array = outer[..., :2] @ inner
    pose[..., 2] += outer[..., 2]
    return pose


def cut(image: Array, pose: Array, shape: Sequence[int]) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, pose, (shape[1], shape[0]), flags=flags)


def unit(patches: Array) -> Array:
    """Rows whose dot products are correlations."""
    rows = patches.reshape(len(patches), -1)
    rows = rows - rows.mean(axis=1, keepdims=True)
    units: Array = rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-6)
    return units


class Stencils:
    """Prints of one size. `window` says which pixels count, and `stiffness` resists distortion.

    `tilt` allows for perspective too. A pip must not have it: a tapered diamond is nearly a heart.
    """

    def __init__(
        self, prints: Sequence[Array], window: Array, stiffness: float, tilt: bool = False
    ) -> None:
        self.prints = np.array(prints, np.float32)
        self.shape = height, width = window.shape
        self._window = window.astype(np.float32)
        self._units = unit(self.prints * self._window)
        self._half = np.array([width - 1, height - 1]) / 2
        self._y, self._x = np.meshgrid(
            np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij"
        )
        self._bases: dict[int, tuple[Array, Array]] = {}
        self._energy = ((self.prints * self._window) ** 2).sum(axis=(1, 2)) + 1e-3
        self._tilt = tilt
        # What each term of the basis costs. Contrast and the light on the paper are free.
        light = [0, 3e-4, 3e-4, 1e-3, 3e-3, 3e-3, 3e-3, 0, 0, 0]
        self._prior = np.array(light + [1e-4] * 2 * tilt + [1e-5] * 2 + [stiffness] * 4)

    def likeness(self, patches: Array, which: Array | slice = slice(None)) -> Array:
        """The plain correlation of each patch with each print, to choose which are worth a fit."""
        likeness: Array = unit(patches * self._window) @ self._units[which].T
        return likeness

    def fit(
        self,
        ink: Array,
        sight: Array | None,
        which: Sequence[int],
        poses: Sequence[Array],
        steps: int = 3,
    ) -> list[Fit]:
        """Fit the chosen prints; the best is first. `sight` is 0 where nothing can be seen."""
        bases, normals = zip(*map(self._basis, which), strict=True)
        weights = [self._window.ravel()] * len(which)
        energy = self._energy[list(which)]
        prior = energy[:, None] * self._prior
        damping = (prior[:, :, None] + 1e-4) * np.eye(len(self._prior))
        placed, bent, contrast = np.array(poses), np.zeros_like(prior), np.ones((len(which), 1))
        for step in range(steps):
            if sight is not None:  # what is hidden stays where it is, while the print moves
                weights = [(cut(sight, pose, self.shape) * self._window).ravel() for pose in placed]
                normals = tuple((b * w) @ b.T for b, w in zip(bases, weights, strict=True))
            if sight is not None or not step:
                normal = np.array(normals, float)
                inverse = np.linalg.inv(normal + damping)
            patches = [cut(ink, pose, self.shape).ravel() for pose in placed]
            pull = np.array([b @ (p * w) for b, p, w in zip(bases, patches, weights, strict=True)])
            terms = (inverse @ (pull - prior * bent * contrast)[..., None])[..., 0]
            contrast = np.maximum(terms[:, :1], 0.02)
            moves = np.clip(terms[:, _POSE:] / contrast, -2.5, 2.5)
            bent[:, _POSE:] += moves
            placed = chain(placed, self._undo(moves))
        strain = (prior * bent**2).sum(axis=1)
        fits = []
        for i, (gain, across, down) in enumerate(np.hstack([contrast, terms[:, 1:3]]).tolist()):
            left = (patches[i] - terms[i].astype(np.float32) @ bases[i]) * weights[i] / gain
            fit = Fit(
                which=which[i],
                pose=placed[i],
                contrast=gain,
                blur=max(across, down) / gain,
                seen=normal[i, 0, 0] / energy[i],
                left=left.reshape(self.shape),
                error=(left @ left + strain[i]) / energy[i],
                energy=energy[i],
            )
            fits.append(fit)
        return sorted(fits, key=lambda fit: fit.error)

    def _undo(self, moves: Array) -> Array:
        skew = moves[:, 2:].reshape(-1, 2, 2) / self._half
        shift = skew @ self._half - moves[:, :2]
        return np.concatenate([np.eye(2) - skew, shift[..., None]], axis=2)

    def _basis(self, index: int) -> tuple[Array, Array]:
        """The ways in which a print may change, and their products. Made on first use."""
        if index not in self._bases:
            ink, x, y = self.prints[index], self._x, self._y
            dy, dx = np.gradient(ink)
            smear = cv2.getGaussianKernel(13, _BLUR)
            across, down = (cv2.filter2D(ink, -1, k) - ink for k in (smear.T, smear))
            slant = np.gradient(np.gradient(soften(ink, 1), axis=0), axis=1) * _BLUR**2
            terms = [ink, across, down, slant, ink * (1 - ink), ink * x, ink * y]
            terms += [np.ones_like(ink), x, y]
            if self._tilt:
                outward = dx * x + dy * y * self._half[1] / self._half[0]
                terms += [outward * x, outward * y]
            terms += [dx, dy, dx * x, dx * y, dy * x, dy * y]
            basis = (np.array(terms, np.float32) * self._window).reshape(len(terms), -1)
            self._bases[index] = basis, basis @ basis.T
        return self._bases[index]
