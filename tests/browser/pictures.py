"""Takes the manual's screenshots anew: `python -m tests.browser.pictures`."""

import shutil
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from controller.display.players import PlayersScreen
from controller.display.server import Screen
from controller.room.office.server import Office
from hw_sim.demo.server import DemoScreen
from hw_sim.demo.switches import Demo
from hw_sim.postgres import ScratchPostgres
from hw_sim.room.opening import set_up
from hw_sim.room.pit import Plan, tables_playing
from hw_sim.room.table import LULL
from tests.browser.hands import Keypad
from tests.browser.players_scenes import cash_game
from tests.browser.seated import Seated, SharedRig, deal_eight, open_table
from tests.browser.test_demo import deal_with_both
from tests.browser.test_trace import failed_test
from tests.controller.display.views import StillTable, betting

IMAGES = Path(__file__).parents[2] / "docs/images"


def payout(browser):
    with SharedRig() as rig, Screen(rig, 0) as screen:
        open_table(rig)
        for seat, name in (4, "Wren"), (7, "Ibis"):
            rig.key("sit", seat=seat, amount=120_00, name=name)
            rig.key("sit_out", seat=seat)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(screen.url)
        Seated(rig, Keypad(page)).play_to_the_payout()
        page.screenshot(path=IMAGES / "screen.png")


def players(browser):
    table = StillTable(betting())
    table.players_view = cash_game()["after a showdown"][1]
    with PlayersScreen(table, 0) as screen:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(screen.url)
        page.locator(".share").first.wait_for()
        page.screenshot(path=IMAGES / "players.png")


def ahead(browser):
    with SharedRig() as rig, Screen(rig, 0) as screen:
        deal_eight(rig)
        rig.key("call")
        page = browser.new_page(viewport={"width": 800, "height": 480})
        page.goto(screen.url)
        page.locator("[data-key=bet_5]").hover()
        page.screenshot(path=IMAGES / "ahead.png")


@contextmanager
def demo_screen(**switches):
    with Demo({}, seed=3) as tables:
        tables.open(**switches)
        with DemoScreen(tables, 0) as screen:
            yield tables.room, screen


def just_dealing(browser):
    with demo_screen(seat_readers=True, cards_only=True) as (_, screen):
        page = browser.new_page(viewport={"width": 1440, "height": 870})
        page.goto(screen.url)
        deal_with_both(page)
        page.mouse.move(0, 0)
        bottom = page.locator("#rail").bounding_box()["y"]
        clip = {"x": 0, "y": 0, "width": 1440, "height": bottom}
        page.screenshot(path=IMAGES / "cards-only.png", clip=clip)


def demo(browser):
    with demo_screen() as (room, screen):
        room.order("autoplay on")
        while room.dealer.felt.street < 5 or not any(seat.bet for seat in room.view.seats):
            time.sleep(0.02)
        room.order("autoplay off")
        page = browser.new_page(viewport={"width": 1440, "height": 870})
        page.goto(screen.url)
        page.wait_for_timeout(2000)
        page.locator(".lamp.turn:not(.lit)").nth(7).wait_for(state="attached")
        page.locator(".lamp.turn.lit").wait_for()
        page.screenshot(path=IMAGES / "demo.png", full_page=True)


def trace(browser):
    with tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(failed_test(Path(folder)).as_uri())
        page.locator("#moment .screen").wait_for()
        page.screenshot(path=IMAGES / "trace.png")


def office(browser):
    with ScratchPostgres() as server:
        url, urls = set_up(server.new_database(), 6)
        plans = [Plan(n, url, 3600 * (3.5 - n / 2), LULL) for n, url in enumerate(urls, 1)]
        starts = (datetime.now() - timedelta(hours=3)).time().replace(minute=0, second=0)
        with tables_playing(plans, 2), Office(url, 0, starts) as site:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{site.url}#day")
            page.wait_for_timeout(20_000)
            page.screenshot(path=IMAGES / "office-day.png")
            page.get_by_role("link", name="The room").click()
            page.locator("#calls", has_text="0:07").wait_for(timeout=900_000)
            page.screenshot(path=IMAGES / "office.png", animations="disabled")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell")
        chromium = playwright.chromium.launch(executable_path=program)
        payout(chromium)
        players(chromium)
        ahead(chromium)
        demo(chromium)
        just_dealing(chromium)
        office(chromium)
        trace(chromium)
