import re
from dataclasses import replace

import pytest

from controller.journal.store import InUse, Journal
from controller.setup import devices
from controller.setup.selftest import LABELS
from firmware_bridge.camera import sources
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.panel import Panel, Pins
from hw_sim.devices.rpicam import SimRpicam
from hw_sim.devices.webcam import GOOD, ORDINARY
from tests.controller.setup.workbench import Workbench


@pytest.fixture
def bench(request, tmp_path, monkeypatch):
    """With someone at the table who does as asked."""
    kind, *lamps = getattr(request, "param", "pn532").split()
    bench = Workbench(kind, tmp_path, monkeypatch, *lamps)
    bench.wired = {f"Press {label}.": button for button, label in LABELS.items()}
    bench.card = bench.sim.cards("blue")[0]

    def react(line):
        if line.startswith("Hold one card"):
            bench.sim.shoe.wave(bench.card, 1)
        elif line.startswith("Pull a card"):
            bench.sim.shoe.finger()
        elif line in bench.wired:
            bench.press(bench.wired[line])

    bench.on_output(monkeypatch, react)
    return bench


def failures(bench, *flags, typed="y\ny\n"):
    result = bench.run("selftest", *flags, typed=typed)
    found = dict(re.findall(r"FAIL  (.+?): (.+)", result.output))
    assert result.exit_code == bool(found)
    assert str(bench.card.tag) not in result.output
    assert not (any(bench.sim.lamps.lit) or bench.sim.pins.level("buzzer"))
    return found


@pytest.mark.parametrize(
    "bench", ["pn532", "cr95hf", "acr122u", "camera", "pn532 ws2812"], indirect=True
)
def test_a_sound_table_passes_and_each_lamp_is_walked(bench):
    assert failures(bench) == {}
    walk = [tuple(n == lamp for n in range(24)) for lamp in range(24)]
    assert list(bench.sim.lamps.history) == [*walk, (True,) * 24, (False,) * 24]
    assert list(bench.sim.pins.buzzer_history) == [True, False] * 3


@pytest.mark.parametrize(
    ("fault", "part", "remedy"),
    [
        ("unplugged", "reader answers", "unplugged"),
        ("reader-dead", "reader answers", "does not answer"),
        ("line-noise", "reader answers", "cable"),
        ("beam-dead", "beam sees a card", "GPIO 25"),
        ("beam-stuck", "beam is clear", "aim the emitter"),
    ],
)
def test_a_fault_fails_its_own_part_alone(bench, fault, part, remedy):
    bench.sim.inject(fault)
    ((failed, text),) = failures(bench).items()
    assert failed == part
    assert remedy in text


@pytest.mark.parametrize("bench", ["camera"], indirect=True)
def test_a_dark_camera(bench):
    bench.sim.inject(next(fault for fault in bench.sim.faults if fault.endswith("dark")))
    assert "light" in failures(bench, "--quick")["camera answers"]


@pytest.mark.parametrize("bench", ["camera"], indirect=True)
def test_a_camera_that_is_too_slow(bench):
    assert "ok    camera is fast enough, at 60 frames/s" in bench.run("selftest", "--quick").output
    bench.sim.device.webcam = ORDINARY
    assert 'layout = "mouth"' in failures(bench, "--quick")["camera is fast enough"]


@pytest.mark.parametrize("bench", ["camera"], indirect=True)
def test_a_lamp_that_flickers(bench):
    bench.sim.device.webcam = replace(GOOD, flicker=0.5)
    assert "DC supply" in failures(bench, "--quick")["light is steady"]


def test_a_camera_module_is_told_where_to_hold_its_lens(tmp_path, monkeypatch):
    new_reader = devices.new_reader
    bench = Workbench("camera", tmp_path, monkeypatch)
    bench.sim.device.webcam = replace(GOOD, motor=True)
    monkeypatch.setattr(devices, "new_reader", new_reader)
    monkeypatch.setattr(sources, "RpicamVid", lambda: SimRpicam(bench.sim.device, bench.sim.clock))
    settings = bench.data / "table.toml"
    settings.write_text(settings.read_text().replace('"/dev/video0"', '"Pi"'))
    assert "set shoe.focus = 8.0" in bench.run("selftest", "--quick").output
    settings.write_text(settings.read_text().replace("# focus = 8.5", "focus = 8.0"))
    result = bench.run("selftest", "--quick")
    assert (result.exit_code, "ok    camera's focus is held, at 8" in result.output) == (0, True)


