"""Skipping ahead at a full table, and the other presses that a double must not reach."""

import re

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from tests.browser.hands import LOOK, Finger, Keypad, flaws, stop_time
from tests.browser.seated import Seated, SharedRig, deal_eight


@pytest.fixture
def rig():
    """Seat 1 is to bring in."""
    with SharedRig() as rig, Screen(rig, 0) as rig.screen:
        deal_eight(rig)
        yield rig


@pytest.fixture
def dealer(rig, visit):
    return Seated(rig, Finger(visit(rig.screen.url)))


def marked(page, how):
    return [int(n) for n in page.locator(f".seat[data-{how}] .number").all_inner_texts()]


def folded(rig):
    return [seat.number for seat in rig.view.seats if seat.state == "folded"]


def touch(page):
    """A finger that can stay down."""
    device = page.context.new_cdp_session(page)

    def send(event, *places):
        points = [{"x": x, "y": y} for x, y in places]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{event}", "touchPoints": points})

    return send


@pytest.mark.parametrize("hand", [Finger, Keypad])
def test_a_later_seat_s_raise_folds_those_before_it_and_one_undo_takes_it_back(rig, visit, hand):
    dealer = Seated(rig, hand(visit(rig.screen.url)))
    with dealer.pressing() as hand:
        hand.ahead("bet_4")
    assert folded(rig) == [2, 3]
    assert [seat.bet for seat in rig.view.seats[:4]] == [200, 0, 0, 400]
    expect(dealer.page.locator("[data-just-folded] .number")).to_have_text(["2", "3"])
    dealer.keys("undo")
    assert folded(rig) == marked(dealer.page, "just-folded") == []
    with dealer.pressing() as hand:
        hand.ahead("call_8")
    dealer.reads("Burn")


def test_a_finger_sees_whom_it_folds_and_may_slide_off(dealer, rig):
    page, finger, before = dealer.page, touch(dealer.page), rig.view.prompt
    x, y = dealer.hand.place(page.locator("[data-key=bet_5]"))
    finger("Start", (x, y))
    expect(page.locator("#preview h2")).to_have_text("Seat 1 brings in $2. Seats 2, 3 and 4 fold")
    assert marked(page, "will-fold") == [2, 3, 4]
    finger("Move", (x + 100, y))  # onto the next seat's key
    expect(page.locator("#preview")).to_be_hidden()
    finger("End")
    finger("Start", (x, y))
    page.wait_for_timeout(1100)  # so long that the browser makes no click of it
    assert rig.view.prompt == before
    with dealer.pressing():
        finger("End")
    assert folded(rig) == [2, 3, 4]


def test_a_finger_that_was_down_while_the_table_moved_on_presses_nothing(dealer, rig):
    finger = touch(dealer.page)
    finger("Start", dealer.hand.place(dealer.page.locator("[data-key=bet_5]")))
    rig.push("call")
    dealer.look()
    finger("End")
    dealer.hand.refused("nothing was entered")
    assert folded(rig) == marked(dealer.page, "will-fold") == []


def test_a_doubled_seat_digit_is_not_that_seat_s_call(dealer, rig):
    page = dealer.page
    clock = stop_time(page)
    for key in "Add", "8", "8":
        page.keyboard.press(f"Numpad{key}")
        clock(400)
    dealer.hand.refused("double press")
    assert marked(page, "will-fold") == [2, 3, 4, 5, 6, 7]
    for _ in range(2):
        page.keyboard.press("NumpadDivide")
        clock(400)
    expect(page.locator("#keys")).to_be_visible()
    assert folded(rig) == marked(page, "will-fold") == []


@pytest.mark.parametrize("hand", [Finger, Keypad])
def test_a_double_reaches_no_choice_of_the_next_prompt(dealer, rig, hand):
    page, hand = dealer.page, hand(dealer.page)
    dealer.keys("bet")
    place = hand.place(page.locator("[data-key=rest_fold]"))
    clock = stop_time(page)
    clock(1000)
    with dealer.pressing():
        hand.strike(place)
    dealer.reads("Seat 1 wins")
    rig.key("undo")  # so that the same choice is under the finger again
    dealer.look()
    clock(400)
    hand.strike(place)
    hand.refused("double press")
    assert folded(rig) == []


@pytest.mark.parametrize("hand", [Finger, Keypad])
def test_a_doubled_ok_does_not_answer_the_query_of_its_amount(dealer, rig, hand):
    page, hand = dealer.page, hand(dealer.page)
    hand.choice("all_in_for")
    hand.push('.digit[data-pad="0"]')
    ok = hand.place(page.locator("#sheet .ok"))
    with dealer.pressing():
        hand.strike(ok)
    hand.strike(ok)
    page.wait_for_timeout(300)
    dealer.reads("Seat 1 is all-in for $0?")
    dealer.keys("undo")
    assert rig.view.seats[0].stack == 99_00


def in_each_language(dealer):
    for language in "en", "ru", "it":
        dealer.rig.key("language", language=language)
        dealer.look()
        yield language


def test_the_line_that_says_who_will_fold_can_be_read_and_bring_in_is_not_broken(dealer):
    line = dealer.page.locator("[data-key=rest_fold] small")
    for language in in_each_language(dealer):
        assert line.evaluate("line => parseFloat(getComputedStyle(line).fontSize)") >= 14, language
        assert flaws(dealer.page) == []
        assert not re.search("bring-in|бринг-ин", dealer.page.locator("body").inner_text().lower())


def test_every_seat_s_keys_are_a_finger_s_size_and_hide_nothing(dealer, rig):
    page = dealer.page
    for _ in range(3):
        while rig.view.step.kind == "act":
            rig.key("call")
        dealer.deal_street()
    for key in ["bet", *["call"] * 6, "bet"]:
        rig.key(key)
    for language in in_each_language(dealer):
        expect(page.locator("#keys")).to_be_visible()
        boxes = page.locator(".ahead button").evaluate_all(
            "all => all.map(key => key.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) == 12
        assert all(box["width"] >= 90 and box["height"] >= 40 for box in boxes), language
        for part in ".chips", ".stack", ".card:last-child":
            assert page.locator(f".seat:has(.ahead) {part}:visible").count() == 6
        assert flaws(page) == []
        page.wait_for_timeout(LOOK)  # keys are ignored just after a sheet closes by itself
        for key in "Add", str(rig.view.menus["ahead"][-1].seat):
            page.keyboard.press(f"Numpad{key}")
            expect(page.locator(".skipping")).to_be_visible()
            assert flaws(page) == []
