"""How far the card in each enrolled frame lies from the usual place, before anything is known."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, rescale, soften
from firmware_bridge.camera.patch import cut, shift
from firmware_bridge.camera.samples import RANK, Shot, grouped


def shifts(shots: Sequence[Shot], shape: tuple[int, ...]) -> Array:
    """As x and y, in frames of that shape.

    The frames of a rank look alike, and so are laid together first. Ranks share less, and one's
    pip may match another's in the wrong place. But a card's place does not depend on its rank, so
    the play within ranks says how far apart they can be.
    """
    edges = np.array([_edges(shot.frame, shape) for shot in shots])
    # What is in most frames is the shoe, and would hold every frame where it is.
    edges = np.maximum(edges - np.percentile(edges, 30, axis=0), 0).astype(np.float32)
    groups = list(grouped([shot.face for shot in shots], RANK).values())
    if len(shots) < 39:  # with under three frames a rank, how far cards stray cannot be measured
        groups = [np.arange(len(shots))]
    found, play = np.zeros((len(shots), 2)), np.array(edges.shape[:0:-1])
    for _ in range(2):  # the second time, a frame that strays far more than most is held back
        for group in groups:
            found[group] = _laid_together(edges[group], play, _mean)
        play = 6 * np.median(abs(found), axis=0) + 3
    means = [_mean(_moved(edges[group], found[group])) for group in groups]
    play = 2 * found.std(axis=0) + 3
    for group, by in zip(groups, _laid_together(np.array(means), play, _shared), strict=True):
        found[group] += by
    return 2 * found


def _edges(frame: Array, shape: tuple[int, ...]) -> Array:
    """Of ink and of the card alike, at half size. Neither exposure nor colour changes them."""
    grey = cv2.resize(cv2.extractChannel(frame, 1), shape[::-1], interpolation=cv2.INTER_AREA)
    grey = soften(grey.astype(np.float32), 0.8)
    steepness = np.hypot(*np.gradient(np.log(grey + 0.2 * grey.max() + 1)))
    steepness = np.tanh(np.maximum(steepness - 2 * np.median(steepness), 0) / 0.05)
    return rescale(soften(steepness, 1.5), 0.5)


def _mean(images: Array) -> Array:
    return np.asarray(images.mean(axis=0))


def _shared(images: Array) -> Array:
    """Large only where every image is."""
    return np.asarray(np.exp(np.log(images + 0.05).mean(axis=0)))


def _laid_together(images: Array, play: Array, blend: Callable[[Array], Array]) -> Array:
    """The shift at which each best matches a blend of the others. None is more than `play`."""
    columns, rows = np.minimum(play, np.divide(images.shape[:0:-1], 2)).astype(int)
    y, x = np.ogrid[-rows : rows + 1, -columns : columns + 1]
    likely = np.exp(-((x / play[0]) ** 2) - (y / play[1]) ** 2)
    found, laid = np.zeros((len(images), 2)), images.copy()
    for turn in range(3 if len(images) > 1 else 0):
        # A mean of scattered frames is a haze, so at first they join one by one.
        joining = turn == 0 and blend is _mean
        for i in range(joining, len(images)):
            others = blend(laid[:i] if joining else np.delete(laid, i, axis=0))
            padded = np.pad(images[i], ((rows, rows), (columns, columns)))
            match = cv2.matchTemplate(padded, others - soften(others, 4), cv2.TM_CCORR)
            row, column = np.unravel_index(np.argmax((match + 1e-6) * likely), match.shape)
            found[i] = column - columns, row - rows
            laid[i] = cut(images[i], shift(*found[i]), images[i].shape)
        found -= found.mean(axis=0)
        laid = _moved(images, found)
    return found


def _moved(images: Array, by: Array) -> Array:
    return np.array([cut(x, shift(*each), x.shape) for x, each in zip(images, by, strict=True)])
