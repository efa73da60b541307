"""Learning, testing and measuring seat readers, as a builder does."""

import json
import re
import sys
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from time import monotonic, sleep
from urllib.request import urlopen

import pytest
import typer
from typer.testing import CliRunner

from controller.cli import seat_readers
from controller.cli.measure import Terminal
from controller.journal.store import InUse, Journal
from controller.settings.seat_readers import SPOTS
from controller.settings.staff import Staff
from controller.settings.table import load_settings
from controller.setup import devices
from controller.setup.measure import spots
from controller.setup.selftest import LABELS
from controller.table.facts import TableStarted
from firmware_bridge.errors import BadInput, DoorcardError
from firmware_bridge.readers.kinds import address_of, make_driver
from firmware_bridge.signals import MUCK
from hw_sim.cli import app as sim_app
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.wire import MemoryLine, PortServer
from tests.controller.setup.workbench import Workbench
from tests.plugins.test_live import RUN

WIRING = {3: 1, 1: 2, MUCK: 3}  # by spot, the hub's socket that its reader is in


class Builder(Workbench):
    """Has three readers on a hub, and moves one card wherever the command asks."""

    def __init__(self, kind, folder, monkeypatch):
        super().__init__(kind, folder, monkeypatch, spots=list(WIRING))
        self.file, self.card = self.data / "table.toml", self.sim.cards("blue")[0]
        self.ports = {spot: self._plug_in(kind, socket) for spot, socket in WIRING.items()}
        self.chips = {port: self.sim.seat_readers.chips[spot] for spot, port in self.ports.items()}
        self.lay, self.enter = self.sim.spots.lay, []
        if kind == "acr122u":
            self.chips[self._plug_in(kind, 7)] = self.sim.device
        monkeypatch.setattr(devices, "new_seat_reader", self._driver)
        monkeypatch.setattr(seat_readers, "enter_pressed", lambda: self.enter and self.enter.pop())
        echo = typer.echo
        monkeypatch.setattr(typer, "echo", lambda x, **k: (echo(x, **k), self.react(x.strip())))

    def _plug_in(self, kind, socket):
        if kind == "acr122u":
            (device := self.root / f"sys/bus/usb/devices/1-1.{socket}").mkdir(parents=True)
            (device / "idVendor").write_text("072f\n")
            (device / "idProduct").write_text("2200\n")
            return device.name
        (links := self.root / "dev/serial/by-path").mkdir(parents=True, exist_ok=True)
        (tty := self.root / f"dev/ttyUSB{socket}").touch()
        for usb in "usbv2", "usb":
            (link := links / f"hub-{usb}-0:1.{socket}").symlink_to(tty)
        return str(link)

    def _driver(self, settings):
        chip, clock = self.chips[address_of(settings)], self.sim.clock
        line = chip.transport(clock) if settings.kind == "acr122u" else MemoryLine(chip, clock)
        return make_driver(settings, line, clock, at_a_spot=True)

    def react(self, line):
        buttons = {f"Press {label}.": button for button, label in LABELS.items()}
        if asked := re.match(r"Lay a card at (?:seat|the) (\d|muck)", line):
            spot = SPOTS[asked[1]]
            self.lay(self.card, spot) if spot in WIRING else self.enter.append(True)
        elif line.startswith(("Hold one card", "Lay a card at the shoe")):
            self.sim.shoe.wave(self.card, 2)
        elif line.startswith("Take every card"):
            self.sim.spots.clear()
        elif line.startswith("Pull a card"):
            self.sim.shoe.finger()
        elif line in buttons:
            self.press(buttons[line])

    def saved(self):
        return {s: address_of(each) for s, each in load_settings(self.file).seat_readers.items()}

    def write(self, ports):
        lines = [f'{spot or "muck"} = "{port}"\n' for spot, port in ports.items()]
        self.file.write_text("".join([self.file.read_text(), "[seat_readers]\n", *lines]))

    def failures(self, *flags):
        result = self.run("selftest", *flags, typed="y\ny\n")
        assert self.card.tag not in result.output
        return dict(re.findall(r"FAIL  (.+?): (.+)", result.output))


@pytest.fixture
def builder(request, tmp_path, monkeypatch):
    return Builder(getattr(request, "param", "pn532"), tmp_path, monkeypatch)


