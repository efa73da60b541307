"""Renders photographs of a card on a ground, and spoils them with blur, glare and the like."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from firmware_bridge.camera.images import Array, rescale, soften

GROUNDS = {
    "green": (50, 100, 25),
    "black": (24, 22, 22),
    "red": (40, 30, 130),
    "wood": (90, 140, 185),
    "grey": (170, 172, 172),
    "white": (226, 229, 230),
}


def ground(name: str, size: tuple[int, int], chance: Generator) -> Array:
    grain = chance.normal(0, 1, (90, 5) if name == "wood" else (120, 160)).astype(np.float32)
    strength = {"wood": 0.07, "white": 0.004, "grey": 0.015}.get(name, 0.06)
    return _bytes((1 + strength * cv2.resize(grain, size))[..., None] * GROUNDS[name])


def lay(frame: Array, card: Array, corners: Array, shadow: float = 0.0) -> Array:
    """A card with rounded corners, laid on a frame. `corners` start at its top left."""
    across = np.linalg.norm(corners[1] - corners[0]) / card.shape[1]
    card = rescale(card, 1.4 * across) if across < 0.7 else card
    height, width = card.shape[:2]
    box = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    matrix = cv2.getPerspectiveTransform(box, corners.astype(np.float32))
    radius = width // 20
    mask = np.pad(np.ones((height - 2 * radius, width - 2 * radius), np.uint8), radius)
    mask = cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))
    size = frame.shape[1], frame.shape[0]
    cover = cv2.warpPerspective(mask.astype(np.float32), matrix, size)
    if shadow:
        shade = 1 - shadow * np.roll(soften(cover, 2), (2, 1), axis=(0, 1))
        frame = _bytes(frame * shade[..., None])
    face = cv2.warpPerspective(card, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return cv2.blendLinear(face, frame, cover, 1 - cover)


def placed(centre: Sequence[float], width: float, degrees: float) -> Array:
    """The corners of a card."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    box = np.array([[-1, -1.4], [1, -1.4], [1, 1.4], [-1, 1.4]]) * width / 2
    corners: Array = box @ [[cos, sin], [-sin, cos]] + centre
    return corners


def face_scene(
    cards: Sequence[Array],
    on: str,
    share: float,
    chance: Generator,
    size: tuple[int, int] = (640, 480),
) -> Array:
    """A card over about `share` of the frame, at any angle that fits. Any more lie under it."""
    width = np.sqrt(share * size[0] * size[1] / 1.4)
    while True:
        corners = placed((0, 0), width, chance.uniform(0, 360))
        corners += chance.normal(0, 0.012 * width, (4, 2))  # perspective
        room = size - np.ptp(corners, axis=0)
        if room.min() > 0:
            break
        width *= 0.998
    corners += chance.uniform(0, room) - corners.min(axis=0)
    frame = ground(on, size, chance)
    for card in cards[1:]:
        turn = chance.uniform(0, 2 * np.pi)
        centre = corners.mean(axis=0) + width * chance.uniform(0.25, 0.7) * np.array(
            [np.cos(turn), np.sin(turn)]
        )
        frame = lay(frame, card, placed(centre, width, chance.uniform(0, 360)), 0.25)
    return photograph(lay(frame, cards[0], corners, chance.uniform(0.1, 0.35)), chance)


def corner_scene(
    card: Array, on: str, chance: Generator, size: tuple[int, int] = (320, 240)
) -> Array:
    """The top left corner of a card, about where a fixed camera would have it."""
    width = size[1] * chance.uniform(1.15, 1.35)
    corners = placed((0, 0), width, chance.uniform(-6, 6))
    corners += chance.uniform((0.25, 0.05), (0.5, 0.2)) * size - corners[0]
    return photograph(lay(ground(on, size, chance), card, corners, 0.2), chance)


