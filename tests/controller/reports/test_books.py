"""Transactions and the drop box: the same at the table, in the room's report and in its view."""

import csv
import json
from collections import Counter
from datetime import datetime
from urllib.request import urlopen

import pytest

from controller.room.office.server import Office
from tests.controller.journal.commands import doorcard
from tests.controller.reports.test_stakes import journal
from tests.controller.room.office.offices import get
from tests.controller.room.rooms import own_report, printed
from tests.scenarios import dealing

NAME = '=SUM(A1),"<b>"'

pytestmark = pytest.mark.table(drop={"amount": 1}, time_charge={"amount": 3, "minutes": 30})


def rows(report, section, *names):
    return [tuple(row[name] for name in names) for row in report if row["section"] == section]


def two_shifts(table):
    """Two dealers in a shift that closes, and one in the next."""
    table.set_clock(datetime(2030, 3, 14, 12))
    table.seat({1: 100, 2: 100, 3: 100})
    table.start(dealing.HANDS)
    table.press("top_up", seat=1, amount=25)
    dealing.finish(table)
    table.press("sit", seat=8, amount=40, name=NAME)
    table.press("top_up", seat=8, amount=40)
    table.press("undo")
    table.press("undo")
    table.press("sit", seat=8, amount=40, name=NAME)
    table.press("cash_out", seat=8, amount=38)
    table.press("sign_out")
    table.press("sign_in", who="Dealer 2", language="en")
    table.wait(1801)
    table.press("time_taken")
    table.start(dealing.HANDS)
    dealing.finish(table)
    table.press("close")
    table.press("sign_in", language="en")
    table.wait(2)
    table.start(dealing.HANDS)
    dealing.finish(table)


def test_an_accountant_gets_the_same_books_everywhere(table, room, tmp_path):
    two_shifts(table)
    report = own_report(table.data)
    entered = rows(report, "transactions", "kind", "seat", "player", "dealer", "amount", "currency")
    assert [(kind, amount) for kind, _, player, _, amount, _ in entered if player == NAME] == [
        ("buy_in", 40), ("top_up", 40), ("top_up", -40), ("buy_in", -40),
        ("buy_in", 40), ("correction", -2), ("cash_out", 38),
    ]  # fmt: skip
    sums = Counter()
    for kind, *_, amount, _ in entered:
        sums[kind] += amount
    [shift] = [row for row in report if row["section"] == "shifts"]
    assert (sums["top_up"], sums["time_charge"]) == (25, 9)
    assert rows(report, "shifts", "buy_ins", "cash_outs", "corrections", "time_charges") == [
        (sums["buy_in"] + 25, 38, -2, 9)
    ]

    box = rows(report, "drop_box", "shift_closed", "dealer", "hands", "time_charges")
    closed = shift["closed"]
    assert box == [(closed, "Dealer 1", 1, 0), (closed, "Dealer 2", 1, 9), (None, "Dealer 1", 1, 0)]
    assert sum(drop for (drop,) in rows(report, "drop_box", "drop")[:2]) == shift["drop"] > 0
    assert rows(report, "games", "time_charges") == [(9,)]
    assert sum(charges for (charges,) in rows(report, "takings", "time_charges")) == 9
    assert "Seat 1 tops up with $25" in journal(table, "recall", 1)

    room.sync(table.data)
    assert room.report() == report and room.verify()["ok"]
    query = """SELECT kind, seat, player, dealer, amount, currency FROM transactions
        ORDER BY entry, nth"""
    assert room.sql(query, url=room.office) == entered
    named = printed("room", "report", "--database", room.office)
    assert set(rows(named, "transactions", "table")) == {("One",)}

    span, file = ("--since", "2030-03-14 06:00", "--until", "06:00"), tmp_path / "day.csv"
    assert doorcard("room", "report", "--database", room.office, *span, "--csv", file).status == 0
    with Office(room.office, 0) as office, urlopen(f"{office.url}day.csv?date=2030-03-14") as got:
        assert got.read() == file.read_bytes()
        after = json.dumps(get(office, "hand", journal=1, hand=1)["afterwards"])
        figures = get(office, "day", date="2030-03-14")["figures"]
    assert "Seat 8 tops up with $40" in after and "no longer stands" in after
    assert '<b>"' not in figures and figures.count("&lt;b&gt;") == 7
    lines = csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
    assert {line[5] for line in lines if line[:1] == ["transactions"] and line[4] == "8"} == {
        f"'{NAME}"
    }
