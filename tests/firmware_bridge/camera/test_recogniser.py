from itertools import product

import cv2
import numpy as np
import pytest

from firmware_bridge.camera.enrol import enrol, enrol_folder, label
from firmware_bridge.camera.images import load_image, soften
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.terms import Framing, Refusal
from firmware_bridge.faces import FACES
from hw_sim.benchmarks.camera import tally, variations
from hw_sim.devices.camera_art import draw_card
from hw_sim.devices.camera_scenes import (
    GROUNDS,
    face_scene,
    ground,
    lay,
    photograph,
    placed,
    shine,
)
from tests.firmware_bridge.camera.studio import SMALL, labelled, of, photo, recogniser, vignetted

both_views = pytest.mark.parametrize("view", Framing)


@both_views
@pytest.mark.parametrize("style", ["standard", pytest.param("jumbo", marks=pytest.mark.long)])
def test_a_deck_is_read_in_another_light_and_on_other_grounds(sample, view, style):
    reader, faces = recogniser(view, FACES, style), sample(FACES, 26)
    grounds = list(GROUNDS) * 9
    read = [reader.read(photo(view, f, style, 1, grounds.pop())).face for f in faces]
    assert all(got in (face, None) for got, face in zip(read, faces, strict=True))
    assert read.count(None) <= len(faces) / 26


@pytest.mark.parametrize("face", ["Ad", "9d", "Tc", "Qs", "6h"])
def test_a_whole_card_from_filling_the_frame_to_a_twentieth(face):
    reader, card = recogniser(Framing.FACE), draw_card(face)
    far = face_scene([card], "wood", 0.05, np.random.default_rng(1))
    for frame in card, np.rot90(card), far:
        assert reader.read(np.ascontiguousarray(frame)).face == face


@pytest.mark.parametrize("degrees", [-12, 12])
def test_an_index_that_lies_askew(degrees):
    corners = placed((0, 0), 220, degrees)
    table = ground("green", (240, 180), np.random.default_rng(0))
    frame = lay(table, draw_card("7s"), corners - corners[0] + (90, 40))
    assert recogniser(Framing.CORNER).read(frame).face == "7s"


def test_a_camera_mounted_on_its_side():
    images = {f: (f, np.rot90(frame)) for f, frame in labelled(Framing.CORNER, of("68KA")).values()}
    reader = Recogniser(enrol(None, images).design)
    assert reader.read(np.rot90(photo(Framing.CORNER, "Kh", seed=1))).face == "Kh"


@both_views
def test_what_is_no_card_is_never_one(view):
    chance = np.random.default_rng(0)
    frames = [photo(view, name, seed=seed) for name in ("back", "joker") for seed in range(4)]
    frames += [ground(name, SMALL, chance) for name in GROUNDS]
    frames += [
        np.full((*shape, 3), v, np.uint8)
        for shape in [(1, 1), (40, 300), (90, 90)]
        for v in (0, 255)
    ]
    frames.append(chance.integers(0, 256, (240, 320, 3), np.uint8))
    for frame in frames:
        reading = recogniser(view).read(frame)
        assert reading.face is None
        assert reading.refusal


@pytest.mark.parametrize("on", GROUNDS)
@pytest.mark.parametrize("under", ["8c", "back"])
def test_overlapping_cards_are_never_one(on, under):
    cards = [draw_card("Kh"), draw_card(under)]
    frame = face_scene(cards, on, 0.15, np.random.default_rng(len(on)), SMALL)
    assert recogniser(Framing.FACE).read(frame).face is None


def test_a_card_nearly_in_line_under_another_on_a_white_ground_is_noticed_by_its_ink():
    chance = np.random.default_rng(0)
    frame = ground("white", (640, 480), chance)
    for face, centre in ("4h", (344, 264)), ("3d", (320, 240)):
        frame = lay(frame, draw_card(face), placed(centre, 160, 0), 0.2)
    frame = photograph(frame, chance)
    assert recogniser(Framing.FACE).read(frame).refusal is Refusal.SEVERAL


@pytest.mark.parametrize("on", ["green", "wood"])
@pytest.mark.parametrize("offset", [(12, 0), (0, -12)])
def test_a_card_nearly_in_line_under_another_is_noticed_by_its_margin(on, offset):
    frame = ground(on, SMALL, np.random.default_rng(0))
    for face, centre in ("4h", np.add((160, 120), offset)), ("3d", (160, 120)):
        frame = lay(frame, draw_card(face), placed(centre, 120, 0), 0.2)
    assert recogniser(Framing.FACE).read(frame).refusal is Refusal.SEVERAL


@both_views
def test_a_card_in_very_little_light(view):
    frame = photo(view, "9c")
    grain = np.random.default_rng(0).normal(0, 4, frame.shape)
    dim = np.clip(frame * (20 / frame[..., 1].max()) + grain, 0, 255).astype(np.uint8)
    assert recogniser(view).read(dim).face == "9c"


@both_views
def test_two_cards_side_by_side(view):
    frame = np.hstack([photo(view, "Kh"), photo(view, "4s")])
    assert recogniser(view).read(frame).refusal is Refusal.SEVERAL


@both_views
@pytest.mark.parametrize("part", ["sh", "68KA", pytest.param("3579JK", marks=pytest.mark.long)])
def test_a_card_that_was_not_enrolled_is_never_read_as_one_that_was(sample, view, part):
    reader, own = recogniser(view, of(part)), sample(of(part), 5)
    others = sample([face for face in FACES if face not in of(part)], 13)
    assert {reader.read(photo(view, face)).face for face in others} == {None}
    assert sum(reader.read(photo(view, face)).face == face for face in own) >= 0.8 * len(own)


