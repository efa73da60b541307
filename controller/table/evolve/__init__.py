"""Applies facts to a table. This is the only writer of the state, and it consults no rule."""

from collections.abc import Iterable

from controller.table import phase, reads
from controller.table.evolve import cards, chips, games, shift
from controller.table.facts import Fact
from controller.table.records import Shift
from controller.table.state import Table
from controller.table.terms import Terms


def evolve(table: Table, fact: Fact) -> None:
    reads.store(table, fact)
    deal = table.deal
    in_hand = deal and (chips.enter(deal, fact) or cards.enter(deal, fact))
    if not in_hand and not shift.enter(table, fact):
        entered = games.entered(table.shift, fact)
        assert entered, f"{type(fact).__name__} has no entry here"
        table.shift = entered
    if table.deal:
        table.deal.phase = phase.after(table.deal.phase, fact)


def restore(facts: Iterable[Fact], terms: Terms) -> Table:
    """Rebuild a table from its facts. `terms` are used only if the facts give none."""
    table = Table(Shift(terms))
    for fact in facts:
        evolve(table, fact)
    return table
