import os
import random
import time
import tty

import pytest

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.lamps.shift_registers import ShiftRegisters
from hw_sim.devices.lamps import MemoryWire, SimLamps
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shift_registers import SimShiftRegisters
from hw_sim.kit import pin_link
from hw_sim.kit.pin_link import LinkedPins, LinkedWire, PinServer


@pytest.fixture
def ends():
    ends = os.openpty()
    tty.setraw(ends[1])
    yield ends
    for fd in ends:
        os.close(fd)


def soon(holds):
    end = time.monotonic() + 10
    while not holds() and time.monotonic() < end:
        time.sleep(0.002)
    return holds()


def test_each_pin_goes_either_to_the_board_or_down_the_link(ends):
    pins, board, far = Pins(), SimPins(Pins()), SimPins(Pins())
    chain = SimShiftRegisters()
    far.on_lamp_pin = chain.pin_changed
    board.on_lamp_pin = lambda *_: pytest.fail("a lamp's pin is the board's")
    server = PinServer(far, ends[0])
    try:
        linked = LinkedPins(ends[1], pins, board, {pins.beam, pins.buzzer})
        panel = Panel(linked, pins, RealClock())
        lamps = ShiftRegisters(panel.header)
        lamps.open()
        lamps.show([n in (0, 22) for n in range(24)])
        assert soon(lambda: [n for n, lit in enumerate(chain.lit) if lit] == [0, 22])
        panel.sound("alarm")
        assert (board.level("buzzer"), far.level("buzzer")) == (True, False)

        far.beam = lambda: True
        far.hold("bet", True)
        board.hold("fold", True)
        assert soon(lambda: not linked.input(pins.bet))
        assert linked.input(pins.fold)
        assert not panel.beam_broken()
        board.beam = lambda: True
        assert panel.beam_broken()

        lamps.close()
        panel.close()
        assert soon(lambda: not any(chain.lit) and not far.level("reader_power"))
    finally:
        server.close()


def test_the_lamps_wire_goes_down_the_link_whole_and_its_failure_comes_back(ends):
    lamps, heard = SimLamps(), []
    lamps.on_write = lambda data, rate: heard.append((data, rate))
    far = MemoryWire(lamps)
    server, wire = PinServer(SimPins(Pins()), ends[0], far), LinkedWire(LinkedPins(ends[1], Pins()))

    def fails():
        try:
            wire.write(b"")
        except DeviceFault:
            return True

    try:
        frames = [random.Random(size).randbytes(size) for size in (1, 5000, 31)]
        wire.open(3_000_000)
        for frame in frames:
            wire.write(frame)
        assert soon(lambda: heard == [(frame, 3_000_000) for frame in frames])
        far.faults.add("lamp-port-gone")
        assert soon(fails)
        far.faults.clear()
        assert soon(lambda: not fails())
    finally:
        server.close()


def test_a_link_with_nothing_on_it_is_a_fault_and_no_quiet_table(ends, monkeypatch):
    monkeypatch.setattr(pin_link, "PATIENCE", 0.01)
    with pytest.raises(DeviceFault, match="Nothing answers"):
        Panel(LinkedPins(ends[1], Pins()), Pins(), RealClock())
