import json
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from hw_sim.benchmarks import latency, office, parts
from hw_sim.benchmarks.measure import Measure, p99
from hw_sim.cli.bench import Part
from hw_sim.devices.shoe import SimShoe
from hw_sim.room.pit import Change

OF_A_ROOM = Part.office, Part.history, Part.uplink


def quickly(parts):
    """What the ratios come to is for a quiet machine to say, and not for a test."""
    command = [
        sys.executable,
        "-c",
        "from hw_sim.cli import main; main()",
        "bench",
        "--quick",
        "--json",
        *(f"--only={part}" for part in parts),
    ]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(row["ratio"] == row["ours"] / row["peer"] for row in rows)
    assert result.returncode == (not all(row["met"] for row in rows)), result.stderr
    return {row["name"]: row["ratio"] for row in rows}, result.stderr


@pytest.mark.long
def test_every_benchmark_runs_and_gives_a_ratio():
    ratios, told = quickly(part for part in Part if part not in OF_A_ROOM)
    assert len(ratios) == 26, told
    assert min(ratios.values()) > 0
    assert "[3/7] latency: timing" in told


@pytest.mark.long
@pytest.mark.usefixtures("postgres")
def test_a_room_s_benchmarks_run():
    ratios, told = quickly(OF_A_ROOM)
    assert "a write to the office page, median" in ratios, told
    assert sum("room down" in name for name in ratios) == 4, told
    assert sum("with 960 hands" in name for name in ratios) == 5, told


def test_a_target_is_judged_on_the_ratio_and_p99_sees_the_slowest_hundredth():
    slow = Measure("poll", 3, 2, "ms", "a peer", 1.4)
    assert (slow.ratio, slow.met) == (1.5, False)
    assert slow._replace(at_least=True).met and slow._replace(target=None).met
    assert p99([1] * 98 + [50] * 3) == 50


@pytest.mark.parametrize("part", Part)
def test_each_part_names_its_function(part):
    assert callable(resolve_name(f"hw_sim.benchmarks.{parts.PARTS[part].function}"))


def test_a_change_that_the_office_page_shows_late_or_never_is_counted_as_slow():
    wrote = [(10, 1), (20, None), (30, 2), (30.1, None), (30.2, 2), (40, None)]
    changes = [Change("Table 1", at, "hand", hand) for at, hand in wrote]
    seen = {("Table 1", "hand"): [(9, None), (10.5, 1), (22, 1), (25, None), (31, 2), (32, 2)]}
    assert office.delays(changes, seen, 50) == pytest.approx([500, 5000, 1000, 1900, 1800, 10_000])


def test_a_part_that_hangs_is_stopped_and_leaves_no_scratch_file(tmp_path):
    note = tmp_path / "note"
    hang = ["sh", "-c", 'mktemp > "$0"; sleep 600 & sleep 600', str(note)]
    told = []
    with pytest.raises(parts.PartFailed, match="stopped after 1 s"):
        parts.output_within(hang, 1, told.append)
    assert told[0].startswith("still running")
    assert not Path(note.read_text().strip()).exists()


def test_a_part_that_crashes_is_not_taken_for_one_with_no_rows():
    with pytest.raises(parts.PartFailed, match="status 3"):
        parts.output_within(["sh", "-c", "exit 3"], 60, print)


@pytest.mark.long
def test_a_draw_that_never_reaches_the_page_is_counted_as_slow(monkeypatch):
    pulls = iter([lambda shoe: shoe.cards.pop(0)])  # neither the beam nor the reader sees it
    pull = SimShoe.pull
    monkeypatch.setattr(SimShoe, "pull", lambda shoe: next(pulls, pull)(shoe))
    draws, _, _ = latency.time_the_page(2)
    assert draws[0] >= 1000 * latency.PATIENCE
    assert len(draws) >= 2
