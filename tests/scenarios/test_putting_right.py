"""Amendments, a freeze, staff and decks: what the floor's guide promises."""

import pytest

from firmware_bridge.faces import FACES
from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    STACKS,
    betting_on,
    finish,
    quick_hand,
)


@pytest.fixture
def paid(table):
    """Seat 1 has won $5, and seat 2 $4."""
    betting_on(table, 7)
    assert finish(table) == CHECKED_DOWN


def restart(table):
    table.cut_power()
    table.restore_power()
    if table.screen.kind == "count":
        table.press("count", seat1=3, seat2=3, seat3=3, burned=False)


@pytest.mark.usefixtures("paid")
class TestAmending:
    @pytest.mark.parametrize("ending", ["pay", "void"])
    def test_one_made_during_the_next_hand_moves_its_chips_when_that_ends(self, table, ending):
        table.start(HANDS)
        table.deal()
        table.play("2 brings in, 3 folds")
        table.press("amend", seat=1, other=3, amount=5)
        assert table.screen.stacks == {1: 101, 2: 98, 3: 96}
        table.press("undo")  # the fold, and never the amendment
        restart(table)
        table.play("3 folds, 1 folds")
        table.press(ending)
        stacks = {1: 96, 2: 103, 3: 101} if ending == "pay" else {1: 97, 2: 101, 3: 102}
        assert table.screen.stacks == stacks
        assert "Move $5 from seat 1 to seat 3" in table.screen.details
        table.press("recall")
        table.press("earlier")
        table.press("result")
        assert table.screen.stacks == {1: 97, 2: 101, 3: 102}

    def test_a_payout_that_is_taken_back_moves_those_chips_only_once(self, table):
        table.start(HANDS)
        table.deal()
        table.play("2 brings in, 3 folds, 1 folds")
        table.press("amend_last", seat=1, other=3, amount=5)
        for key in "pay", "undo", "pay":
            table.press(key)
        assert table.screen.stacks == {1: 96, 2: 103, 3: 101}

    def test_a_giver_who_has_lost_the_chips_since_is_left_with_none(self, table):
        table.start(HANDS)
        table.deal()
        table.press("amend", seat=1, other=3, amount=5)
        table.press("recount", seat=1, amount=2)
        table.press("amount_is_right")
        table.play("2 brings in, 3 folds, 1 folds")
        table.press("pay")
        assert table.screen.stacks[1] == 0
        assert "Call the floor: seat 1 still owes seat 3 $3" in table.screen.details
        table.press("close")
        assert "unexplained $0" in table.screen.text

    def test_wins_and_amendments_follow_the_player(self, table):
        table.press("move", seat=1, other=6)
        table.press("sit", seat=1, amount=60)
        assert table.screen.wins == {2: 4, 6: 5}
        table.refused("amend", seat=1, other=3, amount=5)
        table.press("amend", seat=6, other=3, amount=5)
        assert table.screen.stacks == {1: 60, 2: 101, 3: 102, 6: 97}
        assert "Move $5 from seat 6 to seat 3" in table.screen.details

    def test_a_newcomer_is_not_the_winner_who_left(self, table):
        table.press("cash_out", seat=1, amount=102)
        table.press("sit", seat=1, amount=60)
        assert (table.screen.wins, table.screen.payout) == ({2: 4}, [])
        table.refused("amend", seat=1, other=3, amount=5)

    def test_amendments_are_limited_in_all_to_what_the_seat_won(self, table):
        assert "up to $5" in table.refused("amend", seat=1, other=3, amount=6)
        table.press("amend", seat=1, other=3, amount=3)
        assert "up to $2" in table.refused("amend", seat=1, other=2, amount=3)


@pytest.mark.parametrize("power", ["void", "amend"])
def test_a_freeze_lasts_until_resume(table, power):
    table.seat(STACKS)
    quick_hand(table)
    if power == "void":
        table.start(HANDS)
    table.press("freeze")
    table.press(power, seat=2, other=1, amount=1)
    restart(table)
    assert table.screen.kind == "frozen"
    assert ("give every chip back" if power == "void" else "Move $1") in table.screen.text
    table.press("unfreeze")
    assert table.screen.kind == "load"


def test_recall_works_while_a_hand_is_frozen_and_loses_no_draw(table):
    table.seat(STACKS)
    quick_hand(table)
    table.start(HANDS)
    assert "recall" not in table.screen.keys
    table.press("freeze")
    table.press("recall")
    assert (table.screen.hand, "later" in table.screen.keys) == (1, False)
    table.draw(9)
    table.press("unfreeze")
    assert table.screen.proof


def test_the_table_can_be_frozen_during_a_recall(table):
    table.seat(STACKS)
    quick_hand(table)
    table.press("recall")
    table.press("freeze")
    assert table.screen.kind == "frozen"


def test_undoing_another_dealers_money_entry_needs_the_floor(table):
    table.seat(STACKS)
    assert table.screen.offer("undo")["needs"] is None
    table.press("sign_in", who="Dealer 2", language="en")
    assert "Only the floor" in table.refused("undo", who="Dealer 2")
    table.press("undo")
    assert 3 not in table.screen.stacks


def enrol(table, deck):
    table.press("enrol", deck=deck)
    table.stack(FACES, deck=f"new {deck}")
    table.draw(52)
    table.press("save")


def decks_dealt(table, hands):
    dealt = []
    for _ in range(hands):
        dealt.append(table.screen.deck)
        table.press("start", after=1.2)
        table.press("void")
    return dealt


def test_two_decks_are_in_play_and_a_spare_comes_in_for_one_that_is_retired(table):
    table.seat(STACKS)
    table.press("other_deck")
    enrol(table, "amber")
    assert decks_dealt(table, 4) == ["red", "blue", "red", "blue"]
    table.press("retire_deck", deck="red")
    restart(table)
    assert decks_dealt(table, 3) == ["blue", "amber", "blue"]
    table.stack(deck="red")
    table.press("start", after=1.2)
    table.draw()
    assert table.screen.alarms == ["A card is not of this deck"]


def test_a_spare_takes_the_place_of_the_next_deck(table):
    table.seat(STACKS)
    enrol(table, "amber")
    table.press("spare_deck", deck="amber")
    assert decks_dealt(table, 3) == ["amber", "red", "amber"]


def test_enrolment_warns_before_it_replaces_a_deck(table):
    table.seat(STACKS)
    table.press("enrol", deck="Blue")
    assert "This replaces deck “Blue”" in table.screen.text
    table.press("leave")
    table.press("enrol", deck="green")
    assert table.screen.details == []
