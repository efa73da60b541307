"""Changing the staff on the dealer's screen."""

import logging

import pytest

from controller.display.live_table import Press
from controller.display.wire import view_bytes
from controller.rules.words import English
from hw_sim.rig import STAFF, Refused, Rig, offer
from tests.browser.seated import deal_eight
from tests.controller.room.rooms import opened_body, written

PIN, OTHER = "90817263", "55443322"


@pytest.fixture
def rig(tmp_path):
    with Rig(data=tmp_path) as rig:
        yield rig


def press(rig, key, who, pin, **answers):
    """The refusal, if there is one."""
    rig.wait(1)
    refusal = rig.press(Press(rig.view.prompt, key, answers, who, pin, "Because"))
    return refusal and English().spell(refusal)


def changes(data):
    facts = [fact for *_, body, _ in written(data) for fact in opened_body(body)]
    return [(fact.get("by"), fact["detail"]) for fact in facts if fact.get("what") == "staff"]


def test_a_dealer_is_hired_changes_the_pin_and_is_removed(rig, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    views, before = [], len(changes(tmp_path))
    rig.controller.watch(lambda view: views.append(view_bytes(view)), lambda _: None)
    rig.key("add_dealer", name="Анна", new_pin=PIN, again=PIN)
    assert b"is now on the staff" in view_bytes(rig.view)
    assert press(rig, "sign_in", "Анна", PIN, language="en") is None
    assert b"is now on the staff" not in view_bytes(rig.view)

    assert press(rig, "change_pin", "Анна", OTHER, new_pin=OTHER, again=OTHER) == "Wrong PIN"
    assert press(rig, "change_pin", "Анна", PIN, new_pin=OTHER, again=OTHER) is None
    assert press(rig, "change_pin", "Анна", PIN, new_pin=PIN, again=PIN) == "Wrong PIN"
    assert press(rig, "change_pin", "Анна", OTHER, new_pin=PIN, again=PIN) is None

    rig.key("remove_dealer", name="Анна")
    assert (rig.view.dealer, rig.view.step.kind) == (None, "sign_in")
    assert "Анна" not in dict(rig.view.staff)
    assert changes(tmp_path)[-4:] == [
        ("Floor", "Анна was added as dealer: Simulated"),
        *[("Анна", "Анна has a new PIN")] * 2,
        ("Floor", "Анна was removed: Simulated"),
    ]
    assert len(changes(tmp_path)) == before + 4
    journal = [opened_body(body) for *_, body, _ in written(tmp_path)]
    kept = views, journal, caplog.text, (tmp_path / "staff.json").read_text()
    assert not any(pin in repr([*kept, Press(1, "", {"new_pin": pin})]) for pin in (PIN, OTHER))


def test_only_the_floor_hires_and_no_floor_is_made_or_removed(rig):
    staff, new = rig.view.staff, {"name": "Bo", "new_pin": PIN, "again": PIN}
    dealer = "Dealer 1", STAFF["Dealer 1"][1]
    assert press(rig, "add_dealer", *dealer, **new) == "Only the floor can do this"
    assert press(rig, "remove_dealer", *dealer, name="Dealer 1") == "Only the floor can do this"
    for key, answers, why in [
        ("remove_dealer", {"name": "Floor"}, "no answer"),
        ("add_dealer", new | {"name": "floor"}, "already on the staff"),
        ("add_dealer", new | {"name": ""}, "A name has"),
        ("add_dealer", new | {"again": OTHER}, "differ"),
        ("change_pin", {"new_pin": "123", "again": "123"}, "4 to 12 digits"),
    ]:
        with pytest.raises(Refused, match=why):
            rig.key(key, **answers)
    assert rig.view.staff == staff
    rig.key("add_dealer", **new, role="floor")
    assert dict(rig.view.staff)["Bo"] == "dealer"


def test_the_staff_waits_until_a_hand_is_over(rig):
    deal_eight(rig)
    assert not any(offer(rig.view, key) for key in ("add_dealer", "remove_dealer", "change_pin"))
