"""Each part of the benchmark runs in a process of its own, which is stopped if it overruns."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pkgutil import resolve_name
from typing import NamedTuple

from firmware_bridge.errors import DoorcardError
from hw_sim.benchmarks.measure import Measure

PROGRESS_EVERY = 30  # seconds


class Part(NamedTuple):
    function: str  # imported only in the part's own process, since some parts measure their memory
    doing: str
    needs: str = ""  # a module that is not installed by default


PARTS = {
    "pace": Part("growth:pace_measures", "playing a long shift, to see whether it slows or grows"),
    "settling": Part("settling:measures", "checking hands, against PokerKit", "pokerkit"),
    "latency": Part("latency:measures", "timing draws and key presses in real time", "nfc"),
    "seat-readers": Part("seat_readers:measures", "timing a table with nine seat readers"),
    "start": Part("growth:startup_measures", "starting a table on a long journal, and querying it"),
    "camera": Part("parts:camera_measures", "reading frames"),
    "presses": Part("presses:measures", "keying hands with the fewest taps", "pokerkit"),
    "office": Part("office:measures", "following a room from the office page", "psycopg"),
    "history": Part("history:measures", "querying a room that has many days' hands", "psycopg"),
    "uplink": Part("uplink:measures", "timing the screen with a room up, and down", "psycopg"),
}


class PartFailed(DoorcardError):
    """A part of the benchmark crashed, or took too long."""


def measure_part(
    part: str, scale: float, limit: float, tell: Callable[[str], None], hands: Sequence[str]
) -> list[Measure]:
    """Run one part for at most `limit` seconds, calling `tell` now and then while it runs."""
    command = [sys.executable, "-m", __name__, part, str(scale), *hands]
    output = output_within(command, limit, tell)
    return [Measure(*json.loads(line)) for line in output.splitlines()]


def output_within(command: Sequence[str], limit: float, tell: Callable[[str], None]) -> str:
    """Run a command and return its output, leaving no process or scratch file however it ends."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"TMPDIR": scratch},
            process_group=0,
        ) as process,
    ):
        try:
            return _wait_for(process, limit, tell)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _wait_for(process: "subprocess.Popen[str]", limit: float, tell: Callable[[str], None]) -> str:
    began = time.monotonic()
    while (left := began + limit - time.monotonic()) > 0:
        try:
            output, _ = process.communicate(timeout=min(left, PROGRESS_EVERY))
        except subprocess.TimeoutExpired:
            tell(f"still running after {time.monotonic() - began:.0f} s")
            continue
        if process.returncode:
            raise PartFailed(f"it ended with status {process.returncode}")
        return output
    raise PartFailed(f"it was stopped after {limit:,.0f} s")


def camera_measures(scale: float) -> Iterator[Measure]:
    from hw_sim.benchmarks.camera import FRAMES, speed_ratios

    for view, ratio in speed_ratios(max(4, round(FRAMES * scale))).items():
        name = f"camera, {view} view, one core"
        yield Measure(name, 60 * ratio, 60, "frames/s", "the camera", 2, at_least=True)


def _print_measures(part: str, scale: str, *hands: str) -> None:
    measures = resolve_name(f"hw_sim.benchmarks.{PARTS[part].function}")
    for measure in measures(float(scale), hands) if part == "presses" else measures(float(scale)):
        print(json.dumps(measure))


if __name__ == "__main__":
    try:
        _print_measures(*sys.argv[1:])
    except DoorcardError as error:
        sys.exit(str(error))
