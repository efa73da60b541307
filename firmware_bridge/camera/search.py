"""Find where prints may lie in the frame of a fixed camera, by correlation at a small size."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from firmware_bridge.camera.images import Array, bare_paper, ink_on, rescale, soften, square
from firmware_bridge.camera.patch import REACH, cut, shift, side_of, stride, zoom
from firmware_bridge.camera.stencils import unit

_AREA = 280  # of a print, at the size at which it is searched for
_TRIED = 120  # places at which every print is tried, of those that the mean print likes best
_FAINT, _PROMISING, _LIKELY = 0.5, 0.62, 0.75  # correlations
# A fit makes up a few degrees and a tenth of the size. For more, the search is made again.
_TILTED = [(1, -11), (1, 11)]
_UNUSUAL = [*_TILTED, *product((0.8, 1.25), (-11, 0, 11)), (0.64, 0), (1.56, 0)]

Place = tuple[float, Array]  # a correlation, and the pose that gives it


class Search:
    def __init__(
        self, prints: Sequence[Array], window: Array, usual: Array, whole: bool = False
    ) -> None:
        """`usual` is a print's pose in a frame whose side is 1. Where it lay does not matter.

        `whole` cards are searched for either way up, and at one size: a larger pip is an ace.
        """
        prints = [*prints, *(ink[::-1, ::-1] for ink in prints if whole)]
        self._spare = 0.13 if whole else 0.25  # the share of a print that may be out of the frame
        self._unusual = _TILTED if whole else _UNUSUAL
        self._shrink = shrink = math.sqrt(window.size / _AREA)
        shape = tuple(round(n / shrink) for n in window.shape)
        # What lies just outside the window would be blurred into it.
        inner = cv2.erode(window, square(round(1.2 * shrink) | 1), borderValue=0)
        self._window = cut(inner, zoom(shrink), shape)
        small = np.array([cut(soften(ink, 0.75 * shrink), zoom(shrink), shape) for ink in prints])
        self._units = unit(small, self._window)
        self._mean = unit(small.mean(axis=0)[None], self._window).reshape(shape)
        self._usual = usual
        # If some prints are unlike the mean print, its best places are a poor guide, so try more.
        self._tried = _TRIED if (self._units @ self._mean.ravel()).min() > 0.6 else 4 * _TRIED

    def places(self, frame: Array, slack: float = 0.13) -> Iterator[list[Array]]:
        """The likely poses, the best first: as cards usually lie, and then tilted or nearer.

        A second place is given if it correlates within `slack` of the best.
        """
        usual = np.diag([side_of(frame), side_of(frame), 1]) @ self._usual
        small = rescale(frame, min(1, 0.8 / stride(usual)))
        to_small = zoom(small.shape[1] / frame.shape[1], small.shape[0] / frame.shape[0])
        scale = stride(to_small @ usual)
        grey = cv2.extractChannel(small, 1)
        ink = soften(
            ink_on(bare_paper(grey, round(REACH * scale)), grey), 0.6 * self._shrink * scale
        )
        to_frame = np.linalg.inv(to_small)

        found = self._peaks(ink, to_small @ usual)
        yield [to_frame @ pose for pose in _best(found, _PROMISING, slack)]
        if found and found[0][0] > _FAINT:
            tries = (to_small @ usual @ zoom(size, size, tilt) for size, tilt in self._unusual)
            others = [places for pose in tries if (places := self._peaks(ink, pose))]
            least = max(_LIKELY, found[0][0] - 0.04)
            likeliest = sorted(others, key=lambda places: -places[0][0])[:2]
            yield [to_frame @ pose for each in likeliest for pose in _best(each, least, slack)]

    def _peaks(self, ink: Array, pose: Array) -> list[Place]:
        """Up to three places that do not overlap."""
        height, width = self._mean.shape
        pose = pose @ zoom(self._shrink)
        rows, columns = ink.shape
        corners = np.linalg.inv(pose)[:2] @ [[0, 0, columns, columns], [0, rows, 0, rows], [1] * 4]
        spare = np.array([width, height]) * self._spare + 1
        pose = pose @ shift(*corners.min(axis=1) - spare)
        across, down = np.maximum(np.ptp(corners, axis=1) + 2 * spare, (width, height)).astype(int)
        view = cut(ink, pose, (down, across), cv2.BORDER_REPLICATE)

        mean, squares = (
            cv2.blur(each, (width, height), anchor=(0, 0)) for each in (view, view * view)
        )
        liked = cv2.filter2D(view, -1, self._mean, anchor=(0, 0))
        liked = (liked / np.sqrt(np.abs(squares - mean * mean) + 1e-3))[: 1 - height, : 1 - width]
        count = min(max(self._tried, liked.size // 16), liked.size)
        tried = np.argpartition(-liked.ravel(), count - 1)[:count]
        ys, xs = np.unravel_index(tried, liked.shape)
        patches = sliding_window_view(view, (height, width))[ys, xs]
        scores = (unit(patches, self._window) @ self._units.T).max(axis=1)

        peaks = []
        for _ in range(3):
            best = scores.argmax()
            if scores[best] > 0:
                place = pose @ shift(xs[best], ys[best]) @ zoom(1 / self._shrink)
                peaks.append((float(scores[best]), place))
                scores[(abs(xs - xs[best]) < 0.7 * width) & (abs(ys - ys[best]) < 0.7 * height)] = 0
        return peaks


def _best(places: list[Place], least: float, slack: float) -> list[Array]:
    good = places and places[0][0] > least
    return [
        pose for score, pose in places if good and score > max(_PROMISING, places[0][0] - slack)
    ]
