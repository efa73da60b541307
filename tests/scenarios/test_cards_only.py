"""A game in which no bet is keyed."""

import pytest

from tests.scenarios.dealing import HANDS, asked, follow, shown

CARDS, BETS = {"name": "Cards", "cards_only": True}, {"name": "Bets"}
LEVELS = [
    {"minutes": 1, "chip": 25, "ante": 25, "small_bet": 100, "big_bet": 200},
    {"minutes": 60, "chip": 100, "ante": 100, "small_bet": 200, "big_bet": 400},
]

pytestmark = pytest.mark.table(games=[CARDS, BETS])


def betting_on(table, street, cards=HANDS):
    table.seat(list(cards))
    table.start(cards)
    for _ in range(3, street + 1):
        table.deal()


def test_a_round_is_one_step_and_the_first_draw_ends_it(table):
    betting_on(table, 3)
    assert table.screen.text == "Seat 2 brings in $2\nBets of $4\nKey each fold, then deal on"
    assert table.screen.stacks == {1: None, 2: None, 3: None}
    table.draw()
    assert (table.screen.says, table.screen.alarms) == ("Seat 1: up card", [])
    for size in 4, 8, 8, 8:
        table.deal()
        assert table.screen.says == f"Seat 1 opens for ${size}"


def test_the_showdown_is_in_any_order_and_ranks_the_hands(table):
    betting_on(table, 7)
    table.play("3 shows, 1 shows, 2 shows")
    assert table.screen.payout == [("Pot", 1, "High", None), ("Pot", 2, "Low", None)]
    assert table.screen.view["pots"][0]["shares"][0]["odd_chip"] == "Any odd chip goes to high"
    ranked = ["High, best first: seats 1, 3, 2", "Low, best first: seats 2"]
    assert table.screen.details == ranked
    table.press("pay")
    assert table.screen.details[1:3] == ranked
    table.press("close")
    assert table.screen.details[0] == "Cards only: stacks and books were not kept"


def test_tied_hands_are_named_in_the_order_of_odd_chips(table):
    hands = {1: "Ah Ad Kh Qd 9c 8c 7h", 2: "As Ac Kd Qh 9d 8d 7s", 3: "Jh Jd 2s 3s 9h Tc 6h"}
    betting_on(table, 7, hands)
    table.play("1 shows, 2 shows, 3 shows")
    first, second = table.screen.view["pots"][0]["shares"]
    assert (first["seat"], second["seat"], second["odd_chip"]) == (2, 1, None)
    assert "A♠" in first["odd_chip"]
    assert table.screen.details == ["High, best first: seats 2 = 1, 3"]


def test_folds_come_in_any_order_and_are_undone(table):
    betting_on(table, 5)
    table.play("3 folds")
    assert table.screen.says == "Seat 1 opens for $8"
    table.play("1 folds")
    assert table.screen.says == "Seat 2 wins"
    table.press("undo")
    assert table.screen.states == {1: "live", 2: "live", 3: "folded"}


@pytest.mark.parametrize("draws", [2, 3])
def test_a_missed_fold_is_keyed_late_and_the_street_is_laid_again(table, draws):
    table.seat([1, 2, 3])
    table.start("Ks As Qh Kd 2d Qd Kh 3h 8s ?? 9c 5c")
    table.deal()
    table.draw(draws)
    table.press("fold_2")
    table.draw(3 - draws)
    # A card that changes seats on the screen is a sign of trouble.
    assert asked(table) == (3, 3, draws == 2)
    follow(table)
    assert table.screen.cards == {seat: shown(4)[seat] for seat in (1, 3)}


def test_a_fold_after_a_street_that_was_counted_short_shows_no_wrong_card(table):
    betting_on(table, 3)
    table.mishap("stuck-together")
    table.draw(2)
    table.press("fold_2")  # seat 2 had its card
    table.press("key_card", card="5c")
    assert table.screen.cards[1] == "-- -- Kh ??"


