"""Seat readers in the kit's mark, in a trace, on a bench, and in a room's own settings."""

import json
from contextlib import closing
from functools import partial

import pytest
from typer.testing import CliRunner

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import BadInput
from firmware_bridge.signals import MUCK
from hw_sim import rig
from hw_sim.cli import app
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.spots import SimSpots
from hw_sim.devices.wire import PortServer
from hw_sim.kit.bench import Bench
from hw_sim.kit.bench_file import load_bench
from hw_sim.kit.settings import checked, make_deck, merged
from hw_sim.kit.station import CannotRun
from hw_sim.kit.table import Table
from hw_sim.trace import page
from hw_sim.trace.trace import Trace
from tests.hw_sim.trace.tracing import log, sigrok, story, traced, values

HANDS = {1: "Ks Kd Kh", 2: "As 2d 3h"}


@pytest.mark.parametrize(
    ("marks", "spots"),
    [
        ([True], dict.fromkeys(range(9), "pn532")),
        ([True, False], {}),
        (["acr122u", True], dict.fromkeys(range(9), "acr122u")),
        ([{1: True, "2": "/dev/a", "muck": True}, {1: False}], {2: "pn532", MUCK: "pn532"}),
    ],
)
def test_the_mark_takes_true_a_kind_or_the_section(marks, spots):
    settings = checked(merged(*({"seat_readers": mark} for mark in marks)), "")
    assert {spot: each.kind for spot, each in settings.seat_readers.items()} == spots


def test_the_faults_of_seat_readers_need_them(table):
    with pytest.raises(BadInput, match="needs simulated seat readers"):
        table.inject("seat-unplugged")


def fold_by_the_muck(table):
    table.seat({1: 100, 2: 100})
    table.start(HANDS)
    table.deal()
    table.play("2 brings in")
    table.place("Kh", "muck")
    assert table.screen.states[1] == "folded"


def check_the_trace(folder, program):
    lanes = {lane["name"]: lane["tracks"][0] for lane in story(folder)["lanes"]}
    sightings = ["Kh blue at seat 1", "3h blue at seat 2", "Kh blue at the muck"]
    assert [span[3] for span in lanes["Sightings"]] == sightings
    assert {span[3] for span in lanes["Muck"]} == {"Kh blue"}
    assert "missing" in [span[3] for span in lanes["Spot 2"] if span[2] == "bad"]
    assert any(e["text"].startswith("on the spot of the muck: ") for e in log(folder))
    assert "InListPassiveTarget" in (text := (folder / "muck.txt").read_text())
    assert "(Kh blue)" in text and "(3h blue)" not in text
    if program:
        [tag] = [tag for tag, face in make_deck("pn532", "blue").faces.items() if face == "Kh"]
        wires = ("rx=reader_rx:tx=reader_tx", "rx=muck_rx:tx=muck_tx")
        assert tag.upper() in "".join(values(sigrok(program, folder, "uart", wires)))


def unplug_seat_2(table):
    table.inject("seat-unplugged", seat=2)
    table.until(lambda screen: screen.faults == {"seat_2": "missing"})
    table.mend()
    table.until(lambda screen: not screen.faults)


def test_a_trace_has_the_spots_the_sightings_and_the_wires(tmp_path, program):
    with traced(tmp_path, seat_readers={1: True, 2: True, "muck": True}) as table:
        fold_by_the_muck(table)
        unplug_seat_2(table)
    check_the_trace(tmp_path, program)


def bench(folder, text, readers, operator=None, trace=None):
    (folder / "bench.toml").write_text(text)
    file = load_bench(folder / "bench.toml")
    return closing(Bench(file, {"seat_readers": readers}, folder, 0, operator, trace=trace))


@pytest.mark.long
def test_a_bench_serves_nine_readers_to_the_controller_and_traces_them(tmp_path):
    with bench(tmp_path, "version = 1", True, trace=(trace := Trace())) as station:
        fold_by_the_muck(table := Table(station, 0))
        unplug_seat_2(table)
    page.write(tmp_path, trace, page.Heading("test", {}))
    check_the_trace(tmp_path, None)


REAL = """
devices = {{reader = "real", seat_readers = "real"}}
shoe = {{port = "{}", decks = "decks"}}
seat_readers = {{1 = "/dev/gone", muck = "{}"}}
"""


