"""Find the enrolled frames that do not show the card that they are said to."""

from collections.abc import Sequence

import numpy as np

from firmware_bridge.camera.design import Print
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.limits import TWIN
from firmware_bridge.camera.patch import CENTRED
from firmware_bridge.camera.pips import swapped_suits
from firmware_bridge.camera.prints import Merged
from firmware_bridge.camera.samples import RANK, SUIT, Samples
from firmware_bridge.camera.stencils import Placing, Stencils
from firmware_bridge.camera.survey import Survey
from firmware_bridge.camera.terms import Flaw, Refusal


def against_the_deck(index: Survey, strange: float) -> dict[str, Flaw] | None:
    """A frame's index must be like those of the other cards of its rank and of its suit.

    With an error beyond `strange` it is no index. None if too many are in doubt to judge any.
    """
    samples, pip = index.samples, index.samples.pip()
    ranks = _letters(samples, RANK, index.aspect.window & ~pip, strange)
    suits = _letters(samples, SUIT, index.aspect.window & pip, strange)
    flaws = {}
    for shot, rank, suit in zip(samples.shots, ranks, suits, strict=True):
        if not (rank and suit):
            flaws[shot.name] = Flaw("does not look like the other cards of its rank and suit")
        elif rank + suit != shot.face:
            flaws[shot.name] = Flaw.looks_like(rank + suit)
    strangers = sum(not flaw.mislabelled for flaw in flaws.values())
    if len(flaws) > max(3, len(ranks) / 5) or strangers > max(3, len(ranks) / 10):
        return None  # an index that is too small or too crowded would accuse sound frames
    for suit in swapped_suits(samples.typical(SUIT)) if len(samples.groups(RANK)) > 2 else "":
        named = (shot for shot in samples.shots if shot.face[SUIT] == suit)
        flaws |= {shot.name: Flaw.looks_like(shot.face[RANK] + TWIN[suit]) for shot in named}
    return flaws


def _letters(samples: Samples, letter: int, window: Array, strange: float) -> list[str | None]:
    """The rank, or the suit, that each frame shows: its label's, unless plainly another or none."""
    typical = samples.typical(letter)
    names, stencils = list(typical), Stencils(list(typical.values()), window)
    pairs = zip(samples.patches, samples.faces, strict=True)
    owns = [stencils.fit_one(patch, names.index(face[letter])) for patch, face in pairs]
    usual = float(np.median([own.error for own in owns]))
    shown: list[str | None] = []
    for patch, own in zip(samples.patches, owns, strict=True):
        shown.append(None if own.misfit > max(strange, 15 * usual) else names[own.which])
        if own.error > 2 * usual:
            best = stencils.fit(patch, stencils.likely(patch, CENTRED)[:4])[0]
            lead, gap, noise, _ = best.against(own)
            if (
                best.error < min(own.error / 2.5, 3 * usual + 0.003)
                and lead > 0.7
                and gap > 4 * noise
            ):
                shown[-1] = names[best.which]
    return shown


def against_each_other(survey: Survey, merged: Sequence[Merged]) -> tuple[dict[str, Flaw], float]:
    """No two cards may look the same, no black card red, and no frame unlike its card's others.

    Also gives by how much the closest two of the rest differ.
    """
    stencils = Stencils([each.print.ink for each in merged], survey.aspect.window)
    flaws: dict[str, Flaw] = {}
    closest = 1.0
    for i, each in enumerate(merged):
        face, (own,) = each.print.face, stencils.refine(each.patch, [Placing(i, CENTRED)])
        likely = stencils.likely(each.patch, CENTRED, either_way=survey.aspect.either_way)
        others = [other for other in likely if _confusable(each.print, merged[other.which].print)]
        gap, twin, same = 1.0, each, False
        if others:
            rival = stencils.fit(each.patch, others[:2])[0]
            gap, twin = own.against(rival).gap, merged[rival.which]
            # The suits of one rank may differ in very little.
            one_rank = twin.print.face[RANK] == face[RANK]
            same = gap < 0.1 if one_rank else gap < 0.3 or rival.error < 0.012
        outvoted = (
            x.errors.get(each.names[0], 0) for x in merged if len(x.names) > len(each.names)
        )
        if own.contrast < 0.12:
            flaw = Flaw(Refusal.NO_CARD)
        elif face[SUIT] in "cs" and (each.print.redness or 0) > 0.55:
            flaw = Flaw("its ink is red", True)
        elif same and len(each.names) <= len(twin.names):
            flaw = Flaw(f"looks the same as {twin.print.face}", True)
        elif survey.aspect.shows != "part" and max(outvoted, default=0) > 0.4:
            flaw = Flaw(f"is unlike the other images of {face}")
        else:
            closest = closest if same else min(closest, gap)
            continue
        flaws |= dict.fromkeys(each.names, flaw)
    return flaws, closest


def _confusable(one: Print, other: Print) -> bool:
    return one.face != other.face and abs((one.redness or 0) - (other.redness or 0)) < 0.35
