"""The room's figures are each table's own."""

import csv
import json
import shutil
import time
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from random import Random

import pytest

from controller.journal.audit import snapshot
from controller.journal.backup import backup
from controller.journal.entries import Entry, chained, entry
from controller.journal.file import write_file
from controller.journal.store import Journal
from controller.reports.terminal_recall import finished
from controller.room.database import opened
from controller.room.figures import KEPT
from controller.room.record import recall
from controller.rules.dealing import place_of
from controller.table import facts
from controller.table.records import Books, Clock, Closing, Finish
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import STEAL, TERMS, checkpoint, deal, fixture, pay, play
from tests.controller.room.rooms import (
    opened_body,
    own_report,
    printed,
    takings,
    totals,
    written,
)
from tests.trust.play_on import Dealer

START = 1_900_000_000  # seconds


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """Some of everything that a report counts, over five hours, and a clock that goes wild."""
    data, now = tmp_path_factory.mktemp("eventful"), [START]

    def clock():
        now[0] += 47
        return now[0]

    razz = replace(TERMS, game="razz", name="Mixed")
    level = replace(TERMS, name="Sunday", level=1)
    euros = replace(TERMS, currency="EUR")
    charge = facts.Cash("time_charge", 2, 1, "Bo", 600, "Ann")
    correction = facts.Cash("correction", 5, 2, "Cy", -150, "Ann")
    second, first = Finish(2, 1, "Bo", 2, 13, 50), Finish(1, 2, "Cy", 5, None, 100)
    with Journal(data, sync=False, now=clock) as journal:
        add = journal.append
        add(facts.TableStarted("1", "Stud 1", TERMS, ""), facts.DealerChanged("Ann"))
        play(journal, 1, misread=("2c",))
        add(charge, charge, correction)
        add(facts.Undone(1, (charge, correction)))
        play(journal, 2, rake=100)
        add(facts.Incident("undo", "Undo", 2, "Ann", "Flo", "Wrong seat"), facts.HandReopened(2))
        pay(journal, 2, rake=150, began=1)
        deal(journal, 3)
        amended = replace(STEAL, number=2, rake=150, began=1, transfers=((5, 2, 100),))
        add(facts.Incident("floor", "Amend", 2, "Ann", "Flo", "Low"), facts.AwardAmended(amended))
        add(facts.DeviceChanged("reader", "mute"), facts.Incident("shoe", "Unread", 3, "Ann"))
        add(facts.DeviceChanged("reader", None))
        pay(journal, 3, void="misdeal", rake=0, awards=(), began=2)
        now[0] += 3600
        add(facts.GameOpened(razz), facts.DealerChanged("Di"))
        for number in 4, 5, 6, 7:
            play(journal, number, terms=razz, dealer="Di", drop=100)
        add(facts.ShiftClosed(Closing(Books(0, 900, rake=50, drop=400), 350, "Flo")), checkpoint(7))
        sane = now[0]
        for number, wild in (8, -(10**9)), (9, 10**13), (10, 4 * 10**9):
            now[0] = wild
            add(facts.Incident("mistake", "Burn missed", number, "Di"))
            play(journal, number, terms=razz)
        now[0] = sane
        add(facts.TableCleared(Closing(Books(350, cash_outs=350), 0, "Flo")), checkpoint(10))
        add(facts.TableCleared(Closing(Books(), 0, "Flo")), facts.GameOpened(level))
        for number in 11, 12, 13, 14, 15:
            add(facts.ClockRan(Clock(1, 60)))
            play(journal, number, terms=level, rake=0)
            add(facts.PlayersPlaced((second,) if number < 15 else (first, second)), correction)
        add(facts.TableStarted("1", "Stud 1", euros, ""))
        play(journal, 16, terms=euros)
        add(charge, facts.Incident("mistake", "Burn missed", 16, "Ann"))
    return data


def test_every_section_is_as_the_table_tells_it_over_any_span(room, eventful, monkeypatch):
    room.sync(eventful)
    whole = room.report()
    assert whole == own_report(eventful)
    assert len({line["section"] for line in whole}) == 16
    assert totals(whole) == takings(eventful)
    assert totals(whole)["hands"] == 16
    chance = Random(1)
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "Asia/Kolkata")  # whose hours begin at half past
        time.tzset()
        for _ in range(8):
            ends = sorted(chance.sample(range(START, START + 12_000), 2))
            since, until = (datetime.fromtimestamp(end, UTC).isoformat() for end in ends)
            span = "--since", since, "--until", until
            assert room.report(*span) == own_report(eventful, *span), span
    time.tzset()
    assert room.verify()["ok"]


