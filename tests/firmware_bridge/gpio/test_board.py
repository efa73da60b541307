import pytest

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio import board
from firmware_bridge.gpio.panel import Pins


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (ModuleNotFoundError("No module named 'RPi'"), "extra .rpi-lgpio."),
        (RuntimeError("Cannot determine SOC peripheral base address"), "not work on a Pi 5"),
        (RuntimeError("No access to /dev/mem.  Try running as root!"), "group gpio"),
        (RuntimeError("something new"), "cannot be set up: something new"),
    ],
)
def test_what_the_library_says_becomes_a_remedy(monkeypatch, error, remedy):
    def fail(name):
        raise error

    monkeypatch.setattr(board, "import_module", fail)
    with pytest.raises(DeviceFault, match=remedy):
        board.open_panel(Pins(), RealClock())
