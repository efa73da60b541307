"""The dealer's latency with no room, with one that is taking a long history, and with one down.

The three cases take turns at one table, so that a busy moment falls on each. The uplink is the real
command, at its service's low priority. The server gets that priority too, since it would normally
be on another machine.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

from controller.display.server import Screen
from controller.room import admin
from controller.room.database import opened, value
from hw_sim.benchmarks.growth import fill
from hw_sim.benchmarks.latency import deal
from hw_sim.benchmarks.measure import Measure, p99
from hw_sim.benchmarks.office import scratch_server
from hw_sim.postgres import ScratchPostgres
from hw_sim.rig import TERMS, Rig, offer

ROUNDS = 20  # each round deals one hand in each of the three ways
HISTORY = 5000  # hands: more than the uplink can send while one is dealt
DRAWS = 24  # third street, for eight players
WAYS = ("no room", "room catching up", "room down")

_UPLINK = sys.executable, "-c", "from controller.cli import main; main()", "room", "uplink"


def measures(scale: float) -> Iterator[Measure]:
    samples: dict[str, tuple[list[float], list[float]]] = {way: ([], []) for way in WAYS}
    with scratch_server() as server, tempfile.TemporaryDirectory() as folder:
        room, data = server.new_database(), Path(folder)
        admin.init(room)
        fill(data, round(HISTORY * scale))
        terms = replace(TERMS, verify_decks=False)
        with Rig(terms=terms, data=data, realtime=True, sync=True) as rig, Screen(rig, 0) as screen:
            _seat_eight(rig)
            for number in range(max(1, round(ROUNDS * scale))):
                url = admin.add(room, f"Round {number}")  # a new role must send everything
                _lower_priority(server)
                for way in WAYS:
                    with ExitStack() as trial:
                        if way != "no room":
                            trial.enter_context(_uplink(url, data, screen.port))
                            _wait_until_heard(room, f"Round {number}")
                        if way == "room down":
                            server.stop()
                            trial.callback(server.start)
                        _time_a_hand(rig, screen.url, *samples[way])
    for way in WAYS[1:]:
        for what, ours, alone in zip(
            ("draw", "press"), samples[way], samples[WAYS[0]], strict=True
        ):
            yield Measure(
                f"{what} to page, {way}, median", median(ours), median(alone), "ms", WAYS[0], 1.1
            )
            yield Measure(f"{what} to page, {way}, p99", p99(ours), p99(alone), "ms", WAYS[0], 1.5)


def _lower_priority(server: ScratchPostgres) -> None:
    process = (server.folder / "data/postmaster.pid").read_text().split()[0]
    os.setpriority(os.PRIO_PROCESS, int(process), 19)  # its new children inherit this


def _seat_eight(rig: Rig) -> None:
    rig.key("sign_in", language="en")
    for seat in rig.view.seats:
        if seat.state == "empty":
            rig.key("sit", seat=seat.number, amount=1_000_000)


def _time_a_hand(rig: Rig, url: str, draws: list[float], presses: list[float]) -> None:
    new: tuple[list[float], list[float]] = [], []
    asyncio.run(deal(rig, url, DRAWS, *new))
    draws += new[0]
    presses += new[1]
    if offer(rig.view, "void"):  # on a busy machine a draw may be lost
        rig.key("void")


@contextmanager
def _uplink(url: str, data: Path, port: int) -> Iterator[None]:
    command = "nice", "-n", "19", *_UPLINK, "--data", str(data), "--port", str(port)
    environment = os.environ | {"DOORCARD_DATABASE": url}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield
            if process.poll() is not None:
                raise RuntimeError("the uplink ended")
        finally:
            process.kill()


def _wait_until_heard(room: str, table: str) -> None:
    query = "SELECT silent_for FROM tables WHERE table_name = %s AND heard > %s"
    with opened(room) as db:
        since = value(db, "SELECT now()")
        while value(db, query, table, since) is None:
            time.sleep(0.1)
