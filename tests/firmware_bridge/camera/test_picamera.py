import os
import sys
from dataclasses import replace

import numpy as np
import pytest

from controller.settings.form import ShoeSettings
from firmware_bridge.camera.needs import Needs
from firmware_bridge.camera.picamera import PiCamera
from firmware_bridge.camera.rpicam import Stream
from firmware_bridge.camera.sources import frame_source
from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from hw_sim.clock import SimClock
from hw_sim.devices.camera import SimCamera
from hw_sim.devices.rpicam import IN_FOCUS, SimRpicam
from hw_sim.devices.shoe import SimShoe
from hw_sim.devices.webcam import GLOBAL_SHUTTER
from tests.firmware_bridge.dealing import Dealing

MODULE_3 = replace(GLOBAL_SHUTTER, motor=True, rolling=True)


class Desk:
    def __init__(self, module=GLOBAL_SHUTTER, layout="pull", number=0, **overruled):
        self.clock = SimClock()
        self.sensor = SimCamera(SimShoe(self.clock, layout), self.clock)
        self.sensor.webcam = module
        self.program = SimRpicam(self.sensor, self.clock)
        self.camera = PiCamera(self.program, number, self.clock, Needs.of(layout, **overruled))
        self.camera.open()


@pytest.mark.parametrize("layout", ["pull", "mouth"])
def test_cards_are_dealt(layout):
    table = Dealing(ShoeSettings(kind="camera", camera="pi"), layout)
    table.deal(4)
    assert table.told() == [card.face for card in table.cards[:4]]
    assert isinstance(table.sim.reader.source, PiCamera)


def test_the_shutter_and_the_rate_are_set_and_outlast_the_programs_own_timeout():
    desk = Desk(shutter_ms=2)
    desk.clock.sleep(6)
    desk.camera.read()
    assert desk.camera.unfit is None
    assert (desk.camera.rate, desk.sensor.shutter) == pytest.approx((60, 0.002))


@pytest.mark.parametrize(
    ("change", "told"),
    [({"rate": 30}, "gives 30 frames/s.*faster camera"), ({"shortest": 0.008}, "open for 8 ms")],
)
def test_a_module_that_will_not_do(change, told):
    with pytest.raises(DeviceFault, match=told):
        raise Desk(replace(GLOBAL_SHUTTER, **change)).camera.unfit


@pytest.mark.parametrize(
    ("module", "focus", "held", "remedy"),
    [
        (GLOBAL_SHUTTER, None, None, None),
        (GLOBAL_SHUTTER, 8, None, "no motor"),
        (MODULE_3, None, IN_FOCUS, "set shoe.focus = 8.0"),
        (MODULE_3, 7.5, 7.5, None),
        (MODULE_3, 120, 15, "went to 15"),
    ],
)
def test_the_lens_is_held(module, focus, held, remedy):
    desk = Desk(module, focus=focus)
    assert desk.camera.focus == held
    assert remedy in desk.camera.focus_remedy if remedy else desk.camera.focus_remedy is None
    assert not (module.motor and desk.sensor.autofocus)


@pytest.mark.parametrize("busy", [0.02, 0.07, 0.5])
def test_a_busy_pi_gets_no_stale_frame_and_is_not_taken_for_a_slow_camera(busy):
    desk = Desk()
    for _ in range(6):
        desk.clock.sleep(busy)
        desk.camera.read()
        assert desk.clock.now() - desk.sensor.taken < 4 / 60
        assert desk.camera.rate == pytest.approx(60)


def test_a_frame_has_its_own_colours_and_nothing_of_the_last(monkeypatch):
    desk = Desk()
    for colour in (250, 250, 250), (30, 20, 200), (5, 5, 5):
        picture = np.full((132, 176, 3), colour, np.uint8)
        monkeypatch.setattr(desk.sensor, "retrieve", picture.copy)
        assert desk.camera.read()[240, 320].tolist() == pytest.approx(colour, abs=2)


def test_a_loose_ribbon_is_mute_and_then_missing_until_it_is_mended():
    desk = Desk()
    desk.sensor.faults.add("camera_unplugged")
    for step, trouble in (desk.camera.read, "mute"), (desk.camera.open, "missing"):
        with pytest.raises(DeviceFault, match="ribbon") as caught:
            step()
        assert caught.value.trouble == trouble
    desk.sensor.faults.clear()
    desk.camera.open()
    assert desk.camera.unfit is None


def test_a_second_module_that_is_not_there():
    with pytest.raises(DeviceFault, match="no such Camera Module"):
        Desk(number=1)


@pytest.mark.parametrize("width", ["512", "700"])
def test_frames_of_another_size_are_never_taken_for_pictures(width):
    desk = Desk()
    stream = Stream(desk.program, desk.clock)
    stream.start(["--width", width])
    with pytest.raises(DeviceFault, match="other than frames"):
        stream.next(desk.clock.now() + 1)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Puts a script in the place of rpicam-vid, and gives the driver as a table makes it."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(script):
        if script:
            (tmp_path / "rpicam-vid").write_text(script)
            (tmp_path / "rpicam-vid").chmod(0o755)
        return frame_source("pi", RealClock(), Needs.of("mouth", rate=10))

    return install


# Its stamps are those of a camera that never drops a frame, however busy this machine is.
STREAMER = f"""#!{sys.executable}
import itertools, os, sys
open(sys.argv[0] + ".pid", "w").write(str(os.getpid()))
for n in itertools.count():
    sys.stdout.buffer.write(bytes([10 + n % 2]) * 640 * 480 + bytes([128]) * 640 * 240)
    print(f"FrameDuration=99999\\nExposureTime=9000\\nSensorTimestamp={{n}}00000000\\n", flush=True)
"""


def test_a_real_process_is_read_through_its_pipe_and_ended(installed, tmp_path):
    camera = installed(STREAMER)
    camera.open()
    try:
        assert camera.read().shape == (480, 640, 3)  # though its pixels look like blank lines
        assert (camera.rate, camera.unfit) == (pytest.approx(10), None)
    finally:
        camera.close()
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "rpicam-vid.pid").read_text()), 0)


@pytest.mark.parametrize(
    ("said", "trouble", "remedy"),
    [
        (None, "driver", "Install rpicam-apps-lite"),
        ("failed to acquire camera /base/axi/pcie/imx296@1a", "busy", "Another program"),
        ("failed to allocate capture buffers for stream", "denied", "dma_heap"),
        ("failed to start camera", "driver", "failed to start camera"),
    ],
)
def test_a_program_that_gives_up(installed, said, trouble, remedy):
    camera = installed(said and f"#!/bin/sh\necho 'ERROR: *** {said} ***' >&2; exit 255")
    with pytest.raises(DeviceFault, match=remedy) as caught:
        camera.open()
    assert caught.value.trouble == trouble
