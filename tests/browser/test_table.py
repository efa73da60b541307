"""Whole hands and rulings, through the page, the table, the journal and the PN532 driver."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from controller.display.server import Screen
from hw_sim.rig import STAFF
from tests.browser.hands import Finger, Keypad, flaws
from tests.browser.seated import STACKS, Seated, SharedRig, open_table
from tests.sampling import one_in


@pytest.fixture
def rig():
    with SharedRig() as rig, Screen(rig, 0) as rig.screen:
        yield rig


@pytest.fixture
def dealer(rig, visit):
    open_table(rig)
    return Seated(rig, Finger(visit(rig.screen.url)))


@pytest.mark.parametrize("hand", one_in(2, [Keypad, Finger]))
def test_a_side_pot_and_a_quartered_low(rig, visit, hand):
    page = visit(rig.screen.url)
    dealer = Seated(rig, hand(page))
    with dealer.pressing() as hand:
        hand.key("next")
        hand.tile("en")
        hand.tile("Dealer 2")
        hand.digits(STAFF["Dealer 2"][1])
    with dealer.pressing():
        hand.choice("by_hand")
    for seat, chips in STACKS.items():
        with dealer.pressing():
            hand.menu("seats", "sit")
            hand.tile(seat)
            hand.digits(str(chips))
            hand.ok()

    dealer.play_to_the_payout()

    payout = page.locator(".lines > *").all_inner_texts()
    assert [" ".join(line.split()) for line in payout] == [
        "Side pot $22",
        "2 High Full house 4 4 4 10 10 $11",
        "5 Low 7-6 low 7 6 3 2 A $11",
        "Main pot $43",
        "2 High Full house 4 4 4 10 10 $22 Odd chip goes to high",
        "3 Low 7-6 low 7 6 3 2 A $11 Odd chip, for the A♥",
        "5 Low 7-6 low 7 6 3 2 A $10",
    ]
    assert dealer.faces(3) == "Ah 3c 2h 7d 8c 6s Kc"
    assert flaws(page) == []
    dealer.keys("next")
    assert [seat.stack for seat in rig.view.seats] == [9900, 10800, 1100, 0, 9600, 0, 0, 0]


def test_an_exposed_hole_card_is_the_door(dealer):
    dealer.start()
    dealer.draw(2)
    dealer.report("exposed_hole", 2, 0)
    expect(dealer.page.locator(".lines")).to_contain_text("It is seat 2's door card")
    dealer.keys("next")
    dealer.draw(7)
    dealer.reads("Seat 2: down card")
    dealer.draw(3)
    dealer.cards("As 4h")  # the shoe is never asked what a hole card was
    assert dealer.faces(2) == "-- -- 4h"


def test_a_misdeal_needs_the_floor_and_returns_the_antes(dealer, rig):
    dealer.start()
    dealer.draw(3)
    dealer.report("report_misdeal", "left_out")
    dealer.reads("Call the floor")
    dealer.hand.choice("uphold")
    dealer.hand.digits("0000")
    dealer.hand.tile("Routine")
    dealer.hand.refused("Wrong PIN")
    with dealer.pressing() as hand:
        hand.digits(STAFF["Floor"][1])  # the reason is kept
    expect(dealer.page.locator(".lines")).to_contain_text("give every chip back")
    assert {s.number: s.stack // 100 for s in rig.view.seats if s.stack} == STACKS


def test_a_boxed_card_is_replaced_by_the_next(dealer):
    dealer.open_third_street()
    dealer.keys("call call fold call")
    dealer.draw(2)
    dealer.report("boxed", 1)
    dealer.keys("next")
    dealer.draw(3)
    dealer.cards("5h 7d 2d")  # the last that was dealt comes first
    assert [dealer.faces(seat)[-2:] for seat in (2, 3, 5)] == ["7d", "2d", "5h"]


def test_cards_dealt_before_the_betting_ended_stay_unseen(dealer):
    dealer.open_third_street()
    dealer.draw(2)
    expect(dealer.page.locator("#alarms")).to_contain_text("2 cards are held")
    assert 'data-face="4c"' not in dealer.page.content()
    with dealer.pressing() as hand:
        hand.choice("premature")
    dealer.keys("next call call fold call")
    dealer.reads("Reshuffle the stub")


def test_a_fold_out_of_turn_binds(dealer):
    dealer.open_third_street()
    dealer.report("out_of_turn", 5, "fold")
    dealer.keys("next call")
    dealer.hand.key("call")
    dealer.hand.refused("Seat 5 is bound: Fold")
    dealer.keys("fold")
    expect(dealer.page.locator("#seat-5")).to_contain_text("Folded")


@pytest.mark.parametrize("hand", one_in(2, [Finger, Keypad]))
def test_a_call_for_chips_is_marked_on_the_screen_until_it_is_cleared(dealer, hand):
    dealer.open_third_street()
    with dealer.pressing():
        dealer.hand.menu("floor", "floor_for_chips")
    expect(dealer.page.locator(".calling")).to_have_text("Chips")
    dealer.keys("call")
    with dealer.pressing():
        dealer.hand.menu("floor", "clear_chips")
    expect(dealer.page.locator(".calling")).to_have_count(0)


def test_a_called_clock_runs_down_to_a_fold(dealer, rig):
    dealer.open_third_street()
    dealer.keys("call")
    dealer.report("clock")
    expect(dealer.page.locator(".clock")).to_have_text("30")
    rig.wait(31)
    dealer.reads("Time is up: seat 5 folds")


@pytest.mark.parametrize("hand", [Finger, Keypad])
def test_the_last_door_card_proves_third_street(dealer, hand):
    dealer.start()
    dealer.draw(12)
    page = dealer.page
    expect(page.locator("#question")).to_have_text("Key seat 5's upcard")
    expect(page.locator(".keying [data-key=exposed_hole]")).to_contain_text("Hole card exposed")
    assert [dealer.faces(seat) for seat in STACKS] == ["-- -- --"] * 4
    with dealer.pressing():
        hand(page).card("As")
    assert [dealer.faces(seat)[-2:] for seat in STACKS] == ["9h", "Th", "2h", "As"]


def test_a_mis_tap_is_named_on_the_next_sheet_and_the_cards_stay_ready(dealer):
    dealer.start()
    dealer.draw(12)
    page = dealer.page
    expect(page.locator(".asking .warning")).to_have_text("Hole card exposed? Report that first")
    dealer.hand.push("[data-pick=Ac]")
    expect(page.locator(".asking")).to_contain_text("Just keyed: A♣")
    assert flaws(page) == []
    with dealer.pressing() as hand:  # with no pause for the cards to settle
        hand.strike(hand.place(page.locator("[data-pick=As]")))
    dealer.reads("Seat 3 brings in $2")


def test_a_bet_on_the_keypad_at_a_proof_is_refused_aloud(dealer, rig):
    dealer.start()
    dealer.draw(12)
    Keypad(dealer.page).push("[data-rank='8']")
    dealer.page.keyboard.press("Numpad7")
    dealer.hand.refused("Not now. Key seat 5's upcard")
    assert dealer.page.locator(".column.chosen").count() == 0


@pytest.mark.parametrize("hand", one_in(2, [Finger, Keypad]))
def test_a_slip_onto_show_leaves_muck_beside_the_cards(rig, visit, hand):
    open_table(rig)
    dealer = Seated(rig, hand(visit(rig.screen.url)))
    dealer.start()
    while (step := rig.view.step).kind != "show":
        if step.kind == "deal":
            last = rig.pull().face
        else:
            rig.key("key_card", card=last) if step.proof else rig.key("call")
    dealer.look()
    expect(dealer.page.locator(".keying [data-button=fold]")).to_contain_text("Muck")
    dealer.keys("bet")
    assert dealer.faces(step.seat).count("--") == 3
    assert flaws(dealer.page) == []
    dealer.keys("fold")
    assert rig.view.seats[step.seat - 1].state == "mucked"


def test_a_bet_keyed_while_a_card_is_due_offers_that_the_street_is_out(dealer, rig):
    dealer.open_third_street()
    dealer.keys("call call fold call")
    dealer.draw(3)
    rig.shoe.pull_missed()
    dealer.hand.key("bet")
    dealer.hand.refused("Seat 5: up card")
    expect(dealer.page.locator("[data-key=street_is_out]")).to_contain_text("The street is out")
    assert not any(seat.bet for seat in rig.view.seats)


def test_after_an_unread_door_every_door_is_keyed_on_the_keypad(dealer, rig):
    dealer.start()
    dealer.draw(11)
    rig.shoe.pull_unread()
    rig.settle()
    dealer.look()
    expect(dealer.page.locator("#question")).to_have_text("Key seat 5's upcard")
    Seated(rig, Keypad(dealer.page)).cards("As 9h Th 2h")
    dealer.reads("Seat 3 brings in $2")
    assert dealer.faces(5) == "-- -- As"


def test_a_lost_controller_covers_the_page_until_it_is_back(dealer, rig):
    page = dealer.page
    dealer.open_third_street()
    rig.screen.stop()
    expect(page.locator("#lost")).to_contain_text("No connection to the controller")
    assert page.locator("#lost").bounding_box() == {"x": 0, "y": 0, "width": 800, "height": 480}
    assert flaws(page) == []
    rig.power_on()
    with Screen(rig, rig.screen.port):
        expect(page.locator("#lost")).to_be_hidden()
        expect(page.locator("#question")).to_have_text("How many cards does seat 1 hold?")


def test_names_stay_text(rig, visit):
    names = ["<img src=x onerror=alert(1)>", "{seat} &amp; </bdi>", "\u202eאבג 张三", "W" * 200]
    open_table(rig, names)
    page = Seated(rig, Finger(visit(rig.screen.url))).page
    assert [page.locator(f"#seat-{seat} .name").text_content() for seat in STACKS] == names
    assert page.locator("img").count() == 0
    assert flaws(page) == []


class _Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


TRIES = """async ([table, press]) => {
  const works = (promise) => promise.then(() => true, () => false);
  const body = JSON.stringify(press);
  const headers = { "Content-Type": "application/json" };
  const socket = new WebSocket(table.replace("http", "ws") + "live");
  const pushed = works(new Promise((...ends) => ([socket.onmessage, socket.onclose] = ends)));
  await works(fetch(table + "press", { method: "POST", body, mode: "no-cors" }));
  await works(fetch(table + "press", { method: "POST", body, headers }));
  return [await works(fetch(table + "view").then((view) => view.json())), await pushed];
}"""


def test_another_page_can_neither_read_nor_press(dealer, rig, visit):
    before = rig.view.prompt
    attempt = [rig.screen.url, {"prompt": before, "key": "start"}]
    with HTTPServer(("127.0.0.1", 0), _Blank) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        page = visit(f"http://127.0.0.1:{other.server_port}/")
        assert page.evaluate(TRIES, attempt) == [False, False]
        page.set_content(f'<iframe src="{rig.screen.url}"></iframe>')
        assert page.frames[1].locator("#keys").count() == 0
        page.close()
        other.shutdown()
    assert rig.view.prompt == before
    # The very same script works from the table's own page.
    assert dealer.page.evaluate(TRIES, attempt) == [True, True]
    assert rig.view.prompt != before
