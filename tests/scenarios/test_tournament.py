"""A one-table tournament, from its entries to its places."""

import pytest

from tests.scenarios.dealing import HANDS, call_round, follow

LEVELS = [
    {"minutes": 2, "chip": 25, "ante": 25, "bring_in": 50, "small_bet": 100, "big_bet": 200},
    {"minutes": 2, "ante": 50, "small_bet": 200, "big_bet": 400},
    {"break": 1},
    {"minutes": 2, "chip": 100, "ante": 100, "small_bet": 400, "big_bet": 800},
]
SUNDAY = {"name": "Sunday", "game": "stud_high", "starting_chips": 1000, "levels": LEVELS}

pytestmark = pytest.mark.table(games=[SUNDAY, {"name": "Cash"}])


def enter(table, **stacks):
    table.press("sign_in", language="en")
    for seat in HANDS:
        table.press("sit", seat=seat, name=f"Player {seat}")
    for seat, amount in stacks.items():
        table.press("recount", seat=int(seat[-1]), amount=amount)
        if table.screen.kind == "query":
            table.press("amount_is_right")


def fold_round(table):
    table.start(HANDS)
    table.deal()
    for key in "call", "fold", "fold", "pay":
        table.press(key)


def all_in(table):
    """Seat 1 has the best hand, and everyone puts in all that they can."""
    table.start(HANDS)
    table.deal()
    while table.screen.kind in ("act", "all_in_or_more"):
        keys = table.screen.keys
        table.press(next(key for key in ("all_in", "bet", "call") if key in keys))


def knock_out(table):
    all_in(table)
    table.press("show_all")
    follow(table)
    table.press("pay")


def clock(table):
    level = table.screen.level
    return level["number"], level["seconds"]


def test_chips_have_no_currency_and_are_neither_bought_nor_cashed(table):
    enter(table)
    assert table.screen.stacks == {1: 1000, 2: 1000, 3: 1000}
    assert table.screen.view["seats"][0]["stack_text"] == "1,000"
    assert not {"top_up", "cash_out", "sit_out"} & set(table.screen.keys)
    assert "Only the floor" in table.refused("recount", seat=1, amount=0)


def test_the_first_deal_starts_the_clock_and_a_level_waits_for_the_next_hand(table):
    enter(table)
    table.wait(300)
    assert clock(table) == (1, 120)
    table.start(HANDS)
    table.wait(130)
    assert (clock(table), table.screen.level["waits"]) == ((2, 110), True)
    table.deal()
    assert table.screen.says == "Seat 2 brings in 50"
    for key in "call", "fold", "fold", "pay":
        table.press(key)
    assert table.screen.says == "Level 2: 200 / 400"
    table.press("announce")
    table.start(HANDS)
    table.deal()
    assert table.screen.says == "Seat 2 brings in 100"


def test_the_floor_pauses_and_sets_the_clock(table):
    enter(table)
    table.press("run_clock")
    table.wait(33)
    table.press("pause_clock")
    table.wait(500)
    assert (clock(table), table.screen.level["running"]) == ((1, 87), False)
    assert "from 1 to 3" in table.refused("set_clock", level=4, minutes=1)
    table.press("set_clock", level=2, minutes=1)
    table.press("run_clock")
    table.wait(15)
    assert (clock(table), table.screen.limits) == ((2, 45), (200, 400))


def test_a_power_cut_gives_back_ten_seconds_at_most(table):
    enter(table)
    table.press("run_clock")
    table.wait(59)
    table.cut_power()
    table.wait(3600)
    table.restore_power()
    assert clock(table) == (1, 70)
    table.wait(75)
    assert clock(table) == (2, 115)


def test_the_last_level_goes_on(table):
    enter(table)
    table.press("set_clock", level=3, minutes=1)
    table.press("run_clock")
    table.wait(600)
    assert (clock(table), table.screen.limits) == ((3, 0), (400, 800))


