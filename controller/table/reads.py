"""The hidden faces of the last hand begun. They are kept apart from the hand's state.

`evolve` stores them, and only `proof` looks them up. import-linter lets no other module in.
"""

from controller.table import facts
from controller.table.state import Table

_HELD = 0  # the draws are numbered from 1


def store(table: Table, fact: facts.Fact) -> None:
    match fact:
        case facts.CardDrawn(card, read):
            table.reads = {**table.reads, card: read}
        case facts.HoleCardMissed(read=read):
            table.reads = {**table.reads, _HELD: read}
        case facts.ShowCalled() | facts.Tabled() | facts.Mucked() | facts.Undone():
            table.reads = {**table.reads, _HELD: None}
        case facts.HandBegan():
            table.reads = {}


def read_of(table: Table, card: int) -> str | None:
    return table.reads.get(card)


def held_seventh(table: Table) -> str | None:
    """A card that was keyed for the hand being shown, and was none of its hole cards."""
    return table.reads.get(_HELD)
