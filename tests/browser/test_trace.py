"""The page that an engineer opens when a test has failed."""

import subprocess
import sys

from playwright.sync_api import expect

TEST = """def test_fourth_street_on_a_noisy_line(table):
    table.seat({1: 100, 2: 100, 5: 40, 7: 60})
    table.start({1: "Ks Kd Kh 9c", 2: "As 2d 3h 4c", 5: "5s 5d 6h 7c", 7: "Js Jd Th Tc"})
    table.deal()
    table.play("2 brings in, 5 calls")
    table.inject("stuck-button", button="fold", seconds=1.5)
    table.wait(3)
    table.play("7 calls, 1 calls")
    table.inject("line-noise", seconds=1.5)
    table.draw(5)
    assert table.screen.cards[1] == "-- -- Kh 9c"
"""
MARKUP = '</script><b id="markup">'


def failed_test(folder, text=TEST):
    (folder / "test_noise.py").write_text(text)
    command = [sys.executable, "-m", "pytest", "--table-trace=traces"]
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 1
    [page] = folder.glob("traces/*/trace.html")
    return page


def test_it_opens_at_the_failure_and_leads_to_the_damaged_frame(visit, tmp_path):
    alone = failed_test(tmp_path, f"{TEST.rstrip()}  # {MARKUP}").rename(tmp_path / "alone.html")
    page = visit(alone.as_uri(), (1366, 768))
    moment, selected = page.locator("#moment"), page.locator(".row[aria-current=true]")
    expect(page.locator("#why")).to_contain_text("assert '-- -- Kh ??' == '-- -- Kh 9c'")
    expect(selected).to_contain_text("test_noise.py:11")
    expect(selected).to_be_in_viewport()
    expect(moment.locator(".source")).to_contain_text(MARKUP)
    expect(moment.locator(".seat").first).to_contain_text("K♥")
    assert page.locator("#markup").count() == 0
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0

    page.fill("#search", "draw kh")
    page.locator(".row").click()
    expect(moment.locator(".screen h3")).to_have_text("Seat 2: up card")
    lit = moment.locator(".seat").evaluate_all(
        "seats => seats.map((seat) => seat.querySelectorAll('.on').length)"
    )
    assert lit == [1, 2, 1, 1]

    page.fill("#search", "")
    page.click("#trouble")
    expect(selected).to_contain_text("stuck-button fold")
    page.fill("#search", "damaged")
    page.keyboard.press("ArrowDown")
    expect(moment.locator(".frame.damaged").first).to_be_in_viewport()

    page.fill("#search", "")
    box = page.locator("#lanes").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.68, box["y"] + 33)
    expect(selected).to_contain_text("wait 3 s")
    expect(moment.locator(".trouble")).to_contain_text("one is stuck down")
    assert page.locator(".row").count() < 30