def test_the_break_holds_the_deal_and_the_race_leaves_nobody_without_a_chip(table):
    enter(table, seat1=1925, seat3=75)
    table.press("set_clock", level=2, minutes=0)
    assert (table.screen.kind, table.screen.seat) == ("race", 1)
    assert "smallest chip is 100" in table.refused("raced", amount=1925)
    table.press("race_up")
    assert table.screen.keys["race_down"] == "Still 1,000"
    table.press("next")
    assert "race_down" not in table.screen.keys
    assert "Nobody is raced out" in table.refused("raced", amount=0)
    table.cut_power()
    table.restore_power()
    table.press("race_up")
    assert (table.screen.kind, table.screen.stacks) == ("break", {1: 2000, 2: 1000, 3: 100})
    assert "Not now" in table.refused("start")
    table.press("run_clock")
    table.wait(61)
    assert table.screen.says == "Level 3: 400 / 800"
    table.press("close")
    assert "Chip races 100" in table.screen.details
    assert "unexplained 0" in table.screen.text


def test_a_raced_stack_can_be_taken_back_after_the_last_is_keyed(table):
    enter(table, seat3=1050)
    table.press("set_clock", level=3, minutes=2)
    for key in "race_down", "race_down", "race_down", "undo":
        table.press(key)
    assert (table.screen.kind, table.screen.seat, table.screen.stacks[3]) == ("race", 3, 1050)


def test_a_race_that_the_floor_calls_off_begins_anew_when_its_time_comes(table):
    enter(table)
    table.press("set_clock", level=3, minutes=2)
    table.press("race_down")
    table.press("set_clock", level=2, minutes=2)
    assert table.screen.kind == "new_game"
    table.press("set_clock", level=3, minutes=2)
    assert (table.screen.kind, table.screen.seat) == ("race", 1)


def test_every_hand_is_tabled_after_an_all_in_but_only_on_the_dealers_word(table):
    enter(table, seat2=75, seat3=75)
    all_in(table)
    assert table.screen.kind == "show_all"
    assert not {"muck", "muck_seat"} & set(table.screen.keys)
    assert table.seen == {"Kh", "3h", "8s"}
    table.press("show_all")
    assert table.screen.cards == {1: "Ks Kd Kh", 2: "As 2d 3h", 3: "Qh Qd 8s"}
    assert table.screen.kind == "deal"


def test_the_side_pots_players_must_table_too(table):
    enter(table, seat3=50)
    table.start(HANDS)
    table.deal()
    table.press("call")
    table.press("all_in")
    while table.screen.kind == "act":
        call_round(table)
        follow(table)
    assert (table.screen.kind, table.screen.street) == ("show_all", "Seventh street")
    table.press("show_all")
    assert table.screen.kind == "payout"


@pytest.mark.parametrize(
    ("second", "third", "places"), [(200, 100, (2, 3)), (100, 200, (3, 2)), (100, 100, (2, 2))]
)
def test_those_who_go_out_together_are_placed_by_what_they_began_with(table, second, third, places):
    enter(table, seat2=second, seat3=third)
    knock_out(table)
    assert table.screen.says == "Seat 1 wins the tournament"
    assert table.screen.places == {1: 1, 2: places[0], 3: places[1]}
    assert table.screen.level["running"] is False


def test_an_amended_award_brings_a_player_back(table):
    enter(table, seat2=100, seat3=100)
    knock_out(table)
    table.press("amend", seat=1, other=3, amount=100)
    assert (table.screen.kind, table.screen.places) == ("load", {2: 3})
    assert table.screen.level["running"] is True
    table.start(HANDS)
    assert set(table.screen.stacks) == {1, 3}


def test_a_late_player_needs_the_floor_and_moves_the_places_down(table):
    enter(table)
    fold_round(table)
    table.press("remove", seat=3)
    assert table.screen.places == {3: 3}
    assert "Only the floor" in table.refused("sit", seat=5, who="Dealer 1")
    table.press("sit", seat=5)
    assert table.screen.places == {3: 4}


def test_a_cash_game_follows_only_when_it_is_over_and_has_books_of_its_own(table):
    enter(table)
    fold_round(table)
    assert "not over" in table.refused("choose_game", game="Cash")
    table.press("end_tournament")
    assert table.screen.places == {2: 1, 1: 2, 3: 2}
    table.press("choose_game", game="Cash")
    table.press("announce")
    assert (table.screen.stacks, table.screen.level) == ({}, None)
    table.seat({1: 50})
    assert "cash every player out" in table.refused("choose_game", game="Sunday")
    table.press("close")
    assert table.screen.details[0] == "At the start $0, bought $50, corrections $0"
