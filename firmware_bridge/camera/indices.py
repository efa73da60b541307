"""A second opinion on a whole card, from its indices alone.

Glare on white paper can wipe out a pip and leave no trace. A 5 then fits the print of a 4 except
for its index, which is too little ink to count for much in the whole.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, grown, soften
from firmware_bridge.camera.patch import Patch
from firmware_bridge.camera.stencils import Fit, Placing, Stencils

_FLAWLESS = 0.15  # the index of another rank leaves a worse spot than this
_SHORTEST = 26  # pixels of a print, for an index with its margin. A pip alone has about 20
_LEAD = 1.5  # times the error of the card's own print, which every other rank's must have


def shows_index(design: Design) -> bool:
    """False for the design of a fixed camera that sees only pips. It can read no card safely."""
    if design.aspect.shows != "card" or design.aspect.usual is None:
        return design.aspect.shows != "part"
    prints = [each.ink for each in design.prints]
    mean = soften(np.mean(prints, axis=0), 1.5)
    count, spots, boxes, middles = cv2.connectedComponentsWithStats(
        _index_place(prints, design.aspect.window)
    )
    # The solid pip is at one end of an index. A spot that is solid in its middle is a pip alone.
    pips = (cv2.minMaxLoc(mean * (spots == i))[3] for i in range(count))
    lopsided = np.array([math.dist(*pair) for pair in zip(pips, middles, strict=True)])
    length = boxes[:, 2:4].max(axis=1)
    return bool(((length > _SHORTEST) & (lopsided > 0.1 * length))[1:].any())


def _index_place(prints: Sequence[Array], window: Array) -> Array:
    """1 around the indices, which are the only places where every card has ink."""
    inked = np.mean([grown(ink > 0.25, 7) for ink in prints], axis=0) > 0.95
    return np.asarray(grown(inked, 9) & window)


class Indices:
    def __init__(self, prints: Sequence[Array], window: Array) -> None:
        self._place = _index_place(prints, window)
        self._stencils = Stencils(prints, self._place)

    def seen(self, fit: Fit) -> float:
        """The share of the indices that is in the frame and free of glare."""
        return float(np.vdot(fit.drawn[..., 1], self._place) / max(self._place.sum(), 1))

    def flawless(self, fit: Fit) -> bool:
        spot = np.abs(soften(fit.left, 1.2) * self._place).max() * (1 + max(fit.blur, 0))
        return bool(spot <= _FLAWLESS and self.seen(fit) >= 0.75)

    def bear_out(self, patch: Patch, best: Fit, rivals: Sequence[Placing]) -> bool:
        if not rivals:
            return True
        first, *others = self._stencils.fit(patch, [Placing(best.which, best.pose), *rivals])
        return first.which == best.which and all(x.error > _LEAD * first.error for x in others)
