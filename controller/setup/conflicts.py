"""What on a Linux system may keep a table from its readers, and how to put that right."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from controller.settings.table import Settings
from firmware_bridge.files import text_of
from firmware_bridge.readers.kinds import READER_KINDS, ReaderSettings
from firmware_bridge.spots import spot_name

ROOT = Path("/")


def conflicts(reader: ReaderSettings) -> Iterator[str]:
    """A remedy for each program or system setting that would take the reader from us."""
    if reader.kind == "camera":
        return
    kind = READER_KINDS.load(reader.kind).kind
    if kind.serial:
        port = (ROOT / reader.port.lstrip("/")).resolve().name
        getty = ROOT / f"run/systemd/units/invocation:serial-getty@{port}.service"
        if port in text_of(ROOT / "sys/class/tty/console/active").split() or getty.is_symlink():
            yield (
                f"The serial console is on {reader.port}. Turn it off with "
                "`sudo raspi-config nonint do_serial_cons 1`, and reboot."
            )
        # On a Pi 4 this UART belongs to Bluetooth by default, and the pins get ttyS0.
        if port == "ttyAMA0" and (ROOT / "dev/serial0").resolve().name == "ttyS0":
            yield (
                f"{reader.port} leads to Bluetooth, not to the pins. Add the line "
                "dtoverlay=disable-bt to /boot/firmware/config.txt, and reboot."
            )
    yield from kind.conflicts(ROOT)


def seat_reader_conflicts(settings: Settings) -> Iterator[str]:
    """The same for the seat readers, and for a port whose name could pass to another adapter."""
    readers = {spot_name(spot): each for spot, each in settings.seat_readers.items()}
    remedies = dict.fromkeys(remedy for each in readers.values() for remedy in conflicts(each))
    yield from (remedy for remedy in remedies if remedy not in conflicts(settings.shoe))
    unsteady = [
        name
        for name, port in _serial_ports({"the shoe": settings.shoe} | readers).items()
        if readers and re.fullmatch(r"/dev/tty(USB|ACM)\d+", port)
    ]
    if unsteady:
        yield (
            f"USB adapters can swap their numbers at any boot. For {', '.join(unsteady)}, write "
            "the port's name in /dev/serial/by-path/."
        )


def absent_ports(settings: Settings) -> Iterator[str]:
    readers = {spot_name(spot): each for spot, each in settings.seat_readers.items()}
    for name, port in _serial_ports(readers).items():
        if not os.path.exists(port):  # noqa: PTH110 (Path's raises for a name that is too long)
            yield (
                f"The reader of {name} is missing: there is no {port}. Check its cable and hub, or "
                "run `doorcard seat-readers learn`. The table plays on without it."
            )


def _serial_ports(readers: dict[str, ReaderSettings]) -> dict[str, str]:
    return {
        name: each.port
        for name, each in readers.items()
        if each.kind != "camera" and READER_KINDS.load(each.kind).kind.serial
    }
