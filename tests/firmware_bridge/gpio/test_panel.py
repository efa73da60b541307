import random

import pytest

from firmware_bridge.gpio.buttons import BUTTONS
from firmware_bridge.gpio.panel import Panel, Pins
from firmware_bridge.signals import Health
from hw_sim.devices.pins import SimPins

TICK = 0.002


class Bench:
    """A panel on simulated pins, and its clock."""

    def __init__(self, pins=None):
        self.time = 100.0
        self.pins = pins or SimPins(Pins())
        self.panel = Panel(self.pins, Pins(), self)

    def now(self):
        return self.time

    def run(self, seconds):
        signals = []
        for _ in range(round(seconds / TICK)):
            self.time += TICK
            signals += self.panel.tick()
        return signals

    def trace(self, seconds, watch):
        trace = []
        for _ in range(round(seconds / TICK)):
            self.run(TICK)
            trace.append(watch())
        return trace


@pytest.fixture
def bench():
    bench = Bench()
    assert bench.run(0.1) == [Health("buttons", None)]
    return bench


def test_an_exit_leaves_the_buzzer_and_the_reader_off(bench):
    bench.panel.sound("alarm")
    bench.panel.close()
    assert not (bench.pins.level("buzzer") or bench.pins.level("reader_power"))


def test_a_start_silences_what_a_killed_run_left(bench):
    bench.panel.sound("alarm")
    Bench(bench.pins)
    assert not bench.pins.level("buzzer")


@pytest.mark.parametrize(("name", "beeps"), [("notice", 1), ("refused", 2), ("alarm", 3)])
def test_each_sound_has_its_number_of_beeps(bench, name, beeps):
    bench.panel.sound(name)
    bench.run(2)
    assert list(bench.pins.buzzer_history) == [True, False] * beeps


def test_nothing_cuts_an_alarm_short(bench):
    bench.panel.sound("alarm")
    bench.panel.sound("notice")
    assert sum(bench.trace(2, lambda: bench.pins.level("buzzer"))) * TICK == pytest.approx(
        1.05, abs=0.02
    )


def test_a_bouncing_press_is_one_push(bench):
    rng = random.Random(2)
    for button in rng.choices(BUTTONS, k=300):
        began, signals = bench.time, []
        for down in (True, False):
            for _ in range(rng.randint(0, 8)):
                bench.pins.hold(button, rng.random() < 0.5)
                signals += bench.run(TICK)
            bench.pins.hold(button, down)
            signals += bench.run(rng.uniform(0.04, 0.3))
        (push,) = signals
        assert push.button == button
        assert began <= push.at <= began + 0.022


def test_a_spike_is_no_press(bench):
    bench.pins.hold("fold", True)
    signals = bench.run(0.012)
    bench.pins.hold("fold", False)
    assert signals + bench.run(1) == []


def test_a_stuck_button_is_no_press_and_the_others_work(bench):
    bench.pins.hold("bet", True)
    assert bench.run(0.85) == []
    assert bench.run(10) == [Health("buttons", "stuck")]
    bench.pins.hold("next", True)
    bench.run(0.1)
    bench.pins.hold("next", False)
    assert [push.button for push in bench.run(0.1)] == ["next"]
    bench.pins.hold("bet", False)
    assert bench.run(2) == [Health("buttons", None)]


def test_poking_a_stuck_button_free_is_no_press(bench):
    def poke():
        bench.pins.hold("fold", True)
        signals = bench.run(0.1)
        bench.pins.hold("fold", False)
        return signals + bench.run(0.5)

    bench.pins.hold("fold", True)
    bench.run(1)
    assert [poke() for _ in range(5)] == [[]] * 5
    assert bench.run(1) == [Health("buttons", None)]
    assert [push.button for push in poke()] == ["fold"]


def test_a_button_down_at_the_start_folds_nobody():
    pins = SimPins(Pins())
    pins.hold("fold", True)
    assert Bench(pins).run(6) == [Health("buttons", None), Health("buttons", "stuck")]


def test_the_beam_and_the_readers_power(bench):
    power = []
    bench.pins.on_reader_power = power.append
    assert bench.pins.level("reader_power")
    bench.panel.power_reader(False)
    bench.panel.power_reader(True)
    assert power == [False, True]
    assert not bench.panel.beam_broken()
    bench.pins.beam = lambda: True
    assert bench.panel.beam_broken()


def test_a_thread_that_outlives_the_panel_touches_no_pin(bench):
    panel = bench.panel
    panel.close()
    panel.sound("alarm")
    panel.power_reader(True)
    panel.close()
    assert bench.run(1) == []
    assert not panel.beam_broken()
    assert not (bench.pins.level("buzzer") or bench.pins.level("reader_power"))