def test_the_views_agree_with_the_tables_own_commands(room, eventful):
    room.sync(eventful)

    def view(columns, name):
        rows = room.sql(f"SELECT {columns} FROM {name}", url=room.office)
        return [
            [float(cell) if isinstance(cell, Decimal) else cell for cell in row] for row in rows
        ]

    def own(lines, columns):
        return [[line[name.strip('"')] for name in columns.split(", ")] for line in lines]

    report = own_report(eventful)
    columns = 'hand, dealer, game, currency, pot, rake, "drop", winners, void'
    lines = printed("journal", "hands", "--data", eventful, "--since", "1969-01-01")
    assert view(columns, "hands WHERE hand <> 9 ORDER BY hand") == own(
        [line for line in lines if line["hand"] != 9], columns
    )
    columns = 'hands, opening, buy_ins, cash_outs, rake, "drop", difference'
    shifts = [line for line in report if line["section"] == "shifts"]
    assert view(columns, "shifts ORDER BY entry") == own(shifts, columns)
    assert [shift["difference"] for shift in shifts] == [-1, 0]
    assert view("hand, what, ruled_by, reason", "rulings ORDER BY entry") == [
        [2, "Undo", "Flo", "Wrong seat"],
        [2, "Amend", "Flo", "Low"],
    ]
    assert view("device, trouble, extract(epoch FROM ended - began)", "faults") == [
        ["reader", "mute", 47]
    ]


def test_a_real_shift_arrives_whole_and_each_hand_is_recalled_as_at_the_table(room, tmp_path):
    data = fixture(2, tmp_path / "data")
    assert room.sync(data) == len(written(data))
    assert (room.sync(data), room.held()) == (0, written(data))
    assert room.report() == own_report(data)
    assert room.sql("SELECT 1 FROM facts WHERE effect IS NOT NULL")
    room.sql("UPDATE doorcard.facts SET effect = NULL")  # as a table of 0.2.0 leaves them
    assert room.report() == own_report(data)
    [own] = printed("journal", "verify", "--data", data)
    for url in room.owner, room.office:
        verdict = room.verify(url)
        assert [verdict[name] for name in ("ok", "entries", "hand", "head")] == [
            own[name] for name in ("ok", "entries", "hand", "head")
        ]
        assert bool(verdict["unchecked"]) == (url == room.office)
    with opened(room.office) as db:
        assert [recall(db, 1, n)[:2] for n in range(1, 13)] == [
            finished(data, n) for n in range(1, 13)
        ]
        assert recall(db, 1, 13) is None


def test_no_card_of_a_hand_in_play_can_be_read_even_once_it_is_reopened(room, tmp_path):
    def readable():
        tables = room.sql(
            """SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'v')
            AND relnamespace IN ('public'::regnamespace, 'doorcard'::regnamespace)
            AND has_table_privilege(oid, 'SELECT')""",
            url=room.office,
        )
        cells = [
            c for (t,) in tables for row in room.sql(f"TABLE {t}", url=room.office) for c in row
        ]
        bodies = room.sql("SELECT body FROM entries WHERE body IS NOT NULL", url=room.office)
        return repr(
            [
                [cell for cell in cells if not isinstance(cell, bytes)],
                [opened_body(body) for (body,) in bodies],
            ]
        )

    shown = replace(STEAL.seats[0], cards=(None, None, "7h")), STEAL.seats[1]
    ruling = facts.Incident("floor", "Correct a card", 2, "Ann", "Flo", "It is the 7h")
    with Journal(tmp_path, sync=False) as journal:
        play(journal, 1)
        deal(journal, 2)
        journal.append(ruling, facts.CardKeyed(place_of(2, 2), "7h"))
        for step, visible in [
            (lambda: None, False),
            (lambda: pay(journal, 2, seats=shown), True),
            (lambda: journal.append(facts.HandReopened(2)), False),
            (lambda: pay(journal, 2, seats=shown), True),
        ]:
            step()
            room.sync(tmp_path)
            assert ("7h" in readable()) == ("7h" in repr(room.report())) == visible
            assert totals(room.report()) == takings(tmp_path)
            assert room.verify(room.office)["ok"] and room.verify()["ok"]


def figures_of(report):
    """Version 1's other heads stay at the table, and so does what its presses did."""
    kept = {"shifts": "head", "rulings": "effect"}
    return [line | {kept.get(line["section"]): None} for line in report]


