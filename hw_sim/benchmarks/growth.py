"""Whether a table's start, reports, pace or memory get worse as it plays more hands."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

from controller.display.server import Screen
from controller.journal.audit import snapshot
from controller.journal.entries import ORIGIN, Entry, Row, chained, entry
from controller.journal.file import FILE, write_file
from controller.table import facts
from controller.table.facts import Fact
from hw_sim.benchmarks.measure import Measure
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak

SAMPLE = 100  # hands that are played, and then repeated to fill a journal
APART = 8 * 3_600_000  # milliseconds from one repeat to the next

_Sample = list[tuple[Row, list[Fact]]]


def startup_measures(scale: float) -> Iterator[Measure]:
    hands = round(100_000 * scale)
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full")
        sample = fill(full, hands)
        from hw_sim.benchmarks import days  # imported late, to keep it out of the measured process

        (tenth := Path(folder, "tenth")).mkdir()
        _repeat(sample, tenth, hands // 10)
        # A day is three repeats of the sample. A scaled-down journal is too short to hold one.
        day = 3 * APART if scale == 1 else APART // 24
        yield from days.measures(tenth, full, day, scale)
        starts = []
        for number in range(7 if scale == 1 else 1):  # in turn, so that a busy moment falls on both
            starts.append((_time_to_ready(full), _time_to_ready(Path(folder, str(number)))))
        with_hands, empty = map(median, zip(*starts, strict=True))
        yield Measure(
            f"start to ready, {hands:,} hands", with_hands, empty, "s", "an empty journal", 1.5
        )
        with _running(full) as pid:
            time.sleep(1)
            before, began = _cpu_seconds(pid), time.perf_counter()
            time.sleep(max(1, 20 * scale))
            share = (_cpu_seconds(pid) - before) / (time.perf_counter() - began)
            yield Measure("a running table's memory", _megabytes(pid), 100, "MB", "the limit", 1)
            yield Measure("an idle table's share of a core", 100 * share, 10, "%", "the limit", 1)


def pace_measures(scale: float) -> Iterator[Measure]:
    """Time the same seeded hands early and late in a table's life, as hands vary in length."""
    few, many = round(1_000 * scale), round(10_000 * scale)
    with Rig() as rig:
        played = 0
        ages = []
        for age in few, many:
            _play(rig, seed=age, hands=age - few // 2 - played)
            began, cpu, simulated = time.perf_counter(), time.process_time(), rig.clock.now()
            _play(rig, seed=0, hands=few // 2)
            each = 1000 * (time.process_time() - cpu) / (few // 2)
            ages.append((each, _megabytes(os.getpid())))
            real, simulated = time.perf_counter() - began, rig.clock.now() - simulated
            played = age
    (young_pace, young_size), (pace, size) = ages
    yield Measure(f"time a hand at {many:,} hands", pace, young_pace, "ms", f"at {few:,}", 1.1)
    yield Measure(f"memory at {many:,} hands", size, young_size, "MB", f"at {few:,}", 1.1)
    yield Measure("simulated time in a soak", simulated, real, "s", "real time", 500, at_least=True)


def _play(rig: Rig, seed: int, hands: int) -> None:
    """Play hands and then empty the table, with no restart that could hide a leak."""
    soak = Soak(rig, seed, "none")
    for _ in range(hands):
        soak.play_hand()
    for seat in list(soak.dealer.felt.stacks):
        soak.dealer.seating.leave(seat)


def fill(data: Path, hands: int) -> _Sample:
    with Rig(data=data) as rig:
        Soak(rig, 0, "none").run(SAMPLE)
    with snapshot(data) as reader:
        # Only the entries that carry a hand's number are decoded, to be renumbered.
        sample = [(row, reader.facts(row) if row.hand else []) for row in reader.rows()]
    _repeat(sample, data, hands)
    return sample


def _repeat(sample: _Sample, data: Path, hands: int) -> None:
    def repeated() -> Iterator[Row]:
        last, repeats = ORIGIN, max(1, math.ceil(hands / SAMPLE))
        for repeat in range(repeats):
            later = (repeat - repeats) * APART
            for row, numbered in sample:
                new = Entry(row.kind, row.hand, row.body, row.hidden)
                if numbered:
                    new = entry([_moved(fact, repeat * SAMPLE, later) for fact in numbered])
                [last] = chained(last, row.at + later, [new])
                yield last

    for part in data.glob(f"{FILE}*"):
        part.unlink()
    write_file(data / FILE, repeated(), sync=False)


def _moved(fact: Fact, hands: int, later: int) -> Fact:
    match fact:
        case facts.HandBegan(hand, at):
            return replace(fact, hand=hand + hands, at=at + later)
        case facts.HandEnded(record):
            number, began = record.number + hands, record.began + later
            return facts.HandEnded(replace(record, number=number, began=began))
        case facts.Checkpoint(shift):
            return facts.Checkpoint(replace(shift, hands=shift.hands + hands))
    return fact


@contextmanager
def _running(data: Path) -> Iterator[int]:
    command = [sys.executable, "-m", __name__, str(data)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        if not process.stdout.readline():
            raise RuntimeError("the table did not start")
        yield process.pid


def _time_to_ready(data: Path) -> float:
    began = time.perf_counter()
    with _running(data):
        return time.perf_counter() - began


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


if __name__ == "__main__":
    # A whole table, simulated reader included, until its standard input closes.
    with Rig(data=Path(sys.argv[1]), realtime=True, sync=True) as table, Screen(table, 0):
        print("ready", flush=True)
        sys.stdin.read()
