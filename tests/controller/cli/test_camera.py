import json
import struct
from pathlib import Path

import cv2
import pytest
from typer.testing import CliRunner

from controller.cli import app
from firmware_bridge.camera.design import load_design
from firmware_bridge.camera.terms import Framing
from firmware_bridge.errors import BadInput
from hw_sim.devices.camera_art import draw_card
from tests.firmware_bridge.camera.studio import of, photo

DESIGN = Path(__file__).parents[2] / "fixtures/v1/design.json"


def camera(*words):
    return CliRunner().invoke(app, ["camera", *map(str, words)], catch_exceptions=False)


def save(path, face):
    cv2.imwrite(str(path), photo(Framing.CORNER, face))
    return path


@pytest.fixture
def folder(tmp_path):
    for face in of("TQA"):
        save(tmp_path / f"{face}_1.png", face)
    return tmp_path


def enrol(folder):
    return camera("enrol", folder, "--out", folder / "design")


def test_part_of_a_deck_is_enrolled_under_names_as_people_type_them(folder):
    (folder / "Th_1.png").rename(folder / "10H-1.PNG")
    (folder / "Qs_1.png").rename(folder / "qs (2).jpeg")
    (folder / "._As_1.png").write_bytes(b"a Mac's notes")
    (folder / "notes.txt").touch()
    result = enrol(folder)
    assert result.exit_code == 0
    assert "Missing: 2c 3c 4c 5c 6c 7c 8c 9c Jc Kc 2d" in result.output
    assert load_design(folder / "design").faces == of("TQA")


def test_a_mislabelled_image_is_named_and_the_old_design_stays(folder):
    (folder / "design").write_text("old")
    save(folder / "Ah_2.jpg", "Ad")
    result = enrol(folder)
    assert result.exit_code == 1
    assert "Ah_2.jpg: mislabelled: looks like Ad" in result.output
    assert (folder / "design").read_text() == "old"


def test_only_a_design_is_written_over(folder):
    (folder / "design").write_text("a journal")
    with pytest.raises(BadInput, match="not a card design, so it was kept"):
        enrol(folder)
    assert (folder / "design").read_text() == "a journal"
    (folder / "design").write_bytes(DESIGN.read_bytes())
    camera("enrol", folder, "--view", "Corner", "--out", folder / "design")
    assert load_design(folder / "design").faces == of("TQA")


def test_unusable_images_are_named_and_the_rest_enrolled(folder):
    (folder / "Ah_1.png").write_bytes(b"")
    save(folder / "IMG_7.jpg", "Ad")
    result = enrol(folder)
    assert result.exit_code == 1
    assert "Ah_1.png: unusable: the file is empty" in result.output
    assert "IMG_7.jpg: unusable: its name" in result.output
    assert "Ah" in load_design(folder / "design").missing


def test_images_of_pips_alone(tmp_path):
    for face in "2s", "4h", "6d":
        cv2.imwrite(str(tmp_path / f"{face}_1.png"), draw_card(face)[:, 60:-60])
    with pytest.raises(BadInput, match=r"No index was found.*Aim the camera at a corner"):
        enrol(tmp_path)


def test_a_folder_with_no_images(tmp_path):
    with pytest.raises(BadInput, match="holds no"):
        enrol(tmp_path)


def test_reading_goes_by_the_pixels_and_past_bad_files(tmp_path):
    good = save(tmp_path / "As_1.jpg", "7d")
    png, jpeg = save(tmp_path / "a.png", "7d").read_bytes(), good.read_bytes()
    size = jpeg.index(b"\xff\xc0") + 5
    bad = {
        "empty.jpg": (b"", "empty"),
        "text.jpg": (b"As", "not a readable"),
        "short.png": (png[:200], "not a readable"),
        "wide.png": (png[:16] + struct.pack(">II", 9000, 9000) + png[24:], "too large"),
        "wide.jpg": (jpeg[:size] + struct.pack(">HH", 9000, 9000) + jpeg[size + 4 :], "too large"),
    }
    for name, (data, _) in bad.items():
        (tmp_path / name).write_bytes(data)
    paths = [*(tmp_path / name for name in bad), tmp_path / "absent.jpg", tmp_path, good]
    result = camera("read", *paths, "--design", DESIGN, "--json")
    assert result.exit_code == 0
    *refused, last = map(json.loads, result.stdout.splitlines())
    assert last == {"file": str(good), "card": "7d"}
    reasons = [*(reason for _, reason in bad.values()), "No such file", "not a file"]
    for line, path, reason in zip(refused, paths[:-1], reasons, strict=True):
        assert (line["file"], line["card"]) == (str(path), None)
        assert reason in line["reason"]
