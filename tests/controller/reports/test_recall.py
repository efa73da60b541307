import json
from dataclasses import replace

import pytest

from controller.journal.backup import backup
from controller.journal.errors import DiskTrouble
from controller.journal.store import Journal
from controller.reports.recall import frames
from controller.rules.moves import Move
from controller.rules.words import English
from controller.settings.staff import Staff
from controller.table.facts import AwardAmended, HandReopened, HiddenOpened, Noted
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import HIDDEN, HOLE_CARDS, STEAL, deal, play, stored

PIN = "2468"


def faces(view):
    return {card.face for seat in view.seats for card in seat.cards} - {None}


def test_a_hand_step_by_step():
    views = frames(STEAL)
    told = [
        (English().spell(v.step.words), v.seats[1].stack, v.seats[4].stack, v.pots[0].amount)
        for v in views
    ]
    assert told == [
        ("Everyone antes", 9_950, 9_950, 100),
        ("Third street", 9_950, 9_950, 100),
        ("Seat 2 brings in $1", 9_850, 9_950, 200),
        ("Seat 5 completes to $4", 9_850, 9_550, 600),
        ("Seat 2 folds", 9_850, 9_550, 600),
        ("Seat 5 takes back $3, uncalled", 9_850, 9_850, 300),
        ("Hand 1, as it was paid", 9_850, 10_100, 250),
    ]
    assert {(view.step.kind, len(view.seats)) for view in views} == {("errand", 8)}
    assert (views[-1].seats[1].state, views[-1].seats[4].wins, views[-1].rake) == (
        "folded",
        250,
        50,
    )
    assert set().union(*map(faces, views)) == {"2c", "Qs"}
    assert faces(frames(STEAL, HIDDEN)[1]) == {"2c", "Qs", *HOLE_CARDS}


def test_a_tabled_hand_turns_up_when_it_was_shown():
    seats = STEAL.seats[0], replace(STEAL.seats[1], cards=("Kh", "Kd", "Qs"))
    shown = replace(STEAL, seats=seats, moves=(*STEAL.moves, Move("show", 3, 5)))
    assert ["Kh" in faces(view) for view in frames(shown)] == [False] * 6 + [True] * 2


@pytest.fixture
def recall(journal, data):
    staff = Staff(data, cost=2, sync=False)
    staff.add("Flo", "floor", PIN)
    staff.add("Ann", "dealer", PIN)
    play(journal, 1)
    play(journal, 2)

    def run(hand, floor="Flo", pin=PIN, reason="A dispute", folder=data):
        flags = "--hidden", "--floor", floor, "--reason", reason, "--data", folder
        ran = doorcard("journal", "recall", hand, *flags, stdin=pin)
        assert all((card in ran.out + ran.err) == (ran.status == 0) for card in HOLE_CARDS)
        return ran

    return run


def test_recall_is_public_unless_asked(recall, data):
    told = doorcard("journal", "recall", 2, "--data", data).out
    assert "Seat 5: [??] [??] Qs" in told
    assert "Seat 5 takes $2.50" in told
    steps = doorcard("journal", "recall", 2, "--data", data, "--json").out
    assert json.loads(steps.splitlines()[-1])["seats"][1]["cards"] == [None, None, "Qs"]
    assert not any(card in told + steps for card in HOLE_CARDS)


def test_hidden_cards_need_the_floor_and_a_reason_and_are_recorded(recall, journal, data):
    assert "dealer's screen" in recall(1).err
    journal.close()
    assert "Only the floor" in recall(1, floor="Ann").err
    assert "reason" in recall(1, reason=" ").err
    assert recall(1, pin="0000").err == "Wrong PIN.\n"
    assert stored(data)[-1] == Noted("wrong_pin", "Flo")
    assert "Seat 5: [Kh] [Kd] Qs" in recall(1).out
    assert stored(data)[-1] == HiddenOpened(1, "Flo", "A dispute")


def test_nothing_is_shown_that_could_not_be_recorded(recall, journal, monkeypatch):
    def append(_, item, *more):
        if isinstance(item, HiddenOpened):
            raise DiskTrouble("The disk is full")

    journal.close()
    monkeypatch.setattr(Journal, "append", append)
    assert recall(1).err == "The disk is full\n"


def test_a_hand_that_could_be_reopened_stays_shut_even_in_a_backup(recall, journal, data, tmp_path):
    backup(data, tmp_path / "copy")
    assert recall(1, folder=tmp_path / "copy").status == 0
    assert "could still reopen" in recall(2, folder=tmp_path / "copy").err
    journal.append(Noted("stopped"))
    journal.close()
    assert recall(2).status == 0


def test_a_hand_amended_during_the_next_shows_its_own_cards_and_not_those(recall, journal):
    deal(journal, 3, faces=("7c", "7d", "7h", "7s"))
    journal.append(AwardAmended(replace(STEAL, number=2, transfers=((5, 2, 100),))))
    assert journal.hand(2).transfers == ((5, 2, 100),)
    assert journal.hidden_cards(2) == HIDDEN


def test_a_reopened_hand_is_in_play(recall, journal, data):
    journal.append(HandReopened(2), Noted("stopped"))
    journal.close()
    assert "no finished hand 2" in recall(2).err
    assert doorcard("journal", "recall", 2, "--data", data).status == 2
