"""The same face twice."""

import pytest

from controller.table.commands.devices import Draw, Start
from controller.table.decide import decide
from controller.table.public import public_view
from controller.table.records import Shift
from controller.table.state import Table
from hw_sim.rig import TERMS
from tests.controller.table.pressing import press

DEAL = ["As", "Ks", "Ah", "Kh", "2c", "9d"]


def key(table, name, /, **answers):
    return decide(table, press(table, name, **answers)).table


def draw(table, faces, deck=None):
    for face in faces:
        table = decide(table, Draw(face, deck)).table
    return table


def at_the_bring_in(deck):
    table = decide(Table(Shift(TERMS, verified=("blue",))), Start("test", TERMS, ("blue",))).table
    table = key(table, "sign_in", language="en")
    for seat in 1, 2:
        table = key(table, "sit", seat=seat, amount=200, name="")
    return key(draw(key(table, "start"), DEAL, deck), "key_card", card="9d")


def test_a_card_waved_at_a_camera_tells_nothing_of_the_hole_cards():
    table = at_the_bring_in(deck=None)
    held, free = (public_view(draw(table, [face])) for face in ("As", "7c"))
    assert held == free


@pytest.mark.parametrize(("deck", "face"), [(None, "2c"), ("blue", "2c"), ("blue", "As")])
def test_a_shown_card_or_a_tag_read_again_raises_the_alarm(deck, face):
    view = public_view(draw(at_the_bring_in(deck), [face], deck))
    assert "The same card has been read twice" in [alarm.template for alarm in view.alarms]


def test_a_hidden_double_is_noticed_only_once_it_is_tabled():
    table = key(key(at_the_bring_in(deck=None), "all_in"), "all_in")
    table = key(draw(table, ["3c", "As", "4c"]), "key_card", card="4c")
    assert public_view(table).step.kind == "deal"
    table = key(key(table, "show_seat", seat=1), "key_card", card="Ah")
    step = public_view(table).step
    assert (step.kind, step.seat, step.slot) == ("key_card", 1, 0)
