"""A traced table in this process, and sigrok's reading of its files."""

import json
import re
import shlex
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from vcd.reader import TokenKind, tokenize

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


def story(folder):
    text = (folder / page.PAGE).read_text("utf-8")
    return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])


def log(folder):
    return story(folder)["log"]


def lows(folder, name):
    """The seconds at which a wire of wires.vcd went low, and for how long."""
    code, now, edges = None, 0, []
    with (folder / "wires.vcd").open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.VAR and token.var.reference == name:
                code = token.var.id_code
            elif token.kind is TokenKind.CHANGE_TIME:
                now = token.time_change / 1e6
            elif token.kind is TokenKind.CHANGE_SCALAR and token.scalar_change.id_code == code:
                edges.append(now)
    return [(down, up - down) for down, up in zip(edges[1::2], edges[2::2], strict=True)]
