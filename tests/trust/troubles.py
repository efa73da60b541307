"""A table on a disk that fills, fails or stalls: `python -m tests.trust.troubles NAME`."""

import os
import sys
from contextlib import suppress
from dataclasses import replace

from controller.journal.audit import verify
from controller.table.facts import CardDrawn, CardKeyed, DeckEnrolled
from firmware_bridge.deck import load_decks
from hw_sim.rig import TERMS, Refused, Rig, press_for
from hw_sim.shift.soak import Soak
from tests.controller.journal.samples import stored
from tests.trust.disk import on_test_disk

UNVERIFIED = replace(TERMS, verify_decks=False)


def journalled(data, kind):
    return [fact for fact in stored(data) if isinstance(fact, kind)]


def begin(rig):
    soak = Soak(rig, 1, "none")
    soak.judge.clean_hand = lambda _: None
    while rig.view.step.kind != "deal":
        soak.step()
    soak.dealer.follow_screen()
    return soak


def stops_and_resumes(disk, state):
    with Rig(terms=UNVERIFIED, data=disk.data, sync=True) as rig:
        soak = begin(rig)
        dealer = soak.dealer
        dealer.deal()
        seats = rig.view.seats
        with disk.being(state):
            dealer.deal_rest()  # a dealer who does not look up
            rig.wait(5)
            assert (rig.view.step.kind, rig.view.keys, rig.view.seats) == ("halted", {}, seats)
            assert True in rig.sim.pins.buzzer_history
        rig.wait(1)
        assert rig.view.step.kind == "key_card"
        faces = [card.face for card in dealer.felt.cards.values()]
        assert [draw.read for draw in journalled(disk.data, CardDrawn)] == faces

        with disk.being(state):
            try:
                rig.key("key_card", card=faces[-1])
            except Refused:
                assert rig.view.step.kind == "halted"
            else:
                raise AssertionError("a press was acknowledged that is not on the disk")
        rig.wait(1)
        assert [keyed.face for keyed in journalled(disk.data, CardKeyed)] == faces[-1:]
        while not soak.judge.settled:
            soak.step()
    assert soak.judge.violations == []
    assert verify(disk.data).hand == 1


def full(disk):
    stops_and_resumes(disk, "full")


def failing(disk):
    stops_and_resumes(disk, "failing")


def stalled(disk):
    """In real time, since what is tested is that the devices' threads go on without the table's."""
    with Rig(terms=UNVERIFIED, data=disk.data, sync=True, realtime=True) as rig:
        rig.key("sign_in", language="en")
        for seat in 1, 2, 3:
            rig.key("sit", seat=seat, amount=10_000)
        rig.load(rig.cards())
        rig.key("start")
        before = rig.view
        with disk.being("stalled"):
            end = rig.clock.now() + 7
            cards = [rig.shoe.pull(0.35) for _ in range(9)]
            rig.clock.sleep(end - rig.clock.now())
            assert (disk.safe / "waiting").exists()
            assert rig.view == before
            assert "busy" in rig.press(press_for(before, "undo", {})).template
        rig.settle()
    read = [draw.read for draw in journalled(disk.data, CardDrawn)]
    assert all(face in (None, card.face) for face, card in zip(read, cards, strict=True))
    assert read.count(None) <= 2  # a busy machine can starve the reader; the card is still counted


def enrolling(disk):
    """The disk fails at the Save, for the journal and the deck alike or for the journal alone."""
    with Rig(terms=UNVERIFIED, data=disk.data, sync=True) as rig:
        rig.key("sign_in", language="en")
        spare = {card.face: card for card in rig.cards("blue")}
        for face, state, files in ("As", "full", ""), ("Ks", "failing", ""), ("Qs", "full", "j"):
            before = load_decks(disk.data / "decks")
            rig.key("replace_card", deck="blue", card=face)
            rig.load([replace(spare[face], tag=f"04aabbccdd{face.encode().hex()}"), spare["2c"]])
            rig.pull()
            os.environ["DISK_DATA"] = str(disk.data / files)  # those whose names begin so
            with disk.being(state), suppress(Refused):
                rig.key("save")
            assert load_decks(disk.data / "decks") == before
            rig.wait(1)
            rig.key("save")
            assert load_decks(disk.data / "decks") != before
        enrolled = journalled(disk.data, DeckEnrolled)
    assert len(enrolled) >= 3
    assert set(enrolled) == {DeckEnrolled("blue", "Floor", "Simulated", replaced_card=True)}


def main(disk):
    disk.plug_in()
    troubles = {trouble.__name__: trouble for trouble in (full, failing, stalled, enrolling)}
    troubles[sys.argv[1]](disk)


if __name__ == "__main__":
    on_test_disk(main)
