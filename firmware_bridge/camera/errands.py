"""Between hands: aim the camera, and enrol a deck by dealing it through the shoe."""

import threading
from collections import Counter, deque
from dataclasses import dataclass, field
from math import inf

import cv2
import numpy as np

from firmware_bridge.camera.corner_enrol import find_index, find_mounting
from firmware_bridge.camera.design import PIP_SHAPE, RANK_SHAPE
from firmware_bridge.camera.enrol import Enrolment, enrol, modest
from firmware_bridge.camera.face import Card
from firmware_bridge.camera.face_enrol import find_card
from firmware_bridge.camera.images import Array, rescale, soften
from firmware_bridge.camera.marks import Corner
from firmware_bridge.camera.outline import Scene
from firmware_bridge.camera.stencils import cut, unit
from firmware_bridge.camera.terms import Framing
from firmware_bridge.faces import FACES

KEPT = 3  # frames of each card
_SAME = 0.95  # the correlation of two frames of one card


@dataclass(frozen=True, slots=True)
class Picture:
    """The set-up view. The figures run from 0 to 100."""

    jpeg: bytes = field(repr=False)
    focus: int  # turn the lens until it is highest
    brightness: int  # of the lightest tenth of the frame; 50 to 90 is good with a card in view
    glare: int  # the share of the frame that is burnt out
    card_found: bool


def picture_of(frame: Array, view: Framing) -> Picture:
    frame = rescale(frame, min(1, 640 / max(frame.shape)))
    grey = cv2.extractChannel(frame, 1)
    return Picture(
        jpeg=cv2.imencode(".jpg", frame)[1].tobytes(),
        focus=round(100 * _sharpness(grey)),
        brightness=round(np.percentile(grey, 90) / 2.55),
        glare=round(100 * np.mean(grey > 252)),
        card_found=_print_in(frame, view, _mounting([frame], view)) is not None,
    )


def _sharpness(grey: Array) -> float:
    """How much steepness the strongest edges lose to a blur, which exposure does not change."""
    sharp, soft = (
        np.percentile(np.hypot(*np.gradient(soften(grey.astype(np.float32), sigma))), 99.5)
        for sigma in (0.6, 3)
    )
    return float(max(0, 1 - (soft + 1) / (sharp + 1)))


def _mounting(frames: list[Array], view: Framing) -> tuple[int, int]:
    return find_mounting(frames) if view is Framing.CORNER else (0, 0)


def _print_in(frame: Array, view: Framing, mounting: tuple[int, int]) -> Array | None:
    """The ink of the card in a frame, wherever in the frame it is."""
    if view is Framing.FACE:
        scene = Scene(frame)
        quad = find_card(scene)
        if quad is None:
            return None
        ink = Card.of(scene, quad).ink
        return ink + ink[::-1, ::-1]  # the same either way up
    sample = find_index(Corner.of(frame, *mounting))
    if sample is None or not sample.whole:
        return None
    ink = sample.corner.ink
    return np.vstack([cut(ink, sample.rank, RANK_SHAPE)[:, 2:-2], cut(ink, sample.pip, PIP_SHAPE)])


class Lesson:
    """The frames of a deck that is being dealt for enrolment. They stay in memory."""

    def __init__(self, view: Framing) -> None:
        self.view = view
        self.draws = 0
        self._kept: dict[str, list[Array]] = {}
        self._recent: deque[tuple[float, list[Array]]] = deque(maxlen=90)
        self._thumbnail: Array | None = None
        self._scene: list[Array] = []
        self._mounting: tuple[int, int] | None = None
        self._last_draw = -inf
        self._lock = threading.Lock()

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(face for face in FACES if face not in self._kept)

    def see(self, at: float, frame: Array) -> None:
        """Take one frame. The moments of a still scene share its latest, and most settled, one."""
        thumbnail = cv2.resize(frame, (32, 24), interpolation=cv2.INTER_AREA)
        with self._lock:
            if self._thumbnail is None or cv2.absdiff(thumbnail, self._thumbnail).max() > 25:
                self._thumbnail, self._scene = thumbnail, []
            self._scene[:] = [modest(frame).copy()]
            self._recent.append((at, self._scene))

    def drawn(self, face: str, at: float) -> bool:
        """The draw at `at` was of `face`. False if no frame of it is usable: deal it again."""
        with self._lock:
            frames = [scene[0] for when, scene in self._recent if self._last_draw < when <= at]
            self._last_draw = at
            self.draws += 1
        times_seen = Counter(map(id, frames))
        frames = list({id(frame): frame for frame in frames}.values())
        frames = sorted(frames, key=lambda frame: -times_seen[id(frame)])[:16]
        if not frames:
            return False
        steady = [frame for frame in frames if 2 * times_seen[id(frame)] > max(times_seen.values())]
        for sample in steady, frames:  # until the mounting is known, junk in motion could mislead
            mounting = self._mounting or _mounting(sample, self.view)
            prints = [(frame, _print_in(frame, self.view, mounting)) for frame in frames]
            if found := [(frame, ink) for frame, ink in prints if ink is not None]:
                break
        else:
            return False
        # The next card may show at the very end, so take the one that was longest in view.
        units = unit(np.array([soften(ink, 1) for _, ink in found]))
        alike = units @ units.T
        typical = np.argmax((alike > _SAME) @ [times_seen[id(f)] for f, _ in found] + alike.mean(1))
        best = [found[i] for i in np.flatnonzero(alike[typical] > _SAME)]
        best.sort(key=lambda pair: -_sharpness(pair[1] * 255))
        self._kept[face] = [frame for frame, _ in best[:KEPT]]
        if len(self._kept) == 4:
            self._mounting = _mounting([frames[0] for frames in self._kept.values()], self.view)
        return True

    def review(self) -> Enrolment:
        """Learn from what is kept. A card that proves unusable or mistaken is `missing` again."""
        images = {
            f"{face}_{n}": (face, frame)
            for face, frames in self._kept.items()
            for n, frame in enumerate(frames)
        }
        enrolment = enrol(self.view, images)
        learnt = enrolment.design.faces if enrolment.design else ()
        odd = Counter(images[name][0] for name, flaw in enrolment.flaws.items() if flaw.mislabelled)
        self._kept = {
            face: frames
            for face, frames in self._kept.items()
            if face in learnt and 2 * odd[face] < len(frames)
        }
        return enrolment
