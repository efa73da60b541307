"""A tournament by the TDA book: absence, the cap, misdeals, re-entry, the clock and the places."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, call_round, follow
from tests.scenarios.test_tournament import SUNDAY, clock, enter, fold_round, knock_out

pytestmark = pytest.mark.table(games=[SUNDAY])


def third_street(table, **stacks):
    enter(table, **stacks)
    table.start(HANDS)
    table.deal()


def wagers(table):
    count = 0
    while "bet" in table.screen.keys and count < 7:
        table.press("bet")
        count += 1
    return count


def test_an_absent_hand_is_dead_at_once_and_gets_no_more_cards(table):
    enter(table)
    table.start(HANDS)
    table.press("absent", seat=1)
    assert table.screen.states[1] == "live"
    table.deal()
    assert table.screen.states[1] == "dead"
    table.play("2 brings in, 3 calls")
    assert table.screen.kind == "deal"
    table.draw()
    assert table.screen.seat == 2


def test_an_absent_player_who_is_all_in_at_the_ante_wins_nothing(table):
    enter(table, seat1=25)
    table.start(HANDS)
    table.press("all_in")
    table.deal()
    table.press("absent", seat=1)
    table.play("2 brings in, 3 folds")
    table.press("pay")
    assert (table.screen.stacks[2], table.screen.places) == (1050, {1: 3})


@pytest.mark.parametrize(("seat1", "back"), [(1000, 0), (50, 25)])
def test_an_absent_bring_in_is_lost_as_far_as_it_could_be_called(table, seat1, back):
    third_street(table, seat1=seat1)
    table.press("absent", seat=2)
    assert table.screen.says == "Post the bring-in for seat 2"
    assert "rest_fold" not in table.screen.keys
    table.press("call")
    assert table.screen.states[2] == "dead"
    table.play("3 folds")
    assert table.screen.wins == {1: 75 + 50 - back}
    table.press("pay")
    assert table.screen.stacks[2] == 925 + back


def test_the_last_live_hand_is_never_killed(table):
    enter(table)
    table.start(HANDS)
    for seat in HANDS:
        table.press("absent", seat=seat)
    table.deal()
    assert table.screen.wins == {2: 75}


def test_one_who_leaves_after_playing_is_dead_only_in_turn(table):
    third_street(table)
    table.play("2 brings in, 3 calls")
    table.press("absent", seat=3)
    assert table.screen.states[3] == "live"


def test_the_cap_holds_while_three_are_in_the_tournament(table):
    third_street(table, seat1=2000, seat2=2000)
    table.play("2 brings in, 3 folds, 1 calls")
    table.deal()
    assert wagers(table) == 4


@pytest.mark.table(house="tda", games=[SUNDAY])
def test_the_last_two_have_no_cap_in_any_house(table):
    enter(table)
    table.press("remove", seat=3)
    table.start({seat: HANDS[seat] for seat in (1, 2)})
    table.deal()
    assert wagers(table) == 7


def test_a_misdeal_is_dealt_again_at_its_level_before_any_break(table):
    third_street(table)
    table.wait(250)
    table.press("misdeal")
    table.cut_power()
    table.restore_power()
    assert (table.screen.kind, table.screen.limits) == ("load", (100, 200))
    fold_round(table)
    assert (table.screen.kind, table.screen.limits) == ("race", (400, 800))


def test_another_void_hand_is_not_dealt_again_at_its_level(table):
    third_street(table)
    table.wait(130)
    table.press("void")
    assert table.screen.limits == (200, 400)


@pytest.mark.table(games=[{"name": "Cash"}])
@pytest.mark.parametrize(
    ("acts", "in_time"),
    [
        ("2 brings in, 3 calls", True),
        ("2 brings in, 3 folds, 4 folds", True),
        ("2 brings in, 3 folds, 4 calls", False),
        ("2 brings in, 3 folds, 4 folds, 5 folds", False),
        ("2 bets, 3 calls", True),
        ("2 bets, 3 calls, 4 folds", False),
    ],
)
def test_a_misdeal_can_be_called_until_substantial_action(table, acts, in_time):
    table.seat({**STACKS, 4: 100, 5: 100})
    table.start({**HANDS, 4: "5s 5d 5h", 5: "6c 6d 6h"})
    table.deal()
    table.play(acts)
    assert ("misdeal" in table.screen.keys) == in_time


def out_player(table):
    [option] = table.screen.offer("re_enter")["asks"][0]["options"]
    return option["value"]


def test_a_player_enters_again_with_the_floor_and_only_the_last_entry_has_a_place(table):
    enter(table)
    fold_round(table)
    table.press("remove", seat=3)
    player = out_player(table)
    assert "Only the floor" in table.refused("re_enter", player=player, seat=6, who="Dealer 1")
    table.press("re_enter", player=player, seat=6)
    assert (table.screen.stacks, table.screen.places) == ({1: 975, 2: 1050, 6: 1000}, {})
    table.press("remove", seat=1)
    table.press("remove", seat=6)
    places = "Place 1: Player 2", "Place 2: Player 3", "Place 3: Player 1"
    assert tuple(table.screen.details[-3:]) == places


def test_seating_the_name_of_one_who_is_out_is_a_re_entry(table):
    enter(table)
    fold_round(table)
    table.press("remove", seat=3)
    table.start({seat: HANDS[seat] for seat in (1, 2)})
    table.press("sit", seat=3, name="player 3")
    assert "re_enter" not in table.screen.keys
    table.press("void")
    table.press("end_tournament")
    assert [line[9:] for line in table.screen.details] == ["Player 2", "Player 3", "Player 1"]


def test_players_taken_out_in_turn_do_not_tie(table):
    enter(table)
    table.press("sit", seat=4)
    table.start({**HANDS, 4: "5s 5d 5h"})
    table.press("misdeal")
    for seat in 3, 1, 4:
        table.press("remove", seat=seat)
    assert table.screen.places == {3: 4, 1: 3, 4: 2, 2: 1}


def test_pausing_neither_gives_time_back_nor_takes_it(table):
    enter(table)
    for _ in range(20):
        table.press("run_clock")
        table.wait(2.25)
        table.press("pause_clock")
    assert clock(table) == (1, 120 - 45)


def test_the_clock_can_be_set_back_to_the_reading_that_was_last_saved(table):
    enter(table)
    table.press("run_clock")
    table.wait(7)
    table.press("set_clock", level=1, minutes=2)
    assert clock(table) == (1, 120)


def test_a_corrected_door_card_settles_an_absent_players_bring_in_again(table):
    enter(table)
    table.start(HANDS)
    table.press("absent", seat=3)
    table.deal()
    assert (table.screen.states[3], table.screen.seat) == ("dead", 2)
    table.press("correct_card", wrong="3h", card="Jh")
    assert table.screen.says == "Post the bring-in for seat 3"


def test_a_win_leaves_the_clock_as_it_stood(table):
    enter(table, seat2=100, seat3=100)
    knock_out(table)
    table.press("undo")
    table.wait(15.5 - (120 - clock(table)[1]) % 10)
    before = clock(table)
    table.press("pay")
    assert (table.screen.kind, clock(table)) == ("won", before)


def test_setting_the_clock_in_a_break_sets_the_break(table):
    enter(table)
    table.press("run_clock")
    table.wait(245)
    while table.screen.kind == "race":
        table.press("race_down")
    assert table.screen.keys["set_clock"] == "Set the break's clock"
    table.press("set_clock", level=3, minutes=5)
    assert (table.screen.kind, clock(table)) == ("break", (3, 300))


@pytest.mark.table(games=[{"name": "Razz", "game": "razz"}], house="tda")
def test_equal_razz_boards_go_by_the_highest_card_with_the_ace_low(table):
    felt = {1: "Ks Kd As 7c", 2: "Qs Qd Ac 7d"}
    table.seat({1: 100, 2: 100})
    table.start(felt)
    table.deal()
    call_round(table)
    follow(table, felt)
    assert table.screen.seat == 2
