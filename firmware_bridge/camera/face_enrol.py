"""Learn each card's whole print from labelled photographs of the face view."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from firmware_bridge.camera import corner_enrol, quads
from firmware_bridge.camera.design import Design, Print
from firmware_bridge.camera.face import Card, FaceReader, index_corner
from firmware_bridge.camera.images import Array, soften
from firmware_bridge.camera.outline import Scene
from firmware_bridge.camera.terms import Flaw, Framing, Refusal
from firmware_bridge.faces import FACES


def find_card(scene: Scene) -> Array | None:
    """With no design: the largest outline with a bare margin and print in two opposite corners."""
    found = []
    for quad in scene.outlines():
        card = Card.of(scene, quad)
        inked = card.ink > max(0.12, 0.4 * card.ink[8:-8, 8:-8].max())
        ends = [
            min(each[8:50, 6:36].mean(), each[-50:-8, -36:-6].mean())
            for each in (inked, inked[:, ::-1])
        ]
        grey = scene.flatten(quad, (140, 100), channel=1)
        paper = cv2.dilate(grey, np.ones((25, 25), np.uint8))
        bare = (grey > 0.85 * paper) & (paper > 0.6 * np.percentile(grey, 95))
        # Some decks rule a line round the margin, so look at three depths.
        rims = (bare[1:5, 8:-8], bare[-5:-1, 8:-8], bare[8:-8, 1:5].T, bare[8:-8, -5:-1].T)
        margin = np.array([rim.mean(axis=1).max() for rim in rims])
        if (
            max(ends) > 0.01
            and margin.mean() > 0.65
            and _in_sight(card) > 0.96
            and inked.mean() < 0.75
        ):
            # One that leans on the frame's edge, or is far from square, may hold some ground.
            doubt = 0.25 * quads.sides_on_frame(quad, scene.small.shape).sum() + quads.skew(quad)
            found.append((cv2.contourArea(quad), margin.mean() - doubt, quad))
    if not found:
        return None
    # Of the card's own outlines, one may take in its shadow and another leave out its rim.
    largest = max(area for area, _, _ in found)
    scores = [margin + min(area / largest, 0.85) for area, margin, _ in found]
    return next(
        each[2] for each, score in zip(found, scores, strict=True) if score > max(scores) - 0.08
    )


def learn(faces: Sequence[str], frames: Sequence[Array]) -> tuple[Design | None, dict[int, Flaw]]:
    """A design, and by position the frames that are no part of it."""
    flaws: dict[int, Flaw] = {}
    cards: dict[int, Card] = {}
    indices: dict[int, Array] = {}
    for i, frame in enumerate(frames):
        scene = Scene(frame)
        quad = find_card(scene)
        if quad is None:
            flaws[i] = Flaw("no whole card was found")
        elif scene.crowded(quad):
            flaws[i] = Flaw(Refusal.SEVERAL)
        else:
            cards[i], indices[i] = Card.of(scene, quad), index_corner(scene, quad)
    index, doubts = _learn_indices(faces, indices)
    flaws |= {i: flaw for i in cards if (flaw := _against_the_deck(i, faces, cards, doubts.get(i)))}
    design = _design(faces, {i: card for i, card in cards.items() if i not in flaws})
    if design is None:
        return None, flaws
    reader = FaceReader(design, trusting=True)
    for i in cards.keys() - flaws.keys():
        if flaw := _flaw(reader, frames[i], cards[i], faces[i]):
            flaws[i] = flaw
    design = _design(faces, {i: card for i, card in cards.items() if i not in flaws})
    return design and replace(design, index=index), flaws


def _learn_indices(
    faces: Sequence[str], corners: dict[int, Array]
) -> tuple[Design | None, dict[int, Flaw]]:
    """One photograph a card cannot contradict itself, but the cards of a rank share an index."""
    places = list(corners)
    design, flaws = corner_enrol.learn(
        [faces[i] for i in places], list(corners.values()), turns=[0]
    )
    if len(flaws) > max(2, len(places) / 3):
        return None, {}  # an unusual index, which the face view reads all the same
    return design, {places[at]: flaw for at, flaw in flaws.items()}


def _against_the_deck(
    i: int, faces: Sequence[str], cards: dict[int, Card], doubt: Flaw | None
) -> Flaw | None:
    """`doubt` is what the corner view made of its index."""
    face, card = faces[i], cards[i]
    if doubt and doubt.shows:
        return doubt
    if face[1] in "cs" and card.redness(face) > 0.5:
        return Flaw("its ink is red", True)
    # Artwork may crowd a sound index, but a back or a joker has nothing like one.
    peers = [_strip(cards[j]) for j in cards if faces[j][0] == face[0] and faces[j] != face]
    own = _strip(card)[3:-3, 3:-3]
    scores = [cv2.matchTemplate(peer, own, cv2.TM_CCOEFF_NORMED).max() for peer in peers]
    if doubt and scores and max(scores) < 0.7:
        return Flaw("its index is unlike the others of its rank")
    return None


def _strip(card: Card) -> Array:
    return soften(card.ink[3:50, 1:28], 1)


def _design(faces: Sequence[str], cards: dict[int, Card]) -> Design | None:
    prints = {}
    for face in FACES:
        if own := [card for i, card in cards.items() if faces[i] == face]:
            card = max(own, key=lambda card: _sharpness(card.ink) * _in_sight(card) ** 8)
            solid = np.percentile(card.ink[5:-5, 5:-5], 99.5)
            prints[face] = Print(
                np.clip(card.ink / solid, 0, 1).astype(np.float32), card.redness(face)
            )
    return Design(Framing.FACE, tuple(prints), prints) if prints else None


def _in_sight(card: Card) -> float:
    return 1.0 if card.sight is None else float(card.sight.mean())


def _sharpness(ink: Array) -> float:
    return float(np.abs(cv2.Laplacian(ink, -1))[6:-6, 6:-6].mean())


def _flaw(reader: FaceReader, frame: Array, card: Card, face: str) -> Flaw | None:
    reading = reader.read(frame)
    if reading.face and reading.face != face:
        return Flaw.looks_like(reading.face)
    for match in reader.matches(card):
        # The suits of one rank may differ in very little.
        same = 0.0012 if match.face[0] == face[0] else 0.012
        if match.face != face and match.errors.max() < same:
            return Flaw(f"looks the same as {match.face}", True)
    return None if reading.face else Flaw(f"does not read as {face}: {reading.refusal}")