def photograph(frame: Array, chance: Generator) -> Array:
    """Add what a camera would: soft focus, colour cast, exposure, tone curve, noise and JPEG."""
    light: Array = chance.uniform(0.85, 1.05, (2, 2, 1)) * chance.uniform(0.82, 1.1, 3)
    light = cv2.resize((light * chance.uniform(0.55, 1.0)).astype(np.float32), frame.shape[1::-1])
    curve = _bytes(255 * np.linspace(0, 1, 256) ** chance.uniform(0.75, 1.3))
    frame = soften(cv2.LUT(frame, curve), chance.uniform(0.4, 1.0))
    frame = _bytes(
        frame * light + chance.standard_normal(frame.shape, np.float32) * chance.uniform(1, 4)
    )
    _, jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, int(chance.integers(70, 95))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def smear(frame: Array, length: float, degrees: float) -> Array:
    """Add motion blur over `length` pixels."""
    half = int(length / 2) + 1
    kernel = np.zeros((2 * half + 1,) * 2, np.float32)
    way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    x, y = np.rint(half + np.linspace(-0.5, 0.5, 25)[:, None] * length * way).astype(int).T
    np.add.at(kernel, (y, x), 1 / 25)
    return cv2.filter2D(frame, -1, kernel)


def shine(
    frame: Array, centre: Sequence[float], radius: float, strength: float, hard: bool = False
) -> Array:
    """A spot of glare, with a hard rim or fading away."""
    x, y = (
        (np.arange(n, dtype=np.float32) - c) / radius
        for n, c in zip(frame.shape[1::-1], centre, strict=True)
    )
    far = y[:, None] ** 2 + x**2
    glare = (strength * (np.clip(4 - 4 * far, 0, 1) if hard else np.exp(-far))).astype(np.float32)
    return cv2.blendLinear(np.full_like(frame, 255), frame, glare, 1 - glare)


# Each way to spoil a frame takes a degree from 0 to 1. Lengths are for a frame of 224 pixels.


def _blurred(frame: Array, degree: float, chance: Generator) -> Array:
    scale = min(frame.shape[:2]) / 224
    if chance.random() < 0.5:
        return soften(frame, (0.5 + 5 * degree) * scale)
    return smear(frame, (2 + 18 * degree) * scale, chance.uniform(0, 180))


def _cropped(frame: Array, degree: float, chance: Generator) -> Array:
    height, width = frame.shape[:2]
    top, foot, left, right = chance.uniform(0, 0.3 * degree, 4) * (height, height, width, width)
    return frame[int(top) : height - int(foot), int(left) : width - int(right)]


def _darkened(frame: Array, degree: float, chance: Generator) -> Array:
    return _bytes(frame * (0.85 - 0.77 * degree) + chance.normal(0, 1 + 3 * degree, frame.shape))


def _tinted(frame: Array, degree: float, chance: Generator) -> Array:
    gains = 1 + chance.uniform(-0.6, 0.6, 3) * degree
    return _bytes(frame * gains + chance.uniform(-30, 30, 3) * degree)


def _glared(frame: Array, degree: float, chance: Generator) -> Array:
    """Add spots of glare on the ink, since glare on the bare ground would test nothing."""
    grey = cv2.extractChannel(frame, 1)
    scale = min(frame.shape[:2]) / 224
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((int(25 * scale) | 1,) * 2, np.uint8))
    inked = np.argwhere(ink >= ink.max() / 2)[:, ::-1]
    for _ in range(chance.integers(1, 2 + int(2.9 * degree))):
        centre = inked[chance.integers(len(inked))] + chance.normal(0, 6 * scale, 2)
        strength = min(1, chance.uniform(0.3, 0.7) + degree)
        frame = shine(frame, centre, (4 + 20 * degree) * scale, strength, chance.random() < 0.4)
    return frame


SPOILERS: dict[str, Callable[[Array, float, Generator], Array]] = {
    "blurred": _blurred,
    "cropped": _cropped,
    "darkened": _darkened,
    "tinted": _tinted,
    "glare": _glared,
}


def _bytes(image: Array) -> Array:
    return np.clip(image, 0, 255).astype(np.uint8)
