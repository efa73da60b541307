"""A plug-in that raises, returns nonsense or hangs is a device fault, and the hand goes on."""

import logging
import threading
from contextlib import closing

import pytest

from firmware_bridge import guard
from firmware_bridge.clock import RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers.kinds import GuardedReader
from hw_sim.kit.settings import checked, merged
from hw_sim.kit.station import Simulation
from hw_sim.kit.table import Table
from tests.plugins.moody import FAILURES, NONSENSE, SECRET


@pytest.fixture
def table(moody, tmp_path, caplog):
    """At fourth street."""
    caplog.set_level(logging.DEBUG)
    settings = checked(merged({"shoe": "moody", "lamps": "moody"}), "the test")
    with closing(Simulation(settings, tmp_path / "data", 0)) as station:
        table = Table(station, 0)
        table.seat({1: 100, 2: 100})
        table.start({1: "Ks Kd Kh 9c", 2: "As 2d 3h 4c"})
        table.deal()
        table.play("2 brings in, 1 calls")
        yield table
    logged = "\n".join(map(caplog.handler.format, caplog.get_records("call")))
    assert ": driver" in logged and SECRET not in (logged + table.account()).lower()


@pytest.fixture
def impatient(monkeypatch):
    """Waiting in real time is cut short, for a call that is known to hang."""
    run = guard.Worker.run

    def hurry():
        monkeypatch.setattr(guard.Worker, "run", lambda self, call, seconds: run(self, call, 0.2))

    return hurry


@pytest.mark.parametrize("mood", [*(mood for mood in FAILURES if mood != "spins"), *NONSENSE])
def test_a_reader(table, moody, impatient, monkeypatch, mood):
    moody.tell("reader.look", mood)
    if mood == "blocks":
        impatient()
        monkeypatch.setattr(guard, "MOST_STUCK", 1)
    table.deal(confirm=False)
    assert table.screen.faults == {"reader": "driver"}
    assert "Card reader: its software has failed" in table.screen.text
    while table.screen.kind == "key_card":
        table.press("key_card", card={1: "9c", 2: "4c"}[table.screen.seat])
    assert table.screen.cards == {1: "-- -- Kh 9c", 2: "-- -- 3h 4c"}
    table.play("1 bets, 2 folds")
    assert table.screen.kind == "payout"
    moody.tell("reader.look", None)
    moody.FREED.set()
    table.until(lambda screen: not screen.faults, 60)


@pytest.mark.parametrize("mood", ["raises", "exits", "odd trouble", "blocks", "waits"])
def test_lamps(table, moody, impatient, monkeypatch, mood):
    moody.tell("lamps.show", mood)
    if mood == "blocks":
        impatient()
        monkeypatch.setattr(guard, "MOST_STUCK", 1)
    table.deal()
    assert table.screen.faults == {"lamps": "driver"}
    assert "Go by the screen meanwhile" in table.screen.text
    assert table.screen.cards == {1: "-- -- Kh 9c", 2: "-- -- 3h 4c"}
    assert sum("key_card" in deed for deed in table.timeline[-6:]) == 1  # the reads still count

    moody.tell("lamps.show", None)
    moody.FREED.set()
    table.until(lambda screen: not screen.faults, 60)
    assert table.lamps() == {1: {"live", "to act"}, 2: {"live"}}


class Quiet:
    def __getattr__(self, name):
        return list


@pytest.mark.parametrize("call", ["make", "open", "close"])
@pytest.mark.parametrize("mood", ["raises", "spins"])
def test_its_other_calls(moody, impatient, call, mood):
    before = set(threading.enumerate())
    impatient()
    moody.tell(f"reader.{call}", mood)
    reader = GuardedReader("moody", lambda: moody.Moody("reader", Quiet(), RealClock()))
    if call == "close":
        reader.open()
    else:
        with pytest.raises(DeviceFault, match=r"moody.*makers") as caught:
            reader.open()
        assert SECRET not in str(caught.value) and caught.value.__context__ is None
    reader.close()
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_drivers_that_stay_stuck_do_not_pile_up(moody, impatient):
    made = []
    impatient()
    moody.tell("reader.look", "blocks")
    reader = GuardedReader("moody", lambda: made.append(1) or moody.Moody("reader", Quiet(), None))
    for _ in range(20):
        with pytest.raises(DeviceFault):
            reader.look()
    assert len(made) == 3
