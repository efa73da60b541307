"""The manual's code and the example package, as their readers would use them."""

import ast
import inspect
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from hw_sim.kit.contracts import LampBench, LampContract, ReaderBench, ReaderContract

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"(?s)```python\n# (\w+)\.py\n(.*?)```", PAGE))
GROUPS = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", PAGE)[1])["project"]["entry-points"]
EXAMPLE = ROOT / "examples/line-reader"
SLOW = "whole_deck or dies_in_the_deck or no_fault"  # tests of the contract


def run_pytest(folder, *arguments, **environment):
    command = [sys.executable, "-P", "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    ended = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert ended.returncode == 0 and "skipped" not in ended.stdout, ended.stdout + ended.stderr
    return int(re.search(r"(\d+) passed", ended.stdout)[1])


@pytest.mark.parametrize(
    "chosen", [f"not (({SLOW}) and mouth)", pytest.param("", marks=pytest.mark.long)]
)
def test_the_manual_s_plug_ins_pass_its_tests(install, tmp_path, chosen):
    install("doorcard-acme", GROUPS, **FILES)
    assert run_pytest(tmp_path, "site/test_acme.py", "-k", chosen) > 20


def test_the_example_is_short_and_uses_only_what_the_manual_names():
    sources = [path.read_text() for path in (EXAMPLE / "line_reader").glob("*.py")]
    assert sum(len(source.splitlines()) for source in sources) < 100
    for node in ast.walk(ast.parse("\n".join(sources))):
        if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            assert all(name in PAGE for name in (node.module, *(n.name for n in node.names)))


def test_the_example_passes_the_contract_and_deals_a_hand(install):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    install(project["name"], project["entry-points"])
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(EXAMPLE)])
    assert run_pytest(EXAMPLE, "-k", f"not ({SLOW} or real)", PYTHONPATH=path) > 5


@pytest.mark.long
def test_the_example_installs_passes_the_contract_and_deals_on_a_bench(tmp_path):
    source, site = shutil.copytree(EXAMPLE, tmp_path / "source"), str(tmp_path / "site")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True)
    assert run_pytest(source, PYTHONPATH=site) > 15
    assert run_pytest(source, "--bench", "bench.toml", "-k", "hand", PYTHONPATH=site) == 1


# The contract suites can fail. Each row is a flaw in the manual's code, and the test that finds it.
READER_FLAWS = [
    (" or sum(reply[:-1]) % 256 != reply[-1]", "", "no_fault_makes_up_a_tag"),
    ("self.line.read(0)  #", "#", "an_old_reply"),
    (".hex() for", ".hex().upper() for", "a_tag_is_seen"),
    ("len(reply) - 1, 7)]", "len(reply) - 1, 7)][:1]", "two_tags"),
    ("raise garbled() if reply else mute()", "return []", "a_dead_reader"),
    ("raise garbled() if reply else mute()", "continue", "a_dead_reader"),
    ("raise garbled()\n", "raise type(mute())('reader', 'mute', reply.hex(':'))\n", "no_fault"),
    ("self.line.close()", "pass", "a_closed_reader"),
    ('self.line.write(b"?")', 'self.line.read(0.2), self.line.write(b"?")', "a_whole_deck"),
    ("from typing", "import acme_twins\nfrom typing", "a_live_table_loads"),
]
LAMP_FLAWS = [
    ("for on in lit", "for on in reversed(lit)", "each_pattern"),
    ("open(9600)", "open(19200)", "each_pattern"),
    ("(9600)\n        self.show([False] * 24)", "(9600)", "it_darkens"),
    ("            self.show([False] * 24)", "            pass", "it_opens_and_closes_dark"),
    ("suppress(DeviceFault)", "suppress()", "a_port_that_fails"),
    (
        "lit):\n",
        "lit):\n        if vars(self).get('was') == lit: return\n        self.was = lit\n",
        "showing_again",
    ),
]


def flawed(install, module, old, new):
    assert FILES[module].count(old) == 1
    install("doorcard-acme", GROUPS, **FILES | {module: FILES[module].replace(old, new)})


def run_contract(suite, name, bench):
    [test] = [test for test in dir(suite) if test.startswith(f"test_{name}")]
    test = getattr(type("Suite", (suite,), {"kind": "acme"})(), test)
    given = {"bench": bench, "layout": "pull"}
    with pytest.raises((Exception, pytest.fail.Exception)) as caught:
        test(**{name: given[name] for name in inspect.signature(test).parameters})
    assert not isinstance(caught.value, TypeError | NameError | AttributeError)  # our own slip


@pytest.mark.parametrize(("old", "new", "test"), READER_FLAWS, ids=range(len(READER_FLAWS)))
def test_a_flawed_reader_fails_the_contract(install, old, new, test):
    flawed(install, "acme_reader", old, new)
    with closing(ReaderBench("acme", {})) as bench:
        bench.open()
        run_contract(ReaderContract, test, bench)


@pytest.mark.parametrize(("old", "new", "test"), LAMP_FLAWS, ids=range(len(LAMP_FLAWS)))
def test_flawed_lamps_fail_the_contract(install, old, new, test):
    flawed(install, "acme_lamps", old, new)
    run_contract(LampContract, test, LampBench("acme", {}))
