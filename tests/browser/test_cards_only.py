"""The page with cards only, with seat readers, and with both."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from controller.table.terms import Level, Spread
from firmware_bridge.signals import MUCK
from hw_sim.rig import TERMS
from hw_sim.seat_readers import EVERY_SPOT, SIGHTING
from tests.browser.hands import Finger, Keypad, flaws, stop_time
from tests.browser.seated import Seated, SharedRig
from tests.browser.test_ahead import folded, in_each_language, marked
from tests.sampling import one_in

CARDS = Spread(replace(TERMS, name="Cards", cards_only=True))
BETS = Spread(replace(TERMS, name="Bets"))
# Seats 1 and 2 tie for high, and seats 3 and 4 for low. The last card is seventh street's.
HANDS = {
    1: "Ah Kh Kc Qd Js Tc 9h",
    2: "As Ks Kd Qh Jd Td 9s",
    3: "Ac 2c 3d 4h 7s Qc Th",
    4: "Ad 2d 3c 4s 7h Qs Ts",
}
FULL_TABLE = {
    1: "Ah Kh Qd Js 9h 9s",
    2: "As Ks Qh Jd 9c 9d",
    3: "Ac 2c 3d 4h 7s Qc",
    4: "Ad 2d 3c 4s 7h Qs",
    5: "2h 3h 5c 6d 8s Kc",
    6: "2s 4c 5d 7c 8h Kd",
    7: "3s 5h 6c 7d 8d Jc",
    8: "4d 5s 6h 6s 8c Jh",
}
WATCH_FOR_THE_CARDS = """() => {
  window.cardsOpened = false;
  const look = () => (cardsOpened ||= Boolean(document.querySelector(".picker")));
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
}"""


@contextmanager
def table_of(*menu, spots=(), hands=HANDS):
    """A table whose first hand has begun, with these hands in the shoe."""
    with SharedRig(terms=menu[0].terms, menu=menu, spots=spots) as rig, Screen(rig, 0) as screen:
        rig.url, rig.hands = screen.url, {seat: cards.split() for seat, cards in hands.items()}
        rig.burns = count()
        rig.key("sign_in", language="en")
        rig.key("by_hand")
        for seat in hands:
            chips = {} if menu[0].terms.cards_only else {"amount": 100_00}
            rig.key("sit", seat=seat, name=f"Player {seat}", **chips)
        rig.key("start")
        yield rig


def deal(rig, lay=False, cards=99):
    """Draw what the screen asks for. With `lay`, each upcard lands on its spot."""
    deck = {card.face: card for card in rig.cards()}
    spare = [deck[face] for face in deck if not any(face in each for each in rig.hands.values())]
    with rig.turn:
        for n in range(cards):
            step = rig.view.step
            if step.kind == "reshuffle":
                rig.key("reshuffled")
                continue
            if n and step.kind != "deal":
                break
            if step.kind == "deal" and step.seat:
                card = deck[rig.hands[step.seat][step.slot]]
            else:
                card = spare[next(rig.burns) % len(spare)]
            rig.load([card, *(other for other in spare if other != card)])
            rig.last = rig.pull()
            if lay and step.facing == "up":
                rig.place(card, step.seat)
    return rig.last


def deal_and_prove(rig, streets=1, lay=False):
    for _ in range(streets):
        last = deal(rig, lay)
        rig.wait(SIGHTING)
        if rig.view.step.kind == "key_card":
            rig.key("key_card", card=last.face)


def press_seat(dealer, key):
    """One tap, or + and the seat's digit, and then the key if the seat has two."""
    with dealer.pressing() as hand:
        if not isinstance(hand, Keypad):
            hand.ahead(key)
            return
        two = f"show_{key[-1]}" in (offer.key for offer in dealer.rig.view.menus["ahead"])
        hand.push(".later")
        hand.push(f'.skipping [data-seat="{key[-1]}"]')
        if two:
            hand.push(f'.skipping .skips[data-key="{key}"]')


def looks_right(dealer, name):
    for language in in_each_language(dealer):
        assert flaws(dealer.page) == [], (name, language)
    dealer.rig.key("language", language="en")
    dealer.look()


@pytest.mark.parametrize("hand", one_in(2, [Finger, Keypad]))
def test_a_hand_with_cards_only(visit, hand):
    with table_of(CARDS) as rig:
        deal_and_prove(rig)
        dealer = Seated(rig, hand(visit(rig.url)))
        expect(dealer.page.locator("#plaque .mode")).to_have_text("Cards only")
        assert "$" not in "".join(dealer.page.locator(".seat, .headline").all_inner_texts())
        deal(rig, cards=4)  # the dealer has missed seat 4's fold, and the screen waits for its card
        dealer.look()
        press_seat(dealer, "fold_4")
        assert folded(rig) == [4]
        dealer.cards("4h")
        deal_and_prove(rig, 3)
        dealer.look()
        press_seat(dealer, "show_3")
        dealer.cards("Ac Th")
        press_seat(dealer, "muck_2")
        expect(dealer.page.locator(".asking .folded")).to_have_text("✕ 2: Mucked")
        dealer.show("Kh 9h")
        expect(dealer.page.locator(".share .what b")).to_have_text(["High", "Low"])
        assert "$" not in dealer.page.locator("#felt").inner_text()


