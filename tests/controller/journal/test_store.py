import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from controller.journal import store
from controller.journal.audit import verify
from controller.journal.errors import Damaged, DiskTrouble, InUse
from controller.journal.file import insert
from controller.journal.head import Head
from controller.journal.schema import VERSION
from controller.journal.store import Journal
from controller.table.facts import Acted, CardDrawn, HandEnded, HandReopened, Noted, Undone
from firmware_bridge.errors import BadInput
from tests.controller.journal.samples import STEAL, checkpoint, pay, play, stored, tamper

CALL, FOLD = Acted(1, "call"), Acted(2, "fold")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in ("journal.db", "journal.db-wal")}


def test_resume_gives_the_last_checkpoint_and_only_the_facts_since(journal, data):
    assert journal.resume() == []
    assert journal.head() is None
    play(journal, 1)
    record = play(journal, 2)
    since = [CALL, Noted("wrong_pin", "Ёж\n'\"\0"), FOLD]
    journal.append(*since)
    journal.close()
    with Journal(data) as again:
        assert again.resume() == [checkpoint(2, last=record), *since]


def test_a_hand_may_be_paid_and_reopened_again_and_again(journal):
    first = pay(journal, 1)
    before = journal.head()
    since = []
    for rake in (0, 50, 100):
        record = pay(journal, 2, rake=rake)
        journal.append(checkpoint(2, dealer="Di"))
        assert journal.hand(2) == record
        assert journal.resume() == [checkpoint(2, dealer="Di")]
        assert journal.head() != before
        journal.append(Undone(), HandReopened(2))
        since += [HandEnded(record), checkpoint(2, last=record), checkpoint(2, dealer="Di")]
        since += [Undone(), HandReopened(2)]
        assert journal.resume() == [checkpoint(1, last=first), *since]
        assert journal.hand(2) is None
        assert journal.head() == before
    assert journal.hand(1) == STEAL
    assert [journal.hand(number) for number in (0, -1, 3, 10**30)] == [None] * 4


def test_reopening_the_very_first_hand(journal):
    pay(journal, 1)
    journal.append(HandReopened(1))
    assert journal.resume() == [HandEnded(STEAL), checkpoint(1, last=STEAL), HandReopened(1)]
    assert journal.head() is None


def test_a_start_does_no_more_work_on_a_long_journal(tmp_path):
    def steps(hands):
        with Journal(tmp_path / str(hands), sync=False) as journal:
            for number in range(1, hands + 1):
                journal.append(CALL, FOLD, checkpoint(number))
            journal.append(HandReopened(hands))
            counted = []
            journal._reader.db.set_progress_handler(lambda: counted.append(1), 1)
            journal.resume(), journal.head(), journal.hand(1)
            return len(counted)

    assert 0 < steps(1000) <= steps(3)


def test_a_clock_that_jumps_changes_no_order(data):
    times = iter([2e9, 0, -5, 4e12, 1e9])
    with Journal(data, sync=False, now=lambda: next(times)) as journal:
        pressed = [Noted(str(n)) for n in range(5)]
        for press in pressed:
            journal.append(press)
        assert journal.resume() == pressed
    assert not verify(data).fault


def test_a_second_controller_is_refused_until_the_first_has_gone(journal, data):
    journal.append(CALL)
    with pytest.raises(InUse, match="Another controller is running"):
        Journal(data)
    assert stored(data) == [CALL]
    journal.close()
    Journal(data).close()


def test_files_are_private_whatever_the_umask(data):
    mask = os.umask(0)
    try:
        for _ in range(2):
            with Journal(data) as journal:
                journal.append(CALL)
                modes = [path.stat().st_mode & 0o777 for path in (data, *data.iterdir())]
                assert modes == [0o700] + [0o600] * 4
            (data / "journal.db").chmod(0o644)
    finally:
        os.umask(mask)


