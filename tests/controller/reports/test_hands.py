"""Finding a hand by the time on the casino's cameras."""

import json
from dataclasses import replace
from datetime import datetime

import pytest

from controller.journal.store import Journal
from controller.table import facts
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import STEAL, deal, pay

# Each hand lasts 90 seconds. The clocks go back between the third and the fourth.
BEGAN = [
    "2030-10-26T05:59:00+02:00",
    "2030-10-26T23:59:30+02:00",
    "2030-10-27T02:30:10+02:00",
    "2030-10-27T02:30:10+01:00",
    "2030-10-27T06:00:00+01:00",
    "2030-10-27T23:30:00+01:00",
]


@pytest.fixture
def journal_of_a_long_night(data, rome):
    clock = [0.0]
    with Journal(data, sync=False, now=lambda: clock[0]) as journal:
        for number, written in enumerate(BEGAN, 1):
            clock[0] = began = datetime.fromisoformat(written).timestamp()
            deal(journal, number)
            if number == 3:
                second = replace(journal.hand(2), transfers=((5, 2, 100),))
                amend = facts.Incident("floor", "Amend an award", 3, "Ann", "Flo", "Misread")
                journal.append(amend, facts.AwardAmended(second))
                journal.append(facts.Incident("mistake", "Burn missed", 3, "Ann"))
            clock[0] += 90
            pay(journal, number, began=int(began * 1000))


pytestmark = pytest.mark.usefixtures("journal_of_a_long_night")


def printed(data, *words):
    ran = doorcard("journal", *words, "--json", "--data", data)
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def test_one_line_a_hand(data):
    hands = printed(data, "hands")
    assert [hand["began"] for hand in hands] == BEGAN
    assert hands[1] == {
        "hand": 2,
        "table": STEAL.table,
        "began": "2030-10-26T23:59:30+02:00",
        "ended": "2030-10-27T00:01:00+02:00",
        "dealer": STEAL.dealer,
        "pot": 3,
        "rake": 0.5,
        "drop": 0,
        "cards_only": False,
        "game": "stud_hi_lo",
        "currency": "USD",
        "winners": [
            {"seat": 2, "name": "Bo", "amount": 1},
            {"seat": 5, "name": "Cy", "amount": 1.5},
        ],
        "void": None,
        "rulings": ["Amend an award"],
        "mistakes": [],
    }
    assert (hands[2]["rulings"], hands[2]["mistakes"]) == ([], ["Burn missed"])
    assert doorcard("journal", "hands", "--data", data).out.splitlines()[1] == (
        "     2  2030-10-26 23:59:30 to 00:01:00  Ann  Stud Hi-Lo  pot $3"
        "  seat 2 (Bo) $1, seat 5 (Cy) $1.50  Floor: Amend an award"
    )


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        (["--at", "2030-10-27 00:00"], [2]),
        (["--at", "2030-10-26t23:59"], [2]),
        (["--at", "2030-10-26 23:59:29"], []),
        (["--at", "2030-10-26T22:00:30Z"], [2]),
        (["--at", "2030-10-27 2:31"], [3, 4]),
        (["--at", "2030-10-27 02:31+01:00"], [4]),
        (["--at", "2030-10-27"], [2, 3, 4, 5, 6]),
        (["--at", "6:01"], [5]),
        (["--at", "23:59"], [2]),  # it is not yet so late on the journal's last day
        (["--at", "12:00"], []),
        (["--since", "2030-10-26 06:00", "--until", "2030-10-27 06:00"], [2, 3, 4]),
        (["--since", "2030-10-26 06:00", "--until", "06:00"], [2, 3, 4]),
        (["--since", "06:00"], [5, 6]),
        (["--since", "2030-10-27", "--until", "2030-10-27"], [3, 4, 5, 6]),  # a day of 25 hours
        (["--until", "2030-10-27 02:45"], [1, 2, 3]),
        (["--since", "2030-10-27 02:45"], [4, 5, 6]),
        (["--since", "0001-01-01", "--until", "9999-12-31"], [1, 2, 3, 4, 5, 6]),
    ],
)
def test_hands_by_their_time(data, flags, numbers):
    assert [hand["hand"] for hand in printed(data, "hands", *flags)] == numbers


def test_a_gaming_day_of_the_report_crosses_midnight(data):
    day = "--since", "2030-10-26 18:00", "--until", "2030-10-27 06:00"
    assert printed(data, "report", *day)[0]["hands"] == 3
    assert printed(data, "report", "--until", "2030-10-26")[0]["hands"] == 1


@pytest.mark.parametrize(
    ("at", "number"), [("2030-10-27 00:00", 2), ("06:00", 5), ("06:40", 5), (BEGAN[3], 4)]
)
def test_recall_by_the_time_of_day(data, at, number):
    steps = printed(data, "recall", "--at", at)
    assert {(step["hand"], step["began"]) for step in steps} == {(number, BEGAN[number - 1])}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["recall", "--at", "12:00"], "No finished hand was in play at 2030-10-27T12:00:00+01:00"),
        (["recall", "--at", "2030-10-27 02:31"], "Write 2030-10-27T02:31:00+02:00 or 2030-10"),
        (["recall"], "a hand's number, or --at"),
        (["recall", "2", "--at", "06:00"], "a hand's number, or --at"),
        (["hands", "--at", "24:00"], "is not a time"),
        (["hands", "--at", ""], "is not a time"),
        (["hands", "--since", "2030-02-30 10:00"], "is not a time"),
        (["report", "--until", "last night"], "is not a time"),
        (["report", "--since", "2030-10-27 06:00", "--until", "2030-10-26"], "must be earlier"),
    ],
)
def test_a_time_that_will_not_do(data, words, message):
    ran = doorcard("journal", *words, "--data", data)
    assert (ran.status, message in ran.err) == (2, True), ran.err
