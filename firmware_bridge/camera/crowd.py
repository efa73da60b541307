"""Is there a second card, under the whole one that was read or beside it?"""

import cv2
import numpy as np

from firmware_bridge.camera.images import Array, grown, square


def crowded(image: Array, quad: Array) -> bool:
    """`quad` is the card's outline in `image`, where it is some 40 pixels wide."""
    card = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(card, np.rint(quad * 16).astype(np.int32), 1, shift=4)
    area = cv2.contourArea(quad)
    beyond = cv2.dilate(card, square(7)) == 0
    if beyond.sum() < max(0.05 * area, 50):
        return False
    grey = cv2.extractChannel(image, 1)
    inside = image[::2, ::2][card[::2, ::2] > 0]
    inside = inside[np.argsort(inside[:, 1], kind="stable")]
    paper = inside[len(inside) * 3 // 5 : len(inside) * 9 // 10].mean(axis=0)
    contrast = paper[1] - inside[len(inside) // 100, 1]
    around = np.sort(image[::3, ::3][beyond[::3, ::3]], axis=0, kind="stable")
    if _more_paper(image, card, area, paper, around[len(around) // 2].astype(float)):
        return True

    # Print makes sharp, strong edges. Shadows, sheen and the grain of a table do not.
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(3))
    usual = np.sort(edges[beyond][::7], kind="stable")
    busy = (edges > max(0.3 * contrast, 4 * int(usual[len(usual) // 2]))) & beyond
    if busy.sum() < 3:
        return False
    reach, touching = np.sqrt(area), cv2.dilate(card, square(9))
    for contour in _contours(cv2.morphologyEx(busy.view(np.uint8), cv2.MORPH_CLOSE, square(5))):
        _, sides, _ = cv2.minAreaRect(contour)
        # Of a card that lies under this one, less may show.
        least = 0.22 if touching[contour[:, 0, 1], contour[:, 0, 0]].any() else 0.6
        if min(sides) > 0.06 * reach and least * reach < max(sides) < 1.7 * reach:
            return True
    # On a white ground the other card's edge may not show, but its ink does.
    wide = int(reach / 4) | 1
    ink = cv2.morphologyEx(np.pad(grey, wide), cv2.MORPH_BLACKHAT, square(wide))
    ink = ink[wide:-wide, wide:-wide]
    inked = (ink > 0.45 * contrast) & (grey.astype(int) + ink > 0.8 * paper[1])
    return bool((inked & ~grown(card, 3)).sum() > max(3, 0.002 * area))


def _more_paper(image: Array, card: Array, area: float, paper: Array, ground: Array) -> bool:
    """A sharp-edged patch of the paper's colour, from a sliver up to a card's size."""
    way = paper - ground
    if way @ way < 15**2:
        return False
    # 0 on the ground, and 1 on paper.
    level = cv2.transform(
        image.astype(np.float32), np.append(way, -way @ ground)[None] / (way @ way)
    )
    outside = cv2.dilate(card, square(3)) == 0
    patches = (level > 0.65) & outside
    if np.count_nonzero(patches) < 0.04 * area:
        return False
    if ((level > 0.35) & outside).sum() > 1.7 * area:
        return False  # a light mat
    for contour in _contours(patches):
        if (
            len(contour) > np.sqrt(area)
            and cv2.contourArea(contour) + len(contour) / 2 > 0.04 * area
        ):
            x, y = contour[:, 0].T
            steps = cv2.morphologyEx(level, cv2.MORPH_GRADIENT, square(3))[y, x]
            _, sides, _ = cv2.minAreaRect(contour)
            if (steps > 0.5).mean() > 0.35 and max(sides) < 2.2 * np.sqrt(area):
                return True
    return False


def _contours(mask: Array) -> list[Array]:
    return list(cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])
