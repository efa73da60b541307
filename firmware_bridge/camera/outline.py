"""The face view's first step: find the four corners of whatever could be a card.

No one way of parting card from ground works on felt, wood and white alike, so several are tried,
the cheapest first. A false outline costs only time, since no print will fit what is in it.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from firmware_bridge.camera import quads
from firmware_bridge.camera.crowd import crowded
from firmware_bridge.camera.images import Array, rescale, soften, square

_SIZE = 280  # outlines are found at the area of a square of this side
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (23, 23))
_MOST_OUTLINES = 12
_LEAST_AREA = _SIZE**2 / 40


class Scene:
    def __init__(self, frame: Array) -> None:
        self.frame = frame
        self.small = rescale(frame, _SIZE / np.sqrt(frame.shape[0] * frame.shape[1]))
        self._scale = np.divide(frame.shape[1::-1], self.small.shape[1::-1])

    def outlines(self) -> Iterator[Array]:
        """Quads in `small`. One is the frame itself, for a card that fills it."""
        height, width, _ = self.small.shape
        frame = np.roll(quads.box((height, width)), int(width > height), axis=0)
        tried: list[Array] = []
        for mask in self._masks():
            if not tried and _fills(mask):
                tried.append(frame)
                yield frame
            for hull in _hulls(mask):
                quad = quads.around(hull, mask.shape)
                quad = None if quad is None else quads.snap(quad, self.small)
                if quad is not None and not any(quads.same(quad, other) for other in tried):
                    tried.append(quad)
                    yield quad
            if len(tried) > _MOST_OUTLINES:
                break
        if not any(quad is frame for quad in tried):
            yield frame

    def flatten(self, quad: Array, shape: tuple[int, int], channel: int | None = None) -> Array:
        """The card seen square on."""
        image = self.frame if channel is None else cv2.extractChannel(self.frame, channel)
        factor = np.sqrt(shape[0] * shape[1] / cv2.contourArea(quad) / self._scale.prod())
        image = rescale(image, 1.3 * factor) if factor < 0.6 else image
        scale = np.divide(image.shape[1::-1], self.small.shape[1::-1])
        corners = ((quad + 0.5) * scale - 0.5).astype(np.float32)
        return quads.flatten(image, corners, shape)

    def within(self, quad: Array, shape: tuple[int, int]) -> Array | None:
        """1 where the flattened card is inside the frame. None if it is clear of the edge."""
        if quad.min() > 0 and (quad < np.subtract(self.small.shape[1::-1], 1)).all():
            return None
        frame = np.ones(self.small.shape[:2], np.float32)
        return quads.flatten(frame, quad, shape, cv2.BORDER_CONSTANT)

    def colours(self, quad: Array, shape: tuple[int, int]) -> Array:
        return quads.flatten(self.small, quad, shape)

    def crowded(self, quad: Array) -> bool:
        factor = min(0.5, 50 / np.sqrt(cv2.contourArea(quad)))
        return crowded(
            rescale(self.small, factor), ((quad + 0.5) * factor - 0.5).astype(np.float32)
        )

    def _masks(self) -> Iterator[Array]:
        blue, green, red = cv2.split(self.small)
        white = cv2.blur(cv2.min(cv2.min(blue, green), red), (3, 3))
        level, bright = cv2.threshold(white, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        yield bright
        # Paper and a ground that is just as light still differ in hue, as a rule.
        hue = cv2.blur(cv2.addWeighted(blue, 1, red, -1, 128), (3, 3))
        yield cv2.threshold(hue, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
        smooth = soften(self.small, 1.0)
        dx, dy = (cv2.Sobel(smooth, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
        noise = float(np.median(np.abs(dx[::5, ::5]))) + 1
        top = float(np.percentile(white[::3, ::3], 99))
        for strength in (max(0.12 * top, 4 * noise), 3 * noise, max(0.4 * top, 8 * noise)):
            edges = cv2.dilate(cv2.Canny(dx, dy, strength, 2 * strength), square(3))
            yield (edges == 0).view(np.uint8)
            # White on white leaves scraps of edge, which together still span the card.
            yield cv2.morphologyEx(np.pad(edges, 12), cv2.MORPH_CLOSE, _DISC)[12:-12, 12:-12]
        for share in (0.5, 0.75, 0.25, 0.88, -0.3):
            yield (white > level + share * (top - level)).view(np.uint8)


def _fills(mask: Array) -> bool:
    """Light all round the rim, with marks that reach nearly to every side."""
    rim = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    _, _, width, height = cv2.boundingRect(1 - mask[4:-4, 4:-4])
    return bool(rim.mean() > 0.8 and width * height > 0.7 * mask.size)


def _hulls(mask: Array) -> list[Array]:
    """Of the largest shapes, and holes in shapes."""
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    hulls = [
        cv2.convexHull(c) for c in contours if len(c) > 3 and max(cv2.boundingRect(c)[2:]) > 40
    ]
    hulls = [hull for hull in hulls if _LEAST_AREA < cv2.contourArea(hull) < 0.96 * mask.size]
    return sorted(hulls, key=cv2.contourArea, reverse=True)[:3]
