"""The part of a frame where a card may lie, cut out and measured as ink.

A pose is a 3x3 matrix from a print's pixels to those of an image.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, bare_paper, grown, ink_on, rescale, soften, square

REACH = 29  # wider than any pip, in a print's pixels
RIM = 10  # a patch is this much larger than a print on each side, so that the print can move
_GLARE_REACH = 19  # a light patch that is wider than this, at half size, is only a hot spot


def shift(x: float, y: float) -> Array:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def zoom(across: float, down: float | None = None, degrees: float = 0) -> Array:
    """About the image's outer corner, as resizing is."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    linear = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) * (across, down or across, 1)
    pose: Array = shift(-0.5, -0.5) @ linear @ shift(0.5, 0.5)
    return pose


def half_turn(centre: Array) -> Array:
    return np.array([[-1, 0, 2 * centre[0]], [0, -1, 2 * centre[1]], [0, 0, 1]])


def cut(image: Array, pose: Array, shape: tuple[int, ...], border: int = 0) -> Array:
    warp, rows = (cv2.warpPerspective, 3) if pose[2, 0] or pose[2, 1] else (cv2.warpAffine, 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return warp(image, pose[:rows], (shape[1], shape[0]), flags=flags, borderMode=border)


def halved(ink: Array) -> Array:
    return np.ascontiguousarray(soften(ink, 1.5)[::2, ::2])


def stride(pose: Array) -> float:
    """How many of the image's pixels a print's pixel is wide."""
    area = pose[0, 0] * pose[1, 1] - pose[0, 1] * pose[1, 0]
    return math.sqrt(abs(area / pose[2, 2] ** 2))


def side_of(frame: Array) -> float:
    """That of a square of the same area."""
    return math.sqrt(frame.shape[0] * frame.shape[1])


CENTRED = shift(RIM, RIM)  # the pose of a print in its patch
INSIDE = np.s_[RIM:-RIM, RIM:-RIM]


@dataclass(frozen=True, slots=True, repr=False)
class Patch:
    pose: Array  # from the patch to the frame
    colours: Array
    grey: Array
    paper: Array  # how light it would be with no ink
    ink: Array
    rough: Array  # the ink at half size
    sight: Array  # 1 where ink would show: inside the frame

    @classmethod
    def of(cls, frame: Array, pose: Array, shape: tuple[int, ...]) -> "Patch":
        """Around a print of that shape, at that pose in the frame."""
        pose, shape = pose @ shift(-RIM, -RIM), (shape[0] + 2 * RIM, shape[1] + 2 * RIM)
        halvings = max(0, math.floor(math.log2(stride(pose) / 0.85)))
        small = rescale(frame, 0.5**halvings)
        within = zoom(small.shape[1] / frame.shape[1], small.shape[0] / frame.shape[0]) @ pose
        colours = cut(small, within, shape, cv2.BORDER_REPLICATE)
        green = cv2.extractChannel(colours, 1)  # both inks are dark in green
        # A dim frame is smoothed more, since its grain would count against every print.
        grey = soften(green, min(max(0.55, 30 / (int(green.max()) + 1)), 1.2))
        paper = bare_paper(grey, REACH)
        framed = cut(np.ones(small.shape[:2], np.uint8), within, shape)
        ink = ink_on(paper, grey)
        return cls(pose, colours, grey, paper, ink, halved(ink), framed)

    def around(self) -> Array:
        """How light the paper would be with no spot of light on it."""
        small = cv2.morphologyEx(self.paper[::2, ::2], cv2.MORPH_OPEN, square(_GLARE_REACH))
        # A strip of paper between two wide marks is no spot of light.
        usual = np.uint8(np.median(self.paper[INSIDE][::4, ::4]))
        small = np.maximum(cv2.dilate(small, square(3)), usual)
        return cv2.resize(small, self.grey.shape[::-1]).astype(np.float32)

    def less_glare(self, sheen: float) -> "Patch":
        """Ink missing under glare is no evidence. Up to `sheen` is the camera's own light."""
        around = self.around()
        share = max(0.12, 0.3 * float(self.ink[INSIDE].max()))
        excess = np.minimum(share * around, 0.6 * (255 - around))  # near white, less is possible
        glare = self.grey > around + np.maximum(np.maximum(excess, 8), sheen * around)
        return replace(self, sight=self.sight & ~grown(glare, 5))

    def less(self, spot: Array, pose: Array) -> "Patch":
        """With a spot of a print, and its surroundings, out of sight."""
        hidden = cut(spot.view(np.uint8), np.linalg.inv(pose), self.sight.shape)
        return replace(self, sight=self.sight & ~grown(hidden, 5))

    def without_neighbours(self, window: Array) -> "Patch":
        """In many decks a large pip reaches into the window of some cards' index. This hides it."""
        inside, ink = np.pad(window, RIM) > 0, ink_on(bare_paper(self.grey, 2 * REACH), self.grey)
        dark = (ink > 0.5 * np.percentile(ink[inside], 97)).view(np.uint8)
        count, blots = cv2.connectedComponents(cv2.morphologyEx(dark, cv2.MORPH_OPEN, square(7)))
        within, whole = (np.bincount(x.ravel(), minlength=count) for x in (blots[inside], blots))
        beside = np.take(within < 0.5 * whole, blots.astype(int)) & (blots > 0)
        return replace(self, sight=self.sight & ~grown(beside, 9))

    def redness(self, pose: Array, print_: Array, window: Array) -> float:
        """Near 0 for black ink and near 1 for red: its density in red against that in green.

        Each is measured against the paper beside it, so the light's colour cancels.
        """
        colours = cut(self.colours, pose, print_.shape)
        seen = cut(self.sight, pose, print_.shape) & window
        inked, bare = (print_ > 0.6) & seen, (print_ < 0.15) & seen
        if not inked.any() or not bare.any():
            return 0.0
        paper, ink = (np.add(cv2.mean(colours, x.view(np.uint8))[:3], 2) for x in (bare, inked))
        _, green, red = np.log(paper / ink)
        return float(np.clip(1 - red / max(green, 0.02), 0, 1))
