"""A traced table in this process, and sigrok's reading of its files."""

import re
import shlex
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from hw_sim.kit.settings import checked, merged
from hw_sim.kit.station import Simulation
from hw_sim.kit.table import Table
from hw_sim.trace import page
from hw_sim.trace.trace import Trace

MANUAL = Path(__file__).parents[3] / "docs/traces.md"


@contextmanager
def traced(folder, trace=True, seed=0, **sections):
    """On leaving, the trace's files are in `folder`."""
    trace = Trace() if trace else None
    (folder / "data").mkdir(parents=True)
    with closing(
        Simulation(checked(merged(sections), ""), folder / "data", seed, trace)
    ) as station:
        table = Table(station, seed)
        table.station = station
        yield table
        if trace:
            trace.stop()
            page.write(folder, trace, page.Heading("test", {}))


def sigrok(program, folder, decoder, *changes):
    """Run the manual's command for this decoder, with each (old, new) replaced in it."""
    [command] = re.findall(rf"(?m)^sigrok-cli .* -P {decoder}:.*", MANUAL.read_text("utf-8"))
    for old, new in changes:
        assert old in command
        command = command.replace(old, new)
    words = [program("sigrok-cli"), *shlex.split(command)[1:]]
    ended = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True)
    assert ended.stderr == ""
    return ended.stdout.splitlines()


def values(lines):
    return [line.partition(": ")[2] for line in lines]
