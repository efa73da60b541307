"""The panel through the real rpi-lgpio and lgpio, down to the kernel's ioctls."""

import os
import subprocess
import sys
import sysconfig
import tomllib
from ast import literal_eval
from pathlib import Path

import pytest

from firmware_bridge.gpio.panel import Pins
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shift_registers import SimShiftRegisters
from tests.firmware_bridge.gpio.gpiochip import STOCK, GpioChip

ROOT = Path(__file__).parents[3]
PI_4 = "c03114"

# Evaluates one expression a line, so that the test can act on the pins in between.
CLIENT = """
import os, sys
from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.board import open_panel
from firmware_bridge.gpio.panel import Pins
from firmware_bridge.lamps.shift_registers import ShiftRegisters

def pushes():
    signals = []
    for _ in range(8):
        signals += panel.tick()
        RealClock().sleep(0.005)
    return [signal.button for signal in signals if hasattr(signal, "button")]

for line in sys.stdin:
    try:
        print(repr(eval(line)), flush=True)
    except DeviceFault as fault:
        print(repr((fault.trouble, str(fault))), flush=True)
"""
OPEN = "bool(panel := open_panel(Pins(), RealClock()))"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An environment of its own, with what the extra rpi-lgpio installs."""
    venv = tmp_path_factory.mktemp("lgpio")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--retries=0"]
    done = subprocess.run(pip + project["optional-dependencies"]["rpi-lgpio"], capture_output=True)
    if done.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"rpi-lgpio did not install: {done.stderr[-300:]}"
        )
    return venv / "bin/python"


@pytest.fixture
def chip(program):
    program("umockdev-wrapper")
    chip = GpioChip(SimPins(Pins()))
    yield chip
    chip.close()
    assert chip.errors == []


@pytest.fixture
def ask(python, chip, tmp_path):
    path = f"{ROOT}:{sysconfig.get_path('purelib')}"  # for pydantic
    environment = {"PYTHONPATH": path, "UMOCKDEV_DIR": chip.root, "RPI_LGPIO_REVISION": PI_4}
    with subprocess.Popen(
        ["umockdev-wrapper", python, "-c", CLIENT],
        env=os.environ | environment,
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as client:

        def ask(expression):
            print(expression, file=client.stdin, flush=True)
            return literal_eval(client.stdout.readline())

        for node in (f"/dev/line{n}" for n in range(STOCK)):
            chip.stock.append((node, ask(f"os.open({node!r}, os.O_RDWR)")))
        yield ask
    assert client.returncode == 0


def test_every_part_of_the_panel(ask, chip, tmp_path):
    pins, power = chip.pins, []
    pins.on_reader_power = power.append
    lamps = SimShiftRegisters()
    pins.on_lamp_pin = lamps.pin_changed
    assert ask(OPEN) is True
    assert ask("os.getcwd()") == str(tmp_path)
    assert not any(tmp_path.iterdir())

    lit = tuple(lamp in (0, 7, 8, 22) for lamp in range(24))
    ask(f"(lamps := ShiftRegisters(panel.header)).open(), lamps.show({lit})")
    assert lamps.lit == lit

    assert ask("panel.beam_broken()") is False
    pins.beam = lambda: True
    assert ask("panel.beam_broken()") is True

    ask("panel.sound('notice')")
    assert pins.level("buzzer")
    for button in ("fold", "call", "bet", "undo", "next"):
        pins.hold(button, True)
        assert ask("pushes()") == []
        pins.hold(button, False)
        assert ask("pushes()") == [button]

    ask("panel.power_reader(False), panel.power_reader(True), lamps.close(), panel.close()")
    assert list(lamps.history) == [lit, (False,) * 24]
    assert list(pins.buzzer_history) == [True, False]
    assert power == [True, False, True, False]


def test_a_pin_in_use(ask, chip):
    chip.held_by_others.add(Pins().beam)
    trouble, text = ask(OPEN)
    assert trouble == "busy"
    assert "gpioinfo" in text


def test_a_lamp_s_pin_in_use(ask, chip):
    chip.held_by_others.add(Pins().lamp_latch)
    assert ask(OPEN) is True
    assert ask("ShiftRegisters(panel.header).open()")[0] == "busy"


def test_a_chip_that_will_not_open(ask, chip):
    Path(chip.root, "dev/gpiochip0").unlink()
    Path(chip.root, "dev/gpiochip0").mkdir()  # unlike a mode, this stops root too
    trouble, text = ask(OPEN)
    assert trouble == "denied"
    assert "group gpio" in text


@pytest.mark.skipif(Path("/proc/device-tree/system/linux,revision").exists(), reason="on a Pi")
def test_off_a_pi(ask):
    ask("os.environ.pop('RPI_LGPIO_REVISION')")
    trouble, text = ask(OPEN)
    assert trouble == "missing"
    assert text.startswith("This is not a Raspberry Pi")
