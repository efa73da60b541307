import re

import pytest

from controller.rules.house import Drop, Rake, Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput

MIXED = (SHIPPED_FILES / "examples/mixed.toml").read_text(encoding="utf-8")
TOURNAMENT = (SHIPPED_FILES / "examples/tournament.toml").read_text(encoding="utf-8")
ROTATION = 'rotation = ["stud_hi_lo", "razz", "stud_high"]'
SECOND_LEVEL = "{ minutes = 20, ante = 50, bring_in = 75, small_bet = 200, big_bet = 400 }"


@pytest.fixture
def menu(tmp_path):
    def load(text):
        (tmp_path / "table.toml").write_bytes(text.encode())
        return load_settings(tmp_path / "table.toml").menu

    return load


def test_a_game_takes_from_the_table_what_it_leaves_out(menu):
    mixed, big, razz = menu(MIXED)
    assert (mixed.rotation, mixed.hands) == (("stud_hi_lo", "razz", "stud_high"), 8)
    assert mixed.terms.stakes == Stakes(500, 500, 1000, 2000, chip=500)
    assert (mixed.terms.rake, mixed.terms.drop) == (
        Rake(1000, 100, 400, 1000, 100),
        Drop(100, 3000),
    )
    assert big.terms.rake == Rake(1000, 100, 500, 1000, 100)
    assert (razz.terms.game, razz.terms.smallest_chip, razz.terms.drop.amount) == ("razz", 100, 0)


def test_a_bring_in_is_not_taken_from_other_stakes(menu):
    *_, razz = menu(MIXED.replace("chip = 5\n", "chip = 5\nsmall_bet = 10\nbring_in = 1\n"))
    assert razz.terms.stakes.bring_in == 200


def test_a_level_keeps_the_chip_before_it_and_the_break_after_it(menu):
    [sunday] = menu(TOURNAMENT)
    rows = [
        (level.stakes.chip // 100, level.minutes, level.break_minutes) for level in sunday.levels
    ]
    assert rows[:4] == [(25, 20, 0), (25, 20, 0), (25, 20, 10), (100, 20, 0)]
    assert (sunday.terms.level, sunday.terms.unit, sunday.starting_chips) == (1, "", 5000_00)


def test_the_rake_of_the_cash_games_does_not_reach_a_tournament_beside_them(menu):
    *_, sunday = menu(MIXED + TOURNAMENT[TOURNAMENT.index("[[games]]") :])
    assert (sunday.terms.rake, sunday.terms.drop) == (Rake(), Drop())


@pytest.mark.parametrize("text", [MIXED, TOURNAMENT], ids=["mixed", "tournament"])
def test_as_people_type_it(menu, text):
    typed = re.sub(r"\w+(?= =)|games\]\]", lambda key: key[0].upper(), text)
    typed = typed.replace('"stud_hi_lo"', '"Stud Hi-Lo"').replace('"razz"', '" RAZZ"')
    assert menu("\ufeff" + typed.replace("\n", "\r\n")) == menu(text)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (
            MIXED,
            'game = "razz"',
            'game = "holdem"',
            "games[3].game cannot be 'holdem'; write one of",
        ),
        (
            MIXED,
            ROTATION,
            "rotation = []",
            "games[1].rotation cannot be an empty list; list 1 to 24 games",
        ),
        (MIXED, '"razz", ', '"omaha", ', "in place of 'omaha' write one of"),
        (MIXED, ROTATION, ROTATION + '\ngame = "razz"', "games[1].game and rotation are both set"),
        (MIXED, ROTATION, "", "games[1].rotation is missing"),
        (MIXED, "hands = 8", "", "games[1].hands is missing"),
        (MIXED, "hands = 8", "hands = 0", "games[1].hands cannot be 0; write 1 or more"),
        (MIXED, 'name = "Razz 4/8"', "", "games[3].name is missing"),
        (MIXED, "Razz 4/8", "mixed  10/20", "games[3].name is another game's too"),
        (MIXED, "Razz 4/8", "R" * 41, "write 1 to 40 letters"),
        (MIXED, "stakes = { ante = 5, ", "stakes = { ", "games[1].stakes.ante is missing"),
        (MIXED, "hands = 8", "hands = 8\nante = 5", "games[1].ante is not a setting; move it"),
        (
            MIXED,
            "chip = 1      #",
            "#",
            "games[1].rake.cap cannot be 4; write a multiple of stakes",
        ),
        (MIXED, "chip = 1      #", "chip = 2 #", "rake.chip cannot be 2; write a chip that stakes"),
        (
            MIXED,
            "amount = 1 ",
            "amount = 0.5",
            "drop.amount cannot be 0.5; write a multiple of rake",
        ),
        (TOURNAMENT, "[[games]]", "[games]", "begin each game with a line [[games]]"),
        (TOURNAMENT, "ante = 50,", "ante = 30,", "games[1].levels[2].ante cannot be 30; write a"),
        (TOURNAMENT, "bring_in = 75,", "bring_in = 200,", "levels[2].bring_in cannot be 200"),
        (TOURNAMENT, "big_bet = 400 ", "big_bet = 100 ", "levels[2].big_bet cannot be 100"),
        (TOURNAMENT, "chip = 25, ", "", "levels[1].chip is missing; add it to this level"),
        (TOURNAMENT, "chip = 500,", "chip = 25,", "levels[9].chip cannot be 25; write 100 or more"),
        (TOURNAMENT, "minutes = 20, ante = 50", "ante = 50", "levels[2].minutes is missing"),
        (TOURNAMENT, "ante = 50,", "ante = 50, break = 5,", "give it a line of its own"),
        (TOURNAMENT, SECOND_LEVEL, "{ brake = 5 }", "did you mean break?"),
        (TOURNAMENT, "levels = [", "levels = [{ break = 5 },", "must come between two levels"),
        (TOURNAMENT, "starting_chips = 5000", "", "games[1].starting_chips is missing"),
        (TOURNAMENT, "= 5000\n", "= 5010\n", "starting_chips cannot be 5010"),
        (
            TOURNAMENT,
            "= 5000\n",
            "= 5000\nrake = { percent = 5 }\n",
            "games[1].rake.percent cannot",
        ),
        (TOURNAMENT, "[house]", "[rake]\npercent = 5\ncap = 4\n[house]", "tournament has no rake"),
        (TOURNAMENT, "[house]", "[drop]\namount = 1\n[house]", "toml: drop.amount cannot be 1"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_mistake_is_told_with_file_key_and_remedy(menu, text, old, new, message):
    assert old in text
    with pytest.raises(BadInput, match=r"^\S+table\.toml: ") as refused:
        menu(text.replace(old, new, 1))
    assert message in str(refused.value)
