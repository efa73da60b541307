"""A hand is tabled by keying its down cards, and no single tap decides a pot."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    HOLE,
    SEVENTH,
    asked,
    betting_on,
    call_round,
    finish,
    follow,
    keyed,
    shown,
    to_showdown,
    up_to,
)


def showdown(table):
    betting_on(table, 7)
    call_round(table)


def key(table, cards):
    for card in cards.split():
        table.press("key_card", card=card)


def test_a_hole_card_shows_both_and_then_the_seventh_is_asked_for(table):
    showdown(table)
    assert table.screen.buttons == {"fold": "muck", "bet": "show", "undo": "undo"}
    key(table, "Kd")
    assert table.screen.cards[1] == "Ks Kd Kh 9c 9d Qs ??"
    assert asked(table) == (1, 6, False)
    assert "Jc" not in table.seen and "muck" not in table.screen.keys
    key(table, "Jc")
    assert (table.screen.cards[1], table.screen.says) == (HANDS[1], "Seat 2: show or muck")
    assert "Just keyed for seat 1: J♣" in table.screen.details


def test_the_seventh_card_keyed_first_is_held_unshown_until_a_hole_card_matches(table):
    showdown(table)
    key(table, "Jc")
    assert (table.screen.cards, "muck" in table.screen.keys) == (shown(7), True)
    assert not table.seen & (HOLE | SEVENTH)
    table.cut_power()
    table.restore_power()
    key(table, "Ks")
    assert (table.screen.cards[1], table.screen.seat) == (HANDS[1], 2)


@pytest.mark.parametrize("way_out", ["muck", "undo"])
def test_a_slip_onto_show_reveals_nothing_and_needs_no_floor(table, way_out):
    showdown(table)
    table.push("bet")
    assert (table.screen.kind, table.screen.cards) == ("key_card", shown(7))
    assert table.screen.offer(way_out)["needs"] is None
    table.press(way_out)
    assert table.screen.says == f"Seat {1 + (way_out == 'muck')}: show or muck"
    assert not table.seen & (HOLE | SEVENTH)


def test_another_seats_cards_table_nothing_and_three_of_them_call_the_floor(table):
    showdown(table)
    key(table, "As 2d")
    assert "is this seat 1's hand?" in table.screen.text
    key(table, "Jh")
    assert table.screen.details[0] == "These are not the cards that were dealt to that seat"
    assert table.screen.offer("undo")["needs"] == "floor"
    table.press("overrule")
    key(table, "Ks")  # a fourth try is compared with nothing
    assert table.seen & (HOLE | SEVENTH) == {"Ks"}
    assert finish(table) == CHECKED_DOWN


def test_the_floor_may_rule_such_a_hand_dead(table):
    showdown(table)
    key(table, "2c 7h 6d")
    table.press("uphold")
    assert (table.screen.states[1], table.screen.says) == ("dead", "Seat 2: show or muck")


def test_a_hand_has_three_comparisons_whatever_is_undone_or_restarted(table):
    showdown(table)
    key(table, "2c")
    table.press("undo")
    key(table, "7h")
    table.cut_power()
    table.restore_power()
    table.press("show_seat", seat=2, confirm=False)
    table.press("show_seat", seat=1, confirm=False)
    key(table, "6d")
    assert table.screen.kind == "floor"


def test_a_card_that_was_held_for_one_seat_is_not_given_to_another(table):
    showdown(table)
    key(table, "2c")
    table.press("show_seat", seat=2, confirm=False)
    key(table, "As")
    assert asked(table) == (2, 6, False)


def test_after_two_misses_neither_is_taken_for_the_seventh(table):
    showdown(table)
    key(table, "Jc 2c Ks")
    assert asked(table) == (1, 6, False)


def test_before_seventh_street_it_is_one_tap_and_the_seventh_is_keyed_when_it_comes(table):
    up_to(table, 3, stacks={1: 1, 2: 1, 3: 1})
    for _ in range(3):
        table.press("all_in")
    table.deal()
    table.press("show_seat", seat=2, confirm=False)
    assert not table.seen & HOLE
    key(table, "2d")
    assert (table.screen.cards[2], table.screen.says) == ("As 2d 3h", "Burn")
    for _ in 4, 5, 6:
        table.deal()
    table.deal(confirm=False)
    assert asked(table) == (2, 6, False)
    assert not table.seen & SEVENTH


@pytest.mark.parametrize("shows", [False, True])
def test_a_winner_by_folds_shows_in_the_same_way_and_is_paid_either_way(table, shows):
    betting_on(table, 7)
    table.play("1 bets, 2 folds, 3 folds")
    table.press("show_seat", seat=1, confirm=False)
    if shows:
        key(table, "Ks")
        assert "Jc" not in table.seen
        key(table, "Jc")
    assert table.screen.cards[1] == (HANDS if shows else shown(7))[1]
    table.press("pay")
    assert table.screen.stacks == {1: 106, 2: 97, 3: 97}


def test_only_the_floor_takes_back_a_hand_that_has_been_tabled(table):
    showdown(table)
    key(table, "Ks 2c")
    assert table.screen.offer("undo")["needs"] is None  # a mis-tap is the dealer's own
    table.press("undo")
    assert "Only the floor" in table.refused("undo", who="Dealer 1")
    table.press("undo")
    assert (table.screen.says, table.screen.cards) == ("Seat 1: show or muck", shown(7))


@pytest.mark.parametrize("taps", ["As 5h", "5h 2d"], ids=["second tap", "first tap"])
def test_a_mis_tapped_seventh_card_is_asked_for_again_before_the_payout(table, taps):
    showdown(table)
    table.play("1 shows")
    key(table, taps)  # the five would give seat 2 a wheel
    assert table.screen.says == "Seat 3: show or muck"
    table.play("3 shows")
    assert (asked(table), table.screen.payout) == ((2, 6, False), [])
    assert table.screen.details[0] == "Look at the felt, and key it once more"
    key(table, "Jh")
    assert table.screen.cards == HANDS
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize("answer", ["5h", "2c"])
def test_the_answer_to_that_question_stands(table, answer):
    showdown(table)
    table.play("1 mucks")
    key(table, "As 5h")
    table.play("3 shows")
    key(table, answer)
    assert (table.screen.kind, table.screen.cards[2][-2:]) == ("payout", answer)


def test_a_card_is_checked_against_the_reads_only_once(table):
    showdown(table)
    table.play("1 mucks, 2 shows")
    key(table, "Qh 2c")
    assert asked(table) == (3, 6, False)
    table.press("undo")
    key(table, "9h")  # the read, and yet nothing says so
    assert asked(table) == (3, 6, False)


@pytest.mark.parametrize(("card", "questioned"), [("5c", False), ("5h", True)])
def test_a_card_of_a_street_in_doubt_is_questioned_unless_the_street_read_it(
    table, card, questioned
):
    up_to(table, 4)
    table.mishap("stray")
    table.draw(4)
    key(table, f"{card} 9c 4c")
    to_showdown(table)
    key(table, "Ks Jc As Jh Qh 9h")
    assert (table.screen.kind == "key_card") == questioned
    follow(table)
    assert (table.screen.cards, keyed(table)) == (HANDS, {"9c", "4c", "5c"})


def test_a_mis_tap_that_is_a_folded_players_keyed_upcard_is_asked_for_again(table):
    up_to(table, 3)
    table.mishap("stray")
    table.draw(9)
    for _ in 3, 4, 5, 6:
        follow(table)
        call_round(table)
    follow(table)
    table.play("1 bets, 2 calls, 3 folds")
    key(table, "8s Kd Jc")  # the eight is a read of third street, but it was seat 3's door card
    key(table, "As 2d Jh")
    assert (asked(table)[0], table.screen.payout) == (1, [])
    key(table, "Ks")
    assert (table.screen.kind, table.screen.cards[1]) == ("payout", HANDS[1])


def test_a_card_that_was_keyed_twice_at_its_proof_is_not_asked_for_a_third_time(table):
    up_to(table, 6)
    table.draw(4)
    key(table, "2c 2c Qs Td")
    to_showdown(table)
    key(table, "Ks Jc As Jh Qh 9h")
    assert (table.screen.kind, table.screen.cards[3]) == ("payout", "Qh Qd 8s 5c Th 2c 9h")


@pytest.mark.parametrize("twin", ["Kh", "9c"], ids=["of a proved street", "of the same street"])
def test_one_face_twice_on_the_felt_is_named_and_calls_the_floor(table, twin):
    felt = HANDS | {3: f"Qh Qd 8s {twin}"}
    up_to(table, 4)
    table.draw(3)
    table.slip_in(twin)
    table.draw()
    follow(table, felt)
    assert table.screen.kind == "floor"
    assert table.screen.details[0].endswith("has been keyed in two places")
    assert sum("key_card" in line for line in table.timeline) <= 1 + 5
    table.press("uphold")
    assert table.screen.stacks == {1: 100, 2: 100, 3: 100}


def test_the_floors_card_outranks_the_dealers(table):
    betting_on(table, 3)
    table.press("correct_card", wrong="3h", card="5c")
    assert "rekey" not in table.screen.keys
    call_round(table)
    table.deal()
    key(table, "5c 5c")
    assert (table.screen.kind, table.screen.cards[2].split()[2]) == ("floor", "5c")
