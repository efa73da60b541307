"""Enrol a deck by dealing it through the shoe."""

import threading
from collections import Counter, deque
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import cv2

from firmware_bridge.camera.aiming import shows_print
from firmware_bridge.camera.enrol import Enrolment, enrol, modest
from firmware_bridge.camera.images import Array
from firmware_bridge.faces import FACES

# The moments of a pull that are kept. A shoe must see the index late in it, to know the card left.
_MOMENTS = (0.5, 0.75)


@dataclass(slots=True, eq=False, repr=False)
class _Scene:
    """Frames in a row that look the same. The latest is the most settled."""

    thumbnail: Array
    frame: Array

    def like(self, other: "_Scene") -> bool:
        return bool(cv2.absdiff(self.thumbnail, other.thumbnail).max() <= 25)


class LiveEnrolment:
    """The frames of a deck that is being dealt for enrolment. They stay in memory."""

    def __init__(self) -> None:
        self.draws = 0
        self.lacks_index = False  # by the last review
        self._still: dict[str, _Scene] = {}  # of each draw, what was longest in view
        self._moving: dict[str, list[_Scene]] = {}  # and what went by
        self._recent: deque[tuple[float, _Scene]] = deque(maxlen=120)
        self._last_draw = -inf
        self._lock = threading.Lock()

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(face for face in FACES if face not in self._still)

    def see(self, at: float, frame: Array) -> None:
        thumbnail = cv2.resize(frame, (32, 24), interpolation=cv2.INTER_AREA)
        scene = _Scene(thumbnail, modest(frame).copy())
        with self._lock:
            if self._recent and (last := self._recent[-1][1]).like(scene):
                last.frame, scene = scene.frame, last
            self._recent.append((at, scene))

    def drawn(self, face: str, at: float) -> bool:
        """The draw at `at` was of `face`. False if no frame of it is usable: deal it again."""
        with self._lock:
            seen = Counter(scene for when, scene in self._recent if self._last_draw < when <= at)
            self._last_draw = at
            self.draws += 1
        if not seen:
            return False
        # A passing glint parts one scene in two, so those that look the same count together.
        still = max(seen, key=lambda one: (sum(seen[x] for x in seen if x.like(one)), seen[one]))
        moving = [scene for scene in seen if not scene.like(still) and shows_print(scene.frame)]
        if not moving and not shows_print(still.frame):
            return False
        self._still[face] = still
        self._moving[face] = [moving[i] for i in {int(m * len(moving)) for m in _MOMENTS} if moving]
        return True

    def review(self) -> Enrolment:
        """Learn from what is kept. A card that proves unusable or mistaken is `missing` again."""
        # Between draws the camera sees the card that waits, or else always the same empty shoe.
        stills = list(self._still.values())
        changes = sum(not one.like(other) for one, other in pairwise(stills))
        printed = sum(shows_print(each.frame) for each in stills)
        waiting = 2 * min(changes + 1, printed) > len(stills)
        images = {
            f"{face}_{n}": (face, scene.frame)
            for face, still in self._still.items()
            for n, scene in enumerate([still] if waiting else self._moving[face])
        }
        enrolment = enrol(None, images)
        self.lacks_index = enrolment.lacks_index
        learnt = enrolment.design.faces if enrolment.design else ()
        mistaken = {images[name][0] for name, flaw in enrolment.flaws.items() if flaw.mislabelled}
        self._still = {
            face: still
            for face, still in self._still.items()
            if face in learnt and face not in mistaken
        }
        return enrolment
