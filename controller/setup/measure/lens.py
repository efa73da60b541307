"""Measures a camera's rate, blur and light at each draw. No frame is kept for long or saved."""

from collections import deque

import cv2
import numpy as np

from controller.setup.flicker import flicker
from controller.setup.measure.probe import Shot
from firmware_bridge.camera.images import Array, rescale
from firmware_bridge.camera.live import Camera
from firmware_bridge.clock import Clock
from firmware_bridge.shoe.beam import Passage

LAG = 0.07  # seconds for a frame to reach us, at the most
_WIDTH = 200  # frames are judged at this size, which evens out their noise
_STILL = 5  # frames before a draw, in which nothing moves
_FAINT = 15  # of 255; less contrast than this is no card


class Lens:
    def __init__(self, camera: Camera, clock: Clock) -> None:
        self.needs = camera.source.needs
        self.unfit: str | None = None  # the first reason for which a table would refuse it
        self._source = camera.source
        self._clock = clock
        self._frames: deque[tuple[float, Array]] = deque(maxlen=90)
        camera.begin_measuring(self._see)

    def _see(self, frame: Array) -> None:
        self._frames.append((self._clock.now(), cv2.extractChannel(frame, 1)))

    def shots(self, passages: list[Passage]) -> list[Shot]:
        """A Shot for each of these passages whose frames have all arrived."""
        now = self._clock.now()
        return [self._shot(passage) for passage in passages if now > passage.cleared + LAG]

    def _shot(self, passage: Passage) -> Shot:
        if unfit := self._source.unfit:
            self.unfit = self.unfit or str(unfit)
        frames = list(self._frames)
        still = [frame for at, frame in frames if at <= passage.broke][-_STILL:]
        during = [frame for at, frame in frames if passage.broke < at <= passage.cleared + LAG]
        if not still or not during:
            return Shot(self._source.rate, None, None)
        before = _small(still[-1])
        if self.needs.layout == "mouth":
            card, ground = before, None
        else:
            ground = before
            card = max(map(_small, during), key=lambda frame: cv2.absdiff(frame, before).sum())
        light = float(np.percentile(card, 90)) / 2.55
        return Shot(self._source.rate, blur(card, ground), light, flicker(still))


def _small(frame: Array) -> Array:
    return rescale(frame, min(1, _WIDTH / frame.shape[1])).astype(np.float32)


def blur(card: Array, ground: Array | None = None) -> float | None:
    """How wide the card's edges are in their worse direction, in percent of the picture's width.

    An edge's width is its height over its slope. Those that are in `ground` too are the shoe's own.
    """
    darkest, lightest = np.percentile(cv2.blur(card, (3, 3)), (1, 99))
    change = card if ground is None else card - ground
    if min(lightest - darkest, np.percentile(abs(change), 99)) < _FAINT:
        return None
    slopes = [
        np.percentile(np.minimum(_slope(ours), _slope(new)), 99.7)
        for ours, new in ((card, change), (card.T, change.T))
    ]
    return float(100 * (lightest - darkest) / max(min(slopes), 1) / card.shape[1])


def _slope(image: Array) -> Array:
    """The slope from left to right, smoothed only along the edge so as not to widen it."""
    slope: Array = abs(np.gradient(cv2.blur(image, (1, 7)), axis=1))
    return slope
