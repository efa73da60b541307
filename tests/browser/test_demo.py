import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.hands import LOOK


def test_a_newcomer_deals_a_hand_in_the_demo(visit, tmp_path):
    command = [sys.executable, "-c", "from hw_sim.cli import main; main()", "demo", "--port", "0"]
    command += ["--lamps", "ws2812"]
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=scratch) as demo:
        try:
            page = visit(re.search(r"http\S+", demo.stdout.readline())[0], (1024, 768))
            screen = page.frame_locator("iframe")
            expect(screen.locator(".simulated")).to_be_visible()
            deal = page.get_by_role("button", name="Deal this street")
            for part in deal, page.locator("iframe"), page.locator("#news"):
                expect(part).to_be_in_viewport(ratio=1)
            deal.click()
            expect(page.locator("#news")).to_contain_text("seat 8's door card", timeout=60_000)
            expect(page.locator(".place .card")).to_have_count(18)

            page.wait_for_timeout(600)  # the 52 cards take no tap at first
            ringed = page.locator(".card.asked").get_attribute("data-face")
            screen.locator(f'[data-pick="{ringed}"]').click()
            expect(screen.locator("#stage")).to_have_attribute("data-kind", "act")
            faces = "all => all.map(card => card.dataset.face)"
            doors = page.locator(".place .card:not(.down)").evaluate_all(faces)
            assert screen.locator(".seat [data-face]").evaluate_all(faces) == doors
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
            assert any(tmp_path.iterdir())
        finally:
            demo.terminate()
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