@pytest.mark.parametrize("builder", ["pn532", "cr95hf", "acr122u"], indirect=True)
def test_the_ports_are_learned_and_saved_and_then_pass_the_selftest(builder):
    before = builder.file.read_text().splitlines()
    builder.lay(builder.sim.cards("red")[0], MUCK)  # left there, and so not taken for seat 1's
    result = builder.run("seat-readers", "learn")
    assert builder.saved() == builder.ports
    assert set(before) <= set(builder.file.read_text().splitlines())
    assert f'muck = "{builder.ports[MUCK]}"' in result.stdout
    assert builder.card.tag not in result.output
    shoe = load_settings(builder.file).shoe
    assert shoe.usb_path == ("1-1.7" if shoe.kind == "acr122u" else None)
    assert builder.failures() == {}


def test_a_section_that_is_wrong_is_learned_anew_or_in_part_or_only_printed(builder):
    ports = builder.ports
    builder.write({1: ports[1], 3: ports[1], 5: "/dev/gone"})
    wrong = builder.file.read_text()
    printed = builder.run("seat-readers", "learn", "--print", "MUCK").stdout
    assert printed == f'\n[seat_readers]\nmuck = "{ports[MUCK]}"\n'
    assert builder.file.read_text() == wrong
    builder.run("seat-readers", "learn", "3")
    assert builder.saved() == {1: ports[1], 3: ports[3], 5: "/dev/gone"}
    builder.run("seat-readers", "learn")
    assert builder.saved() == ports


def test_a_card_that_two_readers_hear_teaches_nothing_and_a_dead_reader_is_left_out(builder):
    before = builder.file.read_text()
    builder.lay = partial(builder.lay, also_heard_at=[3])
    with pytest.raises(DoorcardError, match="No card came"):
        builder.run("seat-readers", "learn", "1")
    assert builder.file.read_text() == before
    builder.chips[builder.ports[3]].faults.add("reader-dead")
    builder.sim.spots.clear()
    result = builder.run("seat-readers", "learn", "1", "muck")
    assert f"{builder.ports[3]} is left out. The reader does not answer" in result.stderr
    assert list(builder.saved()) == [1, MUCK]


def test_a_file_that_cannot_be_edited_safely_or_a_running_table_is_left_alone(builder):
    builder.file.write_text(text := 'seat_readers.kind = "pn532"\n' + builder.file.read_text())
    with pytest.raises(BadInput, match="Put the lines above in it"):
        builder.run("seat-readers", "learn")
    assert builder.file.read_text() == text
    with Journal(builder.data), pytest.raises(InUse):
        builder.run("seat-readers", "learn")


def test_the_selftest_finds_swapped_ports_a_neighbour_that_hears_and_a_bad_line(builder):
    ports = builder.ports
    builder.write({1: ports[3], 3: ports[1], MUCK: ports[MUCK]})
    lay = builder.lay
    builder.lay = lambda card, spot: lay(card, spot, also_heard_at=[1] * (spot == MUCK))
    assert builder.failures() == {
        "seat 1's reader sees a card": "It came at seat 3. Run `doorcard seat-readers learn`.",
        "seat 3's reader sees a card": "It came at seat 1. Run `doorcard seat-readers learn`.",
        "the muck's reader sees a card": "It is also heard at seat 3. Move the antennas apart.",
    }
    builder.chips[ports[MUCK]].faults.add("dropped-frames")
    assert list(builder.failures("--quick")) == ["the muck's reader answers"]


def test_the_selftest_warns_of_a_name_that_can_pass_to_another_adapter(builder):
    builder.chips["/dev/ttyUSB0"] = builder.chips[builder.ports[1]]
    builder.write({1: "/dev/ttyUSB0"})
    assert (
        "For seat 1, write the port's name in" in builder.failures("--quick")["seat readers' ports"]
    )


def measured(result):
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == (lines[-1]["verdict"] == "fail")
    return {line["check"]: line for line in lines[:-1]}


