"""A journal of a released format opens whole, and plays on."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from controller.journal.audit import snapshot, verify
from controller.journal.backup import backup
from controller.journal.head import Head
from controller.journal.store import Journal
from controller.runtime.status import status
from controller.table.facts import AwardAmended
from hw_sim.rig import Rig
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture, tamper
from tests.trust.flips import PAGE, first_screen, flips
from tests.trust.play_on import Dealer, opens_and_plays_on


@pytest.fixture
def old(tmp_path):
    return fixture(1, tmp_path / "old")


def rows(data):
    with snapshot(data) as reader:
        return list(reader.rows())


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_the_released_folders_open_as_they_stood_and_play_on(shared, tmp_path, version, sample):
    shutil.unpack_archive(shared / "released" / f"{version}.tar.xz", tmp_path)
    folders = sorted(tmp_path.iterdir())
    assert len(folders) == 12
    for data in sample(folders, 4):
        opens_and_plays_on(data)


def test_no_old_row_changes_and_the_old_down_cards_are_keyed(old):
    before = rows(old)
    with Rig(data=old) as rig:
        views = []
        rig.watch(views.append)
        Dealer(rig).play()
    *_, payout = (view for view in views if view.step.kind == "payout")
    keyed = [[card.keyed for card in seat.cards] for seat in payout.seats if seat.cards]
    assert [(cards[:2], cards[-1]) for cards in keyed] == [([True, True], False)] * 2
    assert rows(old)[: len(before)] == before


def test_a_street_that_format_2_showed_on_its_count_stays_and_the_next_is_proved(tmp_path):
    with Rig(data=fixture(2, tmp_path / "old")) as rig:
        assert all(seat.cards[3].face for seat in rig.view.seats if seat.cards)
        views = []
        rig.watch(views.append)
        Dealer(rig).play()
    asked = {(view.step.slot, view.step.proof) for view in views if view.step.kind == "key_card"}
    assert asked == {(4, True), (5, True), (6, False), (0, False)}


def test_until_that_hand_ends_a_head_and_a_backup_hold_nothing_of_it(old, tmp_path):
    head = json.loads((old / "expected.json").read_text())["head"]
    finished = rows(old)[: Head.parse(head).seq]
    with Rig(data=old) as rig:
        dealer = Dealer(rig)
        while rig.view.step.kind != "payout":
            dealer.step()
        assert rig.journal.head() == verify(old).head == head
        assert backup(old, tmp_path / "copy").audit.head == head
    assert rows(tmp_path / "copy") == finished
    with Rig(data=tmp_path / "copy") as rig:
        assert (rig.view.hand, rig.view.street) == (12, None)
    assert verify(tmp_path / "copy", [Head.parse(head)]).fault is None


def test_an_old_hand_keeps_its_hidden_cards_when_it_is_amended(old):
    with Journal(old, sync=False) as journal:
        hidden, record = journal.hidden_cards(12), journal.hand(12)
        assert all(cards[0] for cards in hidden.values())
        journal.append(AwardAmended(replace(record, transfers=((1, 2, 100),))))
        assert journal.hidden_cards(12) == hidden


def test_a_damaged_upgrade_shows_where_version_1_stood(old):
    seats = first_screen(old).seats
    tamper(old, "UPDATE entries SET at = 0 WHERE kind = 'upgraded'")
    view = first_screen(old)
    assert (view.step.kind, view.seats) == ("halted", seats)


def files(data):
    return {p.name: (p.stat().st_mtime_ns, p.read_bytes()) for p in data.iterdir() if p.is_file()}


def status_leaves_alone(data):
    """In a process of its own, as SQLite shares a file's locks within one."""
    before = files(data), data.stat().st_mtime_ns
    script = "from controller.cli import main; main()"
    command = [sys.executable, "-c", script, "journal", "status", "--json", "--data", data]
    ran = subprocess.run(command, capture_output=True, check=True)
    assert (files(data), data.stat().st_mtime_ns) == before
    return [seat["stack"] for seat in json.loads(ran.stdout)["seats"]]


def test_status_changes_no_file_of_a_stopped_a_crashed_or_a_running_table(old, tmp_path):
    expected = [stack for stack, *_ in json.loads((old / "expected.json").read_text())["seats"]]
    assert status_leaves_alone(old) == expected
    with Rig(data=old) as rig:
        Dealer(rig).play()
        paid = [seat.stack for seat in rig.view.seats]
        assert status_leaves_alone(old) == paid != expected
        crashed = shutil.copytree(old, tmp_path / "crashed")
    assert status_leaves_alone(crashed) == paid
    (crashed / "journal.db-shm").unlink()
    assert status_leaves_alone(crashed) == paid
    assert status_leaves_alone(old) == paid


def test_status_in_words(old):
    told = doorcard("journal", "status", "--data", old).out
    assert "Hand 13 is in play: Fourth street" in told
    assert "[??] [??] 6c Qd" in told
    assert "Next: Count each seat's cards" in told


@pytest.mark.parametrize("version", [1, 2])
def test_a_flipped_bit_in_the_schema_is_harmless_or_gives_the_damaged_screen(
    tmp_path, version, sample
):
    """One bit of some bytes. `python -m tests.trust.flips` tries every bit."""
    tried = set(sample(range(PAGE), PAGE // 10))
    whole = fixture(version, tmp_path / "whole")
    outcomes = flips(whole, lambda at: [at % 8] if at in tried else [])
    assert min(outcomes["harmless"], outcomes["damaged"]) > 15


def test_no_other_page_passes_for_the_table_of_entries(tmp_path):
    """Even with no note of the last entry, as in a backup."""
    whole = fixture(2, tmp_path / "whole")
    (whole / "journal.db-tip").unlink()
    for page in range(3, (whole / "journal.db").stat().st_size // 4096):
        data = shutil.copytree(whole, tmp_path / str(page))
        moved = f"UPDATE sqlite_schema SET rootpage = {page} WHERE name = 'entries'"
        tamper(data, "PRAGMA writable_schema = ON", moved)
        assert first_screen(data).step.kind == "halted", page


@pytest.mark.parametrize("table", ["version 1", "entries", "hidden"])
def test_an_added_column_gives_the_damaged_screen(old, table):
    seats = status(old).seats
    if table != "version 1":
        first_screen(old)
    with closing(sqlite3.connect(old / "journal.db")) as db:
        db.execute(f"ALTER TABLE {table.replace('version 1', 'entries')} ADD COLUMN note")
    view = first_screen(old)
    assert (view.step.words.template, view.seats) == ("Stop: the journal is damaged", seats)
    for command in "verify", "status":
        assert doorcard("journal", command, "--data", old).status == 1
