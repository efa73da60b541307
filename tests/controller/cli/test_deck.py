import os
import re
import select
from dataclasses import replace

import pytest

from controller.cli.common import enter_pressed
from controller.journal.errors import InUse
from controller.journal.store import Journal
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings
from controller.table.facts import Checkpoint, DeckCardPassed, DeckEnrolled, HandBegan
from controller.table.records import Player, Shift
from firmware_bridge.deck import load_decks
from firmware_bridge.errors import BadInput, DeviceFault
from tests.controller.setup.workbench import Workbench

RANKS = {"10": "T", "jack": "J", "queen": "Q", "king": "K", "ace": "A"}


@pytest.fixture
def bench(request, tmp_path, monkeypatch):
    """With someone who shows each card asked for, after any slip that is planned for it."""
    bench = Workbench(getattr(request, "param", "pn532"), tmp_path, monkeypatch)
    bench.cards = {card.face: card for card in bench.sim.cards("blue")}
    bench.slips = {}
    bench.sim.shoe.gap = 0.4

    def react(line):
        if asked := re.search(r"Show the (\w+) of (\w)", line):
            face = RANKS.get(asked[1], asked[1]) + asked[2]
            if face in bench.slips:
                bench.slips.pop(face)()
            else:
                bench.sim.clock.call_later(0.5, lambda: bench.sim.shoe.wave(bench.cards[face], 0.3))

    def give_up():
        raise KeyboardInterrupt

    bench.on_output(monkeypatch, react)
    bench.sim.clock.call_later(100, give_up)
    return bench


def enrolled(bench):
    return load_decks(bench.data / "decks")


def events(bench):
    with Journal(bench.data) as journal:
        return journal.resume()


@pytest.mark.parametrize("bench", ["pn532", "cr95hf", "acr122u"], indirect=True)
def test_a_whole_deck(bench):
    output = bench.run("deck", "enrol", "blue").output
    assert enrolled(bench) == {"blue": bench.sim.decks["blue"]}
    assert events(bench) == [DeckEnrolled("blue")]
    assert "[52/52] Show the ace of spades." in output
    assert "already" not in output
    assert not any(card.tag in output for card in bench.cards.values())


def test_slips_are_refused_or_undone(bench):
    shoe, cards, red = bench.sim.shoe, bench.cards, bench.sim.cards("red")
    bench.sim.decks["red"].save(bench.data / "decks")

    def two_at_once():
        shoe.load([cards["9c"], cards["Tc"]])
        shoe.pull_seconds = 0.5
        shoe.pull_two()

    bench.slips = {
        "2c": lambda: shoe.wave(cards["Ks"], 1),  # left lying at the reader
        "5c": lambda: shoe.wave(cards["3c"], 0.3),
        "7c": lambda: shoe.wave(red[0], 0.3),
        "9c": two_at_once,
        "2d": lambda: shoe.wave(cards["Ah"], 0.3),
        "3d": lambda: bench.press("undo"),
    }
    output = bench.run("deck", "enrol").output
    assert enrolled(bench)["deck-1"].faces == bench.sim.decks["blue"].faces
    for complaint in "Take every card away", "in this deck", "in the deck red", "more than one":
        assert output.count(complaint) == 1


def test_a_reader_that_hangs_half_way_loses_nothing(bench):
    bench.sim.clock.call_later(10, lambda: bench.sim.device.faults.add("reader-mute"))
    assert "does not answer" in bench.run("deck", "enrol", "blue").output
    assert enrolled(bench) == {"blue": bench.sim.decks["blue"]}


@pytest.mark.parametrize("card", ["Th", "10H", "10♥"])
def test_replacing_one_card(bench, card):
    bench.sim.decks["blue"].save(bench.data / "decks")
    bench.cards["Th"] = replace(bench.cards["Th"], tag="04aabbccddeeff")
    bench.run("deck", "enrol", "--replace", card)
    assert enrolled(bench)["blue"].faces == {card.tag: face for face, card in bench.cards.items()}
    assert events(bench) == [DeckEnrolled("blue", replaced_card=True)]


def test_stopping_half_way_keeps_the_old_deck(bench):
    old = replace(bench.sim.decks["red"], name="blue")
    old.save(bench.data / "decks")
    assert bench.run("deck", "enrol", "Blue", typed="n\n").exit_code
    bench.slips["2h"] = lambda: None
    assert "[27/52]" in bench.run("deck", "enrol", "Blue", typed="y\n").output
    assert enrolled(bench) == {"blue": old}
    assert events(bench) == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["../x"], "A deck's name"),
        (["--replace", "Th"], "Name the deck. Enrolled: blue, red"),
        (["green", "--replace", "Th"], "no deck named green"),
        (["blue", "--replace", "joker"], "rank and suit"),
    ],
)
def test_bad_arguments(bench, words, message):
    for deck in bench.sim.decks.values():
        deck.save(bench.data / "decks")
    with pytest.raises(BadInput, match=message):
        bench.run("deck", "enrol", *words)


def test_no_reader(bench):
    bench.sim.inject("unplugged")
    with pytest.raises(DeviceFault, match="unplugged"):
        bench.run("deck", "enrol")


def test_not_while_the_table_runs(bench):
    with Journal(bench.data), pytest.raises(InUse):
        bench.run("deck", "enrol")


def test_not_during_a_hand(bench):
    players = {1: Player(1, "", 5000), 2: Player(2, "", 5000)}
    shift = Shift(
        load_settings(SHIPPED_SETTINGS).terms, players=players, dealer="Ada", decks=("red",)
    )
    with Journal(bench.data) as journal:
        journal.append(Checkpoint(shift), DeckCardPassed("As"))
    assert "Saved" in bench.run("deck", "enrol", "blue").output  # verifying is no hand
    with Journal(bench.data) as journal:
        journal.append(HandBegan(1, 0, shift.terms, "red", {1: 5000, 2: 5000}, {1: 0, 2: 0}))
    with pytest.raises(BadInput, match="A hand is unfinished"):
        bench.run("deck", "enrol")


def test_enter_at_a_terminal_goes_back_once(monkeypatch):
    keyboard, terminal = os.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard, "wb", buffering=0) as keys:
        monkeypatch.setattr("sys.stdin", stdin)
        assert not enter_pressed()
        keys.write(b"\n")
        select.select([stdin], [], [], 5)
        assert [enter_pressed(), enter_pressed()] == [True, False]