def test_missed_folds_do_not_let_the_next_street_prove_this_one(table):
    table.seat([1, 2, 3, 4, 5])
    table.start()
    table.deal()
    table.draw(3)  # only seats 1 and 5 are left
    table.wait(4)
    burn, _, last = table.draw(3)
    table.press("key_card", card=last)
    assert burn not in table.seen


@pytest.mark.table(seat_readers=True)
def test_nor_do_they_let_a_reader_take_a_seventh_card_for_a_sixth(table):
    table.seat([1, 2, 3, 4, 5])
    table.start()
    for _ in range(3):
        table.deal()
    *_, seventh = table.draw(5)  # seats 4 and 5 are left, and their sixth cards missed the spots
    table.place(seventh, 4)
    assert seventh not in table.seen


@pytest.mark.table(seat_readers=True)
def test_the_muck_folds_in_any_order_even_once_the_burn_is_out(table):
    betting_on(table, 3)
    table.draw()
    table.place("8s", "muck")
    table.deal(confirm=False)
    assert (table.screen.kind, list(table.screen.cards)) == ("act", [1, 2])


def test_cards_dealt_too_soon_go_back_into_the_stub(table):
    betting_on(table, 3)
    _, early = table.draw(2)
    table.press("premature")
    table.press("done")
    table.press("fold_3")
    table.reshuffle(early)
    table.press("reshuffled")
    assert table.screen.says == "Seat 1: up card"


def test_a_card_too_many_is_the_next_burn(table):
    betting_on(table, 4)
    table.draw()
    table.press("one_too_many")
    assert table.screen.details == ["The extra card is the next burn: burn no other"]
    table.press("done")
    table.deal()
    assert table.screen.cards == shown(5)


def test_a_short_stub_is_announced_before_the_draw(table):
    table.seat(range(1, 9))
    table.start()
    for _ in range(4):
        table.deal()
    assert "stub is short" in table.screen.details[0]
    table.deal()
    assert (table.screen.kind, table.screen.stub) == ("reshuffle", 1)


def test_streets_and_folds_in_the_dark_are_counted_after_a_restart(table):
    betting_on(table, 3)
    table.cut_power()
    _, one, three, _, other_one, other_three = table.draw(6)
    table.restore_power()
    table.press("count", seat1=5, seat2=3, seat3=5, burned=0)
    table.press("fold_2")
    follow(table, {1: f"Ks Kd Kh {one} {other_one}", 3: f"Qh Qd 8s {three} {other_three}"})
    assert (table.screen.street, table.screen.kind) == ("Fifth street", "act")


@pytest.mark.table(games=[BETS, CARDS])
def test_the_players_stay_through_a_change_and_their_stacks_are_counted_after(table):
    table.seat({1: 100, 2: 60})
    table.press("choose_game", game="Cards")
    assert "On the table $160, unexplained $0" in table.screen.details
    assert table.screen.stacks == {1: None, 2: None}
    table.press("announce")
    table.press("choose_game", game="Bets")
    table.press("announce")
    table.press("counted", amount=30)
    table.press("counted", amount=130)
    assert (table.screen.kind, table.screen.stacks) == ("load", {1: 30, 2: 130})
    table.press("close")
    assert table.screen.details[0] == "At the start $160, bought $0, corrections $0"


@pytest.mark.table(games=[CARDS | {"levels": LEVELS}])
def test_a_tournament_keeps_its_clock_and_the_dealer_says_who_is_out(table):
    betting_on(table, 7)
    table.wait(60)
    table.play("1 shows, 2 mucks, 3 mucks")
    table.press("pay")
    assert "Race off the chips under 100. Nobody is raced out" in table.screen.details
    table.refused("bust", seat=1)
    table.press("bust", seat=3)
    assert table.screen.offer("undo") and table.refused("undo")
    table.press("bust", seat=2)
    assert (table.screen.kind, table.screen.places) == ("won", {1: 1, 2: 2, 3: 3})
