import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from controller.table.commands import showdown
from controller.table.records import SeatRecord
from controller.table.state import Deal
from firmware_bridge.errors import BadInput
from firmware_bridge.lamps import ws2812
from hw_sim.cli import app
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.soak import MISTAKES, Soak
from tests.controller.journal.commands import doorcard


def soak(*arguments):
    result = CliRunner().invoke(
        app, ["soak", "--json", *map(str, arguments)], catch_exceptions=False
    )
    summary = json.loads(result.stdout)
    assert result.exit_code == bool(summary["violations"])
    return summary


def test_a_clean_hand_costs_two_presses_beyond_its_actions_and_proofs():
    summary = soak("--hands", 20)
    assert (summary["violations"], summary["faults"]) == ([], {})
    assert (summary["settled"], summary["clean_hands"], summary["most_extra_presses"]) == (
        20,
        20,
        2,
    )


def test_a_soak_holds_a_strip_to_the_screen_and_to_its_current(monkeypatch):
    flags = "--lamps", "ws2812", "--hands"
    assert soak(*flags, 15, "--faults", "all")["violations"] == []
    monkeypatch.setattr(ws2812, "COLOUR_CURRENT", 2)
    assert "the lamps were sent a current of" in soak(*flags, 1)["violations"][0]
    monkeypatch.setattr(ws2812, "COLOURS", [(255, 0, 0), (0, 0, 0), (0, 0, 0)])
    assert "hand lamp" in str(soak(*flags, 1)["violations"])


@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_is_made_reported_and_put_right(name):
    with Rig(terms=replace(TERMS, verify_decks=False)) as rig:
        shift = Soak(rig, 1, "none")
        while not shift.faults[name]:
            assert shift.hands < 30, "it could never be made"
            shift._due = [MISTAKES[name]._replace(odds=1)]
            shift.play_hand()
    assert shift.judge.violations == []


@pytest.mark.parametrize(
    ("shoe", "layout", "hands"),
    [
        ("pn532", "mouth", 20),
        ("cr95hf", "pull", 10),
        ("acr122u", "pull", 10),
        pytest.param("camera", "pull", 15, marks=pytest.mark.long),
    ],
)
def test_everything_at_once(shoe, layout, hands):
    summary = soak("--hands", hands, "--faults", "all", "--shoe", shoe, "--layout", layout)
    assert summary["violations"] == []
    assert summary["faults"].keys() - MISTAKES


def test_the_settings_are_changed_between_houses(monkeypatch):
    monkeypatch.setattr("hw_sim.shift.soak.HANDS_A_HOUSE", 4)
    monkeypatch.setattr("hw_sim.shift.soak.HANDS_A_SHIFT", 6)
    assert soak("--hands", 13, "--faults", "all")["violations"] == []


def test_a_seed_gives_the_same_run():
    first, again, other = (soak("--hands", 4, "--faults", "all", "--seed", s) for s in (5, 5, 6))
    assert first == again != other


def test_a_data_folder_can_be_soaked_again(tmp_path):
    assert [soak("--hands", 5, "--data", tmp_path)["violations"] for _ in range(2)] == [[], []]


def test_a_soak_and_a_live_table_never_share_a_folder(tmp_path):
    live, soaked = tmp_path / "live", tmp_path / "soaked"
    doorcard("init", "--data", live)
    for data in live, live / "table.toml":
        with pytest.raises(BadInput, match="Name a new folder"):
            soak("--hands", 1, "--data", data)
    assert [path.name for path in live.iterdir()] == ["table.toml"]
    soak("--hands", 1, "--data", soaked)
    assert doorcard("init", "--data", soaked).status == 2


def hole_cards_shown(patch):
    patch.setattr(Deal, "face_up", lambda self, place: place.facing != "burn")
    patch.setattr(Deal, "public", lambda self: {p: f.face for p, f in self.felt.faces.items()})


def stacks_not_carried(patch):
    def unchanged(**seat):
        return SeatRecord(**seat | {"closing": seat["opening"]})

    patch.setattr(showdown, "SeatRecord", unchanged)


@pytest.mark.parametrize(
    ("plant", "caught"),
    [
        (hole_cards_shown, "a hidden card was shown"),
        (stacks_not_carried, "stack is wrong"),
    ],
)
def test_the_judge_catches_a_fault_planted_in_the_table(monkeypatch, plant, caught):
    plant(monkeypatch)
    with Rig() as rig:
        shift = Soak(rig, 0, "none")
        while shift.hands < 40 and not any(caught in text for text in shift.judge.violations):
            shift.play_hand()
    assert any(caught in text for text in shift.judge.violations)
