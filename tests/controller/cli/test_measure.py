"""The real command, with its threads, in real time; and the simulator's."""

import json
import signal

import pytest
from typer.testing import CliRunner

from controller.cli.measure import Terminal
from controller.journal.store import Journal
from controller.setup import devices
from controller.setup.measure import figures, session
from firmware_bridge.camera.live import Camera
from firmware_bridge.defaults import DEFAULT_READER
from firmware_bridge.errors import BadInput, DeviceFault
from hw_sim.cli import app as sim_app
from tests.controller.setup.workbench import Workbench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    return Workbench(DEFAULT_READER, tmp_path, monkeypatch)


@pytest.fixture
def live(tmp_path, monkeypatch):
    """Someone who loads three cards and presses Next, draws them, and does as `then` says."""
    bench = Workbench(DEFAULT_READER, tmp_path, monkeypatch, realtime=True)
    monkeypatch.setattr(session, "DOUBLE", 0)
    monkeypatch.setattr(session, "IDLE", 20)
    monkeypatch.setattr(figures, "DECK", 3)
    shoe, load = bench.sim.shoe, Terminal.load

    def loads(terminal, deck):
        load(terminal, deck)
        shoe.cards = bench.sim.cards("blue")[:3]
        bench.sim.push("next")

    def counts(terminal, drawn, unread):
        if drawn == 3:
            bench.then()

    monkeypatch.setattr(Terminal, "load", loads)
    monkeypatch.setattr(Terminal, "draw", lambda _: [shoe.pull(0.2) for _ in range(3)])
    monkeypatch.setattr(Terminal, "progress", counts)
    yield bench
    bench.sim.close()


def lines(output):
    return {line.get("check"): line for line in map(json.loads, output.splitlines())}


def test_a_deck_is_drawn_and_the_page_is_in_the_data_folder(live):
    live.then = lambda: live.sim.push("next")
    result = live.run("measure", "--decks", "1", "--json")
    said = lines(result.stdout)
    (page,) = live.data.glob("measure-*.html")
    assert (result.exit_code, said[None]) == (
        1,
        {"verdict": "fail", "page": str(page), "simulated": False},
    )
    assert "run" not in said
    assert (said["read rate"]["draws"], said["count"]["too_few"]) == (3, 0)
    assert "too few to pass" in result.stderr
    for card in live.sim.cards("blue"):
        assert card.tag not in result.output + page.read_text()


def test_ctrl_c_reports_what_there_is_and_frees_the_devices(live, tmp_path):
    live.then = lambda: signal.raise_signal(signal.SIGINT)
    result = live.run("measure", "--html", str(tmp_path / "shoe.html"))
    assert result.exit_code == 1
    assert "stopped with Ctrl-C" in result.stdout
    assert " of 3 draws" in result.stdout
    assert "stopped with Ctrl-C" in (tmp_path / "shoe.html").read_text()
    assert not live.sim.pins.level("reader_power")


def test_a_running_table_is_left_alone(bench):
    with Journal(bench.data), pytest.raises(BadInput, match="systemctl stop doorcard"):
        bench.run("measure")


def test_a_reader_that_is_out_from_the_start(bench):
    bench.sim.inject("reader-dead")
    with pytest.raises(DeviceFault, match="does not answer"):
        bench.run("measure")
    assert not list(bench.data.glob("*.html"))


def test_a_camera_with_no_cards_enrolled(tmp_path, monkeypatch):
    bench = Workbench("camera", tmp_path, monkeypatch)
    blank = Camera(bench.sim.reader.source, bench.sim.clock, None)
    monkeypatch.setattr(devices, "new_reader", lambda *_: blank)
    with pytest.raises(BadInput, match="camera enrol"):
        bench.run("measure")


@pytest.mark.parametrize(
    ("page", "told"), [("table.toml", "ends in .html"), ("no/a.html", "no folder")]
)
def test_a_page_that_cannot_be_written_is_refused_before_the_first_card(bench, page, told):
    with pytest.raises(BadInput, match=told):
        bench.run("measure", "--html", str(bench.data / page))


@pytest.mark.parametrize(
    ("flags", "status"),
    [("--decks 3", 0), ("--decks 3 --weak-tags 0.7", 1), ("--decks 0", 2), ("--pull-ms nan", 2)],
)
def test_the_simulators_exit_status(tmp_path, flags, status):
    page = tmp_path / "shoe.html"
    result = CliRunner().invoke(sim_app, ["measure", "--html", str(page), *flags.split()])
    assert result.exit_code == status
    assert page.exists() == (status != 2)


@pytest.mark.parametrize(
    ("flags", "told"),
    [("--rate 30", "--shoe camera"), ("--shoe nosuch", "nosuch"), ("--fault x", "beam-chatter")],
)
def test_the_simulator_refuses_what_it_cannot_build(tmp_path, flags, told):
    words = ["measure", "--html", str(tmp_path / "shoe.html"), *flags.split()]
    with pytest.raises(BadInput, match=told):
        CliRunner().invoke(sim_app, words, catch_exceptions=False)
