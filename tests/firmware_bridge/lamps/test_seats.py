"""The rhythms, on each kind of lamp."""

import random
from itertools import pairwise

import pytest

from firmware_bridge.lamps.seats import Lamp
from firmware_bridge.signals import Health
from hw_sim.hardware import SimHardware

DARK, LIT = (False,) * 24, (True,) * 24
TICK = 0.01


@pytest.fixture(params=["74hct595", "ws2812"])
def sim(request):
    signals = []
    sim = SimHardware("pn532", signals.append, lamps=request.param)
    sim.signals = signals
    yield sim
    assert not sim.lamps.complaints


def only(lamp, state=Lamp.ON):
    return [state if n == lamp else Lamp.OFF for n in range(24)]


def run(sim, seconds):
    for _ in range(round(seconds / TICK)):
        sim.run(TICK)


def flashes_of(sim, lamp):
    """A list that is to hold each moment at which the lamp lights."""
    moments, was = [], [sim.lamps.lit[lamp]]

    def note():
        if sim.lamps.lit[lamp] and not was[-1]:
            moments.append(sim.clock.now())
        was.append(sim.lamps.lit[lamp])

    sim.lamps.on_lit = note
    return moments


def test_lamps_are_dark_from_power_on_until_shown_and_after_exit(sim):
    assert not sim.lamps.history
    sim.hardware.show([Lamp.ON] * 24)
    sim.stop()
    sim.hardware.show(only(1))
    assert list(sim.lamps.history) == [LIT, DARK]


def test_each_lamp_lights_alone_at_once_with_no_flicker_between(sim):
    for lamp in range(24):
        sim.hardware.show(only(lamp))
    assert list(sim.lamps.history) == [tuple(n == i for n in range(24)) for i in range(24)]


def test_the_same_lamps_are_not_sent_again(sim):
    sim.hardware.show(only(3))
    sim.pins.output = sim.lamps.on_write = lambda *_: pytest.fail("they were sent")
    sim.hardware.show(only(3))


def test_a_shock_is_undone_within_a_beat(sim):
    sim.hardware.show(only(3))
    shown = sim.lamps.lit
    sim.lamps.shock()
    assert sim.lamps.lit != shown
    run(sim, 0.21)
    assert sim.lamps.lit == shown


@pytest.mark.parametrize(("state", "count"), [(Lamp.SLOW, 5), (Lamp.FAST, 15)])
def test_blinking(sim, state, count):
    sim.hardware.show(only(9, state))
    flashes = flashes_of(sim, 9)
    run(sim, 6)
    assert len(flashes) == count


def test_changing_the_blink_adds_no_flash(sim):
    chance, flashes = random.Random(1), flashes_of(sim, 0)
    for _ in range(100):
        sim.hardware.show(only(0, chance.choice([Lamp.SLOW, Lamp.FAST])))
        run(sim, chance.uniform(0.01, 0.3))
    assert min(later - start for start, later in pairwise(flashes[1:])) > 1 / 3


def test_however_fast_the_views_come_no_lamp_flashes_over_three_times_a_second(sim):
    chance, flashes = random.Random(2), flashes_of(sim, 0)
    for _ in range(400):
        sim.hardware.show(only(0, chance.choice(list(Lamp))))
        run(sim, chance.uniform(0, 0.06))
    assert len(flashes) > 20
    assert min(fourth - first for first, fourth in zip(flashes, flashes[3:], strict=False)) > 1
    sim.hardware.show(only(0))
    run(sim, 1.21)
    assert sim.lamps.lit[0]


@pytest.mark.parametrize("sim", ["ws2812"], indirect=True)
def test_a_port_that_comes_and_goes_is_one_fault_until_it_has_been_steady(sim):
    for _ in range(5):
        sim.inject("lamp-port-gone")
        run(sim, 0.3)
        sim.mend()
        run(sim, 1.2)
    sim.hardware.show(only(5))
    run(sim, 2)
    told = [s.trouble for s in sim.signals if isinstance(s, Health) and s.device == "lamps"]
    assert told == [None, "missing", None]
    assert sim.lamps.lit == tuple(n == 5 for n in range(24))
