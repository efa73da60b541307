"""Pulls and faults of a given length, and faults of the lamps and the buttons."""

import re
from pathlib import Path

import pytest

from controller.display.language import Language
from controller.table import payout
from firmware_bridge.errors import BadInput
from hw_sim.faults import FAULT_KINDS, every_fault

ROOT = Path(__file__).parents[3]
STRIP = pytest.mark.table(lamps={"kind": "ws2812"})
BUTTONS = ("fold", "call", "bet", "undo", "next")


@pytest.fixture
def betting(table):
    table.seat({1: 100, 2: 100, 3: 100})
    table.start({1: "?? ?? 2c", 2: "?? ?? Ah", 3: "?? ?? Kh"})
    table.deal()
    table.play("1 brings in")
    return table


def test_a_pull_takes_its_time_and_one_too_quick_is_not_noticed(table):
    table.seat({1: 100, 2: 100})
    table.start()
    table.draw(2, seconds=1.5)
    assert float(table.timeline[-1].split()[0]) > 3
    assert (table.screen.stub, table.screen.alarms) == (50, [])
    table.draw(seconds=0.003)
    table.wait(1)
    assert table.screen.stub == 50


@pytest.mark.parametrize("fault", ["reader-dead", "reader-mute", "unplugged"])
def test_a_fault_lasts_its_time_even_if_a_reset_would_cure_it(table, fault):
    table.inject(fault, seconds=5)
    for _ in range(9):
        table.wait(0.5)
        assert "reader" in table.screen.faults
    table.until(lambda screen: not screen.faults, 3.5)


def test_each_fault_has_its_own_end(table):
    table.inject("stuck-button", seconds=2, button="bet")
    table.inject("reader-dead", seconds=2)
    table.inject("reader-dead")  # for good, after all
    table.inject("beam-stuck", seconds=60)
    table.wait(10)
    assert set(table.screen.faults) == {"reader", "sensor"}
    table.mend("beam-stuck")
    table.wait(3)
    assert set(table.screen.faults) == {"reader"}


def test_a_stalled_write_waits_for_the_end_of_the_fault(table):
    table.inject("disk-stall", seconds=2.5)
    table.seat({1: 100})
    assert [round(float(line.split()[0]), 1) for line in table.timeline] == [0, 2.5, 2.7]


@pytest.mark.parametrize("button", BUTTONS)
@pytest.mark.parametrize("seconds", [1, 20])
def test_a_stuck_button_does_nothing_but_show_its_fault(betting, button, seconds):
    before = betting.screen
    betting.inject("stuck-button", seconds=seconds, button=button)
    betting.wait(0.95)
    assert betting.screen.faults == {"buttons": "stuck"}
    assert "Free it. Use the screen or the keypad meanwhile." in betting.screen.text
    betting.wait(25)
    assert betting.screen.view == before.view


def test_the_other_buttons_work_and_a_stuck_next_pays_nothing(betting):
    betting.inject("stuck-button", button="bet")
    betting.push("fold")
    betting.push("bet")
    assert betting.screen.seat == 3
    betting.push("fold")
    assert betting.screen.buttons["next"] == "pay"
    betting.inject("stuck-button", button="next")
    betting.wait(2)
    betting.cut_power()
    betting.restore_power()
    betting.wait(2)
    assert betting.screen.faults == {"buttons": "stuck"}
    betting.mend()
    betting.wait(2)
    assert betting.screen.stacks == {1: 99, 2: 99, 3: 99}
    betting.push("next")
    assert betting.screen.stacks == {1: 102, 2: 99, 3: 99}


def test_a_dead_led_is_dark_and_the_rest_go_on(betting):
    betting.inject("dead-led", seat=2, lamp="turn")
    betting.inject("dead-led", seconds=3)
    assert betting.lamps() == {2: {"live"}, 3: {"live"}}
    betting.play("2 calls")
    betting.wait(2)
    assert betting.lamps() == {1: {"live"}, 2: {"live"}, 3: {"live", "to act"}}


@STRIP
def test_a_strip_stops_at_its_dead_led(betting):
    betting.inject("dead-led", seat=3, lamp="turn")
    betting.play("2 folds, 3 folds")
    betting.press("pay")
    assert betting.lamps() == {1: {"high"}, 3: {"live"}}
    betting.mend()
    assert betting.lamps() == {1: {"high"}}


def test_a_stuck_latch_freezes_the_lamps_and_not_the_game(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "?? ?? 2c", 2: "?? ?? Ah"})
    table.inject("stuck-latch")
    table.deal()
    table.play("1 brings in")
    assert table.lamps() == {1: {"live", "next card"}, 2: {"live"}}
    table.mend()
    assert table.lamps() == {1: {"live"}, 2: {"live", "to act"}}


@pytest.mark.parametrize(
    ("deed", "why"),
    [
        (lambda table: table.draw(seconds=0), "over 0 and up to 60 seconds"),
        (lambda table: table.draw(0.5), "write seconds=0.5"),
        (lambda table: table.draw(), "Load it with"),
        (lambda table: table.inject("reader-dead", seconds=float("nan")), "not nan"),
        (lambda table: table.inject("reader-dead", seconds="2"), "not '2'"),
        (lambda table: table.inject("reader-dead", seat=2), "takes no seat"),
        (lambda table: table.inject("dead-led", seat=9), "dead-led: seat"),
        (lambda table: table.inject("stuck-button", button="check"), "call"),
        (lambda table: table.inject("bare-header"), "cannot have the fault bare-header"),
        (lambda table: table.mend("dead_led"), "did you mean dead-led"),
    ],
)
def test_bad_input_names_its_remedy(table, deed, why):
    with pytest.raises(BadInput, match=why):
        deed(table)


def manual(page, after):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return text.partition(after)[2].partition("\n## ")[0]


def test_the_message_and_the_manual_list_every_fault(table):
    in_source = {
        name
        for path in (ROOT / "hw_sim").rglob("*.py")
        for names in re.findall(r"(?ms)FAULTS[^=\n]* = \((.*?)\)$", path.read_text("utf-8"))
        for name in re.findall(r'"([\w-]+)"', names)
    }
    cells = re.findall(r"(?m)^\| (`.*?) \|", manual("simulator.md", "## Named faults"))
    with pytest.raises(BadInput) as unknown:
        table.inject("gremlins")
    assert set(re.findall(r"`(.*?)`", "".join(cells))) == in_source
    assert set(every_fault()) - set(FAULT_KINDS.names()) >= in_source
    assert set(re.findall(r"[\w-]+", str(unknown.value))) >= in_source


def test_the_manual_lists_every_value_of_a_payout():
    listed = {"pot": set(), "half": set()}
    for part, cell in re.findall(
        r"(?m)^\| (pot|half) \| (.*?) \|", manual("testing.md", "`payout`")
    ):
        listed[part] |= set(re.findall(r'"(.*?)"', cell))
    files = (ROOT / "controller").rglob("*.py")  # a jackpot's shares are no part of a payout
    source = "".join(path.read_text("utf-8") for path in files if path.stem != "jackpot_views")
    halves = set(re.findall(r'(?<!class )\bShare\([^,]+, (?:say\(")?([\w ]+)', source))
    assert listed["half"] == halves - {"_HALVES"} | {w.template for w in payout._HALVES.values()}
    pots = {Language().spell(payout.name_pot(i, n)) for n in (1, 2, 3) for i in range(n)}
    named = set(re.findall(r'(?<!class )\bPotView\((?:say\(")?([\w ]+)', source))
    assert listed["pot"] == pots | named - {"name_pot"}
