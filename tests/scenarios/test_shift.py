"""Staff, seats, decks, the room's money, and closing."""

import pytest

from tests.scenarios.dealing import HANDS, STACKS, betting_on, finish, quick_hand, up_to


def test_nothing_is_dealt_until_a_dealer_signs_in(table):
    table.refused("sit", seat=1, amount=100)
    assert table.refused("sign_in", language="en", pin="2222") == "Wrong PIN"
    table.press("sign_in", language="en")
    assert (table.screen.dealer, table.screen.kind) == ("Dealer 1", "seat_players")


def test_the_dealer_changes_in_one_step_between_hands_and_brings_a_language(table):
    table.seat(STACKS)
    quick_hand(table)
    english = table.screen.says
    table.press("sign_in", who="Dealer 2", language="ru")
    assert (table.screen.dealer, table.screen.kind) == ("Dealer 2", "load")
    assert table.screen.view["language"] == "ru"
    assert table.screen.stacks == {1: 99, 2: 102, 3: 99}
    table.press("language", language="en")
    assert table.screen.says == english
    table.start()
    assert "sign_in" not in table.screen.keys


def dealt_in(table):
    table.start()
    table.deal()
    return list(table.screen.cards)


def test_a_player_who_sits_in_mid_hand_waits_for_the_next(table):
    up_to(table, 3)
    table.draw()
    table.press("sit", seat=5, amount=40, name="<b>Имя</b>")
    table.deal()
    assert list(table.screen.cards) == [1, 2, 3]
    assert table.screen.view["seats"][4]["name"] == "<b>Имя</b>"
    table.press("void")
    assert dealt_in(table) == [1, 2, 3, 5]


def test_a_player_moves_with_the_chips_and_not_to_a_taken_seat(table):
    table.seat({1: 10, 2: 20, 3: 30})
    table.refused("move", seat=1, other=2)
    table.press("move", seat=1, other=8)
    assert table.screen.stacks == {2: 20, 3: 30, 8: 10}
    table.start()
    assert table.screen.says == "Seat 2: down card"


def test_a_player_who_sits_out_pays_no_ante_and_gets_no_cards(table):
    table.seat(STACKS)
    table.press("sit_out", seat=2)
    assert dealt_in(table) == [1, 3]
    assert table.screen.stacks[2] == 100
    table.press("void")
    table.press("deal_in", seat=2)
    assert dealt_in(table) == [1, 2, 3]


def test_chips_bought_in_mid_hand_play_from_the_next_and_none_can_be_taken_away(table):
    betting_on(table, 4)
    table.refused("cash_out", seat=1, amount=50)
    table.press("top_up", seat=3, amount=50)
    assert (table.screen.stacks[3], table.screen.view["seats"][2]["note"]) == (97, "+$50 next hand")
    table.cut_power()
    table.restore_power()
    table.press("count", seat1=4, seat2=4, seat3=4, burned=False)
    assert finish(table) == {1: 102, 2: 101, 3: 147}
    table.press("close")
    assert "unexplained $0" in table.screen.text


def test_chips_bought_in_a_void_hand_are_kept(table):
    betting_on(table, 4)
    table.press("top_up", seat=3, amount=50)
    table.press("void")
    assert table.screen.stacks == {1: 100, 2: 100, 3: 150}


def test_one_player_is_no_game(table):
    table.seat({1: 100, 2: 100})
    table.press("cash_out", seat=2, amount=100)
    assert table.screen.says == "Seat two players or more"
    table.refused("start")


@pytest.mark.table(rake={"percent": 10, "cap": 4})
def test_closing_reconciles_buy_ins_cash_outs_corrections_and_rake(table):
    betting_on(table, 5)
    table.play("1 bets, 2 calls, 3 calls")
    assert finish(table) == {1: 104, 2: 104, 3: 89}  # $33, less $3
    table.press("top_up", seat=3, amount=50)
    table.press("cash_out", seat=1, amount=102)  # two went in tips
    table.press("close")
    assert table.screen.details[:3] == [
        "At the start $0, bought $350, corrections -$2",
        "Cashed out $102, rake $3, time $0",
        "On the table $243, unexplained $0",
    ]
    table.refused("start")


@pytest.mark.table(rake={"percent": 10, "cap": 4})
def test_the_rake_is_capped_and_spares_an_uncalled_bet(table):
    betting_on(table, 5)
    table.play("1 bets, 2 folds, 3 folds")
    assert (table.screen.rake, table.screen.wins) == (0, {1: 9})
    table.press("pay")

    table.start(HANDS)
    for _ in range(2):
        table.deal()
        for key in "bet", "bet", "bet", "call", "call":
            table.press(key)
    finish(table)
    assert (table.screen.rake, sum(table.screen.pots)) == (4, 71)


@pytest.mark.table(time_charge={"amount": 6, "minutes": 30})
def test_the_time_charge_waits_for_the_end_of_the_hand(table):
    betting_on(table, 7)
    table.wait(30 * 60)
    assert table.screen.kind == "act"
    finish(table)
    assert table.screen.says == "Time: $6 from each seat"
    table.press("next")
    assert table.screen.stacks == {1: 96, 2: 95, 3: 91}
    table.press("close")
    assert "time $18" in table.screen.text
    assert "unexplained $0" in table.screen.text


def test_two_decks_alternate(table):
    table.seat(STACKS)
    for deck in "blue", "red", "blue":
        assert table.screen.says == f"Shuffle and load deck “{deck}”"
        quick_hand(table)


@pytest.mark.table(decks={"verify": True})
class TestVerifying:
    def test_each_deck_goes_through_the_shoe_before_its_first_hand(self, table):
        table.seat(STACKS)
        assert table.screen.says == "Verify deck “blue”"
        table.refused("start")
        table.stack(["??"] * 51 + ["7c"])
        table.draw(51)
        assert table.refused("next") == "Missing: 7♣"
        table.draw()
        table.press("next")
        quick_hand(table)
        assert table.screen.says == "Verify deck “red”"

    def test_a_card_of_the_other_deck_fails_it(self, table):
        table.seat(STACKS)
        table.stack()
        table.slip_in("As", deck="red")
        table.draw(53)
        assert "not of this deck" in table.refused("next")

    def test_a_card_that_passes_twice_is_named(self, table):
        table.seat(STACKS)
        table.stack("As")
        table.draw(10)
        table.slip_in("As")
        table.draw(43)
        assert "Passed twice: A♠" in table.screen.details
        assert "passed twice" in table.refused("next")

    @pytest.mark.parametrize("apart", [1, 5])
    def test_a_double_close_behind_fails_the_deck_too(self, table, apart):
        table.seat(STACKS)
        table.stack("As")
        table.draw(apart)
        table.slip_in("As")
        table.draw(53 - apart)
        assert "passed twice" in table.refused("next")

    def test_checking_by_hand_over_an_alarm_needs_the_floor(self, table):
        table.seat(STACKS)
        assert table.screen.offer("by_hand")["needs"] is None
        table.stack()
        table.slip_in("As", deck="red")
        table.draw()
        assert "Only the floor" in table.refused("by_hand", who="Dealer 1")
        table.press("by_hand")
        assert table.screen.kind == "load"
