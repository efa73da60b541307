import gc
import threading
from concurrent.futures import Future
from dataclasses import replace

import pytest

from controller.display.live_table import Press
from controller.rules.house import Stakes
from controller.rules.words import English
from controller.settings.staff import Staff
from controller.table.terms import MAX_AMOUNT
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from hw_sim.rig import TERMS, Refused, Rig, press_for


@pytest.fixture
def rig(request):
    with Rig(getattr(request, "param", "pn532"), replace(TERMS, verify_decks=False)) as rig:
        rig.key("sign_in", language="en")
        for seat in 1, 2, 3:
            rig.key("sit", seat=seat, amount=10_000)
        yield rig


def to_bring_in(rig):
    rig.load(rig.cards())
    rig.key("start")
    door = [rig.pull() for _ in range(9)][-1]
    rig.key("key_card", card=door.face)
    rig.wait(1)


def said(words):
    return words and English().spell(words)


def test_a_press_for_an_old_prompt_is_never_applied_to_the_next_player(rig):
    to_bring_in(rig)
    press = press_for(rig.view, "call", {})
    assert rig.press(press) is None
    rig.wait(1)
    view = rig.view
    assert "moved on" in said(rig.press(press))
    assert rig.view == view
    assert rig.sim.pins.level("buzzer")


@pytest.mark.parametrize(
    ("key", "gap", "taken"),
    [("fold", 0.14, False), ("fold", 0.16, True), ("call", 0.34, False), ("call", 0.36, True)],
)
def test_a_press_too_soon_after_the_last_is_refused(rig, key, gap, taken):
    to_bring_in(rig)
    rig.press(press_for(rig.view, "call", {}))
    rig.wait(gap)
    assert (rig.press(press_for(rig.view, key, {})) is None) == taken


def test_a_press_of_an_earlier_run_is_stale(rig):
    press = press_for(rig.view, "start", {})
    rig.wait(5)
    rig.power_on()
    assert "moved on" in said(rig.press(press))


def test_a_draw_made_while_loading_does_not_count_though_it_is_reported_after(rig):
    rig.load(rig.cards())
    rig.shoe.pull()
    rig.sim.settle()  # the draw is now in the inbox, behind nothing
    late = rig._inbox.get()
    rig.press(press_for(rig.view, "start", {}))
    rig._inbox.put(late)
    rig.wait(1)
    assert (rig.view.step.seat, rig.view.stub) == (1, 52)


@pytest.mark.parametrize(
    ("amount", "reason"),
    [
        ("-5", "cannot be negative"),
        ("0", "more than nothing"),
        ("2.5", "smallest chip is $1"),
        ("1e3", "in digits"),
        ("9" * 400, "too much"),
        (str(MAX_AMOUNT), "too much"),
    ],
)
def test_a_bad_amount_is_refused_and_changes_nothing(rig, amount, reason):
    view = rig.view
    with pytest.raises(Refused, match=reason.replace("$", r"\$")):
        rig.key("top_up", seat=1, amount=amount)
    assert rig.view == view


@pytest.mark.parametrize(
    ("who", "pin", "reason", "refusal"),
    [
        ("Floor", "0000", "why", "Wrong PIN"),
        ("Dealer 1", "1111", "why", "Only the floor"),
        ("", "", "why", "Nobody of that name"),
        ("Floor", "9999", "  ", "must give a reason"),
    ],
)
def test_a_floor_key_needs_the_floors_pin_and_a_reason(rig, who, pin, reason, refusal):
    rig.wait(1)
    assert refusal in said(rig.press(Press(rig.view.prompt, "freeze", {}, who, pin, reason)))
    assert rig.view.step.kind == "load"


def test_a_button_cannot_stand_in_for_a_pin(rig):
    to_bring_in(rig)
    for key in "call", "fold", "fold", "pay":
        rig.key(key)
    rig.push("undo")
    assert rig.view.step.kind == "load"


def test_a_chip_that_the_stacks_cannot_be_paid_in_stops_the_start(rig):
    rig.terms = replace(rig.terms, stakes=Stakes(0, 3000, 6000, 12_000, chip=3000))
    with pytest.raises(BadInput, match="cash the players out"):
        rig.power_on()


