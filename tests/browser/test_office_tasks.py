"""A manager's everyday tasks in the office, at a desk and on a phone.

The night is the one on which Rome's clocks go back, so it has a midnight and two 02:30s.
"""

import csv
import re
import subprocess
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from controller.journal.store import Journal
from controller.room import admin
from controller.room.office.server import Office
from controller.table import facts
from controller.table.records import Books, Closing
from tests.controller.journal.samples import STEAL, TERMS, checkpoint, deal, pay
from tests.controller.room.office.offices import PLAYING, beat, last_heard

LAPTOP, PHONE = (1366, 768), (390, 844)
MARKUP = "=1+1<img src=x onerror=alert(1)>"
DAY = "2024-10-26"
ENDS = "2024-10-26 23:40:10", "2024-10-27 00:05", "2024-10-27 02:30+02:00", "2024-10-27 02:30+01:00"
# Whatever scrolls sideways, or holds text that is out of sight to one side.
HIDDEN_SIDEWAYS = """() => [...document.querySelectorAll("html, body *:not(.name, svg *, select)")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth)
  .filter((box) => box.matches("html") || getComputedStyle(box).overflowX !== "visible")
  .map((box) => box.outerHTML.slice(0, 80))"""

pytestmark = pytest.mark.usefixtures("in_rome")


def on(*quick):
    """Both sizes, in a 12-hour and a 24-hour locale. Only the `quick` ones are not `long`."""
    places = [
        pytest.param(
            (size, locale),
            id=f"{size[0]}-{locale}",
            marks=() if (size, locale) in quick else pytest.mark.long,
        )
        for size in (LAPTOP, PHONE)
        for locale in ("en-US", "it-IT")
    ]
    return pytest.mark.parametrize("place", places)


@pytest.fixture
def look(visit, place):
    size, locale = place
    return lambda url, **options: visit(url, size, locale=locale, **options)


@pytest.fixture
def night(room, played, tmp_path):
    """A busy table with one of everything, and a quiet one."""
    clock = [datetime.fromisoformat("2024-10-26 23:00").timestamp()]
    seats = replace(STEAL.seats[0], name=MARKUP), replace(STEAL.seats[1], name="Zoë Quinn")
    with Journal(tmp_path / "Busy", sync=False, now=lambda: clock[0]) as journal:
        journal.append(facts.TableStarted("1", "Busy", TERMS, ""))
        for minutes in 9, 70, 0.5:
            journal.append(facts.DeviceChanged("reader", "mute"))
            clock[0] += 60 * minutes
            journal.append(facts.DeviceChanged("reader", None))
        for number, end in enumerate(ENDS, 1):
            clock[0] = datetime.fromisoformat(end).timestamp() - 50
            began = int(1000 * clock[0])
            deal(journal, number)
            journal.append(facts.Cash("buy_in", 2, 1, MARKUP, 20_00, "Ann"))
            clock[0] += 50
            pay(journal, number, began=began, seats=seats, drop=1_00)
            journal.append(facts.Cash("time_charge", 5, 2, "Zoë Quinn", 3_00, "Ann"))
            if number == 2:
                journal.append(facts.Incident("floor", "Play on", 2, "Ann", "Flo", MARKUP))
        books = Books(200_00, 80_00, -5_00, 0, 2_00, 12_00, 4, 4_00)
        journal.append(facts.ShiftClosed(Closing(books, 257_00, "Flo")), checkpoint(4))
    room.sync(tmp_path / "Busy", "Busy")
    played("Quiet", "2024-10-26 20:00")


def press(control):
    """By the keyboard."""
    control.focus()
    control.press("Enter")


def column(page, sheet, name):
    return page.locator(f'[data-sheet={sheet}] td[data-name="{name}"]')


