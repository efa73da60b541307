"""A backup of the whole table, made again and again into one folder."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from controller.journal import backup_status
from controller.journal.audit import verify
from controller.journal.backup import backup
from controller.journal.backup_status import Status
from controller.journal.store import Journal
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.staff import Staff
from controller.settings.table import load_settings
from firmware_bridge.deck import load_decks
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture, play, tamper


@pytest.fixture
def table(tmp_path):
    """With staff, two decks, a design, and settings that name a house file."""
    data = fixture(1, tmp_path / "table")
    settings = SHIPPED_SETTINGS.read_text().replace('name = "default"', 'name = "rules/ours.toml"')
    (data / "table.toml").write_text(settings)
    (data / "rules").mkdir()
    (data / "rules" / "ours.toml").write_text("max_raises = 5\n")
    return data


@pytest.fixture
def out(tmp_path):
    return tmp_path / "nightly"


def nightly(data, out, *flags):
    return doorcard("journal", "backup", "--data", data, "--out", out, *flags)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def one_more_hand(data):
    with Journal(data, sync=False) as journal:
        play(journal, verify(data).hand + 1)


def test_the_whole_table_comes_back_from_it_and_deals(table, out, tmp_path):
    assert nightly(table, out).status == 0
    design, decks = (table / "design.json").read_bytes(), load_decks(table / "decks")
    shutil.rmtree(table)
    restored = shutil.copytree(out, tmp_path / "restored")
    terms = load_settings(restored / "table.toml").terms
    assert terms.house.max_raises == 5
    assert (restored / "design.json").read_bytes() == design
    assert load_decks(restored / "decks") == decks
    assert Staff(restored).verify("Пит-босс", "20304050", "floor")
    assert {path.stat().st_mode & 0o077 for path in (out, *out.rglob("*"))} == {0}
    with Rig(terms=replace(terms, verify_decks=False), data=restored) as rig:
        soak = Soak(rig, 1, "none")
        soak.run(1)
        assert (soak.judge.settled, soak.judge.violations, rig.view.hand) == (1, [], 13)


def test_it_follows_the_table_night_after_night(table, out):
    nightly(table, out)
    one_more_hand(table)
    Staff(table, cost=2).add("Di", "dealer", "1234")
    (table / "decks" / "retired").mkdir()
    (table / "decks" / "red.json").rename(table / "decks" / "retired" / "red.json")
    (out / ".draft").mkdir()
    (out / ".draft" / "journal.db").write_text("left by a power cut")
    assert nightly(table, out).status == 0
    assert verify(out).hand == 13
    assert "Di" in [person.name for person in Staff(out).people]
    assert list(load_decks(out / "decks")) == ["blue"]
    assert list(load_decks(out / "decks" / "retired")) == ["red"]
    assert [path.name for path in out.iterdir() if path.is_dir()] in (
        ["decks", "rules"],
        ["rules", "decks"],
    )


def test_the_table_is_told_how_each_whole_backup_went(table, out):
    one_more_hand(table)
    backup_status.ask(table)
    nightly(table, out.with_name("public"), "--public")
    assert (backup_status.read(table), backup_status.is_wanted(table)) == (None, True)
    nightly(table, out)
    assert (backup_status.read(table), backup_status.is_wanted(table)) == (Status(hand=13), False)
    assert not (out / backup_status.STATUS).exists()
    one_more_hand(table)
    assert nightly(table, out / "staff.json" / "no folder").status == 2
    assert backup_status.read(table) == Status(hand=13, failed=True)
    nightly(table, out)
    assert backup_status.read(table) == Status(hand=14)


def test_a_damaged_journal_leaves_the_last_copy_as_it_is(table, out):
    nightly(table, out)
    before = contents(out)
    one_more_hand(table)
    tamper(table, "UPDATE hidden SET face = CAST('2c' AS BLOB)")
    assert nightly(table, out).status == 1
    assert contents(out) == before


@pytest.mark.parametrize("name", ["staff.json", "decks/red.json", "design.json", "rules/ours.toml"])
def test_a_broken_file_does_not_replace_its_good_copy(table, out, name):
    nightly(table, out)
    good = (out / name).read_bytes()
    one_more_hand(table)
    (table / name).write_bytes(good[:5])
    ran = nightly(table, out)
    assert (ran.status, Path(name).name in ran.err) == (2, True)
    assert ((out / name).read_bytes(), verify(out).hand) == (good, 13)


def test_a_failure_at_any_move_of_a_file_leaves_a_whole_copy(table, out, monkeypatch):
    nightly(table, out)
    one_more_hand(table)
    before, move = contents(out), Path.replace
    for allowed in range(6):
        moves = iter(range(allowed))

        def failing(path, target, moves=moves):
            if next(moves, None) is None:
                raise OSError(28, "No space left on device")
            return move(path, target)

        monkeypatch.setattr(Path, "replace", failing)
        assert nightly(table, out).status == 2
        assert contents(out) | {Path("journal.db"): b""} == before | {Path("journal.db"): b""}
        assert (verify(out).fault, verify(out).hand) == (None, 12 if allowed < 3 else 13)


def test_a_copy_that_the_journal_does_not_go_on_from_is_kept(table, out):
    nightly(table, out)
    before = contents(out)
    with Journal(table, sync=False) as journal:
        journal.set_aside("Flo", "Damaged")
        play(journal, 13)
    ran = nightly(table, out)
    (earlier,) = out.glob("earlier-*")
    assert (ran.status, str(earlier) in ran.err) == (0, True)
    assert contents(earlier).items() <= before.items()
    assert (verify(earlier).hand, verify(out).hand, Staff(earlier).people != ()) == (12, 13, True)
    assert backup(table, out).earlier is None


def test_no_table_is_written_over_and_the_two_kinds_are_not_mixed(table, out, tmp_path):
    other, fresh, public = fixture(1, tmp_path / "other"), tmp_path / "fresh", tmp_path / "public"
    doorcard("init", "--data", fresh)
    nightly(table, out)
    nightly(table, public, "--public")
    for folder, *flags in (table,), (other,), (fresh,), (public,), (out, "--public"):
        before = contents(folder)
        assert nightly(table, folder, *flags).status == 2
        assert contents(folder) == before
    assert nightly(table, public, "--public").status == 0


def test_settings_that_are_kept_elsewhere_go_too(table, out, tmp_path):
    (tmp_path / "ours.toml").write_text("max_raises = 4\n")
    (config := tmp_path / "etc" / "six.toml").parent.mkdir()
    config.write_text((table / "table.toml").read_text().replace("rules/", "../"))
    assert nightly(table, out, "--config", config).status == 0
    assert (out / "table.toml").read_text() == config.read_text()
    assert (out / "elsewhere" / "ours.toml").read_text() == "max_raises = 4\n"
