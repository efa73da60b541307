import re
from pathlib import Path

import pytest

from hw_sim.trace.relay import heard
from hw_sim.trace.trace import Trace
from tests.hw_sim.trace.tracing import log, lows, traced


def troubled_hand(table):
    table.seat({1: 100, 2: 100})
    table.start()
    table.draw(2)
    table.inject("flickering-tag")
    table.inject(table.station._rig.sim.device.FAULTS[-1], seconds=0.7)
    table.inject("stuck-button", seconds=1.5, button="next")
    table.draw(2, seconds=0.3)
    table.cut_power()
    table.draw()
    table.restore_power()
    table.push("undo", bouncing=True)
    return table.timeline, table.lamps(), table.beeps(), table.station.clock.now()


@pytest.mark.parametrize("shoe", ["pn532", "cr95hf", "acr122u", "camera"])
def test_a_trace_changes_nothing_and_follows_a_power_cut(shoe, tmp_path):
    with traced(tmp_path / "off", trace=False, seed=5, shoe=shoe) as table:
        untraced = troubled_hand(table)
    with traced(tmp_path, seed=5, shoe=shoe) as table:
        assert troubled_hand(table) == untraced

    texts = [entry["text"] for entry in log(tmp_path)]
    first, dark = table.drawn[0], texts.index("(dark)")
    told = [f"draw {first}", "beam broken", "Seat 2: down card"]
    assert sorted(told, key=texts.index) == told
    assert any(re.match(rf"look: (\w+ \()?{first}", text) for text in texts[:dark])
    assert texts.index("beam broken", dark) < texts.index("restore the power")
    assert "opened" in texts[dark:]
    assert ("reader_rx" in (tmp_path / "wires.vcd").read_text()) == (shoe in ("pn532", "cr95hf"))


def test_the_wires_and_the_screen_keep_true_time_inside_a_wait(tmp_path):
    with traced(tmp_path) as table:
        table.stack()
        table.draw(seconds=0.45)
        table.inject("beam-stuck", seconds=0.25)
        table.inject("stuck-button", seconds=2, button="bet")
        table.wait(10)
    assert [length for _, length in lows(tmp_path, "beam")] == pytest.approx([0.45, 0.25], abs=1e-4)
    [(down, length)] = lows(tmp_path, "bet")
    assert length == pytest.approx(2, abs=1e-4)
    [alarm] = [e for e in log(tmp_path) if "stuck down" in e["aside"]]
    assert (alarm["at"] - down, alarm["end"] - down) == pytest.approx((0.9, 3), abs=0.03)
    assert [e["aside"] for e in log(tmp_path) if e["text"] == "buzzer"][-1] == "60 ms"


def test_a_deed_names_its_line_and_idle_polls_are_folded(tmp_path):
    with traced(tmp_path) as table:
        table.inject("flickering-tag")
        table.wait(3600)
    deeds = [entry for entry in log(tmp_path) if entry["kind"] == "deed"]
    assert deeds[-1]["more"]["source"] == "table.wait(3600)"
    assert deeds[-1]["aside"].startswith(f"{Path(__file__).name}:")
    assert re.search(r"no tag\n +and \d\d more alike", (tmp_path / "reader.txt").read_text())
    assert sum(path.stat().st_size for path in tmp_path.glob("*.*")) < 500_000


def test_a_controller_with_another_clock_is_put_on_ours():
    class Clock:
        times = iter([1.3, 2.01, 3.2])  # the second line is the quickest

        def now(self):
            return next(self.times)

    lines = [
        'trace 501.0 [[500.5, "look", null]]\n',
        "The dealer's screen is at\n",
        'trace 502.0 [[501.5, "outcome", []]]\n',
        "trace 503.0 []\n",
        'trace 504.0 [[503.5, "lo',
    ]
    trace = Trace()
    trace._clock.sleep(5)
    assert list(heard(lines, Clock(), trace)) == [lines[1]]
    assert [at for at, _, _ in trace.events()] == pytest.approx([0.51, 1.51])
