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

from firmware_bridge.errors import DoorcardError
from hw_sim.benchmarks.measure import Measure

PROGRESS_EVERY = 30  # seconds


class PartFailed(DoorcardError):
    """A part of the benchmark crashed, or took too long."""


def measure_part(
    part: str, scale: float, limit: float, tell: Callable[[str], None], hands: Sequence[str] = ()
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


def _measures(part: str, scale: float, hands: Sequence[str]) -> Iterator[Measure]:
    """Run one part. Each imports only what it needs, since some measure their own memory."""
    match part:
        case "pace":
            from hw_sim.benchmarks.growth import pace_measures

            yield from pace_measures(scale)
        case "settling":
            from hw_sim.benchmarks import settling

            yield from settling.measures(scale)
        case "latency":
            from hw_sim.benchmarks import latency

            yield from latency.measures(scale)
        case "presses":
            from hw_sim.benchmarks import presses

            yield from presses.measures(scale, hands)
        case "start":
            from hw_sim.benchmarks.growth import start_measures

            yield from start_measures(scale)
        case "office":
            from hw_sim.benchmarks import office

            yield from office.measures(scale)
        case "history":
            from hw_sim.benchmarks import history

            yield from history.measures(scale)
        case "uplink":
            from hw_sim.benchmarks import uplink

            yield from uplink.measures(scale)
        case "camera":
            from hw_sim.benchmarks.camera import FRAMES, speed_ratios

            for view, ratio in speed_ratios(max(4, round(FRAMES * scale))).items():
                name = f"camera, {view} view, one core"
                yield Measure(name, 60 * ratio, 60, "frames/s", "the camera", 2, at_least=True)


if __name__ == "__main__":
    try:
        for measure in _measures(sys.argv[1], float(sys.argv[2]), sys.argv[3:]):
            print(json.dumps(measure))
    except DoorcardError as error:
        sys.exit(str(error))
