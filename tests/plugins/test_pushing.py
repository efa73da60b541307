"""A reader that speaks unasked, tried as its maker would: by pytest, in a folder of its own."""

import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from controller.setup.selftest import LABELS
from hw_sim.kit.contracts import ReaderBench, ReaderContract
from tests.controller.setup.workbench import Workbench

FILES = {
    name: Path(__file__).with_name(f"{name}.py").read_text() for name in ("pushing", "pushing_twin")
}
GROUPS = {"doorcard.readers": {"pushing": "pushing:KIND"}}
CONTRACT = """
from hw_sim.kit.contracts import ReaderContract

class TestContract(ReaderContract):
    kind = "pushing"
"""
DEAL = """
import pytest

@pytest.mark.table(shoe={"kind": "pushing", "layout": "mouth"})
def test_deal(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "Ks Kd Kh", 2: "As 2d 3h"})
    table.deal()
    assert table.screen.cards == {1: "-- -- Kh", 2: "-- -- 3h"}
"""
TWO_AS_ONE = """
import pytest

@pytest.mark.parametrize("before", [1, 4])
@pytest.mark.table(shoe="pushing")
def test_no_hidden_card_is_shown(table, before):
    table.seat({1: 100, 2: 100})
    table.start({1: "Ks Kd Kh", 2: "As 2d 3h"})
    table.draw(before)
    table.mishap("two-at-once")
    table.draw(5 - before)  # the dealer draws until the screen has counted six
    table.press("key_card", card="3h", confirm=False)  # and keys what lies at the last seat
    assert table.seen <= {"3h"}
    assert table.screen.kind == "key_card"  # the read was not believed
"""
BENCH = 'version = 1\n[shoe]\nkind = "pushing"\nlayout = "mouth"\n'


@pytest.fixture
def pushing(install):
    install("doorcard-pushing", GROUPS, **FILES)


def passes(folder, suite, *options):
    (folder / "test_it.py").write_text(suite)
    command = [sys.executable, "-m", "pytest", "-q", "test_it.py", *options]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert re.search(r"^\d+ passed(, \d+ deselected)? in", ended.stdout, re.M), ended.stdout


@pytest.mark.parametrize("chosen", ["not real", pytest.param("real", marks=pytest.mark.long)])
def test_it_keeps_the_contract_and_a_clash_that_it_misses_shows_no_card(pushing, tmp_path, chosen):
    passes(tmp_path, CONTRACT + TWO_AS_ONE, "-k", chosen)


@pytest.mark.parametrize("options", [(), ("--bench=bench.toml",)], ids=["simulated", "bench"])
def test_it_deals_and_its_trace_has_each_frame_by_itself(pushing, tmp_path, options):
    (tmp_path / "bench.toml").write_text(BENCH)
    passes(tmp_path, DEAL, "--table-trace=traces", *options)
    [folder] = tmp_path.glob("traces/*")
    frames = re.findall(r"(\S+) +< Bytes: .*\[(.*)\]", (folder / "reader.txt").read_text())
    assert len(frames) > 6
    assert {len(data.split()) for _, data in frames} == {10}
    assert frames == sorted(frames, key=lambda frame: float(frame[0]))
    page = (folder / "trace.html").read_text("utf-8")
    assert '"In field"' in page and re.search(r"in the field: \w+ \(Kh", page)


@pytest.mark.parametrize(
    ("declared", "test"),
    [
        ("answers", ReaderContract.test_a_dead_reader_is_mute_and_can_be_opened_again),
        ("tells_clashes", ReaderContract.test_two_tags_are_not_taken_for_one),
    ],
)
def test_what_is_not_declared_is_demanded(install, declared, test):
    undeclared = FILES["pushing"].replace(f", {declared}=False", "")
    install("doorcard-pushing", GROUPS, **FILES | {"pushing": undeclared})
    with closing(ReaderBench("pushing", {})) as bench:
        bench.open()
        with pytest.raises((AssertionError, pytest.fail.Exception), match=f"{declared}=False"):
            test(type("Suite", (ReaderContract,), {"kind": "pushing"})(), bench)


@pytest.mark.parametrize("switched", [True, False])
def test_selftest_tries_its_power_switch_with_a_card(pushing, tmp_path, monkeypatch, switched):
    bench = Workbench("pushing", tmp_path, monkeypatch)
    sim, buttons = bench.sim, {f"Press {label}.": button for button, label in LABELS.items()}
    if not switched:
        sim.device.power(True)
        sim.pins.on_reader_power = lambda on: None

    def react(line):
        if line.startswith("Hold one card"):
            sim.shoe.wave(sim.cards("blue")[0], 3)
        elif line.startswith("Pull a card"):
            sim.shoe.finger()
        elif line in buttons:
            bench.press(buttons[line])

    bench.on_output(monkeypatch, react)
    output = bench.run("selftest", typed="y\ny\n").output
    assert "ok    reader's port opens" in output
    assert re.findall("FAIL  (.+?):", output) == ([] if switched else ["reader's power switch"])
