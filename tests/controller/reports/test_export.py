import tomllib
from dataclasses import replace
from datetime import datetime, time

from controller.reports.export import export
from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table.facts import HandReopened
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import HOLE_CARDS, STEAL, pay, play


def test_a_hand_as_phh(journal, data, tmp_path):
    play(journal, 7)
    out = tmp_path / "shift.phhs"
    assert doorcard("journal", "export", "--data", data, "--out", out).status == 0
    hand = tomllib.loads(out.read_text())["1"]
    assert hand["actions"] == ["d dh p1 ????2c", "d dh p2 ????Qs", "p1 pb", "p2 cbr 4", "p1 f"]
    assert (hand["hand"], hand["seats"], hand["finishing_stacks"]) == (7, [2, 5], [98.5, 101])
    assert (hand["_rake"], hand["_house"]) == (0.5, {"chip": 0.5})
    assert not any(card in out.read_text() for card in HOLE_CARDS)
    assert doorcard("check", out).status == 0


def test_a_hands_time_is_its_start_with_its_zone(journal, data, tmp_path):
    began = datetime.fromisoformat("2030-05-02T01:59:58+02:00")
    play(journal, 1, began=int(began.timestamp() * 1000))
    export(data, tmp_path / "a.phhs")
    hand = tomllib.loads((tmp_path / "a.phhs").read_text())["1"]
    when = [hand[name] for name in ("year", "month", "day", "time", "time_zone")]
    assert when == [2030, 5, 1, time(23, 59, 58), "UTC"]


def test_a_recount_becomes_the_true_starting_stack(journal, data, tmp_path):
    # Seat 5 was thought to have $100, and turns out to be all-in for $3.
    moves = (
        *STEAL.moves[:4],
        Move("recount", 3, 5, -9_650),
        Move("complete", 3, 5, 300, 300, all_in=True),
        Move("fold", 3, 2, 0, 100),
        Move("returned", 3, 5, -200, 100),
    )
    seats = STEAL.seats[0], replace(STEAL.seats[1], closing=450)
    play(journal, 1, moves=moves, seats=seats)
    assert export(data, tmp_path / "a.phhs") == (1, [])
    assert "starting_stacks = [100, 3.50]" in (tmp_path / "a.phhs").read_text()


def test_what_the_rules_cannot_replay_is_kept_as_a_comment(journal, data, tmp_path):
    name = 'Bo\n[9]\n"'
    wrong = replace(STEAL.seats[0], closing=10_100), replace(STEAL.seats[1], closing=9_850)
    play(journal, 1, void=name, moves=(), awards=())
    play(journal, 2, by_the_book=False, seats=(replace(STEAL.seats[0], name=name), STEAL.seats[1]))
    play(journal, 3, seats=wrong, awards=(Award(0, 2, "whole", 250),))
    play(journal, 4, dealer=name)
    out = tmp_path / "a.phhs"
    played, others = export(data, out)
    assert (played, [number for number, _ in others]) == (1, [1, 2, 3])
    (hand,) = tomllib.loads(out.read_text()).values()
    assert hand["_dealer"] == name
    assert "# Hand 2 is not for replay: a ruling changed" in out.read_text()
    assert "# finishing_stacks = [101, 98.50]" in out.read_text()
    assert doorcard("check", out).status == 0


def test_only_the_latest_word_on_a_hand_counts(journal, data, tmp_path):
    play(journal, 1, by_the_book=False)
    journal.append(HandReopened(1))
    pay(journal, 1)
    play(journal, 2)
    journal.append(HandReopened(2))
    assert export(data, tmp_path / "a.phhs") == (1, [])
