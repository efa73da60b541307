import subprocess
import sys
import tomllib
from datetime import time
from math import inf, nan

import pytest
from typer.testing import CliRunner

from controller.cli import app
from hw_sim.benchmarks.settling import pokerkit_hands
from tests.controller.phh.hands import QUARTERED, QUARTERED_STACKS, lines, toml, without_answers

ACTIONS = QUARTERED["actions"]


def run(*arguments):
    return CliRunner().invoke(
        app, ["check", "--json", *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def check(tmp_path):
    def checked(text, *flags):
        path = tmp_path / "hand.phh"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        result = run(path, *flags)
        return result.exit_code, *lines(result)

    return checked


def test_the_reference_hands_are_paid_as_recorded(shared, tmp_path):
    recorded = sorted((shared / "hands/recorded").glob("*.phh"))
    hard = shared / "hands/hard.phhs"
    hands = [tomllib.loads(path.read_text()) for path in recorded]
    hands += tomllib.loads(hard.read_text()).values()
    result = run(*(without_answers(path, tmp_path) for path in [*recorded, hard]))
    assert [line["finishing_stacks"] for line in lines(result)] == [
        h["finishing_stacks"] for h in hands
    ]
    assert (result.exit_code, len(hands)) == (0, 533)


@pytest.mark.parametrize(("name", "count"), [("hard", 306), ("wsop-event-43", 23)])
def test_stud_high_and_razz_are_paid_as_recorded(shared, tmp_path, name, count):
    source = shared / f"hands/stud-and-razz/{name}.phhs"
    wanted = [hand["finishing_stacks"] for hand in tomllib.loads(source.read_text()).values()]
    result = run(without_answers(source, tmp_path))
    assert [line["finishing_stacks"] for line in lines(result)] == wanted
    assert (result.exit_code, len(wanted)) == (0, count)


@pytest.mark.parametrize(
    ("name", "count"), [("spread-limit", 180), ("antes", 60), ("tied-razz", 8)]
)
def test_spread_limit_and_odd_antes_are_paid_as_recorded(shared, tmp_path, name, count):
    source = shared / f"hands/spread-and-antes/{name}.phhs"
    wanted = [hand["finishing_stacks"] for hand in tomllib.loads(source.read_text()).values()]
    result = run(without_answers(source, tmp_path))
    assert [line["finishing_stacks"] for line in lines(result)] == wanted
    assert (result.exit_code, len(wanted)) == (0, count)


@pytest.mark.parametrize(
    ("folder", "count"),
    [("hands", 150), ("hands/stud-and-razz", 84), ("hands/spread-and-antes", 45)],
)
def test_the_illegal_hands_are_refused_at_their_action(shared, tmp_path, folder, count):
    source = shared / folder / "illegal.phhs"
    result = run(without_answers(source, tmp_path))
    wanted = [hand["_illegal_action"] for hand in tomllib.loads(source.read_text()).values()]
    assert [line["action"] for line in lines(result)] == wanted
    assert (result.exit_code, len(wanted)) == (1, count)


@pytest.mark.parametrize("variant", ["F7S/8", "F7S", "FR"])
def test_hands_that_pokerkit_ran_are_legal_and_paid_alike(check, variant):
    status, *verdicts = check(pokerkit_hands(150, seed=7, variant=variant))
    assert [verdict for verdict in verdicts if not verdict["ok"]] == []
    assert (status, len(verdicts)) == (0, 150)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("Th", "10h").replace("Ts", "10♠"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: text.lower(),
        lambda text: text.upper(),
        lambda text: text.replace("KcKdKh", "Kc Kd, Kh  # rolled up").replace("p2 pb", " p2  pb "),
        lambda text: f"# one hand\r\n[1]  # the first\r\n{text}",
    ],
)
def test_a_hand_as_people_save_it(check, saved):
    status, verdict = check(saved(toml()))
    assert (status, verdict["finishing_stacks"]) == (0, QUARTERED_STACKS)


def test_decimals_stay_exact_and_set_the_chip(check):
    text = toml(antes=[0.1] * 3, starting_stacks=[100.1, 100.2, 100.3])
    assert check(text)[1]["finishing_stacks"] == [103.2, 98.7, 98.7]  # halves of 9.2 and 9.1
    assert check(text + "[_house]\nchip = 0.01")[1]["finishing_stacks"] == [103.15, 98.68, 98.77]


def test_small_change_stays_in_the_stacks_and_goes_with_the_high(check):
    fives = [action.replace("cbr 4", "cbr 10") for action in ACTIONS]
    stakes = {"antes": [5] * 3, "bring_in": 5, "small_bet": 10, "big_bet": 20, "actions": fives}
    house = {"chip": 5, "rake_chip": 1}
    text = toml(**stakes, starting_stacks=[100, 103, 104], _rake=3, _drop=1, _house=house)
    assert check(text)[1]["finishing_stacks"] == [111, 98, 94]  # 56 is paid as 31, 15 and 10


def test_an_ante_in_smaller_chips(check):
    fives = [action.replace("cbr 4", "cbr 10") for action in ACTIONS]
    stakes = {"antes": [3] * 3, "bring_in": 5, "small_bet": 10, "big_bet": 20, "actions": fives}
    for house in {"chip": 5, "ante_chip": 1}, {"chip": 5, "rake_chip": 1}:
        assert check(toml(**stakes, _house=house))[1]["finishing_stacks"] == [111, 97, 92]


@pytest.mark.parametrize(("trimmed", "stacks"), [(True, [3, 95, 105]), (False, [11, 95, 97])])
def test_a_short_ante_wins_all_the_antes_unless_they_are_trimmed(check, trimmed, stacks):
    run_out = [f"d dh {card}" for card in ("p1 Qc", "p3 4s", "p1 Qd", "p3 7s", "p1 9c", "p3 Ts")]
    actions = [*ACTIONS[:3], "p2 pb", "p3 cbr 4", "p2 f", *run_out]
    actions += ["d dh p1 9d", "d dh p3 Js", "p1 sm -", "p3 sm"]
    text = toml(
        antes=[5] * 3, starting_stacks=[1, 102, 100], actions=actions, ante_trimming_status=trimmed
    )
    assert check(text)[1]["finishing_stacks"] == stacks


def test_two_players_antes_are_in_reverse_order(check):
    actions = [*ACTIONS[:2], "p2 pb", "p1 f"]
    text = toml(antes=[0, 7], starting_stacks=[100, 100], actions=actions)
    assert check(text)[1]["finishing_stacks"] == [93, 107]


@pytest.mark.parametrize(
    ("actions", "stacks"), [(0, [99, 99, 99]), (2, [99, 99, 99]), (10, [93, 97, 97])]
)
def test_a_record_that_stops_early_is_lawful_and_unfinished(check, actions, stacks):
    status, verdict = check(toml(actions=ACTIONS[:actions]))
    assert (status, verdict["unfinished"], verdict["finishing_stacks"]) == (0, True, stacks)
    assert check(toml(actions=ACTIONS[:actions], finishing_stacks=stacks))[0] == 0
    assert check(toml(actions=ACTIONS[:actions], finishing_stacks=[90, 90, 90]))[0] == 1


@pytest.mark.parametrize(
    ("results", "status", "rake"),
    [
        ({"finishing_stacks": [102, 98, 97]}, 0, 3),
        ({"finishing_stacks": [103.25, 98.12, 98.13]}, 1, None),
        ({"finishing_stacks": [103.25, 98.13, 98.12]}, 0, 0.5),
        ({"winnings": [9, 4, 5]}, 1, None),
        ({"winnings": [9, 5, 4]}, 0, 3),
        ({"winnings": [11, 5, 5]}, 0, None),
        ({"winnings": [9, 5, 4], "starting_stacks": [inf] * 3}, 0, 3),
        ({"winnings": [9, 5, 4], "finishing_stacks": QUARTERED_STACKS}, 1, None),
        ({"finishing_stacks": [101, 98, 98]}, 1, None),
        ({"finishing_stacks": [102, 97, 98], "_rake": 0}, 1, None),
    ],
)
def test_missing_chips_are_the_rake_if_that_gives_the_figures(check, results, status, rake):
    found, verdict = check(toml(**results))
    assert (found, verdict.get("rake")) == (status, rake)


def test_an_unknown_stack_never_runs_out_and_finishes_unknown(check):
    status, verdict = check(toml(starting_stacks=[inf, 100, inf]))
    assert (status, verdict["finishing_stacks"]) == (0, [None, 98, None])
    war = [f"p{2 - n % 2} cbr {4 * (n + 1)}" for n in range(999)]
    actions = [*ACTIONS[:2], *war, "p1 f"]
    status, verdict = check(toml(antes=[1, 1], starting_stacks=[inf, 5000], actions=actions))
    assert (status, verdict["finishing_stacks"]) == (0, [None, 5000 + 1 + 4 * 998])


@pytest.mark.parametrize(
    ("recorded", "status"), [([inf, 98, 98], 0), ([inf, inf, 98], 0), ([inf, 99, 97], 1)]
)
def test_known_stacks_beside_an_unknown_one_are_still_compared(check, recorded, status):
    assert check(toml(starting_stacks=[inf, 100, 100], finishing_stacks=recorded))[0] == status


@pytest.mark.parametrize("zone", [{}, {"time_zone": "America/Toronto"}])
def test_a_hand_may_say_when_it_began(check, zone):
    status, verdict = check(toml(time=time(23, 59, 30), day=1, month=2, year=2026, **zone))
    assert (status, verdict["finishing_stacks"]) == (0, QUARTERED_STACKS)


def test_a_hand_in_the_default_house_is_checked_without_loading_pydantic(tmp_path):
    (tmp_path / "hand.phh").write_text(toml(_house={"chip": 1}))
    program = ["-X", "importtime", "-c", "from controller.cli import main; main()"]
    command = [sys.executable, *program, "check", tmp_path / "hand.phh"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "controller.phh.referee" in loaded
    assert "pydantic" not in loaded


def test_recorded_stacks_are_compared_and_never_copied(check):
    status, verdict = check(toml(finishing_stacks=[100, 100, 100]))
    assert (status, verdict["ok"], verdict["finishing_stacks"]) == (1, False, QUARTERED_STACKS)


@pytest.mark.parametrize(
    ("ending", "stacks"),
    [
        (["p1 sm", "p2 sm -", "p3 sm -"], [93, 103, 104]),
        (["p2 sm -"], [93, 114, 93]),
        ([], [93, 93, 114]),
        (["p3 sm", "p1 sm", "p2 sm"], [93, 114, 93]),
    ],
)
def test_only_tabled_cards_speak(check, ending, stacks):
    assert check(toml(actions=ACTIONS[:-3] + ending))[1]["finishing_stacks"] == stacks


@pytest.mark.parametrize("last", ["p1 sm -", "p1 sm"])
def test_a_winner_by_folds_may_show_or_not(check, last):
    actions = [*ACTIONS[:3], "p2 pb", "p3 f", "p1 cbr 4", "p2 f", last]
    assert check(toml(actions=actions))[1]["finishing_stacks"] == [104, 97, 99]


def test_a_later_show_fills_in_unknown_cards_in_any_order(check):
    actions = ["d dh p1 ????Kh", *ACTIONS[1:-3], "p1 sm 9d9cQdQcKhKdKc", *ACTIONS[-2:]]
    assert check(toml(actions=actions))[1]["finishing_stacks"] == QUARTERED_STACKS


@pytest.mark.parametrize(
    ("actions", "position", "error"),
    [
        (["d dh p1 ????Kh", *ACTIONS[1:]], 31, "shows unknown cards"),
        ([*ACTIONS[:-3], "p1 sm KcKdKhQcQd9c8s"], 31, "was not dealt 8s"),
        ([*ACTIONS[:-3], "p1 sm -", "p1 sm"], 32, "cannot muck"),
        ([*ACTIONS[:4], "p1 sm -"], 5, "betting to come"),
        (["d dh p1 ??????", "d dh p2 ????2c", "d dh p3 ??????", "p1 pb"], 4, "Seat 2 is to act"),
        ([*ACTIONS[:24], "d db 9d"], 25, "no common card"),
    ],
)
def test_an_illegal_action_is_named(check, actions, position, error):
    status, verdict = check(toml(actions=actions))
    assert (status, verdict["action"]) == (1, position)
    assert error in verdict["error"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (toml(variant="NT"), "variant is NT"),
        (toml(antes=[1, 1]), "one amount for each player"),
        (toml(starting_stacks=[100, -1, 100]), "starting_stacks has -1"),
        (toml(small_bet="4"), "small_bet has '4'"),
        (toml(big_bet=float("inf")), "big_bet has Infinity"),
        (toml(bring_in=4), "stakes must rise"),
        (toml(variant="SR"), "lacks min_bet, _max_bet"),
        (toml(variant="SR", min_bet=2, _max_bet=1), "min_bet <= bring_in <= _max_bet"),
        (toml(ante_trimming_status="no"), "write true or false"),
        (toml(winnings=[1, 2]), "one amount for each player"),
        (toml(bring_in=0.125), "set _house.chip"),
        (toml(actions=["d dh p1 KcKdKx"]), "'kx' is not a card"),
        (toml(actions=["p9 f"]), "no p9"),
        (toml(actions=["p1 dances"]), "not an action"),
        (toml(_house={"max_raise": 4}), "max_raise is not a house setting"),
        (toml(_house={"tied_boards": "age"}), '"seat" or "suit"'),
        (toml().replace("bring_in", "bringin"), "lacks bring_in"),
        ("", "holds no hand"),
        ("a = " + "[" * 5000, "nested over 16 deep"),
        ("a = [", "not valid TOML"),
        (toml(starting_stacks=[100, -inf, 100]), "starting_stacks has -Infinity"),
        (toml(starting_stacks=[100, nan, 100]), "starting_stacks has NaN"),
        (toml(antes=[1, inf, 1]), "antes has Infinity"),
        (toml(actions=["p1 cbr 4.005"]), "4.005 is not a whole number of 0.01 chips"),
        (toml(_house={"chip": 1e-9}), "_house.chip must be above 0"),
        (toml(_house={"chip": 1, "rake_chip": 0.3}), "1 is not a whole number of _house.rake_chip"),
        (toml(_house={"chip": 1}, _drop=0.5), "0.5 is not a whole number of 1 chips"),
        (toml(_house={"rake_chip": 0.5}, starting_stacks=[9, 0.5, 9]), "less than one chip of 1"),
        (toml().encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_unusable_input_gets_one_clear_message(check, text, error):
    status, verdict = check(text)
    assert (status, verdict["ok"]) == (2, False)
    assert error in verdict["error"]


def test_one_bad_hand_or_file_does_not_stop_the_rest(tmp_path):
    path = tmp_path / "hands.phhs"
    path.write_text(f"[1]\nvariant = \n[2]\n{toml(variant='FT')}[3]\n{toml()}")
    result = run(tmp_path / "missing.phh", path)
    assert [(line["hand"], line["ok"]) for line in lines(result)] == [
        (None, False),
        (1, False),
        (2, False),
        (3, True),
    ]
    assert "line 2" in lines(result)[1]["error"]


def test_a_slip_is_placed_by_its_line_in_the_file(check):
    text = f"# three hands\n\n[1]\n{toml()}\n[2]\n[3]\nvariant = \n"
    assert f"line {len(text.splitlines())}," in check(text)[3]["error"]


def test_a_named_house_applies_under_the_hands_own(check):
    raises = ["p2 cbr 4", "p3 cbr 8", "p1 cbr 12", "p2 cbr 16", "p3 cbr 20", "p1 f", "p2 f"]
    actions = ACTIONS[:3] + raises
    assert check(toml(actions=actions))[1]["error"] == "Betting is capped at $16"
    assert check(toml(actions=actions), "--house", "wsop-live")[0] == 0
    assert check(toml(actions=actions, _house={"max_raises": 3}), "--house", "wsop-live")[0] == 1
