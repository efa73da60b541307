"""The test's side of disk.c."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

SECTOR = 512


def on_test_disk(main):
    """Run this module's `main(disk)` with disk.c loaded, which takes a new process."""
    if "DISK_SAFE" in os.environ:
        sys.exit(main(Disk(Path(os.environ["DISK_SAFE"]))))
    with tempfile.TemporaryDirectory() as folder:
        library, safe = Path(folder, "disk.so"), Path(folder, "safe").resolve()
        source = Path(__file__).with_name("disk.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        environment = os.environ | {"LD_PRELOAD": str(library), "DISK_SAFE": str(safe)}
        sys.exit(subprocess.run([sys.executable, *sys.orig_argv[1:]], env=environment).returncode)


class Disk:
    def __init__(self, safe):
        self.safe, self.data = safe, safe.with_name("data")
        self.safe.mkdir()
        self.data.mkdir()

    def plug_in(self):
        """For this process, and those that it starts."""
        os.environ["DISK_DATA"] = str(self.data)

    @contextmanager
    def being(self, state):
        (self.safe / state).touch()
        yield
        (self.safe / state).unlink()

    def settle(self):
        """From now on, only what is synced is safe. What is there already is."""
        for kept in self.safe.iterdir():
            kept.unlink()
        names = ""
        for path in filter(Path.is_file, self.data.iterdir()):
            inode = path.stat().st_ino
            (self.safe / str(inode)).write_bytes(path.read_bytes())
            (self.safe / f"{inode}.pin").hardlink_to(path)
            names += f"{inode} {path.name}\n"
        (self.safe / "names").write_text(names)
        (self.safe / "forgetful").touch()

    def lose_power(self, chance):
        """Each sector written since its file's last sync may have reached the disk, or not."""
        odds = chance.choice([0, 0, 0.5, 0.9])
        for path in filter(Path.is_file, self.data.iterdir()):
            path.unlink()
        for line in (self.safe / "names").read_text().splitlines():
            inode, name = line.split(" ", 1)
            synced = self.safe / inode
            spared = bytearray(synced.read_bytes() if synced.exists() else b"")
            latest = (self.safe / f"{inode}.pin").read_bytes()
            for at in range(0, len(latest), SECTOR):
                sector = latest[at : at + SECTOR]
                if sector != spared[at : at + SECTOR] and chance.random() < odds:
                    spared.extend(bytes(max(0, at - len(spared))))
                    spared[at : at + len(sector)] = sector
            (self.data / name).touch(0o600)
            (self.data / name).write_bytes(spared)
        self.settle()
