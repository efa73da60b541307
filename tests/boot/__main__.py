"""Builds a table's system as the manual says, boots it, and checks it: `make boot`.

It checks the sandbox, the watchdog, the kiosk, the backup and the uplink, and that a hand outlasts
a power cut. Its disk, logs and pictures stay in ~/.cache/doorcard-boot, unless make is given
ARGS="--work DIR". MIRROR names another Debian mirror. It has been run only on a 64-bit Arm
computer; another kind needs qemu-user-static.

The system has Debian's kernel and no raspi-config, so step 3 of the install is not tested. The
pins are a mock under the real rpi-lgpio, so compiling lgpio is not tested either. The reader, the
display and its touches are simulated. The processor is emulated, so services are given 15 minutes
to start.
"""

import argparse
import os
import shutil
import sys
import time
from pathlib import Path

from tests.boot import image
from tests.boot.checks import CHECKS
from tests.boot.machine import Machine

PROGRAMS = {
    "debootstrap": "debootstrap",
    "git": "git",
    "mkfs.ext4": "e2fsprogs",
    "qemu-system-aarch64": "qemu-system-arm",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path.home() / ".cache/doorcard-boot"
    parser.add_argument(
        "--work", type=Path, default=default, help="for the disk, logs and pictures"
    )
    work = parser.parse_args().work.absolute() / image.SUITE
    if os.geteuid():
        sys.exit("debootstrap and chroot need root: run `sudo make boot`.")
    if missing := [package for name, package in PROGRAMS.items() if not shutil.which(name)]:
        sys.exit(f"First run: apt-get install {' '.join(missing)}")
    work.mkdir(parents=True, exist_ok=True)
    for old in *work.glob("*.log"), *work.glob("*.png"):
        old.unlink()

    print(f"Building the image. The logs and pictures are in {work}", flush=True)
    with (work / "build.log").open("w") as log:
        pi = Machine(work, *image.build(work, log))
    try:
        pi.switch_on()
        for check in CHECKS:
            began = time.monotonic()
            remark = check(pi)
            name = check.__name__.replace("_", " ") + (f": {remark}" if remark else "")
            print(f"ok {time.monotonic() - began:4.0f} s  {name}", flush=True)
    finally:
        pi.pull_the_plug()
    print(f"{len(CHECKS)} passed, 0 failed")


if __name__ == "__main__":
    main()
