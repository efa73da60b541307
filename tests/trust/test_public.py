"""`journal backup --public`, of a journal in either format or in both."""

import hashlib
import json
import re
import shutil
from random import Random

import pytest

from controller.journal.audit import snapshot, verify
from controller.journal.backup import backup
from controller.journal.entries import ORIGIN, Entry, anchor, chained
from controller.journal.file import write_file
from controller.journal.head import Head
from controller.journal.store import Journal
from controller.table import facts
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import fixture, play, stored, tamper
from tests.trust.play_on import Dealer
from tests.trust.test_tampering import tampering


@pytest.fixture(scope="module", params=["version 1", "upgraded", "format 2"])
def whole(request, tmp_path_factory):
    data = tmp_path_factory.mktemp("whole") / "data"
    if request.param != "format 2":
        fixture(1, data)
    if request.param != "version 1":
        with Rig(data=data, seed=3) as rig:
            if rig.view.street:
                Dealer(rig).play()
            Soak(rig, 3, "none").run(3)
    return data


@pytest.fixture(scope="module")
def public(whole):
    out = whole.with_name("public")
    ran = doorcard("journal", "backup", "--public", "--data", whole, "--out", out)
    assert (ran.status, "public copy" in ran.out) == (0, True)
    return out


def rows(data):
    with snapshot(data) as reader:
        return list(reader.rows())


def test_it_verifies_against_the_tables_head_and_so_does_a_copy_of_it(whole, public, tmp_path):
    ours = verify(whole)
    theirs = verify(public, [Head.parse(ours.head)])
    assert (theirs.fault, theirs.head, theirs.hand) == (None, ours.head, ours.hand)
    assert backup(public, tmp_path / "again").audit == theirs


def test_it_is_read_as_the_whole_journal_is(whole, public, tmp_path):
    backup(whole, kept := tmp_path / "kept")
    told = []
    for data in kept, public:
        out = tmp_path / "hands.phhs"
        assert doorcard("journal", "export", "--data", data, "--out", out).status == 0
        commands = [("report",), ("hands",), *(("recall", n + 1) for n in range(verify(data).hand))]
        ran = [doorcard("journal", *command, "--json", "--data", data) for command in commands]
        assert {each.status for each in ran} == {0}
        lines = [json.loads(line) for each in ran for line in each.out.splitlines()]
        # Version 1's other heads stay behind, and so do the times of its draws and presses.
        for name in "head", "hands_an_hour", "timeline", "effect":
            lines = [line | {name: None} for line in lines]
        told.append((out.read_text(), lines))
    assert told[0] == told[1]


def test_no_table_plays_on_it_and_no_hidden_card_is_asked_of_it(public):
    with Journal(public) as journal, pytest.raises(BadInput, match="public copy"):
        journal.resume()
    hidden = "recall", 1, "--hidden", "--floor", "Floor", "--reason", "Why"
    for command in ("status",), hidden:
        ran = doorcard("journal", *command, "--data", public)
        assert (ran.status, "public copy" in ran.err) == (2, True)


def test_it_has_no_salt_pin_or_tag_even_in_its_slack(whole, public):
    assert [path.name for path in public.iterdir()] == ["journal.db"]
    bodies = [row.json() for row in rows(public) if row.kind != b"anchor"]
    raw = (public / "journal.db").read_bytes() + json.dumps(bodies).encode()
    secrets = [row.hidden.salt for row in rows(whole) if row.hidden]
    secrets += [row.body for row in rows(whole) if row.kind == b"salt"]
    for file in whole / "staff.json", *(whole / "decks").iterdir():
        secrets += re.findall(rb"\b[0-9a-f]{8,}\b", file.read_bytes())
    assert len(secrets) > 104
    assert not [each for each in secrets if each in raw or each.hex().encode() in raw]
    assert not re.findall(rb'"read"|"hidden"|"answers"|Drawn|TABLE hidden', raw)


def test_each_face_in_it_is_one_that_its_hand_showed(whole, public):
    with snapshot(whole) as reader:
        records = [reader.hand(n + 1) for n in range(verify(whole).hand)]
    named = set()
    for fact in stored(public):
        if not isinstance(fact, facts.Checkpoint | facts.Upgraded):  # they repeat the last record
            named |= set(re.findall(r"'(\w\w)'", repr(vars(fact)))) & set(FACES)
        if isinstance(fact, facts.HandEnded):
            record = records[fact.record.number - 1]
            assert named <= {record.common, *(card for s in record.seats for card in s.cards)}
            named = set()