@on((PHONE, "en-US"))
def test_every_call_has_its_reason_and_outlasts_a_silence(room, office, look, tmp_path):
    for table, cause in ("Stud 1", "fouled_deck"), ("Stud 2", "wrong_first_seat"):
        with Journal(tmp_path / table, sync=False) as journal:
            journal.append(facts.FloorCalled(cause))
        room.sync(tmp_path / table, table)
        beat(room, table, PLAYING | {"floor": True, "step": "floor"})
        last_heard(room, table, "-1 hour")
    page = look(office.url)
    calls = page.locator("#calls li")
    expect(calls).to_contain_text(["Stud 1A card twice, or of another deck", "Stud 2"])
    expect(calls.last).to_contain_text("Wrong first seat")
    last_heard(room, "Stud 1", "1 minute")
    expect(calls.first).to_contain_text("another deckSilent: not known to be answered")
    expect(calls.last).to_be_in_viewport(ratio=1)
    assert page.evaluate(HIDDEN_SIDEWAYS) == []
    beat(room, "Stud 1", PLAYING)
    expect(page).to_have_title("FLOOR: Stud 2")


@on((LAPTOP, "en-US"), (PHONE, "it-IT"))
def test_the_day_keeps_its_place_and_leads_to_a_ruling(night, office, played, look, place):
    page = look(f"{office.url}#day")
    expect(page.locator("#figures")).to_have_text("Nothing was played on this day.")
    steps = page.evaluate("history.length")
    page.get_by_label("Gaming day").focus()
    page.keyboard.type("10262024")  # the order is that of Chromium's own language, in any locale
    expect(page.locator("#day-title")).to_contain_text("25 hours")
    assert page.evaluate("history.length") == steps + 1

    shift = {"Opening": 200, "Rake": 2, "Drop": 4, "Time charges": 12, "On the table": 257}
    for name, dollars in shift.items():
        expect(column(page, "shifts", name)).to_have_text(f"${dollars}")
    expect(column(page, "games", "Time charges")).to_have_text("$12")
    expect(column(page, "transactions", "Player").first).to_have_text(MARKUP)
    assert page.evaluate(HIDDEN_SIDEWAYS) == [] and page.locator("img").count() == 0

    lasted, longest_first = page.get_by_role("button", name="Lasted"), ["1 h 10", "9 min", "30 s"]
    press(lasted)
    page.keyboard.press("Enter")
    expect(column(page, "faults", "Lasted")).to_have_text(longest_first)
    played("Quiet", "2024-10-26 20:05")
    page.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))")  # as a refresh would
    expect(page.locator(".totals b").first).to_have_text("6")
    expect(lasted).to_be_focused()
    page.reload()
    expect(column(page, "faults", "Lasted")).to_have_text(longest_first)
    expect(lasted).to_be_in_viewport()

    press(page.get_by_role("link", name="After 2"))
    expect(page.locator("#hand h2")).to_have_text("BusyHand 2")
    expect(page.locator("#hand h2")).to_be_in_viewport()
    expect(page.locator(".timeline .trouble")).to_contain_text(MARKUP)
    expect(page.locator(".timeline")).to_contain_text("Seat 2 tops up with $20")
    expect(page.locator(".result")).to_contain_text("are after $0.50 rake and $1 drop")
    assert page.evaluate(HIDDEN_SIDEWAYS) == []
    press(page.get_by_role("link", name="Gaming day"))
    expect(lasted).to_be_in_viewport()


@on((LAPTOP, "it-IT"))
def test_the_day_prints_whole_and_downloads(night, office, look, program, tmp_path):
    page = look(f"{office.url}#day?date={DAY}")
    expect(page.locator(".totals b").first).to_have_text("5")
    cells = page.locator("#day h2, #day td").all_text_contents()
    page.pdf(path=(pdf := tmp_path / "day.pdf"), format="A4")

    def read(tool, *options):
        return subprocess.check_output([program(tool), *options])

    text = "".join(read("pdftotext", "-raw", pdf, "-").decode().split())
    assert {MARKUP, "$257", "Saturday 26 October 2024"} < set(cells) and "Findahand" not in text
    assert [cell for cell in cells if "".join(cell.split()) not in text] == []
    boxes = read("pdftotext", "-bbox", pdf, "-").decode()
    assert max(map(float, re.findall(r'xMax="(.*?)"', boxes))) < 595 - 28  # A4, less a centimetre
    # The first page has the charts' bars in their green, and so they are not blank.
    assert read("pdftoppm", "-r", "30", "-l", "1", pdf).count(bytes.fromhex("2b8a68")) > 200

    with page.expect_download() as download:
        press(page.get_by_role("link", name="CSV"))
    assert download.value.suggested_filename == f"day-{DAY}.csv"
    download.value.save_as(file := Path(tmp_path / "day.csv"))
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[3:6] for row in rows if row[:1] == ["transactions"]][:2] == [
        ["top_up", "2", f"'{MARKUP}"],
        ["time_charge", "5", "Zoë Quinn"],
    ]
    assert "Closed shifts" in page.request.get(f"{office.url}day.html?date={DAY}").text()


