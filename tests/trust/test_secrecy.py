import logging
from dataclasses import replace

import pytest

from controller.reports import export
from controller.runtime import composer
from controller.runtime.decks import PlainDecks, TaggedDecks
from controller.runtime.loop import Controller
from controller.table import facts, proof
from firmware_bridge.camera.live import Camera
from hw_sim.devices.lamps import MemoryWire
from hw_sim.seat_readers import EVERY_SPOT
from tests.trust.pairs import compare

ACES = ("Ac", "Ad", "Ah", "As")


def test_hands_that_differ_only_in_hidden_cards_look_the_same_from_outside():
    result = compare([0, 2, 4, 5])
    assert result["leaks"] == []
    # This reader tells two tags apart bit by bit, so the time that it takes depends on their ids.
    assert all(hand.endswith("cr95hf, two cards at once") for hand in result["shifts_ms"])
    watched = "page", "players", "answer", "lamps", "buzzer", "log", "export", "pairs_until_tabled"
    assert min(result[name] for name in (*watched, "hole_cards_differed")) > 0
    assert result["mistakes"]["wrong_key"] > 0  # which is undone
    assert min(result[name] for name in ("missed_proofs", "missed_hole_cards", "failed_checks")) > 0


def test_so_do_they_with_seat_readers_and_copied_tags_to_the_millisecond():
    result = compare([2, 4], spots=EVERY_SPOT)
    assert (result["leaks"], result["shifts_ms"]) == ([], {})
    assert result["mistakes"]["copied_tag"] > 5


def test_a_record_of_a_sighting_that_finds_a_held_card_is_noticed(monkeypatch):
    sight = proof.sight

    def leaky(table, sightings):
        if not table.deal.evidence.sightings_doubted and sightings.keys() - table.reads.values():
            yield facts.SightingsDoubted()
        yield from sight(table, sightings)

    monkeypatch.setattr(proof, "sight", leaky)
    assert any(compare([seed], spots=EVERY_SPOT)["leaks"] for seed in (2, 6, 5, 3, 4))


def test_so_does_every_byte_that_is_sent_to_an_led_strip():
    result = compare([2], lamps="ws2812")
    assert result["leaks"] == [] and result["strip"] > 100
    assert result["hole_cards_differed"] > 0


@pytest.mark.long
def test_a_shade_that_tells_of_a_hidden_card_is_noticed(monkeypatch):
    identify, write, spade = TaggedDecks.identify, MemoryWire.write, [False]

    def noting(decks, draw):
        drawn = identify(decks, draw)
        spade[0] = "s" in (drawn.face or "")
        return drawn

    def leaky(wire, data):
        write(wire, data.replace(b"\xe8", b"\xee", spade[0]))  # one more bit in an LED that is lit

    monkeypatch.setattr(TaggedDecks, "identify", noting)
    monkeypatch.setattr(MemoryWire, "write", leaky)
    assert "seed 1: strip" in compare([1], lamps="ws2812")["leaks"]


def test_so_do_hands_that_are_dealt_past_a_camera(sample):
    seeds = sample([10, 13], 1)  # one for each layout
    result = compare(seeds, ["camera"])
    assert (result["leaks"], result["read_otherwise"]) == ([], [])
    assert result["hole_cards_differed"] == len(seeds)


@pytest.mark.long
def test_a_hidden_face_in_the_camera_s_log_is_noticed(monkeypatch):
    identify = PlainDecks.identify

    def leaky(decks, draw):
        logging.getLogger("another").debug("%s", draw.identity)
        return identify(decks, draw)

    monkeypatch.setattr(PlainDecks, "identify", leaky)
    assert "seed 4: log" in compare([4], ["camera"])["leaks"]


@pytest.mark.long
def test_a_camera_that_cannot_read_some_faces_is_noticed(monkeypatch):
    look = Camera.look
    monkeypatch.setattr(Camera, "look", lambda self: [f for f in look(self) if "s" not in f])
    assert 4 in compare([4], ["camera"])["read_otherwise"]


@pytest.mark.long
def test_one_bit_in_the_log_is_noticed(monkeypatch):
    identify = TaggedDecks.identify

    def leaky(decks, draw):
        drawn = identify(decks, draw)
        logging.getLogger("another").debug("%s", "s" in (drawn.face or ""))
        return drawn

    monkeypatch.setattr(TaggedDecks, "identify", leaky)
    assert "seed 1: log" in compare([1])["leaks"]


def test_a_count_of_hidden_aces_on_the_page_is_noticed(monkeypatch):
    public_view = composer.public_view

    def leaky(table, clocks):
        reads = table.reads.values() if table.deal else ()
        return replace(public_view(table, clocks), stub=sum(read in ACES for read in reads))

    monkeypatch.setattr(composer, "public_view", leaky)
    assert "seed 1: page" in compare([1])["leaks"]


def test_a_players_screen_that_is_made_from_the_dealers_is_noticed(monkeypatch):
    own = Controller.players_view.fget

    def leaky(controller):
        faces = [card.face for seat in controller.view.seats for card in seat.cards]
        return own(controller)._replace(table=str(faces))

    monkeypatch.setattr(Controller, "players_view", property(leaky))
    assert "seed 2: players" in compare([2])["leaks"]


def test_a_guess_that_is_answered_by_where_its_card_lies_is_noticed(monkeypatch):
    table_hand = proof.table_hand

    def leaky(table, seat, face):
        if face in table.reads.values():
            yield from proof.notice(table.deal, "stray")
        yield from table_hand(table, seat, face)

    monkeypatch.setattr(proof, "table_hand", leaky)
    assert any(compare([seed])["leaks"] for seed in (0, 11, 26))


@pytest.mark.long
def test_a_mucked_card_in_the_export_is_noticed(monkeypatch):
    history, identify, drawn = export.history, TaggedDecks.identify, []

    def noting(decks, draw):
        drawn.append(identify(decks, draw))
        return drawn[-1]

    def leaky(record):
        faces = [each.face for each in drawn]
        drawn.clear()
        return history(record) | {"_note": str(faces)}

    monkeypatch.setattr(TaggedDecks, "identify", noting)
    monkeypatch.setattr(export, "history", leaky)
    assert "seed 1: export" in compare([1])["leaks"]
