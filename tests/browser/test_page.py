"""What the page does by itself, whatever table is behind it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from controller.display.live_table import Press
from controller.display.wire import refusal, texts_bytes, view_bytes
from controller.rules.words import say
from controller.table.dealer_view import Ask, Offer, Option
from tests.browser.hands import Finger, Keypad, flaws, presses, showing, stop_time
from tests.controller.display.views import betting
from tests.sampling import one_in

STAFF = ("Marta", "dealer"), ("Ivan", "floor"), ("Lucia", "floor")
SEAT = Ask("seat", "choice", say("Seat"), tuple(Option(n, say("Seat {n}", n=n)) for n in (2, 5)))
CARD = Ask("card", "card", say("Card"))
EVERYTHING = Offer(
    "everything",
    say("Ask everything"),
    (
        SEAT,
        Ask("deck", "choice", say("Deck"), (Option("red", say("Red")),)),
        Ask("amount", "amount", say("Amount"), default=20000),
        Ask("usual", "amount", say("Amount"), default=1250),
        CARD,
        Ask("name", "text", say("Name")),
    ),
    needs="floor",
)
MENUS = {"wrong": (*(Offer(f"slip{n}", say("Slip")) for n in range(15)), EVERYTHING)}


@pytest.fixture
def page(visit, table):
    table.show(betting(menus=MENUS, staff=STAFF))
    page = visit(table.screen.url)
    showing(page, 7)
    return page


@pytest.mark.parametrize("hand", one_in(2, [Keypad, Finger]))
def test_every_kind_of_question_ends_in_one_press(page, table, hand):
    hand = hand(page)
    hand.menu("wrong", "everything")
    hand.tile(2)
    hand.push("#sheet .back")
    hand.tile(5)
    hand.push('.digit[data-pad="9"]')
    hand.push(".erase")
    hand.digits("012.55")
    hand.ok()
    hand.card("Qh")
    hand.push('.letter[data-pad="*"]')
    hand.push('.letter[data-pad="5"]')
    hand.push('.arrow[data-pad="6"]')
    hand.push('.letter[data-pad="5"]')
    hand.ok()
    expect(page.locator(".tile bdi")).to_have_text(["Ivan", "Lucia"])
    hand.tile("Lucia")
    hand.digits("4471")
    assert "4471" not in page.content()
    hand.tile("Dispute settled")
    answers = {
        "seat": 5,
        "deck": "red",
        "amount": "12.55",
        "usual": "12.50",
        "card": "Qh",
        "name": "Йц",
    }
    assert presses(page, table, 1) == [
        Press(7, "everything", answers, "Lucia", "4471", "Dispute settled")
    ]
    expect(page.locator("#sheet")).to_be_hidden()


def test_a_laptop_s_keyboard_will_do(page, table):
    table.show(betting(prompt=8, choices=(EVERYTHING._replace(needs=None),)))
    showing(page, 8)
    for key in "1", "5", "7", "7", "Backspace", "Enter", "3", "Enter", "k", "s":
        page.keyboard.press(key)
    page.keyboard.type("Zoë 9/-")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_be_hidden()
    page.keyboard.press("c")
    answers = {
        "seat": 5,
        "deck": "red",
        "amount": "7",
        "usual": "3",
        "card": "Ks",
        "name": "Zoë 9/-",
    }
    assert presses(page, table, 2) == [Press(8, "everything", answers), Press(8, "call")]


def test_a_held_key_presses_once_and_enter_never_repeats_a_touch(page, table):
    Finger(page).key("fold")
    page.keyboard.press("Enter")
    page.keyboard.press("Space")
    for _ in range(3):
        page.keyboard.down("Numpad8")
    page.wait_for_timeout(200)
    assert sorted(press.key for press in presses(page, table, 2)) == ["call", "fold"]


def test_refusals_are_shown_and_heard(page, table):
    page.evaluate("window.notes = 0; OscillatorNode.prototype.stop = () => window.notes++; 0")
    hand = Finger(page)
    expect(page.locator("[data-button=bet]")).to_have_attribute("aria-disabled", "true")
    hand.key("undo")
    hand.refused("That key does nothing now")
    table.answer = say("Too soon")
    hand.key("call")
    hand.refused("Too soon")
    table.refuse(say("A button on the table"))
    hand.refused("A button on the table")
    assert page.evaluate("window.notes") == 3
    assert table.presses == [Press(7, "call")]


@pytest.mark.parametrize("hand", [Finger, Keypad])
def test_of_refused_offers_only_the_betting_keys_reach_the_table(page, table, hand):
    def refused(key):
        return Offer(key, say("Key"), (CARD,), refusal=say("Not now"))

    keys = {name: refused(name) for name in ("fold", "call", "bet", "undo", "next")}
    table.show(betting(prompt=8, keys=keys, choices=(refused("choice"),)))
    showing(page, 8)
    hand = hand(page)
    for name in "undo", "next":
        hand.key(name)
        hand.refused("Not now")
    hand.choice("choice")
    hand.refused("Not now")
    for name in "fold", "call", "bet":
        table.answer = say("The table noted {name}", name=name)
        hand.key(name)
        hand.refused(f"The table noted {name}")
    assert table.presses == [Press(8, "fold"), Press(8, "call"), Press(8, "bet")]


def test_a_wrong_pin_is_asked_for_again(page, table):
    table.show(
        betting(prompt=8, staff=STAFF, choices=(Offer("sign_in", say("Sign in"), needs="dealer"),))
    )
    showing(page, 8)
    table.answer = say("Wrong PIN")
    hand = Keypad(page)
    hand.choice("sign_in")
    hand.tile("Ivan")
    hand.digits("1")
    hand.refused("Wrong PIN")
    hand.digits("3")
    assert [(p.who, p.pin) for p in presses(page, table, 2)] == [("Ivan", "1"), ("Ivan", "3")]


def test_a_refused_form_returns_to_the_question_at_fault_and_keeps_all_but_the_pin(page, table):
    asks = Ask("amount", "amount", say("Amount")), SEAT
    offer = Offer("amend", say("Amend"), asks, needs="floor")
    table.show(betting(prompt=8, staff=STAFF[:2], choices=(offer,)))
    showing(page, 8)
    hand = Finger(page)

    def asked_again(name, then_about):
        hand.refused("No")
        expect(page.locator("#sheet")).to_have_attribute("data-asks", name)
        table.answer = say("No")._replace(about=then_about)

    table.answer = say("No")._replace(about="amount")
    hand.choice("amend")
    hand.digits("9")
    hand.tile(2)
    hand.digits("1")
    hand.tile("Routine")
    asked_again("amount", "seat")
    hand.digits("8")
    hand.digits("2")
    asked_again("seat", None)
    hand.tile(5)
    hand.digits("3")
    asked_again("pin", None)
    assert [(p.answers["amount"], p.answers["seat"], p.pin, p.reason) for p in table.presses] == [
        ("9", 2, "1", "Routine"),
        ("8", 2, "2", "Routine"),
        ("8", 5, "3", "Routine"),
    ]


@pytest.mark.parametrize(("typed", "time"), [("2130", "21:30"), ("905", "09:05"), ("7", "07:00")])
def test_numbers_and_times_get_the_number_pad(page, table, typed, time):
    asks = Ask("hand", "number", say("Hand number")), Ask("at", "time", say("Time"))
    table.show(betting(prompt=8, choices=(Offer("go_to", say("Go"), asks),)))
    showing(page, 8)
    hand = Finger(page)
    hand.choice("go_to")
    hand.digits("100")
    hand.digits(typed)
    assert presses(page, table, 1) == [Press(8, "go_to", {"hand": "100", "at": time})]


def test_a_refusal_stays_until_the_table_moves_on(page, table):
    table.refuse(say("Too soon"))
    Finger(page).refused("Too soon")
    table.show(replace(table.view, countdown=29))
    expect(page.locator(".clock")).to_be_visible()
    assert page.locator("#refusal").is_visible()
    table.show(betting(prompt=8))  # as after a button on the table
    showing(page, 8)
    assert page.locator("#refusal").is_hidden()


def test_a_refusal_outlives_a_view_that_it_overtook(page, table):
    answer = {"ok": False, "refusal": refusal(say("Too late"), betting(prompt=8))}
    page.route("**/press", lambda route: route.fulfill(json=answer))
    Finger(page).key("call")
    Finger(page).refused("Too late")
    table.show(betting(prompt=8))
    showing(page, 8)
    assert page.locator("#refusal").is_visible()


@pytest.mark.parametrize("hand", [Finger, Keypad])
@pytest.mark.parametrize("form", [False, True])
def test_a_press_that_is_doubled_while_the_table_works_never_says_to_press_again(
    page, table, hand, form
):
    table.show(betting(prompt=8, choices=(Offer("clock", say("Clock"), (SEAT,)),)))
    showing(page, 8)
    hand = hand(page)
    table.disk.clear()
    if form:
        hand.choice("clock")
    for _ in range(2):
        hand.tile(5) if form else hand.key("call")
    hand.refused("double press")
    table.show(betting(prompt=9))
    table.disk.set()
    showing(page, 9)
    assert page.locator("#refusal").is_hidden()
    assert len(table.presses) == 1


def test_a_press_that_waits_for_a_stalled_disk_says_so_until_it_is_through(page, table):
    table.disk.clear()
    Finger(page).key("call")
    expect(page.locator("#stall")).to_have_text("The table is busy. Wait, and do not press again")
    table.disk.set()
    expect(page.locator("#stall")).to_be_hidden()


def test_a_press_whose_answer_is_lost_is_not_said_to_have_failed(page):
    page.route("**/press", lambda route: route.abort())
    Finger(page).key("call")
    Finger(page).refused("Look whether it was entered")


def test_a_menu_follows_the_view_and_no_tile_changes_its_key(page, table):
    def wrong(*keys):
        return betting(menus={"wrong": tuple(Offer(key, say("Slip")) for key in keys)})

    table.show(replace(wrong("gone", "boxed"), countdown=9))
    expect(page.locator(".clock")).to_be_visible()
    Keypad(page).push("[data-menu=wrong]")
    table.show(wrong("clock", "boxed"))
    expect(page.locator("[data-value=clock] kbd")).to_have_text("3")
    expect(page.locator("[data-value=gone]")).to_be_disabled()
    page.keyboard.press("Numpad2")
    assert presses(page, table, 1) == [Press(7, "boxed")]


def test_a_menu_that_a_button_closes_complains_of_nothing_and_its_key_folds_nobody(page, table):
    stop_time(page)
    Keypad(page).push("[data-menu=wrong]")
    table.show(betting(prompt=8))
    showing(page, 8)
    assert page.locator("#sheet").is_hidden() and page.locator("#refusal").is_hidden()
    page.keyboard.press("Numpad7")
    Keypad(page).refused("nothing was entered")
    assert table.presses == []


def test_open_hidden_cards_carry_a_banner_with_the_countdown(page, table):
    table.show(betting(banner=say("Hidden cards are open"), countdown=42))
    expect(page.locator("#banner > *")).to_have_text(["Hidden cards are open", "42"])
    assert page.locator("#banner").bounding_box()["width"] == 800
    assert page.locator(".clock").count() == 0
    assert flaws(page) == []


def test_a_form_outlives_a_tick_but_not_its_prompt(page, table):
    hand = Finger(page)
    hand.menu("wrong", "everything")
    table.show(replace(table.view, countdown=29))
    expect(page.locator(".clock")).to_have_text("29")
    hand.tile(2)
    table.show(betting(prompt=8))
    hand.refused("not entered: Ask everything")
    expect(page.locator("#sheet")).to_be_hidden()
    assert table.presses == []


def test_a_touch_belongs_to_the_prompt_on_which_it_began(page, table):
    page.locator("[data-button=call]").hover()
    page.mouse.down()
    table.show(betting(prompt=8))
    showing(page, 8)
    page.mouse.up()
    Finger(page).refused("The table moved on")
    assert table.presses == []


def test_the_seats_run_clockwise_from_the_dealer_s_left(page):
    x, y = zip(*(Finger(page).place(page.locator(f"#seat-{n}")) for n in range(1, 9)), strict=True)
    assert y[0] > y[1] > y[2] and x[0] == x[2] < x[3] < x[4] < x[5] and y[5] < y[6] < y[7]


def test_a_controller_that_falls_silent_is_missed_within_two_seconds(browser, table):
    with browser.new_page() as page:
        page.clock.install()
        lines = []
        page.route_web_socket("**/live", lambda line: lines.append(line))
        page.clock.pause_at(2**32)
        page.goto(table.screen.url)
        while not lines:
            page.wait_for_timeout(20)
        lines[0].send(texts_bytes("en", "USD").decode())
        lines[0].send(view_bytes(table.view).decode())
        showing(page, 7)
        page.clock.run_for(1000)
        expect(page.locator("#lost")).to_be_hidden()
        page.clock.run_for(900)
        assert page.locator("#lost").is_visible()


def test_the_camera_s_picture_keeps_coming(page, table):
    for width in 64, 48:
        table.jpeg = cv2.imencode(".jpg", np.zeros((32, width), np.uint8))[1].tobytes()
        table.show(betting(picture=True, progress=(3, 52)))
        expect(page.locator(".camera")).to_have_js_property("naturalWidth", width)
    expect(page.locator(".progress")).to_have_text("3 / 52")
    assert flaws(page) == []


def test_the_check_for_flaws_can_fail(page):
    assert flaws(page) == []
    page.locator(".key.call .fit").evaluate("e => (e.style.fontSize = '90px')")
    page.locator("#stage h1").evaluate("e => (e.style.lineHeight = 0.2, e.style.width = '5em')")
    assert {flaw.partition(":")[0] for flaw in flaws(page)} == {"clipped", "overlap"}
