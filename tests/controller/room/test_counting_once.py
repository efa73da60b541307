"""Each thing counts once, under one table, through a rename, a wrong address or a restore."""

import shutil
from dataclasses import replace
from datetime import datetime, time
from random import Random

import pytest

from controller.journal.backup import backup
from controller.journal.store import Journal
from controller.room import admin
from controller.room.office import day, search, tiles
from controller.room.office.hand import hand as read_hand
from controller.room.office.reading import reading
from controller.table import facts
from controller.table.records import Books, Closing
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import TERMS, play
from tests.controller.room.rooms import totals, written
from tests.trust.ledger import Table

START = 1_900_000_000


@pytest.fixture
def table(tmp_path):
    table = Table("One", tmp_path / "one", Random(0), START)
    yield table
    table.stop()


def command(room, *words):
    return doorcard("room", *words, "--database", room.owner)


def refusal(room, data, table):
    ran = doorcard("room", "sync", "--data", data, "--database", room.url(table))
    assert (ran.status, ran.err.count("\n")) == (2, 1), ran
    return ran.err


def counted(room):
    return dict(room.sql("SELECT table_name, count(*) FROM hands GROUP BY 1", url=room.office))


def test_a_wrong_address_is_refused_by_the_journal_s_name_or_by_its_entries(room, table, hands):
    table.play()
    room.url("One")
    room.sync(unnamed := hands(1), "Three")
    for data, owner in (table.data, "One"), (unnamed, "Three"):
        told = refusal(room, data, "Two")
        assert f"that of “{owner}”, and the address is that of “Two”" in told
    assert (room.held("Two"), room.flags()) == ([], [])


def test_a_journal_that_was_filed_wrongly_is_disowned_and_stays_on_record(room, hands):
    room.sync(hands(1, folder="theirs"), "Two")
    room.sync(ours := hands(1, 2), "Two")  # it has no name, so nothing can tell
    assert "journal 2 was filed under “Two” by mistake" in refusal(room, ours, "One")
    assert "1 (1 hands, " in command(room, "disown", "Two", "--reason", "Slip").err
    assert command(room, "disown", "two", "--journal", 2, "--reason", "Slip").status == 0
    room.sync(ours)
    assert counted(room) == {"One": 2, "Two": 1}
    assert totals(room.report(table="Two"))["hands"] == 1
    assert room.held("Two")[9:] == written(ours)
    assert room.sql("SELECT reason FROM flags WHERE kind = 'disowned'") == [("Slip",)]
    assert room.verify()["ok"] and room.verify(table="Two")["ok"]
    assert "disowned by “Two”" in refusal(room, hands(3), "Two")

    command(room, "disown", "Two", "--journal", 2, "--up-to", 0, "--reason", "No slip")
    assert counted(room) == {"One": 2, "Two": 3}
    assert "count twice" in room.verify()["fault"]


def test_a_renamed_table_keeps_its_history_and_its_address(room, table):
    table.play()
    room.sync(table.data)
    table.rename("Stud 9")
    table.play()
    assert "room rename" in refusal(room, table.data, "Stud 9")
    assert "already" in command(room, "rename", "One", "stud 9").err
    assert "removed" in command(room, "retire", "Stud 9").out
    assert command(room, "rename", "one", " Stud  9").status == 0
    room.sync(table.data, "One")
    assert (counted(room), room.flags()) == ({"Stud 9": 2}, [])


def test_a_name_that_the_room_has_given_to_another_table_is_flagged(room, table):
    room.sync(table.data)
    admin.rename(room.owner, "One", "Uno")
    admin.add(room.owner, "One")
    room.sync(table.data)
    assert room.flags() == []  # its settings have only not caught up
    room.url("Two")
    table.rename("Two")
    room.sync(table.data)
    assert room.flags() == [("misfiled", None)]


def test_a_retired_table_keeps_its_figures_and_has_no_tile(room, hands):
    room.sync(data := hands(1))
    assert command(room, "retire", "One").status == 0
    assert "has been retired" in refusal(room, hands(2), "One")
    with reading(room.office) as db:
        shown = tiles.room(db)
        assert (shown["tables"], shown["retired"]) == ([], ["One"])
        assert len(search.Finder(db, "One").by_number(1)["hands"]) == 1
    assert (totals(room.report())["hands"], room.report("--until", "2020-01-01")) == (1, [])
    url = admin.add(room.owner, "One", new_password=True)
    assert doorcard("room", "sync", "--data", data, "--database", url).status == 0
    assert room.sql("SELECT table_name FROM tables") == [("One",)]


@pytest.mark.parametrize(
    ("closed_first", "shifts"),
    [(True, [(2, 200, 0), (1, 0, 0)]), (False, [(3, 300, -98)])],
)
def test_a_restored_table_s_books_have_each_hand_and_buy_in_once(room, table, closed_first, shifts):
    """In the second case the restore takes $100 off the table, and puts $2 of takings back."""
    table.play()
    table.back_up()
    if not closed_first:
        table.buy_in(3)
    table.play()
    if closed_first:
        table.close()
    room.sync(table.data)
    table.restore()
    table.play()
    table.close()
    room.sync(table.data)
    assert room.sql("SELECT hands, buy_ins, corrections FROM shifts ORDER BY journal") == shifts
    rows = [line for line in room.report() if line["section"] == "shifts"]
    assert [(row["hands"], row["buy_ins"], row["corrections"]) for row in rows] == shifts
    assert {row["difference"] for row in rows} == {0}


