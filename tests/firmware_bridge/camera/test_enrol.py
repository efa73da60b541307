import cv2
import numpy as np
import pytest

from firmware_bridge.camera.enrol import enrol
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.terms import Flaw, Framing
from firmware_bridge.faces import FACES
from hw_sim.devices.camera_art import STYLES, draw_card
from hw_sim.devices.camera_rigs import FixedCamera
from hw_sim.devices.camera_scenes import face_scene, lay, photograph, placed
from tests.firmware_bridge.camera.studio import labelled, of, photo, vignetted

both_views = pytest.mark.parametrize("view", Framing)


def mistaken(images):
    return {name for name, flaw in enrol(None, images).flaws.items() if flaw.mislabelled}


@pytest.mark.parametrize(
    ("view", "one", "other"),
    [
        (Framing.CORNER, "6c", "8c"),
        (Framing.CORNER, "Ks", "Kc"),
        (Framing.FACE, "6c", "8c"),
        (Framing.FACE, "8h", "8d"),
    ],
)
def test_two_swapped_images_are_both_named(view, one, other):
    swapped = {one: (one, photo(view, other)), other: (other, photo(view, one))}
    assert mistaken(labelled(view, of("68KA")) | swapped) == {one, other}


@both_views
def test_an_extra_image_of_another_card_is_named(view):
    extra = {"extra": ("6s", photo(view, "8s", seed=1))}
    assert mistaken(labelled(view, of("68KA")) | extra) == {"extra"}


@both_views
def test_one_card_under_two_names_in_a_single_suit(view):
    images = labelled(view, ("2s", "3s", "4s")) | {"5s": ("5s", photo(view, "4s", seed=1))}
    enrolment = enrol(None, images)
    assert {name: flaw.kind for name, flaw in enrolment.flaws.items()} == {
        "4s": "in doubt",
        "5s": "in doubt",
    }
    assert enrolment.design.faces == ("2s", "3s")


@both_views
def test_a_whole_suit_under_another_name(view):
    images = labelled(view, ("2s", "3s", "4s"))
    images |= {f"{rank}c": (f"{rank}c", photo(view, f"{rank}h")) for rank in "234"}
    assert set(enrol(None, images).flaws) == {"2c", "3c", "4c"}


@both_views
def test_an_image_of_no_card_is_left_out(view):
    instead = "joker" if view is Framing.CORNER else "back"
    enrolment = enrol(None, labelled(view, of("68KA")) | {"Kd": ("Kd", photo(view, instead))})
    assert set(enrolment.flaws) == {"Kd"}
    assert set(enrolment.design.faces) == set(of("68KA")) - {"Kd"}


@both_views
def test_nothing_usable(view):
    enrolment = enrol(
        view, {"a": ("As", photo(view, "As") * 0), "b": ("Ks", photo(view, "Ks")[:5])}
    )
    assert enrolment.design is None
    assert set(enrolment.flaws) == {"a", "b"}


def test_a_club_and_a_spade_that_are_swapped_in_small_photographs_stop_the_design():
    swapped = {"Ks": ("Ks", photo(Framing.FACE, "Kc")), "Kc": ("Kc", photo(Framing.FACE, "Ks"))}
    assert mistaken(labelled(Framing.FACE, of("68KA")) | swapped) & set(swapped)


def test_hearts_and_diamonds_under_each_others_names():
    other = {"h": "d", "d": "h"}
    faces = [rank + suit for rank in "68KA" for suit in "dh"]
    images = labelled(Framing.CORNER, of("68KA"))
    images |= {f: (f, photo(Framing.CORNER, f[0] + other[f[1]])) for f in faces}
    assert mistaken(images) == set(faces)


