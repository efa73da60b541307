import re

import pytest

from controller.rules.house import Drop, Rake, Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput

MIXED = (SHIPPED_FILES / "examples/mixed.toml").read_text(encoding="utf-8")
TOURNAMENT = (SHIPPED_FILES / "examples/tournament.toml").read_text(encoding="utf-8")
SPREAD = (SHIPPED_FILES / "examples/spread-limit.toml").read_text(encoding="utf-8")
TIME = (SHIPPED_FILES / "examples/time-game.toml").read_text(encoding="utf-8")
CAP = "{ 2 = 1, 3 = 2, 5 = 4 }"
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


def test_spread_limit_with_fees_by_players_and_street(menu):
    stud, hi_lo = menu(SPREAD)
    assert stud.terms.stakes == Stakes(0, 100, 100, 500, 100, spread_limit=True)
    assert hi_lo.terms.stakes == Stakes(100, 200, 200, 1000, 100, spread_limit=True)
    assert stud.terms.rake == Rake(1000, 100, ((2, 100), (3, 200), (5, 400)), from_street=4)
    assert stud.terms.drop == Drop(((4, 100),), 1000, from_street=4)
    assert menu(SPREAD.replace(CAP, '{ "5" = 4, 2 = 1, 3 = 2 }')) == (stud, hi_lo)


def test_a_games_own_limits_replace_the_tables_of_the_other_kind(menu):
    fixed = SPREAD.replace("min_bet = 2, max_bet = 10", "small_bet = 4, big_bet = 8")
    assert menu(fixed)[1].terms.stakes == Stakes(100, 200, 400, 800, 100)
    spread = TIME + '[[games]]\nname = "A"\nstakes = { min_bet = 10, max_bet = 50 }'
    assert menu(spread)[0].terms.stakes == Stakes(300, 1000, 1000, 5000, 500, 100, True)


def test_a_smaller_ante_chip_and_time_in_advance(menu):
    [game] = menu(TIME + '[[games]]\nname = "A"')
    assert (game.terms.smallest_chip, game.terms.time_in_advance) == (100, True)


@pytest.mark.parametrize("text", [MIXED, TOURNAMENT, SPREAD], ids=["mixed", "tournament", "spread"])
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
        (TOURNAMENT, "chip = 500,", "chip = 25,", "levels[7].chip cannot be 25; write 100 or more"),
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
        (TOURNAMENT, "[house]", "[drop]\namount = { 5 = 1 }\n[house]", "tournament has no rake"),
        (TOURNAMENT, "ante = 100,", "ante = 150,", "levels[4].ante cannot be 150"),
        (TOURNAMENT, "break = 10", "break = 0", "levels, after level 3: break cannot be 0"),
        (TOURNAMENT, "ante = 50,", "ante = 50, ante_chip = 5,", "levels[2].ante_chip is for cash"),
        (
            TOURNAMENT,
            "bring_in = 75, small_bet = 200, big_bet = 400",
            "min_bet = 200, max_bet = 400",
            "levels[2].min_bet mixes fixed and spread limits; write small_bet and big_bet",
        ),
        (SPREAD, "max_bet = 5", "big_bet = 5", "toml: stakes.min_bet and big_bet are both set"),
        (SPREAD, "max_bet = 5", "", "stakes.max_bet is missing"),
        (SPREAD, "max_bet = 10", "max_bet = 1", "games[2].stakes.max_bet cannot be 1; write at"),
        (SPREAD, "min_bet = 1 ", "min_bet = 0 ", "min_bet cannot be 0; write one chip or more"),
        (SPREAD, "# bring_in = 2", "bring_in = 6", "bring_in cannot be 6; write from min_bet to"),
        (SPREAD, "min_bet = 1 ", "minimum_bet = 1 ", "did you mean min_bet?"),
        (SPREAD, "min_bet = 1 ", "low_bet = 1 ", "low_bet is not a setting; use one of"),
        (SPREAD, CAP, "{ 2 = 2, 5 = 1 }", "rake.cap: for 5 players write at least as much as"),
        (SPREAD, CAP, "{ 9 = 2 }", "rake.cap: in place of 9 write a number of players, 2 to 8"),
        (SPREAD, CAP, '{ 2 = 1, " 2" = 2 }', "write one amount for 2 players"),
        (SPREAD, CAP, "{}", "rake.cap: write one amount, or amounts by the players"),
        (SPREAD, CAP, "[1, 2]", "rake.cap cannot be this list; write one amount, or"),
        (SPREAD, CAP, "{ 2 = -1 }", "rake.cap: for 2 players write a plain number"),
        (SPREAD, CAP, "{ 2 = 1.5 }", "rake.cap.2 cannot be 1.5; write a multiple"),
        (SPREAD, CAP, "{ 2 = 0 }", "rake.cap.2 cannot be 0; write at least rake.step"),
        (SPREAD, "from_street = 4 ", "from_street = 8 ", "rake.from_street cannot be 8; write a"),
        (TIME, "ante_chip = 1", "", "ante cannot be 3; write a multiple of stakes.chip, 5, or set"),
        (TIME, "ante_chip = 1", "ante_chip = 3", "ante_chip cannot be 3; write a chip that"),
        (TIME, "ante = 3", "ante = 3.5", "write a multiple of stakes.ante_chip, 1"),
        (TIME, "in_advance = true", 'in_advance = "yes"', "write true or false"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_mistake_is_told_with_file_key_and_remedy(menu, text, old, new, message):
    assert old in text
    with pytest.raises(BadInput, match=r"^\S+table\.toml: ") as refused:
        menu(text.replace(old, new, 1))
    assert message in str(refused.value)
