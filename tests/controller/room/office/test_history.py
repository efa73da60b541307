"""A gaming day's figures, and the search for a hand."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from controller.journal.store import Journal
from controller.room.office.server import Office
from controller.table import facts
from tests.controller.journal.samples import TERMS, deal, fixture, pay
from tests.controller.room.office.offices import ask, get
from tests.controller.room.rooms import printed

EUROS, CHIPS = replace(TERMS, currency="EUR"), replace(TERMS, name="Sunday", level=2)


@pytest.fixture
def played(room, tmp_path):
    """Send a table's hands. Each is given by when it ended, and lasted a minute."""
    dealt = Counter()

    def played(table, *ends, **changes):
        clock = [0.0]
        with Journal(tmp_path / table, sync=False, now=lambda: clock[0]) as journal:
            for end in ends:
                dealt[table] = number = dealt[table] + 1
                clock[0] = datetime.fromisoformat(str(end)).timestamp() - 60
                began = int(1000 * clock[0])
                deal(journal, number)
                clock[0] += 60
                pay(journal, number, began=began, **changes)
        room.sync(tmp_path / table, table)

    return played


def columns(chart):
    """Each column's height, and what it says on hover."""
    _, _, shapes = chart["drawing"]
    bars = [(attributes, children) for tag, attributes, children in shapes if tag == "rect"]
    return [(float(attributes["height"]), hint) for attributes, [(_, _, [hint])] in bars]


def played_hours(chart):
    return [hint for height, hint in columns(chart) if height]


def sheet(day, key, *columns):
    [found] = [each for each in day["sheets"] if each["key"] == key]
    places = [found["columns"].index(column) for column in columns]
    return [tuple(row[place]["text"] for place in places) for row in found["rows"]]


def totals(day):
    return {total["title"]: total["figures"] for total in day["totals"]}


def numbers(search):
    return [(hand["table"], hand["hand"]) for hand in search["hands"]]


@pytest.mark.usefixtures("in_rome")
def test_a_day_runs_from_its_hour_and_keeps_currencies_apart(room, office, played):
    edges = "2024-03-01 05:59:59", "2024-03-01 06:00", "2024-03-02 05:59:59", "2024-03-02 06:00"
    played("Dollars", *edges, drop=100)
    played("Euros", "2024-03-01 23:00", terms=EUROS, rake=300)
    played("Euros", "2024-03-02 01:00", terms=EUROS, rake=200, dealer="Bea")
    played("Event", "2024-03-01 20:00", terms=CHIPS, rake=0)
    day = get(office, "day", date="2024-03-01")
    assert [totals(day)[title] for title in ("Hands", "Rake", "Drop")] == [
        ["5"], ["€5", "$1"], ["€0", "$2"],
    ]  # fmt: skip
    assert sheet(day, "tables", "Table", "Hands", "Rake") == [
        ("Dollars", "2", "$1"), ("Euros", "2", "€5"), ("Event", "1", "$0"),
    ]  # fmt: skip
    assert sheet(day, "dealers", "Dealer", "Hands", "Rake") == [
        ("Ann", "1", "€3"), ("Ann", "3", "$1"), ("Bea", "1", "€2"),
    ]  # fmt: skip
    assert ("Sunday", "4/8", "3", "") in sheet(
        day, "games", "On the menu", "Stakes", "Mean pot", "Rake"
    )
    assert [played_hours(chart) for chart in day["charts"]] == [
        [f"from {hour}:00: 1" for hour in ("06", "20", "23", "01", "05")],
        ["from 23:00: €3", "from 01:00: €2"],
        ["from 06:00: $1.50", "from 05:00: $1.50"],
    ]
    with Office(room.office, 0, datetime.min.time()) as at_midnight:
        assert totals(get(at_midnight, "day", date="2024-03-02"))["Hands"] == ["3"]


@pytest.mark.usefixtures("in_rome")
def test_the_nights_on_which_the_clocks_change(office, played):
    played("One", "2024-03-31 05:59", "2024-10-27 02:30:30+02:00", "2024-10-27 02:30:30+01:00")
    short, long = (get(office, "day", date=date) for date in ("2024-03-30", "2024-10-26"))
    assert [len(columns(day["charts"][0])) for day in (short, long)] == [23, 25]
    assert "25 hours" in long["hours"]
    assert played_hours(long["charts"][0]) == ["from 02:00 CEST: 1", "from 02:00 CET: 1"]
    twice = get(office, "hands", table="One", at="2024-10-27 02:30")["hands"]
    assert [hand["times"] for hand in twice if hand["then"]] == [
        "02:29 CET–02:30 CET", "02:29 CEST–02:30 CEST",
    ]  # fmt: skip


