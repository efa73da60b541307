"""Is there a second card, under the whole one that was read or beside it?"""

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, contours, grown, square


def crowded(image: Array, quad: Array) -> bool:
    """`quad` is the card's outline in `image`, where it is some 40 pixels wide."""
    card = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(card, np.rint(quad * 16).astype(np.int32), 1, shift=4)
    area = cv2.contourArea(quad)
    beyond = cv2.dilate(card, square(7)) == 0
    if beyond.sum() < max(0.05 * area, 50):
        return False
    grey = cv2.extractChannel(image, 1)
    inside = np.sort(grey[::2, ::2][card[::2, ::2] > 0], kind="stable")
    paper = inside[len(inside) * 3 // 5 : len(inside) * 9 // 10].mean()
    contrast = paper - inside[len(inside) // 100]
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(3))
    if _shows_margin(grey, edges, card, paper):
        return True

    # Print makes sharp, strong edges. Shadows, sheen and the grain of a table do not.
    usual = np.sort(edges[beyond][::7], kind="stable")
    busy = (edges > max(0.3 * contrast, 4 * int(usual[len(usual) // 2]))) & beyond
    if busy.sum() < 3:
        return False
    reach, touching = np.sqrt(area), cv2.dilate(card, square(9))
    joined = cv2.morphologyEx(busy.view(np.uint8), cv2.MORPH_CLOSE, square(5))
    for contour in contours(joined):
        _, sides, _ = cv2.minAreaRect(contour)
        # Of a card that lies under this one, less may show.
        x, y = contour[:, 0].T
        least = 0.22 if touching[y, x].any() else 0.6
        if min(sides) > 0.06 * reach and least * reach < max(sides) < 1.7 * reach:
            return True
    # On a white ground the other card's edge may not show, but its ink does.
    wide = int(reach / 4) | 1
    ink = cv2.morphologyEx(np.pad(grey, wide), cv2.MORPH_BLACKHAT, square(wide))
    ink = ink[wide:-wide, wide:-wide]
    inked = (ink > 0.45 * contrast) & (grey.astype(int) + ink > 0.8 * paper)
    return bool((inked & ~grown(card, 3)).sum() > max(3, 0.002 * area))


def _shows_margin(grey: Array, edges: Array, card: Array, paper: float) -> bool:
    """Whether a strip of bare paper lies along a side, as when a second card is nearly in line.

    A pale part of the ground is no such strip, since it fades away or runs out of the frame.
    """
    outside, area = grown(card, 3) == 0, np.count_nonzero(card)
    step = paper - np.median(grey[::3, ::3][outside[::3, ::3]])
    pale = (grey > paper - 0.4 * step) & outside
    if step < 0.1 * paper or np.count_nonzero(pale) < 0.03 * area:
        return False
    for strip in contours(pale.view(np.uint8)):
        x, y = strip[:, 0].T
        enclosed = strip.min() > 0 and x.max() < grey.shape[1] - 1 and y.max() < grey.shape[0] - 1
        length = max(cv2.minAreaRect(strip)[1]) / np.sqrt(area)
        if enclosed and 0.7 < length < 2.2 and (edges[y, x] > step / 3).mean() > 0.35:
            return True
    return False
