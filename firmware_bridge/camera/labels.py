"""Find the enrolled frames that may not show the card that they are named for."""

from collections.abc import Mapping, Sequence

import numpy as np

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.limits import TWIN
from firmware_bridge.camera.patch import CENTRED, INSIDE, Patch, cut, half_turn
from firmware_bridge.camera.prints import Merged
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.samples import RANK, SUIT, Samples, Shot
from firmware_bridge.camera.stencils import Placing, Stencils
from firmware_bridge.camera.survey import Survey
from firmware_bridge.camera.terms import Flaw, Refusal

_STRANGE = 0.25  # an index that fits its rank or its suit with more error than this is not theirs


def suspects_in(survey: Survey) -> dict[Shot, str]:
    """The frames whose index is unlike those of their rank or suit, and what each shows instead.

    A question mark stands for a rank or a suit that is like no other.
    """
    if survey.index is None:
        return {}
    samples, window = survey.index
    patches, pip = [patch.without_neighbours(window) for patch in samples.patches], samples.pip()
    ranks = _letters(samples, patches, RANK, window & ~pip)
    suits = _letters(samples, patches, SUIT, window & pip)
    shown = zip(samples.shots, ranks, suits, strict=True)
    odd = {shot: rank + suit for shot, rank, suit in shown if rank + suit != shot.face}
    if survey.aspect.either_way:
        if len(odd) > max(3, len(ranks) / 8):
            return {}  # the index is too small or too crowded to judge by
        odd = {x: face for x, face in odd.items() if "?" not in face or _no_card(survey, x, face)}
    if len(samples.groups(RANK)) > 2 and _red_suits_swapped(samples):
        reds = (shot for shot in samples.shots if shot.face[SUIT] in "dh")
        odd |= {shot: shot.face[RANK] + TWIN[shot.face[SUIT]] for shot in reds}
    return odd


def _red_suits_swapped(index: Samples) -> bool:
    """No comparison of cards shows this. But a diamond is the same upside down, and no heart is."""
    pips = [(index.typical(SUIT).get(suit, 0) * index.pip() > 0.6).view(np.uint8) for suit in "dh"]
    if not all(0 < pip.sum() == pip[1:-1, 1:-1].sum() for pip in pips):
        return False  # a pip that is missing, or cut by the edge, shows nothing
    diamond, heart = (
        (pip ^ cut(pip, half_turn(np.argwhere(pip).mean(axis=0)[::-1]), pip.shape)).sum()
        / pip.sum()
        for pip in pips
    )
    return bool(diamond > max(0.2, 1.8 * heart))


def _no_card(survey: Survey, shot: Shot, shown: str) -> bool:
    """A whole card's index may only be hidden or misplaced. A back or a joker differs all over."""
    i = survey.samples.shots.index(shot)
    expected = Stencils([survey.samples.expected()[i]], survey.aspect.window)
    return shown == "??" and expected.fit_one(survey.samples.patches[i], 0).misfit > _STRANGE


def verdicts(suspects: Mapping[Shot, str], design: Design | None) -> dict[str, Flaw]:
    """An index alone only raises a doubt. It takes a second witness to call a label wrong."""
    recogniser = Recogniser(design) if design and suspects else None
    claims = {(shot.face, shown) for shot, shown in suspects.items()}
    flaws = {}
    for shot, shown in suspects.items():
        if "?" in shown:
            flaws[shot.name] = Flaw("does not look like the other cards of its rank and suit")
        else:
            swapped = (shown, shot.face) in claims
            sure = swapped or (recogniser and recogniser.read(shot.frame).face == shown)
            flaws[shot.name] = Flaw(f"looks like {shown}", "mislabelled" if sure else "in doubt")
    return flaws


def _letters(samples: Samples, patches: list[Patch], letter: int, window: Array) -> list[str]:
    """The rank, or the suit, that each frame shows: its label's, unless plainly another or none."""
    typical = samples.typical(letter)
    names, stencils = list(typical), Stencils(list(typical.values()), window)
    pairs = zip(patches, samples.faces, strict=True)
    owns = [stencils.fit_one(patch, names.index(face[letter])) for patch, face in pairs]
    usual = float(np.median([own.error for own in owns]))
    shown = []
    for patch, own in zip(patches, owns, strict=True):
        shown.append("?" if own.misfit > max(_STRANGE, 15 * usual) else names[own.which])
        if own.error > 2 * usual:
            best = stencils.fit(patch, stencils.likely(patch, CENTRED)[:4])[0]
            lead, gap, _, noise, _ = best.against(own)
            close = best.error < min(own.error / 2, 3 * usual + 0.02)
            if close and lead > 0.7 and gap > 2.3 * noise:
                shown[-1] = names[best.which]
    # A frame that shows another card may have changed names with it, so less will do for that one.
    for face, instead in list(zip(samples.faces, shown, strict=True)):
        for i, other in enumerate(samples.faces if instead != face[letter] else ()):
            if (other[letter], other[1 - letter]) == (instead, face[1 - letter]):
                swapped = stencils.fit_one(patches[i], names.index(face[letter]))
                shown[i] = face[letter] if swapped.error < owns[i].error else shown[i]
    return shown


def against_each_other(survey: Survey, merged: Sequence[Merged]) -> tuple[dict[str, Flaw], float]:
    """No two cards may look the same, no black card red, and no frame unlike its card's others.

    Also gives by how much the closest two of the rest differ.
    """
    window = survey.aspect.window
    stencils = Stencils([each.print.ink for each in merged], window)
    reds = [_redness_of_blackest(each, window) for each in merged]
    too_red = max(0.55, np.percentile(reds, 15) + 0.3)  # a cast can redden the whole deck's black
    flaws: dict[str, Flaw] = {}
    closest = 1.0
    for i, each in enumerate(merged):
        face, (own,) = each.print.face, stencils.refine(each.patch, [Placing(i, CENTRED)])
        likely = stencils.likely(each.patch, CENTRED, either_way=survey.aspect.either_way)
        others = [other for other in likely if _confusable(each, merged[other.which])]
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
        elif face[SUIT] in "cs" and reds[i] > too_red:
            flaw = Flaw("all its ink is red", "mislabelled")
        elif same and len(each.names) <= len(twin.names):
            flaw = Flaw(f"looks the same as {twin.print.face}", "in doubt")
        elif max(outvoted, default=0) > 0.4:
            flaw = Flaw(f"is unlike the other images of {face}", "in doubt")
        else:
            closest = closest if same else min(closest, gap)
            continue
        flaws |= dict.fromkeys(each.names, flaw)
    return flaws, closest


def _redness_of_blackest(card: Merged, window: Array) -> float:
    """A club or a spade may be mostly red, as a court often is, but some of its ink is black."""
    ink, red = card.print.ink, card.patch.colours[INSIDE][..., 2]
    inked = (ink > 0.6) & (window > 0)
    lighter = inked & (red > np.percentile(red[inked], 20)) if inked.any() else inked
    return card.patch.redness(CENTRED, ink, window & ~lighter)


def _confusable(one: Merged, other: Merged) -> bool:
    apart = abs((one.print.redness or 0) - (other.print.redness or 0))
    return one.print.face != other.print.face and apart < 0.35
