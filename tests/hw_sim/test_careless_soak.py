"""The careless dealer's soak: the table comes through it, and a table with a fault does not."""

import re
from dataclasses import replace

import pytest

from controller.rules.dealing import place_of
from controller.table import facts, proof
from controller.table.commands.showdown import Show
from controller.table.phase import Street
from hw_sim.rig import TERMS, Rig
from hw_sim.shift.careless_soak import CarelessSoak
from tests.hw_sim.test_soak import soak

MOST_HANDS = 600


@pytest.mark.parametrize(
    ("kind", "layout", "hands"),
    [
        ("pn532", "pull", 20),
        ("cr95hf", "mouth", 10),
        ("acr122u", "pull", 10),
        ("camera", "pull", 2),
    ],
)
def test_a_careless_dealer_does_no_harm(kind, layout, hands):
    table = "--shoe", kind, "--layout", layout
    summary = soak("--hands", hands, "--faults", "all", "--dealer", "careless", *table)
    assert (summary["violations"], summary["settled"]) == ([], hands)
    assert sum(summary["faults"].values()) > hands


def seventh_cards_show_on_their_count(patch):
    table_hand = proof.table_hand

    def trusting(table, seat, face):
        yield from table_hand(table, seat, face)
        deal, seventh = table.playing, place_of(seat, 6)
        if seat in deal.hand.tabled and deal.felt.state(7) is Street.COUNTED:
            yield facts.CardShown(seventh, proof._read_at(table, seventh))

    patch.setattr(proof, "table_hand", trusting)


def a_mismatch_is_ignored(patch):
    prove = proof.prove

    def trusting(table, place, face):
        return prove(
            table, place, (proof.provable(table.playing) and proof._read_at(table, place)) or face
        )

    patch.setattr(proof, "prove", trusting)


def trouble_casts_no_doubt(patch):
    patch.setattr(proof, "weigh", lambda table, fact: ())
    patch.setattr(proof, "_all_read", lambda deal: True)
    read_at = proof._read_at
    patch.setattr(proof, "_read_at", lambda table, place: read_at(table, place) or "As")


def show_needs_no_card(patch):
    def at_once(show, table):
        hole_card = proof._read_at(table, place_of(show.seat, 0))
        return proof.table_hand(table, show.seat, hole_card or "As")

    patch.setattr(Show, "decide", at_once)


def any_card_tables_a_hand(patch):
    table_hand = proof.table_hand

    def trusting(table, seat, face):
        return table_hand(table, seat, proof._read_at(table, place_of(seat, 0)) or face)

    patch.setattr(proof, "table_hand", trusting)


def keyed_cards_are_not_checked(patch):
    patch.setattr(proof, "check_tabled_hands", lambda table: ())


@pytest.mark.parametrize(
    "plant",
    [
        *(seventh_cards_show_on_their_count, a_mismatch_is_ignored, trouble_casts_no_doubt),
        *(show_needs_no_card, any_card_tables_a_hand, keyed_cards_are_not_checked),
    ],
)
def test_a_fault_planted_in_the_proof_is_caught(monkeypatch, plant):
    plant(monkeypatch)
    with Rig(terms=replace(TERMS, verify_decks=False)) as rig:
        shift = CarelessSoak(rig, 0, "dealer")
        while shift.hands < MOST_HANDS and not shift.judge.violations:
            shift.dealer.seating.wanted = 3
            shift.play_hand()
    assert shift.judge.violations, "not caught"
    assert re.search("card was shown|wrong payout", shift.judge.violations[0])
