"""Runs a simulated room's tables in several processes, since a Python process uses one core.

Each process, or pit, reads its plans from one line of input, and prints "ready" once its tables
have reached the present. It then prints each change at a table, until its input closes.
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from controller.room import feed
from controller.room.uplink import Uplink
from controller.table.dealer_view import DealerView
from firmware_bridge.errors import DoorcardError
from hw_sim.room.games import spreads
from hw_sim.room.table import TROUBLES, Closed, PacedRig, Shift, name_of


class Plan(NamedTuple):
    number: int
    url: str  # the database's address, with this table's role
    ago: float = 0.0  # seconds of history
    lull: float = 0.0  # seconds between the hands of that history
    troubles: Mapping[str, float] = TROUBLES
    sync: bool = False


class Change(NamedTuple):
    """A change at a table, which the office page should now show."""

    table: str
    wrote: float  # when the table began to write it, by time.monotonic
    what: str  # "hand" or "call"
    value: int | None  # the hand in play, or whether the floor is called


@contextmanager
def tables_playing(
    plans: Sequence[Plan], processes: int, changed: Callable[[Change], None] = lambda _: None
) -> Iterator[None]:
    """Run the tables during a `with` block, which begins once all have reached the present."""
    with ExitStack() as stack:
        pits = []
        for first in range(min(processes, len(plans))):
            # A pit has its own session, so Ctrl-C reaches it only as the end of its input.
            pit = subprocess.Popen(
                [sys.executable, "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
            assert pit.stdin and pit.stdout
            stack.callback(pit.wait)
            stack.callback(pit.stdin.close)
            print(json.dumps(plans[first::processes]), file=pit.stdin, flush=True)
            pits.append(pit.stdout)
        for output in pits:
            if not output.readline():
                raise DoorcardError("The simulated tables could not start.")
            threading.Thread(target=_pass_on, args=(output, changed), daemon=True).start()
        yield


def _pass_on(output: Iterator[str], changed: Callable[[Change], None]) -> None:
    for line in output:
        changed(Change(*json.loads(line)))


class _Pit:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._closing, self._ready = threading.Event(), threading.Event()
        self._print_lock = threading.Lock()

    def run(self, plans: list[Plan]) -> None:
        threading.Thread(target=self._close_with_input, daemon=True).start()
        games, threads, rigs = spreads(), [], []
        for plan in plans:
            data = self._folder / str(plan.number)
            data.mkdir()
            spread = games[(plan.number - 1) % len(games)]
            rig = PacedRig(plan.number, spread, data, plan.ago, self._closing, sync=plan.sync)
            rig.watch(self._change_printer(name_of(plan.number), rig))
            uplink = Uplink(plan.url, feed.beside(data, rig.look))
            for work in partial(uplink.run, self._closing), partial(self._deal, plan, rig):
                threads.append(threading.Thread(target=work, daemon=True))
                threads[-1].start()
            rigs.append(rig)
        for rig in rigs:
            rig.caught_up.wait()
        if not self._closing.is_set():
            self._say("ready")
            self._ready.set()
        for thread in threads:
            thread.join()

    def _close_with_input(self) -> None:
        sys.stdin.read()
        self._closing.set()

    def _deal(self, plan: Plan, rig: PacedRig) -> None:
        try:
            with suppress(Closed), rig:
                shift = Shift(rig, plan.number, plan.troubles)
                while True:
                    rig.wait(0 if rig.caught_up.is_set() else plan.lull)
                    shift.play_hand()
        finally:
            rig.caught_up.set()  # so that nobody waits for a table that has failed

    def _change_printer(self, table: str, rig: PacedRig) -> Callable[[DealerView], None]:
        printed: dict[str, int | None] = {}

        def shown(view: DealerView) -> None:
            now = {"hand": view.hand if view.street else None, "call": view.step.kind == "floor"}
            for what, value in now.items():
                if value != printed.get(what) and self._ready.is_set():
                    self._say(Change(table, rig.wrote, what, value))
            printed.update(now)

        return shown

    def _say(self, news: object) -> None:
        with self._print_lock, suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())


if __name__ == "__main__":
    logging.getLogger("doorcard").setLevel(logging.CRITICAL)  # the office page shows uplink errors
    with tempfile.TemporaryDirectory(prefix="doorcard-tables-") as scratch:
        _Pit(Path(scratch)).run([Plan(*plan) for plan in json.loads(input())])
