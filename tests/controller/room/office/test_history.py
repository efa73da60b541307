"""A gaming day's figures, and the search for a hand."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from controller.journal.store import Journal
from controller.room import admin
from controller.room.office.server import Office
from controller.table import facts
from tests.controller.journal.samples import STEAL, TERMS, deal, fixture, pay
from tests.controller.room.office.offices import ask, get
from tests.controller.room.rooms import printed

EUROS, CHIPS = replace(TERMS, currency="EUR"), replace(TERMS, name="Sunday", level=2)


def played_hours(day):
    """What each column of each chart says on hover, for the columns that have a height."""
    charts = re.findall(r'"columns wide">(.*)', day["figures"])
    bars = [re.findall(r'height="([\d.]+)" fill="[^"]*"><title>(.*?)<', chart) for chart in charts]
    return [[hint for height, hint in chart if float(height)] for chart in bars]


def sheet(day, key, *columns):
    table = day["figures"].partition(f'data-sheet="{key}"')[2].partition("</section>")[0]
    rows = [re.findall(r'name="(.*?)".*?>(.*?)</td>', row) for row in table.split("<tr>")[2:]]
    return [tuple(re.sub("<.*?>", "", dict(row)[name]) for name in columns) for row in rows]


def totals(day, name):
    return re.findall(f"<b>(.*)</b>{name}</div>", day["figures"])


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
    assert [totals(day, title) for title in ("Hands", "Rake", "Drop")] == [
        ["2", "3"], ["€5", "$1"], ["€0", "$2"],
    ]  # fmt: skip
    assert sheet(day, "tables", "Table", "Hands", "Rake") == [
        ("Dollars", "2", "$1"), ("Euros", "2", "€5"), ("Event", "1", "$0"),
    ]  # fmt: skip
    assert sheet(day, "dealers", "Dealer", "Hands", "Rake") == [
        ("Ann", "1", "€3"), ("Ann", "3", "$1"), ("Bea", "1", "€2"),
    ]  # fmt: skip
    assert ("Sunday", "8", "3") in sheet(day, "games", "Name", "Big bet", "Mean pot before rake")
    assert played_hours(day) == [
        [f"{hour}:00: 1" for hour in ("06", "20", "23", "01", "05")],
        ["23:00: €3", "01:00: €2"],
        ["06:00: $1.50", "05:00: $1.50"],
    ]
    with Office(room.office, 0, datetime.min.time()) as at_midnight:
        assert totals(get(at_midnight, "day", date="2024-03-02"), "Hands") == ["1", "2"]


@pytest.mark.usefixtures("in_rome")
def test_the_nights_on_which_the_clocks_change(office, played):
    played("One", "2024-03-31 05:59", "2024-10-27 02:30:30+02:00", "2024-10-27 02:30:30+01:00")
    short, long = (get(office, "day", date=date) for date in ("2024-03-30", "2024-10-26"))
    assert [day["figures"].count("<title>") for day in (short, long)] == [4 * 23, 4 * 25]
    assert "25 hours" in long["hours"]
    assert played_hours(long)[0] == ["02:00 CEST: 1", "02:00 CET: 1"]
    twice = get(office, "hands", table="One", at="2024-10-27 02:30")["hands"]
    assert [hand["times"] for hand in twice if hand["then"]] == [
        "02:29:30 CET–02:30:30 CET", "02:29:30 CEST–02:30:30 CEST",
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
        assert status == 400 and re.fullmatch(r"[A-Z'].*\.", told), (values, told)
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
    assert sheet(day, "games", "Limit", "Hands") == [("fixed", "1"), ("spread", "2")]


def test_two_hands_in_one_minute_are_listed_alike_by_table_and_for_all(office, played):
    played("A", "2024-03-01 20:10:05", "2024-03-01 20:10:50", "2024-03-01 20:10:50")
    lists = [get(office, "hands", table=t, at="2024-03-01 8:10pm")["hands"] for t in ("A", "")]
    assert lists[0] == lists[1]
    assert [(hand["hand"], hand["then"]) for hand in lists[0]] == [(3, True), (2, True), (1, True)]
    to_the_second = get(office, "hands", at="2024-03-01 20:10:30")
    assert numbers(to_the_second) == [("A", 3), ("A", 2)]


def test_a_player_is_found_by_any_words_of_the_name(room, office, played):
    def seats(*names):
        return tuple(replace(s, name=name) for s, name in zip(STEAL.seats, names, strict=True))

    ends = [datetime(2024, 3, 1, 20) + timedelta(minutes=5 * n) for n in range(22)]
    played("A", *ends, seats=seats("José O'Neil", "Анна К."))
    played("B", ends[0], seats=seats("Jose Smith", "Neil %"))
    for typed, count in ("JOSE o neil", 20), ("jose smith", 1), ("neil smith", 0), ("%", 0):
        assert len(numbers(get(office, "hands", player=typed))) == count, typed
    first = get(office, "hands", player="анна")
    assert first["hands"][0]["seated"] == "Анна К. in seat 5"
    rest = get(office, "hands", player="анна", before=first["before"])
    assert numbers(first) + numbers(rest) == [("A", n) for n in range(22, 0, -1)]
    assert numbers(get(office, "hands", player="jose", table="B")) == [("B", 1)]
    then = get(office, "hands", player="smith", at="2024-03-01 19:59")
    assert (numbers(then), then["hands"][0]["then"]) == ([("B", 1)], True)
    query = "SELECT hand, seat, player FROM seats WHERE table_name = 'B' ORDER BY seat"
    assert room.sql(query, url=room.office) == [(1, 2, "Jose Smith"), (1, 5, "Neil %")]

    # A table of an earlier release sends no seats. That is no fault, and `refile` finds them.
    room.sql("UPDATE doorcard.records SET record = record - 'seats'")
    assert room.verify(table="B")["ok"] and room.sql(query) == []
    assert admin.refile(room.owner, "B") == 1 and len(room.sql(query)) == 2
    room.sql("""UPDATE doorcard.records SET record = record || '{"seats": []}'""")
    assert not room.verify(table="B")["ok"]


def test_every_ruling_leads_to_a_page_that_mentions_it_or_to_none(room, office, tmp_path):
    def rule(hand, reason):
        journal.append(facts.Incident("floor", "Play on", hand, "Ann", "Flo", reason))

    with Journal(tmp_path, sync=False) as journal:
        rule(0, "too early")
        deal(journal, 1)
        rule(1, "during")
        pay(journal, 1)
        rule(1, "between")
        deal(journal, 2)
        rule(2, "in a deal that is undone")
        deal(journal, 2)
        pay(journal, 2)
        deal(journal, 3)
        rule(3, "in play")
    room.sync(tmp_path)
    day = get(office, "day")
    assert [hand for (hand,) in sheet(day, "rulings", "Hand")] == [
        "Before the first", "1", "After 1", "After 1", "3, not finished",
    ]  # fmt: skip
    assert re.findall(r"href=.*?hand=(\d+)", day["figures"]) == ["1"] * 3
    told = get(office, "hand", journal=1, hand=1)
    reasons = [
        [line["text"].partition(": ")[2] for line in told[part] if line["trouble"]]
        for part in ("timeline", "afterwards")
    ]
    assert reasons == [["during"], ["between", "in a deal that is undone"]]
    assert get(office, "hand", journal=1, hand=2)["afterwards"] == []
