"""Late keying, stale and doubled presses, and bad amounts."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    STACKS,
    THIRD,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    up_to,
)


def test_a_clean_hand_costs_a_proof_a_street_and_two_cards_a_show(table):
    table.seat(STACKS)
    table.timeline.clear()
    table.start(HANDS)
    assert finish(table) == CHECKED_DOWN
    assert sum(" press " in line for line in table.timeline) == 5 * 3 + 2 + 4 + 3 * (1 + 2)


@pytest.mark.parametrize("early", [1, 2, 4])
def test_cards_pulled_before_the_last_call_is_keyed_wait_unseen(table, early):
    betting_on(table, 3)
    table.play("2 brings in")
    pulled = table.draw(early)
    table.wait(3)
    assert table.screen.held == early
    assert "Seats 3 and 1 are still to act" in table.screen.alarms
    assert not table.seen & set(pulled)
    table.play("3 calls, 1 calls")
    follow(table)
    assert table.screen.cards == shown(4)
    assert not table.screen.alarms
    assert finish(table) == CHECKED_DOWN


def test_held_cards_pass_a_fold_that_is_keyed_late(table):
    betting_on(table, 3, f"{THIRD} ?? 9c 4c")
    table.play("2 brings in")
    table.draw(3)
    table.play("3 folds, 1 calls")
    follow(table)
    assert table.screen.cards == {1: "-- -- Kh 9c", 2: "-- -- 3h 4c"}


def test_a_dealer_two_streets_ahead_of_the_keys_catches_up(table):
    betting_on(table, 5)
    table.draw(8)
    call_round(table)
    table.press("catch_up")
    follow(table)
    assert table.screen.cards[1] == shown(6)[1]
    assert finish(table) == CHECKED_DOWN


def test_cards_pulled_before_a_fold_that_ends_the_hand_are_never_shown(table):
    betting_on(table, 3)
    table.play("2 brings in, 3 folds")
    pulled = table.draw(3)
    table.play("1 folds")
    table.press("set_aside")
    table.press("pay")
    assert table.screen.stacks == {1: 99, 2: 102, 3: 99}
    assert not table.seen & set(pulled)


def test_a_press_made_for_an_earlier_prompt_is_refused(table):
    betting_on(table, 4)
    prompt = table.screen.view["prompt"]
    table.play("1 checks")
    assert "moved on" in table.refused("call", prompt=prompt)


def test_a_doubled_press_counts_once_and_sounds(table):
    betting_on(table, 4)
    table.beeps()
    table.play("1 checks")
    table.refused("call", after=0.05)
    assert table.beeps()
    assert table.screen.seat == 2


def test_a_bouncing_button_counts_once(table):
    betting_on(table, 4)
    table.push("call", bouncing=True)
    assert table.screen.seat == 2


def test_a_doubled_call_cannot_table_a_hand(table):
    betting_on(table, 7)
    table.play("1 checks, 2 checks")
    table.push("call")
    table.push("call", after=0.3)
    assert table.screen.says == "Seat 1: show or muck"
    assert table.screen.cards == shown(7)


def test_a_doubled_show_cannot_table_the_next_hand(table):
    betting_on(table, 7)
    call_round(table)
    [button] = [name for name, key in table.screen.buttons.items() if key == "show"]
    table.push(button)
    table.push(button, after=0.3)
    assert table.screen.cards[2] == shown(7)[2]


def test_a_wrong_key_is_refused_with_the_reason(table):
    up_to(table, 3)
    assert "Seat 1: down card" in table.refused("bet")
    table.deal()
    assert "bring" in table.refused("fold").lower()


@pytest.mark.parametrize(
    ("amount", "reason"),
    [
        (-5, "negative"),
        ("9" * 30, "too much"),
        (2.5, "smallest chip is $1"),
        ("1e3", "digits"),
        ("1,000", "digits"),
        ("NaN", "digits"),
        ("", "digits"),
        ("2." + "0" * 40 + "1", "smallest chip is $1"),
    ],
)
def test_a_bad_amount_is_refused_with_the_reason_wherever_it_is_asked(table, amount, reason):
    table.seat(STACKS)
    for key, seat in ("sit", 4), ("top_up", 1), ("cash_out", 1), ("recount", 1):
        assert reason in table.refused(key, seat=seat, amount=amount)
    table.start(HANDS)
    table.deal()
    assert reason in table.refused("all_in_for", amount=amount)


def test_an_all_in_beyond_the_limit_is_refused(table):
    betting_on(table, 4)
    assert "$4" in table.refused("all_in_for", amount=50)
