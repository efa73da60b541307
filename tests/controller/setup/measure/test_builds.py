"""Shoes built well and badly. Each figure is held to what the simulator was told to do."""

import re
from dataclasses import replace
from datetime import datetime
from unittest.mock import Mock

import pytest

from controller.settings.form import ShoeSettings
from controller.setup.measure import checks
from controller.setup.measure.page import page
from firmware_bridge.defaults import DEFAULT_READER
from firmware_bridge.readers.kinds import READER_KINDS
from hw_sim import measuring
from hw_sim.devices.shoe import SimCard, SimShoe
from hw_sim.devices.webcam import GOOD, ORDINARY, Manual
from hw_sim.hardware import SimHardware
from hw_sim.measuring import SimBuild, measure_simulated


class Measured:
    def __init__(self, kind=DEFAULT_READER, layout="pull", decks=1, told=(), **build):
        settings = ShoeSettings(**{"kind": kind, "layout": layout, **dict(told)})
        self.person = Mock()
        self.result = measure_simulated(SimBuild(settings, layout, **build), decks, self.person)
        self.values = {check.name: check.values for check in self.result.checks}
        self.failed = {check.name: check.remedy for check in self.result.checks if check.remedy}

    def fails_only(self, name, remedy):
        """Beside the read rate, which one deck cannot prove."""
        assert not self.result.passed
        assert self.failed.keys() - {"read rate"} == {name}
        assert re.search(remedy, self.failed[name])


@pytest.fixture
def slip(monkeypatch):
    """The dealer does something else once, when so many cards are left."""

    def slip(deed, *left):
        pull, done = SimShoe.pull, set()

        def slipping(shoe, seconds=None):
            if len(shoe.cards) in left and len(shoe.cards) not in done:
                done.add(len(shoe.cards))
                return deed(shoe)
            return pull(shoe, seconds)

        monkeypatch.setattr(SimShoe, "pull", slipping)

    return slip


@pytest.fixture
def short_deck(monkeypatch):
    """A camera's draws are costly, and what is wrong with one shows in a few."""
    cards = SimHardware.cards
    monkeypatch.setattr(SimHardware, "cards", lambda sim, name: cards(sim, name)[::4])
    monkeypatch.setattr("controller.setup.measure.figures.DECK", 13)


@pytest.mark.parametrize("layout", ["pull", "mouth"])
@pytest.mark.parametrize("kind", READER_KINDS.names())
def test_a_good_build_passes_and_its_figures_are_true(kind, layout):
    measured = Measured(kind, layout, decks=3, pull=0.1)
    values = measured.values
    assert measured.result.passed
    assert (values["read rate"]["draws"], values["read rate"]["unread"]) == (156, 0)
    assert values["read rate"]["at_least"] == pytest.approx(0.05 ** (1 / 156))
    assert values["layout"]["seen"] == layout
    assert values["beam chatter"]["draws"] == 0
    pull = values["pull length"]  # the pulls are spread evenly from 100 to 150 ms
    assert (pull["p5_ms"], pull["median_ms"], pull["p95_ms"]) == pytest.approx(
        (102, 125, 148), abs=6
    )
    in_view = 0.75 * 125 if layout == "pull" else 125 + 500 * sum(measuring.GAPS)
    poll = values["poll time"]["with_card_ms"]
    assert values["time in view"]["median_ms"] == pytest.approx(in_view, abs=poll + 10)
    assert 3 < values["poll time"]["empty_ms"] < poll < 25


def test_a_perfect_run_that_is_too_short_does_not_pass():
    assert list(failed := Measured(decks=2).failed) == ["read rate"]
    assert "it takes 149" in failed["read rate"]


@pytest.mark.parametrize(("built", "told"), [("pull", "mouth"), ("mouth", "pull")])
def test_a_wrong_layout(built, told):
    Measured(layout=built, told={"layout": told}).fails_only(
        "layout", f'Set shoe.layout = "{built}"'
    )


def test_a_chattering_beam_fails_though_every_card_is_read():
    measured = Measured(decks=3, faults=["beam-chatter"])
    assert list(measured.failed) == ["beam chatter"]
    assert measured.values["beam chatter"]["draws"] == 156
    assert measured.values["beam chatter"]["longest_ms"] == pytest.approx(5, abs=1)


def test_a_card_that_is_counted_twice(slip):
    def split(shoe):
        shoe.finger(0.03)
        shoe.gap = 0.015
        shoe.pull()

    slip(split, 30)
    measured = Measured()
    measured.fails_only("beam chatter", "one card as two")
    assert measured.values["beam chatter"]["longest_ms"] == pytest.approx(15, abs=4)


def test_weak_tags():
    measured = Measured(weakness=0.7)
    measured.fails_only("time in view", "answer weakly")
    assert measured.values["time in view"]["missed_share"] > 0.3


def test_tags_of_another_family():
    Measured(weakness=1).fails_only("time in view", "family of tags")


def test_two_dead_tags(monkeypatch):
    cards = SimHardware.cards
    dead = [SimCard("2c", None), SimCard("3c", None)]
    monkeypatch.setattr(SimHardware, "cards", lambda sim, name: dead + cards(sim, name)[2:])
    measured = Measured(decks=2)
    measured.fails_only("time in view", "2 never showed")
    assert measured.values["read rate"]["unread"] == 4


def test_fast_pulls():
    Measured("acr122u", pull=0.02).fails_only("pull length", "too fast")


