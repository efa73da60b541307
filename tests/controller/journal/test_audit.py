import json
import shutil
import threading

import pytest

from controller.journal.audit import snapshot, verify
from controller.journal.backup import backup
from controller.journal.store import Journal
from controller.table.facts import CardDrawn, HandReopened
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import play, tamper

SECRET = CardDrawn(1, "in-play")


@pytest.fixture
def heads(journal):
    """Three hands of nine entries each, and a card of the fourth."""
    heads = [play(journal, number) and journal.head() for number in (1, 2, 3)]
    journal.append(SECRET)
    return heads


def test_verify_says_nothing_that_depends_on_the_hand_in_play(journal, data, tmp_path):
    play(journal, 1)
    said = set()
    for face in ("9s", "2d"):
        with Journal(shutil.copytree(data, tmp_path / face), sync=False) as journal:
            journal.append(CardDrawn(1, face))
            said.add(doorcard("journal", "verify", "--data", tmp_path / face))
            head = journal.head()
    assert said == {(0, f"The chain holds: 10 entries, up to hand 1.\nHead: {head}\n", "")}


def test_verify_names_the_place(heads, data):
    tamper(data, "DELETE FROM entries WHERE seq = 12")
    ran = doorcard("journal", "verify", "--data", data)
    assert ran.status == 1
    assert "entry 12: it is missing" in ran.out
    assert "after hand 1" in ran.out


def test_a_row_slipped_in_before_the_first_is_found(heads, data):
    tamper(data, "INSERT INTO entries SELECT 0, at, kind, hand, body, link FROM entries LIMIT 1")
    assert verify(data).entry == 1


def test_a_cut_shows_against_a_head_even_if_the_note_of_the_end_is_gone(heads, data):
    tamper(data, "DELETE FROM entries WHERE seq > 18", "DELETE FROM hidden WHERE seq > 18")
    assert verify(data).entry == 19
    (data / "journal.db-tip").unlink()
    check = ("journal", "verify", "--data", data, "--json", "--head")
    assert doorcard(*check, heads[1].lower()).status == 0
    ran = doorcard(*check, heads[2])
    assert (ran.status, json.loads(ran.out)["entry"]) == (1, 19)
    assert doorcard(*check, "yesterday's").status == 2


def test_an_index_that_hides_a_hand_is_found(heads, data):
    tamper(
        data,
        "DROP INDEX by_hand",
        "CREATE INDEX by_hand ON entries (hand) WHERE hand > 2",
        "PRAGMA writable_schema = ON",
        "UPDATE sqlite_schema SET sql = replace(sql, '> 2', 'IS NOT NULL')",
    )
    assert "the file around them" in verify(data).fault


@pytest.mark.parametrize("command", [["verify"], ["report"], ["recall", "1"]])
def test_no_journal_is_unusable_input_and_none_is_made(data, command):
    ran = doorcard("journal", *command, "--data", data)
    assert ran.status == 2
    assert "There is no journal" in ran.err
    assert not data.exists()


def test_a_backup_has_no_trace_of_the_hand_in_play(heads, data, tmp_path):
    ran = doorcard("journal", "backup", "--data", data, "--out", tmp_path / "copy")
    assert (ran.status, ran.out.split()[-1]) == (0, heads[2])
    (copy,) = (tmp_path / "copy").iterdir()
    assert copy.stat().st_mode & 0o777 == 0o600
    assert b"in-play" in (data / "journal.db-wal").read_bytes()
    assert b"in-play" not in copy.read_bytes()
    with Journal(tmp_path / "copy") as restored:
        assert [fact.shift.hands for fact in restored.resume()] == [3]
        play(restored, 4)
    assert verify(tmp_path / "copy").hand == 4


def test_a_backup_stops_short_of_a_reopened_hand(journal, heads, data, tmp_path):
    journal.append(HandReopened(3))
    assert backup(data, tmp_path / "copy").audit[:3] == (18, 2, heads[1])
    with snapshot(tmp_path / "copy") as reader:
        assert reader.hand(3) is None


def test_backups_hold_while_the_table_writes(journal, heads, data, tmp_path):
    def deal():
        for number in range(4, 300):
            play(journal, number)

    dealer = threading.Thread(target=deal)
    dealer.start()
    while True:
        verdict = backup(data, tmp_path / "copy").audit
        assert (verdict.fault, verdict.entries) == (None, 9 * verdict.hand + 1 * (verdict.hand > 3))
        shutil.rmtree(tmp_path / "copy")
        if not dealer.is_alive():
            break


def test_a_backup_never_writes_over_a_journal_nor_copies_a_damaged_one(heads, data, tmp_path):
    assert doorcard("journal", "backup", "--data", data, "--out", data).status == 2
    tamper(data, "UPDATE entries SET at = 1 WHERE seq = 3")
    ran = doorcard("journal", "backup", "--data", data, "--out", tmp_path / "copy")
    assert (ran.status, "entry 3" in ran.err) == (1, True)
    assert not list((tmp_path / "copy").iterdir())