@pytest.mark.parametrize("statement", ["DELETE FROM entries", "UPDATE entries SET at = 0"])
def test_it_is_append_only(journal, statement):
    journal.append(CALL)
    with closing(sqlite3.connect(journal.path)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(statement)


def test_a_full_disk_writes_none_of_a_batch_and_a_retry_all(journal, data):
    journal.append(CALL)
    journal._writer.execute("PRAGMA max_page_count = 1")
    batch = [CardDrawn(n) for n in range(500)] + [checkpoint(n) for n in range(99)]
    for _ in range(3):
        with pytest.raises(DiskTrouble, match="full"):
            journal.append(*batch)
    assert stored(data) == [CALL]
    journal._writer.execute("PRAGMA max_page_count = 1000")
    journal.append(*batch)
    assert stored(data) == [CALL, *batch]


@pytest.mark.parametrize("extra", [(), (Noted("disk"),)])
def test_a_failed_commit_that_reached_the_disk_is_not_written_again(data, monkeypatch, extra):
    def lying(db, rows):
        insert(db, rows)
        db.commit()
        raise OSError(5, "Input/output error")

    with Journal(data) as journal:
        journal.append()
        with monkeypatch.context() as patch:
            patch.setattr(store, "insert", lying)
            with pytest.raises(DiskTrouble):
                journal.append(CALL, FOLD)
        journal.append(CALL, FOLD, *extra)
        journal.append(CALL, FOLD)
        assert stored(data) == [CALL, FOLD, *extra, CALL, FOLD]


@pytest.fixture
def crashed(journal, data, tmp_path):
    """A folder as a power cut leaves it, in the second hand, with the log not yet folded in."""
    play(journal, 1)
    for n in range(20):
        journal.append(Noted(f"key {n:02}"))
    return shutil.copytree(data, tmp_path / "crashed")


def test_a_damaged_log_is_noticed_and_left_as_it_is(crashed):
    log = crashed / "journal.db-wal"
    log.write_bytes(log.read_bytes().replace(b"key 12", b"key 1?", 1))
    before = contents(crashed)
    with Journal(crashed) as journal:
        with pytest.raises(Damaged, match="at entry 22") as caught:
            journal.resume()
        with pytest.raises(Damaged):
            journal.append(CALL)
    first, *since = caught.value.salvaged
    assert first.shift.hands == 1
    assert since == [Noted(f"key {n:02}") for n in range(12)]
    assert contents(crashed) == before


def test_a_changed_entry_ends_what_is_believed_and_is_not_quoted(journal, data):
    play(journal, 1)
    for fact in CALL, CardDrawn(1, "7h"), FOLD:
        journal.append(fact)
    journal.close()
    tamper(data, "UPDATE hidden SET face = CAST('8h' AS BLOB) WHERE seq = 11")
    before = (data / "journal.db").read_bytes()
    with Journal(data) as again:
        with pytest.raises(Damaged, match="at entry 11"):
            again.append(CALL)
        with pytest.raises(Damaged) as caught:
            again.resume()
    first, *since = caught.value.salvaged
    assert (first.shift.hands, since) == (1, [CALL])
    assert "8h" not in repr(caught.value)
    assert (data / "journal.db").read_bytes() == before


def test_a_damaged_checkpoint_falls_back_on_the_one_before(journal, data):
    play(journal, 1)
    play(journal, 2)
    journal.close()
    tamper(data, "UPDATE entries SET body = x'00' WHERE seq = 18")
    with Journal(data) as again, pytest.raises(Damaged, match="entry 18") as caught:
        again.resume()
    first, *since = caught.value.salvaged
    assert (first.shift.hands, len(since)) == (1, 8)


@pytest.mark.parametrize(
    ("harm", "readable"),
    [
        (lambda raw: b"", False),
        (lambda raw: b"not a database" * 999, False),
        (lambda raw: raw[:-4096], True),
        (lambda raw: raw[:-4096] + b"\xff" * 4096, True),
    ],
    ids=["emptied", "overwritten", "cut short", "last page"],
)
def test_a_corrupt_file_is_set_aside_untouched(journal, data, harm, readable):
    for number in range(1, 31):
        play(journal, number)
    journal.close()
    journal.path.write_bytes(broken := harm(journal.path.read_bytes()))
    with Journal(data) as again:
        with pytest.raises(Damaged) as caught:
            again.resume()
        assert any(first.shift.hands > 20 for first in caught.value.salvaged[:1]) == readable
        folder = again.set_aside("Flo", "settled by hand")
        again.append(CALL)
        assert again.resume()[1:] == [CALL]
    assert (folder / "journal.db").read_bytes() == broken
    note = stored(data)[0]
    assert note.by == "Flo"
    assert folder.name in note.detail


def test_a_journal_that_is_taken_away_is_never_quietly_begun_anew(journal, data):
    journal.append(CALL)
    journal.path.unlink()
    with pytest.raises(Damaged, match="taken away"):
        journal.append(FOLD)
    journal.close()
    with Journal(data) as again, pytest.raises(Damaged, match="gone"):
        again.resume()


def test_damage_found_while_running_stops_all_writing(crashed):
    with Journal(crashed) as journal:
        journal.append(CALL)
        tamper(crashed, "UPDATE entries SET at = 0 WHERE kind = 'hand_ended'")
        before = contents(crashed)
        with pytest.raises(Damaged):
            journal.hand(1)
        with pytest.raises(Damaged):
            journal.append(FOLD)
    assert contents(crashed) == before


def test_a_newer_format_is_refused_and_not_called_damaged(journal, data):
    journal.append(CALL)
    journal.close()
    tamper(data, f"PRAGMA user_version = {VERSION + 1}")
    with Journal(data) as again, pytest.raises(BadInput, match="newer release"):
        again.resume()


def test_a_head_survives_being_copied_by_hand(journal):
    head = Head(105, "01ABCDEFGHJKMNPQRSTV")
    assert str(head) == "105-01AB-CDEF-GHJK-MNPQ-RSTV"
    assert Head.parse(" 1o5 olab cdef–ghjk mnpq rstv\n") == head
    with pytest.raises(BadInput, match="not a head"):
        Head.parse("01AB-CDEF")
