import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from firmware_bridge.camera.live import Camera
from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.usb import UsbCamera
from firmware_bridge.errors import DeviceFault
from hw_sim.clock import SimClock
from hw_sim.devices.camera import SimCamera, sim_design
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.uvc import SHARP
from hw_sim.devices.webcam import GOOD, ORDINARY, Manual

DIM = replace(ORDINARY, light=0.04)
STUBBORN = replace(GOOD, manual=Manual.ignores, light=0.18)


class Desk:
    def __init__(self, webcam, layout, **overruled):
        self.clock = SimClock()
        self.shoe = SimShoe(self.clock, layout)
        self.device = SimCamera(self.shoe, self.clock)
        self.device.webcam = webcam
        self.camera = UsbCamera(self.device, self.clock, Needs.of(layout, **overruled))
        self.camera.open()


@pytest.mark.parametrize(
    ("webcam", "layout", "overruled", "rate", "shutter"),
    [
        (GOOD, "pull", {}, 60, 3),
        (GOOD, "pull", {"shutter_ms": 1.5}, 60, 1.5),
        (replace(GOOD, light=0.3), "pull", {"shutter_ms": 10}, 60, 10),
        (replace(GOOD, light=0.2), "mouth", {"shutter_ms": 50}, 60, 16.7),
        (replace(GOOD, rate=240), "pull", {"rate": 240}, 240, 3),
        (replace(GOOD, rate=30), "pull", {"rate": 30}, 30, 3),
        (STUBBORN, "pull", {"shutter_ms": 0}, 60, 16.7),
        (ORDINARY, "mouth", {}, 30, 33.3),
        (replace(DIM, holds_rate=True), "mouth", {}, 30, 33.3),
    ],
)
def test_a_camera_that_will_do(webcam, layout, overruled, rate, shutter):
    desk = Desk(webcam, layout, **overruled)
    assert desk.camera.unfit is None
    assert desk.camera.rate == pytest.approx(rate)
    assert 1000 * desk.device.shutter == pytest.approx(shutter, abs=0.1)


@pytest.mark.parametrize(
    ("webcam", "layout", "told"),
    [
        (replace(GOOD, rate=30), "pull", "gives 30 frames/s.*needs 50.*faster camera.*mouth"),
        (replace(GOOD, manual=Manual.refuses), "pull", "refuses.*manual exposure.*mouth"),
        (STUBBORN, "pull", "ignores it"),
        (replace(GOOD, shortest=0.008), "pull", "no shutter shorter than 8 ms"),
        (DIM, "mouth", "gives 15 frames/s.*made for 30.*dim light"),
        (replace(DIM, doubles=True), "mouth", "gives 15 frames/s"),
    ],
)
def test_a_camera_that_will_not(webcam, layout, told):
    with pytest.raises(DeviceFault, match=told) as caught:
        raise Desk(webcam, layout).camera.unfit
    assert caught.value.trouble == "slow"


def test_a_dark_picture_is_not_blamed_on_the_shutter_control():
    assert Desk(replace(GOOD, light=0.01), "pull").camera.unfit is None


def test_passing_cards_do_not_clear_a_camera_that_ignores_its_shutter():
    desk = Desk(STUBBORN, "mouth", shutter_ms=3)
    desk.shoe.load([SimCard("Ks", "tag")] * 20)
    for n in range(20):
        desk.shoe.pull(0.15 + n / 100)
    while desk.clock.now() < desk.shoe.busy_until:
        desk.camera.open()
        assert desk.camera.unfit


def test_a_shutter_left_by_another_program_is_undone():
    desk = Desk(replace(GOOD, light=0.1), "pull")
    UsbCamera(desk.device, desk.clock, Needs.of("mouth")).open()
    assert desk.device.shutter == pytest.approx(1 / 60)


def test_a_camera_that_is_slow_only_as_it_starts():
    desk = Desk(DIM, "mouth")
    desk.clock.call_later(0.9, lambda: setattr(desk.device, "webcam", ORDINARY))
    desk.camera.open()
    assert desk.camera.unfit is None


def test_the_rate_is_watched_in_play():
    desk = Desk(ORDINARY, "mouth")
    for webcam, fit in (DIM, False), (ORDINARY, True):
        desk.device.webcam = webcam
        end = desk.clock.now() + 1
        while desk.clock.now() < end:
            desk.camera.read()
        assert (desk.camera.unfit is None) == fit


@pytest.mark.parametrize("busy", [0.01, 0.02, 0.03])
def test_a_busy_pi_is_not_taken_for_a_slow_camera(busy):
    desk = Desk(GOOD, "pull")
    for _ in range(60):
        desk.clock.sleep(busy)
        desk.camera.read()
        assert desk.camera.rate == pytest.approx(60)