def test_pulls_too_fast_for_the_beam():
    Measured(pull=0.008).fails_only("count", "less than 12 ms")


def test_a_dead_beam():
    measured = Measured(faults=["beam-dead"], faults_from=40)
    measured.fails_only("count", "without breaking the beam")
    assert measured.values["count"] == {"too_few": 12, "too_many": 0, "strays": 12}


def test_one_pair_stuck_together_fails_a_shoe_that_reads_all_else(slip):
    slip(SimShoe.pull_stuck, 20)
    assert list(failed := Measured(decks=3).failed) == ["count"]
    assert "came out together" in failed["count"]


def test_one_finger_in_the_beam_is_only_an_unread_draw(slip):
    slip(SimShoe.finger, 20)
    measured = Measured(decks=5)
    assert measured.result.passed
    assert measured.values["read rate"]["unread"] == 1


def test_a_card_that_is_read_as_another_fails_at_any_rate(monkeypatch):
    cards = SimHardware.cards
    monkeypatch.setattr(SimHardware, "cards", lambda sim, name: cards(sim, name)[:26] * 2)
    monkeypatch.setattr("random.Random.sample", lambda _, cards, count: cards)
    measured = Measured(decks=3)
    assert measured.values["read rate"]["unread"] == 0
    assert "do not play on this shoe" in measured.failed["read rate"]


def test_a_reader_that_fails_and_is_repaired():
    measured = Measured(faults=["reader-mute"], faults_from=20)
    measured.fails_only("devices", "does not answer")
    assert measured.values["read rate"]["draws"] == 52
    measured.person.tell.assert_called_with("The reader works again.")


@pytest.mark.parametrize(
    ("fault", "remedy"), [("unplugged", "unplugged"), ("beam-stuck", "emitter")]
)
def test_a_device_that_stays_out_ends_the_run_with_what_was_seen(fault, remedy):
    measured = Measured(decks=5, faults=[fault], faults_from=30)
    assert "out for 30 seconds" in measured.failed["run"]
    assert remedy in measured.failed["devices"]
    rate = measured.values["read rate"]
    assert rate["draws"] - rate["unread"] in (29, 30)


def test_a_run_that_is_stopped_does_not_pass_however_well_it_went(monkeypatch):
    load = measuring.SimBuilder.load

    def interrupted(builder, deck):
        if deck == 4:
            raise KeyboardInterrupt
        load(builder, deck)

    monkeypatch.setattr(measuring.SimBuilder, "load", interrupted)
    measured = Measured(decks=5)
    assert list(measured.failed) == ["run"]
    assert measured.values["run"] == {"decks": 3}


def test_an_ordinary_webcam_reads_every_card_as_the_manual_says_to_build_it(short_deck):
    measured = Measured("camera", "mouth", webcam=ORDINARY)
    assert list(measured.failed) == ["read rate"]  # one deck is too few
    assert measured.values["read rate"]["unread"] == 0
    assert measured.values["camera"]["rate"] == pytest.approx(30)
    assert measured.values["poll time"]["with_card_ms"] == pytest.approx(1000 / 30)
    assert measured.values["blur"]["median_percent"] < 2
    assert measured.values["flicker"]["median_percent"] < 3


@pytest.mark.parametrize(
    ("webcam", "layout", "name", "remedy"),
    [
        (ORDINARY, "pull", "camera", 'gives 30 frames/s.*layout = "mouth"'),
        (replace(ORDINARY, light=0.04), "mouth", "camera", "gives 15 frames/s.*dim light"),
        (replace(GOOD, manual=Manual.ignores, light=0.18), "pull", "camera", "ignores it"),
        (replace(GOOD, light=0.08), "pull", "devices", "Fit a lamp"),
    ],
)
def test_a_camera_that_cannot_do_the_job(short_deck, webcam, layout, name, remedy):
    Measured("camera", layout, webcam=webcam).fails_only(name, remedy)


def test_flicker_is_measured(short_deck):
    measured = Measured("camera", webcam=replace(GOOD, flicker=0.5))
    assert 25 < measured.values["flicker"]["median_percent"] < 50


def test_a_slow_shutter_is_seen_as_blur(short_deck):
    measured = Measured(
        "camera", told={"shutter_ms": 16}, webcam=replace(GOOD, light=0.19), pull=0.068
    )
    measured.fails_only("blur", "shutter is too slow")
    smear = 90 * 16 / measured.values["pull length"]["median_ms"]  # pixels, of 176
    assert measured.values["blur"]["median_percent"] == pytest.approx(smear / 1.76, rel=0.2)


def test_a_slow_camera_that_reads_well_is_told_the_setting_that_allows_it(short_deck, monkeypatch):
    monkeypatch.setattr(checks, "TARGET", 0.75)  # as much as 13 draws can prove
    slowly = {"webcam": replace(GOOD, rate=30), "pull": 0.2}
    Measured("camera", **slowly).fails_only("camera", "set shoe.least_rate = 30")
    assert Measured("camera", told={"least_rate": 30}, **slowly).result.passed


def test_the_result_is_the_same_whatever_the_cards_are(monkeypatch):
    def told():
        result = Measured(weakness=0.5).result
        return repr(result), page(result, datetime(2026, 1, 1), simulated=True)

    first, cards = told(), SimHardware.cards
    monkeypatch.setattr(SimHardware, "cards", lambda sim, name: cards(sim, "red")[::-1])
    assert told() == first
