"""When a card's best fit is not good enough. Ink is 1 where it is solid.

Limits widen with the scatter of the enrolled frames. Where a card that was not enrolled may be in
view, they narrow to less than what tells the enrolled ones apart.
"""

import math

import cv2
import numpy as np

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, square
from firmware_bridge.camera.stencils import Fit
from firmware_bridge.camera.terms import Refusal

TWIN = dict(zip("cdhs", "shdc", strict=True))  # the other suit of the same colour

# The error and the worst spot that a fit may have. A whole card has more ink, so it may have more.
_FOR_INDEX, _FOR_CARD = (0.03, 0.42), (0.08, 0.7)
_UNRIVALLED = 0.25  # a stroke of another rank leaves a worse spot than this

# The least gap that rules out a rival. When glare covers what tells two prints apart, both are
# fitted to the faded rim that is left, and their shading alone can make a gap of 0.2. So when
# much of their difference is hidden, only a plain difference of shape will do.
_GAP, _GAP_IF_HIDDEN = 0.14, 0.22


class Limits:
    def __init__(self, design: Design, *, trusting: bool) -> None:
        self._design = design
        self._missing = set() if trusting else set(design.missing)
        error, self._worst = _FOR_CARD if design.aspect.either_way else _FOR_INDEX
        self._error = error + 2 * design.scatter
        self._least_room = 0.7 * design.aspect.window.sum() if design.aspect.either_way else 0
        self.clean = 0.012 + design.scatter  # the error of an undamaged card is below this
        self.complete = not self._missing
        noise = max(0.11, 0.05 + 2 * math.sqrt(design.scatter))
        self._without_twin = min(noise, design.closest / 2)

    def objection(self, best: Fit, rivals: list[Fit], red: float) -> Refusal | None:
        own = self._design.prints[best.which]
        # Blur and damage share one allowance, since together they can turn one rank into another.
        spent = best.error / best.seen / self._error + max(best.blur - 0.3, 0) / 3
        worst = best.worst()
        # One pip of another card, enlarged or with the rest out of frame, would pass for an ace.
        framed = best.drawn[..., 1].sum() > self._least_room
        long, short = np.log(np.linalg.svd(best.pose[:2, :2])[1])
        # The breadth of an index in a design of version 1 is only an estimate.
        stretched = abs(long + short) / 2 > 0.23 or long - short > 0.42
        if spent > 1 or worst > self._worst or best.seen < 0.5 or stretched or not framed:
            return Refusal.UNLIKE
        # Half a pip still shows its suit, but the lower half of a 3 is that of a 5.
        strokes = _strokes_seen(own.ink, best)
        if strokes < 0.75 and not self._design.aspect.either_way:
            return Refusal.UNSURE
        if self._missing and (strokes < 0.85 or best.seen < 0.7 or self._may_be_missing(best)):
            return Refusal.UNLIKE
        if (
            own.redness is not None
            and not 0.55 * own.redness - 0.08 < red < 1.6 * own.redness + 0.3
        ):
            return Refusal.COLOUR
        return None if all(rules_out(best, rival) for rival in rivals) else Refusal.UNSURE

    def _may_be_missing(self, best: Fit) -> bool:
        """Whether the fit leaves room for a card that was not enrolled, and so is no rival."""
        face, sharpen = self._design.prints[best.which].face, 1 + max(best.blur, 0)
        both_ends = self._design.aspect.either_way and best.seen > 0.98
        if best.worst() * sharpen > _UNRIVALLED:
            return True
        if face[0] + TWIN[face[1]] not in self._missing:
            return False
        spot = best.worst_at_both_ends() if both_ends else best.worst()
        return spot * sharpen > self._without_twin


def rules_out(best: Fit, rival: Fit) -> bool:
    """Whether the frame clearly follows the best print where it differs from a rival's."""
    lead, gap, in_sight, noise, against = best.against(rival)
    least_gap = _GAP if in_sight > 0.6 else _GAP_IF_HIDDEN
    # A flaw in the true card's print can be where it differs most from a near rival.
    contradicted = rival.error < 4 * best.error and against > 0.02
    return lead >= 0.5 and gap >= max(least_gap, 2.5 * noise) and not contradicted


def _strokes_seen(ink: Array, fit: Fit) -> float:
    """The share of a print's thin strokes that is in sight. They make its rank."""
    strokes = cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, square(7)) > 0.6
    return float(fit.drawn[..., 1][strokes].mean()) if fit.seen < 0.95 and strokes.any() else 1.0
