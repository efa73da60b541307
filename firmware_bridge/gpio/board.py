"""The panel on a real Pi, through whichever package provides RPi.GPIO."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from firmware_bridge.clock import Clock
from firmware_bridge.errors import Device, DeviceFault, Trouble
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.gpio.pins import Gpio, Pins

_NO_PI = "To try a table without the hardware, run `doorcard-sim demo`."
_DENIED = (
    "This user may not use the pins. Add it to the group gpio (`sudo adduser USER gpio`), "
    "and log in again."
)
# Remedies, keyed by a part of the error's text from RPi.GPIO or lgpio.
_REMEDIES: dict[str, tuple[Trouble, str]] = {
    "No module named": (
        "missing",
        "There is no GPIO library. On a Raspberry Pi, install Doorcard with the extra "
        f"[rpi-lgpio]. {_NO_PI}",
    ),
    "only be run on a Raspberry Pi": ("missing", f"This is not a Raspberry Pi. {_NO_PI}"),
    "peripheral base address": (
        "missing",
        "RPi.GPIO does not work on a Pi 5. Uninstall it, then install Doorcard with the extra "
        "[rpi-lgpio].",
    ),
    "can not open gpiochip": ("denied", _DENIED),
    "No access to /dev/mem": ("denied", _DENIED),
    "GPIO busy": (
        "busy",
        "A pin is in use. Stop the table (`sudo systemctl stop doorcard`), or see with `gpioinfo` "
        "what holds the pin, and turn that off or choose another under [pins] in table.toml.",
    ),
}


def open_panel(pins: Pins, clock: Clock) -> Panel:
    with pin_faults("buttons"):
        return Panel(import_gpio(), pins, clock)


@contextmanager
def pin_faults(device: Device) -> Iterator[None]:
    """Turn any error in setting up the pins into a DeviceFault with its remedy."""
    try:
        yield
    except Exception as error:  # lgpio's errors have no narrower base
        for said, (trouble, remedy) in _REMEDIES.items():
            if said in str(error):
                raise DeviceFault(device, trouble, remedy) from None
        raise DeviceFault(device, "missing", f"The pins cannot be set up: {error}") from None


def import_gpio() -> Gpio:
    # On import, lgpio makes a FIFO in the working directory, which we may be unable to write in.
    here = Path.cwd()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            return cast(Gpio, import_module("RPi.GPIO"))
        finally:
            with suppress(PermissionError):  # under sudo we may be unable to enter it again
                os.chdir(here)