@pytest.mark.long
def test_with_real_seat_readers_the_operator_lays_each_card(tmp_path):
    """The kit takes these simulated readers for real ones, and this test for a person."""
    (deck := make_deck("pn532", "test")).save(tmp_path / "decks")
    cards = {face: SimCard(face, tag) for tag, face in deck.faces.items()}
    felt, asked, shoe = SimSpots(clock := RealClock()), [], 9

    def operator(request):
        if request.spot is None:
            felt.slide(cards[request.card], shoe, 0.25)
            clock.sleep(0.4)
        else:
            asked.append(request.text)
        if request.spot == "muck":
            felt.lay(cards[request.card], MUCK)

    with (
        closing(PortServer(SimPn532(partial(felt.in_field, shoe)))) as reader,
        closing(PortServer(SimPn532(partial(felt.in_field, MUCK)))) as muck,
        bench(tmp_path, REAL.format(reader.port, muck.port), {"muck": True}, operator) as station,
    ):
        fold_by_the_muck(table := Table(station, 0))
        assert not table.screen.faults  # seat 1's reader was not asked for
        for impossible in (
            partial(table.inject, "seat-reader-dead"),
            partial(table.place, "As", 1, copy=True),
        ):
            with pytest.raises(CannotRun, match='seat_readers = "real"'):
                impossible()
    assert asked[0] == "Take every card off the spots"
    assert asked[-1] == "Lay the K♥ of deck “test” in the muck"


@pytest.mark.parametrize(
    ("text", "readers", "error", "message"),
    [
        (
            REAL.format("/dev/a", "/dev/b"),
            True,
            CannotRun,
            "needs seat_readers 2, 3, 4, 5, 6, 7, 8,",
        ),
        (
            REAL.format("/dev/a", "/dev/a"),
            True,
            BadInput,
            "shoe.port and seat_readers.muck are one",
        ),
        ("version = 1", "acr122u", CannotRun, "a simulated acr122u has no serial port"),
        ('seat_readers.kind = "pn532"', "acr122u", CannotRun, "needs seat_readers.kind acr122u"),
        ('seat_readers.1 = "/dev/a"', True, BadInput, "simulated seat readers have no ports"),
        ('devices.seat_readers = "real"', True, BadInput, "real seat readers need their ports"),
    ],
)
def test_a_bench_says_why_it_cannot_have_them(tmp_path, text, readers, error, message):
    make_deck("pn532", "test").save(tmp_path / "decks")
    with pytest.raises(error, match=message):
        bench(tmp_path, text, readers)


HAND = """
variant = "F7S/8"
antes = [1, 1]
bring_in = 2
small_bet = 4
big_bet = 8
starting_stacks = [100, 100]
actions = ["d dh p1 KsKdKh", "d dh p2 As2d3h", "p2 pb", "p1 f"]
finishing_stacks = [99, 101]
"""


@pytest.mark.parametrize(
    ("words", "kinds"),
    [
        (["soak", "--hands=2"], {2: "acr122u", MUCK: "acr122u"}),
        (["replay", "hand.phh"], {2: "acr122u", MUCK: "acr122u"}),
        (["replay", "hand.phh", "--shoe=cr95hf"], {2: "cr95hf", MUCK: "cr95hf"}),
    ],
)
def test_the_simulator_takes_a_table_s_own_seat_readers(tmp_path, monkeypatch, words, kinds):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hand.phh").write_text(HAND)
    (tmp_path / "table.toml").write_text(
        "stakes = {chip = 1, ante = 1, small_bet = 4, big_bet = 8}\n"
        'seat_readers = {kind = "acr122u", 2 = "1-1.2", muck = "1-1.3"}'
    )
    built, build = [], rig.SimHardware
    monkeypatch.setattr(
        rig, "SimHardware", lambda *a, **k: built.append(build(*a, **k)) or built[0]
    )
    result = CliRunner().invoke(app, [*words, "--config=table.toml", "--json"])
    assert result.exit_code == 0 and json.loads(result.stdout), result.output
    assert {spot: chip.settings.kind for spot, chip in built[0].seat_readers.chips.items()} == kinds
