"""From where version 1 stood to today's table, at each moment of `moments.json.xz`."""

from controller.journal import schema
from controller.journal.v1.replay import last_state
from controller.journal.v1.timeline import Timeline
from controller.journal.v1.upgrade import upgrade
from controller.table.commands.devices import Start
from controller.table.decide import decide
from controller.table.evolve import restore
from controller.table.procedure import keys
from controller.table.public import public_view
from tests.controller.journal.samples import TERMS
from tests.controller.journal.v1.test_replay import RUNS


def test_every_hand_comes_back_with_its_chips_seats_and_cards_and_a_way_on(sample):
    hands = 0
    for run in RUNS:
        for length, _ in sample(run["moments"], len(run["moments"]) // 3):
            entries = run["entries"][:length]
            old = last_state(entries)
            table = restore(map(schema.decode, upgrade(entries, 0, 0)), TERMS)
            table = decide(table, Start("", table.shift.terms, table.shift.decks)).table
            assert any(not key.refusal for key in keys(table, public_view(table).step))
            if old.hand:
                hands += 1
                was, deal = old.hand.betting, table.playing
                assert (deal.betting.stacks, deal.betting.paid) == (was.stacks, was.paid)
                assert deal.hand.live == was.in_hand
                assert deal.public() == {p: c.face for p, c in old.felt.cards.items() if c.face}
    assert hands > 30


def test_every_entry_is_told_as_facts_of_today():
    told = set()
    for run in RUNS:
        timeline = Timeline()
        for kind, body in run["entries"]:
            told |= {type(schema.decode(fact)).__name__ for fact in timeline.facts(kind, body, 0)}
    assert told >= {"CardLaid", "CardKeyed", "Acted", "Killed", "RulingGiven", "FloorCalled"}
