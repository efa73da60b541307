import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.hands import LOOK


@contextmanager
def demo_with(tmp_path, *flags):
    """The demo's address. It must stop cleanly, and leave no file behind."""
    command = [sys.executable, "-c", "from hw_sim.cli import main; main()", "demo", "--port", "0"]
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [*command, *flags], stdout=subprocess.PIPE, text=True, env=scratch
    ) as demo:
        try:
            yield re.search(r"http\S+", demo.stdout.readline())[0]
            assert any(tmp_path.iterdir())
        finally:
            demo.terminate()
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_newcomer_deals_a_hand_in_the_demo(visit, tmp_path):
    with demo_with(tmp_path, "--lamps", "ws2812") as url:
        page = visit(url, (1024, 768))
        screen = page.frame_locator("#screen")
        expect(screen.locator(".simulated")).to_be_visible()
        deal = page.get_by_role("button", name="Deal this street")
        for part in deal, page.locator("#screen"), page.locator("#news"):
            expect(part).to_be_in_viewport(ratio=1)
        deal.click()
        expect(page.locator("#news")).to_contain_text("seat 8's door card", timeout=60_000)
        expect(page.locator(".place .card")).to_have_count(18)

        key_the_ringed_card(page)
        expect(screen.locator("#stage")).to_have_attribute("data-kind", "act")
        faces = "all => all.map(card => card.dataset.face)"
        doors = page.locator(".place .card:not(.down)").evaluate_all(faces)
        assert screen.locator(".seat [data-face]").evaluate_all(faces) == doors
        expect(page.frame_locator("#players").locator("h1")).to_contain_text("brings in")
        expect(page.locator(".lamp.hand.lit")).to_have_count(6)
        expect(page.locator(".strip i")).to_have_count(72)
        expect(page.locator(".at-1 .strip i").nth(4)).to_have_css("color", "rgb(0, 255, 0)")

        # The bring-in and five folds, on the laptop's own keyboard.
        page.wait_for_timeout(600)
        for key in "cfffff":
            prompt = screen.locator("body").get_attribute("data-prompt")
            page.wait_for_timeout(LOOK)
            page.keyboard.press(key)
            expect(screen.locator("body")).not_to_have_attribute("data-prompt", prompt)

        expect(screen.locator(".share .sum")).to_have_text("$6")
        page.locator("#wired").get_by_role("button", name="Next").click()
        expect(screen.locator("#stage")).to_have_attribute("data-kind", "load")


def deal_with_both(page):
    """Deal a hand up to sixth street's betting, with one press: the last door card."""
    screen, deal = (
        page.frame_locator("#screen"),
        page.get_by_role("button", name="Deal this street"),
    )
    deal.click()
    expect(page.locator("#news")).to_contain_text("seat 8's door card", timeout=60_000)
    key_the_ringed_card(page)
    for street, seat in ("Fourth", 1), ("Fifth", 4), ("Sixth", 6):
        page.locator(f'.cards[data-order="muck {seat}"]').click()
        expect(screen.locator(f"#seat-{seat}")).to_have_attribute("data-state", "folded")
        deal.click()
        expect(screen.locator(".headline h2")).to_have_text(f"{street} street")
        expect(screen.locator("#stage")).to_have_attribute("data-kind", "act")


def key_the_ringed_card(page):
    screen = page.frame_locator("#screen")
    expect(screen.locator(".picker")).to_be_visible()
    page.wait_for_timeout(600)  # the 52 cards take no tap at first
    prompt = screen.locator("body").get_attribute("data-prompt")
    ringed = page.locator(".card.asked").get_attribute("data-face")
    screen.locator(f'[data-pick="{ringed}"]').click()
    expect(screen.locator("body")).not_to_have_attribute("data-prompt", prompt)


def test_a_switch_sets_up_a_new_table(visit, tmp_path):
    with demo_with(tmp_path, "--cards-only") as url:
        page = visit(url, (1024, 768))
        expect(page.frame_locator("#screen").locator("#plaque .mode")).to_be_visible()
        page.get_by_role("switch", name="Seat readers").click()
        expect(page.locator('[data-spot="working"]')).to_have_count(9)
        expect(page.locator("header [aria-checked=true]")).to_have_count(2)
        expect(page.get_by_role("button", name="Seat unplugged")).to_be_attached()
        page.get_by_role("button", name="Next step").click()
        expect(page.frame_locator("#screen").locator("h1")).to_have_text("Seat 1: down card")


@pytest.mark.long
def test_a_whole_hand_with_seat_readers_and_cards_only(visit, tmp_path):
    with demo_with(tmp_path, "--cards-only", "--seat-readers") as url:
        page = visit(url, (1440, 870))
        screen = page.frame_locator("#screen")
        deal_with_both(page)
        page.get_by_role("button", name="Deal this street").click()
        expect(screen.locator("[data-key=show_2]")).to_be_visible()
        page.locator('.cards[data-order="muck 8"]').click()
        expect(screen.locator("#seat-8")).to_have_attribute("data-state", "folded")
        screen.locator("[data-key=show_2]").click()
        while screen.locator("#stage").get_attribute("data-kind") != "payout":
            key_the_ringed_card(page)
        faces = "all => all.map(card => card.dataset.face).sort()"
        on_the_felt = page.locator(".place .card").evaluate_all(faces)
        assert screen.locator(".seat [data-face]").evaluate_all(faces) == on_the_felt
        page.wait_for_timeout(600)
        screen.locator("[data-button=next]").click()
        expect(screen.locator("#stage")).to_have_attribute("data-kind", "load")
