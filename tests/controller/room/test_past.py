"""A table whose past changes is flagged once. The room keeps all, and takes what follows."""

import shutil
from dataclasses import replace

import pytest

from controller.journal.audit import snapshot
from controller.journal.backup import backup
from controller.journal.entries import ORIGIN, Entry, chained, entry
from controller.journal.file import write_file
from controller.journal.store import Journal
from controller.room.database import opened
from controller.room.filing import refile
from controller.room.record import recall
from controller.room.verify import verify
from controller.table import facts
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import deal, fixture, pay, tamper
from tests.controller.room.rooms import totals, written


def rehash(data, change):
    """Edit a journal as root could, and make every link anew."""
    with snapshot(data) as reader:
        rows = [ORIGIN]
        for row in reader.rows():
            if new := change(reader, row, Entry(row.kind, row.hand, row.body, row.hidden)):
                rows += chained(rows[-1], row.at, [new])
    for part in data.glob("journal.db*"):
        part.unlink()
    write_file(data / "journal.db", rows[1:], sync=False)


def skimming(number):
    def change(reader, row, old):
        if (row.kind, row.hand) == (b"hand_ended", number):
            return entry([facts.HandEnded(replace(reader.record(row), rake=0))])
        return old

    return change


def check(room, data, flags, hands, had):
    room.sync(data)
    assert room.sync(data) == 0
    assert room.flags() == flags
    assert set(had) <= set(room.held()) and written(data)[-1] in room.held()
    report, verdict = room.report(), room.verify()
    assert (totals(report)["hands"], totals(report)["rake"]) == (hands, hands / 2)
    assert [line["kind"] for line in report if line["section"] == "flags"] == [k for k, _ in flags]
    assert [verdict["fault"]] == verdict["flags"]  # and nothing is wrong with what the room holds


@pytest.fixture
def data(room, hands):
    """Three hands, which the room has."""
    room.sync(folder := hands(1, 2, 3))
    return folder


@pytest.mark.parametrize(
    ("change", "flag"),
    [
        (skimming(2), ("rewritten", 17)),
        (lambda _, row, old: None if 10 <= row.seq <= 18 else old, ("rewritten", 10)),
        (lambda _, row, old: old._replace(hand=7) if row.seq == 1 else old, ("new_journal", 1)),
    ],
)
def test_a_journal_that_was_edited_and_hashed_anew(room, data, hands, change, flag):
    had = room.held()
    rehash(data, change)
    assert doorcard("journal", "verify", "--data", data).status == 0
    room.sync(data)
    check(room, hands(4), [flag], 4, had)
    assert "FLAGGED" in doorcard("room", "verify", "--database", room.office).out


def test_version_1_edited_where_no_retelling_shows_it(room, tmp_path):
    room.sync(data := fixture(1, tmp_path / "data"))
    with snapshot(data) as reader:
        drawn = next(row.seq for row in reader.rows() if row.kind == b"Drawn")
    rehash(
        data, lambda _, row, old: old._replace(body=old.body + b" ") if row.seq == drawn else old
    )
    assert (room.sync(data), room.sync(data), room.flags()) == (0, 0, [("rewritten", None)])


@pytest.mark.parametrize("tip", ["kept", "mended"])
def test_a_journal_that_was_cut_short(room, data, hands, tip):
    had = room.held()
    tamper(data, "DELETE FROM entries WHERE seq > 18", "DELETE FROM hidden WHERE seq > 18")
    if tip == "kept":
        check(room, data, [("damaged", 19)], 3, had)
    else:
        (data / "journal.db-tip").unlink()
        check(room, data, [("cut_short", 19)], 3, had)
        check(room, hands(3), [("cut_short", 19)], 4, had)


@pytest.mark.parametrize(
    ("statement", "seq"),  # the room has the first 27
    [
        ("UPDATE entries SET body = CAST('Ah Ad' AS BLOB) WHERE seq = {}", 5),
        ("UPDATE entries SET body = CAST('Ah Ad' AS BLOB) WHERE seq = {}", 32),
        ("UPDATE entries SET link = 7 WHERE seq = {}", 27),
        ("DELETE FROM entries WHERE seq = {}", 32),
    ],
)
def test_an_edit_that_was_not_hashed_anew(room, data, hands, statement, seq):
    had = room.held()
    tamper(hands(4, 5), statement.format(seq))
    room.sync(data)
    check(room, hands(6), [("damaged", seq)], 6, had)
    assert b"Ah Ad" not in [row[4] for row in room.held()]


def test_a_page_that_cannot_be_read_holds_up_no_later_entry(room, data, hands):
    had, rows = room.held(), written(hands(*range(4, 40)))
    file = bytearray((data / "journal.db").read_bytes())
    page = file.index(rows[150][-1]) // 4096 * 4096
    file[page : page + 4096] = bytes(4096)
    (data / "journal.db").write_bytes(file)
    room.sync(data)
    assert (room.sync(data), [kind for kind, _ in room.flags()]) == (0, ["damaged"])
    assert set(had) | set(rows[:100]) | set(rows[200:]) <= set(room.held()) <= set(rows)


