import re
import tomllib
from random import Random

import pytest
from typer.testing import CliRunner

from hw_sim.benchmarks.settling import pokerkit_hands
from hw_sim.cli import app
from tests.controller.phh.hands import QUARTERED, QUARTERED_STACKS, lines, toml, without_answers


def replay(*arguments):
    return CliRunner().invoke(
        app, ["replay", "--json", *map(str, arguments)], catch_exceptions=False
    )


@pytest.mark.parametrize("shoe", ["pn532", "acr122u", "cr95hf", "camera"])
def test_the_recorded_hands_through_each_shoe(shared, tmp_path, shoe):
    recorded = sorted((shared / "hands/recorded").glob("*.phh"))
    result = replay(*(without_answers(path, tmp_path) for path in recorded), "--shoe", shoe)
    wanted = [tomllib.loads(path.read_text())["finishing_stacks"] for path in recorded]
    assert [line["finishing_stacks"] for line in lines(result)] == wanted
    keyed, dealt = map(int, re.findall(r"\d+", result.stderr))
    assert keyed <= (0.02 * dealt if shoe == "camera" else 0)


@pytest.mark.parametrize("name", ["hard", "stud-and-razz/hard", "stud-and-razz/wsop-event-43"])
def test_the_hard_hands(shared, tmp_path, name):
    source = shared / f"hands/{name}.phhs"
    wanted = [hand["finishing_stacks"] for hand in tomllib.loads(source.read_text()).values()]
    result = replay(without_answers(source, tmp_path))
    assert [line["finishing_stacks"] for line in lines(result)] == wanted


@pytest.mark.parametrize("variant", ["F7S/8", "FR"])
def test_unknown_cards_are_filled_so_that_the_recorded_openers_open(tmp_path, variant):
    chance = Random(3)

    def hide(deal):
        cards = re.findall("..", deal[2])
        return deal[1] + "".join("??" if chance.random() < 0.6 else card for card in cards)

    path = tmp_path / "hands.phhs"
    path.write_text(re.sub(r"(d dh p\d )(\w+)", hide, pokerkit_hands(25, 3, variant)))
    result = replay(path, "--layout", "mouth")
    assert [line for line in lines(result) if not line["ok"]] == []
    assert len(lines(result)) == 25


def test_an_illegal_hand_does_not_stop_the_next(tmp_path):
    path = tmp_path / "hands.phhs"
    path.write_text(f"[1]\n{toml(actions=[*QUARTERED['actions'][:3], 'p1 pb'])}[2]\n{toml()}")
    result = replay(path)
    first, second = lines(result)
    assert (first["action"], first["error"]) == (4, "Seat 2 is to act, not seat 1")
    assert (second["finishing_stacks"], result.exit_code) == (QUARTERED_STACKS, 1)


def test_an_unknown_stack_is_dealt_in_and_finishes_unknown(tmp_path):
    path = tmp_path / "hand.phh"
    path.write_text(toml(starting_stacks=[float("inf"), 100, float("inf")]))
    assert lines(replay(path))[0]["finishing_stacks"] == [None, 98, None]


def test_spread_limit_a_raked_record_and_one_that_stops_early(tmp_path):
    actions = [action.replace("cbr 4", "cbr 7") for action in QUARTERED["actions"]]
    hands = [
        toml(actions=actions[:10]).replace("cbr 7", "cbr 4"),
        toml(variant="S7S/8", min_bet=2, _max_bet=10, actions=actions),
        toml(finishing_stacks=[102, 98, 97]),
    ]
    path = tmp_path / "hands.phhs"
    path.write_text("".join(f"[{n}]\n{hand}" for n, hand in enumerate(hands, 1)))
    result = replay(path)
    stacks = [line["finishing_stacks"] for line in lines(result)]
    assert (stacks, result.exit_code) == ([[93, 97, 97], [105, 98, 97], [102, 98, 97]], 0)
