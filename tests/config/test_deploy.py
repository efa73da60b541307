import json
import os
import re
import runpy
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from controller.cli import app
from controller.journal import backup_status
from firmware_bridge.readers.pipe import PRODUCT, VENDOR
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture


@pytest.fixture(scope="module")
def deploy():
    return Path(CliRunner().invoke(app, ["deploy-files"]).output.strip())


@pytest.fixture(scope="module")
def root(deploy, tmp_path_factory):
    """An empty system, after install.sh."""
    root = tmp_path_factory.mktemp("root")
    subprocess.run(["sh", deploy / "install.sh"], env=os.environ | {"DESTDIR": root}, check=True)
    return root


def service(deploy, name):
    unit = ConfigParser(strict=False, interpolation=None)
    unit.read(deploy / name)
    return unit["Service"]


def test_every_file_is_installed(deploy, root):
    installed = {file.read_bytes() for file in root.rglob("*") if file.is_file()}
    assert installed == {f.read_bytes() for f in deploy.glob("*.*") if f.name != "install.sh"}
    assert os.access(root / "usr/local/bin/doorcard", os.X_OK)


UNITS = (
    "doorcard.service",
    "doorcard-kiosk.service",
    "doorcard-backup.service",
    "doorcard-uplink.service",
    "doorcard-feed.socket",
    "doorcard-feed@.service",
)


@pytest.mark.parametrize("name", [*UNITS, "doorcard-backup.timer", "doorcard-backup.path"])
def test_systemd_accepts_the_unit(deploy, program, tmp_path, name):
    # It insists that the programs exist, so their paths alone are changed.
    for unit in *UNITS, name:
        text = re.sub(r"(?m)^(Exec\w+=-?)/\S+", rf"\1{sys.executable}", (deploy / unit).read_text())
        (tmp_path / unit).write_text(text)
    verify = [program("systemd-analyze"), "verify", tmp_path / name]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert name not in done.stderr  # a misspelt key is only a warning


@pytest.mark.parametrize("name", ["doorcard", "doorcard-uplink", "doorcard-feed@"])
def test_the_service_is_confined(deploy, program, name):
    security = [program("systemd-analyze"), "security", "--offline=true", "--threshold=20"]
    assert not subprocess.run(
        [*security, deploy / f"{name}.service"], capture_output=True
    ).returncode


def test_only_the_uplink_has_the_network_and_only_the_tables_user_has_the_data(deploy):
    table, feed, uplink = (
        service(deploy, f"doorcard{name}.service") for name in ("", "-feed@", "-uplink")
    )
    for unit in table, feed:
        assert (unit["IPAddressDeny"], unit["IPAddressAllow"]) == ("any", "localhost")
    assert feed["User"] == table["User"] != uplink["User"]
    socket = (deploy / "doorcard-feed.socket").read_text()
    path = uplink["ExecStart"].split()[-1]
    assert f"ListenStream={path}\nSocketUser={uplink['User']}\nSocketMode=0600\n" in socket


def test_the_uplink_is_kept_from_the_pis_own_ports(deploy):
    uplink = service(deploy, "doorcard-uplink.service")
    assert uplink["RestrictNetworkInterfaces"] == "~lo"
    assert (uplink["IPAddressDeny"], uplink["IPAddressAllow"]) == ("localhost", "127.0.0.53")
    assert "AF_UNIX" in uplink["RestrictAddressFamilies"].split()  # for the feed and name lookup


def test_the_nightly_backup_is_enabled_and_its_command_can_be_repeated(deploy, tmp_path):
    unit, script = service(deploy, "doorcard-backup.service"), (deploy / "install.sh").read_text()
    data, copy = unit["ReadWritePaths"].split()
    assert "\nsystemctl enable doorcard-backup.path doorcard-backup.timer\n" in script
    watched = f"PathChanged={data}/{backup_status.WANTED}\n"
    assert watched in (deploy / "doorcard-backup.path").read_text()
    assert f"-o {unit['User']} -g doorcard {data} {copy}\n" in script
    here = {data: fixture(1, tmp_path / "data"), copy: tmp_path / "copy"}
    _, *command = (here.get(word, word) for word in unit["ExecStart"].split())
    assert [doorcard(*command).status for _ in range(2)] == [0, 0]
    assert (tmp_path / "copy" / "staff.json").exists()


def test_the_watchdog_outlasts_a_disk_stall(deploy):
    unit = service(deploy, "doorcard.service")
    assert unit["Type"] == "notify"
    assert "--unattended" in unit["ExecStart"].split()
    assert int(unit["WatchdogSec"]) / 2 > 7  # it is fed at half its period
    assert unit["WorkingDirectory"] == "/run/" + unit["RuntimeDirectory"]


def test_the_users_are_made_and_only_the_tables_has_its_devices(root, program):
    subprocess.run([program("systemd-sysusers"), "--dry-run", f"--root={root}"], check=True)
    lines = [
        line.split() for line in (root / "etc/sysusers.d/doorcard.conf").read_text().splitlines()
    ]
    units = root / "etc/systemd/system"
    assert {service(units, unit.name)["User"] for unit in units.glob("*.service")} == {
        line[1] for line in lines if line[0] == "u"
    }
    assert {line[1] for line in lines if line[0] == "m"} == {"doorcard"}


def test_the_kiosk_and_the_rules_agree_with_the_code(deploy, root):
    sway = Path(f"{root}{service(deploy, 'doorcard-kiosk.service')['ExecStart'].split()[-1]}")
    (script,) = re.findall(r"/\S+\.py", sway.read_text())
    kiosk = runpy.run_path(f"{root}{script}")
    assert kiosk["TABLE_USER"] == service(deploy, "doorcard.service")["User"]
    assert Path(kiosk["NOTICE"].removeprefix("file://")).exists()
    allowed = json.loads((deploy / "chromium-policy.json").read_text())["URLAllowlist"]
    assert allowed == ["127.0.0.1", kiosk["NOTICE"].replace(str(root), "")]
    ids = f'ATTR{{idVendor}}=="{VENDOR:04x}", ATTR{{idProduct}}=="{PRODUCT:04x}"'
    assert ids in (deploy / "udev.rules").read_text()
