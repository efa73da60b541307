"""The long checks of a room, in short."""

from controller.journal import entries
from controller.table import facts
from tests.trust import room_cuts, room_mishaps, room_pairs


def test_each_entry_arrives_once_whatever_is_killed_cut_or_restarted(own_postgres):
    result = room_cuts.run(own_postgres, own_postgres.new_database(), moments=6, tables=2)
    assert (result["wrong"], result["hands"] >= 6) == ([], True)


def test_the_room_receives_the_same_whatever_the_hidden_cards(database):
    result = room_pairs.compare(database, range(2))
    assert result["leaks"] == [] and result["reads_differed"] >= 2
    assert min(result["entries"], result["status"]) > 30


def test_a_planted_leak_to_the_room_is_caught(database, monkeypatch):
    def encode(fact, encode=entries.schema.encode):
        leaked = isinstance(fact, facts.CardDrawn) and fact.read
        return encode(fact) | ({"red": fact.read[1] in "dh"} if leaked else {})

    monkeypatch.setattr(entries.schema, "encode", encode)
    assert "seed 0: entries" in room_pairs.compare(database, [0])["leaks"]


def test_the_books_are_the_ledger_s_through_renames_restores_and_wrong_clocks(database):
    done, wrong = room_mishaps.check(database, seed=1, steps=60)
    assert (wrong, set(room_mishaps.ODDS) - set(done)) == ([], set())
