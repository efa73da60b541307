"""The same face twice."""

import pytest
from controller.table.events import Drawn, Elapsed, Pressed, Started
from controller.table.fold import apply

from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from hw_sim.rig import TERMS

DEAL = ["As", "Ks", "Ah", "Kh", "2c", "9d"]


def at_the_bring_in(deck):
    table = Table(Shift(TERMS, verified=("blue",)))
    for event in [
        Started("test", TERMS, ("blue",)),
        Pressed("sign_in", {"language": "en"}, "Dealer"),
        *(Pressed("sit", {"seat": seat, "amount": 200, "name": ""}) for seat in (1, 2)),
        Pressed("start"),
        *(Drawn(face, deck) for face in DEAL),
        Pressed("confirm"),
    ]:
        table = apply(table, event)
    return table


def alarms(table):
    return [alarm.template for alarm in public_view(table).alarms]


def test_a_card_waved_at_a_camera_tells_nothing_of_the_hole_cards():
    table = at_the_bring_in(deck=None)
    held, free = (public_view(apply(table, Drawn(face))) for face in ("As", "7c"))
    assert held == free


@pytest.mark.parametrize(("deck", "face"), [(None, "2c"), ("blue", "2c"), ("blue", "As")])
def test_a_shown_card_or_a_tag_read_again_raises_the_alarm(deck, face):
    table = apply(at_the_bring_in(deck), Drawn(face, deck))
    assert "The same card has been read twice" in alarms(table)


def test_a_hidden_double_is_asked_for_once_it_is_tabled():
    table = at_the_bring_in(deck=None)
    for event in [
        Pressed("all_in"),
        Pressed("all_in"),
        Pressed("show_seat", {"seat": 1}),
        *map(Drawn, ["3c", "4c", "As"]),
        Elapsed("still"),
    ]:
        table = apply(table, event)
    step = public_view(table).step
    assert (step.kind, step.seat, step.slot) == ("key_card", 2, 3)
