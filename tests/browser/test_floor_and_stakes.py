"""Spread limit's amounts, a player who must wait, and a press that turns out to need the floor."""

from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from controller.rules.house import Stakes
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from controller.table.terms import Spread, Terms
from hw_sim.rig import STAFF
from tests.browser.hands import Finger, Keypad, flaws
from tests.browser.seated import Seated, SharedRig, deal_eight

ONE_TO_SIX = Terms(Stakes(0, 1_00, 1_00, 6_00, 1_00, spread_limit=True), name="Stud 1-6")
[SUNDAY] = load_settings(SHIPPED_FILES / "examples/tournament.toml").menu
SUNDAY = replace(SUNDAY, terms=replace(SUNDAY.terms, verify_decks=False))


@pytest.fixture
def seated(visit):
    with ExitStack() as stack:

        def open_with(prepare, *menu, hand=Finger):
            rig = stack.enter_context(SharedRig(terms=menu[0].terms, menu=menu))
            screen = stack.enter_context(Screen(rig, 0))
            prepare(rig)
            return Seated(rig, hand(visit(screen.url)))

        yield open_with


def brought_in(rig):
    deal_eight(rig)
    rig.key("call")


def test_six_amounts_are_one_tap_each_at_a_full_table(seated):
    dealer = seated(brought_in, Spread(ONE_TO_SIX))
    expect(dealer.page.locator(".amounts .choice")).to_have_text([f"${n}" for n in range(2, 8)])
    for language in "it", "en":
        with dealer.rig.turn:
            dealer.rig.key("language", language=language)
        dealer.look()
        assert flaws(dealer.page) == []
    with dealer.pressing() as hand:
        hand.choice("bet_to_500")
    dealer.reads("Seat 3: $5 to call")


def test_the_keypad_bets_any_amount(seated):
    dealer = seated(brought_in, Spread(ONE_TO_SIX), hand=Keypad)
    with dealer.pressing() as hand:
        hand.choice("bet_to")
        hand.digits("4")
    dealer.reads("Seat 3: $4 to call")


def test_cashing_out_in_mid_hand_asks_whom(seated):
    def one_may_leave(rig):
        rig.key("sign_in", language="en")
        rig.key("by_hand")
        for seat, name in enumerate(("Heron", "Lynx"), 1):
            rig.key("sit", seat=seat, amount=50_00, name=name)
        rig.key("start")
        rig.key("sit", seat=5, amount=50_00, name="Fox")

    dealer = seated(one_may_leave, Spread(ONE_TO_SIX))
    dealer.hand.menu("seats", "cash_out")
    expect(dealer.page.locator(".tile bdi")).to_have_text(
        ["Seat 1: Heron", "Seat 2: Lynx", "Seat 5: Fox"]
    )
    dealer.hand.tile(1)
    dealer.hand.refused("wait until this hand is over")


def test_a_count_that_changes_a_place_goes_on_to_the_floors_pin(seated):
    def one_is_out(rig):
        rig.key("sign_in", language="en")
        for seat, name in enumerate(("Heron", "Lynx", "Fox"), 1):
            rig.key("sit", seat=seat, name=name)
        for key in "start", "misdeal":
            rig.key(key)
        rig.key("remove", seat=3)

    dealer = seated(one_is_out, SUNDAY)
    with dealer.pressing() as hand:
        hand.menu("seats", "recount")
        hand.tile(3)
        hand.digits("500")
        hand.refused("Only the floor can change a finishing place")
        hand.digits(STAFF["Floor"][1])
        hand.tile("Routine")
    assert dealer.rig.view.seats[2].stack == 500_00
    with dealer.rig.turn:
        dealer.rig.key("end_tournament")
    dealer.look()
    expect(dealer.page.locator(".detail")).to_have_count(3)
    expect(dealer.page.locator(".detail i:visible")).to_have_count(0)
