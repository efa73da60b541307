"""The picture and the figures by which a camera is aimed and focused, before it has a design."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, rescale, soften
from firmware_bridge.camera.patch import INSIDE, Patch, side_of, zoom
from firmware_bridge.camera.samples import islands


@dataclass(frozen=True, slots=True)
class Picture:
    """The set-up view. The figures run from 0 to 100."""

    jpeg: bytes = field(repr=False)
    focus: int  # turn the lens until it is highest
    brightness: int  # of the lightest tenth of the frame; 50 to 90 is good with a card in view
    glare: int  # the share of the frame that is burnt out
    card_found: bool


def picture_of(frame: Array) -> Picture:
    frame = rescale(frame, min(1, 640 / max(frame.shape)))
    grey = cv2.extractChannel(frame, 1)
    return Picture(
        jpeg=cv2.imencode(".jpg", frame)[1].tobytes(),
        focus=round(100 * _sharpness(grey)),
        brightness=round(np.percentile(grey, 90) / 2.55),
        glare=round(100 * np.mean(grey > 252)),
        card_found=shows_print(frame),
    )


def shows_print(frame: Array) -> bool:
    """Whether there are marks of ink on light paper, as on any card."""
    scale = side_of(frame) / 128
    patch = Patch.of(frame, zoom(scale), tuple(int(n / scale) for n in frame.shape[:2]))
    inked = (patch.ink > 0.25) & (patch.paper > max(30, 0.5 * patch.paper.max()))
    marks = islands(inked[INSIDE], patch.sight[INSIDE])
    return sum(len(outline) >= 10 for outline in marks) >= 2


def _sharpness(grey: Array) -> float:
    """How much steepness the strongest edges lose to a blur, which exposure does not change."""
    sharp, soft = (
        np.percentile(np.hypot(*np.gradient(soften(grey.astype(np.float32), sigma))), 99.5)
        for sigma in (0.6, 3)
    )
    return float(max(0, 1 - (soft + 1) / (sharp + 1)))
