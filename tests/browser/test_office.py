"""The office page, on a real PostgreSQL."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from controller.display.wire import view_bytes
from controller.room import feed
from controller.room.office.server import Office
from hw_sim.rig import TERMS, Rig
from tests.controller.room.office.offices import PLAYING, crowd, last_heard
from tests.controller.room.rooms import Room, following

LAPTOP, WALL = (1366, 768), (1920, 1080)
FLAWS = Path(__file__).with_name("flaws.js").read_text(encoding="utf-8")
MARKUP = "<img src=x onerror=alert(1)>"


@contextmanager
def serving(package, *arguments, **environment):
    """Gives the command's process, and the address that it prints."""
    command = [sys.executable, "-c", f"from {package}.cli import main; main()", *arguments]
    pipes = {"stdout": subprocess.PIPE, "text": True, "env": os.environ | environment}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield process, re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def deal_third_street(rig):
    rig.load(rig.cards())
    rig.key("start")
    last = [rig.pull() for _ in range(6)][-1]
    rig.key("key_card", card=last.face)


def test_a_manager_follows_a_table_and_never_sees_a_card_in_play(room, visit, tmp_path):
    with (
        Rig(terms=replace(TERMS, verify_decks=False), data=tmp_path) as rig,
        serving("controller", "room", "serve", "--port=0", DOORCARD_DATABASE=room.office) as (
            _,
            url,
        ),
    ):
        page = visit(url, LAPTOP)
        expect(page.locator("#tiles")).to_contain_text("no table yet")
        tile, cards = page.locator(".tile"), page.locator("[data-face]")
        with following(
            room.url("Stud 1"), feed.beside(tmp_path, lambda: json.loads(view_bytes(rig.view)))
        ):
            rig.key("sign_in", language="it")
            for seat in 2, 5:
                rig.key("sit", seat=seat, amount=100_00, name=MARKUP[:20])
            deal_third_street(rig)
            expect(tile).to_contain_text("In a hand")
            for told in "Stud 1", "Stud Hi-Lo", "$4/$8", "Dealer 1", "0 min", "6 open":
                expect(tile).to_contain_text(told)
            expect(tile.locator(".number:not([data-open])")).to_have_text(["2", "5"])

            tile.click()
            expect(page.locator("#found")).to_have_text("No finished hand")
            rig.key("fouled_deck")
            expect(page.locator("#calls")).to_contain_text("Stud 1A card twice, or of another deck")
            expect(page).to_have_title("FLOOR: Stud 1")
            page.get_by_role("button", name="Chime is off").click()
            expect(page.locator("#chime")).to_have_text("Chime is on")
            rig.key("overrule")
            expect(page.locator("#calls")).to_be_hidden()

            for key in "call", "fold", "pay":
                rig.key(key)
            expect(tile).to_contain_text("Between hands")
            page.get_by_label("or hand number").fill("1")
            page.get_by_role("button", name="Find").click()
            expect(cards).to_have_count(2)
            expect(page.locator(".timeline .trouble").last).to_contain_text("Play on")
            expect(page.locator(".who .name").first).to_have_text(MARKUP[:20])

            rig.key("undo")
            expect(page.locator("#hand")).to_contain_text("in play again")
            expect(cards).to_have_count(0)
            assert page.request.get(f"{url}hand?journal=1&hand=1").status == 404
            rig.key("pay")
            expect(cards).to_have_count(2)

            page.get_by_role("link", name="The room").click()
            rig.inject("unplugged")
            rig.wait(5)
            expect(tile.locator(".state")).to_have_text("Card reader fault")
            page.locator("summary").click()
            expect(page.locator("details li")).to_have_text("Stud 1: not connected")
        last_heard(room, "Stud 1", "1 minute")
        expect(tile).to_contain_text("SilentNot heard for 1 min")
        expect(tile).not_to_contain_text("Dealer 1")


def test_a_page_that_loses_its_database_or_its_server_says_so_and_comes_back(own_postgres, visit):
    room = Room(own_postgres.new_database())
    crowd(room, {"One": PLAYING | {"floor": True}})
    with Office(room.office, 0) as office:
        page = visit(office.url, LAPTOP)
        tile, lost = page.locator(".tile"), page.locator("#lost")
        expect(tile).to_be_visible()
        own_postgres.stop()
        try:
            expect(lost).to_contain_text("No connection to the room's database")
            expect(tile).to_be_hidden()
            expect(page.locator("#calls")).to_be_hidden()
            expect(lost).to_contain_text("Still calling when last heard: One")
        finally:
            own_postgres.start()
        expect(tile).to_be_visible()
    expect(lost).to_contain_text("No connection to the office's server")
    expect(tile).to_be_hidden()
    with Office(room.office, office.port):
        expect(page.locator("#calls")).to_be_visible()
        expect(lost).to_be_hidden()


def troubled_room(count):
    """Every state that a table can be in, and the worst names."""
    level = {"number": 12, "seconds": 1199, "running": False, "on_break": False}
    mute = [{"device": device, "trouble": "mute"} for device in ("reader", "sensor", "lamps")]
    odd = [
        {"floor": True, "dealer": MARKUP, "faults": mute[:1]},
        {"currency": "", "limits": [15_000_000, 30_000_000], "level": level, "spread": "W" * 40},
        {"faults": mute, "dealer": "Щ" * 40, "currency": "KZT", "limits": [10**6, 2 * 10**6]},
        {"state": "stopped"},
        {"state": "closed", "dealer": None},
        {"state": "frozen", "dealer": "\u202eright to left"},
        {
            "state": "idle",
            "open_seats": [],
            "game": "razz",
            "hands_left": 3,
            "next_game": "stud_high",
        },
    ]
    names = [MARKUP, f"{'W' * 37} 12", *(f"Table {n}" for n in range(3, count + 1))]
    return {name: PLAYING | (odd[n] if n < len(odd) else {}) for n, name in enumerate(names)}


@pytest.mark.parametrize("count", [8, 100])
def test_every_table_is_in_sight_at_once_with_nothing_clipped(room, office, visit, count):
    crowd(room, troubled_room(count))
    page = visit(office.url, LAPTOP)
    expect(page.locator(".tile h2")).to_have_count(count)
    expect(page.locator("#calls b")).to_have_text(MARKUP)
    for width, height in LAPTOP, WALL:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
        expect(page.locator(".tile").last).to_be_in_viewport(ratio=1)
        assert page.evaluate(FLAWS) == []
    assert page.locator("img").count() == 0


@pytest.mark.usefixtures("postgres")
def test_the_simulated_room_plays_and_leaves_nothing_behind(visit):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o1777)  # as /tmp is
        options = "--tables=3", "--port=0", "--history=12"
        with serving("hw_sim", "room", *options, TMPDIR=scratch) as (simulation, url):
            page = visit(url, LAPTOP)
            expect(page.locator(".spread")).to_have_text(
                ["Hi-Lo 20/40", "Mixed 10/20", "Sunday Stud"]
            )
            expect(page.locator(".progress").last).to_contain_text("Level 1")
            expect(page.locator("#simulated")).to_be_visible()
            page.get_by_role("link", name="Gaming day").click()
            expect(page.locator("#figures h2").first).to_have_text("Hands dealt")
            simulation.send_signal(signal.SIGINT)
            assert simulation.wait(60) == 0
        assert list(Path(scratch).iterdir()) == []
