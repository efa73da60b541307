import subprocess
import sys
from dataclasses import replace

import pytest

from firmware_bridge.signals import Draw, Health
from hw_sim.benchmarks.camera import deal
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.webcam import ORDINARY
from hw_sim.hardware import SimHardware
from hw_sim.rig import Rig

both_layouts = pytest.mark.parametrize("layout", ["pull", "mouth"])


class Table:
    def __init__(self, layout="pull", first=()):
        self.signals = []
        self.sim = SimHardware("camera", self.signals.append, layout=layout)
        self.sim.shoe.load([*first, *self.sim.cards("blue")])
        self.sim.run(1)

    def draw(self, move="pull"):
        self.signals.clear()
        getattr(self.sim.shoe, move)()
        self.sim.settle()
        (draw,) = (signal for signal in self.signals if isinstance(signal, Draw))
        self.sim.run(0.3)
        return draw


@both_layouts
@pytest.mark.parametrize("cards", [10, pytest.param(52, marks=pytest.mark.long)])
def test_cards_are_dealt(layout, cards):
    assert deal(layout, decks=1, seed=1, cards=cards) == {"right": cards}


@both_layouts
def test_a_joker_and_a_covered_index_are_unknown_cards(layout):
    table = Table(layout, [SimCard(None, None)])
    read = [table.draw(move).identity for move in ("pull", "pull", "pull_unread", "pull")]
    assert read == [None, "2c", None, "4c"]


def test_two_cards_at_once():
    assert Table().draw("pull_two").doubt == "several"


@pytest.mark.parametrize(
    ("fault", "trouble"),
    [("camera_frozen", "frozen"), ("camera_dark", "dark"), ("camera_unplugged", "missing")],
)
def test_a_fault_is_told_and_mended(fault, trouble):
    table = Table()
    table.sim.inject(fault)
    table.sim.run(2)
    assert table.signals[-1] == Health("camera", trouble)
    assert table.draw().identity is None
    table.sim.mend()
    table.sim.run(3)
    assert table.signals[-1] == Health("camera", None)
    assert table.draw().identity == "3c"


@pytest.mark.long  # the loop's own test enrols pulled cards, and the live camera's those that wait
@pytest.mark.parametrize("layout", ["pull", "mouth"])
def test_the_deck_is_enrolled_by_dealing_it(layout, tmp_path):
    table = Table(layout)
    camera = table.sim.hardware.supervisor.reader
    lesson = camera.begin_enrolment()
    table.sim.shoe.load(table.sim.cards("blue"))
    table.sim.run(1)
    while table.sim.shoe.cards:
        face = table.sim.shoe.cards[0].face
        draw = table.draw()
        assert draw.identity is None
        assert lesson.drawn(face, draw.at)
    assert camera.finish_enrolment(tmp_path / "design.json") == ()
    table.sim.shoe.load(table.sim.cards("red")[20:])
    table.sim.run(1)
    table.sim.hardware.reload()
    assert [table.draw().identity for _ in range(3)] == ["9d", "Td", "Jd"]


def test_opencv_is_loaded_only_for_a_camera():
    code = "import sys, controller.cli, hw_sim.hardware; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_table_says_that_its_camera_has_slowed_and_guesses_no_card():
    with Rig("camera", layout="mouth") as rig:
        rig.sim.device.webcam = replace(ORDINARY, light=0.04)
        rig.sim.restart()
        rig.wait(2)
        assert rig.view.faults == (("camera", "slow"),)
    table = Table("mouth")
    table.sim.device.webcam = replace(ORDINARY, light=0.04)
    table.sim.restart()
    assert [table.draw().identity for _ in range(2)] == [None, None]
    table.sim.device.webcam = ORDINARY
    table.sim.run(3)
    assert Health("camera", None) in table.signals
