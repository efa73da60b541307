import re
import tomllib
from random import Random

import pytest
import tomli_w
from typer.testing import CliRunner

from hw_sim.benchmarks.settling import pokerkit_hands
from hw_sim.cli import app
from tests.controller.phh.hands import QUARTERED, QUARTERED_STACKS, lines, toml

SHOES = {"pn532": 12, "acr122u": 4, "cr95hf": 4, "camera": 2}  # with the size of each one's sample
LONG = pytest.mark.long


def replay(*arguments):
    return CliRunner().invoke(
        app, ["replay", "--json", *map(str, arguments)], catch_exceptions=False
    )


def replay_hands(hands, folder, shoe):
    """Each must pay its recorded stacks, which the table is not shown."""
    wanted = [hand.pop("finishing_stacks") for hand in hands]
    path = folder / "hands.phhs"
    path.write_text(tomli_w.dumps({str(n): hand for n, hand in enumerate(hands, 1)}))
    result = replay(path, "--shoe", shoe)
    assert [line["finishing_stacks"] for line in lines(result)] == wanted
    keyed, dealt = map(int, re.findall(r"\d+", result.stderr))
    assert keyed <= (0.02 * dealt if shoe == "camera" else 0)


@pytest.mark.parametrize("shoe", SHOES)
def test_the_recorded_hands_through_each_shoe(shared, sample, tmp_path, shoe):
    files = sample(sorted((shared / "hands/recorded").glob("*.phh")), SHOES[shoe])
    replay_hands([tomllib.loads(path.read_text()) for path in files], tmp_path, shoe)


@pytest.mark.parametrize("shoe", ["pn532", *(pytest.param(s, marks=LONG) for s in list(SHOES)[1:])])
@pytest.mark.parametrize("name", ["hard", "stud-and-razz/hard", "stud-and-razz/wsop-event-43"])
def test_the_hard_hands(shared, sample, tmp_path, name, shoe):
    hands = tomllib.loads((shared / f"hands/{name}.phhs").read_text()).values()
    replay_hands(sample(hands, 12), tmp_path, shoe)


@pytest.mark.parametrize("variant", ["F7S/8", "FR"])
def test_unknown_cards_are_filled_so_that_the_recorded_openers_open(sample, tmp_path, variant):
    chance, count = Random(3), len(sample(range(25), 8))

    def hide(deal):
        cards = re.findall("..", deal[2])
        return deal[1] + "".join("??" if chance.random() < 0.6 else card for card in cards)

    path = tmp_path / "hands.phhs"
    path.write_text(re.sub(r"(d dh p\d )(\w+)", hide, pokerkit_hands(count, 3, variant)))
    result = replay(path, "--layout", "mouth")
    assert [line for line in lines(result) if not line["ok"]] == []
    assert len(lines(result)) == count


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
