"""The shoe's secret reads for the latest hand, kept apart from the hand's state.

`evolve` stores the reads, and only `proof` looks them up. import-linter forbids other imports.
"""

from controller.table import facts
from controller.table.state import Table

_HELD = 0  # the key for `held_seventh`; it is free because draws are numbered from 1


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
