"""Randomly built fixed cameras, each with its own framing, optics, light and card placement."""

from collections.abc import Sequence
from typing import Literal, get_args

import cv2
import numpy as np
from numpy.random import Generator

from firmware_bridge.camera.images import Array, soften
from hw_sim.devices.camera_scenes import GROUNDS, ground, lay, placed

Sight = Literal["index", "corner", "half", "cut", "whole"]
SIGHTS: tuple[Sight, ...] = get_args(Sight)

# The middle and the height of what each sees, in card widths from the card's top left corner.
_FIELDS = {
    "index": ((0.14, 0.27), 0.62),
    "corner": ((0.2, 0.3), 0.9),
    "half": ((0.5, 0.35), 0.95),
    "cut": ((0.5, 0.7), 1.38),  # the whole card, but for what the frame's edge cuts off
    "whole": ((0.5, 0.7), 1.9),
}
_ASPECTS = {"index": 0.7, "corner": 1.2, "half": 1.33, "cut": 0.8, "whole": 1.0}


class FixedCamera:
    """One camera. `chance` decides its build once, and then how each card lies and is lit."""

    def __init__(self, sight: Sight, chance: Generator) -> None:
        self._chance = chance
        (x, y), field = _FIELDS[sight]
        least = 128 if sight in ("index", "corner", "cut") else 200
        height = int(least * 2.2 ** chance.random())
        self._size = size = round(height * _ASPECTS[sight]), height
        self._width = height / field
        self._centre = np.divide(size, 2) + self._width * np.array([0.5 - x, 0.7 - y])
        self._play = chance.choice((0.003, 0.02, 0.05)) * height
        self._tilt, self._wobble = chance.uniform(-4, 4), chance.choice((0.3, 1.5, 3))
        self._keystone = chance.normal(0, 0.012 * self._width, (4, 2))
        self._turns, self._mirrored = int(chance.integers(4)), chance.random() < 0.2
        self.monochrome = bool(chance.random() < 0.25)
        self._ground = ground(str(chance.choice(list(GROUNDS))), size, chance)
        self._rail = chance.random() < 0.4  # a part of the shoe, in front of the card

        across, down = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in size))
        far = (across**2 + down**2) / 2
        bulge = (1 + chance.uniform(0, 0.08) * (far - 0.5)).astype(np.float32)
        self._lens = [
            (v * bulge + 1) * (n - 1) / 2 for v, n in zip((across, down), size, strict=True)
        ]
        spot_x, spot_y = chance.uniform(-0.7, 0.7, 2)
        spot = np.exp(-((across - spot_x) ** 2 + (down - spot_y) ** 2) / chance.uniform(0.05, 0.3))
        light = (1 - chance.uniform(0, 0.6) * far) * (1 + chance.uniform(0, 0.8) * spot)
        self._light = light[..., None] * chance.uniform(0.7, 1, 3) * chance.uniform(0.25, 0.95)
        self._veil = spot[..., None] * chance.uniform(0, 25)
        self._focus, self._noise = chance.uniform(0.4, 1.0), chance.uniform(1, 4)

    def shoot(self, cards: Sequence[Array]) -> Array:
        """Photograph the first card, or none. Any further cards lie under it, well out of line."""
        chance, frame = self._chance, self._ground
        for depth, card in reversed(list(enumerate(cards))):
            centre = self._centre + chance.uniform(-1, 1, 2) * self._play
            centre[0] += self._width * 0.3 * ((len(cards) - 1) / 2 - depth)
            degrees = self._tilt + chance.uniform(-1, 1) * self._wobble
            either_end = np.ascontiguousarray(np.rot90(card, 2 * int(chance.integers(2))))
            corners = placed(centre.tolist(), self._width, degrees) + self._keystone
            frame = lay(frame, either_end, corners, 0.2)
        across, down = self._lens
        frame = cv2.remap(frame, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        if self._rail:
            frame[:, -self._size[0] // 12 :] = 150
            frame[:, -self._size[0] // 12 : -self._size[0] // 20] = 40
        lit = (soften(frame, self._focus) * self._light + self._veil) * chance.uniform(0.7, 1.2)
        lit = lit + chance.standard_normal(lit.shape, np.float32) * self._noise
        if self.monochrome:
            lit = np.repeat(lit @ [[0.11], [0.59], [0.3]], 3, axis=2)
        frame = np.rot90(np.clip(lit, 0, 255).astype(np.uint8), self._turns)
        frame = np.ascontiguousarray(frame[:, ::-1] if self._mirrored else frame)
        _, jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
