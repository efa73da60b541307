import json
import subprocess
import sys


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
    assert len({row["name"] for row in rows}) == 12, result.stderr
    assert all(row["ratio"] == row["ours"] / row["peer"] > 0 for row in rows)
    assert result.returncode == (not all(row["met"] for row in rows))
