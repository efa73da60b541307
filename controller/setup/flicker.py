"""Mains flicker, which a short shutter does not even out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware_bridge.camera.images import Array

MOST_FLICKER = 15  # percent
STEADY_LAMP = (
    "The light flickers with the mains, which darkens some frames or lays bands across them. Light "
    "the shoe with a lamp on a steady DC supply and no dimmer, and shade it from the room's lights."
)


def flicker(frames: Sequence["Array"]) -> float:
    """By what percentage the light swings about its mean, in successive frames of a still scene.

    It is measured row by row, since a rolling shutter turns flicker into moving bands.
    """
    import numpy as np  # here, since an RFID table has no use for it

    rows = np.array([frame[::4, ::4].reshape(len(frame[::4]), -1).mean(axis=1) for frame in frames])
    darkest, lightest = np.percentile(rows, (10, 90), axis=0)
    return float(100 * np.median((lightest - darkest) / (lightest + darkest + 10)))
