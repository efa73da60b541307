import os
import time
import tty

import pytest

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.panel import Lamp, Panel
from firmware_bridge.gpio.pins import Pins
from hw_sim.devices.pins import SimPins
from hw_sim.kit import pin_link
from hw_sim.kit.pin_link import LinkedPins, PinServer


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
    server = PinServer(far, ends[0])
    try:
        linked = LinkedPins(ends[1], pins, board, {pins.beam, pins.buzzer})
        panel = Panel(linked, pins, RealClock())
        panel.show([Lamp.ON if n in (0, 22) else Lamp.OFF for n in range(24)])
        assert soon(lambda: [n for n, lit in enumerate(far.lamps) if lit] == [0, 22])
        panel.sound("alarm")
        assert (board.buzzing, far.buzzing, any(board.lamps)) == (True, False, False)

        far.beam = lambda: True
        far.hold("bet", True)
        board.hold("fold", True)
        assert soon(lambda: not linked.input(pins.bet))
        assert linked.input(pins.fold)
        assert not panel.beam_broken()
        board.beam = lambda: True
        assert panel.beam_broken()

        panel.close()
        assert soon(lambda: not any(far.lamps) and not far.reader_powered)
    finally:
        server.close()


def test_a_link_with_nothing_on_it_is_a_fault_and_no_quiet_table(ends, monkeypatch):
    monkeypatch.setattr(pin_link, "PATIENCE", 0.01)
    with pytest.raises(DeviceFault, match="Nothing answers"):
        Panel(LinkedPins(ends[1], Pins()), Pins(), RealClock())
