"""One frame in, one face or a refusal out."""

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, unusable
from firmware_bridge.camera.indices import shows_index
from firmware_bridge.camera.matching import Match, Matcher
from firmware_bridge.camera.outline import Scene
from firmware_bridge.camera.search import Search
from firmware_bridge.camera.terms import Reading, Refusal


class Recogniser:
    def __init__(self, design: Design, *, trusting: bool = False) -> None:
        """`trusting` is for enrolment, which shows no card that the design lacks."""
        self.design = design
        self._shows_index = shows_index(design)
        self._matcher = Matcher(design, trusting=trusting)
        aspect = design.aspect
        self._search = None
        if aspect.usual is not None:
            inks = [each.ink for each in design.prints]
            self._search = Search(inks, aspect.window, aspect.usual, aspect.either_way)

    def read(self, frame: Array) -> Reading:
        """`frame` is 8-bit BGR, of any size."""
        if unusable(frame):
            return Reading(refusal=Refusal.SHAPE)
        if not self._shows_index:
            return Reading(refusal=Refusal.NO_INDEX)
        return self._by_place(frame, self._search) if self._search else self._by_outline(frame)

    def _by_place(self, frame: Array, search: Search) -> Reading:
        matches: list[Match] = []
        for poses in search.places(frame):
            matches += [match for pose in poses if (match := self._matcher.match(frame, pose))]
            cards = [match for match in matches if match.refusal is not Refusal.UNLIKE]
            if cards:
                card = min(cards, key=lambda card: (bool(card.refusal), card.error))
                # Some decks have an index in every corner, so only indices that disagree
                # show a second card.
                if any(card.face not in (other.face, *other.or_else) for other in cards):
                    return Reading(refusal=Refusal.SEVERAL)
                if card.refusal is None and self.design.aspect.alone:
                    return self._if_alone(Scene(frame), card)
                return Reading(refusal=card.refusal) if card.refusal else Reading(card.face)
        return _refusal(matches)

    def _by_outline(self, frame: Array) -> Reading:
        scene, matches = Scene(frame), []
        for quad in scene.outlines():
            if match := self._matcher.match(frame, scene.pose(quad)):
                if match.refusal is None:
                    return self._if_alone(scene, match)
                matches.append(match)
        return _refusal(matches)

    def _if_alone(self, scene: Scene, card: Match) -> Reading:
        # By the print's pose, since an outline may go round two cards that are nearly in line.
        several = scene.crowded(self.design.aspect.corners(card.pose))
        return Reading(refusal=Refusal.SEVERAL) if several else Reading(card.face)


def _refusal(matches: list[Match]) -> Reading:
    """For the reason of whatever came nearest to being a card."""
    nearest = min(matches, key=lambda match: match.error, default=None)
    return Reading(refusal=nearest.refusal if nearest else Refusal.NO_CARD)
