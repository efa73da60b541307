"""A disk with Debian on it, taken through steps 1 to 4 of the manual in a chroot."""

import hashlib
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from tests.boot import manual

SUITE = "trixie"  # as Raspberry Pi OS is
BASE = "ca-certificates,dbus,e2fsprogs,kmod,libpam-systemd,procps,sudo,systemd-sysv,udev"
COPY = "/opt/copy"  # of the project, in the image
GUEST = f"{COPY}/tests/boot/guest"


def build(work, log):
    """Returns the disk, the kernel and the initial file system."""
    root, disk = work / "root", work / "disk.img"

    def run(*command):
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    shutil.rmtree(root, ignore_errors=True)
    run("cp", "-a", _system(work, run), root)
    _copy_project(root)
    _mock_lgpio(root)
    for command in manual.step(3) + manual.step(4):
        run(*_inside(root, command.replace("/path/to/doorcard", COPY)))
    for script in "room.sh", "harness.sh":
        run(*_inside(root, f"sh {GUEST}/{script}"))
    (root / "etc/hosts").write_text("127.0.0.1 localhost table\n")
    (root / "etc/resolv.conf").write_text("")
    disk.unlink(missing_ok=True)
    run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", "-d", root, disk, "4G")
    return disk, root / "vmlinuz", root / "initrd.img"


def _system(work, run):
    """Steps 1 and 2, which take the longest. They are kept until their commands change."""
    first_step = (Path(__file__).parent / "guest/raspberry-pi-os.sh").read_text()
    commands = [first_step, *manual.step(2)]
    system = work / f"system-{hashlib.sha256(repr([SUITE, BASE, commands]).encode()).hexdigest()}"
    if not system.exists():
        draft = work / "system-draft"
        for old in work.glob("system-*"):
            shutil.rmtree(old)
        mirror = os.environ.get("MIRROR", "").split()
        options = "--arch=arm64", "--variant=minbase", f"--include={BASE}"
        run("unshare", "--mount", "debootstrap", *options, SUITE, draft, *mirror)
        # While it installs, it finds and trusts the same servers as this computer does.
        for name in "etc/hosts", "etc/resolv.conf", "etc/ssl/certs/ca-certificates.crt":
            shutil.copy(Path("/", name), draft / name)
        for command in commands:
            run(*_inside(draft, command))
        draft.rename(system)
    return system


def _inside(root, command):
    """Its mounts and its processes end with it."""
    apart = "unshare", "--mount", "--pid", "--fork", "--uts", f"--mount-proc={root}/proc"
    path = "PATH=/usr/local/bin:/usr/sbin:/usr/bin"
    script = f"hostname localhost\n{command}"
    return *apart, "chroot", root, "/usr/bin/env", "-i", path, "LANG=C.UTF-8", "sh", "-exc", script


def _copy_project(root):
    listing = "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    for name in subprocess.check_output(listing, cwd=manual.PROJECT, text=True).split("\0"):
        if (manual.PROJECT / name).is_file():
            copy = root / COPY[1:] / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(manual.PROJECT / name, copy)


def _mock_lgpio(root):
    """A wheel that pip takes for the newest lgpio."""
    facts = "lgpio-999.dist-info"
    with zipfile.ZipFile(root / "opt/lgpio-999-py3-none-any.whl", "w") as wheel:
        wheel.write(root / GUEST[1:] / "lgpio.py", "lgpio.py")
        wheel.writestr(f"{facts}/METADATA", "Metadata-Version: 2.1\nName: lgpio\nVersion: 999\n")
        wheel.writestr(f"{facts}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{facts}/RECORD", "")
    (root / "etc/pip.conf").write_text(
        "[global]\nfind-links = /opt\ncert = /etc/ssl/certs/ca-certificates.crt\n"
    )
