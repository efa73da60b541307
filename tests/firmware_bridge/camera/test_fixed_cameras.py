"""Cameras of other builds than the simulated shoe's, enrolled with no word of what they see."""

from functools import cache

import numpy as np
import pytest

from firmware_bridge.camera.enrol import enrol
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.faces import FACES
from hw_sim.devices.camera_art import draw_card
from hw_sim.devices.camera_rigs import FixedCamera


@cache
def built(sight, seed):
    camera = FixedCamera(sight, np.random.default_rng(seed))
    enrolment = enrol(None, {face: (face, camera.shoot([draw_card(face)])) for face in FACES})
    assert not enrolment.design.missing
    return camera, Recogniser(enrolment.design)


@pytest.mark.parametrize(
    ("sight", "seed", "shows", "refused"),
    [("index", 0, "index", 2), ("cut", 18, "card", 10)],
    ids=["monochrome, close to the index", "a bent lens, a rail, and the card cut by the frame"],
)
def test_a_dim_camera_with_a_hot_spot_reads_cards_and_nothing_else(sight, seed, shows, refused):
    camera, reader = built(sight, seed)
    assert (reader.design.aspect.shows, camera.monochrome) == (shows, sight == "index")
    read = [reader.read(camera.shoot([draw_card(face)])).face for face in FACES]
    assert all(got in (face, None) for got, face in zip(read, FACES, strict=True))
    assert read.count(None) <= refused
    for others in [draw_card("joker")], [draw_card("back")], []:
        assert reader.read(camera.shoot(others)).face is None


@pytest.mark.parametrize("face", ["2d", "4s", "3c"])
def test_one_pip_of_a_card_that_is_half_out_of_the_frame_is_no_ace(face):
    camera, reader = built("cut", 18)
    frame = camera.shoot([draw_card(face)])
    height, width, _ = frame.shape
    for down in (-0.3, 0, 0.3):
        for across in (-0.3, 0, 0.3):
            x, y = round(across * width), round(down * height)
            padded = np.pad(frame, ((height, height), (width, width), (0, 0)))
            moved = padded[height + y : 2 * height + y, width + x : 2 * width + x]
            assert reader.read(np.ascontiguousarray(moved)).face in (face, None)
