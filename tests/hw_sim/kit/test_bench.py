"""Bench mode, with the controller in another process. These run in real time."""

import os
import pty
import re
import select
import shutil
import socket
import subprocess
import sys
import threading
import time
import tty
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import parse_face
from firmware_bridge.gpio.pins import Pins
from hw_sim.devices.pins import SimPins
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.wire import PortServer
from hw_sim.kit.bench import Bench
from hw_sim.kit.bench_file import load_bench
from hw_sim.kit.pin_link import PinServer
from hw_sim.kit.settings import make_deck
from hw_sim.kit.station import CannotRun
from hw_sim.kit.table import Table
from hw_sim.recording import Diverged, play_back
from hw_sim.trace import page
from hw_sim.trace.trace import Trace
from tests.hw_sim.trace.tracing import log, lows, sigrok, story, values

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_an_example_runs_on_a_bench_and_its_wire_traffic_plays_back(run_suite, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    other_shoe = "import pytest\n@pytest.mark.table(shoe='camera')\ndef test_lamps(table): pass"
    printed = run_suite(
        "--bench=benches/two-processes.toml", "--bench-record=wire", "-k=lamps", test_x=other_shoe
    )
    assert "1 passed, 1 skipped" in printed
    assert "test_x.py::test_lamps: it needs shoe.kind camera, and has pn532" in printed

    [recording] = (tmp_path / "wire").iterdir()
    assert recording.stat().st_mode & 0o077 == 0
    calls = play_back(recording)
    assert all(call.now == call.then for call in calls)
    tags = list(
        dict.fromkeys(call.now[0] for call in calls if isinstance(call.now, list) and call.now)
    )
    faces = make_deck("pn532", "blue").faces
    assert [faces[tag] for tag in tags][4:] == ["2c", "Ah"]

    # With one bit of the ace's replies changed, the same recording no longer passes.
    text = recording.read_text()
    assert text.count(tags[5]) > 1
    lines = [
        line.replace(tags[5], "05" + tags[5][2:]) if '"received"' in line else line
        for line in text.splitlines()
    ]
    recording.write_text("\n".join(lines))
    with pytest.raises(Diverged):
        play_back(recording)


@contextmanager
def cable():
    """Two serial ports, wired to each other."""
    (one, one_port), (other, other_port) = os.openpty(), os.openpty()
    stop = threading.Event()

    def carry():
        while not stop.is_set():
            for end in select.select([one, other], [], [], 0.05)[0]:
                os.write(one + other - end, os.read(end, 4096))

    tty.setraw(one_port)
    tty.setraw(other_port)
    thread = threading.Thread(target=carry, daemon=True)
    thread.start()
    yield f'port = "{os.ttyname(one_port)}"\nserve = "{os.ttyname(other_port)}"\n'
    stop.set()
    thread.join()
    for fd in one, other, one_port, other_port:
        os.close(fd)


@contextmanager
def bench(folder, text, operator=None):
    (folder / "bench.toml").write_text(text)
    file, trace = load_bench(folder / "bench.toml"), Trace()
    try:
        with closing(Bench(file, {}, folder, 0, operator, trace=trace)) as station:
            yield Table(station, 0)
    finally:
        page.write(folder, trace, page.Heading("test", {}))


def test_a_controller_at_the_far_end_of_two_cables(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        screen = spare.getsockname()[1]
    command = Path(sys.executable).with_name("doorcard-sim")
    rest = f'[pins]\nnext = 21\n[controller]\ncommand = "{command}"\nscreen = {screen}'
    with (
        cable() as reader,
        cable() as link,
        bench(tmp_path, f'[shoe]\nkind = "cr95hf"\n{reader}[link]\n{link}{rest}') as table,
    ):
        table.seat({1: 10, 2: 20})
        table.cut_power()
        table.restore_power()
        assert table.screen.stacks == {1: 10, 2: 20}
        table.stack()
        table.push("next", bouncing=True)
        table.draw()
        assert table.screen.text == "Seat 2: down card"
        assert table.screen.view["simulated"]
        with pytest.raises(CannotRun, match="real cable"):
            table.inject("unplugged")
        table.inject("stuck-button", seconds=2, button="undo")
        table.until(lambda screen: "buttons" in screen.faults)
        table.until(lambda screen: "buttons" not in screen.faults)
        assert list(tmp_path.glob("doorcard-bench-*"))
    assert not list(tmp_path.glob("doorcard-bench-*"))

    texts = [entry["text"] for entry in log(tmp_path)]
    dark = texts.index("(dark)")
    assert "opened" in texts[:dark] and "opened" in texts[dark:]
    assert any(f"({table.drawn[0]} blue)" in text for text in texts)
    [(_, held)] = lows(tmp_path, "undo")
    assert 1.9 < held < 4


@pytest.mark.long
def test_a_reader_that_stops_the_start_is_in_the_trace(tmp_path):
    make_deck("pn532", "test").save(tmp_path / "decks")
    chip = SimPn532(lambda at: ())
    chip.faults.add("reader-dead")
    text = (EXAMPLES / "benches/reader-on-a-desk.toml").read_text()
    with (
        closing(PortServer(chip)) as reader,
        pytest.raises(BadInput, match="does not answer"),
        bench(tmp_path, text.replace("/dev/ttyUSB0", reader.port)),
    ):
        pass
    assert re.search("> SAMConfiguration.*\n.* mute\n", (tmp_path / "reader.txt").read_text())


def test_a_controller_that_cannot_start_says_why(tmp_path):
    text = '[devices]\nlamps = "real"'
    with (
        pytest.raises(BadInput, match="need the controller on a Raspberry Pi"),
        bench(tmp_path, text),
    ):
        pass


ON_A_DESK = """
def test_doors(table):
    table.seat({1: 100, 2: 100})
    table.start({1: "As Ks 10c", 2: "Ad Kd Ah"})
    table.deal()
    assert table.screen.cards == {1: "-- -- Tc", 2: "-- -- Ah"}
    table.mishap("finger")
"""


def test_with_a_real_reader_the_operator_is_asked_for_each_card(tmp_path):
    """The kit takes this simulated reader for a real one, and this test for a person."""
    deck = make_deck("pn532", "test")
    deck.save(tmp_path / "decks")
    cards = {face: SimCard(face, tag) for tag, face in deck.faces.items()}
    field = []
    (tmp_path / "test_desk.py").write_text(ON_A_DESK)
    terminal, far = pty.openpty()
    with closing(PortServer(SimPn532(lambda at: list(field)))) as reader:
        text = (EXAMPLES / "benches/reader-on-a-desk.toml").read_text()
        (tmp_path / "bench.toml").write_text(text.replace("/dev/ttyUSB0", reader.port))
        command = [sys.executable, "-m", "pytest", "-q", "--bench=bench.toml"]
        run = subprocess.Popen(command, cwd=tmp_path, stdin=far, stdout=far, stderr=far)
        os.close(far)
        printed, asked = b"", []
        with run, os.fdopen(terminal, "r+b", 0) as operator, suppress(OSError):  # it ends with EIO
            while select.select([operator], [], [], 60)[0]:
                printed += operator.read(4096)
                prompts = re.findall(
                    r"Tap the (\S+) of deck “test”.* Enter", printed.decode(errors="ignore")
                )
                if len(prompts) > len(asked):
                    asked = prompts
                    field.append(cards[parse_face(asked[-1])])
                    time.sleep(0.25)
                    field.clear()
                    time.sleep(0.15)
                    operator.write(b"\n")
    assert asked == ["A♠", "A♦", "K♠", "K♦", "10♣", "A♥"]
    assert b'it needs the mishap finger, and the bench has reader = "real"' in printed


STAND_IN_GPIO = """
import os, sys
from firmware_bridge.gpio.pins import Pins
from hw_sim.kit.pin_link import LinkedPins
sys.modules[__name__] = LinkedPins(os.open({port!r}, os.O_RDWR | os.O_NOCTTY), Pins())
"""


def test_on_a_whole_real_table_the_operator_draws_and_pushes(tmp_path, monkeypatch, program):
    """The controller opens RPi.GPIO as a live one does, and finds a board that this test works."""
    deck = make_deck("pn532", "test")
    deck.save(tmp_path / "decks")
    shoe, board, asked = SimShoe(RealClock(), "pull"), SimPins(Pins()), []
    board.beam = shoe.beam_broken

    def operator(request):
        asked.append(request.text)
        if request.button:
            for down in True, False:
                board.hold(request.button, down)
                time.sleep(0.15)
        else:
            shoe.cards = [SimCard(f, tag) for tag, f in deck.faces.items() if f == request.card]
            shoe.pull(0.25)

    near, far = os.openpty()
    tty.setraw(far)
    (tmp_path / "RPi").mkdir()
    (tmp_path / "RPi/__init__.py").touch()
    (tmp_path / "RPi/GPIO.py").write_text(STAND_IN_GPIO.format(port=os.ttyname(far)))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    text = (EXAMPLES / "benches/whole-table.toml").read_text().replace("8078", "0")
    with (
        closing(PinServer(board, near)),
        closing(PortServer(SimPn532(shoe.in_field))) as reader,
        bench(tmp_path, text.replace("/dev/ttyAMA0", reader.port), operator) as table,
    ):
        table.seat({1: 10, 2: 20})
        table.stack("Qh")
        table.push("next")
        table.draw()
        assert table.screen.text == "Seat 2: down card"
        with pytest.raises(CannotRun, match='lamps = "real"'):
            table.lamps()
        with pytest.raises(CannotRun, match='buttons = "real"'):
            table.inject("stuck-button")
        with pytest.raises(BadInput, match="did you mean reader-dead"):
            table.inject("reader-ded")
        table.wait(0.3)
    os.close(near)
    os.close(far)
    assert asked == ["Push the Next button", "Draw the Q♥ of deck “test” from the shoe"]

    # The trace has what the Pi sent and read.
    assert len(lows(tmp_path, "next")) == len(lows(tmp_path, "beam")) == 1
    assert "1A" in values(sigrok(program, tmp_path, "spi"))  # both live, and the next card is 2's
    assert "(Qh test)" in (tmp_path / "reader.txt").read_text()
    assert "010110" + "0" * 18 in [lit for _, lit in story(tmp_path)["lit"]]
