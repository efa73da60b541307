"""What pytest leaves behind: traces, and JUnit's file."""

import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from hw_sim.kit.evidence import new_folder

SUITE = r"""
import pytest

@pytest.fixture
def seated(table):
    table.seat({1: 100})
    table.press("start")

@pytest.fixture
def broken():
    raise RuntimeError("no robot")

def test_fails(table):
    table.seat({1: 100, 2: 100})
    table.start("As")
    table.draw()
    assert table.screen.seat == 1, "\x00"

def test_fixture_errs(seated): pass

def test_errs_before_the_table(broken, table): pass

@pytest.mark.table(stakes={"anti": 1})
def test_misspelt(table): pass

@pytest.mark.parametrize("name", ["a/b", "a b", "../..", "ж" * 200])
def test_odd(table, name):
    table.wait(0.5)

def test_no_table(): pass

def test_disk_fails(table, request):
    (next(request.config.rootpath.glob("traces/*disk_fails")) / "wires.vcd").mkdir()

def test_interrupted(table):
    table.wait(1)
    raise KeyboardInterrupt
"""


def test_every_test_leaves_its_trace_and_junit_has_the_seed_and_timeline(run_suite, tmp_path):
    options = "--table-trace=traces", "--table-seed=7", "--junitxml=out.xml", "-W", "error"
    options += "-o", "junit_family=legacy"
    printed = run_suite(*options, test_it=SUITE)
    assert "1 failed, 6 passed, 3 errors in" in printed
    assert re.search("could not be written: .*disk_fails: Is a directory", printed)

    pages = {
        page.parent.name.removeprefix("test_it-"): page.read_text("utf-8")
        for page in tmp_path.glob("traces/*/trace.html")
    }
    assert len(pages) == 9
    assert {"test_odd-a-b", "test_odd-a-b.2", "test_odd"} < pages.keys()
    assert all(folder.stat().st_mode & 0o077 == 0 for folder in tmp_path.glob("traces/*"))
    for name, outcome, words in [
        ("test_fails", "failed", "draw As"),
        ("test_fixture_errs", "error in setup", "press sit seat=1"),
        ("test_errs_before_the_table", "error in setup", "no robot"),
        ("test_misspelt", "error in setup", "did you mean ante?"),
        ("test_odd", "passed", "wait 0.5 s"),
        ("test_interrupted", "interrupted", "wait 1 s"),
    ]:
        assert f'data-outcome="{outcome}"' in pages[name] and words in pages[name], name
    assert str(tmp_path / "traces/test_it-test_misspelt/trace.html") in printed

    cases = {case.get("name"): case for case in ElementTree.parse(tmp_path / "out.xml").iter()}
    failure = cases["test_fails"].findtext("failure")
    assert failure.index("--table-seed=7") < failure.index("press start") < failure.index("draw As")
    assert "--table-seed=7" in cases["test_fixture_errs"].findtext("error")
    told = {p.get("name"): p.get("value") for p in cases["test_odd[a/b]"].iter("property")}
    assert told["table_seed"] == "7" and "wait 0.5 s" in told["table_timeline"]
    assert told["table_trace"] == str(tmp_path / "traces/test_it-test_odd-a-b/trace.html")


def test_two_workers_that_run_the_same_test_leave_two_traces(run_suite, tmp_path):
    options = "-n2", "--dist=each", "-k=test_fails", "--table-trace=traces", "--junitxml=out.xml"
    printed = run_suite(*options, test_it=SUITE)
    pages = list(tmp_path.glob("traces/*/trace.html"))
    failures = [each.text for each in ElementTree.parse(tmp_path / "out.xml").iter("failure")]
    assert len(pages) == len(failures) == 2
    assert all(str(page) in printed for page in pages)
    assert all("--table-seed=0" in text and "draw As" in text for text in failures)
    assert not ElementTree.parse(tmp_path / "out.xml").findall(".//testcase/properties")  # xunit2


def test_a_file_is_no_folder_for_traces(run_suite, tmp_path):
    (tmp_path / "traces").touch()
    assert "It is a file. Give --table-trace a folder" in run_suite("--table-trace=traces")


def test_tests_of_one_name_never_share_a_folder(tmp_path):
    with ThreadPoolExecutor(8) as workers:
        folders = set(workers.map(new_folder, [tmp_path] * 40, ["test_a.py::test"] * 40))
    assert len(folders) == 40