def test_trying_all_52_faces_matches_no_digest_and_no_link(whole, public):
    copied = rows(public)
    bodies = [row.json() for row in copied if row.kind != b"anchor"]
    seals = {fact["seal"] for body in bodies for fact in body if "seal" in fact}
    assert len(seals) == sum(bool(row.hidden) for row in rows(whole))  # no two are alike
    for before, row in zip([ORIGIN, *copied], copied, strict=False):
        known = b"", before.link, row.link, row.body, str(row.seq).encode()
        guesses = {
            hashlib.sha256(salt + face.encode()).hexdigest()[:32]
            for salt in known
            for face in FACES
        }
        assert guesses.isdisjoint(seals)
        assert row.follows(before.link)  # so a link depends on nothing that is not in the copy
    # A link of version 1 does depend on hidden cards. None leaves but the head, of a whole hand.
    old_links = {row.link for row in rows(whole) if row.version_1}
    leaving = [str(Head.of(row)) for row in copied if row.link in old_links]
    assert leaving in ([], [verify(whole).head])


def test_the_link_after_an_upgrade_cannot_be_worked_out_from_version_1s_rows(tmp_path):
    links = set()
    for name in "one", "other":
        with Journal(fixture(1, tmp_path / name), sync=False, now=lambda: 0) as journal:
            journal.append()
        links |= {row.link for row in rows(tmp_path / name) if not row.version_1}
    assert len(links) == 4


def test_each_edit_deletion_and_swap_in_it_is_found(whole, public, tmp_path, sample):
    copied, heads = rows(public), [Head.parse(verify(whole).head)]
    for seed in sample(range(15), 6):
        data = shutil.copytree(public, tmp_path / str(seed))
        tamper(data, *tampering(copied, Random(seed))[1])
        assert verify(data, heads).fault, seed
    for row in (row for row in copied if row.kind == b"anchor"):
        for change in "at = 1", "hand = 99", "link = zeroblob(16)", "body = zeroblob(16)":
            data = shutil.copytree(public, tmp_path / change)
            tamper(data, f"UPDATE entries SET {change} WHERE seq = {row.seq}")
            assert verify(data).fault, change


@pytest.fixture
def data(tmp_path):
    with Journal(tmp_path / "data", sync=False) as journal:
        for number in 1, 2:
            play(journal, number)
    return tmp_path / "data"


def test_an_anchor_cannot_cut_a_hand_out_of_format_2(data, tmp_path):
    real = [row._replace(hidden=None) for row in rows(data)]
    write_file(tmp_path / "journal.db", [anchor(ORIGIN.link, real[8]), *real[9:]], public=True)
    assert verify(tmp_path, [Head.of(real[-1])]).entry == 10


def test_a_short_history_of_version_1_is_retold_too(tmp_path):
    note = Entry(b"Note", None, b'{"what":"staff","by":null,"detail":""}')
    write_file(tmp_path / "journal.db", chained(ORIGIN, 0, [note]))
    with Journal(tmp_path, sync=False) as journal:
        play(journal, 1)
    assert backup(tmp_path, tmp_path / "public", public=True).audit.fault is None
    assert stored(tmp_path / "public")[0] == facts.Noted("staff")


@pytest.mark.parametrize(
    ("statement", "entry"),
    [
        ("UPDATE hidden SET face = CAST('2c' AS BLOB) WHERE seq = 3", 3),
        ("UPDATE hidden SET face = 7 WHERE seq = 3", 3),
        ("UPDATE hidden SET salt = zeroblob(16) WHERE seq = 3", 3),
        ("UPDATE hidden SET salt = CAST(salt || 'K' AS BLOB), face = x'68' WHERE seq = 3", 3),
        ("UPDATE hidden SET (salt, face) = (SELECT salt, face FROM hidden) WHERE seq = 3", 3),
        ("DELETE FROM hidden WHERE seq = 3", 3),
        ("DELETE FROM hidden", 2),
        ("INSERT INTO hidden SELECT 1, salt, face FROM hidden LIMIT 1", 1),
        ("INSERT INTO hidden SELECT 99, salt, face FROM hidden LIMIT 1", None),
        ("DROP TABLE hidden", 1),
    ],
)
def test_tampering_with_the_hidden_cards_is_found(data, tmp_path, statement, entry):
    tamper(data, statement)
    verdict = verify(data)
    assert (bool(verdict.fault), verdict.entry) == (True, entry)
    if entry:
        ran = doorcard("journal", "backup", "--public", "--data", data, "--out", tmp_path / "copy")
        assert (ran.status, (tmp_path / "copy" / "journal.db").exists()) == (1, False)