def test_a_hand_in_play_keeps_its_stakes_over_a_restart(rig):
    to_bring_in(rig)
    rig.terms = replace(rig.terms, stakes=Stakes(200, 500, 1000, 2000, chip=100))
    rig.power_on()
    rig.key("count", seat1=3, seat2=3, seat3=3, burned=0)
    assert "brings in $2" in said(rig.view.step.words)
    for key in "call", "fold", "fold", "pay":
        rig.key(key)
    assert rig.view.limits == (1000, 2000)


@pytest.mark.parametrize("rig", ["camera"], indirect=True)
def test_the_cameras_picture_is_served_only_while_it_is_being_aimed(rig):
    assert rig.picture() is None
    rig.load(rig.cards())
    rig.key("aim")
    rig.pull()
    assert rig.view.picture
    assert rig.picture().startswith(b"\xff\xd8")
    rig.key("leave")
    assert (rig.picture(), rig.view.picture) == (None, False)


@pytest.mark.parametrize("rig", ["camera"], indirect=True)
def test_a_design_is_enrolled_by_dealing_the_deck_as_the_screen_asks(rig):
    by_face = {card.face: card for card in rig.cards()}
    rig.key("enrol")
    for _ in range(3 * len(FACES)):
        if face := rig.view.step.words.values.get("card"):
            rig.load([by_face[face]])
            rig.pull()
        elif rig.view.step.kind == "errand":
            rig.key("save")
    assert (rig.data / "design.json").exists()
    rig.key("other_deck")
    to_bring_in(rig)
    doors = [seat.cards[2].face for seat in rig.view.seats[:3]]
    assert doors == [card.face for card in rig.cards()[6:9]]


def test_a_stalled_disk_loses_no_card_and_refuses_a_press_made_blind(rig):
    rig.load(rig.cards())
    rig.key("start")
    rig.inject("disk-stall")
    for _ in range(9):
        rig.shoe.pull()
    for at, down in (5, True), (5.2, False):  # Next, as soon as the doors are up
        rig.clock.call_later(at, lambda down=down: rig.sim.pins.hold("next", down))
        for tick in range(20):
            rig.clock.call_later(at + tick / 200, rig.sim.hardware.tick_panel)
    refusals, began = [], rig.clock.now()
    rig.watch(lambda view: None, refusals.append)
    rig.wait(0.5)
    assert rig.clock.now() - began > 7
    assert (rig.view.step.kind, len(refusals)) == ("key_card", 1)
    rig.key("key_card", card=rig.cards()[8].face)
    doors = [seat.cards[2].face for seat in rig.view.seats[:3]]
    assert doors == [card.face for card in rig.cards()[6:9]]


def test_a_bouncing_button_acts_for_one_player(rig):
    to_bring_in(rig)
    first = rig.view.step.seat
    rig.inject("button-bounce")
    rig.push("call")
    rig.wait(1)
    assert rig.view.step.seat == first % 3 + 1


@pytest.mark.parametrize("in_a_hand", [False, True])
def test_a_dealer_who_is_taken_off_the_staff_is_signed_out(rig, in_a_hand):
    if in_a_hand:
        to_bring_in(rig)
    before = rig.view
    Staff(rig.data).remove("Dealer 1")
    rig.wait(1)
    assert (rig.view.step.kind, rig.view.dealer) == ("sign_in", None)
    assert "seats" not in rig.view.menus
    rig.key("sign_in", "Dealer 2", language="en")
    assert (rig.view.step, rig.view.seats) == (before.step, before.seats)


def test_a_live_table_wakes_as_each_clock_shows_another_second(rig, monkeypatch):
    def patience():
        waits, stop = [], threading.Event()
        with monkeypatch.context() as patched:
            patched.setattr(gc, "freeze", lambda: None)
            patched.setattr(rig.controller, "_ended", Future())
            patched.setattr(rig.controller, "turn", lambda wait=0: (waits.append(wait), stop.set()))
            rig.controller.run(stop)
        return waits[0]

    to_bring_in(rig)
    rig.set_clock(1_800_000_000.9)
    assert patience() == pytest.approx(0.1, abs=0.001)
    rig.key("clock")
    rig.wait(0.85)
    rig.set_clock(1_800_000_010)
    assert patience() == pytest.approx(0.15, abs=0.02)
