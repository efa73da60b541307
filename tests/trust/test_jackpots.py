"""A sample of `python -m tests.trust.jackpots`, and wrong rules that its judge must catch."""

import pytest

from controller.reports import jackpots as reports
from controller.rules import jackpots as rules
from controller.table import jackpots as table
from controller.table.commands import undo
from controller.table.records import Shift
from tests.hw_sim.planting import plant_in
from tests.trust.jackpots import run

SEED = 1


def test_each_jackpot_goes_once_to_the_right_players():
    found = run([SEED], 30)
    assert found["violations"] == []
    met = "bad_beats_confirmed", "high_hands", "corrected_at_the_showdown", "power_cut"
    assert min(found[name] for name in met) > 0


PLANTS = {
    "the least hand does not qualify": (table._bad_beats, ">=", ">", "missed"),
    "the worst hand loses": (table._bad_beats, "losers, *_", "*_, losers", "bad beat"),
    "the winner has the table's share": (
        rules.share_bad_beat, "(shares.winner, winners)", "(shares.loser, winners)", "wrong shares"
    ),
    "one player fewer will do": (rules.is_open_to, "players >=", "players + 1 >=", "wrong"),
    "periods begin at the wrong time": (rules.period, "at - midnight", "at - 60_000", "time left"),
    "the deck is not verified": (Shift.may_deal, " or deck in self.to_verify", "", "verification"),
    "an undone payout stays booked": (undo.Undo.decide, "=True", "=False", "jackpots paid"),
    "the later of equal hands ranks first": (reports.ranking, "-won", "won", "ranking"),
    "an equal hand leads": (table.rank, "new.since), new]", "new.since), new][::-1]", "wrong rank"),
}  # fmt: skip


@pytest.mark.parametrize("name", PLANTS)
@pytest.mark.long
def test_the_judge_catches_a_wrong_rule(monkeypatch, name):
    *plant, caught = PLANTS[name]
    plant_in(monkeypatch, *plant)
    assert any(caught in " ".join(run([seed])["violations"]) for seed in range(SEED, SEED + 8))
