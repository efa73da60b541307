"""What needs the floor goes by what a press does, whichever key it is."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, betting_on, quick_hand
from tests.scenarios.test_tournament import SUNDAY, enter, fold_round, knock_out

tournament = pytest.mark.table(games=[SUNDAY, {"name": "Cash"}])


def test_a_dealer_cannot_key_over_the_floors_card(table):
    betting_on(table, 3)
    table.press("correct_card", wrong="3h", card="Jh")
    if "rekey" in table.screen.keys:
        table.refused("rekey", wrong="Jh", card="3h")
    assert table.screen.cards[2] == "-- -- Jh"


def test_a_report_that_would_withdraw_the_floors_card_needs_the_floor(table):
    betting_on(table, 4)
    table.press("correct_card", wrong="4c", card="Jh")
    assert "Only the floor" in table.refused("burn_missed", acted=0)
    table.press("burn_missed", acted=0, who="Floor")
    assert "Jh" not in table.screen.cards[2]


@tournament
def test_a_count_that_changes_the_places_needs_the_floor(table):
    enter(table)
    fold_round(table)
    table.press("end_tournament")
    assert "finishing place" in table.refused("recount", seat=3, amount=1500)
    assert "Only the floor" in table.refused("recount", seat=3, amount=1500, who="Dealer 1")
    table.press("recount", seat=2, amount=1075)
    assert table.screen.places == {2: 1, 1: 2, 3: 2}
    table.press("recount", seat=3, amount=1500, who="Floor")
    assert table.screen.places == {3: 1, 2: 2, 1: 3}
    assert table.screen.offer("undo")["needs"] == "floor"


@tournament
def test_only_the_floor_gives_chips_to_a_player_who_is_out(table):
    enter(table)
    fold_round(table)
    table.press("remove", seat=1)
    assert "finishing place" in table.refused("recount", seat=1, amount=1000)
    assert "Wrong PIN" in table.refused("recount", seat=1, amount=1000, who="Floor", pin="0000")
    assert "reason" in table.refused("recount", seat=1, amount=1000, who="Floor", reason="")
    table.press("recount", seat=1, amount=1000, who="Floor")
    assert table.screen.places == {}


@tournament
@pytest.mark.parametrize("seat", [1, 2, 3], ids=["to act", "has bet", "folded"])
def test_a_count_takes_nobody_out_in_mid_hand(table, seat):
    enter(table)
    table.start(HANDS)
    table.deal()
    table.play("2 brings in, 3 folds")
    assert "Only the floor takes a player out" in table.refused("recount", seat=seat, amount=0)


@tournament
def test_a_close_makes_the_places_final_even_for_the_floor(table):
    enter(table, seat2=100, seat3=200)
    knock_out(table)
    table.press("close")
    table.press("sign_in", language="en")
    assert not {"recount", "amend", "re_enter", "sit"} & set(table.screen.keys)
    assert table.screen.places == {1: 1, 3: 2, 2: 3}


@tournament
def test_a_tournament_goes_on_after_a_close_but_nobody_comes_back(table):
    enter(table)
    fold_round(table)
    table.press("remove", seat=1)
    table.press("close")
    table.cut_power()
    table.restore_power()
    table.press("sign_in", language="en")
    assert "final" in table.refused("recount", seat=1, amount=1000, who="Floor")
    assert not {"re_enter", "sit"} & set(table.screen.keys)
    table.press("remove", seat=3)
    assert table.screen.places == {1: 3, 3: 2, 2: 1}


@tournament
@pytest.mark.parametrize("ending", ["misdeal", "undo"])
def test_deal_never_restarts_a_paused_clock(table, ending):
    enter(table)
    table.start(HANDS)
    table.press("pause_clock")
    table.press(ending)
    table.start(HANDS)
    assert table.screen.level["running"] is False


@tournament
def test_a_misdealt_first_hand_has_begun_the_tournament(table):
    enter(table)
    table.start(HANDS)
    table.press("misdeal")
    assert table.screen.offer("sit")["needs"] == "floor"
    table.press("remove", seat=1)
    assert table.screen.places == {1: 3}


@pytest.mark.parametrize("who", ["Floor", "Dealer 1"])
def test_a_pin_that_is_not_needed_makes_no_ruling(table, who):
    table.seat(STACKS)
    quick_hand(table)
    table.press("recount", seat=1, amount=90, who=who)
    assert table.screen.offer("undo")["needs"] is None
