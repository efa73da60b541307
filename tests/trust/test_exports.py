import io
import json
import tomllib

import pytest
from pokerkit import HandHistory

from controller.journal.audit import snapshot
from controller.reports.recall import frames
from tests.controller.journal.commands import doorcard


@pytest.fixture(scope="module")
def records(soaked):
    with snapshot(soaked) as reader:
        return {number: reader.hand(number) for number in range(1, 31)}


@pytest.fixture(scope="module")
def exported(soaked, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "shift.phhs"
    ran = doorcard("journal", "export", "--data", soaked, "--out", out, "--json")
    return out, json.loads(ran.out)


def test_every_hand_by_the_book_passes_check_and_no_other_is_lost(records, exported):
    out, summary = exported
    clean = [number for number, record in records.items() if record.by_the_book]
    assert 20 < len(clean) < 30
    assert [hand["hand"] for hand in tomllib.loads(out.read_text()).values()] == clean
    assert {each["hand"] for each in summary["commented"]} == records.keys() - clean
    ran = doorcard("check", out, "--json")
    stacks = [json.loads(line)["finishing_stacks"] for line in ran.out.splitlines()]
    assert ran.status == 0
    assert stacks == [[seat.closing / 100 for seat in records[n].seats] for n in clean]


def test_pokerkit_loads_them(exported):
    out, summary = exported
    hands = list(HandHistory.load_all(io.BytesIO(out.read_bytes())))
    assert len(hands) == summary["hands"]
    for hand in hands:
        assert hand.create_state().player_count == len(hand.seats)


def test_recall_follows_every_chip_to_the_stacks_that_were_paid(records):
    for record in filter(lambda record: record.by_the_book, records.values()):
        *_, before, paid = frames(record)
        assert before.pots[0].amount == sum(pot.amount for pot in paid.pots) + paid.rake
        for was, now in zip(before.seats, paid.seats, strict=True):
            assert was.stack + now.wins == now.stack
