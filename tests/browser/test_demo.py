import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.hands import BOUNCE


def test_a_newcomer_deals_a_hand_in_the_demo(visit, tmp_path):
    command = [sys.executable, "-c", "from hw_sim.cli import main; main()", "demo", "--port", "0"]
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=scratch) as demo:
        try:
            page = visit(re.search(r"http\S+", demo.stdout.readline())[0], (1440, 860))
            screen = page.frame_locator("iframe")
            expect(screen.locator(".simulated")).to_be_visible()
            page.get_by_role("button", name="Deal this street").click()
            expect(screen.locator("#stage")).to_have_attribute(
                "data-kind", "check_felt", timeout=60_000
            )
            expect(page.locator(".place .card")).to_have_count(18)

            # Next, the bring-in, and five folds, on the laptop's own keyboard.
            for key in "ncfffff":
                prompt = screen.locator("body").get_attribute("data-prompt")
                page.wait_for_timeout(BOUNCE)
                page.keyboard.press(key)
                expect(screen.locator("body")).not_to_have_attribute("data-prompt", prompt)
                if key == "n":
                    faces = "all => all.map(card => card.dataset.face)"
                    doors = page.locator(".place .card:not(.down)").evaluate_all(faces)
                    assert screen.locator(".seat [data-face]").evaluate_all(faces) == doors
                    expect(page.locator(".lamp.hand.lit")).to_have_count(6)

            expect(screen.locator(".share .sum")).to_have_text("$6")
            page.locator("#wired").get_by_role("button", name="Next").click()
            expect(screen.locator("#stage")).to_have_attribute("data-kind", "load")
            assert any(tmp_path.iterdir())
        finally:
            demo.terminate()
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