def test_version_1_goes_up_as_finished_hands_and_goes_on_after_its_upgrade(room, tmp_path):
    data = fixture(1, tmp_path / "data")
    backup(data, tmp_path / "public", public=True)
    backup(data, tmp_path / "whole")
    assert room.sync(tmp_path / "public") > 0
    assert room.sync(tmp_path / "whole") == 1  # the checkpoint that the anchor stood in for
    room.sync(data)
    assert figures_of(room.report()) == figures_of(own_report(data))
    told = {fact["fact"] for *_, body, _ in room.held() for fact in opened_body(body)}
    assert told <= KEPT | {"hand_ended", "checkpoint"}
    assert not {row[-1] for row in room.held()} & {row[-1] for row in written(data)}
    # A room knows retold history by its links, so no release may tell it differently.
    assert room.held()[-1][-1].hex() == "505aec75a33aa9ca3c7e31e31eedef85"

    with Rig(data=data, seed=3) as rig:
        room.sync(data)
        assert figures_of(room.report()) == figures_of(own_report(data))
        Dealer(rig).play()
        Soak(rig, 3, "none").run(1)
    room.sync(data)
    assert figures_of(room.report()) == figures_of(own_report(data))
    backup(data, tmp_path / "public", public=True)
    assert room.sync(tmp_path / "public") == room.sync(tmp_path / "whole") == 0
    ran = doorcard("room", "sync", "--data", tmp_path / "public", "--database", room.url("Two"))
    assert (ran.status, room.held("Two")) == (2, [])
    verdict = room.verify()
    assert (verdict["ok"], verdict["retold"], verdict["journals"]) == (True, True, 1)


def test_the_first_releases_own_folders(room, shared, tmp_path):
    shutil.unpack_archive(shared / "released/v1.tar.xz", tmp_path)
    for data in sorted(tmp_path.iterdir())[::4]:
        room.sync(data, data.name)
        assert figures_of(room.report(table=data.name)) == figures_of(own_report(data))


def test_names_and_reasons_stay_text(room, tmp_path):
    name, table = "=1+1\0'; <b>\"\\u0000%s🂡", '@O\'Hara "1"; <i>%s'
    with Journal(tmp_path / "data", sync=False) as journal:
        journal.append(facts.Incident("floor", "Void", 1, name, name, name))
        play(journal, 1, dealer=name, seats=tuple(replace(s, name=name) for s in STEAL.seats))
    room.sync(tmp_path / "data", table)
    assert room.held(table) == written(tmp_path / "data")
    kept = name.replace("\0", "\N{REPLACEMENT CHARACTER}")
    assert room.sql("SELECT table_name, dealer, ruled_by, reason FROM rulings") == [
        (table, kept, kept, kept)
    ]
    assert room.verify(table=table)["ok"]
    files = "--csv", tmp_path / "out.csv", "--html", tmp_path / "out.html"
    ran = doorcard("room", "report", "--database", room.office, "--table", table.upper(), *files)
    assert ran.status == 0, ran.err
    rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert ["dealers", f"'{table}", f"'{kept}"] in [row[:3] for row in rows]
    page = (tmp_path / "out.html").read_text()
    assert "&lt;i&gt;%s" in page and "<i>%s" not in page and '<b>"' not in page
    assert "O'Hara" in doorcard("room", "report", "--database", room.office).out


def test_a_later_releases_facts_and_fields_are_kept_and_passed_over(room, hands, monkeypatch):
    data = hands(1)
    with snapshot(data) as reader:
        rows = list(reader.rows())
    [ended] = opened_body(entry([facts.HandEnded(replace(STEAL, number=2))]).body)
    ended["record"]["terms"]["bounty"] = ended["weather"] = 5
    later = [
        entry([facts.HandBegan(2, 0, TERMS, None, {}, {})]),
        Entry(b"jackpot_hit", None, b'[{"fact":"jackpot_hit","amount":5}]'),
        Entry(b"hand_ended", 2, json.dumps([ended]).encode()),
    ]
    write_file(data / "journal.db", [*rows, *chained(rows[-1], rows[-1].at, later)], sync=False)
    with monkeypatch.context() as patched:
        patched.setattr("controller.room.figures.KEPT", KEPT | {"jackpot_hit"})
        assert room.sync(data) == 12
    assert room.sql("SELECT fact FROM facts") == [({"fact": "jackpot_hit", "amount": 5},)]
    assert (totals(room.report())["hands"], room.verify()["ok"]) == (2, True)
    with opened(room.office) as db:
        assert recall(db, 1, 2)[0].record == replace(STEAL, number=2)


def test_the_facts_that_are_kept_apart_change_only_with_the_schema():
    assert " ".join(sorted(KEPT)) == (
        "cash dealer_changed deck_enrolled deck_retired device_changed floor_called game_opened"
        " hand_reopened hidden_opened high_hand_paid incident noted players_placed shift_closed"
        " table_cleared table_started undone"
    )