def test_a_replaced_card_that_is_sent_late_does_not_overrule_the_table_s_amendment(room, table):
    table.play()
    table.back_up()
    table.restore()
    assert table.amend() and table.amend()
    replaced = table.restore()
    assert table.amend()
    room.sync(table.data)
    room.sync(replaced)
    table.close()
    room.sync(table.data)
    [(winners,)] = room.sql("SELECT winners FROM hands")
    assert {each["seat"]: 100 * each["amount"] for each in winners} == table.ledger.hands[0].won
    verdict = room.verify()
    assert [verdict["fault"]] == verdict["flags"]


def test_a_shift_s_books_leave_out_what_is_disowned(room, table):
    table.play()
    copied = len(written(table.data))
    table.play()
    table.close()
    room.sync(table.data)
    command(room, "disown", "One", "--journal", 1, "--up-to", copied, "--reason", "A copied card")
    assert room.sql("SELECT hands, buy_ins, difference FROM shifts") == [(1, 0, 0)]


def test_a_lost_tournament_s_chips_go_into_no_cash_game_s_books(room, hands, tmp_path):
    def closing(hands):
        return Closing(Books(hands=hands, rake=50 * hands), -50 * hands, "Flo")

    backup(data := hands(1), tmp_path / "backup")
    with Journal(data, sync=False) as journal:
        journal.append(facts.TableCleared(closing(1)))
        journal.append(facts.GameOpened(replace(TERMS, name="Sunday", level=1)))
        journal.append(facts.Cash("buy_in", 2, 1, "Bo", 1_000_000, "Ann"))
    room.sync(data)
    with Journal(shutil.copytree(tmp_path / "backup", tmp_path / "new"), sync=False) as journal:
        journal.append(facts.TableStarted("1", "", TERMS, ""))
        play(journal, 2)
        journal.append(facts.ShiftClosed(closing(2)))
    room.sync(tmp_path / "new")
    assert room.sql("SELECT hands, buy_ins FROM shifts") == [(1, 0), (1, 0)]


def test_hands_of_one_number_differ_in_every_list_and_link(room, table):
    def rule():
        table.rig.key("freeze")
        table.rig.key("unfreeze")

    table.play()
    table.back_up()
    table.play(rule)
    room.sync(table.data)
    table.restore()
    assert table.amend()
    table.play(rule)
    room.sync(table.data)
    named = ["2 (journal 1)", "2 (journal 2)"]
    rulings = [line["hand"] for line in room.report() if line["section"] == "rulings"]
    assert list(dict.fromkeys(rulings)) == [named[0], 1, named[1]]
    with reading(room.office) as db:
        listed = [hand["name"] for hand in search.Finder(db, "").before(None)["hands"]]
        assert listed == [f"Hand {named[1]}", f"Hand {named[0]}", "Hand 1"]
        assert read_hand(db, 2, 2)["name"] == f"Hand {named[1]}"
        date = day.GamingDay.at(datetime.fromtimestamp(START).astimezone(), time(6)).date
        rows = day.day(db, date, time(6)).sections["rulings"].rows
    links = {cell.words: cell.link.split("&")[-2] for _, _, cell, *_ in rows}
    assert links == {named[0]: "journal=1", named[1]: "journal=2", "After 1": "journal=1"}


def test_a_restored_table_whose_clock_shows_the_same_instants_again_loses_no_hand(room, table):
    table.play()
    table.back_up()
    for _ in range(2):
        table.restore()
        table.set_clock(START + 1000)
        table.buy_in(3)
        table.play()
        room.sync(table.data)
    assert room.sql("SELECT count(DISTINCT began), count(*) FROM hands") == [(2, 3)]
    assert room.sql("SELECT count(*) FROM facts WHERE repeat") == [(0,)]


def test_a_hand_that_was_reopened_only_after_the_backup_counts_again(room, hands, tmp_path):
    backup(data := hands(1), tmp_path / "backup")
    with Journal(data, sync=False) as journal:
        journal.append(facts.HandReopened(1))
    room.sync(data)
    assert counted(room) == {}
    with Journal(
        shutil.copytree(tmp_path / "backup", tmp_path / "restored"), sync=False
    ) as journal:
        journal.append(facts.TableStarted("1", "", TERMS, ""))
        play(journal, 2)
    room.sync(tmp_path / "restored")
    verdict = room.verify()
    assert (counted(room), [verdict["fault"]]) == ({"One": 2}, verdict["flags"])


def test_the_office_finds_the_hands_of_a_clock_that_went_back(room, table):
    def found(at, name="One"):
        minute = f"{datetime.fromtimestamp(at).astimezone():%Y-%m-%d %H:%M%z}"
        return [
            hand["hand"]
            for hand in search.Finder(db, name).by_time(minute)["hands"]
            if hand["then"]
        ]

    for at, step in (START, None), (START + 900, START - 900), (START, None), (300, None):
        table.set_clock(at)
        table.play(lambda step=step: step and table.set_clock(step))
    room.sync(table.data)
    with reading(room.office) as db:
        assert sorted(found(START)) == sorted(found(START, "")) == [1, 3]
        assert [found(at) for at in (START + 900, START - 900, START + 450, 300)] == [
            [2], [2], [], [4],
        ]  # fmt: skip
        assert search.Finder(db, "One").before(None)["hands"][0]["hand"] == 4
        [(_, counted_on, _), *_] = day.day(db, None, time(6)).sections["misdated"].rows
    assert "/#day?date=1969" < counted_on.link < "/#day?date=1971"
