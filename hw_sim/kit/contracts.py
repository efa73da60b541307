"""What every reader and every lamp driver promises, as tests that a plug-in's own suite inherits.

class TestMyReader(ReaderContract):
    kind = "mine"
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

import pytest

from firmware_bridge.clock import Clock, RealClock
from firmware_bridge.errors import DeviceFault
from firmware_bridge.gpio.pins import Header, Pins
from firmware_bridge.guard import TO_CLOSE, TO_OPEN, TO_WORK, Hung, Raised, Worker
from firmware_bridge.lamps.kinds import LAMP_KINDS, LAMPS, lamp_settings, make_lamps
from firmware_bridge.plugins import Plugins
from firmware_bridge.readers import CLASH
from firmware_bridge.readers.kinds import READER_KINDS, checked_look, make_driver, reader_settings
from firmware_bridge.readers.line import SerialLine
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Draw, Health, Signal
from hw_sim.clock import SimClock
from hw_sim.devices.chip import SerialChip
from hw_sim.devices.pins import SimPins
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.wire import MemoryLine, PortServer
from hw_sim.hardware import SimHardware
from hw_sim.twins import SimWorker, lamps_twin, reader_twin

T = TypeVar("T")
_DECLARE = "If the module cannot do this, declare {}=False in its ReaderKind."
DARK = (False,) * LAMPS

_LOAD_ALONE = """
import sys
from importlib.metadata import entry_points
[point] = [point for point in entry_points(group=sys.argv[1]) if point.name.lower() == sys.argv[2]]
point.load()
print(*(name for name in sys.modules if name.split(".")[0] in ("hw_sim", "pytest")))
"""


class _Contract:
    kind: str  # the name of its entry point
    settings: Mapping[str, object] = MappingProxyType({})  # any that are not to be the defaults
    _plugins: Plugins[Any]

    def test_a_live_table_loads_no_simulator_with_it(self) -> None:
        command = [sys.executable, "-c", _LOAD_ALONE, self._plugins.group, self.kind]
        ended = subprocess.run(command, capture_output=True, text=True)
        assert (ended.returncode, ended.stdout.split()) == (0, []), ended.stderr

    def test_a_setting_that_it_does_not_have_is_refused(self) -> None:
        form = self._plugins.load(self.kind).kind.settings
        with pytest.raises(ValueError, match="no_such_setting"):
            form.model_validate({**self.settings, "no_such_setting": 1})


class _Bench:
    """Runs a driver with a live table's time limits but no guard, so failures keep tracebacks."""

    driver: Any

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._worker = SimWorker(clock) if isinstance(clock, SimClock) else Worker()

    def open(self) -> None:
        self._call(self.driver.open, TO_OPEN)

    def close(self) -> None:
        self._call(self.driver.close, TO_CLOSE)

    def end(self) -> None:
        try:
            self.close()
        finally:
            self._worker.end()

    def _call(self, call: Callable[[], T], seconds: float) -> T:
        try:
            return self._worker.run(call, seconds)
        except Raised as raised:
            error = raised.error
        except Hung as hung:
            error, self._worker = hung, Worker()  # the old worker may never return
        if isinstance(error, Hung):
            pytest.fail(f"The driver did not return within {seconds:g} s.")
        raise error


class ReaderBench(_Bench):
    """A reader's driver on its simulated twin, which sees the cards that a test puts in `field`."""

    def __init__(self, kind: str, settings: Mapping[str, object], port: Path | None = None) -> None:
        """Run in simulated time, or in real time if given a path for a serial port."""
        super().__init__(RealClock() if port else SimClock())
        checked = reader_settings(kind, **settings)
        self.field: list[SimCard] = []
        self.chip = chip = reader_twin(checked, lambda at: tuple(self.field))
        self.server: PortServer | None = None
        chance = random.Random(0)
        self.cards = [SimCard(None, chip.new_tag(chance)) for _ in range(3)]
        if not isinstance(chip, SerialChip):
            self.transport = chip.transport(self.clock)
        elif isinstance(self.clock, SimClock):
            self.transport = MemoryLine(chip, self.clock)
        else:
            self.server = PortServer(chip, link=port)
            self.transport = SerialLine(str(port))
        self.driver = make_driver(checked, self.transport, self.clock)

    def look(self) -> list[str]:
        return checked_look(self._call(self.driver.look, TO_WORK))

    def trouble(self, call: Callable[[], object], hint: str = "") -> str:
        try:
            call()
        except DeviceFault as fault:
            return fault.trouble
        pytest.fail(f"It raised no DeviceFault. {hint}")

    def unplug(self, out: bool) -> None:
        self.chip.faults.add("unplugged") if out else self.chip.faults.clear()
        while self.server and self.server.plugged == out:
            time.sleep(0.005)

    def end(self) -> None:
        with ExitStack() as stack:
            if self.server:
                stack.callback(self.server.close)
            super().end()

    def _call(self, call: Callable[[], T], seconds: float) -> T:
        try:
            return super()._call(call, seconds)
        except DeviceFault as fault:
            text = "".join(filter(str.isalnum, str(fault).lower().replace("\\x", "")))
            named = any(str(card.tag)[2:10] in text for card in self.cards)
            assert not named, "A fault's text quotes a tag's id, which is a hidden card."
            raise


