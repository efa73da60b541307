"""No text is clipped or overlaps, on the screens that a shift really puts up."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from controller.rules.pots import Award
from controller.table.payout import pot_views
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.soak import Soak
from tests.browser.hands import Finger, Keypad, flaws, showing
from tests.sampling import one_in

SCREENS = [
    *((language, (800, 480)) for language in ("ru", "it")),
    pytest.param("en", (800, 480), marks=pytest.mark.long),  # its texts are the shortest
    pytest.param("ru", (1280, 720), marks=pytest.mark.long),  # the same page, scaled up
]


def crowding(view):
    cards = sum(len(seat.cards) for seat in view.seats)
    shares = sum(len(pot.shares) for pot in view.pots)
    return len(view.alarms) + len(view.faults) + len(view.choices) + shares, cards


def shift_views(hands, seed=0):
    seen = []
    with Rig(seed=seed, name="High stakes stud 12") as rig:
        seen.append(rig.view)
        rig.watch(seen.append)
        Soak(rig, seed, "all").run(hands)
        rig.key("sign_in", language="en")
        for key in "recall", "result", "leave", "enrol":
            rig.key(key)
    return seen


@pytest.fixture(scope="module")
def views():
    """The most crowded screen of each kind of step."""
    return list({v.step.kind: v for v in sorted(shift_views(40), key=crowding)}.values())


def show(table, page, view, language):
    table.show(replace(view, prompt=table.view.prompt + 1, language=language))
    showing(page, table.view.prompt)


def flaws_on_every_page(page):
    found = flaws(page)
    while page.locator(".more.unread:visible").count():
        page.keyboard.press("NumpadAdd")
        found += flaws(page)
    return found


@pytest.mark.parametrize(("language", "size"), SCREENS, ids=str)
def test_the_screens_of_a_shift(views, table, visit, language, size):
    assert {"act", "deal", "key_card", "ruling", "payout", "closed"} <= {v.step.kind for v in views}
    page = visit(table.screen.url, size)
    found = {}
    for view in views:
        show(table, page, replace(view, floor_for=("dispute", "chips")), language)
        found[view.step.kind] = flaws_on_every_page(page)
    assert {step: each for step, each in found.items() if each} == {}


@pytest.mark.parametrize(("language", "size"), SCREENS, ids=str)
def test_menus_and_questions(views, table, visit, language, size):
    page = visit(table.screen.url, size)
    hand = Finger(page)
    fullest = max((v for v in views if v.step.kind == "act"), key=lambda v: len(v.menus["wrong"]))
    show(table, page, replace(fullest, seats=views[0].seats), language)
    found = []

    def check(*selectors):
        for selector in selectors:
            hand.push(selector)
            found.extend(flaws(page))

    for menu in "wrong", "seats", "floor", "table":
        check(f"[data-menu={menu}]", "#sheet .close")
    check("[data-menu=floor]", "[data-value=correct_card]", "[data-pick=Th]")
    check("[data-pick=As]", '.digit[data-pad="1"]', "#sheet .ok")
    check('.tile[data-value=""]', '.letter[data-pad="*"]', "#sheet .ok")
    assert found == []


@pytest.mark.parametrize("hand", one_in(2, [Keypad, Finger]))
def test_four_pots_with_ties_are_paged_and_nothing_is_left_out(views, table, visit, hand):
    high, low = ("Th", "9h", "8h", "7h", "6h"), ("8h", "7h", "6h", "2c", "Ac")
    awards = [
        Award(pot=pot, seat=seat, half=half, amount=1234550, cards=cards, odd_card="Th")
        for pot in (3, 2, 1, 0)
        for seat in range(1, 5 - pot)
        for half, cards in (
            [("high", high), ("low", low)] if pot % 2 == 0 else [("both", high + low)]
        )
    ]
    payout = max((view for view in views if view.step.kind == "payout"), key=crowding)
    page = visit(table.screen.url)
    show(table, page, replace(payout, pots=pot_views(awards, TERMS), rake=400), "ru")
    seats = []
    while True:
        assert flaws(page) == []
        seats += page.locator(".share .number").all_inner_texts()
        if not page.locator(".more.unread").count():
            break
        hand(page).push(".more")
    assert seats == [str(award.seat) for award in awards]
    expect(page.locator(".seat .card[data-face]").first).to_be_visible()
