"""`doorcard init` and `doorcard deploy-files`: set a table up."""

import os
import shlex
from pathlib import Path

from controller.cli.common import DEFAULT_DATA, SOAK_MARK, Data
from controller.settings.shipped import SHIPPED_FILES, SHIPPED_SETTINGS
from firmware_bridge.errors import BadInput

STEPS = {
    "selftest": "test the devices",
    "staff add NAME --role floor": "add the first floor person, who chooses a PIN",
    "deck enrol": "learn a deck of RFID cards",
    "run": "open the table",
}


def init(data: Data = DEFAULT_DATA) -> None:
    """Set up a table: a private data folder, and table.toml in it. Nothing is overwritten."""
    from firmware_bridge.files import replacing

    if data.exists() and not data.is_dir():
        raise BadInput(f"{data} is a file; name a folder with --data")
    if (data / SOAK_MARK).exists():
        raise BadInput(f"{data} holds a soak's hands and staff; name a new folder with --data")
    data.mkdir(0o700, parents=True, exist_ok=True)
    if data.stat().st_mode & 0o077:
        # Making a shared folder such as /srv private would break whatever else uses it.
        if any(data.iterdir()):
            raise BadInput(
                f"{data} is in use and open to others, and a table's data is private. Name a new "
                f"folder with --data, or close this one: chmod 700 {shlex.quote(str(data))}"
            )
        data.chmod(0o700)

    settings = data / "table.toml"
    if os.path.lexists(settings):
        print(f"Kept {settings} as it is.")
    else:
        with replacing(settings) as draft:
            draft.write_bytes(SHIPPED_SETTINGS.read_bytes())
        print(f"Wrote {settings}.")

    usual = Path(os.environ.get("DOORCARD_DATA", DEFAULT_DATA))
    flag = "" if data == usual else f" --data {shlex.quote(str(data))}"
    print("\nSet the stakes and the kind of shoe in that file. Then:")
    for command, purpose in STEPS.items():
        print(f"\n  # {purpose}\n  doorcard {command}{flag}")


def deploy_files() -> None:
    """Print the folder that holds the systemd, udev and kiosk files, and their install.sh."""
    print(SHIPPED_FILES / "deploy")
