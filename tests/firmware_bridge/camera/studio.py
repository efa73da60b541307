"""Designs and pictures for the camera's tests, from our own artwork."""

from functools import cache

import numpy as np

from firmware_bridge.camera.enrol import enrol
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.terms import Framing
from firmware_bridge.faces import FACES
from hw_sim.devices.camera_art import STYLES, draw_card
from hw_sim.devices.camera_scenes import corner_scene, face_scene

SMALL = (320, 240)


def photo(view, name, style="standard", seed=0, on="green"):
    return _taken(view, name, style, seed, on)


@cache
def _taken(view, name, style, seed, on):
    chance = np.random.default_rng([seed, *name.encode()])
    card = draw_card(name, STYLES[style])
    if view is Framing.CORNER:
        return corner_scene(card, on, chance, (240, 180))
    return face_scene([card], on, 0.35, chance, SMALL)


def labelled(view, faces=FACES, style="standard"):
    return {face: (face, photo(view, face, style)) for face in faces}


def recogniser(view, faces=FACES, style="standard"):
    return _enrolled(view, faces, style)


@cache
def _enrolled(view, faces, style):
    enrolment = enrol(None, labelled(view, faces, style))
    assert not enrolment.flaws
    assert set(enrolment.design.faces) == set(faces)
    return Recogniser(enrolment.design)


def vignetted(frame, depth):
    """Darker towards the corners, by that share."""
    x, y = (np.linspace(-1, 1, n) for n in frame.shape[1::-1])
    light = 1 - depth * (y[:, None] ** 2 + x**2) / 2
    return np.clip(frame * light[..., None], 0, 255).astype(np.uint8)


def of(letters):
    """The faces with one of these ranks or suits."""
    return tuple(face for face in FACES if set(face) & set(letters))
