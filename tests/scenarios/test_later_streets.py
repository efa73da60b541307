"""Extra, boxed and early cards, wrong burns, and cards to the wrong seat."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    FOURTH,
    HANDS,
    HOLE,
    SEVENTH,
    SIXTH,
    STACKS,
    THIRD,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    to_payout,
    to_showdown,
    up_to,
)

REST = "?? 9d 7d Th ?? Qs Td 6s ?? Jc Jh 9h"  # fifth street onward


@pytest.mark.parametrize("street", [3, 4, 6])
@pytest.mark.parametrize("pause", [0, 3], ids=["at once", "once the street is shown"])
def test_one_card_too_many_is_the_next_burn(table, street, pause):
    up_to(table, street)
    table.draw(9 if street == 3 else 4)
    table.wait(pause)
    [extra] = table.draw()
    assert table.screen.alarms
    table.press("one_too_many")
    assert "next burn" in table.screen.text
    follow(table)
    assert table.screen.cards == shown(street)
    call_round(table)
    assert table.screen.says.startswith("Seat 1")
    assert finish(table) == CHECKED_DOWN
    assert extra not in table.seen


def test_one_card_too_many_after_seventh_street_is_set_aside(table):
    up_to(table, 7)
    extra = table.draw(5)[-1]
    table.press("one_too_many")
    assert "aside" in table.screen.text
    assert table.screen.stub == len(table.stub)
    assert finish(table) == CHECKED_DOWN
    assert extra not in table.seen


@pytest.mark.parametrize("late", [0, 2], ids=["at once", "two cards later"])
def test_a_boxed_card_is_set_aside_and_the_next_takes_its_place(table, late):
    up_to(table, 4, f"{THIRD} ?? 2c 9c 4c 5c {REST}")
    table.draw(2 + late)
    table.press("boxed", draw=1)
    assert "set it aside" in table.screen.text
    follow(table)
    assert table.screen.cards == shown(4)
    assert table.screen.stub == len(table.stub)
    assert finish(table) == CHECKED_DOWN


def test_a_boxed_card_can_be_reported_in_an_all_in_after_the_table_has_gone_on(table):
    up_to(table, 3, f"{THIRD} ?? 9c 4c 2c 5c {REST}", stacks={1: 1, 2: 1, 3: 1})
    for _ in range(3):
        table.press("all_in")
    table.deal()  # third street
    table.deal()  # fourth, with the boxed card last: it is taken for seat 3's
    table.draw()  # and its replacement for the next burn
    table.press("boxed", draw=3)
    to_payout(table)
    assert table.screen.cards == HANDS
    assert table.screen.stub == len(table.stub)


def test_a_boxed_burn_in_an_all_in_leaves_the_last_street_alone(table):
    up_to(table, 3, f"{FOURTH} 2c {REST}", stacks={1: 1, 2: 1, 3: 1})
    for _ in range(3):
        table.press("all_in")
    table.deal()
    table.deal()
    table.draw()
    table.press("boxed", draw=4)
    table.press("next")
    assert (table.screen.says, table.screen.cards) == ("Burn", shown(4))


def test_one_boxed_card_on_the_first_deal_is_no_misdeal(table):
    up_to(table, 3, f"2c {FOURTH} {REST}")
    table.draw()
    table.press("boxed", draw=0)
    follow(table)
    assert table.screen.cards == shown(3)
    assert finish(table) == CHECKED_DOWN


def test_a_joker_is_set_aside_and_the_next_takes_its_place(table):
    up_to(table, 4)
    table.draw()
    table.slip_in("joker")
    table.draw()
    table.wait(0.5)
    table.press("joker", draw=1)
    table.press("next")
    assert table.screen.says == "Seat 1: up card"
    follow(table)
    assert table.screen.cards == shown(4)
    assert table.screen.stub == len(table.stub)
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize("early", [2, 4])
def test_cards_dealt_before_the_betting_ended_go_back_with_no_new_burn(table, early):
    betting_on(table, 3, f"{THIRD} 8d 2c 2h 2s")
    table.play("2 brings in, 3 calls")
    _, *dealt = table.draw(early)
    table.press("premature")
    table.press("next")
    table.play("1 completes, 2 calls, 3 folds")
    assert table.screen.kind == "reshuffle"
    table.reshuffle(dealt, top=["9c", dealt[0]])
    table.press("next")
    assert table.screen.says == "Seat 1: up card"
    table.deal()
    assert table.screen.cards == {1: "-- -- Kh 9c", 2: "-- -- 3h 2c"}
    assert table.screen.stub == len(table.stub)
    assert not table.screen.alarms
    assert not table.seen & {"8d", "2h", "2s"}


def test_a_burn_alone_before_the_betting_ended_needs_no_reshuffle(table):
    betting_on(table, 3)
    table.play("2 brings in, 3 calls")
    table.draw()
    table.press("premature")
    table.press("next")
    table.play("1 calls")
    assert table.screen.says == "Seat 1: up card"
    assert finish(table) == CHECKED_DOWN


def test_a_missed_burn_is_put_right_before_anyone_acts(table):
    up_to(table, 4)
    burn, *_ = table.draw(3)
    table.wait(3)
    assert burn not in table.seen
    table.press("burn_missed", acted=False)
    assert "Burn the first card of this street" in table.screen.details
    follow(table)
    assert table.screen.cards == shown(4)
    assert finish(table) == CHECKED_DOWN


def test_after_action_the_cards_of_a_missed_burn_stand(table):
    up_to(table, 4, f"{THIRD} 9c 4c 5c {REST}")
    table.draw(3)
    table.press("burn_missed", acted=True)
    assert "The cards stand where they lie" in table.screen.details
    follow(table)
    assert table.screen.cards == shown(4)
    assert table.screen.stub == len(table.stub)
    assert finish(table) == CHECKED_DOWN


def test_a_doubled_burn_is_put_right_before_anyone_acts(table):
    up_to(table, 4)
    table.draw(5)
    table.wait(3)
    assert table.seen == {"Kh", "3h", "8s"}
    table.press("burn_doubled", acted=False)
    assert "Give the second burn to the first hand" in table.screen.details
    follow(table)
    assert table.screen.cards == shown(4)
    assert finish(table) == CHECKED_DOWN


def test_after_action_the_cards_of_a_doubled_burn_stand(table):
    up_to(table, 4, f"{THIRD} 2c 2h 9c 4c 5c {REST}")
    table.draw(5)
    table.press("burn_doubled", acted=True)
    follow(table)
    assert table.screen.cards == shown(4)
    assert finish(table) == CHECKED_DOWN
    assert not table.seen & {"2c", "2h"}


def test_an_upcard_goes_to_its_right_seat_before_anyone_acts(table):
    betting_on(table, 4)
    table.press("upcard_astray", street=4, seat=2, other=3, acted=False)
    assert "Give seat 2 the card that went to seat 3" in table.screen.details
    follow(table)
    assert table.screen.cards == shown(4)
    assert finish(table) == CHECKED_DOWN


@pytest.mark.parametrize("keyed", [False, True], ids=["action not yet keyed", "action keyed"])
def test_after_action_an_upcard_stands_at_the_wrong_seat_and_plays_there(table, keyed):
    felt = HANDS | {1: "Ks Kd Kh 4c 9d Qs Jc", 2: "As 2d 3h 9c 7d Td Jh"}
    betting_on(table, 4)
    if keyed:
        table.play("1 checks")
    table.press("upcard_astray", street=4, seat=1, other=2, acted=True)
    follow(table, felt)
    assert table.screen.cards == shown(4, felt)
    assert table.screen.seat == (2 if keyed else 1)
    assert finish(table, felt) == {1: 106, 2: 97, 3: 97}  # seat 2 has lost its low


def test_the_floor_lets_down_cards_stand_and_the_felt_is_paid(table):
    felt = HANDS | {2: "Qh 2d 3h 4c 7d Td Jh", 3: "As Qd 8s 5c Th 6s 9h"}
    betting_on(table, 4)
    table.press("down_card_astray")
    assert table.screen.says == "Call the floor"
    table.press("uphold", seat=2, other=3)
    to_showdown(table, felt)
    table.play("1 shows, 2 shows")
    follow(table, felt)
    table.play("3 mucks")
    table.press("pay")
    assert table.screen.stacks == {1: 106, 2: 97, 3: 97}
    assert "As" not in table.seen


def test_the_floor_may_void_the_hand_for_a_down_card_astray(table):
    betting_on(table, 4)
    table.press("down_card_astray")
    table.press("void")
    assert table.screen.stacks == STACKS
    assert not table.seen & HOLE


def seventh_face_up_at(table, seat, cards=HANDS, stacks=STACKS):
    up_to(table, 7, cards, stacks)
    table.draw(1 + seat)
    table.press("seventh_up", seat=seat)
    table.press("next")


def test_a_face_up_seventh_card_plays_and_the_rest_come_down(table):
    seventh_face_up_at(table, 2)
    assert table.screen.says == "Seat 3: down card"
    follow(table)
    assert table.screen.says == "Seat 2: play on, or be treated as all-in?"
    table.press("play_on")
    follow(table)
    table.play("1 bets, 2 calls, 3 folds")
    assert not table.seen & {"Jc", "9h"}
    assert finish(table) == {1: 102, 2: 101, 3: 97}


def test_the_owner_of_a_face_up_seventh_card_may_be_treated_as_all_in(table):
    seventh_face_up_at(table, 2)
    follow(table)
    table.press("as_all_in")
    follow(table)
    table.play("1 bets, 3 calls")
    assert finish(table) == {1: 110, 2: 101, 3: 89}


@pytest.mark.table(house="tda")
def test_a_house_may_replace_a_face_up_seventh_card(table):
    seventh_face_up_at(table, 2, f"{SIXTH} ?? Jc 5h 9h")
    assert table.screen.says == "Seat 3: down card"
    table.draw()
    assert table.screen.kind == "reshuffle"
    table.reshuffle("5h", top="Jh")
    table.press("next")
    assert table.screen.says == "Seat 2: down card"
    follow(table)
    assert table.screen.stub == len(table.stub)
    assert not table.seen & SEVENTH
    assert finish(table) == CHECKED_DOWN
    assert "Jh" in table.seen
    assert "5h" not in table.seen


@pytest.mark.table(house="tda")
def test_a_face_up_seventh_card_is_kept_when_no_betting_remains(table):
    up_to(table, 3, stacks={1: 100, 2: 3, 3: 3})
    table.deal()
    table.press("all_in")
    table.press("all_in")
    table.play("1 calls")
    for _ in range(3):
        table.deal()
    table.draw(3)
    table.press("seventh_up", seat=2)
    assert "The card plays" in table.screen.details
    assert finish(table) == {1: 102, 2: 4, 3: 0}


def test_early_cards_are_declared_premature_though_the_dealer_had_caught_up(table):
    betting_on(table, 3, f"{THIRD} 8d 2c 2h 2s")
    table.play("2 brings in, 3 calls")
    _, *dealt = table.draw(4)
    table.play("1 calls")
    table.press("undo")
    table.press("premature")
    table.press("next")
    table.play("1 calls")
    table.reshuffle(dealt, top="9c 4c 5c")
    table.press("next")
    follow(table)
    assert table.screen.cards == shown(4)
    assert table.screen.stub == len(table.stub)


@pytest.mark.parametrize(
    ("report", "burns"), [("burn_missed", ""), ("burn_doubled", "2c 2h")], ids=["missed", "doubled"]
)
def test_after_action_a_wrongly_burned_seventh_street_stands_unseen(table, report, burns):
    up_to(table, 7, f"{SIXTH} {burns} Jc Jh 9h")
    table.draw(3 + len(burns.split()))
    table.press(report, acted=True)
    follow(table)
    assert not table.seen & SEVENTH
    assert finish(table) == CHECKED_DOWN
    assert table.seen >= SEVENTH
    assert not table.seen & set(burns.split())
