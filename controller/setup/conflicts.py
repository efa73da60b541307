"""What else on a Linux system may hold the shoe's reader, and how to be rid of it."""

from collections.abc import Iterator
from pathlib import Path

from controller.settings.form import ShoeSettings
from firmware_bridge.files import text_of
from firmware_bridge.readers.kinds import READER_KINDS

ROOT = Path("/")


def conflicts(shoe: ShoeSettings) -> Iterator[str]:
    """A remedy for each program or system setting that would take the reader from us."""
    if shoe.kind == "camera":
        return
    kind = READER_KINDS.load(shoe.kind).kind
    if kind.serial:
        port = (ROOT / shoe.port.lstrip("/")).resolve().name
        getty = ROOT / f"run/systemd/units/invocation:serial-getty@{port}.service"
        if port in text_of(ROOT / "sys/class/tty/console/active").split() or getty.is_symlink():
            yield (
                f"The serial console is on {shoe.port}. Turn it off with "
                "`sudo raspi-config nonint do_serial_cons 1`, and reboot."
            )
        # On a Pi 4 this UART belongs to Bluetooth by default, and the pins get ttyS0.
        if port == "ttyAMA0" and (ROOT / "dev/serial0").resolve().name == "ttyS0":
            yield (
                f"{shoe.port} leads to Bluetooth, not to the pins. Add the line "
                "dtoverlay=disable-bt to /boot/firmware/config.txt, and reboot."
            )
    yield from kind.conflicts(ROOT)