class ReaderContract(_Contract):
    pull_seconds = 0.08  # the quickest pull that it is to read: how long the beam is broken
    _plugins = READER_KINDS

    @pytest.fixture(params=["simulated", "real"])
    def bench(self, request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[ReaderBench]:
        """An opened reader. In real time a serial reader is reached through pyserial."""
        port = tmp_path / "port" if request.param == "real" else None
        bench = ReaderBench(self.kind, self.settings, port)
        with ExitStack() as stack:
            stack.callback(bench.end)
            bench.open()
            yield bench

    def test_a_tag_is_seen_for_as_long_as_it_stays(self, bench: ReaderBench) -> None:
        assert bench.look() == []
        for card in bench.cards:
            bench.field[:] = [card]
            assert [bench.look() for _ in range(3)] == [[card.tag]] * 3
        bench.field.clear()
        assert bench.look() == []

    def test_two_tags_are_not_taken_for_one(self, bench: ReaderBench) -> None:
        bench.field += bench.cards[:2]
        for _ in range(2):
            seen = bench.look()
            tags = sorted(str(card.tag) for card in bench.field)
            if READER_KINDS.load(self.kind).kind.tells_clashes:
                assert CLASH in seen or sorted(seen) == tags, _DECLARE.format("tells_clashes")
            else:
                assert set(seen) <= {*tags, CLASH}, "It made one id out of two."

    def test_a_dead_reader_is_mute_and_can_be_opened_again(self, bench: ReaderBench) -> None:
        bench.field.append(bench.cards[0])
        bench.look()
        bench.chip.faults.add("reader-dead")
        bench.clock.sleep(0.05)  # for a frame that was under way
        if READER_KINDS.load(self.kind).kind.answers:
            assert bench.trouble(bench.look, _DECLARE.format("answers")) == "mute"
        else:
            assert bench.look() == [], "It repeats a tag that the reader no longer sends."
        bench.field.clear()
        bench.chip.faults.clear()
        bench.open()
        assert bench.look() == []

    def test_an_unplugged_reader_is_missing_until_it_returns(self, bench: ReaderBench) -> None:
        bench.unplug(True)
        assert bench.trouble(bench.look) == bench.trouble(bench.open) == "missing"
        bench.unplug(False)
        bench.field.append(bench.cards[0])
        bench.open()
        assert bench.look() == [bench.cards[0].tag]

    def test_a_closed_reader_is_missing_and_closes_again(self, bench: ReaderBench) -> None:
        bench.close()
        assert bench.trouble(bench.look) == "missing"
        bench.close()

    @pytest.mark.parametrize("bench", ["simulated"], indirect=True)
    def test_an_old_reply_does_not_make_every_look_late(self, bench: ReaderBench) -> None:
        bench.look()
        bench.chip.faults.add("stale-reply")
        for _ in range(2):
            with suppress(DeviceFault):
                bench.look()
            bench.clock.sleep(0.05)  # the right reply has come by then
        for card in bench.cards:
            bench.field[:] = [card]
            assert bench.look() == [card.tag]

    @pytest.mark.parametrize("bench", ["simulated"], indirect=True)
    def test_no_fault_makes_up_a_tag_or_outlasts_a_restart(self, bench: ReaderBench) -> None:
        card, chip = bench.cards[0], bench.chip
        bench.field.append(card)
        for fault in chip.FAULTS:
            chip.faults.add(fault)
            for _ in range(200):
                try:
                    assert set(bench.look()) <= {card.tag, CLASH}, f"with the fault {fault}"
                except DeviceFault:
                    with suppress(DeviceFault):
                        bench.open()
            chip.faults.clear()
            bench.close()
            chip.reset()
            bench.open()
            assert bench.look() == [card.tag], f"after the fault {fault}"

    @pytest.mark.parametrize("layout", ["pull", "mouth"])
    def test_a_whole_deck_is_read_through_the_shoe(self, layout: Layout) -> None:
        signals: list[Signal] = []
        settings = reader_settings(self.kind, **self.settings)
        with closing(SimHardware(settings, signals.append, layout=layout)) as sim:
            cards = sim.cards("blue")
            sim.shoe.load(cards)
            sim.run(2)
            for _ in cards:
                sim.shoe.pull(self.pull_seconds)
                sim.settle()
        drawn = [signal.identity for signal in signals if isinstance(signal, Draw)]
        assert drawn == [card.tag for card in cards]

    @pytest.mark.parametrize("layout", ["pull", "mouth"])
    def test_a_reader_that_dies_in_the_deck_is_reported_and_names_no_card(
        self, layout: Layout
    ) -> None:
        signals: list[Signal] = []
        settings = reader_settings(self.kind, **self.settings)
        with closing(SimHardware(settings, signals.append, layout=layout)) as sim:
            sim.shoe.load(sim.cards("blue"))
            sim.run(2)
            sim.inject("reader-dead")
            for _ in range(6):
                sim.run(1)
                sim.shoe.pull(self.pull_seconds)
                sim.settle()
        assert [signal.identity for signal in signals if isinstance(signal, Draw)] == [None] * 6
        health = [x.trouble for x in signals if isinstance(x, Health) and x.device == "reader"]
        assert health[-1] in ("mute", "blind")


class LampBench(_Bench):
    """A lamp driver on its simulated twin, in simulated time."""

    def __init__(self, kind: str, settings: Mapping[str, object]) -> None:
        super().__init__(SimClock())
        self._settings, self._pins = lamp_settings(kind, **settings), SimPins(Pins())
        self._pins.setmode(SimPins.BCM)
        self.lamps, self.wire = lamps_twin(self._settings, self._pins)
        self.restart()

    def restart(self) -> None:
        """Make a new driver without closing the last one, as after a killed process."""
        self.driver = make_lamps(self._settings, Header(self._pins, Pins()), self.clock, self.wire)

    def show(self, lit: tuple[bool, ...]) -> None:
        self._call(lambda: self.driver.show(lit), TO_WORK)


class LampContract(_Contract):
    _plugins = LAMP_KINDS

    @pytest.fixture
    def bench(self) -> Iterator[LampBench]:
        """A lamp driver that has not been opened yet."""
        bench = LampBench(self.kind, self.settings)
        yield bench
        bench.end()

    def test_it_opens_and_closes_dark_with_no_flash(self, bench: LampBench) -> None:
        bench.close()
        bench.open()
        bench.show((True,) * LAMPS)
        bench.close()
        bench.close()
        assert list(bench.lamps.history) == [(True,) * LAMPS, DARK]

    def test_it_darkens_what_a_killed_run_left(self, bench: LampBench) -> None:
        bench.open()
        bench.show((True,) * LAMPS)
        bench.restart()
        bench.open()
        assert bench.lamps.lit == DARK

    def test_each_pattern_shows_whole_with_nothing_between(self, bench: LampBench) -> None:
        chance = random.Random(0)
        patterns = [tuple(n == lamp for n in range(LAMPS)) for lamp in range(LAMPS)]
        patterns += [tuple(chance.random() < 0.5 for _ in range(LAMPS)) for _ in range(50)]
        patterns.append((True,) * LAMPS)
        bench.open()
        for lit in patterns:  # one at a time, since pytest takes minutes to diff them all
            bench.lamps.history.clear()
            bench.show(lit)
            assert list(bench.lamps.history) == [lit]
        assert not bench.lamps.complaints

    def test_showing_again_undoes_a_shock(self, bench: LampBench) -> None:
        lit = tuple(n % 5 == 0 for n in range(LAMPS))
        bench.open()
        bench.show(lit)
        bench.lamps.shock()
        bench.show(lit)
        assert bench.lamps.lit == lit

    def test_it_keeps_up_with_the_fast_blink(self, bench: LampBench) -> None:
        bench.open()
        began = bench.clock.now()
        bench.show((True,) * LAMPS)
        assert bench.clock.now() - began < 0.1

    def test_a_port_that_fails_is_a_fault_until_it_returns(self, bench: LampBench) -> None:
        bench.open()
        if bench.wire:
            bench.wire.faults.add("lamp-port-gone")
            with pytest.raises(DeviceFault):
                bench.show(DARK)
        bench.close()
        if bench.wire:
            bench.wire.faults.clear()
        bench.open()
        bench.show((True,) * LAMPS)
        assert all(bench.lamps.lit)
