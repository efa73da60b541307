import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.usb import UsbCamera
from firmware_bridge.errors import DeviceFault
from hw_sim.clock import SimClock
from hw_sim.devices.camera import SimCamera
from hw_sim.devices.shoe import SimCard, SimShoe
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


DRIVER = """
import os, pathlib
from firmware_bridge.camera import needs, usb, v4l2
from firmware_bridge.clock import RealClock

device = v4l2.V4l2Device(pathlib.Path("video0"))
for layout in "pull", "mouth":
    camera = usb.UsbCamera(device, RealClock(), needs.Needs.of(layout))
    camera.open()
    print(camera.read().shape, round(camera.rate), camera.unfit, flush=True)
with v4l2.libjpeg_hushed():
    os.write(2, b"a line of the log\\n")
device._capture.read()
"""


def test_the_real_opencv_sends_the_kernel_the_right_controls_and_libjpeg_is_quiet(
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
        *("steady rate", "manual", "3000 us", "12000 us", "3000 us", fit),
        *("steady rate", "automatic", fit),
    ]
    ours, unhushed = ran.stderr.splitlines()
    assert ours == "a line of the log"
    assert unhushed.startswith("Corrupt JPEG data")
