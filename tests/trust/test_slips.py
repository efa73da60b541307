"""A seeded sample of the slips that `python -m tests.trust.slips` enumerates."""

from random import Random

import pytest

from controller.table import proof
from tests.trust.slips import Case, cases, run


@pytest.mark.parametrize("seed", range(4))
def test_no_slip_or_pair_of_slips_shows_a_hole_card_or_pays_a_wrong_one(seed):
    result = run(Random(seed).sample(list(cases()), 40))
    assert result["violations"] == []
    assert {"no_card", "one_too_many"} <= set(result["choices"])


def test_a_table_that_trusts_a_match_after_any_trouble_is_caught(monkeypatch):
    monkeypatch.setattr(proof, "in_doubt", lambda deal, street: False)
    monkeypatch.setattr(proof, "_provable", _those_with_a_read)
    slips = (3, 0, "finger"), (3, 2, "stuck, front read")
    assert run([Case("pull", 3, False, slips)])["violations"]


def _those_with_a_read(deal, street):
    return tuple(p for p in deal.felt.street(street) if deal.card(deal.felt.lies[p]).read)


def test_a_table_whose_doubt_never_reaches_back_is_caught(monkeypatch):
    monkeypatch.setattr(proof, "reach_back", lambda deal: ())
    result = run([Case("pull", 2, False, ((4, 2, "stuck, back read"),))])
    assert "wrong card paid" in result["violations"][0]
