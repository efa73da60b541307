"""A shoe whose `layout` setting is wrong, and one whose setting is only put in doubt."""

from dataclasses import replace

import pytest

from firmware_bridge.shoe.shoe import Shoe
from firmware_bridge.signals import Draw
from hw_sim.rig import TERMS, Rig
from tests.firmware_bridge.dealing import Dealing
from tests.firmware_bridge.readers.rigs import READERS, SHOES
from tests.firmware_bridge.shoe.misset import OTHER, deals


@pytest.mark.parametrize("layout", OTHER)
@pytest.mark.parametrize("kind", SHOES)
def test_a_wrong_setting_gives_no_wrong_read(sample, kind, layout):
    seeds, runs = sample(range(12), 4), 4
    if kind == "camera":  # its frames are costly
        seeds, runs = sample(range(2), 1), len(sample(range(4), 1))
    counts = deals(kind, layout, OTHER[layout], seeds, runs)
    assert counts["wrong"] == 0 < counts["unread"]


@pytest.mark.parametrize("kind", READERS)
def test_the_card_behind_a_dead_first_card_is_not_taken_for_it(kind):
    for moment in range(20):  # of the flicker, at which the beam clears
        table = Dealing(kind, "mouth", dead={0}, setting="pull", seed=moment)
        table.sim.inject("flickering-tag")
        table.sim.run(0.015 * moment)
        table.shoe.pull()
        assert table.told()[0] == "unread"


@pytest.mark.parametrize("layout", OTHER)
@pytest.mark.parametrize("kind", SHOES)
def test_the_screen_names_a_wrong_setting_after_three_cards(kind, layout):
    terms = replace(TERMS, verify_decks=False)
    with Rig(kind, terms, layout=layout, setting=OTHER[layout]) as rig:
        rig.load(rig.sim.cards("blue"))
        for _ in range(3):
            assert rig.view.faults == ()
            rig.wait(0.3)
            rig.pull()
        assert rig.view.faults == (("camera" if kind == "camera" else "reader", "layout"),)


@pytest.mark.parametrize("layout", OTHER)
@pytest.mark.parametrize("kind", READERS)
def test_reads_are_trusted_again_once_the_antenna_is_moved_to_fit(kind, layout):
    table = Dealing(kind, layout, setting=OTHER[layout])
    table.deal(4)
    table.shoe.layout = OTHER[layout]
    table.shoe.load(table.shoe.cards)
    table.sim.run(2)
    table.sim.hardware.reload()
    assert table.troubles("reader") == ["layout"]
    table.signals.clear()
    table.deal(5)
    assert table.told() == ["unread", "unread", 6, 7, 8]
    assert table.troubles("reader") == [None]


@pytest.mark.parametrize("layout", OTHER)
@pytest.mark.parametrize("kind", READERS)
def test_cards_waved_or_left_by_the_antenna_cost_no_read(kind, layout):
    table = Dealing(kind, layout)
    for card, seconds in zip(table.sim.cards("red"), [0.15, 5, 0.15, 2], strict=False):
        table.shoe.wave(card, seconds)
        table.deal(2)
    assert [told for told in table.told() if told != "stray"] == list(range(8))
    assert table.troubles("reader") == []


def pulls(shoe, start, cards, lying=(), period=0.5):
    """Each pull takes 80 ms. A look and a sample come every 10 ms."""
    told = []
    for place, card in enumerate(cards):
        for tick in range(round(period * 100)):
            now = start + place * period + tick / 100
            told += shoe.sample(now, 2 <= tick < 10)
            told += shoe.see(now, now + 0.005, [*lying, card] if 4 <= tick < 10 else lying)
    return [signal.identity for signal in told if isinstance(signal, Draw)]


def test_cards_that_lie_by_the_antenna_cost_reads_only_while_they_lie_there():
    shoe = Shoe("pull", 0)
    assert pulls(shoe, 0, "abcd") == list("abcd")
    assert pulls(shoe, 2, "efghi", lying="xyz") == [None] * 5
    assert not shoe.wrong_layout
    shoe.see(4.5, 4.505, [])
    assert pulls(shoe, 5, "jklm") == list("jklm")


def test_reads_on_trial_keep_their_order_when_the_next_card_comes_first():
    shoe = Shoe("pull", 0)
    assert pulls(shoe, 0, "abcdefgh", period=0.25) == list("abcdefgh")


def test_a_read_on_trial_is_unread_if_the_reader_fails():
    shoe = Shoe("pull", 0)
    assert pulls(shoe, 0, "a", period=0.15) == []
    assert shoe.still_since is None
    assert shoe.miss(0.25) == [Draw(0.1, None, "unread")]
