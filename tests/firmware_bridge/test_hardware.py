"""Self-repair in mid-deal, and the threads."""

import queue
import sys
import threading
from itertools import pairwise

import pytest

from firmware_bridge.signals import Draw, Health, Push
from hw_sim.hardware import SimHardware
from hw_sim.twins import chip_class
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.readers.rigs import READERS

FAULTS = [(kind, fault) for kind in READERS for fault in chip_class(kind).FAULTS]
# The device could answer all along, if only it were restarted.
CURABLE = ("reader-mute", "reader-blind", "stale-reply", "bare-header", "lagging-replies")
SHOWN = {
    "reader-mute": {"mute"},
    "reader-dead": {"mute"},
    "unplugged": {"missing"},
    "second-process": {"busy", "garbled"},
    "bare-header": {"mute"},
    "lagging-replies": {"garbled"},
    "line-noise": {"garbled"},
    "cut-frames": {"garbled"},
    "dropped-frames": {"mute"},
}


@pytest.mark.parametrize("layout", ["pull", "mouth"])
@pytest.mark.parametrize(("kind", "fault"), FAULTS)
def test_a_failure_in_mid_deal(sample, kind, fault, layout):
    for seed in sample(range(6), 2):
        table = Dealing(kind, layout, seed=seed, skip=seed > 0)
        sim, clock = table.sim, table.sim.clock
        for _ in range(30):
            table.shoe.pull()
        can_answer = began = clock.now() + 1 + seed * 0.057
        clock.call_at(began, lambda sim=sim: sim.inject(fault))
        if fault not in CURABLE:
            can_answer += 2 + seed * 0.31
            clock.call_at(can_answer, sim.mend)

        told = table.told()
        if (fault, layout) == ("reader-blind", "mouth") and "stray" in told:
            told.remove("stray")  # the waiting card vanished just before a pull
        assert len(told) == 30
        for place, draw in enumerate(s for s in table.signals if isinstance(s, Draw)):
            safe = fault == "split-frames" or not began - 0.3 < draw.at < can_answer + 2
            assert told[place] in ((place,) if safe else (place, "unread", "several"))
        troubles = table.troubles("reader")
        assert troubles[-1:] in ([], [None])
        assert fault not in SHOWN or SHOWN[fault] & set(troubles)


@pytest.mark.parametrize("kind", READERS)
def test_a_reader_that_stays_blind_is_reported_until_it_reads(kind):
    table = Dealing(kind, "pull", dead=range(6))
    table.deal(6)
    assert table.troubles("reader") == ["blind"]
    table.sim.run(1)
    table.deal(1)
    assert table.told() == ["unread"] * 6 + [6]
    assert table.troubles("reader") == ["blind", None]


@pytest.mark.parametrize("kind", READERS)
def test_a_blind_reader_at_the_mouth_is_repaired_before_the_next_pull(kind):
    table = Dealing(kind, "mouth")
    table.sim.inject("reader-blind")
    table.sim.run(1)
    table.deal(1)
    assert table.told() == [0]


@pytest.mark.parametrize("kind", ["pn532", "cr95hf"])
def test_each_cut_of_the_power_is_as_long_as_selftest_proves_and_leaves_time_to_answer(kind):
    table, switched = Dealing(kind, "pull"), []
    table.sim.pins.on_reader_power = lambda on: switched.append(table.sim.clock.now())
    table.sim.inject("reader-dead")
    table.sim.run(8)
    spells = [round(after - before, 6) for before, after in pairwise(switched)]
    assert len(spells) > 4
    assert set(spells[::2]) == {0.5}
    assert min(spells[1::2]) >= 1.5


@pytest.mark.parametrize("layout", ["pull", "mouth"])
@pytest.mark.parametrize("kind", READERS)
def test_new_drivers_carry_on_with_the_same_cards(kind, layout):
    table = Dealing(kind, layout)
    table.deal(2)
    table.sim.stop()
    table.deal(1)
    table.sim.inject("stale-reply")
    table.sim.restart()
    table.sim.run(0.5)
    table.deal(2)
    assert table.told() == [0, 1, 3, 4]
    assert table.troubles("reader")[-1] is None


@pytest.mark.parametrize("layout", ["pull", "mouth"])
@pytest.mark.parametrize("kind", READERS)
def test_a_seed_gives_the_same_run(kind, layout):
    def run(seed):
        table = Dealing(kind, layout, seed=seed)
        table.sim.inject("second-process")
        table.deal(5)
        table.sim.mend()
        table.deal(9)
        table.sim.push("call", bouncing=True)
        assert [s.button for s in table.signals if isinstance(s, Push)] == ["call"]
        return table.signals, table.sim.clock.now()

    assert run(1) == run(1)


def test_idle_time_costs_no_looks():
    table = Dealing("pn532", "mouth")
    table.sim.hardware.step_reader = lambda: pytest.fail("looked at a shoe in which nothing moved")
    table.sim.run(3600)
    assert table.sim.clock.now() > 3600


@pytest.mark.parametrize("kind", READERS)
def test_the_threads_deal_and_repair_in_real_time(kind, monkeypatch):
    monkeypatch.setattr("hw_sim.devices.acr122u.FIRST_REPLY", 0)
    signals = queue.Queue()
    sim = SimHardware(kind, signals.put, layout="mouth", realtime=True)

    def wait_for(wanted):
        while not wanted(signal := signals.get(timeout=20)):
            pass
        return signal

    try:
        sim.shoe.load(sim.cards("blue"))
        wait_for(lambda s: s == Health("reader", None))
        sim.inject("unplugged")
        wait_for(lambda s: s == Health("reader", "missing"))
        sim.mend()
        wait_for(lambda s: s == Health("reader", None))
        card = sim.shoe.pull(0.5)
        assert wait_for(lambda s: isinstance(s, Draw)).identity == card.tag
        assert sim.hardware.alive
        assert sys.getswitchinterval() < 0.001
    finally:
        sim.close()
    assert not sim.hardware.alive


def test_a_thread_that_dies_is_noticed(monkeypatch):
    died = queue.Queue()
    monkeypatch.setattr(threading, "excepthook", lambda crash: died.put(crash.thread))
    sim = SimHardware("pn532", lambda signal: None, realtime=True)
    sim.pins.beam = lambda: 1 / 0
    died.get(timeout=20).join()
    assert not sim.hardware.alive
    sim.close()
