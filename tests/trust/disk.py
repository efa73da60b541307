"""The test's side of disk.c."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

SECTOR = 512


def build(compiler, folder):
    library = folder / "disk.so"
    source = Path(__file__).with_name("disk.c")
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, source], check=True)
    return library


class Disk:
    def __init__(self, library, folder):
        self.library = library
        self.data, self.safe = folder.resolve() / "data", folder.resolve() / "safe"
        self.data.mkdir(parents=True)
        self.safe.mkdir()

    @property
    def environment(self):
        places = {"LD_PRELOAD": self.library, "DISK_DATA": self.data, "DISK_SAFE": self.safe}
        return os.environ | {name: str(path) for name, path in places.items()}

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
