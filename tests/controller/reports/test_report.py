import csv
import json
from datetime import datetime

import pytest

from controller.journal.store import Journal
from controller.table import facts
from controller.table.records import Books, Closing
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import HOLE_CARDS, TERMS, checkpoint, pay, play

NASTY = '=1+1,"<img src=x>[/b]\x1b[2J\nЁж'


@pytest.fixture
def head(data):
    """Ann deals three hands at two minutes each. After a night, another deals one in three."""
    clock = [datetime(2030, 5, 1, 20).timestamp()]
    with Journal(data, sync=False, now=lambda: clock[0]) as journal:

        def deal(number, seconds, **changes):
            clock[0] += seconds
            play(journal, number, **changes)

        journal.append(facts.TableStarted("1.0", "", TERMS, ""), facts.DealerChanged("Ann"))
        deal(1, 120, misread=("Qs",))
        journal.append(facts.Incident("mistake", "Burn missed", 2, "Ann"))
        deal(2, 120, void="misdeal", rake=0)
        deal(3, 120, rake=9_900)
        journal.append(
            facts.HandReopened(3), facts.Incident("floor", "Payout undone", 3, "Ann", "Flo", NASTY)
        )
        pay(journal, 3, misread=("Qs", "2c"))
        journal.append(facts.Cash("time_charge", 2, 1, "Bo", 650, "Ann"))
        books = Books(0, 20_000, -100, 5_000, 100, 650, 3)
        journal.append(facts.ShiftClosed(Closing(books, 14_100, "Flo")), checkpoint(3))
        closed = journal.head()
        clock[0] += 86_400
        journal.append(facts.Noted("wrong_pin", "Flo"))
        deal(4, 180, dealer=NASTY)
        journal.append(facts.CardDrawn(1, "Ah"))
        yield closed


def rows(data, *flags):
    found = {}
    for line in doorcard("journal", "report", "--json", "--data", data, *flags).out.splitlines():
        row = json.loads(line)
        found.setdefault(row.pop("section"), []).append(row)
    return found


def test_the_figures(head, data):
    found = rows(data)
    assert [(row["hands"], row["hands_an_hour"], row["rake"]) for row in found["summary"]] == [
        (4, 26.7, 1.5)
    ]
    other, ann = found["dealers"]
    assert (other["dealer"], other["hands_an_hour"]) == (NASTY, 20)
    assert list(ann.values()) == ["Ann", 3, 30, 1, 0, 6.5, 1, 0, 0, 1, "USD"]
    assert found["voids"] == [{"cause": "misdeal", "hands": 1, "words": "Misdeal"}]
    assert found["misreads"][0] == {"deck": "red", "card": "Qs", "misread": 2, "shown": 4}
    assert [tuple(row.values()) for row in found["pace"]] == [
        ("2030-05-01 20:00", 3),
        ("2030-05-02 20:00", 1),
    ]
    (shift,) = found["shifts"]
    assert (shift["on_the_table"], shift["difference"], shift["head"]) == (141, -0.5, head)
    assert found["rulings"][0]["reason"] == NASTY
    events = [row["what"] for row in found["events"]]
    assert events == ["started", "sign_in", "reopened", "wrong_pin"]


def test_a_span_of_days(head, data):
    assert rows(data, "--until", "2030-05-01")["summary"][0]["hands"] == 3
    assert rows(data, "--since", "2030-05-02")["summary"][0]["hands_an_hour"] == 20
    assert rows(data, "--since", "2031-01-01").keys() == {"summary"}


def test_typed_text_stays_text_and_no_form_has_a_hidden_card(head, data, tmp_path):
    sheet, page = tmp_path / "r.csv", tmp_path / "r.HTML"
    assert doorcard("journal", "report", "--data", data, "--csv", sheet, "--html", page).status == 0
    terminal = doorcard("journal", "report", "--data", data).out
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=1+1,\"<img src=x>[/b] [2J Ёж" in cells
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-1", "-0.50"}
    assert "&lt;img src=x&gt;" in page.read_text()
    assert "<img" not in page.read_text()
    assert "\x1b" not in terminal
    for text in (terminal, sheet.read_text(), page.read_text(), json.dumps(rows(data))):
        assert head in text
        assert not any(card in text for card in HOLE_CARDS)


def test_an_empty_journal_has_a_report(journal, data, tmp_path):
    journal.resume()
    assert "Dealers: none" in doorcard("journal", "report", "--data", data).out
    doorcard("journal", "report", "--data", data, "--html", tmp_path / "r.html")
    assert "No hands yet" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("flags", [("report", "--csv"), ("report", "--html"), ("export", "--out")])
def test_no_slip_writes_over_the_journal(head, data, flags):
    assert doorcard("journal", *flags, data / "journal.db", "--data", data).status == 2
    assert doorcard("journal", "verify", "--data", data).status == 0
