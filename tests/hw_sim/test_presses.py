"""The count of taps, on hands that are small enough to count by hand."""

import pytest

from firmware_bridge.errors import BadInput
from hw_sim.benchmarks.presses import CardsOnly, Skipping, count_taps, measures
from hw_sim.replay import Replay
from hw_sim.seat_readers import EVERY_SPOT

HAND = """
variant = "F7S/8"
antes = [1, 1, 1, 1, 1]
bring_in = 2
small_bet = 4
big_bet = 8
starting_stacks = [100, 100, 100, 100, 100]
actions = [
  "d dh p1 ????2c", "d dh p2 ????7h", "d dh p3 ????As", "d dh p4 ????9d", "d dh p5 ????Td",
  "p1 pb", "p2 f", "p3 cbr 4", "p4 cc", "p5 f", "p1 cc",
  "d dh p1 3d", "d dh p3 Kh", "d dh p4 5s", "p3 cc", "p4 cc", "p1 cc",
  "d dh p1 Jd", "d dh p3 Qh", "d dh p4 6s", "p3 cc", "p4 cbr 8", "p1 f", "p3 f",
]
finishing_stacks = [95, 99, 95, 112, 99]
"""


def test_each_run_of_checks_or_folds_costs_no_tap(tmp_path):
    (file := tmp_path / "hand.phh").write_text(HAND)
    taps = "start bet_3 call call_1 checked_round bet_4 rest_fold pay"
    assert count_taps([file], Skipping) == (1, dict.fromkeys(taps.split(), 1) | {"key_card": 3})
    assert count_taps([file], Replay)[1].total() == 5 + 13


def test_readers_and_cards_only_leave_the_folds_and_the_proofs_or_neither(tmp_path):
    (file := tmp_path / "hand.phh").write_text(HAND)
    folds = dict.fromkeys(["fold_1", "fold_2", "fold_3", "fold_5"], 1)
    assert count_taps([file], CardsOnly)[1] == {"start": 1, "key_card": 3, "pay": 1} | folds
    assert count_taps([file], CardsOnly, EVERY_SPOT)[1] == {"start": 1, "key_card": 1, "pay": 1}


def test_a_hand_that_pays_other_stacks_is_not_counted(tmp_path):
    (tmp_path / "hand.PHH").write_text(HAND.replace("112, 99", "111, 100"))
    with pytest.raises(BadInput, match="but the record has"):
        list(measures(1, [str(tmp_path)]))


def test_a_folder_without_hands_is_refused(tmp_path):
    with pytest.raises(BadInput, match="holds no"):
        list(measures(1, [str(tmp_path)]))
