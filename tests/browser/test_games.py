"""A change of game and a change of level, under the shipped examples' settings."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from controller.settings.shipped import SHIPPED_FILES
from controller.settings.table import load_settings
from hw_sim.rig import STAFF
from tests.browser.hands import Finger, flaws
from tests.browser.seated import STACKS, Seated, SharedRig


@pytest.fixture
def opened(visit, tmp_path):
    with ExitStack() as stack:

        def open_example(name):
            text = (SHIPPED_FILES / f"examples/{name}.toml").read_text(encoding="utf-8")
            path = tmp_path / "table.toml"
            path.write_text(text.replace("hands = 8", "hands = 1") + "[decks]\nverify = false")
            settings = load_settings(path)
            rig = stack.enter_context(SharedRig(terms=settings.terms, menu=settings.menu))
            screen = stack.enter_context(Screen(rig, 0))
            rig.key("sign_in", language="en")
            for seat, name in zip(STACKS, ("Heron", "Lynx", "Otter", "Fox"), strict=True):
                rig.key("sit", seat=seat, amount=200_00, name=name)
            return Seated(rig, Finger(visit(screen.url)))

        yield open_example


def plaque_reads(dealer, text):
    expect(dealer.page.locator("#plaque > *")).to_have_text(text.split(" | "))


def is_clear_in_every_language(dealer):
    for language in "ru", "it", "en":
        with dealer.rig.turn:
            dealer.rig.key("language", language=language)
        dealer.look()
        assert flaws(dealer.page) == []


def as_the_floor(hand):
    hand.digits(STAFF["Floor"][1])
    hand.tile("Routine")


def test_a_rotation_goes_from_hi_lo_to_razz_and_the_floor_changes_the_stakes(opened):
    dealer = opened("mixed")
    plaque_reads(dealer, "Stud Hi-Lo | 1 hand left, then Razz | Mixed 10/20")
    dealer.open_third_street()
    dealer.reads("Seat 3 brings in $5")
    dealer.keys("call call fold call")
    for _ in range(4):
        dealer.deal_street()
        dealer.keys("call call call")
    for cards in "4h Js", "Kc Ah", "3d Qd":
        dealer.show(cards)
    expect(dealer.page.locator(".lines h3")).to_have_text(["Rake$3", "Drop$1", "Pot$31"])
    is_clear_in_every_language(dealer)

    dealer.keys("next")
    dealer.reads("New game: Razz")
    is_clear_in_every_language(dealer)
    dealer.hand.key("next")
    dealer.hand.refused("That key does nothing now")
    with dealer.pressing() as hand:
        hand.choice("announce")
    plaque_reads(dealer, "Razz | 1 hand left, then Stud High | Mixed 10/20")
    dealer.rig.wait(1)
    dealer.open_third_street()
    dealer.reads("Seat 2 brings in $5")
    is_clear_in_every_language(dealer)

    dealer.keys("call fold fold fold next")
    with dealer.pressing() as hand:
        hand.menu("floor", "choose_game")
        hand.tile("Hi-Lo 20/40")
        as_the_floor(hand)
    dealer.reads("New game: Stud Hi-Lo")
    plaque_reads(dealer, "Stud Hi-Lo | Hi-Lo 20/40")


def test_a_level_ends_during_a_hand_and_the_chips_are_raced_off_in_the_break(opened):
    dealer = opened("tournament")
    plaque_reads(dealer, "Stud Hi-Lo | Sunday Stud | Level 1 | Paused | 20:00")
    with dealer.pressing() as hand:
        hand.menu("floor", "set_clock")
        hand.digits("3")
        hand.digits("1")
        as_the_floor(hand)
    dealer.reads("Level 3: 300 / 600")
    is_clear_in_every_language(dealer)
    with dealer.pressing() as hand:
        hand.choice("announce")
    dealer.open_third_street()
    dealer.rig.wait(60)
    expect(dealer.page.locator("#plaque")).to_contain_text("Break, then level 4")
    dealer.reads("Seat 3 brings in 100")
    is_clear_in_every_language(dealer)

    dealer.keys("call fold fold fold next")
    dealer.reads("Seat 1: the stack after the race")
    is_clear_in_every_language(dealer)
    for key in "race_down", "race_down", "race_up", "race_up":
        with dealer.pressing() as hand:
            hand.choice(key)
    dealer.reads("Break")
    expect(dealer.page.locator(".lines > *")).to_have_count(0)  # the pots have long been pushed
    expect(dealer.page.locator(".seat .stack")).to_have_text(["4,900", "4,900", "5,300", "5,000"])
    is_clear_in_every_language(dealer)
    dealer.rig.wait(600)
    dealer.reads("Level 4: 500 / 1,000")
