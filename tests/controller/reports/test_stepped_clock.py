"""No search assumes that time only rises, and none reads more as the journal grows."""

import json
import re
from datetime import UTC, datetime
from random import Random

import pytest

from controller.journal import searching
from controller.journal.reader import Reader
from controller.journal.store import Journal
from controller.reports.report import report
from controller.reports.times import Span
from hw_sim.rig import Rig
from hw_sim.shift.rooms import tournament_menu
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import deal, pay, play, tamper

# When each hand began and ended. The clock is set back in the third, and forward in the seventh.
HANDS = [
    ("2030-05-04 21:00", "2030-05-04 21:02"),
    ("2030-05-04 21:30", "2030-05-04 21:32"),
    ("2030-05-04 22:00", "2030-05-04 20:02"),
    ("2030-05-04 20:10", "2030-05-04 20:12"),
    ("2030-05-04 21:29", "2030-05-04 21:31"),
    ("1970-01-01 00:05", "1970-01-01 00:07"),
    ("1970-01-01 00:10", "2030-05-05 09:00"),
    ("2030-05-05 10:00", "2030-05-05 13:00"),  # a long dispute
]


@pytest.fixture
def stepped(data):
    clock = [0.0]
    with Journal(data, sync=False, now=lambda: clock[0]) as journal:
        for number, (began, ended) in enumerate(HANDS, 1):
            clock[0] = at = datetime.fromisoformat(f"{began}Z").timestamp()
            deal(journal, number)
            clock[0] = datetime.fromisoformat(f"{ended}Z").timestamp()
            pay(journal, number, began=int(1000 * at))
    return data


def numbers(data, *words):
    ran = doorcard("journal", *words, "--json", "--data", data)
    assert ran.status == 0, ran.err
    return sorted({json.loads(line)["hand"] for line in ran.out.splitlines()})


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["hands", "--since", "2030-05-04 21:45Z"], [3, 8]),
        (["hands", "--since", "2030-05-04 20:00Z", "--until", "2030-05-04 21:15Z"], [1, 4]),
        (["hands", "--until", "1970-01-02"], [6, 7]),
        (["hands", "--at", "2030-05-04 21:30Z"], [2, 5]),
        (["hands", "--at", "2030-05-04 21:15Z"], []),
        (["hands", "--at", "2000-01-01 12:00Z"], []),
        (["recall", "--at", "2030-05-04 21:01Z"], [1]),
        (["recall", "--at", "2030-05-04 22:00Z"], [3]),
        (["recall", "--at", "2030-05-04 20:02Z"], [3]),
        (["recall", "--at", "2030-05-04 20:11Z"], [4]),
        (["recall", "--at", "2030-05-04 21:10Z"], [1]),  # it had lately ended
        (["recall", "--at", "1970-01-01 00:06Z"], [6]),
        (["recall", "--at", "2030-05-05 11:40Z"], [8]),
    ],
)
def test_a_hand_is_found_by_what_the_clock_showed(stepped, words, found):
    assert numbers(stepped, *words) == found
    tamper(stepped, "DROP INDEX by_time")  # as in an older format
    assert numbers(stepped, *words) == found


def test_an_export_has_the_hands_that_began_in_its_span(stepped, tmp_path):
    span = "--since", "2030-05-04 21:15Z", "--until", "2030-05-04 23:00Z"
    out = tmp_path / "evening.phhs"
    assert doorcard("journal", "export", "--out", out, *span, "--data", stepped).status == 0
    assert re.findall(r"hand = (\d+)", out.read_text()) == ["2", "3", "5"]


def test_a_time_that_the_clock_showed_twice_is_not_guessed_at(stepped):
    ran = doorcard("journal", "recall", "--at", "2030-05-04 21:30Z", "--data", stepped)
    assert (ran.status, "Give the hand's number: 2 or 5." in ran.err) == (2, True)


def test_a_report_of_a_span_is_what_reading_the_whole_journal_gives(data, monkeypatch):
    chance = Random(2)
    menu = tournament_menu(chance)
    with Rig(terms=menu[0].terms, menu=menu, name="Stud 1", data=data, seed=2) as rig:
        soak, date, start = Soak(rig, 2, "dealer"), rig.journal.now, rig.journal.now()
        for _ in range(20):
            step = chance.randrange(-3000, 3000)
            rig.journal.now = lambda step=step: date() + step
            soak.play_hand()
    ends = [int(1000 * (start + chance.randrange(-3000, 5000))) for _ in range(12)]
    spans = [Span(at, at + 900_000) for at in ends]
    reports = [report(data, span) for span in spans]
    assert sum(sections[0].rows[0][1] for sections in reports) > 10
    monkeypatch.setattr(searching, "runs", lambda reader, *_: [searching.Run(1, reader.length())])
    assert reports == [report(data, span) for span in spans]


@pytest.mark.parametrize("command", ["report", "hands", "export"])
def test_a_day_takes_as_many_steps_in_a_long_journal_as_in_a_short(tmp_path, monkeypatch, command):
    """SQLite counts the steps of its own machine, which unlike time do not vary."""

    def steps(days):
        data, clock, counted = tmp_path / str(days), [0], []
        with Journal(data, sync=False, now=lambda: clock[0]) as journal:
            for number in range(5 * days):
                clock[0] = 86_400 * (20_000 + number // 5) + 43_200 + number % 5
                play(journal, number + 1)

        def counting(reader, check=Reader.check_format):
            reader.db.set_progress_handler(lambda: counted.append(1), 1)
            check(reader)

        day = f"{datetime.fromtimestamp(86_400 * (20_000 + days // 2), UTC):%Y-%m-%d}"
        out = ["--out", tmp_path / "day.phhs"] if command == "export" else []
        span = "--since", f"{day} 00:00Z", "--until", f"{day} 23:00Z"
        with monkeypatch.context() as patched:
            patched.setattr(Reader, "check_format", counting)
            assert doorcard("journal", command, *out, *span, "--data", data).status == 0
        return len(counted)

    assert 100 < steps(40) < 1.1 * steps(6)
