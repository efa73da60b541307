import subprocess
import sys
from dataclasses import replace
from queue import SimpleQueue

import pytest

from controller.settings.form import ShoeSettings
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings
from controller.setup import conflicts, devices
from firmware_bridge.clock import RealClock
from firmware_bridge.errors import BadInput, DeviceFault
from firmware_bridge.gpio import board
from firmware_bridge.gpio.panel import Pins
from firmware_bridge.readers import acr122u
from firmware_bridge.readers.kinds import make_transport
from firmware_bridge.signals import Draw, Health
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.wire import PortServer
from hw_sim.twins import serial_twin


@pytest.fixture
def pins(monkeypatch, tmp_path):
    pins = SimPins(Pins())
    monkeypatch.setattr(board, "import_module", lambda name: pins)
    monkeypatch.setattr(conflicts, "ROOT", tmp_path)
    return pins


def table(**shoe):
    return replace(load_settings(SHIPPED_SETTINGS), shoe=ShoeSettings(**shoe))


def wait_for(signals, wanted):
    while not wanted(signal := signals.get(timeout=10)):
        pass
    return signal


@pytest.mark.parametrize("kind", ["pn532", "cr95hf"])
def test_a_card_is_drawn_through_the_port_in_the_settings(pins, tmp_path, kind):
    shoe, signals = SimShoe(RealClock(), "pull"), SimpleQueue()
    card = SimCard("As", "e00401586de02802" if kind == "cr95hf" else "04a1b2c3d4e580")
    pins.beam, shoe.cards = shoe.beam_broken, [card]
    server = PortServer(serial_twin(kind, shoe.in_field), link=tmp_path / "port")
    hardware = devices.open_hardware(
        table(kind=kind, port=str(tmp_path / "port")), tmp_path, signals.put
    )
    hardware.start()
    try:
        wait_for(signals, lambda signal: signal == Health("reader", None))
        RealClock().sleep(0.1)
        shoe.pull(0.5)
        assert wait_for(signals, lambda signal: isinstance(signal, Draw)).identity == card.tag
    finally:
        hardware.stop()
        server.close()


def test_a_missing_reader_is_one_message_and_frees_the_pins(pins, tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "PATIENCE", 0)
    with pytest.raises(DeviceFault, match=f"no reader at {tmp_path}/port"):
        devices.open_hardware(table(port=str(tmp_path / "port")), tmp_path, print)
    assert not pins.level("reader_power")


def test_a_table_can_start_without_its_reader(pins, tmp_path):
    signals, settings = [], table(port=str(tmp_path / "port"))
    hardware = devices.open_hardware(settings, tmp_path, signals.append, need_reader=False)
    hardware.step_reader()
    hardware.stop()
    assert signals == [Health("reader", "missing")]


def test_the_simulator_is_never_loaded():
    code = "import sys, controller.setup.selftest; sys.exit('hw_sim' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_camera_needs_no_design_to_start_unless_one_is_named(pins, tmp_path):
    camera = {"kind": "camera", "camera": str(tmp_path / "shoe.avi")}
    signals = []
    hardware = devices.open_hardware(table(**camera), tmp_path, signals.append, need_reader=False)
    hardware.step_reader()
    hardware.stop()
    assert signals == [Health("camera", "missing")]
    with pytest.raises(BadInput, match=r"bee.json: no card design"):
        devices.new_reader(table(**camera, design=str(tmp_path / "bee.json")), tmp_path)
    (tmp_path / "design.json").write_text("{")
    with pytest.raises(BadInput, match=r"design.json is not a card design"):
        devices.new_reader(table(**camera), tmp_path)


def test_an_acr122u_is_found_by_its_usb_path_and_not_the_serial_port(monkeypatch):
    monkeypatch.setattr(acr122u, "UsbPipe", lambda socket: socket)
    assert make_transport(table(kind="acr122u").shoe) == ""
    assert make_transport(table(kind="acr122u", usb_path="1-1.2").shoe) == "1-1.2"
