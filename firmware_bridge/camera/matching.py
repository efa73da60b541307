"""Which card lies at a place in a frame, and whether that is sure."""

from dataclasses import dataclass

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, soften
from firmware_bridge.camera.indices import Indices
from firmware_bridge.camera.limits import TWIN, Limits, rules_out
from firmware_bridge.camera.patch import CENTRED, Patch
from firmware_bridge.camera.stencils import Fit, Placing, Stencils
from firmware_bridge.camera.terms import Refusal
from firmware_bridge.faces import SUITS

_EXACT = 0.012  # a card fits the print of another suit with more error than this, but for its twin


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    face: str
    error: float
    pose: Array  # in the frame
    refusal: Refusal | None
    or_else: list[str]  # the other faces that the card may be, if the match is unsure


class Matcher:
    def __init__(self, design: Design, *, trusting: bool) -> None:
        self._design, self._aspect = design, design.aspect
        self._faces = [each.face for each in design.prints]
        inks, window = [each.ink for each in design.prints], design.aspect.window
        self._stencils = Stencils(inks, window)
        self._indices = Indices(inks, window) if design.aspect.either_way else None
        self._limits = Limits(design, trusting=trusting)

    def match(self, frame: Array, pose: Array) -> Match | None:
        """None if nothing there is remotely like a card."""
        patch = Patch.of(frame, pose, self._stencils.shape).less_glare(self._aspect.sheen)
        fits = self._fits(patch)
        if not fits:
            return None
        match = self._judged(patch, fits)
        if match.refusal and self._limits.complete and fits[0].error < 0.15:
            # Glare on a solid pip leaves no lighter spot, only a hole. With that out of sight, the
            # card may still be told from all others, unless the hole is where they differ.
            hole = soften(fits[0].left, 1.2) < -0.22
            if 0 < hole.sum() < 0.2 * self._stencils.prints[fits[0].which].sum():
                patch = patch.less(hole, fits[0].pose)
                match = self._judged(patch, self._fits(patch) or fits)
        return match

    def _judged(self, patch: Patch, fits: list[Fit]) -> Match:
        red = patch.redness(fits[0].pose, self._stencils.prints[fits[0].which], self._aspect.window)
        best, *rivals = self._of_that_colour(fits, red)
        refusal = self._limits.objection(best, rivals, red) or self._by_indices(patch, best)
        unsure = refusal is Refusal.UNSURE
        or_else = [self._faces[x.which] for x in rivals if unsure and not rules_out(best, x)]
        return Match(self._faces[best.which], best.error, patch.pose @ best.pose, refusal, or_else)

    def _by_indices(self, patch: Patch, best: Fit) -> Refusal | None:
        """By its indices, a whole card may be a fuller one of its suit, with pips wiped out."""
        if not self._indices or self._indices.flawless(best):
            return None
        if self._indices.seen(best) < 0.4:  # less than one of the two
            return Refusal.NO_INDEX
        face, inks = self._faces[best.which], self._stencils.prints
        fuller = [
            each
            for each in self._stencils.likely(patch, best.pose, either_way=True)
            if each.error < 0.55
            and self._faces[each.which] != face
            and self._faces[each.which][1] == face[1]
            and inks[each.which].sum() > inks[best.which].sum()
        ]
        return None if self._indices.bear_out(patch, best, fuller[:4]) else Refusal.UNSURE

    def _fits(self, patch: Patch) -> list[Fit]:
        """The best fit of each face that comes near, the best first."""
        stencils, either_way = self._stencils, self._aspect.either_way
        at_first = stencils.likely(patch, CENTRED, either_way=either_way)
        if at_first[0].error > 0.6:
            return []
        # The pose is rough. Any print of about the right look sets it straight.
        (first,) = stencils.place(patch, at_first[:1])
        if 0.03 < first.error < 0.3:
            (first,) = stencils.place(
                patch, stencils.likely(patch, first.pose, either_way=either_way)[:1]
            )
        if first.error > 0.3:
            return []
        likely = stencils.likely(patch, first.pose, either_way=either_way)
        fits = self._fit_likeliest(patch, likely[:3])
        if self._limits.clean < fits[0].error < 0.25:
            # Damage may have hidden the true card from the correlation, or misled the first fit.
            fits += self._fit_likeliest(patch, at_first[:4] + self._one_of_each_rank(at_first))
        best = min(fits, key=lambda fit: fit.error)
        if best.error < 0.15:
            fits += self._near_rivals(patch, best, fits)
        by_face = {self._faces[f.which]: f for f in sorted(fits, key=lambda fit: -fit.error)}
        return sorted(by_face.values(), key=lambda fit: fit.error)

    def _fit_likeliest(self, patch: Patch, likely: list[Placing]) -> list[Fit]:
        """Place each print roughly, and fit closely only those that come near the best."""
        placed = self._stencils.place(patch, likely)
        near = [each for each in placed[:4] if each.error < 3 * placed[0].error + 0.03]
        return self._stencils.refine(patch, near)

    def _one_of_each_rank(self, likely: list[Placing]) -> list[Placing]:
        by_rank: dict[str, Placing] = {}
        for each in likely[4:]:
            by_rank.setdefault(self._faces[each.which][0], each)
        return list(by_rank.values())[: 4 if self._aspect.either_way else None]

    def _near_rivals(self, patch: Patch, best: Fit, fits: list[Fit]) -> list[Fit]:
        """The cards that differ least from the best, laid just where it lies.

        A rival that was passed over, or whose own fit went astray, must not lose for that.
        """
        rank, suit = self._faces[best.which][0], self._faces[best.which][1]
        whole, rough = self._aspect.either_way, best.error > _EXACT
        damaged = best.error > self._limits.clean or best.seen < 0.9
        likely = self._stencils.likely(patch, best.pose, either_way=whole)
        faces = {rank + TWIN[suit], *(self._faces[x.which] for x in likely[: 3 if damaged else 1])}
        if rough or damaged or not whole:
            faces |= {rank + other for other in SUITS}
        if damaged:
            same_suit = [self._faces[x.which] for x in likely if self._faces[x.which][1] == suit]
            faces |= set(same_suit[: 8 if whole else None])
        near, tried = [], set()
        for each in likely:
            face = self._faces[each.which]
            # A lens bends a card, so its print may fit well only with the same end up.
            again = rough and face in (rank + suit, rank + TWIN[suit])
            if face in faces and (again or face not in tried):
                tried.add(face)
                if not any(
                    f.which == each.which and abs(f.pose - each.pose).max() < 2.5 for f in fits
                ):
                    near.append(each)
        return self._stencils.refine(patch, near) if near else []

    def _of_that_colour(self, fits: list[Fit], red: float) -> list[Fit]:
        """Red ink may break a tie between a diamond and a spade, but never overrules the shape.

        A washed-out picture can make red ink black, so black rules out no suit.
        """
        reds = [fit for fit in fits if red < 0.5 or self._faces[fit.which][1] in "dh"]
        return reds if reds and reds[0].error < 1.3 * fits[0].error + 0.003 else fits
