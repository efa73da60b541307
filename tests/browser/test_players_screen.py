"""The players' page, on the smallest and the largest display that it is made for."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from controller.display.language import LANGUAGES
from controller.display.players import PlayersScreen
from controller.display.server import Screen
from controller.rules.words import say
from controller.table.view import JackpotView
from tests.browser import players_scenes
from tests.browser.hands import Finger, flaws, showing
from tests.browser.seated import SharedRig
from tests.controller.display.views import StillTable, betting

SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((each) => each.checkVisibility() && [...each.childNodes].some((n) => n.data?.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize))) / innerHeight"""


@pytest.fixture(scope="module")
def scenes():
    found = players_scenes.cash_game() | players_scenes.tournament()
    found |= players_scenes.most_winners(15)
    dealers, players = found["a showdown"]
    needs = say("{hand} or better must lose", hand=say("Straight flush"))
    four = tuple(
        JackpotView(f"The longest of all names {n}", "high_hand", needs, 86399) for n in "1234"
    )
    return found | {
        "four jackpots": (replace(dealers, jackpots=four), players._replace(jackpots=four))
    }


@pytest.fixture
def table(scenes):
    table = StillTable(betting())
    table.players_view = scenes["a showdown"][1]
    with PlayersScreen(table, 0) as table.screen:
        yield table
        table.disk.set()


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 600)], ids=str)
def test_every_scene_fits_and_is_large_in_each_language(scenes, table, visit, size):
    page, found = visit(table.screen.url, size), {}
    for language in LANGUAGES:
        for name, (_, view) in scenes.items():
            table.show_players(view._replace(language=language, table=f"{language} {name}"))
            expect(page.locator("#game .name")).to_have_text(f"{language} {name}")
            small = ["small text"] * (page.evaluate(SMALLEST_TEXT) < 1 / 45)
            found[language, name] = flaws(page) + small
    assert {scene: each for scene, each in found.items() if each} == {}
    assert page.locator("button, a, input").count() == 0


def test_the_dealers_screen_has_room_for_the_jackpots(scenes, visit):
    table, found = StillTable(betting()), {}
    with Screen(table, 0) as screen:
        page = visit(screen.url)
        for language in "ru", "it":
            for name, (view, _) in scenes.items():
                table.show(replace(view, language=language, prompt=table.view.prompt + 1))
                showing(page, table.view.prompt)
                found[language, name] = flaws(page)
    assert {scene: each for scene, each in found.items() if each} == {}


def test_it_shows_nothing_stale_when_the_table_stalls_or_is_lost(scenes, table, visit):
    table.show_players(table.players_view._replace(language="it"))
    page = visit(table.screen.url, (1024, 600))
    cards, lost = page.locator(".share [data-face]"), page.locator("#lost")
    expect(cards).to_have_count(10)
    table.disk.clear()
    expect(lost).to_contain_text("Nessun collegamento")
    assert page.locator("main, header, footer").all_inner_texts() == ["", "", ""]
    table.disk.set()
    expect(cards).to_have_count(10)
    table.screen.stop()
    expect(cards).to_have_count(0)
    with PlayersScreen(table, table.screen.port):
        expect(cards).to_have_count(10)
        expect(lost).to_be_hidden()


def test_the_floor_confirms_a_bad_beat_by_touch_and_both_screens_give_the_shares(visit):
    hands = players_scenes.BEAT
    with (
        SharedRig(terms=players_scenes.WITH_JACKPOTS) as rig,
        Screen(rig, 0) as dealers,
        PlayersScreen(rig, 0) as players,
    ):
        rig.key("sign_in", language="en")
        for seat in hands:
            rig.key("sit", seat=seat, amount=100_00)
        players_scenes.start(rig, hands)
        players_scenes.play_until(rig, hands, lambda view: view.step.kind == "floor")
        page, rail = visit(dealers.url), visit(players.url, (1024, 600))
        expect(rail.locator("h1")).to_have_text("A bad beat")
        hand = Finger(page)
        hand.choice("confirm_jackpot")
        hand.digits("900")
        hand.digits("9999")
        hand.tile("Checked on the felt")
        shares = ["$450", "$225", "$75", "$75", "$75"]
        expect(page.locator(".share.of-0 .sum")).to_have_text(shares)
        expect(rail.locator(".seat .jackpot")).to_have_text(["$225", "$450", *shares[2:]])


def test_the_floor_pays_a_high_hand_by_touch_from_a_long_list(visit):
    hands = players_scenes.SPLIT
    with SharedRig(terms=players_scenes.WITH_JACKPOTS) as rig, Screen(rig, 0) as dealers:
        rig.set_clock(1_800_000_000)
        rig.key("sign_in", language="ru")
        for seat in hands:
            rig.key("sit", seat=seat, amount=100_00, name="Alexandra Konstantinova")
        for hand in range(1, 10):
            players_scenes.start(rig, hands)
            players_scenes.play_until(rig, hands, lambda view: view.step.kind == "payout")
            rig.key("pay")
            if hand % 3 == 0:
                rig.set_clock(1_800_000_000 + hand * 600)
        page = visit(dealers.url)
        finger = Finger(page)
        finger.menu("floor", "pay_high_hand")
        expect(page.locator('.tile[data-value="7 High hand"]')).to_be_visible()
        assert flaws(page) == []
        finger.tile("7 High hand")
        finger.digits("500")
        finger.digits("9999")
        finger.tile("Проверено на столе")
        expect(page.locator(".detail", has_text="Alexandra")).to_contain_text("500")
        assert flaws(page) == []
