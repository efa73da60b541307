"""Faults that a soak found, each at its smallest."""

import pytest

from tests.scenarios.dealing import call_round


class Hand:
    """A table of players who all call, and a dealer who deals by the felt."""

    def __init__(self, table, players):
        self.table = table
        self.felt = {seat: [] for seat in range(1, players + 1)}
        self.burns = []
        table.seat(dict.fromkeys(self.felt, 100))
        table.start()

    def deal(self, burn=True):
        self.burns += self.table.draw(burn)
        for hand in self.felt.values():
            hand += self.table.draw()

    def key_cards(self):
        while (screen := self.table.screen).kind == "key_card":
            self.table.press("key_card", card=self.felt[screen.seat][screen.view["step"]["slot"]])

    def pay(self):
        table = self.table
        while table.screen.kind != "payout":
            table.press("show" if table.screen.kind == "show" else "call")
            self.key_cards()
        assert table.screen.cards == {seat: " ".join(hand) for seat, hand in self.felt.items()}


def through_sixth_street(table, fingers):
    """Seven players. On fourth street each finger is called a card too many, and set aside."""
    hand = Hand(table, 7)
    for _ in range(3):
        hand.deal(burn=False)
    for street in 4, 5, 6:
        hand.key_cards()
        for _ in range(fingers + 1 if street == 5 else 0):
            table.mishap("finger")
            table.press("one_too_many")  # the first is taken for the next burn
            table.press("next")
            hand.key_cards()
        call_round(table)
        if street == 5:
            table.mishap("missed-beam")  # the burn
            hand.burns += table.drawn[-1:]
        hand.deal(burn=street != 5)
    hand.key_cards()
    call_round(table)
    return hand


@pytest.mark.parametrize("way_on", ["no_common_card", "count"])
def test_a_stub_that_only_seems_too_short_for_seven_cards_is_no_dead_end(table, way_on):
    hand = through_sixth_street(table, fingers=2)
    assert (table.screen.stub, len(table.stub)) == (5, 7)
    table.reshuffle(hand.burns)
    hand.deal()
    if way_on == "count":
        table.cut_power()
        table.restore_power()
        table.press("count", **{f"seat{seat}": 7 for seat in hand.felt}, common=0, burned=0)
    else:
        table.press("no_common_card")
    hand.key_cards()
    hand.pay()


def test_a_down_card_is_not_shown_as_a_common_card_that_only_seems_due(table):
    hand = through_sixth_street(table, fingers=2)
    table.reshuffle(hand.burns)
    _, down_card = table.draw(2)
    table.wait(3)
    assert table.screen.says == "Key the common card"
    assert down_card not in table.seen


def test_a_run_out_from_the_antes_can_be_counted_before_third_street_is_proved(table):
    hand = Hand(table, 2)
    table.press("ante_all_in", seat=1, amount=1)
    table.press("amount_is_right")
    for card in range(7):
        hand.deal(burn=card > 2)
    table.cut_power()
    table.restore_power()
    table.press("count", seat1=7, seat2=7, burned=0)
    hand.key_cards()
    hand.pay()


def test_a_reshuffle_that_could_not_help_is_not_asked_for_again_and_again(table):
    hand = through_sixth_street(table, fingers=12)
    assert (table.screen.kind, table.screen.stub) == ("deal", 0)
    table.reshuffle(hand.burns)
    hand.deal()
    table.press("no_common_card")
    hand.key_cards()
    hand.pay()


@pytest.mark.parametrize("stuck", [True, False])
def test_a_card_stuck_to_a_streets_last_and_then_one_pushed_back_shift_nothing(table, stuck):
    hand = Hand(table, 2)
    for _ in range(3):
        hand.deal(burn=False)
    hand.key_cards()
    call_round(table)
    hand.felt[1] += table.draw(2)[1:]
    hand.felt[2] += table.mishap("stuck-together")[:1] if stuck else table.draw()  # and the burn
    hand.key_cards()
    call_round(table)
    table.draw(1 if stuck else 2)
    table.mishap("push-back")
    table.press("pushed_back")
    hand.deal(burn=False)
    if stuck:
        table.press("street_is_out")
    table.press("key_card", card=hand.felt[2][4])
    hand.key_cards()
    assert table.screen.cards[2].split()[2:] == hand.felt[2][2:]
