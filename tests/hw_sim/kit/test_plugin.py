import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[3] / "examples"

FAILING = """
import pytest

def test_fails(table):
    table.seat({1: 100, 2: 100})
    table.start("As")
    table.draw()
    table.press("bet")

@pytest.mark.table(stakes={"anti": 1})
def test_misspelt(table):
    pass
"""


def test_the_examples_pass_and_a_failure_prints_its_timeline_and_seed(run_suite, tmp_path):
    shutil.copy(EXAMPLES / "test_table.py", tmp_path)
    printed = run_suite("--table-seed=7", "--table-shoe=CR95HF", test_failing=FAILING)
    assert "1 failed, 4 passed, 1 error" in printed
    assert "The table refused bet: Not now. Seat 2: down card" in printed
    timeline = printed.partition("Timeline, with --table-seed=7")[2]
    assert timeline.index("press start") < timeline.index("draw As") < timeline.index("press bet")
    assert "pytest.mark.table: stakes.anti is not a setting; did you mean ante?" in printed


def test_a_bad_bench_file_stops_the_run_with_its_remedy(run_suite, tmp_path):
    (tmp_path / "bench.toml").write_text('[devices]\nraeder = "real"')
    printed = run_suite("--bench=bench.toml")
    assert printed.strip().endswith("raeder is not a bench setting; did you mean reader?")
    assert "Traceback" not in printed


def test_loading_the_plugin_loads_nothing_else_of_ours():
    code = "import sys, hw_sim.kit.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name for name in loaded if name.startswith(("hw_sim", "controller", "firmware"))}
    assert ours == {"hw_sim", "hw_sim.kit", "hw_sim.kit.plugin"}
