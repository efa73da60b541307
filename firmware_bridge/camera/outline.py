"""The face view's first step: find the four corners of whatever could be a card.

No one way of parting card from ground works on felt, wood and white alike, so several are tried,
the cheapest first. A false outline costs only time, since no print will fit what is in it.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from firmware_bridge.camera import quads
from firmware_bridge.camera.images import Array, bare_paper, ink_on, rescale, soften, square
from firmware_bridge.camera.patch import INSIDE, Patch, side_of, zoom
from firmware_bridge.camera.second_card import crowded

CARD_SHAPE = (133, 95)  # of a whole card's print, as rows and columns
_SIZE = 280  # outlines are found at the area of a square of this side
_LIT = 150  # of 255. A dimmer frame is brightened, or a card's edge would be too small a step
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (23, 23))
_PRINTED = 0.85  # of a card's diagonal is between its indices' far ends, give or take a tenth
_MOST_OUTLINES = 12
_LEAST_AREA = _SIZE**2 / 40


def on_card() -> Array:
    """The window of a whole card's print: all but its edge and its rounded corners."""
    inner = np.zeros(CARD_SHAPE, np.uint8)
    inner[7:-7, 7:-7] = 1
    return cv2.dilate(inner, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9)))


class Scene:
    def __init__(self, frame: Array) -> None:
        self.frame = frame
        self.small = rescale(frame, _SIZE / side_of(frame))
        if (lightest := int(self.small.max()) + 1) < _LIT:
            self.small = cv2.convertScaleAbs(self.small, alpha=_LIT / lightest)
        self._to_frame = zoom(*np.divide(frame.shape[1::-1], self.small.shape[1::-1]))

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
        yield from self._around_ink()

    def _around_ink(self) -> Iterator[Array]:
        """For a card as pale as its ground. Its farthest ink is two indices, on a diagonal."""
        grey = cv2.extractChannel(self.small, 1)
        ink = ink_on(bare_paper(grey, 41), grey)
        if ink.max() > 0.25:
            hull = cv2.convexHull(cv2.findNonZero((ink > 0.4 * ink.max()).view(np.uint8)))[:, 0]
            apart = np.linalg.norm(hull[:, None] - hull, axis=2)
            ends = hull[list(np.unravel_index(apart.argmax(), apart.shape))]
            middle = ends.mean(axis=0)
            # Either diagonal, since some decks have an index in every corner.
            for quad in quads.on_diagonal(middle, (ends[0] - middle) / _PRINTED):
                if cv2.contourArea(quad) > _LEAST_AREA:
                    yield quad

    def pose(self, quad: Array) -> Array:
        """That of a card's print in the frame."""
        return self._to_frame @ cv2.getPerspectiveTransform(quads.box(CARD_SHAPE), quad)

    def crowded(self, corners: Array) -> bool:
        """Whether there is another card besides the one with those corners in the frame."""
        quad = cv2.perspectiveTransform(corners[None], np.linalg.inv(self._to_frame))[0]
        factor = min(0.5, 50 / np.sqrt(cv2.contourArea(quad) + 1))
        return crowded(
            rescale(self.small, factor), ((quad + 0.5) * factor - 0.5).astype(np.float32)
        )

    def card(self) -> Array | None:
        """With no design: the pose of the largest outline with a bare margin and two indices."""
        found = []
        for quad in self.outlines():
            patch = Patch.of(self.frame, self.pose(quad), CARD_SHAPE)
            ink, paper = patch.ink[INSIDE], patch.paper[INSIDE]
            inked = ink > max(0.12, 0.4 * ink[5:-5, 5:-5].max())
            ends = [
                min(each[5:32, 4:22].mean(), each[-32:-5, -22:-4].mean())
                for each in (inked, inked[:, ::-1])
            ]
            bare = (ink < 0.15) & (paper > 0.6 * np.percentile(paper, 95))
            # Some decks rule a line round the margin, so look at three depths.
            rims = (bare[1:4, 7:-7], bare[-4:-1, 7:-7], bare[7:-7, 1:4].T, bare[7:-7, -4:-1].T)
            margin = np.mean([rim.mean(axis=1).max() for rim in rims])
            whole = patch.sight[INSIDE].mean() > 0.96
            # Where the frame's edge stands in for the card's, only a clean margin shows it whole.
            on_frame = quads.sides_on_frame(quad, self.small.shape).sum()
            clean = margin > 0.65 + 0.075 * on_frame
            if max(ends) > 0.01 and clean and whole and inked.mean() < 0.75:
                score = margin + _two_ended(ink) - 0.25 * bool(on_frame) - quads.skew(quad)
                found.append((cv2.contourArea(quad), score, quad))
        if not found:
            return None
        # Of the card's own outlines, one may take in its shadow and another leave out its rim.
        largest = max(area for area, _, _ in found)
        scores = np.array([score + 1.5 * min(area / largest, 0.85) for area, score, _ in found])
        return self.pose(found[int(np.argmax(scores > scores.max() - 0.08))][2])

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


def _two_ended(ink: Array) -> float:
    """Near 1 if it is the same turned half round, as a whole card is and a part of one is not."""
    soft = soften(ink * on_card(), 3)
    return float(np.vdot(soft, soft[::-1, ::-1]) / (np.vdot(soft, soft) + 1e-6))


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