def test_a_forged_entry_that_the_room_would_refuse_holds_up_no_other(room, data, hands):
    had = room.held()
    forged = Entry(b"card_drawn", None, b'[{"fact":"card_drawn","card":1,"read":"Ah"}]')
    rehash(hands(4, 5), lambda _, row, old: forged if row.seq == 30 else old)
    check(room, data, [("damaged", 30)], 5, had)
    assert forged.body not in [row[4] for row in room.held()]


def test_a_backup_that_is_behind_is_no_trouble_until_a_table_plays_on_from_it(
    room, hands, tmp_path
):
    backup(hands(1, 2), tmp_path / "backup")
    backup(hands(), tmp_path / "public", public=True)
    room.sync(hands(3, 4))
    had = room.held()
    assert (room.sync(tmp_path / "backup"), room.sync(tmp_path / "public")) == (0, 0)
    assert room.flags() == []
    shutil.copytree(tmp_path / "backup", tmp_path / "restored")
    restored = hands(3, folder="restored", dealer="Di")
    check(room, restored, [("rewritten", 19)], 5, had)
    assert len(room.held()) == 45
    with opened(room.office) as db:
        assert [recall(db, journal, 3)[0].record.dealer for journal in (1, 2)] == ["Ann", "Di"]
        assert recall(db, 2, 1) == recall(db, 1, 1)

    ran = doorcard("room", "clear", "one", "--reason", "New card", "--database", room.owner)
    assert (ran.status, room.sync(restored), room.verify()["ok"]) == (0, 0, True)
    assert room.sql("SELECT reason FROM flags WHERE cleared IS NOT NULL") == [("New card",)]


def test_a_new_journal_after_damage(room, data, hands):
    with Journal(data, sync=False) as journal:
        deal(journal, 4)
        room.sync(data)
        had = room.held()
        aside = journal.set_aside("Flo", "Bad card")
        pay(journal, 4, void="damaged_journal")
    check(room, hands(5), [("new_journal", 1)], 5, had)
    assert (room.sync(aside), len(room.flags())) == (0, 1)


def test_two_tables_with_one_role_lose_nothing(room, data, hands, tmp_path):
    had = room.held()
    shutil.copytree(data, tmp_path / "clone")
    for number in 4, 5:
        for folder in "data", "clone":
            room.sync(hands(number, folder=folder))
    check(room, data, [("rewritten", 28)], 7, had)


def test_verify_finds_each_change_to_what_the_room_holds(room, hands):
    with Journal(hands(1), sync=False) as journal:
        journal.append(facts.Cash("time_charge", 2, 1, "Bo", 600, "Ann"))
        journal.append(facts.Incident("floor", "Freeze", 2, "Ann", "Flo"), facts.Frozen(True))
    room.sync(hands(2))
    for change in [
        "UPDATE doorcard.entries SET at = at + 1 WHERE seq = 5",
        "DELETE FROM doorcard.entries WHERE seq = 5",
        "DELETE FROM doorcard.entries WHERE seq = 20",
        "UPDATE doorcard.hands SET rake = 0 WHERE number = 1",
        "UPDATE doorcard.hands SET winners = '[]'",
        "UPDATE doorcard.hands SET playing = playing + 1",
        "UPDATE doorcard.hands SET ended = ended + '1 day'",
        """UPDATE doorcard.records SET record = record || '{"rake": 0}';
            SELECT doorcard.recount(1)""",
        "UPDATE doorcard.records SET playing = playing + 1; SELECT doorcard.recount(1)",
        "UPDATE doorcard.records SET at = at + '1 day'; SELECT doorcard.recount(1)",
        "UPDATE doorcard.records SET kind = 'hand_reopened'; SELECT doorcard.recount(1)",
        "DELETE FROM doorcard.records WHERE number = 1; SELECT doorcard.recount(1)",
        "UPDATE doorcard.hands SET table_id = 9",
        "DELETE FROM doorcard.hands WHERE number = 2",
        """INSERT INTO doorcard.hands
            SELECT (jsonb_populate_record(h, '{"seq": 99}')).* FROM doorcard.hands h LIMIT 1""",
        """UPDATE doorcard.facts SET fact = fact || '{"amount": 1}'""",
        "UPDATE doorcard.facts SET at = at - interval '1 day'",
        "UPDATE doorcard.facts SET table_id = 9",
        "UPDATE doorcard.facts SET seq = seq + 99",
        "UPDATE doorcard.facts SET effect = replace(effect, 'frozen', 'left')",
        "DELETE FROM doorcard.facts",
    ]:
        with opened(room.owner) as db, db.transaction(force_rollback=True):
            db.execute(change)
            assert verify(db)[0].fault, change
            if "doorcard.entries" not in change:
                assert "room refile" in verify(db)[0].fault
                refile(db, ["One"])
                assert not verify(db)[0].fault, change
    assert room.verify()["ok"]
