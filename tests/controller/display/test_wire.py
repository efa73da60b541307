import json
from dataclasses import replace
from itertools import product
from typing import get_args

from controller.display import texts
from controller.display.wire import texts_bytes, view_bytes
from controller.rules.words import say
from controller.table.dealer_view import Menu
from controller.table.view import PotView, SeatState, Share
from firmware_bridge.errors import Device, Trouble
from firmware_bridge.signals import Button
from tests.controller.display.views import betting


def test_equal_views_give_equal_bytes():
    view = betting()
    reordered = replace(view, keys=dict(reversed(view.keys.items())))
    assert view_bytes(view) == view_bytes(reordered) != view_bytes(betting(prompt=8))


def test_no_field_of_the_view_is_left_out():
    assert vars(betting()).keys() <= json.loads(view_bytes(betting())).keys()


def test_a_script_finds_the_same_facts_in_any_language():
    pots = (PotView(say("Main pot"), 1050, (Share(2, say("High"), 1050, ("As", "Ad")),)),)
    for code, stack in ("en", "$95.50"), ("ru", "95,50\xa0$"):
        view = json.loads(view_bytes(betting(language=code, pots=pots)))
        assert (view["step"]["kind"], view["step"]["seat"]) == ("act", 5)
        assert view["step"]["amounts"] == view["keys"]["call"]["amounts"] == [400]
        assert (view["seats"][1]["stack"], view["seats"][1]["stack_text"]) == (9550, stack)
        assert [card["face"] for card in view["seats"][1]["cards"]] == [None, None, "Th", "4c"]
        share = view["pots"][0]["shares"][0]
        assert (share["half"], share["amount"], share["cards"]) == ("High", 1050, ["As", "Ad"])


def test_the_page_has_a_word_for_everything_that_it_draws():
    words = json.loads(texts_bytes("en", "EUR"))
    for group, kinds in {
        "keys": Button,
        "menus": Menu,
        "states": SeatState,
    }.items():
        assert words[group].keys() == set(get_args(kinds))
    assert words["money"] == {"before": "€", "after": "", "point": "."}


def texts_of(faults):
    view = json.loads(view_bytes(betting(faults=tuple(faults))))
    return [fault["text"] for fault in view["faults"]]


def test_seat_readers_with_the_same_trouble_share_their_words():
    one, two, three = texts_of([("seat_1", "missing"), ("seat_2", "mute"), ("seat_3", "missing")])
    assert one == three and one.startswith("Readers of seats 1 and 3: not connected")
    assert two.startswith("Seat 2's reader: no answer")


def test_each_fault_has_its_own_words():
    faults = tuple(product(get_args(Device), get_args(Trouble)))
    assert len({texts_of([fault])[0] for fault in faults}) == len(faults)
    assert texts.fault("sensor", "stuck").values["remedy"].template.endswith("mouth of the shoe.")