@on((LAPTOP, "it-IT"), (PHONE, "en-US"))
def test_a_hand_is_found_by_time_or_player_and_keeps_its_link(night, office, played, look):
    page = look(f"{office.url}#hands", permissions=["clipboard-read", "clipboard-write"])
    opened, listed = page.locator("#hand h2"), page.locator(".hand .which b:last-child")

    def find(**fields):
        for name in "date", "time", "player":
            page.locator(f"[name={name}]").fill(fields.get(name, ""))
        page.keyboard.press("Enter")

    find(date=DAY, time="11:40 pm")
    expect(opened).to_have_text("BusyHand 1")
    expect(page.locator(".hand .pot")).to_have_text("$3before rake")
    address = page.url
    press(page.get_by_role("button", name="Copy link"))
    expect(page.get_by_role("button", name="Link copied")).to_be_focused()
    link = page.evaluate("navigator.clipboard.readText()")

    find(date="2024-10-27", time="229")
    expect(listed).to_have_text(["Hand 4", "Hand 3"])
    expect(page.locator("#found h2")).to_contain_text("02:29 CEST or 02:29 CET")
    find(player="zoe")
    expect(page.locator(".seated")).to_have_text(["Zoë Quinn in seat 5"] * 4)
    page.locator("[name=time]").fill("half typed")
    press(page.get_by_role("link", name="The room"))
    press(page.get_by_role("link", name="Find a hand"))
    expect(page.locator(".seated")).to_have_count(4)
    expect(page.locator("[name=time]")).to_have_value("half typed")

    # A few minutes from now by the clock is yesterday, on the far side of a midnight.
    yesterday = datetime.now() + timedelta(minutes=10, days=-1)
    played("Late", yesterday, "2024-10-26 23:40:50")
    find(time=f"{yesterday:%H%M}")
    expect(opened).to_have_text("LateHand 1")
    for each in link, address:  # the search in `address` would now open Late's hand 2
        page.goto(f"{office.url}#hands?journal=x&hand=1")
        expect(page.locator("#hand")).to_contain_text("cut short or mistyped")
        page.goto(each)
        expect(opened).to_have_text("BusyHand 1")


@on((PHONE, "en-US"))
def test_the_floor_signs_in_from_a_link_and_is_out_when_removed(room, played, guarded, look):
    played("One", "2024-10-26 20:00")
    _, password = admin.add_person(room.owner, "Flo")
    page = look(f"{guarded.url}#hands?journal=1&hand=1", ignore_https_errors=True)

    def sign_in(name, password):
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")

    sign_in(MARKUP, password)
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    expect(page.get_by_label("Name")).to_have_value(MARKUP)
    for leave in page.get_by_role("button", name="Sign out").click, None:
        sign_in("flo", password)
        expect(page.locator("#hand h2")).to_have_text("OneHand 1")
        assert page.evaluate(HIDDEN_SIDEWAYS) == [] and page.evaluate("document.cookie") == ""
        leave() if leave else admin.remove_person(room.owner, "Flo")
        expect(page.get_by_label("Password")).to_be_visible()


def test_a_page_that_gets_no_socket_still_follows_the_room(room, office, visit, monkeypatch):
    monkeypatch.setattr(Office, "most_pages", 0)
    page = visit(office.url, LAPTOP)
    expect(page.locator("#tiles")).to_contain_text("no table yet")
    beat(room, "One", PLAYING | {"floor": True})
    expect(page).to_have_title("FLOOR: One")
    expect(page.locator("#lost")).to_be_hidden()