def test_simulated_spots_pass_unless_they_are_built_badly():
    def measure(*flags):
        words = ["measure", "--seat-readers", "--decks=2", "--json", *flags]
        return measured(CliRunner().invoke(sim_app, words, catch_exceptions=False))

    good = measure()
    assert len(good) == 9
    assert {(x["laid"], x["sighted"], x["failed"]) for x in good.values()} == {(8, 8, False)}
    loud = measure("--next-door=1")["seat 8"]
    assert (loud["heard_at_seat_1"], loud["read_rate"]) == (8, 1)
    assert "further from that of seat 1" in loud["remedy"]
    weak = measure("--weak-tags=0.5").values()
    assert 24 < sum(line["sighted"] for line in weak) < 48
    assert all("A pass needs 90%" in line["remedy"] for line in weak if line["sighted"] < 8)
    dead = measure("--fault=seat-reader-dead")
    assert [name for name, line in dead.items() if line["failed"]] == ["seat 1"]
    assert "does not answer" in dead["seat 1"]["remedy"]


def test_the_real_command_measures_with_its_threads(tmp_path, monkeypatch):
    bench = Workbench("pn532", tmp_path, monkeypatch, realtime=True)
    felt, cards, file = bench.sim.spots, bench.sim.cards("blue"), bench.data / "table.toml"
    monkeypatch.setattr(spots, "DOUBLE", 0)
    monkeypatch.setattr(spots, "SETTLE", 1)  # for a busy machine
    monkeypatch.setattr(Terminal, "done", lambda _: True)
    monkeypatch.setattr(Terminal, "lay", lambda _, spot: [felt.lay(c, spot) for c in cards[:3]])
    with closing(bench.sim), closing(PortServer(SimPn532(partial(felt.in_field, 2)))) as server:
        with pytest.raises(BadInput, match="has no seat readers"):
            bench.run("measure", "--seat-readers")
        file.write_text(f'{file.read_text()}[seat_readers]\n2 = "{server.port}"')
        result = bench.run("measure", "--seat-readers", "--decks=1", "--json")
    [line] = measured(result).values()
    assert (line["check"], line["laid"], line["sighted"], line["failed"]) == ("seat 2", 4, 3, True)


def test_a_live_table_starts_without_a_port_names_it_and_takes_it_up_later(tmp_path):
    """On the nine readers of `doorcard-sim device`, within the service's default limits."""
    (data := tmp_path / "data").mkdir(0o700)
    Staff(data, cost=2).add("Floor", "floor", "9137")
    with ExitStack() as stack:

        def start(*words):
            process = Popen([sys.executable, "-c", *words], stdin=PIPE, stdout=PIPE, stderr=PIPE)
            stack.callback(process.communicate)
            stack.callback(process.terminate)
            return process

        nine = start("from hw_sim.cli import main; main()", "device", "pn532", "--seat-readers")
        section = b"".join(nine.stdout.readline() for _ in range(11)).decode()
        port, link = re.search('3 = "(.*)"', section)[1], tmp_path / "seat-3"
        shoe = stack.enter_context(closing(PortServer(SimPn532(lambda at: ()))))
        (data / "table.toml").write_text(
            "stakes = {chip = 1, ante = 1, small_bet = 4, big_bet = 8}\nscreen.port = 0\n"
            + f'shoe.port = "{shoe.port}"\n'
            + section.replace(f'"{port}"', f'"{link}"')
        )
        table = start(RUN, "run", "--data", data)
        url = re.search(r"http\S+", table.stdout.readline().decode())[0].rstrip("/")

        def faults_become(troubles):
            end = monotonic() + 30
            while monotonic() < end:
                faults = json.load(urlopen(f"{url}/view"))["faults"]
                if {fault["device"]: fault["trouble"] for fault in faults} == troubles:
                    return True
                sleep(0.05)
            return False

        assert faults_become({"seat_3": "missing"})
        link.symlink_to(port)
        assert faults_become({})
        threads, files = (len([*Path(f"/proc/{table.pid}/{x}").iterdir()]) for x in ("task", "fd"))
        assert threads < 64 and files < 128
        table.terminate()
        assert (
            f"The reader of seat 3 is missing: there is no {link}" in table.stderr.read().decode()
        )
        assert table.wait() == 0
    with Journal(data) as journal:
        [started] = [fact for fact in journal.resume() if isinstance(fact, TableStarted)]
    assert started.spots == tuple(range(9))
    assert re.search(rf'at seat 3, the reader "pn532" [^;]* port=.{link}', started.devices)
