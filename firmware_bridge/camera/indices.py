"""A second opinion on a whole card, from its two indices alone.

Glare on white paper can wipe out a pip and leave no trace. A 5 then fits the print of a 4 but for
its index, which is too little ink to count for much in the whole.
"""

from collections.abc import Sequence

import numpy as np

from firmware_bridge.camera.images import Array, grown, soften
from firmware_bridge.camera.patch import Patch
from firmware_bridge.camera.stencils import Fit, Placing, Stencils

_FLAWLESS = 0.15  # the index of another rank leaves a worse spot than this
_LEAD = 1.5  # times the error of the card's own print, which every other rank's must have


class Indices:
    def __init__(self, prints: Sequence[Array], window: Array) -> None:
        # They are the only places where every card has ink.
        inked = np.mean([grown(ink > 0.25, 7) for ink in prints], axis=0) > 0.95
        self._place = grown(inked, 9) & window
        self._stencils = Stencils(prints, self._place)

    def in_doubt(self, fit: Fit) -> bool:
        spot = np.abs(soften(fit.left, 1.2) * self._place).max() * (1 + max(fit.blur, 0))
        seen = np.vdot(fit.drawn[..., 1], self._place)
        return bool(spot > _FLAWLESS or seen < 0.75 * self._place.sum())

    def bear_out(self, patch: Patch, best: Fit, rivals: Sequence[Placing]) -> bool:
        if not rivals:
            return True
        first, *others = self._stencils.fit(patch, [Placing(best.which, best.pose), *rivals])
        return first.which == best.which and all(x.error > _LEAD * first.error for x in others)
