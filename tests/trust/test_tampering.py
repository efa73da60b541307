"""Someone with the table's own rights changes its journal."""

import shutil
from contextlib import suppress
from random import Random

import pytest

from controller.journal.audit import snapshot, verify
from controller.journal.entries import ORIGIN, Entry, chained, entry
from controller.journal.errors import Damaged
from controller.journal.file import write_file
from controller.journal.head import Head
from controller.journal.store import Journal
from controller.table.facts import CardDrawn
from firmware_bridge.errors import BadInput
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import tamper


@pytest.fixture(scope="module")
def rows(soaked):
    """The first few hands, to keep each of many checks short."""
    with snapshot(soaked) as reader:
        rows = list(reader.rows())
    end = next(row.seq for row in rows if (row.kind, row.hand) == (b"checkpoint", 4))
    return rows[:end]


@pytest.fixture
def fresh(rows, tmp_path):
    write_file(tmp_path / "journal.db", rows, sync=False)
    with Journal(tmp_path, sync=False) as journal:
        journal.append()
    whole = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def restore():
        shutil.rmtree(tmp_path)
        tmp_path.mkdir()
        for path, contents in whole.items():
            path.write_bytes(contents)
        return tmp_path

    return restore


def test_a_soaks_journal_passes(soaked):
    ran = doorcard("journal", "verify", "--data", soaked)
    assert (ran.status, "up to hand 30." in ran.out) == (0, True)


def flipped(value, chance):
    place = chance.randrange(len(value))
    return value[:place] + bytes([value[place] ^ 1 << chance.randrange(8)]) + value[place + 1 :]


def tampering(rows, chance):
    """The first entry that is touched, and the statements that do it."""
    row = chance.choice([rows[0], rows[-1], *chance.sample(rows, 18)])
    other = chance.choice([each for each in rows if each is not row])
    seq, edit = row.seq, f"UPDATE entries SET {{}} WHERE seq = {row.seq}".format
    match chance.choice(["edit", "edit", "delete", "swap"]):
        case "edit":
            column, value = chance.choice(
                [
                    ("at", row.at + chance.choice([-1, 1, 0.5])),
                    ("at", "noon"),
                    ("kind", "noted" if row.kind != b"noted" else "acted"),
                    ("hand", (row.hand or 0) + 1),
                    ("body", flipped(row.body, chance)),
                    ("body", 7),
                    ("link", flipped(row.link, chance)),
                ]
            )
            return seq, [(edit(f"{column} = ?"), [value])]
        case "delete":
            count = chance.choice([1, 1, 5, len(rows)])
            gone = [f"DELETE FROM entries WHERE seq BETWEEN {seq} AND {seq + count - 1}"]
            closed_up = f"UPDATE entries SET seq = seq - {count} WHERE seq > {seq}"
            return seq, gone + [closed_up] * chance.randrange(2)
    return min(seq, other.seq), [
        edit("seq = -1"),
        f"UPDATE entries SET seq = {seq} WHERE seq = {other.seq}",
        f"UPDATE entries SET seq = {other.seq} WHERE seq = -1",
    ]


def test_each_edit_deletion_and_swap_is_found_and_placed(rows, fresh, sample):
    assert verify(fresh()).fault is None
    for seed in sample(range(200), 30):
        data = fresh()
        seq, statements = tampering(rows, Random(seed))
        tamper(data, *statements)
        verdict = verify(data)
        assert (verdict.entry, f"at entry {seq}:" in verdict.fault) == (seq, True), seed


def test_what_is_hashed_anew_is_found_only_by_a_saved_head(rows, tmp_path, sample):
    early, last = Head.of(rows[len(rows) // 2]), Head.of(rows[-1])
    for seed in sample(range(40), 12):
        chance = Random(seed)
        entries = [(row.at, Entry(row.kind, row.hand, row.body, row.hidden)) for row in rows]
        place = chance.choice([n for n, row in enumerate(rows) if row.kind == b"card_drawn"])
        at = rows[place].at
        entries[place : place + 2] = chance.choice(
            [
                [(at, entry([CardDrawn(1, "As")])), entries[place + 1]],
                [entries[place + 1], entries[place]],
                [entries[place + 1]],
            ]
        )
        forged = [ORIGIN]
        for at, item in entries:
            forged += chained(forged[-1], at, [item])
        write_file(tmp_path / "journal.db", forged[1:], sync=False)
        assert verify(tmp_path).fault is None
        assert verify(tmp_path, [last]).fault
        narrowed = verify(tmp_path, [last, early])
        assert narrowed.entries == (early.seq if place >= early.seq else 0)


def test_a_flipped_bit_is_found_or_is_in_no_entry(rows, fresh, sample):
    found, seeds = 0, sample(range(100), 32)
    for seed in seeds:
        chance, data = Random(seed), fresh()
        raw = (data / "journal.db").read_bytes()
        part = chance.choice([4096, len(raw)])  # the header and the schema, or anywhere
        (data / "journal.db").write_bytes(flipped(raw[:part], chance) + raw[part:])
        with suppress(BadInput):  # the version's own bytes
            if verify(data).fault:
                found += 1
            else:
                with snapshot(data) as reader:
                    assert list(reader.rows()) == rows
            with Journal(data) as journal, suppress(Damaged):
                journal.resume()
    assert found > len(seeds) / 4
