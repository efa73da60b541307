"""The seat readers' drivers and sightings, against chips that are simulated at the wire."""

from random import Random

import pytest

from firmware_bridge.readers.cr95hf_codec import inventory
from firmware_bridge.readers.pn532_codec import LIST_TWO, every_card
from firmware_bridge.signals import MUCK, Health, Sighting
from firmware_bridge.spots import BEAT
from hw_sim.devices import spots
from hw_sim.devices.cr95hf import SimCr95hf
from hw_sim.devices.wire import MemoryLine
from hw_sim.hardware import SimHardware
from hw_sim.seat_readers import EVERY_SPOT, SIGHTING
from hw_sim.slips import PHONE

KINDS = "pn532", "cr95hf", "acr122u"


class Table:
    def __init__(self, kind="pn532", seed=0):
        self.signals = []
        self.sim = SimHardware(kind, self.signals.append, spots=EVERY_SPOT)
        self.cards, self.spots = self.sim.cards("blue"), self.sim.spots
        Random(seed).shuffle(self.cards)
        self.after(2)

    def after(self, seconds=SIGHTING):
        """What is sighted in this time, as each card's spots."""
        self.signals.clear()
        self.sim.run(seconds + 0.001)
        by_tag = {card.tag: card for card in self.cards}
        return {by_tag[s.identity]: set(s.spots) for s in self.signals if isinstance(s, Sighting)}


@pytest.mark.parametrize("kind", KINDS)
def test_each_new_card_is_found_among_six_others_and_a_phone(kind, monkeypatch):
    monkeypatch.setattr(spots, "STACK", 8)
    table = Table(kind)
    table.spots.lay(PHONE, 3)
    for card in table.cards[:7]:
        table.spots.lay(card, 3)
        assert table.after(1) == {card: {3}}


@pytest.mark.parametrize("kind", KINDS)
def test_when_a_sighting_comes_does_not_depend_on_the_ids_beside_it(kind):
    times = set()
    for seed in range(8):
        table = Table(kind, seed)
        for card in table.cards[:4]:
            table.spots.lay(card, 1)
            assert table.after() == {card: {1}}
        times.add(table.signals[-1].at)
    assert len(times) == 1


@pytest.mark.parametrize("phase", range(5))
def test_a_card_that_slides_past_is_not_sighted(phase):
    table = Table()
    table.after(phase * BEAT / 5)
    table.spots.slide(table.cards[0], 2, seconds=0.19)
    assert table.after(1) == {}


def test_a_tag_is_reported_again_only_where_it_is_new():
    table = Table()
    card, cover = table.cards[:2]
    table.spots.lay(card, 1, also_heard_at=[2])
    assert table.after() == {card: {1, 2}}
    table.spots.lay(cover, 1, hides=True)
    assert table.after(1) == {}
    table.spots.lay(card, 1)
    assert table.after(1) == {}
    table.spots.lay(card, MUCK)
    assert table.after() == {card: {MUCK}}
    table.spots.take(card)
    table.after(6)
    table.spots.lay(card, MUCK)
    assert table.after() == {card: {MUCK}}


@pytest.mark.parametrize("kind", KINDS)
def test_a_dead_reader_is_named_holds_up_no_other_and_is_repaired(kind):
    table = Table(kind)
    one, other = table.cards[:2]
    table.sim.inject("seat-reader-dead", seat="muck")
    table.after(2)
    assert Health("muck", "mute") in table.signals
    table.spots.lay(one, MUCK)
    table.spots.lay(other, 8)
    assert table.after() == {other: {8}}
    table.sim.mend()
    assert table.after(6) == {one: {MUCK}}
    assert Health("muck", None) in table.signals


def test_a_reader_that_is_missing_is_looked_for_only_once_a_second(monkeypatch):
    table, tries, open_line = Table(), [], MemoryLine.open
    table.sim.inject("seat-unplugged", seat=2)
    monkeypatch.setattr(MemoryLine, "open", lambda *line: (tries.append(1), open_line(*line)))
    table.after(10)
    assert Health("seat_2", "missing") in table.signals
    assert 5 <= len(tries) <= 10


def test_a_pn532_stops_listing_when_tags_that_do_not_halt_come_again():
    def listing(*tags):
        targets = (f"{n:02x} 0044 00 07 {tag}" for n, tag in enumerate(tags, 1))
        return bytes.fromhex(f"{len(tags):02x} {' '.join(targets)}")

    a, b, c = (f"04{digit * 12}" for digit in "abc")
    asked = []
    tags = every_card(listing(a, b), lambda command: asked.append(command) or listing(a, c))
    assert (tags, asked.count(LIST_TWO)) == ([a, b, c], 2)


@pytest.mark.parametrize("error", ["crc", "framing"])
def test_a_cr95hf_parts_tags_whose_clash_it_reports_as_a_damaged_answer(monkeypatch, error):
    transmit = SimCr95hf._transmit

    def without_the_collision_flag(chip, request, now):
        reply, end = transmit(chip, request, now)
        if reply.endswith(b"\x03"):
            reply = reply[:-1] + b"\x02" if error == "crc" else b"\x8a\x00"
        return reply, end

    monkeypatch.setattr(SimCr95hf, "_transmit", without_the_collision_flag)
    table = Table("cr95hf")
    for card in table.cards[:3]:
        table.spots.lay(card, 1)
        assert table.after(1) == {card: {1}}


def test_an_inventory_s_mask_is_the_lowest_bits_in_whole_bytes_with_the_low_byte_first():
    assert inventory(11, 0b101_1100_1111) == bytes.fromhex("04 05 26 01 0b cf 05")
