"""What else on a Linux system may hold the shoe's reader, and how to be rid of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from controller.settings.form import ShoeSettings

ROOT = Path("/")


def conflicts(shoe: ShoeSettings) -> Iterator[str]:
    """A remedy for each one found."""
    if shoe.serial:
        port = (ROOT / shoe.port.lstrip("/")).resolve().name
        getty = ROOT / f"run/systemd/units/invocation:serial-getty@{port}.service"
        if port in _text(ROOT / "sys/class/tty/console/active").split() or getty.is_symlink():
            yield (
                f"The serial console is on {shoe.port}. Turn it off with "
                "`sudo raspi-config nonint do_serial_cons 1`, and reboot."
            )
        # On a Pi 4 this UART is Bluetooth's until told otherwise; the pins then get ttyS0.
        if port == "ttyAMA0" and (ROOT / "dev/serial0").resolve().name == "ttyS0":
            yield (
                f"{shoe.port} leads to Bluetooth, not to the pins. Add the line "
                "dtoverlay=disable-bt to /boot/firmware/config.txt, and reboot."
            )
    elif shoe.kind == "acr122u":
        if any(ROOT.glob("sys/bus/usb/drivers/pn533_usb/*:*")):
            yield (
                "The kernel's pn533_usb holds the reader. Run `sudo modprobe -r pn533_usb`; "
                "install.sh in the folder `doorcard deploy-files` keeps it out for good."
            )
        if any(_text(name).strip() == "pcscd" for name in ROOT.glob("proc/[0-9]*/comm")):
            yield (
                "pcscd is running, and claims card readers. Stop it with "
                "`sudo systemctl mask --now pcscd.socket pcscd.service`."
            )


def _text(path: Path) -> str:
    with suppress(OSError):  # a process may end while we look
        return path.read_text(errors="replace")
    return ""
