"""Misdeals, an exposed hole card, and the wrong bring-in."""

import pytest

from tests.scenarios.dealing import (
    CHECKED_DOWN,
    HANDS,
    HOLE,
    STACKS,
    betting_on,
    finish,
    follow,
    shown,
    up_to,
)


def upheld_as_a_misdeal(table):
    assert table.screen.says == "Call the floor"
    assert "misdeal" in table.screen.text
    table.press("uphold")
    assert table.screen.stacks == STACKS
    assert "give every chip back" in table.screen.text
    assert table.screen.kind == "load"


@pytest.mark.parametrize(
    "cause", ["wrong_first_seat", "out_of_sequence", "left_out", "empty_seat", "flawed_cards"]
)
def test_a_misdeal_returns_the_antes(table, cause):
    up_to(table, 3)
    table.draw(7)
    table.press("report_misdeal", cause=cause)
    upheld_as_a_misdeal(table)
    assert not table.seen


def test_a_misdeal_is_in_time_until_two_have_acted_after_the_bring_in(table):
    betting_on(table, 3)
    table.play("2 brings in, 3 completes")
    table.press("report_misdeal", cause="out_of_sequence")
    upheld_as_a_misdeal(table)

    table.start(HANDS)
    table.deal()
    table.play("2 brings in, 3 completes, 1 calls")
    assert not {"report_misdeal", "misdeal"} & table.screen.keys.keys()


def test_the_floor_may_overrule_a_misdeal_with_a_reason(table):
    betting_on(table, 3)
    table.press("report_misdeal", cause="left_out")
    assert "reason" in table.refused("overrule", reason=" ")
    table.press("overrule", reason="That seat had not anted")
    assert finish(table) == CHECKED_DOWN


EXPOSED = ("exposed_hole", {"seat": 1, "nth": 0})
EXPOSED_TOO = ("exposed_hole", {"seat": 2, "nth": 0})
BOXED = ("boxed", {"draw": 2})


@pytest.mark.parametrize("flaws", [(EXPOSED, EXPOSED_TOO), (BOXED, BOXED), (EXPOSED, BOXED)])
def test_two_flawed_cards_are_a_misdeal(table, flaws):
    up_to(table, 3)
    table.draw(3)
    table.press(flaws[0][0], **flaws[0][1])
    assert table.screen.kind == "ruling"
    table.press("next")
    table.draw()
    table.press(flaws[1][0], **flaws[1][1])
    upheld_as_a_misdeal(table)


def test_a_boxed_card_and_an_extra_one_are_a_misdeal(table):
    up_to(table, 3)
    table.draw()
    table.press("boxed", draw=0)
    table.press("next")
    table.draw(10)
    table.press("one_too_many")
    upheld_as_a_misdeal(table)


def test_two_extra_cards_on_the_first_deal_are_a_misdeal(table):
    up_to(table, 3)
    table.draw(11)
    assert not table.seen
    # The table counted them itself, so the ruling is on the screen and not down in a menu.
    [key] = [key for key in table.screen.choices if "misdeal" in table.screen.keys[key].lower()]
    table.press(key)
    upheld_as_a_misdeal(table)


@pytest.mark.parametrize(
    ("nth", "felt"),
    [(0, "2d 3h As 4c 7d Td Jh"), (1, "As 3h 2d 4c 7d Td Jh")],
    ids=["first", "second"],
)
def test_an_exposed_hole_card_is_the_door_and_the_third_comes_down(table, nth, felt):
    felt = HANDS | {2: felt}
    up_to(table, 3)
    table.draw(2 + 3 * nth)
    table.press("exposed_hole", seat=2, nth=nth)
    assert "door card" in table.screen.text
    table.press("next")
    table.draw(5 - 3 * nth)
    assert table.screen.says == "Seat 2: down card"
    follow(table, felt)
    assert table.screen.cards == shown(3, felt)
    assert "3h" not in table.seen
    # The ace is high, so then the eight brings in. The deuce owes it itself.
    assert table.screen.says == f"Seat {2 if nth else 3} brings in $2"
    assert finish(table, felt) == CHECKED_DOWN


def test_an_exposure_reported_at_the_last_moment_never_shows_the_third_card(table):
    felt = HANDS | {1: "Kd Kh Ks 9c 9d Qs Jc"}
    up_to(table, 3)
    table.deal(confirm=False)
    table.wait(5)
    assert not table.seen
    table.press("exposed_hole", seat=1, nth=0)
    follow(table, felt)
    assert table.seen == {"Ks", "3h", "8s"}


@pytest.mark.table(house={"exposed_hole_card": "misdeal"})
def test_a_house_may_make_one_exposed_hole_card_a_misdeal(table):
    up_to(table, 3)
    table.draw(2)
    table.press("exposed_hole", seat=2, nth=0)
    upheld_as_a_misdeal(table)
    assert not table.seen & HOLE - {"As"}


@pytest.mark.parametrize("keyed", [False, True])
def test_a_wrong_bring_in_is_corrected_if_nobody_has_acted_since(table, keyed):
    betting_on(table, 3)
    if keyed:
        table.play("2 brings in")
    table.press("wrong_bring_in", seat=3, acted=False)
    assert "Give seat 3 its chips back" in table.screen.details
    table.press("next")
    assert table.screen.says == "Seat 2 brings in $2"
    assert table.screen.stacks == {1: 99, 2: 99, 3: 99}


def test_a_wrong_bring_in_stands_once_someone_has_acted(table):
    betting_on(table, 3)
    table.press("wrong_bring_in", seat=3, acted=True)
    assert "It stands" in table.screen.details
    table.press("next")
    table.play("3 brings in, 1 calls, 2 folds")
    assert table.screen.says == "Burn"
    assert table.screen.stacks == {1: 97, 2: 99, 3: 97}
