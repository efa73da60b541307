"""Every release must open the data that each earlier format wrote."""

import json

import pytest

from controller.journal.schema import VERSION
from controller.settings.staff import Staff
from firmware_bridge.deck import load_decks
from hw_sim.rig import Rig
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture
from tests.trust.make_fixtures import PERSON, seen


@pytest.fixture(params=range(1, VERSION + 1))
def data(request, tmp_path):
    return fixture(request.param, tmp_path / "data")


def test_the_table_comes_back_in_the_middle_of_its_hand(data):
    expected = json.loads((data / "expected.json").read_text())
    with Rig(data=data) as rig:
        assert rig.view.step.kind == "count"
        assert seen(rig) == expected
    assert doorcard("journal", "verify", "--data", data, "--head", expected["head"]).status == 0


def test_every_command_reads_the_journal(data, tmp_path):
    for command in (
        ("status",),
        ("hands",),
        ("report",),
        ("recall", 1),
        ("export", "--out", tmp_path / "old.phhs"),
    ):
        assert doorcard("journal", *command, "--data", data).status == 0
    assert doorcard("check", tmp_path / "old.phhs").status == 0


def test_the_decks_and_the_staff(data):
    decks = load_decks(data / "decks")
    assert {name: len(deck.faces) for name, deck in decks.items()} == {"blue": 52, "red": 52}
    name, role, pin = PERSON
    assert Staff(data).verify(name, pin, role) == (name, role)
