import json
import subprocess
import sys
from pathlib import Path

import pytest

from hw_sim.benchmarks import latency, parts
from hw_sim.devices.shoe import SimShoe


def test_every_benchmark_runs_and_gives_a_ratio():
    """What the ratios come to is for a quiet machine to say, and not for a test."""
    command = [
        sys.executable,
        "-c",
        "from hw_sim.cli import main; main()",
        "bench",
        "--quick",
        "--json",
    ]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert len({row["name"] for row in rows}) == 15, result.stderr
    assert all(row["ratio"] == row["ours"] / row["peer"] > 0 for row in rows)
    assert result.returncode == (not all(row["met"] for row in rows))
    assert "[3/6] latency: timing" in result.stderr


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


def test_a_draw_that_never_reaches_the_page_is_counted_as_slow(monkeypatch):
    pulls = iter([lambda shoe: shoe.cards.pop(0)])  # neither the beam nor the reader sees it
    pull = SimShoe.pull
    monkeypatch.setattr(SimShoe, "pull", lambda shoe: next(pulls, pull)(shoe))
    draws, _, _ = latency.time_the_page(2)
    assert draws[0] >= 1000 * latency.PATIENCE
    assert len(draws) >= 2
