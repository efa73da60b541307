"""`doorcard run` itself, with plug-ins, a stand-in for RPi.GPIO, and a socket for its watchdog."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import closing
from urllib.request import urlopen

from controller.journal.store import Journal
from controller.settings.staff import Staff
from controller.table.facts import TableStarted
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.wire import PortServer

RUN = """
import atexit, sys, types
gpio = sys.modules["RPi.GPIO"] = types.ModuleType("RPi.GPIO")
gpio.__getattr__ = lambda name: lambda *args, **kwargs: 1
atexit.register(lambda: print(*sys.modules))
from controller.cli import main
main()
"""
SETTINGS = """
stakes = {{chip = 1, ante = 1, small_bet = 4, big_bet = 8}}
shoe = {{kind = "moody", port = "{}"}}
lamps.kind = "moody"
screen.port = 0
"""
BYSTANDER = {f"doorcard.{group}": {"other": "other:X"} for group in ("readers", "lamps", "faults")}


def test_it_loads_and_journals_what_it_names_and_outlasts_their_failures(moody, install, tmp_path):
    install("doorcard-other", BYSTANDER, other="")
    data = tmp_path / "data"
    data.mkdir(0o700)
    (data / "table.toml").write_text(SETTINGS.format(tmp_path / "port"))
    Staff(data, cost=2).add("Floor", "floor", "9137")
    with (
        closing(PortServer(SimPn532(lambda at: ()), link=tmp_path / "port")),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as watchdog,
    ):
        watchdog.bind(str(tmp_path / "notify"))
        watchdog.settimeout(30)
        table = subprocess.Popen(
            [sys.executable, "-c", RUN, "run", "--verbose", "--data", data],
            env=os.environ | {"NOTIFY_SOCKET": str(tmp_path / "notify")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        try:
            url = re.search(r"http\S+", table.stdout.readline())[0].rstrip("/")

            def fed_until(troubles):
                end = time.monotonic() + 60
                while time.monotonic() < end:
                    assert watchdog.recv(64) in (b"READY=1", b"WATCHDOG=1")
                    faults = json.load(urlopen(f"{url}/view"))["faults"]
                    if {fault["device"]: fault["trouble"] for fault in faults} == troubles:
                        return True
                return False

            moody.tell("reader.look", "raises")
            moody.tell("lamps.show", "blocks")
            assert fed_until({"reader": "driver", "lamps": "driver"})
            moody.tell("reader.look", None)
            moody.tell("lamps.show", None)
            assert fed_until({})
        finally:
            table.terminate()
            output = table.communicate(timeout=60)[0]

    assert table.returncode == 0
    assert "raised KeyError in" in output and moody.SECRET not in output
    loaded = set(output.splitlines()[-1].split())
    assert "moody" in loaded and not {"other", "hw_sim", "pytest", "vcd"} & loaded
    assert not {"firmware_bridge.readers.cr95hf", "firmware_bridge.lamps.ws2812", "usb"} & loaded
    with Journal(data) as journal:
        facts = journal.resume()
    [start] = [fact for fact in facts if isinstance(fact, TableStarted)]
    for noun in "reader", "lamp driver":
        assert f'the {noun} "moody" (doorcard-moody 2.5)' in start.devices
