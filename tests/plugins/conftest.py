import sys
from pathlib import Path

import pytest

from firmware_bridge.plugins import installed


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay a package out as pip would, for this process and for those that it starts."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))

    def install(package, groups, **modules):
        info = site / f"{package.replace('-', '_')}-2.5.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 2.5\n")
        lines = []
        for group, points in groups.items():
            lines += [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
        (info / "entry_points.txt").write_text("\n".join(lines))
        for name, text in modules.items():
            (site / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(site)  # which also drops what importlib has cached of it
        installed.cache_clear()

    yield install
    installed.cache_clear()
    for path in site.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.fixture
def moody(install):
    """A reader and lamps of that name, which work until they are told to do something else."""
    groups = {
        "doorcard.readers": {"moody": "moody:READER"},
        "doorcard.lamps": {"moody": "moody:LAMPS"},
    }
    install("doorcard-moody", groups, moody=Path(__file__).with_name("moody.py").read_text())
    import moody

    yield moody
    moody.FREED.set()
