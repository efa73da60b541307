"""Stud High and Razz, the rotation, and the floor's change of game."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, betting_on, finish, to_payout, up_to

HI_LO, HIGH, RAZZ = (
    {"name": "Hi-Lo"},
    {"name": "High", "game": "stud_high"},
    {"name": "Razz", "game": "razz"},
)
MIXED = {"name": "Mixed", "rotation": ["stud_hi_lo", "razz", "stud_high"], "hands": 2}
BIG = {"name": "Big", "stakes": {"chip": 5, "ante": 5, "small_bet": 10, "big_bet": 20}}
PAIRED = {1: "2c 3c Kh Kd", 2: "As 2d 3h 4c", 3: "Qh Qd 8s 5c"}


def menu(*games, **sections):
    return pytest.mark.table(games=list(games), **sections)


def fold_round(table):
    """The bring-in takes the antes."""
    table.start(HANDS)
    table.deal()
    for key in "call", "fold", "fold", "pay":
        table.press(key)


@menu(HIGH)
def test_in_stud_high_a_low_wins_nothing(table):
    up_to(table, 3)
    to_payout(table)
    assert table.screen.payout == [("Pot", 1, "Whole pot", 9)]
    assert table.screen.view["seats"][1]["note"] == "High card"
    assert table.lamps()[1] == {"high"}


@menu(RAZZ)
def test_in_razz_the_high_card_brings_in_and_the_low_board_opens(table):
    betting_on(table, 3)
    assert table.screen.says == "Seat 1 brings in $2"
    assert "has the high card" in table.refused("fold")
    table.play("1 brings in, 2 calls, 3 calls")
    table.deal()
    assert table.screen.seat == 2
    to_payout(table)
    assert table.screen.payout == [("Pot", 2, "Whole pot", 9)]
    notes = [seat["note"] for seat in table.screen.view["seats"][:3]]
    assert notes == ["One pair", "7-4 low", "10-9 low"]
    assert table.lamps()[2] == {"low"}


@pytest.mark.parametrize(
    "allowed",
    [
        pytest.param(True, marks=menu(HIGH)),
        pytest.param(False, marks=menu(HIGH, house="tda")),
        pytest.param(False, marks=menu(HI_LO)),
        pytest.param(False, marks=menu(RAZZ, house={"open_pair_big_bet": True})),
    ],
)
def test_an_open_pair_allows_the_big_bet_only_where_its_game_says(table, allowed):
    betting_on(table, 4, PAIRED)
    assert ("bet_big" in table.screen.keys) == allowed


@menu(MIXED)
def test_a_rotation_counts_hands_and_no_hand_is_dealt_until_the_change_is_announced(table):
    table.seat(STACKS)
    dealt = []
    for _ in range(7):
        if table.screen.kind == "new_game":
            assert table.beeps() > 0
            assert "Not now" in table.refused("start", after=2)
            assert table.screen.buttons.get("next") is None
            dealt.append(table.screen.says)
            table.press("announce")
        dealt.append((table.screen.game, table.screen.hands_left))
        table.beeps()
        fold_round(table)
    assert dealt == [
        *[("stud_hi_lo", 2), ("stud_hi_lo", 1), "New game: Razz", ("razz", 2), ("razz", 1)],
        *["New game: Stud High", ("stud_high", 2), ("stud_high", 1)],
        *["New game: Stud Hi-Lo", ("stud_hi_lo", 2)],
    ]


@menu(MIXED)
def test_a_void_hand_does_not_count(table):
    up_to(table, 4)
    table.press("void")
    assert table.screen.hands_left == 2


@menu(MIXED | {"hands": 1})
def test_a_payout_that_is_taken_back_is_paid_again_by_its_own_game(table):
    up_to(table, 3)
    paid = finish(table)
    assert (table.screen.game, len(table.screen.payout)) == ("razz", 2)
    table.press("announce")
    table.press("undo")
    table.press("undo")
    assert (table.screen.kind, table.screen.game) == ("payout", "stud_hi_lo")
    table.press("pay")
    assert (table.screen.says, table.screen.stacks) == ("New game: Razz", paid)


@menu(HI_LO, MIXED | {"hands": 1})
def test_the_choice_the_rotation_and_an_unmade_announcement_outlast_a_power_cut(table):
    table.seat(STACKS)
    table.press("choose_game", game="Mixed")
    table.press("announce")
    fold_round(table)
    table.cut_power()
    table.restore_power()
    assert (table.screen.says, table.screen.view["spread"]) == ("New game: Razz", "Mixed")


@menu(HI_LO, BIG)
def test_the_floor_changes_the_stakes_between_hands_if_the_chips_fit(table):
    up_to(table, 3)
    assert "choose_game" not in table.screen.keys
    finish(table)
    reason = table.refused("choose_game", game="Big")
    assert reason == "Seat 1 has $102, and that game has no chip under $5"
    for seat, amount in {1: 100, 2: 100, 3: 100}.items():
        table.press("recount", seat=seat, amount=amount)
    assert "Only the floor" in table.refused("choose_game", game="Big", who="Dealer 1")
    table.press("choose_game", game="Big")
    assert (table.screen.kind, table.screen.limits) == ("new_game", (10, 20))
    table.press("announce")
    table.start(HANDS)
    table.deal()
    assert table.screen.says == "Seat 2 brings in $5"


def test_a_table_with_no_menu_plays_hi_lo_and_offers_no_other(table):
    table.seat(STACKS)
    screen = table.screen
    assert (screen.game, screen.hands_left, screen.level) == ("stud_hi_lo", None, None)
    assert "choose_game" not in screen.keys
