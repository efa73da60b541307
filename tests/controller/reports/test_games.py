"""The games, the drop and a tournament's places, in all that reads the journal."""

import json
import tomllib

import pytest

from tests.controller.journal.commands import doorcard
from tests.scenarios.dealing import finish, up_to
from tests.scenarios.test_house_money import RAKE, STAKES
from tests.scenarios.test_tournament import SUNDAY, enter, knock_out

MIXED = {"name": "=Mixed <b>", "rotation": ["stud_hi_lo", "razz", "stud_high"], "hands": 1}

pytestmark = pytest.mark.table(games=[MIXED, SUNDAY], stakes=STAKES, rake=RAKE, drop={"amount": 1})


@pytest.fixture
def journal(table):
    """One hand of each game, with a pot of $30, and then a tournament of one hand."""
    table.seat({1: 100, 2: 100, 3: 100})
    for _ in range(3):
        up_to(table, 3, stacks={})
        finish(table)
        table.press("announce")
    for seat, stack in table.screen.stacks.items():
        table.press("cash_out", seat=seat, amount=stack)
    table.press("choose_game", game="Sunday")
    table.press("announce")
    table.press("sign_out")
    enter(table, seat2=200, seat3=100)
    knock_out(table)
    table.press("close")
    data = table._station._rig.data

    def run(*arguments):
        ran = doorcard("journal", *arguments, "--data", data)
        assert ran.status == 0, ran.err
        return ran.out

    return run


def test_the_report(journal, tmp_path):
    rows = [json.loads(line) for line in journal("report", "--json").splitlines()]

    def section(key, *columns):
        return [tuple(row[c] for c in columns) for row in rows if row["section"] == key]

    assert section("summary", "hands", "rake", "drop", "currency") == [(4, 9, 3, "USD")]
    assert section("games", "game", "hands", "rake", "drop", "currency") == [
        *[(game, 1, 3, 1, "USD") for game in MIXED["rotation"]],
        ("stud_high", 1, 0, 0, ""),
    ]
    assert section("places", "tournament", "place", "player") == [
        ("Sunday", place, f"Player {place}") for place in (1, 2, 3)
    ]
    assert section("shifts", "buy_ins", "rake", "drop", "difference", "currency") == [
        (300, 9, 3, 0, "USD"),
        (3000, 0, 0, 0, ""),
    ]
    journal("report", "--html", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    assert "=Mixed &lt;b&gt;" in (tmp_path / "r.html").read_text()
    assert '"\'=Mixed <b>"' in (tmp_path / "r.csv").read_text()


def test_the_export_replays_with_its_small_change(journal, tmp_path):
    journal("export", "--out", tmp_path / "all.phhs")
    hands = list(tomllib.loads((tmp_path / "all.phhs").read_text()).values())
    assert [hand["variant"] for hand in hands] == ["F7S/8", "FR", "F7S", "F7S"]
    assert hands[1]["starting_stacks"] == [106, 100, 90]
    assert (hands[1]["_rake"], hands[1]["_drop"]) == (3, 1)
    assert hands[1]["_house"] == {"chip": 5, "rake_chip": 1}
    assert (hands[3]["level"], "currency" in hands[3]) == (1, False)
    assert doorcard("check", tmp_path / "all.phhs").status == 0


def test_recall_the_list_of_hands_and_a_public_copy(journal, tmp_path):
    told = journal("recall", 2)
    assert told.startswith("Hand 2, $10/$20 Razz, dealt by Dealer 1\n=Mixed <b>\n")
    assert "Seat 2 takes $26 (Whole pot; 7-4 low; With $1 in small change)" in told
    assert "Rake, $3\n  Drop, $1" in told
    assert journal("recall", 4).startswith("Hand 4, 100/200 Stud High")
    hands = [json.loads(line) for line in journal("hands", "--json").splitlines()]
    assert [(hand["game"], hand["drop"]) for hand in hands[1::2]] == [("razz", 1), ("stud_high", 0)]
    assert json.loads(journal("status", "--json"))["level"]["running"] is False
    journal("backup", "--public", "--out", tmp_path / "public")
    assert doorcard("journal", "verify", "--data", tmp_path / "public").status == 0
