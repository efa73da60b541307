"""Merge the enrolled frames of each card into its print."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from firmware_bridge.camera.design import Aspect, Design, Print
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.patch import CENTRED, INSIDE, Patch, cut, half_turn
from firmware_bridge.camera.samples import solid
from firmware_bridge.camera.stencils import Placing, Stencils
from firmware_bridge.camera.survey import Survey

ALIKE = 0.04  # frames that fit each other with a smaller error make one print
_MOST_PRINTS = 3  # of one card


@dataclass(frozen=True, slots=True, repr=False)
class Merged:
    print: Print
    patch: Patch  # its best frame
    names: list[str]  # of its frames
    errors: dict[str, float]  # of the card's other frames, when fitted to the best


def merge(survey: Survey, left_out: Container[str]) -> list[Merged]:
    samples, window = survey.samples, survey.aspect.window
    expected = samples.expected()
    merged = []
    for face in dict.fromkeys(samples.faces):
        own = {
            shot.name: patch
            for shot, patch in zip(samples.shots, samples.patches, strict=True)
            if shot.face == face and shot.name not in left_out
        }
        own = dict(sorted(own.items(), key=lambda item: -_worth(item[1], window)))
        for _ in range(_MOST_PRINTS):
            if own:
                each = _like_the_first(
                    face, own, survey.aspect, expected[samples.faces.index(face)]
                )
                own = {name: patch for name, patch in own.items() if name not in each.names}
                merged.append(each)
    return merged


def design_of(aspect: Aspect, merged: Sequence[Merged], closest: float) -> Design:
    errors = [error for each in merged for error in each.errors.values()]
    if not errors and aspect.either_way:
        # With one frame a card, compare each card with itself turned round. Many are symmetric.
        stencils = Stencils([each.print.ink for each in merged], aspect.window)
        turned = CENTRED @ half_turn((np.array(aspect.window.shape[::-1]) - 1) / 2)
        ends = [stencils.fit(x.patch, [Placing(i, turned)])[0].error for i, x in enumerate(merged)]
        errors = sorted(ends)[: len(ends) // 3]
    scatter = min(float(np.median(errors)), ALIKE) if errors else 0.0
    return Design(aspect, tuple(each.print for each in merged), scatter, closest)


def _worth(patch: Patch, window: Array) -> float:
    """How good a frame is to make a print from: wholly in sight first, and then sharp."""
    steepness = np.hypot(*np.gradient(solid(patch.ink[INSIDE], window)))
    in_sight = patch.sight[INSIDE][window > 0].mean()
    return float(np.percentile(steepness[window > 0], 97) * in_sight**8)


def _like_the_first(face: str, own: dict[str, Patch], aspect: Aspect, expected: Array) -> Merged:
    """Where none of the frames has the card in sight, the print is as its rank and suit expect."""
    window = aspect.window
    (name, first), *others = own.items()
    ink = np.where(first.sight[INSIDE], solid(first.ink[INSIDE], window), expected)
    stencils = Stencils([ink], window)
    names, inks, weights, errors = [name], [ink], [first.sight[INSIDE] + 0.01], {}
    reds = [first.redness(CENTRED, ink, window)]
    for name, patch in others:
        fit = stencils.fit(patch, stencils.likely(patch, CENTRED, either_way=aspect.either_way))[0]
        errors[name] = fit.error
        if fit.error < ALIKE:
            ink, sight = (cut(each, fit.pose, window.shape) for each in (patch.ink, patch.sight))
            names.append(name)
            inks.append(solid(ink, window))
            weights.append(sight)
            reds.append(patch.redness(fit.pose, inks[0], window))
    ink = np.average(inks, axis=0, weights=weights).astype(np.float32)
    return Merged(Print(face, ink, float(np.median(reds))), first, names, errors)