def test_a_card_that_is_not_read(bench):
    bench.sim.shoe.wave = lambda *_: None
    assert "ISO 14443A" in failures(bench)["reader sees a card"]


def test_a_reader_that_is_wired_past_its_switch(bench):
    bench.sim.device.power(True)
    bench.sim.pins.on_reader_power = lambda on: None
    assert list(failures(bench)) == ["reader's power switch"]


def test_buttons_swapped_dead_and_stuck(bench):
    bench.wired |= {"Press Fold.": "call", "Press Check/Call.": "fold"}
    del bench.wired["Press Bet/Raise."]
    bench.sim.pins.hold("undo", True)
    assert {part: text.split(".")[0] for part, text in failures(bench).items()} == {
        "Fold button": "It came as Check/Call",
        "Check/Call button": "It came as Fold",
        "Bet/Raise button": "No press came",
        "Undo button": "It is stuck down",
    }


def test_lamps_and_buzzer_are_for_the_person_to_judge(bench):
    assert list(failures(bench, typed="n\n\nn\n")) == ["lamps", "buzzer"]


@pytest.mark.parametrize(
    ("bench", "remedy"), [("pn532", "OE (GPIO 5)"), ("pn532 ws2812", "DIN")], indirect=["bench"]
)
def test_each_kind_of_lamp_has_its_own_remedy(bench, remedy):
    assert remedy in failures(bench, typed="n\ny\n")["lamps"]


@pytest.mark.parametrize("bench", ["pn532 ws2812"], indirect=True)
def test_a_strip_with_no_port_fails_with_nobody_watching(bench):
    bench.sim.inject("lamp-port-gone")
    assert list(failures(bench, "--quick")) == ["lamps' port"]


def test_quick_needs_nobody(bench):
    bench.sim.pins.hold("next", True)
    assert list(failures(bench, "--quick", typed="")) == ["Next button"]


@pytest.mark.parametrize("bench", ["acr122u"], indirect=True)
def test_the_reader_is_tested_though_the_pins_fail(bench, monkeypatch):
    def no_pins(pins, clock):
        raise DeviceFault("buttons", "denied", "Join the group gpio.")

    monkeypatch.setattr(devices, "open_panel", no_pins)
    bench.sim.device.power(True)
    output = bench.run("selftest").output
    assert "FAIL  pins: Join the group gpio." in output
    assert "ok    reader sees a card" in output


@pytest.mark.parametrize(
    ("bench", "path", "text", "remedy"),
    [
        ("pn532", "sys/class/tty/console/active", "ttyAMA0 tty1\n", "do_serial_cons 1"),
        ("pn532", "sys/class/tty/console/active", "ttyAMA10 tty1\n", None),
        ("pn532", "run/systemd/units/invocation:serial-getty@ttyAMA0.service", "->1", "console"),
        ("cr95hf", "dev/serial0", "->ttyS0", "dtoverlay=disable-bt"),
        ("acr122u", "sys/bus/usb/drivers/pn533_usb/1-1.2:1.0", "", "modprobe -r pn533_usb"),
        ("acr122u", "proc/812/comm", "pcscd\n", "mask --now pcscd.socket"),
        ("pn532", "proc/812/comm", "pcscd\n", None),
    ],
    indirect=["bench"],
)
def test_what_else_holds_the_reader(bench, path, text, remedy):
    file = bench.root / path
    file.parent.mkdir(parents=True)
    file.symlink_to(text[2:]) if text.startswith("->") else file.write_text(text)
    found = failures(bench, "--quick")
    assert remedy in found["reader is ours alone"] if remedy else not found


def light_all(bench):
    panel = Panel(bench.sim.pins, Pins(), bench.sim.clock)
    lamps = bench.sim.new_lamps(panel)
    lamps.open()
    lamps.show([True] * 24)
    return panel


@pytest.mark.parametrize("command", ["selftest", "lamps-off"])
def test_a_running_table_is_left_alone(bench, command):
    light_all(bench)
    with Journal(bench.data), pytest.raises(InUse):
        bench.run(command)
    assert all(bench.sim.lamps.lit)


@pytest.mark.parametrize("bench", ["pn532", "pn532 ws2812"], indirect=True)
def test_lamps_off_after_a_kill(bench):
    light_all(bench).sound("alarm")
    bench.run("lamps-off")
    assert not (any(bench.sim.lamps.lit) or bench.sim.pins.level("buzzer"))
