from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from tests.controller.display.views import StillTable, betting
from tests.controller.room.office.offices import certificate, guarded, in_rome, office, played

__all__ = ["certificate", "guarded", "in_rome", "office", "played"]

expect.set_options(timeout=15_000)


@pytest.fixture
def visit(browser):
    """Open a page on a touch screen. An error in any page's script fails the test."""
    errors = []
    with ExitStack() as stack:

        def visit(url, size=(800, 480), **options):
            viewport = {"width": size[0], "height": size[1]}
            page = browser.new_page(viewport=viewport, has_touch=True, **options)
            stack.enter_context(page)
            page.set_default_timeout(15_000)
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(url)
            return page

        yield visit
    assert errors == []


@pytest.fixture
def table():
    """For what the page does by itself: a stand-in that shows any view, with no game behind it."""
    table = StillTable(betting())
    with Screen(table, 0) as table.screen:
        yield table
        table.disk.set()
