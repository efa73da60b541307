"""The page while the table cannot start."""

import asyncio
from contextlib import closing

from playwright.sync_api import expect

from controller.display.language import LANGUAGES, Language
from controller.display.server import Screen
from controller.runtime.obstacles import FOR_THE_DEALER, CannotStart
from controller.runtime.standby import Standby
from tests.browser.hands import flaws
from tests.controller.display.views import StillTable, betting

LONGEST = "<b>{x}</b>\n\n" + "/var/lib/doorcard/table.toml: stakes.anty is not a setting; " * 30


def test_each_fault_fits_in_each_language_and_the_table_follows(visit, tmp_path, capsys):
    settings, page = tmp_path / "table.toml", None
    with closing(Standby(settings, tmp_path)) as standby:
        for code in LANGUAGES:
            settings.write_text(f'language = "{code}"\n[screen]\nport = 0')
            for part, (fault, _) in FOR_THE_DEALER.items():
                standby.show(CannotStart(part, f"{code} {part} {LONGEST}"))
                page = page or visit(capsys.readouterr().out.split()[-1])
                expect(page.locator("#lost .cause")).to_contain_text(f"{code} {part} <b>{{x}}</b>")
                expect(page.locator("#lost h1")).to_have_text(Language(code).spell(fault))
                assert flaws(page) == []
    with Screen(StillTable(betting()), page.evaluate("Number(location.port)")):
        expect(page.locator("#lost")).to_be_hidden()
        expect(page.locator("#seat-1")).not_to_be_empty()


def test_the_page_outwaits_a_connection_that_is_held_back(visit):
    """As Chromium holds each one back for seconds, once the controller has been away a while."""

    class Slow(Screen):
        async def _live(self, request):
            await asyncio.sleep(2)
            return await super()._live(request)

    with Slow(StillTable(betting()), 0) as screen:
        expect(visit(screen.url).locator("#seat-1")).not_to_be_empty()
