"""The geometry of a card's outline. A quad is four corners, clockwise, a short side first."""

import math

import cv2
import numpy as np

from firmware_bridge.camera.images import Array

_NEXT = [1, 2, 3, 0]
_STATIONS = 8  # places along a side where its edge is looked for
_SPAN = 4  # and how many pixels to either side
_ALONG = np.linspace(0.08, 0.92, _STATIONS * 3, dtype=np.float32)[None, :, None, None]
_ACROSS = np.arange(-_SPAN, _SPAN + 1, dtype=np.float32)[None, None, :, None]
_PLACES = _ALONG.reshape(_STATIONS, 3).mean(axis=1)
_FIRST, _SECOND = np.triu_indices(_STATIONS, 3)


def box(shape: tuple[int, ...]) -> Array:
    height, width = shape
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5


def on_diagonal(middle: Array, corner: Array) -> list[Array]:
    """The cards that have their top left corner, and their top right, that far from the middle."""
    corners = np.array([-5 - 7j, 5 - 7j, 5 + 7j, -5 + 7j])
    turned = [corners * complex(*corner) / corners[i] + complex(*middle) for i in (0, 1)]
    return [np.column_stack([each.real, each.imag]).astype(np.float32) for each in turned]


def same(quad: Array, other: Array) -> bool:
    return bool(min(np.abs(quad - each).max() for each in (other, other[[2, 3, 0, 1]])) < 0.8)


def around(hull: Array, shape: tuple[int, ...]) -> Array | None:
    """Where the four longest sides meet, so that a rounded or hidden corner does not matter."""
    area = cv2.contourArea(hull)
    starts = cv2.approxPolyDP(hull, max(1.3, 0.012 * math.sqrt(area)), True)[:, 0].astype(float)
    ends = np.concatenate([starts[1:], starts[:1]])
    lengths = np.hypot(*(ends - starts).T) + 1e-6
    ways = (ends - starts) / lengths[:, None]
    alike = (ways @ ways.T > 0.6).tolist()
    framed = _on_frame((starts + ends) / 2, shape)
    sides: list[int] = []
    for side in np.argsort(-lengths * np.where(framed, 0.3, 1)).tolist():
        if len(sides) < 4 and not any(alike[side][other] for other in sides):
            sides.append(side)
    sides.sort()
    quad = _meet(starts[sides], ends[sides]) if len(sides) == 4 else None
    if quad is None:
        return None
    signed = cv2.contourArea(quad, oriented=True)
    if not (0.85 if framed.any() else 0.92) < area / max(abs(signed), 1) < 1.1:
        return None
    quad = quad if signed > 0 else quad[::-1]
    a, b, c, d = np.hypot(*(quad[_NEXT] - quad).T).tolist()
    if max(a + c, b + d) > 2.1 * min(a + c, b + d):
        return None
    return np.ascontiguousarray(quad if a + c < b + d else quad[_NEXT])


def snap(quad: Array, image: Array) -> Array | None:
    """Move each side onto the straight edge beside it. Without one, this is no card's outline."""
    sides = quad[_NEXT] - quad
    outward = sides[:, ::-1] * np.array([1, -1], np.float32) / np.hypot(*sides.T)[:, None]
    points = quad[:, None, None] + sides[:, None, None] * _ALONG + outward[:, None, None] * _ACROSS
    grid = points.reshape(-1, 2 * _SPAN + 1, 2)
    profiles = cv2.remap(image, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    profiles = profiles.reshape(4, _STATIONS, 3, -1, 3).sum(axis=2, dtype=np.float32)
    steps = np.abs(profiles[:, :, 2:] - profiles[:, :, :-2]).sum(axis=3)
    strongest = steps.max(axis=2)
    weights = (steps / (strongest[..., None] + 1e-3)) ** 4
    offsets = weights @ _ACROSS.ravel()[1:-1] / (weights.sum(axis=2) + 1e-3)
    # Of the lines through two stations, take the one that the others lie nearest.
    slopes = (offsets[:, _SECOND] - offsets[:, _FIRST]) / (_PLACES[_SECOND] - _PLACES[_FIRST])
    starts = offsets[:, _FIRST] - slopes * _PLACES[_FIRST]
    misses = np.abs(offsets[:, None] - starts[..., None] - slopes[..., None] * _PLACES)
    best = np.arange(4), np.minimum(misses, 0.7).sum(axis=2).argmin(axis=1)
    edged = ((misses[best] < 0.7) & (strongest > 27)).sum(axis=1) >= _STATIONS - 3
    framed = sides_on_frame(quad, image.shape)
    if (edged | framed).sum() < (4 if framed.any() else 3):  # one edge may be lost against white
        return None
    ends = starts[best], starts[best] + slopes[best]
    start, end = (np.where(edged & ~framed, at, 0)[:, None] for at in ends)
    return _meet(quad + outward * start, quad + sides + outward * end)


def sides_on_frame(quad: Array, shape: tuple[int, ...]) -> Array:
    return _on_frame((quad + quad[_NEXT]) / 2, shape)


def skew(quad: Array) -> float:
    """0 for a rectangle: how much its opposite sides, and its diagonals, differ."""
    a, b, c, d = np.hypot(*(quad[_NEXT] - quad).T)
    e, f = np.hypot(*(quad[:2] - quad[2:]).T)
    return float(abs(a - c) / (a + c) + abs(b - d) / (b + d) + abs(e - f) / (e + f))


def _on_frame(points: Array, shape: tuple[int, ...]) -> Array:
    return np.asarray(((points < 1) | (points > (shape[1] - 2, shape[0] - 2))).any(axis=1))


def _meet(starts: Array, ends: Array) -> Array | None:
    """Where each of four lines meets the one before it."""
    lines = np.hstack([starts, ends - starts]).tolist()
    corners = []
    for (x, y, dx, dy), (u, v, du, dv) in zip(lines, lines[-1:] + lines[:-1], strict=True):
        cross = dx * dv - dy * du
        if abs(cross) <= 0.6 * math.hypot(dx, dy) * math.hypot(du, dv):
            return None
        along = ((u - x) * dv - (v - y) * du) / cross
        corners.append((x + along * dx, y + along * dy))
    return np.array(corners, np.float32)
