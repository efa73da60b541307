"""Soaks with seat readers and with cards only, and the faults in their rules that are caught."""

from dataclasses import replace

import pytest

from controller.rules.pots import Split
from controller.table import proof
from controller.table.commands import cards_only, sightings
from firmware_bridge import spots
from hw_sim.rig import TERMS, Rig
from hw_sim.seat_readers import EVERY_SPOT
from hw_sim.shift.careless_soak import CarelessSoak
from tests.hw_sim.planting import plant_in
from tests.hw_sim.test_soak import soak

MOST_HANDS = 300


@pytest.mark.parametrize(
    "flags",
    [
        "--dealer careless --seat-readers",
        "--dealer careless --cards-only",
        "--dealer careless --cards-only --seat-readers --shoe cr95hf",
        "--dealer careful --cards-only --seat-readers --shoe acr122u",
    ],
)
def test_a_shift_has_no_violation(flags):
    summary = soak("--hands", 10, "--faults", "all", *flags.split())
    assert summary["violations"] == []
    assert ("folds_by_the_muck" in summary["met"]) == ("--seat-readers" in flags)
    assert ("hands_with_cards_only" in summary["met"]) == ("--cards-only" in flags)


def test_a_tournament_with_cards_only_is_played_to_a_winner():
    summary = soak("--tournaments", 1, "--cards-only", "--seed", 1)
    assert (summary["violations"], summary["tournaments"]) == ([], 1)


def code(function, right, wrong):
    return lambda patch: plant_in(patch, function, right, wrong)


PLANTS = {
    "a card that slides past is sighted": (
        lambda patch: patch.setattr(spots, "RESTING", 0),
        "a clean hand raised the alarm",
    ),
    "a card that is heard next door shows": (
        code(proof.sight, "spots(place) == {place.seat}", "place.seat in spots(place)"),
        "a wrong card was shown",
    ),
    "a card shows with no sighting": (
        code(proof.sight, "face and there and", "face and"),
        "neither sighted nor proved",
    ),
    "the wrong seat raises no alarm": (
        code(proof.sight, "in _upcards_to_watch(deal)", "in ()"),
        "raised no alarm",
    ),
    "a sighting proves a door": (
        code(proof._cards_to_sight, " and felt.state(3) is Street.PROVED", ""),
        "neither sighted nor proved",
    ),
    "any spot is the muck": (
        code(sightings.Sight._in_the_muck, "== frozenset([MUCK])", ""),
        "wrongly asked",
    ),
}
PLANTS_WITH_CARDS_ONLY = {
    "the second best hand is ranked first": (
        code(Split.ranking, "return ranked", "return ranked[1::-1] + ranked[2:]"),
        "wrongly ranked",
    ),
    "the round names the bring-in as its bet": (
        code(cards_only.size_of_the_bet, "amount=size", "amount=stakes.bring_in"),
        "a round named",
    ),
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.long] * ("next door" in name))
        for name in PLANTS | PLANTS_WITH_CARDS_ONLY
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, name):
    plant, caught = (PLANTS | PLANTS_WITH_CARDS_ONLY)[name]
    plant(monkeypatch)
    monkeypatch.setattr("hw_sim.shift.careless_soak.STEADY_ODDS", 0.8)
    terms = replace(TERMS, verify_decks=False, cards_only=name not in PLANTS)
    with Rig(terms=terms, spots=EVERY_SPOT if name in PLANTS else ()) as rig:
        shift = CarelessSoak(rig, 0, "dealer")
        while shift.hands < MOST_HANDS and caught not in " ".join(shift.judge.violations):
            shift.play_hand()
    assert caught in " ".join(shift.judge.violations)