@pytest.mark.parametrize("rolling", [True, False])
@pytest.mark.parametrize("mains", [50, 59.5])
def test_flicker_neither_clears_a_camera_that_ignores_its_shutter_nor_accuses_one_that_obeys(
    mains, rolling
):
    lamp = {"flicker": 0.5, "mains": mains, "rolling": rolling}
    assert Desk(replace(GOOD, **lamp), "pull").camera.unfit is None
    assert Desk(replace(STUBBORN, light=1, **lamp), "pull").camera.unfit


def test_cut_frames_are_passed_over_until_there_are_no_others(monkeypatch):
    desk = Desk(GOOD, "pull")
    whole = desk.device.retrieve()
    frames = [None, None, whole, None, None, None]
    monkeypatch.setattr(desk.device, "retrieve", lambda: frames.pop(0))
    assert desk.camera.read() is whole
    with pytest.raises(DeviceFault, match="damaged"):
        desk.camera.read()


def test_autofocus_is_turned_off_once_cards_are_read_and_stays_off():
    desk = Desk(replace(GOOD, motor=True), "mouth")
    camera = Camera(desk.camera, desk.clock, sim_design())
    desk.shoe.load([SimCard("Ks", "tag")] * 3)
    for _ in range(90):
        camera.look()
    desk.device.autofocus, desk.device.lens = True, 0  # as after a replugging
    camera.open()
    desk.shoe.pull()
    desk.clock.sleep(desk.shoe.busy_until + 0.15 - desk.clock.now())
    assert camera.look() == ("Ks",)
    assert (desk.device.autofocus, desk.camera.focus) == (False, SHARP)


@pytest.mark.parametrize(
    ("motor", "focus", "remedy"),
    [(True, 90, None), (True, 900, "went to 250"), (False, 90, "no motor"), (False, None, None)],
)
def test_a_focus_from_the_settings_is_read_back(motor, focus, remedy):
    camera = Desk(replace(GOOD, motor=motor), "pull", focus=focus).camera
    assert remedy in camera.focus_remedy if remedy else camera.focus_remedy is None


DRIVER = """
import cv2, os, pathlib
from firmware_bridge.camera import needs, usb, v4l2
from firmware_bridge.clock import RealClock

device = v4l2.V4l2Device(pathlib.Path("video0"))
for layout, focus in ("pull", 40), ("mouth", None):
    camera = usb.UsbCamera(device, RealClock(), needs.Needs.of(layout, focus=focus))
    camera.open()
    print(camera.read().shape, round(camera.rate), camera.unfit, flush=True)
os.rename("half", "cut")
print("lightest", max(camera.read().mean() for _ in range(9)) // 10, flush=True)
os.remove("cut")
with v4l2.libjpeg_hushed():
    os.write(2, b"a line of the log\\n")
device._capture.set(cv2.CAP_PROP_CONVERT_RGB, 1)
device._capture.read()
"""


def test_the_real_opencv_sets_the_right_controls_drops_cut_frames_and_keeps_libjpeg_quiet(
    tmp_path, program
):
    shim, source = tmp_path / "uvcvideo.so", Path(__file__).with_name("uvcvideo.c")
    subprocess.run([program("cc"), "-shared", "-fPIC", "-o", shim, source], check=True)
    (tmp_path / "video0").write_bytes(bytes(4 << 20))
    chance = np.random.default_rng(0)
    for name, light in ("short-0", 50), ("short-1", 50), ("long-0", 120), ("long-1", 120):
        picture = chance.integers(light, light + 9, (480, 640, 3), np.uint8)
        jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
        (tmp_path / name).write_bytes(jpeg[:-2] + b"padding" * 5 + jpeg[-2:])  # as a Logitech's
    white = cv2.imencode(".jpg", chance.integers(240, 249, (480, 640, 3), np.uint8))[1].tobytes()
    (tmp_path / "half").write_bytes(white[: len(white) // 2])
    environment = os.environ | {"LD_PRELOAD": str(shim), "OPENCV_VIDEOIO_V4L_RANGE_NORMALIZED": "1"}
    ran = subprocess.run(
        [sys.executable, "-c", DRIVER],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    fit = "(480, 640, 3) 60 None"
    assert ran.stdout.splitlines() == [
        *(
            "steady rate",
            "autofocus 0",
            "focus 40",
            "manual",
            "3000 us",
            "12000 us",
            "3000 us",
            fit,
        ),
        *("steady rate", "autofocus 1", "automatic", fit),
        "lightest 5.0",
    ]
    ours, unhushed = ran.stderr.splitlines()
    assert ours == "a line of the log"
    assert unhushed.startswith("Corrupt JPEG data")
