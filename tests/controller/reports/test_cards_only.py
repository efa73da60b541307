"""What was not kept is never 0, at the table or in its room, and new facts are in the timeline."""

import csv
import json
from datetime import time

import pytest

from controller.reports.sheets import spelt
from controller.room import admin
from controller.room.database import opened
from controller.room.office import day, search, tiles
from controller.room.office.hand import hand as read_hand
from controller.room.status import status_of
from tests.controller.reports.test_stakes import journal
from tests.controller.room.office.offices import beat
from tests.controller.room.rooms import AS_SCHEMA_2, own_report, printed
from tests.scenarios import dealing
from tests.scenarios.test_cards_only import BETS, CARDS, LEVELS, betting_on

RAKED = BETS | {"rake": {"percent": 10, "cap": 4, "chip": 0.5}}

pytestmark = pytest.mark.table(games=[CARDS, RAKED])


def split_pot(table):
    betting_on(table, 7)
    table.play("3 shows, 1 shows, 2 shows")
    table.press("pay")


def then_with_bets(table):
    table.press("choose_game", game="Bets")
    table.press("announce")
    for _ in dealing.HANDS:
        table.press("counted", amount=100)
    table.start(dealing.HANDS)
    dealing.finish(table)
    table.press("close")


def column(report, section, name):
    return [row[name] for row in report if row["section"] == section]


def test_status_hands_recall_and_export(table, tmp_path):
    betting_on(table, 4)
    status = journal(table, "status")
    assert "the pot is not kept" in status and "Seat 1:  not kept" in status and "$0" not in status
    [view] = printed("journal", "status", "--data", table.data)
    seats = [seat[name] for seat in view["seats"] for name in ("stack", "bet", "wins")]
    assert {view["pot"], view["rake"], view["drop"], *seats} == {None}
    for _ in range(3):
        table.deal()
    table.play("3 shows, 1 shows, 2 shows")
    table.press("pay")

    assert journal(table, "hands").endswith("pot not kept  seat 1 wins, seat 2 wins\n")
    [hand] = printed("journal", "hands", "--data", table.data)
    assert (hand["pot"], hand["rake"], hand["drop"], hand["cards_only"]) == (None, None, None, True)
    assert [(each["seat"], each["amount"]) for each in hand["winners"]] == [(1, None), (2, None)]
    recall = journal(table, "recall", 1)
    assert "Pot, not kept" in recall and "best first: seats 1, 3, 2" in recall
    assert "Seat 2 wins (Low;" in recall and "$0" not in recall
    steps = printed("journal", "recall", 1, "--data", table.data)
    seats = {(s["state"], s["stack"], s["wins"]) for step in steps for s in step["seats"]}
    assert seats == {("live", None, None)}
    table.press("recall")
    table.press("result")
    assert table.screen.payout == [("Pot", 1, "High", None), ("Pot", 2, "Low", None)]
    assert table.screen.stacks == {1: None, 2: None, 3: None}

    out = tmp_path / "shift.phhs"
    assert "1 as a comment, since it was played with cards only" in journal(
        table, "export", "--out", out
    )
    assert "stacks = " not in out.read_text()


def test_the_report_in_every_format(table, tmp_path):
    split_pot(table)
    table.press("close")
    report = own_report(table.data)
    for section in "summary", "dealers", "games", "shifts":
        assert (column(report, section, "hands"), column(report, section, "rake")) == ([1], [None])
    assert column(report, "shifts", "difference") == [None]
    sheet, page = tmp_path / "day.csv", tmp_path / "day.html"
    journal(table, "report", "--csv", sheet, "--html", page)
    rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert next(row for row in rows if row[:1] == ["shifts"])[4:14] == ["not kept"] * 10
    for text in page.read_text(), journal(table, "report"):
        assert "not kept" in text and "$0" not in text
    assert ' off"' not in page.read_text()


def test_a_room_upgrades_and_sums_what_was_kept(table, room):
    split_pot(table)
    beat(room, "One", status_of(table.screen.view))
    then_with_bets(table)
    room.sync(table.data)
    room.sql(AS_SCHEMA_2)
    admin.init(room.owner)

    report = own_report(table.data)
    [rake] = column(report, "summary", "rake")
    assert rake > 0 and column(report, "games", "rake") == [None, rake]
    assert column(report, "shifts", "opening") == [None, 300]
    assert room.report() == report and room.verify()["ok"]
    hands = "SELECT cards_only, pot IS NULL, rake FROM hands ORDER BY hand"
    assert room.sql(hands) == [(True, True, None), (False, False, rake)]
    shifts = "SELECT cards_only, hands, opening, difference FROM shifts ORDER BY entry"
    assert room.sql(shifts) == [(True, 1, None, None), (False, 1, 300, 0)]
    with opened(room.office) as db:
        assert tiles.room(db)["tables"][0]["play"]["progress"] == "Cards only"
        [found] = search.Finder(db, "One").by_number(1)["hands"]
        assert (found["pot"], found["outcome"]) == ("not kept", "Seat 1, Seat 2")
        assert "$0" not in json.dumps(read_hand(db, found["journal"], 1), default=vars)
        [(ended,)] = room.sql("SELECT ended FROM hands WHERE hand = 1")
        games = day.day(db, ended.astimezone().date(), time(0)).sections["games"].rows
    assert [spelt(cell) for cell in games[0][4:]] == [
        "1", "not kept", "not kept", "fixed", "not kept", "not kept",
    ]  # fmt: skip
    assert [row["rake"] for row in report if row["section"] == "drop_box"] == [None, rake]


@pytest.mark.table(games=[CARDS | {"levels": LEVELS}], seat_readers=True)
def test_the_timeline_has_sightings_pauses_faults_and_who_went_out(table):
    betting_on(table, 4)
    table.place("8s", "muck")
    _, astray = table.draw(2)
    table.place(astray, 2)
    table.wait(4)
    table.draw()
    table.inject("seat-unplugged", seat=2)
    table.until(lambda screen: screen.faults)
    table.press("fold_2")
    table.press("set_aside")
    table.press("pay")
    table.press("bust", seat=3)
    timeline = journal(table, "recall", 1).partition("Timeline")[2]
    for line in (
        "is seen by the seat's reader",
        "The muck's reader sees seat 3's cards",
        "Seat 1's upcard is at seat 2",
        "The deal paused in mid-street",
        "Seat 2's reader: out of order",
        "Seat 1 wins",
        "Seat 3 is out of the tournament",
    ):
        assert line in timeline


def test_a_counted_stack_is_in_the_timeline_of_its_first_hand(table):
    split_pot(table)
    then_with_bets(table)
    assert "Seat 3's stack is counted: $100" in journal(table, "recall", 2)
    assert "is counted" not in journal(table, "recall", 1)
