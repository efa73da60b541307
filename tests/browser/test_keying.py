"""The sheet of a step that asks for a card."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from controller.display.live_table import Press
from controller.rules.words import say
from controller.table.dealer_view import Ask, Offer, Option
from controller.table.view import SeatView, Step
from tests.browser.hands import SETTLE, Finger, Keypad, flaws, presses, showing, stop_time
from tests.controller.display.views import betting, cards, seats
from tests.sampling import one_in

ASKED = say("Key seat {seat}'s upcard", seat=5)
KEY_CARD = Offer("key_card", say("Key the card"), (Ask("card", "card", ASKED),))
SEAT = Ask("seat", "choice", say("Seat"), tuple(Option(n, say("Seat {n}", n=n)) for n in (2, 5)))
EXPOSED = Offer("exposed_hole", say("Hole card exposed"), (SEAT,))
TROUBLE = (
    Offer("no_card", say("A draw gave no card")),
    Offer("premature", say("Dealt before the betting ended")),
    Offer("miscounted", say("The street is out, and miscounted")),
)
DETAILS = say("Third street"), say("Each seat has two cards down, and its last card up")
ALARMS = (
    say("A draw was not read"),
    say("Two cards were read in one draw"),
    say("A card went back into the shoe"),
    say("A card was read with no draw"),
)


def keying(**changes):
    view = betting(
        step=Step("key_card", ASKED, DETAILS, seat=5, facing="up", slot=2),
        seats=seats(*(SeatView(n, "live", "", 9900, 0, cards("-- -- ??")) for n in (2, 5))),
        keys={"undo": Offer("undo", say("Undo: {what}", what=say("Key the card")))},
        choices=(KEY_CARD, EXPOSED),
        menus={"wrong": (Offer("misdeal", say("Misdeal")),)},
        street=say("Third street"),
    )
    return replace(view, **changes)


def troubled(**changes):
    choices = KEY_CARD, EXPOSED, *TROUBLE
    view = keying(choices=choices, alarms=ALARMS, faults=(("reader", "mute"),))
    return replace(view, **changes)


@pytest.fixture
def page(visit, table):
    table.show(keying())
    page = visit(table.screen.url)
    showing(page, 7)
    return page


def places(page):
    return page.locator(".pick").evaluate_all(
        "all => all.map(card => [card.dataset.pick, card.getBoundingClientRect().toJSON()])"
    )


def test_one_touch_keys_any_of_52_large_cards(page, table):
    found = places(page)
    assert [face for face, _ in found] == [r + s for r in "A23456789TJQK" for s in "cdhs"]
    assert min(min(box["width"], box["height"]) for _, box in found) >= 52
    expect(page.locator("#question")).to_have_text("Key seat 5's upcard")
    expect(page.locator(".keying .number")).to_have_text("5")
    expect(page.locator(".keying .cards .card").nth(2)).to_contain_class("asked")
    Finger(page).card("Td")
    assert presses(page, table, 1) == [Press(7, "key_card", {"card": "Td"})]


def test_the_keypad_takes_rank_then_suit_and_begins_anew_after_a_refusal(page, table):
    table.answer = say("No")
    keyed = {"1 4": "As", "9 1": "9c", "0 2": "Td", "Multiply 3": "Jh", "Subtract 1": "Qc"}
    keyed["5 Divide Add 4"] = "Ks"
    for keys in keyed:
        for key in keys.split():
            page.keyboard.press(f"Numpad{key}")
        Keypad(page).refused("No")
        page.evaluate(SETTLE)
    assert [press.answers["card"] for press in table.presses] == list(keyed.values())


def test_no_card_stands_out_for_being_known(page, table):
    before = page.locator(".picker").inner_html()
    table.show(keying(prompt=8, seats=betting().seats))
    showing(page, 8)
    assert page.locator(".picker").inner_html() == before


@pytest.mark.parametrize("hand", one_in(2, [Keypad, Finger]))
def test_all_else_is_reached_from_the_sheet_and_leads_back_to_it(page, table, hand):
    table.show(troubled())
    table.answer = say("No")
    hand = hand(page)
    for offer in TROUBLE:
        hand.choice(offer.key)
        hand.refused("No")
    hand.key("undo")
    hand.refused("No")
    hand.choice("exposed_hole")
    hand.tile(2)
    hand.refused("No")
    hand.push("#sheet .back")
    page.locator("#refusal").evaluate("banner => banner.click()")
    hand.menu("wrong", "misdeal")
    hand.refused("No")
    hand.push("#sheet .back")
    hand.card("2d")
    keys = [press.key for press in presses(page, table, 7)]
    assert keys == [*(o.key for o in TROUBLE), "undo", "exposed_hole", "misdeal", "key_card"]


def test_the_sheet_follows_the_view_and_no_card_moves(page, table):
    before = places(page)
    hand = Keypad(page)
    hand.push("[data-rank=K]")
    table.show(troubled(step=table.view.step._replace(details=(say("Fourth street"),))))
    expect(page.locator(".asking p")).to_have_text(["Fourth street"])
    expect(page.locator(".keying .choice")).to_have_count(4)
    assert page.locator("#alarms").bounding_box()["y"] < page.locator("#sheet").bounding_box()["y"]
    assert places(page) == before
    hand.push("[data-pick=Kh]")
    assert presses(page, table, 1) == [Press(7, "key_card", {"card": "Kh"})]


@pytest.fixture
def clock(page):
    return stop_time(page)


@pytest.mark.parametrize("table_takes", [20, 900])
@pytest.mark.parametrize("then", [keying(prompt=8), betting(prompt=8)], ids=["cards", "fold"])
def test_a_doubled_touch_reaches_nothing_of_the_next_prompt(page, table, clock, then, table_takes):
    table.show(troubled())
    hand = Finger(page)
    expect(page.locator(".keying .choice")).to_have_count(4)
    # This choice lies over Fold.
    x, y = hand.place(page.locator(".keying [data-key=exposed_hole]"))
    first = hand.place(page.locator('[data-pick="4s"]'))
    table.disk.clear()
    hand.strike(first)
    presses(page, table, 1)
    clock(table_takes)
    table.show(then)
    table.disk.set()
    showing(page, 8)
    strikes = [(first, "double"), (first, "double"), ((x, y), "moved on")]
    for place, refusal in strikes[: 2 if then.choices else 3]:  # the 52 cards have not moved
        clock(150)
        hand.strike(place)
        if then.choices or place != first:
            hand.refused(refusal)
    assert table.presses == [Press(7, "key_card", {"card": "4s"})]
    clock(450)
    hand.strike(first if then.choices else (x, y))
    assert presses(page, table, 2)[1].key == ("key_card" if then.choices else "fold")


def test_a_doubled_key_is_neither_the_suit_nor_the_next_prompt_s_call(page, table, clock):
    hand = Keypad(page)
    for _ in range(3):
        page.keyboard.press("Numpad2")
        clock(100)
    hand.refused("double press")
    page.keyboard.press("c")  # clubs here, and Call at the table
    assert presses(page, table, 1) == [Press(7, "key_card", {"card": "2c"})]
    table.show(betting(prompt=8))
    showing(page, 8)
    clock(300)
    page.keyboard.press("c")
    hand.refused("double press")
    assert len(table.presses) == 1


@pytest.mark.parametrize("language", ["en", "ru", "it"])
def test_no_text_is_clipped_however_crowded(page, table, language):
    for prompt, view in enumerate((keying(), troubled()), 8):
        table.show(replace(view, prompt=prompt, language=language))
        showing(page, prompt)
        assert flaws(page) == []
        for key in "NumpadAdd", "NumpadDecimal":
            page.keyboard.press(key)
            assert flaws(page) == []