def test_a_doubled_tap_acts_on_no_other_seat(visit):
    with table_of(CARDS) as rig:
        deal_and_prove(rig)
        dealer = Seated(rig, Finger(visit(rig.url)))
        page, finger = dealer.page, dealer.hand
        clock = stop_time(page)
        cards_of_4 = finger.place(page.locator("#seat-4 .cards"))
        with dealer.pressing():
            finger.strike(cards_of_4)
        clock(200)
        finger.strike(cards_of_4)
        assert folded(rig) == marked(page, "just-folded") == [4]

        # A fault's line pushes the seats down under a finger that is on its way.
        clock(1000)
        edge = page.locator("#seat-1").bounding_box()
        rig.inject("reader-dead")
        rig.wait(3)
        expect(page.locator("#faults p")).to_be_visible()
        finger.strike((edge["x"] + 50, edge["y"] + 1))
        finger.refused("nothing was entered")
        rig.mend()
        rig.wait(6)

        # Beside the 52 cards, a late fold closes them or asks for another card.
        deal(rig)
        dealer.look()
        clock(1000)
        late = finger.place(page.locator(".late-folds [data-key=fold_3]"))
        with dealer.pressing():
            finger.strike(late)
        clock(200)
        finger.strike(late)
        finger.refused("double press")
        assert folded(rig) == [3, 4]


def test_a_full_table_fits_in_each_language(visit):
    with table_of(CARDS, BETS, spots=EVERY_SPOT, hands=FULL_TABLE) as rig:
        deal_and_prove(rig, lay=True)
        dealer = Seated(rig, Finger(visit(rig.url)))
        looks_right(dealer, "third")
        rig.key("language", language="ru")  # the longest; a later press would clear the alarm
        deal(rig, cards=2)
        rig.place(rig.last, 2)
        for seat in 3, 4, 5, 6, 7, 8, "muck":
            rig.inject("seat-unplugged", seat=seat)
        rig.wait(2)
        expect(dealer.page.locator("#faults")).to_contain_text("1/2")
        assert flaws(dealer.page) == []
        deal(rig)
        expect(dealer.page.locator(".late-folds")).to_be_visible()
        expect(dealer.page.locator("#alarms")).to_contain_text("места 1 лежит у места 2")
        assert flaws(dealer.page) == []
        rig.mend()
        for street in 4, 5, 6, 7:
            if street > 4:
                if rig.view.step.warns:
                    looks_right(dealer, "short stub")
                    rig.key("end_round")
                deal(rig)
            while (step := rig.view.step).kind == "key_card":
                rig.key("key_card", card=rig.hands[step.seat][step.slot] if step.seat else "Tc")
        rig.wait(10)
        looks_right(dealer, "seventh")
        for seat, cards in rig.hands.items():
            rig.key(f"show_{seat}")
            rig.key("key_card", card=cards[0])
            if seat == 1:
                looks_right(dealer, "showdown")
        while rig.view.step.kind == "key_card":
            rig.key("key_card", card="Tc")
        looks_right(dealer, "payout")
        expect(dealer.page.locator("#stage .share:visible")).to_have_count(4)
        expect(dealer.page.locator("#stage")).to_contain_text(
            "Low, best first: seats 3 = 4, 5, 6, 7"
        )
        rig.key("pay")
        looks_right(dealer, "paid")
        rig.key("by_hand")
        rig.key("choose_game", game="Bets")
        rig.key("announce")
        looks_right(dealer, "count")
        with dealer.pressing() as hand:
            hand.choice("counted")
            hand.digits("75")
        dealer.reads("Seat 2: count the stack")


def test_the_dealer_says_who_is_out(visit):
    levels = (Level(TERMS.stakes, 20),)
    with table_of(Spread(replace(CARDS.terms, level=1), levels=levels)) as rig:
        deal_and_prove(rig)
        for key in "fold_2", "fold_3", "fold_4", "pay":
            rig.key(key)
        dealer = Seated(rig, Keypad(visit(rig.url)))
        looks_right(dealer, "bust")
        with dealer.pressing() as hand:
            hand.choice("bust")
            hand.tile(3)
        expect(dealer.page.locator("#seat-3")).to_contain_text("Place 4")


def test_the_52_cards_open_only_if_no_reader_shows_the_street(visit):
    with table_of(BETS, spots=EVERY_SPOT) as rig:
        deal_and_prove(rig, lay=True)
        page = visit(rig.url)
        dealer, picker = Seated(rig, Finger(page)), page.locator(".picker")
        page.evaluate(WATCH_FOR_THE_CARDS)

        def next_street(lay):
            while rig.view.step.kind == "act":
                rig.key("call")
            deal(rig, lay)
            dealer.reads("Reading the upcards")

        next_street(lay=True)
        rig.wait(SIGHTING)
        expect(page.locator("#stage")).to_have_attribute("data-kind", "act")
        assert not page.evaluate("cardsOpened")
        next_street(lay=False)
        expect(picker).to_be_visible()
        assert page.evaluate("cardsOpened")


def test_a_press_meant_for_a_card_is_no_bet_and_the_muck_leaves_a_mark(visit):
    with table_of(BETS, spots=EVERY_SPOT) as rig:
        deal_and_prove(rig, lay=True)
        while rig.view.step.kind == "act":
            rig.key("call")
        dealer = Seated(rig, Finger(visit(rig.url)))
        page, finger = dealer.page, dealer.hand
        deal(rig, lay=True)
        dealer.look()
        finger.choice("key_card")  # the dealer does not wait for the reader
        expect(page.locator(".picker")).to_be_visible()
        clock = stop_time(page)
        rig.wait(SIGHTING)
        dealer.look()
        prompt = rig.view.prompt
        clock(800)
        finger.strike(finger.place(page.locator("[data-key=bet_4], [data-key=bet_3]").last))
        finger.refused("nothing was entered")
        page.keyboard.press("Numpad9")
        assert rig.view.prompt == prompt

        seat = rig.view.step.seat
        rig.place(next(c for c in rig.cards() if c.face == rig.hands[seat][2]), MUCK)
        rig.wait(SIGHTING)
        dealer.look()
        assert marked(page, "just-folded") == [seat]
