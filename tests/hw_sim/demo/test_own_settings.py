"""The demo under a room's own settings, in simulated time."""

from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput
from hw_sim.cli import app
from hw_sim.demo.room import Room
from hw_sim.rig import Rig
from tests.hw_sim.demo.test_room import play_out, press, run, until

MIXED, TOURNAMENT = (
    SHIPPED_FILES / "examples" / name for name in ("mixed.toml", "tournament.toml")
)


@contextmanager
def opened(path, seed=0):
    settings = load_settings(path)
    with Rig(terms=settings.terms, menu=settings.menu, seed=seed) as rig, Room(rig, seed) as room:
        room.open(settings.language)
        yield room


def stacks(room):
    return [seat.stack // 100 for seat in room.view.seats if seat.state != "empty"]


def test_the_buy_ins_suit_the_stakes_and_the_hints_are_in_the_rooms_language(tmp_path):
    path = tmp_path / "table.toml"
    text = MIXED.read_text().replace("hands = 8", "hands = 1").replace("USD", "EUR")
    path.write_text(f'language = "it"\n{text}\n[decks]\nverify = false\n')
    with opened(path) as room:
        assert (room.view.language, room.view.currency) == ("it", "EUR")
        assert stacks(room) == [400, 55, 500, 300, 110, 450]
        assert room.scene()["hurry"] is None
        room.order("autoplay on")
        until(room, lambda: room.view.step.kind == "new_game")
        run(room, "autoplay off", 1)
        assert "Annunciato" in room.scene()["hint"]
        press(room, "announce")
        press(room, "start")
        play_out(room)
        assert room.view.game == "stud_high"


def test_a_hurried_tournament_is_played_to_a_winner_and_then_again():
    with opened(TOURNAMENT) as room:
        assert stacks(room) == [5000] * 6
        steps = set()
        room.rig.watch(lambda view: steps.add(view.step.kind), lambda _: None)
        room.order("autoplay on")
        for hand in range(1, 4):
            until(room, lambda hand=hand: room.view.hand == hand and room.view.stub)
            assert room.scene()["hurry"] == "End level"
            run(room, "hurry", 1)
        until(room, lambda: room.view.step.kind == "new_game")
        assert room.view.level.number == 4
        while room.scene()["hurry"]:
            run(room, "hurry", 1)
        until(room, lambda: room.view.step.kind == "won")
        assert steps >= {"race", "break", "show_all"}
        until(room, lambda: room.view.level.number == 1 and room.view.stub)
        assert len(stacks(room)) == 6


@pytest.mark.parametrize("example", ["spread-limit", "time-game"])
def test_the_other_examples_play_by_themselves(example):
    with opened(SHIPPED_FILES / "examples" / f"{example}.toml") as room:
        room.order("autoplay on")
        until(room, lambda: room.view.hand == 3)


def test_a_bad_file_stops_the_demo_with_its_key(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(MIXED.read_text().replace('"razz",', '"holdem",'))
    with pytest.raises(BadInput, match=r"table.toml: games\[1\].rotation"):
        CliRunner().invoke(app, ["demo", "--config", str(path)], catch_exceptions=False)