def test_a_hand_is_found_by_time_or_number_and_pages_miss_none(office, played):
    ends = [datetime(2024, 3, 1, 20, 0, 30) + timedelta(minutes=5 * n) for n in range(15)]
    for table in "ABC":  # all at the same moments, so that a page ends among equals
        played(table, *ends)
    around = get(office, "hands", table="B", at="2024-03-01 20:10")
    assert [(hand["table"], hand["hand"]) for hand in around["hands"] if hand["then"]] == [("B", 3)]
    assert sorted(numbers(get(office, "hands", at="2024-03-01 20:10"))) == [(t, 3) for t in "ABC"]
    between = get(office, "hands", table="B", at="2024-03-01 20:12")
    assert between["title"].startswith("No finished hand was in play at 20:12")
    assert {("B", 3), ("B", 4)} < set(numbers(between))
    assert numbers(get(office, "hands", table="C", number=9)) == [("C", 9)]
    assert numbers(get(office, "hands", table="' OR ''='", number=9)) == []

    for way, first in ("before", {}), ("after", {"at": "2024-03-01"}):
        page = get(office, "hands", **first)
        found = numbers(page)
        while page[way]:
            page = get(office, "hands", **{way: page[way]})
            found += numbers(page)
        assert sorted(found) == [(table, n) for table in "ABC" for n in range(1, 16)]


def test_a_question_that_makes_no_sense_gets_a_sentence(office):
    for path, values in [
        ("day", {"date": "0001-01-01"}),
        ("day", {"date": "soon"}),
        ("hands", {"at": "teatime"}),
        ("hands", {"table": "a\0b"}),
        ("hands", {"number": 10**30}),
        ("hand", {"journal": 2**40, "hand": 1}),
    ]:
        status, told = ask(office, path, **values)
        assert status == 400, (values, told)
    for at in "0001-01-01 00:00", "9999-12-31 23:59", "9999-12-31":
        assert get(office, "hands", at=at)["hands"] == []
    assert ask(office, "hand", journal=7, hand=1)[0] == 404


@pytest.mark.parametrize("version", [1, 2])
def test_a_timeline_is_recall_s_and_the_hand_in_play_is_not_to_be_had(
    room, office, tmp_path, version
):
    data = fixture(version, tmp_path / "data")
    room.sync(data)
    hands = get(office, "hands")["hands"]
    assert [hand["hand"] for hand in hands] == list(range(12, 0, -1))
    assert ask(office, "hand", journal=hands[0]["journal"], hand=13)[0] == 404
    told = get(office, "hand", journal=hands[0]["journal"], hand=12)
    recalled = printed("journal", "recall", 12, "--data", data)[-1]
    seats = [seat for seat in told["result"]["seats"] if seat["state"] != "empty"]
    assert [[card["face"] for card in seat["cards"]] for seat in seats] == [
        seat["cards"] for seat in recalled["seats"]
    ]
    if version > 1:  # the room has no presses of version 1
        as_typed = str.maketrans("♣♦♥♠", "cdhs")
        lines = [(line["at"], line["text"].translate(as_typed)) for line in told["timeline"]]
        assert lines == [
            (line["at"][11:19], re.sub(r"\bT(?=[cdhs]\b)", "10", line["text"]))
            for line in recalled["timeline"]
        ]


def test_a_ruling_s_reason_waits_for_the_end_of_its_hand(room, office, tmp_path):
    with Journal(tmp_path, sync=False) as journal:
        deal(journal, 1)
        journal.append(facts.Incident("floor", "Play on", 1, "Ann", "Flo", "I saw the Ah"))
        room.sync(tmp_path)
        assert sheet(get(office, "day"), "rulings", "Reason") == [("Told when the hand is over",)]
        pay(journal, 1)
    room.sync(tmp_path)
    assert sheet(get(office, "day"), "rulings", "Reason") == [("I saw the Ah",)]


@pytest.mark.usefixtures("in_rome")
def test_spread_limit_is_kept_apart_from_fixed_limit_of_the_same_sums(office, played):
    spread = replace(TERMS, stakes=replace(TERMS.stakes, spread_limit=True))
    played("Low", "2024-03-01 20:00")
    played("Low", "2024-03-01 21:00", "2024-03-01 22:00", terms=spread)
    day = get(office, "day", date="2024-03-01")
    assert sheet(day, "games", "Stakes", "Hands") == [("$4/$8", "1"), ("$4-$8", "2")]
