import json
import pickle
from pathlib import Path

import cv2
import pytest

from firmware_bridge.camera.design import VERSION, load_design, save_design
from firmware_bridge.camera.live import Camera
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.terms import Framing, Refusal
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from tests.firmware_bridge.camera.studio import of, photo, recogniser

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize(
    ("name", "view", "faces"),
    [("design.json", Framing.CORNER, FACES), ("design.face.json", Framing.FACE, ("As", "Ac"))],
)
def test_a_design_of_every_format_opens_and_reads(version, name, view, faces):
    design = load_design(FIXTURES / f"v{version}" / name)
    assert set(design.faces) == set(faces)
    reader = Recogniser(design)
    assert [reader.read(photo(view, face)).face for face in faces] == list(faces)


def test_a_design_of_version_1_reads_an_index_that_is_narrower_than_it_seemed():
    reader = Recogniser(load_design(FIXTURES / "v1/design.json"))
    faces = ["2s", "7d", "Ah"]
    frames = [cv2.resize(photo(Framing.CORNER, face), None, fx=0.75, fy=1) for face in faces]
    assert [reader.read(frame).face for frame in frames] == faces


@pytest.mark.parametrize("view", Framing)
def test_a_saved_design_is_the_same_design(view, tmp_path):
    design = recogniser(view, of("sh")).design
    save_design(design, tmp_path / "new" / "deck")
    again = load_design(tmp_path / "new" / "deck")
    assert again.missing == of("cd")
    assert Recogniser(again).read(photo(view, "9h")).face == "9h"
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["deck"]


def changed(**changes):
    return json.dumps(json.loads((FIXTURES / "v1/design.json").read_text()) | changes).encode()


def with_print(**changes):
    prints = json.loads(changed())["prints"]
    return changed(prints=prints | {"A": prints["A"] | changes})


DAMAGED = {
    "empty": lambda: b"",
    "a list": lambda: b"[]",
    "a pickle": lambda: pickle.dumps({"version": 1}),
    "cut short": lambda: changed()[:5000],
    "no such view": lambda: changed(view="side"),
    "no faces": lambda: changed(faces=[]),
    "no such face": lambda: changed(faces=["As", "Zz"]),
    "no prints": lambda: changed(prints={}),
    "a huge size": lambda: changed(size=10**6),
    "no picture": lambda: with_print(png="AAAA"),
    "no number": lambda: with_print(pip=[float("nan")] * 6),
    "a pip far away": lambda: with_print(pip=[1e30] * 6),
}


def second(**changes):
    return json.dumps(json.loads((FIXTURES / "v2/design.json").read_text()) | changes).encode()


def with_second_print(**changes):
    return second(prints=[json.loads(second())["prints"][0] | changes])


def test_a_stored_design_of_pips_alone_opens_and_reads_nothing(tmp_path):
    (tmp_path / "deck").write_bytes(second(shows="part"))
    design = load_design(tmp_path / "deck")
    assert design.faces == FACES
    assert Recogniser(design).read(photo(Framing.CORNER, "5s")).refusal is Refusal.NO_INDEX
    assert Camera(None, None, design).design is None  # so the table asks for an enrolment


DAMAGED |= {
    "shows nothing known": lambda: second(shows="side"),
    "a pose of no size": lambda: second(usual=[0, 0, 0, 0]),
    "a pose of no number": lambda: second(usual=[float("nan")] * 4),
    "an index with no pose": lambda: second(usual=None),
    "a scatter that admits anything": lambda: second(scatter=0.9),
    "no print": lambda: second(prints=[]),
    "a print of no card": lambda: with_second_print(face="Zz"),
    "a print of another size": lambda: with_second_print(
        png=json.loads(changed())["prints"]["A"]["png"]
    ),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_named(damage, tmp_path):
    (tmp_path / "deck").write_bytes(DAMAGED[damage]())
    with pytest.raises(BadInput, match="deck is not a card design"):
        load_design(tmp_path / "deck")


def test_a_later_version_is_refused_as_such(tmp_path):
    (tmp_path / "deck").write_bytes(changed(version=VERSION + 1))
    with pytest.raises(BadInput, match=f"version {VERSION + 1}.*Update"):
        load_design(tmp_path / "deck")