@pytest.mark.parametrize("style", ["standard", "jumbo"])
@pytest.mark.parametrize("ground", [200, 225, 246], ids=["pale", "paler", "as pale as the card"])
def test_a_plain_photograph_on_a_pale_vignetted_ground(style, ground):
    chance = np.random.default_rng(ground)
    table = np.full((240, 320, 3), ground, np.uint8)
    for face in "5s", "Qd":
        first, second = (
            photograph(vignetted(lay(table, draw_card(face, STYLES[style]), corners), 0.5), chance)
            for corners in (placed((150, 120), 120, 10), placed((170, 115), 110, -60))
        )
        enrolment = enrol(None, {"photo": (face, first)})
        assert not enrolment.flaws
        assert Recogniser(enrolment.design, trusting=True).read(second).face == face


def crowded(face):
    """As in the commonest decks, a large pip all but touches the index, and a heart's most."""
    card = draw_card(face).copy()
    if face[0] in "456789T":
        width = card.shape[1]
        x, y = (0.29, 0.2) if face[1] == "h" else (0.31, 0.27)
        ink = (40, 30, 200) if face[1] in "dh" else (25, 25, 25)
        for _ in range(2):
            cv2.circle(card, (round(x * width), round(y * width)), round(0.11 * width), ink, -1)
            card = card[::-1, ::-1].copy()
    return card


def test_a_deck_whose_pips_crowd_its_index():
    camera = FixedCamera("corner", np.random.default_rng(4))
    enrolment = enrol(None, {face: (face, camera.shoot([crowded(face)])) for face in FACES})
    assert (enrolment.flaws, enrolment.design.aspect.shows) == ({}, "index")
    reader = Recogniser(enrolment.design)
    assert tuple(reader.read(camera.shoot([crowded(face)])).face for face in of("h")) == of("h")


def test_each_rank_s_print_stands_upright_however_its_frames_lay():
    def lean(ink):
        moments = cv2.moments(ink)
        return np.degrees(np.arctan(moments["mu11"] / moments["mu02"]))

    images = {face: (face, photo(Framing.CORNER, face, seed=3)) for face in of("68KA")}
    design = enrol(Framing.CORNER, images).design
    ranks = (x for x in design.prints if x.face[0] in "8A")  # these are the same from either side
    assert (
        max(abs(lean(x.ink * design.aspect.window)) for x in ranks) < 3
    )  # frames lie up to 6° askew


def test_a_black_court_in_red_robes_is_not_accused():
    def taken(face):
        card = draw_card(face).copy()
        height, width, _ = card.shape
        robes = card[height // 4 : -height // 4, width // 5 : -width // 5]
        robes[robes[..., 1] < 150] = 30, 20, 220
        return face_scene([card], "green", 0.35, np.random.default_rng(0), (320, 240))

    images = labelled(Framing.FACE, of("2A")) | {face: (face, taken(face)) for face in of("J")}
    enrolment = enrol(None, images)
    assert not enrolment.flaws
    assert next(x.redness for x in enrolment.design.prints if x.face == "Js") > 0.55


def test_a_label_that_only_its_index_speaks_against_is_left_out_and_the_rest_kept():
    images = labelled(Framing.CORNER, of("68KA"))
    images["8s"] = "8s", images.pop("6s")[1]
    enrolment = enrol(None, images)
    assert enrolment.flaws == {"8s": Flaw("looks like 6s", "in doubt")}
    assert set(enrolment.design.faces) == set(of("68KA")) - {"6s", "8s"}


@pytest.mark.parametrize(
    "crop", [np.s_[20:-20, 52:-52], np.s_[:200, 60:]], ids=["the middle", "the wrong corner"]
)
def test_a_camera_that_sees_pips_and_no_index_is_told_to_aim_again(crop):
    chance = np.random.default_rng(0)
    cards = {face: cv2.resize(draw_card(face), (250, 350)) for face in of("A23456")}
    enrolment = enrol(None, {f: (f, photograph(x[crop], chance)) for f, x in cards.items()})
    assert enrolment.design is None
    assert enrolment.lacks_index


def test_a_view_that_is_given_only_says_what_to_try_first():
    design = enrol(Framing.FACE, labelled(Framing.CORNER, of("68KA"))).design
    assert (design.aspect.shows, len(design.faces)) == ("index", 16)
