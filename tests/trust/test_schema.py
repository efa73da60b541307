"""What is stored of each fact, and that no rule is needed to read it back."""

import json
import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import pytest

from controller.journal import schema
from controller.journal.audit import snapshot
from controller.journal.store import Journal
from controller.runtime import composer
from controller.table import advance, facts, procedure
from controller.table.commands.rulings import ExposeHoleCard
from hw_sim.rig import TERMS, Rig, offers
from hw_sim.shift.soak import Soak
from tests.controller.journal.samples import fixture, stored
from tests.trust.play_on import Dealer
from tests.trust.shape import REQUIRED, fields, has_fields, shape

UNVERIFIED = replace(TERMS, verify_decks=False)


def test_the_stored_shape_is_as_it_was():
    pinned = (Path(__file__).parents[1] / "fixtures" / "shape.txt").read_text()
    assert shape() == pinned, "See tests/trust/shape.py for what may change, and how"


def test_every_fact_has_a_stored_name():
    assert set(schema.FACTS.values()) == set(facts.Fact.__subclasses__())


def sample(hint, numbers, defaults):
    """With no two numbers or texts alike, so that fields cannot change places unnoticed."""
    parts, origin = get_args(hint), get_origin(hint)
    if origin is Literal:
        return parts[-1]
    if origin in (Union, UnionType):
        return sample(parts[0], numbers, defaults)
    if origin is dict:
        return {sample(parts[0], numbers, defaults): sample(parts[1], numbers, defaults)}
    if origin is tuple:
        parts = parts[:1] * 2 if Ellipsis in parts else parts
        return tuple(sample(part, numbers, defaults) for part in parts)
    if has_fields(hint):
        wanted = [field for field in fields(hint) if field[2] is REQUIRED or not defaults]
        return hint(**{name: sample(part, numbers, defaults) for name, part, _ in wanted})
    number = next(numbers)
    return {int: 10**14 + number, str: f"Ёж\n'\"\0{number}", bool: True}[hint]


@pytest.mark.parametrize("defaults", [False, True])
def test_every_fact_comes_back_as_it_went_in(tmp_path, defaults):
    written = [sample(kind, count(), defaults) for kind in schema.FACTS.values()]
    with Journal(tmp_path, sync=False) as journal:
        for fact in written:
            journal.append(fact)
    assert stored(tmp_path) == written
    assert repr(stored(tmp_path)) == repr(written)  # a plain tuple would equal a named one


def test_the_journal_names_no_key_and_no_class(tmp_path):
    keys = set()
    with Rig(data=tmp_path, seed=2) as rig:
        rig.watch(lambda view: keys.update(offer.key for offer in offers(view)))
        Soak(rig, 2, "dealer").run(8)
    with snapshot(tmp_path) as reader:
        text = " ".join(json.dumps([row.kind.decode(), row.json()]) for row in reader.rows())
    # A few keys are called by the game's own word for what they do, such as a fold.
    own_words = set(re.findall(r"\w+", shape())) | {"show", "muck", "close", "misdeal"}
    assert len(keys - own_words) > 40
    assert not set(re.findall(r'"(\w+)"', text)) & (keys - own_words)
    assert not re.findall(r"\b[A-Z][a-z]+[A-Z]\w+|controller\.", text)


def bet_after_a_ruling(rig):
    rig.key("sign_in", language="en")
    for seat in 1, 2, 3:
        rig.key("sit", seat=seat, amount=10_000)
    stub = [card.face for card in rig.cards()]
    dealer = Dealer(
        rig, {"seats": {1: [], 2: [], 3: []}, "common": None, "burns": [], "stub": stub}
    )
    rig.key("start")
    while rig.view.step.kind != "key_card":
        dealer.step()
    rig.key("exposed_hole", seat=1, nth=0)
    while rig.view.step.kind != "act":
        dealer.step()
    for key in "call", "bet", "fold", "undo":
        rig.key(key)


def renamed_keys(table, step):
    return [key._replace(name=f"new_{key.name}") for key in procedure.keys(table, step)]


def comes_back(data):
    with Rig(terms=UNVERIFIED, data=data) as rig:
        table = rig.controller._recorder.table
        return rig.view.seats, rig.view.pots, vars(table.playing.betting), table.playing.felt.lies


@pytest.mark.parametrize("version", [1, 2])
def test_a_hand_in_play_outlasts_a_new_rule_ruling_and_keys(tmp_path, monkeypatch, version):
    folders = tmp_path / "before", tmp_path / "after"
    for data in folders:
        if version == 1:
            fixture(1, data)
        else:
            with Rig(terms=UNVERIFIED, data=data) as rig:
                bet_after_a_ruling(rig)
    before = comes_back(folders[0])
    monkeypatch.setattr(advance, "opener", lambda boards, *_: max(boards))
    monkeypatch.setattr(ExposeHoleCard, "decide", lambda self, table: iter(()))
    with Rig(terms=UNVERIFIED) as rig:  # the same presses now make another hand
        bet_after_a_ruling(rig)
        assert rig.controller._recorder.table.playing.betting.opener == 3 != before[2]["opener"]
    monkeypatch.setattr(composer, "keys", renamed_keys)
    assert comes_back(folders[1]) == before
