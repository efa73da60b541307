"""Spread limit, ante chips and an excused seat in the report, and exports as PokerKit pays them."""

import json
import tomllib

import pytest
from pokerkit import HandHistory

from tests.controller.journal.commands import doorcard
from tests.scenarios.dealing import HANDS, betting_on, finish, follow, to_showdown

TWO = {seat: HANDS[seat] for seat in (1, 2)}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # PokerKit's, about unknown cards


def journal(table, *arguments):
    ran = doorcard("journal", *arguments, "--data", table.data)
    assert ran.status == 0, ran.err
    return ran.out


def exported(table, tmp_path):
    """The one hand's fields, and the summary. `check` must agree with what was paid."""
    out = tmp_path / "shift.phhs"
    summary = json.loads(journal(table, "export", "--out", out, "--json"))
    assert (summary["hands"], doorcard("check", out).status) == (1, 0)
    return tomllib.loads(out.read_text())["1"], summary["pokerkit_cannot_pay"]


def pokerkit_stacks(tmp_path):
    with (tmp_path / "shift.phhs").open("rb") as file:
        [hand] = HandHistory.load_all(file)
    *_, state = hand
    return state.stacks


@pytest.mark.table(
    stakes={"chip": 5, "ante_chip": 1, "ante": 2, "min_bet": 5, "max_bet": 25},
    time_charge={"amount": 5, "in_advance": True},
)
def test_spread_limit_and_an_excused_seat(table, tmp_path):
    table.seat({1: 100, 2: 100})
    table.press("excuse", seat=2)
    table.press("time_taken")
    betting_on(table, 3, TWO, {})
    table.play("2 bets 15")
    finish(table, TWO)
    hand, unpaid = exported(table, tmp_path)
    assert (hand["variant"], hand["min_bet"], hand["_max_bet"]) == ("S7S/8", 5, 25)
    assert unpaid == [{"hand": 1, "why": "PHH has no spread limit"}]
    assert "$5-$25 Stud Hi-Lo" in journal(table, "recall", 1)
    rows = [json.loads(line) for line in journal(table, "report", "--json").splitlines()]
    games = [(row["words"], row["limit"]) for row in rows if row["section"] == "games"]
    assert games == [("Stud Hi-Lo", "spread")]
    excused = [(row["by"], row["detail"]) for row in rows if row.get("what") == "time_excused"]
    assert excused == [("Dealer 1", "Seat 2")]


def test_pokerkit_pays_a_hand_that_was_tabled_before_its_last_card(table, tmp_path):
    felt = {1: "Ks Kd Kh 9c 8d Qs Kc", 2: "As Ad 3h Ac 3d Td Jh"}  # the last king wins
    betting_on(table, 3, felt, {1: 100, 2: 5})
    table.press("all_in")
    table.press("call")
    for seat in felt:
        table.press("show_seat", seat=seat)
    follow(table, felt)
    table.press("pay")
    assert exported(table, tmp_path)[1] == []
    assert pokerkit_stacks(tmp_path) == [105, 0]


def test_the_summary_names_a_hand_that_pokerkit_pays_to_nobody(table, tmp_path):
    betting_on(table, 3, TWO, {1: 100, 2: 100})
    to_showdown(table, TWO)
    table.press("muck")
    table.press("pay")
    assert [each["hand"] for each in exported(table, tmp_path)[1]] == [1]
    assert sum(pokerkit_stacks(tmp_path)) < 200
    told = journal(table, "export", "--out", tmp_path / "again.phhs")
    assert "PokerKit cannot pay 1 of them, since a pot went to a hand that was never shown" in told
