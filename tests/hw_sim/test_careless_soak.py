"""The careless dealer's soak: the table comes through it, and a table with a fault does not."""

import re
from dataclasses import replace

import pytest

from controller.table import proof
from controller.table.decide import Press
from firmware_bridge.signals import Draw, Health, Stray
from hw_sim.rig import TERMS
from hw_sim.shift.careless_soak import CarelessSoak, TappedRig
from hw_sim.shift.witness import Witness
from tests.hw_sim.test_soak import soak

MOST_HANDS = 600


@pytest.mark.parametrize(
    ("kind", "layout", "hands"),
    [
        ("pn532", "pull", 80),
        ("cr95hf", "mouth", 50),
        ("acr122u", "pull", 50),
        ("camera", "pull", 4),
    ],
)
def test_a_careless_dealer_does_no_harm(kind, layout, hands):
    table = "--shoe", kind, "--layout", layout
    summary = soak("--hands", hands, "--faults", "all", "--dealer", "careless", *table)
    assert (summary["violations"], summary["settled"]) == ([], hands)
    assert sum(summary["faults"].values()) > hands


def no_reach_back(patch):
    patch.setattr(proof, "reach_back", lambda deal: ())


def doubt_is_not_carried(patch):
    def suspect(deal, street):
        return bool(deal.evidence.signs_of(street)) or proof.in_doubt(deal, street)

    patch.setattr(proof, "suspect", suspect)


def a_yes_restores_trust(patch):
    """Once the dealer has answered an alarm, the street's signs and doubt are forgotten."""
    decide = Press.decide

    def forgetful(press, table):
        yield from decide(press, table)
        if press.key.incident == "mistake":
            deal, street = table.playing, proof.street_at_stake(table.playing)
            deal.evidence.signs = tuple(s for s in deal.evidence.signs if s.street != street)
            deal.felt.standing = {s: how for s, how in deal.felt.standing.items() if s != street}

    patch.setattr(Press, "decide", forgetful)


def a_mismatch_is_ignored(patch):
    close_on_key = proof.close_on_key

    def trusting(deal, place):
        if proof.in_doubt(deal, deal.street):
            yield from close_on_key(deal, place)
        else:
            others = tuple(p for p in proof._provable(deal, deal.street) if p != place)
            yield proof.facts.StreetProved(deal.street, "match", others)

    patch.setattr(proof, "close_on_key", trusting)


@pytest.mark.parametrize(
    "plant", [no_reach_back, doubt_is_not_carried, a_yes_restores_trust, a_mismatch_is_ignored]
)
def test_a_fault_planted_in_the_proof_is_caught(monkeypatch, plant):
    plant(monkeypatch)
    with TappedRig(terms=replace(TERMS, verify_decks=False)) as rig:
        shift = CarelessSoak(rig, 0, "dealer")
        while shift.hands < MOST_HANDS and not shift.judge.violations:
            shift.dealer.seating.wanted = 3
            shift.play_hand()
    assert shift.judge.violations, "not caught"
    assert re.search("card was shown|key_card: .* has been shown", shift.judge.violations[0])


CLEAN, UNREAD = Draw(0, "tag"), Draw(0, None, "unread")


@pytest.mark.parametrize(
    ("fourth", "fifth", "excused"),
    [
        ([CLEAN] * 3, [CLEAN] * 3, True),
        ([CLEAN] * 3, [CLEAN, UNREAD, CLEAN], True),  # as if one card had not been read
        ([CLEAN] * 3, [CLEAN, Stray(0), CLEAN], True),
        ([CLEAN] * 3, [Health("sensor", "stuck")], True),
        ([Health("buttons", None), *[CLEAN] * 3], [CLEAN] * 3, True),
        ([Health("reader", None), *[CLEAN] * 3], [CLEAN] * 3, False),
        ([CLEAN] * 3, [CLEAN] * 2, False),
        ([CLEAN] * 3, [CLEAN, UNREAD], False),
        ([CLEAN] * 3, [CLEAN, Draw(0, None, "returned"), CLEAN, CLEAN], False),
        ([CLEAN] * 2, [CLEAN] * 3, False),
        ([CLEAN] * 4, [CLEAN] * 3, False),
        ([CLEAN, UNREAD, CLEAN], [CLEAN] * 3, False),
        ([*[CLEAN] * 3, Stray(0)], [CLEAN] * 3, False),
    ],
)
def test_a_wrong_card_is_excused_only_if_the_shoe_could_not_tell(fourth, fifth, excused):
    witness = Witness()
    for street, signals in (3, [CLEAN] * 3), (4, fourth), (5, fifth):
        witness.end(street - 1)
        witness.expect(street, 3)
        for signal in signals:
            witness.hear(signal)
    witness.end(5)
    assert witness.could_not_tell(4) == excused
    assert not witness.could_not_tell(3)  # third street is always proved
    if fourth.count(CLEAN) != 3:
        assert not witness.could_not_tell(5)  # and so is a street after doubt
