"""No trouble at the shoe may shift later cards unnoticed, or show a hidden one."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    HOLE,
    betting_on,
    call_round,
    finish,
    follow,
    shown,
    to_showdown,
    up_to,
)

both_layouts = pytest.mark.parametrize(
    (), [pytest.param(marks=pytest.mark.table(shoe={"layout": x}), id=x) for x in ("pull", "mouth")]
)


def plays_out_cleanly(table, street):
    follow(table)
    assert table.screen.cards == shown(street)
    assert table.screen.stub == len(table.stub)
    assert not table.screen.alarms
    assert not table.seen & HOLE
    assert finish(table) == CHECKED_DOWN


@both_layouts
def test_an_unread_upcard_is_keyed(table):
    up_to(table, 4)
    table.draw(2)
    table.mishap("unread")
    assert table.screen.alarms == ["A draw was not read"]
    assert table.screen.details == ["If a card came out, deal on"]
    table.draw()
    assert table.screen.says == "Key seat 3's upcard"
    plays_out_cleanly(table, 4)


@both_layouts
def test_an_unread_hole_card_blocks_nothing_until_it_is_tabled(table):
    up_to(table, 3)
    table.draw()
    table.mishap("unread")
    to_showdown(table)
    assert not table.seen & HOLE
    table.press("key_card", card="Ks")
    assert table.screen.cards[1] == "Ks ?? Kh 9c 9d Qs ??"
    assert finish(table) == CHECKED_DOWN


@both_layouts
@pytest.mark.parametrize(
    ("mishap", "answer"),
    [("two-at-once", "two_at_once"), ("half-pull", "no_card"), ("finger", "no_card")],
)
def test_a_doubtful_draw_raises_the_alarm_with_its_answer_beside_it(table, mishap, answer):
    up_to(table, 3)
    table.draw(4)
    table.mishap(mishap)
    assert table.screen.alarms
    assert answer in table.screen.choices
    table.press(answer)
    plays_out_cleanly(table, 3)


@both_layouts
@pytest.mark.parametrize("mishap", ["half-pull", "finger"])
def test_a_false_draw_that_is_ignored_shows_no_hole_card(table, mishap):
    up_to(table, 3)
    table.draw(4)
    table.mishap(mishap)
    table.draw(5)
    table.wait(3)
    assert table.screen.kind == "held"
    assert not table.seen
    table.press("no_card")
    plays_out_cleanly(table, 3)


@both_layouts
def test_two_stuck_together_and_noticed_at_once(table):
    up_to(table, 4)
    table.draw()
    table.mishap("stuck-together")
    table.press("two_at_once" if "two_at_once" in table.screen.choices else "stuck_together")
    plays_out_cleanly(table, 4)


def test_two_stuck_together_and_unnoticed_leave_the_count_short(table):
    up_to(table, 3)
    table.draw(2)
    table.mishap("stuck-together")
    table.draw(5)
    table.wait(3)
    assert table.screen.kind == "deal"
    assert not table.seen
    table.press("street_is_out")
    plays_out_cleanly(table, 3)


@both_layouts
def test_a_card_pushed_back_is_dealt_again(table):
    up_to(table, 4)
    table.draw(2)
    table.mishap("push-back")
    assert "pushed_back" in table.screen.choices
    table.press("pushed_back")
    assert table.screen.says == "Seat 1: up card"
    plays_out_cleanly(table, 4)


def test_a_card_pulled_early_and_pushed_back_is_the_burn_in_its_turn(table):
    betting_on(table, 3)
    table.play("2 brings in")
    table.draw()
    table.mishap("push-back")
    table.press("pushed_back")
    table.play("3 calls, 1 calls")
    assert table.screen.says == "Burn"
    plays_out_cleanly(table, 4)


@both_layouts
def test_a_stray_read_is_no_draw(table):
    up_to(table, 4)
    table.draw()
    table.mishap("stray")
    assert table.screen.alarms == ["A card was read with no draw"]
    assert table.screen.says == "Seat 1: up card"
    plays_out_cleanly(table, 4)


def test_a_stray_read_during_the_betting_does_not_ring_for_the_rest_of_the_hand(table):
    betting_on(table, 7)
    table.mishap("stray")
    to_showdown(table)
    table.play("1 shows, 2 shows, 3 shows")
    assert table.lamps() == {1: {"high"}, 2: {"low"}, 3: {"live"}}


def test_a_phone_by_the_shoe_is_nothing(table):
    up_to(table, 4)
    before = table.screen.view
    table.mishap("phone")
    assert table.screen.view == before


@both_layouts
def test_a_card_that_misses_the_beam_shifts_nothing_unnoticed(table):
    up_to(table, 3)
    table.draw(2)
    table.mishap("missed-beam")
    table.draw(6)
    table.wait(3)
    assert table.screen.alarms
    assert not table.seen
    table.press("street_is_out")
    plays_out_cleanly(table, 3)


def test_a_hole_card_of_the_other_deck_raises_the_alarm_unnamed(table):
    up_to(table, 3)
    table.draw()
    table.slip_in("2c", deck="red")
    table.draw()
    assert table.screen.alarms == ["A card is not of this deck"]
    assert not table.seen


def test_with_the_reader_dead_upcards_and_tabled_hands_are_keyed(table):
    up_to(table, 3)
    table.inject("reader-dead")
    table.until(lambda screen: "reader" in screen.faults)
    plays_out_cleanly(table, 3)


@pytest.mark.parametrize("fault", ["beam-dead", "beam-stuck"])
def test_with_the_sensor_dead_the_dealer_says_when_a_street_is_out(table, fault):
    up_to(table, 3)
    table.inject(fault)
    for street in range(3, 8):
        table.draw(9 if street == 3 else 4)
        table.until(lambda screen: "sensor" in screen.faults)
        table.press("next")
        table.wait(1.2)
        while table.screen.kind == "key_card":
            table.press("key_card", card=HANDS[table.screen.seat].split()[street - 1])
        assert table.screen.cards == shown(street)
        call_round(table)
    assert finish(table) == CHECKED_DOWN


def test_with_the_sensor_dead_an_all_in_is_still_dealt_out(table):
    up_to(table, 4, stacks={1: 100, 2: 4, 3: 4})
    table.deal()
    table.press("bet")
    table.press("all_in")
    table.press("all_in")
    table.inject("beam-stuck")
    table.until(lambda screen: "sensor" in screen.faults)
    for street in 5, 6, 7:
        table.draw(4)
        table.press("street_is_out")
        table.wait(1.2)
        while table.screen.kind == "key_card":
            table.press("key_card", card=HANDS[table.screen.seat].split()[street - 1])
        assert table.screen.cards == shown(street)
    assert finish(table) == {1: 102, 2: 6, 3: 0}


@pytest.mark.parametrize(
    (),
    [pytest.param(marks=pytest.mark.table(shoe=x), id=x) for x in ("acr122u", "cr95hf", "camera")],
)
def test_the_other_shoes_deal_the_same_hand(table):
    up_to(table, 3)
    plays_out_cleanly(table, 3)


def test_a_finger_in_the_beam_during_the_betting_costs_no_card(table):
    betting_on(table, 4)
    table.play("1 checks")
    table.mishap("finger")
    table.press("no_card")
    call_round(table)
    assert table.screen.says == "Burn"
    plays_out_cleanly(table, 5)


def test_an_unanswered_finger_is_not_taken_for_the_burn_in_silence(table):
    betting_on(table, 4)
    table.mishap("finger")
    call_round(table)
    burn, *_ = table.draw(3)
    table.wait(3)
    assert burn not in table.seen
    assert table.screen.alarms


def test_the_whole_other_deck_in_the_shoe_is_the_deck_in_play(table):
    table.seat({1: 100, 2: 100, 3: 100})
    table.stack(HANDS, deck="red")
    table.press("start")
    plays_out_cleanly(table, 3)
    assert table.screen.deck == "blue"