@both_views
def test_ink_of_the_wrong_colour_is_refused(view):
    grey = cv2.cvtColor(photo(view, "7h")[..., 1], cv2.COLOR_GRAY2BGR)
    assert recogniser(view).read(grey).refusal is Refusal.COLOUR


@pytest.mark.parametrize("face", ["2d", "8s", "3c"])
def test_glare_anywhere_on_an_index_makes_no_other_card(sample, face):
    corners = placed((0, 0), 240, 0)
    table = ground("green", (240, 180), np.random.default_rng(0))
    frame = cv2.convertScaleAbs(
        lay(table, draw_card(face), corners - corners[0] + (90, 20)), alpha=0.75
    )
    spots = [(x, y, r) for x in (108, 116, 124) for y in range(36, 108, 6) for r in (6, 10)]
    read = {
        recogniser(Framing.CORNER).read(shine(frame, (x, y), r, 1, True)).face
        for x, y, r in sample(spots, 30)
    }
    assert read == {face, None}


def test_glare_on_a_pip_that_the_frame_cuts_makes_no_heart_of_a_diamond():
    corners = placed((0, 0), 240, 0)
    table = ground("green", (240, 180), np.random.default_rng(0))
    read = set()
    for top in 92, 96, 100:
        frame = lay(table, draw_card("4d"), corners - corners[0] + (90, top))
        frame = cv2.convertScaleAbs(frame, alpha=0.75)
        for y, radius in product(range(top + 50, top + 72, 3), (5, 8, 11)):
            read.add(recogniser(Framing.CORNER).read(shine(frame, (116, y), radius, 1, True)).face)
    assert read <= {"4d", None}


def test_soft_glare_that_fades_a_heart_s_lobes_makes_no_diamond():
    corners = placed((0, 0), 240, 0)
    table = ground("green", (240, 180), np.random.default_rng(0))
    frame = lay(table, draw_card("Ah"), corners - corners[0] + (90, 20))
    frame = cv2.convertScaleAbs(frame, alpha=0.75)
    read = {
        recogniser(Framing.CORNER).read(soften(shine(frame, (x, y), radius, 1), blur)).face
        for x, y, radius, blur in product((116, 119), (82, 86), (10, 13), (0.5, 2.4))
    }
    assert read <= {"Ah", None}


@pytest.mark.parametrize(
    ("face", "light", "spot", "blur"),
    [
        ("Ah", 0.73, ((118, 86), 15, 0.9), 1.7),
        ("4h", 0.72, ((118, 85), 14, 0.91), 2.4),
    ],
)
def test_a_blurred_heart_whose_lobes_are_under_glare_is_no_diamond(face, light, spot, blur):
    corners = placed((0, 0), 240, 0)
    table = ground("green", (240, 180), np.random.default_rng(0))
    frame = lay(table, draw_card(face), corners - corners[0] + (90, 20))
    frame = soften(shine(cv2.convertScaleAbs(frame, alpha=light), *spot), blur)
    assert recogniser(Framing.CORNER).read(frame).face in (face, None)


def test_glare_on_the_upper_half_of_a_rank_is_refused():
    corners = placed((0, 0), 240, 0)
    table = ground("green", (240, 180), np.random.default_rng(0))
    frame = lay(table, draw_card("3d"), corners - corners[0] + (90, 20))
    frame = shine(cv2.convertScaleAbs(frame, alpha=0.75), (116, 40), 14, 1, True)
    assert recogniser(Framing.CORNER).read(frame).face is None


@pytest.mark.parametrize("blur", [0.5, 2])
@pytest.mark.parametrize(
    ("face", "top", "foot"), [("3c", 38, 62), ("5d", 38, 62), ("7s", 25, 48), ("8h", 25, 75)]
)
def test_glare_that_wipes_pips_off_white_paper_makes_no_lower_card(face, top, foot, blur):
    card = draw_card(face).copy()
    down, across = np.divide(card.shape[:2], 100)
    paper = card[5, 80]
    card[int(top * down) : int(foot * down), int(41 * across) : int(59 * across)] = paper
    frame = face_scene([card], "green", 0.25, np.random.default_rng(1))
    assert recogniser(Framing.FACE).read(soften(frame, blur)).face in (face, None)


def test_a_whole_card_on_a_ground_that_grows_paler_than_it_is_alone():
    frame = lay(np.full((240, 320, 3), 90, np.uint8), draw_card("7h"), placed((160, 120), 150, 88))
    frame = 255 - vignetted(255 - cv2.convertScaleAbs(frame, alpha=0.8), 1.6)
    assert recogniser(Framing.FACE).read(frame).refusal is not Refusal.SEVERAL


def test_a_reading_does_not_show_its_card():
    reading = recogniser(Framing.CORNER).read(photo(Framing.CORNER, "Qd"))
    assert reading.face == "Qd"
    assert "Qd" not in repr(reading)


def test_the_real_frames(sample, shared):
    enrolment = enrol_folder(None, shared / "photos/enrol")
    assert not enrolment.flaws
    paths = sample(sorted((shared / "photos/read").iterdir()), 50)
    shots = [(label(path), load_image(path)) for path in paths]
    reader = Recogniser(enrolment.design)
    plain = tally(reader, (("", face, frame) for face, frame in shots))[""]
    assert plain["wrong"] == 0
    assert plain["right"] >= 0.96 * sum(face is not None for face, _ in shots)
    spoilt = tally(reader, variations(shots, len(shots), seed=0))
    assert not any(counts["wrong"] for counts in spoilt.values())
    mild = [counts for name, counts in spoilt.items() if name.startswith("mild")]
    assert sum(counts["right"] for counts in mild) >= 0.8 * sum(counts.total() for counts in mild)
