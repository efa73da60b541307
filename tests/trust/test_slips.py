"""A seeded sample of the slips that `python -m tests.trust.slips` enumerates."""

from random import Random

from controller.table import proof
from tests.trust.slips import Case, cases, run


def test_no_slip_or_pair_of_slips_shows_a_hole_card_or_pays_a_wrong_one():
    result = run(Random(1).sample(list(cases()), 30))
    assert result["violations"] == []
    assert {"no_card", "one_too_many"} <= set(result["choices"])


def test_a_table_that_trusts_a_match_after_any_trouble_is_caught(monkeypatch):
    read_at = proof._read_at
    monkeypatch.setattr(proof, "provable", lambda deal: True)
    monkeypatch.setattr(proof, "_read_at", lambda table, place: read_at(table, place) or "As")
    slips = (3, 0, "finger"), (3, 2, "stuck, front read")
    assert run([Case("pull", 3, False, slips)])["violations"]


def test_a_table_that_trusts_a_clean_count_is_caught(monkeypatch):
    prove = proof.prove

    def trusting(table, place, face):
        return prove(table, place, proof._read_at(table, place) or face)

    monkeypatch.setattr(proof, "prove", trusting)
    slips = (4, 1, "stuck, front read"), (4, 3, "one-too-many")
    assert "wrong card shown" in run([Case("pull", 2, True, slips)])["violations"][0]
