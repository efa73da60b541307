"""A simulated camera under the shoe's mouth, which sees each card's index corner go by."""

import math
from functools import cache

import cv2
import numpy as np

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.enrol import enrol
from firmware_bridge.camera.images import Array, rescale, soften
from firmware_bridge.camera.terms import Framing
from firmware_bridge.clock import Clock
from firmware_bridge.faces import FACES
from hw_sim.devices.camera_art import draw_card
from hw_sim.devices.camera_scenes import ground, shine, smear
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.uvc import SHARP, SimUvc

SIZE = (176, 132)
_REST = (70.0, 12.0)  # where the corner of a waiting card is
_TRAVEL = 90  # how far the corner moves in the frame, during a pull
_SLICE = 0.004  # a longer shutter is the sum of such slices
_HUNTS = 0.4  # seconds
_WELL_LIT = 165  # the mean of a scene with a waiting card, which auto-exposure aims at


class SimCamera(SimUvc):
    """A camera on the simulated shoe. A card whose tag would not answer is hidden by a thumb."""

    FAULTS: tuple[str, ...] = ("camera_frozen", "camera_dark", "camera_unplugged")

    def __init__(self, shoe: SimShoe, clock: Clock, seed: int = 0) -> None:
        super().__init__(clock)
        self._shoe = shoe
        self._chance = np.random.default_rng(seed)
        self._ground = ground("black", SIZE, self._chance) + np.uint8(60)
        self._noise = self._chance.normal(0, 3, (2 * SIZE[1], 2 * SIZE[0], 3)).astype(np.int16)
        self._phases = self._chance.uniform(0, 2 * math.pi, 4)
        self._last = self._ground

    def power(self, on: bool) -> None:
        """The camera has its power from USB, and not from the reader's switch."""

    def retrieve(self) -> Array:
        if "camera_frozen" not in self.faults and self.fresh:
            scene = self._seen_between(self.taken - self.shutter, self.taken)
            if self.webcam.motor:
                scene = self._through_lens(scene)
            if self.webcam.flicker:
                scene = self._under_mains_lamp(scene)
            self._last = self._exposed(scene, self.taken)
        return self._last

    def _through_lens(self, scene: Array) -> Array:
        """Blur the scene by the lens's focus. Autofocus hunts for a while after anything moves."""
        if self.autofocus:
            hunting = self._shoe.next_change(self.taken - _HUNTS) < self.taken
            self.lens = SHARP + (60 if hunting else 0)
        return soften(scene, 0.1 + abs(self.lens - SHARP) / 10)

    def _under_mains_lamp(self, scene: Array) -> Array:
        """Add a lamp's flicker, which the shutter evens out only over whole cycles."""
        webcam, hertz = self.webcam, 2 * self.webcam.mains
        rows = self.taken + np.linspace(0, webcam.rolling * 0.9 / webcam.rate, SIZE[1])
        swing = webcam.flicker * np.sinc(hertz * self.shutter) * np.cos(2 * np.pi * hertz * rows)
        return np.asarray(np.clip(scene * (1 + swing)[:, None, None], 0, 255), np.uint8)

    def _seen_between(self, opened: float, closed: float) -> Array:
        shoe = self._shoe
        still = shoe.next_change(opened) > closed and not shoe.view(closed).moving
        slices = 1 if still else math.ceil((closed - opened) / _SLICE)
        length = (closed - opened) / slices
        scenes = [self._scene(closed - n * length, length) for n in range(slices)]
        return scenes[0] if slices == 1 else np.mean(scenes, axis=0).astype(np.uint8)

    def _scene(self, at: float, shutter: float) -> Array:
        shoe, frame = self._shoe, self._ground.copy()
        waiting, moving, progress = shoe.view(at)
        bare = shoe.in_field(at)
        if shoe.layout == "mouth" and waiting:
            _slide(frame, waiting, *_REST, bare=waiting in bare)
        if not moving:
            return frame
        bare += shoe.in_field(min(shoe.next_change(at), at + 1))
        # At the mouth the whole card slides off the next. In a pull only its corner is seen.
        start, way = (_REST[0], -420) if shoe.layout == "mouth" else (110, -_TRAVEL)
        shown = [card for card in moving if card in bare] or moving[:1]
        for place, card in enumerate(shown):
            x = start + way * progress + 48 * (place - (len(shown) - 1) / 2)
            _slide(frame, card, x, _REST[1], bare=card in bare)
        moved = abs(progress - shoe.view(at - shutter).progress) * abs(way)
        return smear(frame, min(moved, 20), 0)

    def _exposed(self, frame: Array, at: float) -> Array:
        chance = self._chance
        exposure, gain = self.expose(float(frame[::4, ::4].mean()) / _WELL_LIT)
        if chance.random() < 0.1:
            frame = shine(frame, chance.uniform((0, 0), SIZE).tolist(), chance.uniform(6, 18), 0.6)
        level, *cast = np.sin(self._phases + at / np.array([41, 67, 97, 131]))
        light = 0.02 if "camera_dark" in self.faults else exposure * gain * (0.75 + 0.15 * level)
        frame = cv2.transform(frame, np.diag(light * (1 + 0.1 * np.array(cast))))
        x, y = chance.integers(SIZE)
        noise = self._noise[y : y + SIZE[1], x : x + SIZE[0]]
        return cv2.addWeighted(frame, 1, noise, gain, 0, dtype=cv2.CV_8U)


def _slide(frame: Array, card: SimCard, x: float, y: float, *, bare: bool) -> None:
    if card.kind != "card":
        return  # a phone or a bank card, which is waved above the shoe
    name = card.face or "joker"
    lean = (sum(name.encode()) % 9 - 4) / 100  # no two cards lie quite alike
    pose = np.array([[1, -lean, x], [lean, 1, y + 100 * lean]])
    cv2.warpAffine(_art(name), pose, SIZE, frame, borderMode=cv2.BORDER_TRANSPARENT)
    if card.face and not bare:
        cv2.ellipse(frame, (round(x) + 28, 62), (34, 62), 0, 0, 360, (120, 145, 195), -1)


@cache
def _art(name: str) -> Array:
    return rescale(draw_card(name), 1.05)[: SIZE[1] + 20]


@cache
def sim_design() -> Design:
    """The simulated deck, enrolled by the real enrolment from one still frame a card."""
    images = {}
    for face in FACES:
        frame = np.full((SIZE[1], SIZE[0], 3), 45, np.uint8)
        _slide(frame, SimCard(face, face), *_REST, bare=True)
        images[face] = face, frame
    design = enrol(Framing.CORNER, images).design
    assert design is not None
    return design
