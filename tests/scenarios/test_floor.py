"""The floor's powers, a fouled deck, and a wrong count at the showdown."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HOLE,
    STACKS,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    to_payout,
    to_showdown,
    up_to,
)


@pytest.mark.parametrize(
    ("power", "answers"),
    [
        ("freeze", {}),
        ("misdeal", {}),
        ("void", {}),
        ("kill", {"seat": 1}),
        ("correct_card", {"wrong": "Kh", "card": "Kc"}),
    ],
)
def test_each_power_needs_the_floors_pin_and_a_reason(table, power, answers):
    betting_on(table, 3)
    assert table.refused(power, pin="0000", **answers) == "Wrong PIN"
    assert "Only the floor" in table.refused(power, who="Dealer 1", **answers)
    assert "reason" in table.refused(power, reason="", **answers)
    table.press(power, **answers)


def test_a_frozen_table_takes_no_keys_and_loses_no_card(table):
    up_to(table, 4)
    table.draw()
    table.press("freeze")
    table.draw(3)
    table.wait(3)
    table.refused("undo")
    assert table.screen.kind == "frozen"
    table.press("unfreeze")
    follow(table)
    assert table.screen.cards == shown(4)
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize(("power", "street"), [("misdeal", 3), ("void", 6)])
@pytest.mark.table(rake={"percent": 10, "cap": 4})
def test_a_void_hand_gives_every_chip_back_with_no_rake(table, power, street):
    betting_on(table, street)
    table.press("bet")
    table.press("bet")
    table.press(power)
    assert table.screen.stacks == STACKS
    assert table.screen.rake == 0
    assert not table.seen & HOLE


def test_a_killed_hand_leaves_its_chips_in_the_pot(table):
    betting_on(table, 7)
    table.press("kill", seat=1)
    assert table.screen.seat == 2
    assert finish(table) == {1: 97, 2: 101, 3: 102}
    assert not table.seen & {"Ks", "Kd", "Jc"}


def test_a_corrected_door_card_moves_the_bring_in(table):
    betting_on(table, 3)
    table.press("correct_card", wrong="8s", card="2c")
    follow(table)
    assert table.screen.says == "Seat 3 brings in $2"


def test_cards_that_differ_from_the_felt_are_corrected_before_paying(table):
    betting_on(table, 7)
    to_payout(table)
    assert "correct_card" in table.screen.choices
    table.press("correct_card", wrong="7d", card="9s")
    assert table.screen.wins == {1: 9}


@pytest.mark.parametrize("paid", [False, True])
def test_the_floor_amends_an_award(table, paid):
    betting_on(table, 7)
    to_payout(table)
    if paid:
        table.press("pay")
    table.refused("amend", seat=1, other=3, amount=1000)
    table.refused("amend", seat=1, other=1, amount=1)
    table.press("amend", seat=1, other=3, amount=5)
    assert table.screen.stacks == {1: 97, 2: 101, 3: 102}
    assert "Move $5 from seat 1 to seat 3" in table.screen.details


@pytest.mark.parametrize(("card", "deck"), [("Kh", None), ("2c", "red")], ids=["twice", "foreign"])
class TestAFouledDeck:
    @pytest.fixture(autouse=True)
    def dealt(self, table, card, deck):
        up_to(table, 4)
        table.draw(3)
        table.slip_in(card, deck=deck)
        table.draw()

    def test_seen_on_the_felt_it_voids_the_hand(self, table):
        assert table.screen.alarms
        table.press("fouled_deck")
        assert table.screen.says == "Call the floor"
        table.press("uphold")
        assert table.screen.stacks == STACKS

    def test_a_read_alone_voids_nothing(self, table):
        table.wait(3)
        follow(table)
        assert table.screen.cards == shown(4)
        assert table.screen.kind == "act"


def test_a_typo_voids_nothing(table):
    up_to(table, 4)
    table.draw(3)
    table.mishap("unread")
    table.press("key_card", card="Kh")
    assert "K♥ is in two places" in table.screen.text
    assert table.screen.cards[1] == "-- -- Kh ??"
    table.press("key_card", card="9d")  # which comes next, to seat 1
    follow(table)
    call_round(table)
    table.deal()
    assert table.screen.says == "Key seat 3's upcard"
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize(
    ("ruling", "stacks"), [("uphold", {1: 106, 2: 97, 3: 97}), ("overrule", CHECKED_DOWN)]
)
def test_the_wrong_number_of_cards_is_dead_unless_the_floor_says_not(table, ruling, stacks):
    betting_on(table, 7)
    to_showdown(table)
    table.play("1 shows, 2 shows")
    table.press("wrong_count", seat=2)
    assert "seat 2's hand is dead" in table.screen.text
    table.press(ruling)
    assert finish(table) == stacks
