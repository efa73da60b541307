import pytest

from firmware_bridge.camera.enrol import enrol
from firmware_bridge.camera.terms import Framing
from tests.firmware_bridge.camera.studio import labelled, of, photo

pytestmark = pytest.mark.parametrize("view", Framing)


def mistaken(view, images):
    return {name for name, flaw in enrol(view, images).flaws.items() if flaw.mislabelled}


@pytest.mark.parametrize(("one", "other"), [("6c", "8c"), ("8h", "8d"), ("Ks", "Kc")])
def test_two_swapped_images_are_both_named(view, one, other):
    swapped = {one: (one, photo(view, other)), other: (other, photo(view, one))}
    assert mistaken(view, labelled(view, of("68KA")) | swapped) == {one, other}


def test_an_extra_image_of_another_card_is_named(view):
    extra = {"extra": ("6s", photo(view, "8s", seed=1))}
    assert mistaken(view, labelled(view, of("68K")) | extra) == {"extra"}


def test_one_card_under_two_names_in_a_single_suit(view):
    images = labelled(view, ("2s", "3s", "4s")) | {"5s": ("5s", photo(view, "4s", seed=1))}
    assert "5s" in mistaken(view, images)


def test_a_whole_suit_under_another_name(view):
    images = labelled(view, ("2s", "3s", "4s"))
    images |= {f"{rank}c": (f"{rank}c", photo(view, f"{rank}h")) for rank in "234"}
    assert set(enrol(view, images).flaws) == {"2c", "3c", "4c"}


@pytest.mark.parametrize("instead", ["back", "joker"])
def test_an_image_of_no_card_is_left_out(view, instead):
    enrolment = enrol(view, labelled(view, of("68K")) | {"Kd": ("Kd", photo(view, instead))})
    assert set(enrolment.flaws) == {"Kd"}
    assert set(enrolment.design.faces) == set(of("68K")) - {"Kd"}


def test_nothing_usable(view):
    enrolment = enrol(
        view, {"a": ("As", photo(view, "As") * 0), "b": ("Ks", photo(view, "Ks")[:5])}
    )
    assert enrolment.design is None
    assert set(enrolment.flaws) == {"a", "b"}
