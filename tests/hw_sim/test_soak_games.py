"""Soaks of a menu of games, and of tournaments."""

import pytest

from controller.settings.shipped import SHIPPED_FILES
from firmware_bridge.errors import BadInput
from tests.hw_sim.test_soak import soak
from tests.sampling import one_in

EXAMPLES = SHIPPED_FILES / "examples"


def test_a_rooms_own_settings_are_soaked_as_they_stand():
    summary = soak(
        "--config", EXAMPLES / "mixed.toml", "--hands", 30, "--faults", "all", "--seed", 2
    )
    assert summary["violations"] == []
    assert min(summary["games"].values()) > 0


def test_a_game_with_no_ante_may_leave_no_pot(tmp_path):
    path = tmp_path / "table.toml"
    stakes = "chip = 1, ante = 0, small_bet = 2, big_bet = 4"
    path.write_text(f"stakes = {{ {stakes} }}\ndecks = {{ verify = false }}\n")
    assert soak("--config", path, "--hands", 20)["violations"] == []


@pytest.mark.parametrize("dealer", one_in(2, ["careless", "careful"]))
def test_tournaments_are_played_to_a_winner(dealer):
    summary = soak("--tournaments", 2, "--faults", "all", "--dealer", dealer, "--seed", 5)
    assert (summary["violations"], summary["tournaments"]) == ([], 2)
    assert summary["met"].keys() >= {"all_tabled", "announcements", "out_together"}


def test_a_folder_is_soaked_again_whichever_was_played_in_it(tmp_path):
    event = "--config", EXAMPLES / "tournament.toml"
    for run in ("--hands", 2), (*event, "--hands", 2), (*event, "--hands", 2), ("--hands", 2):
        assert soak(*run, "--data", tmp_path)["violations"] == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--hands", 5), "not both"),
        (("--config", EXAMPLES / "mixed.toml"), "mixed.toml has no tournament"),
    ],
)
def test_tournaments_that_cannot_be_played_are_refused(flags, message):
    with pytest.raises(BadInput, match=message):
        soak("--tournaments", 1, *flags)
