"""The dealer's calls for the floor that stop nothing: for a dispute, or for chips."""

from collections.abc import Iterator
from functools import cache, partial

from controller.rules.floor import Need
from controller.rules.words import Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key
from controller.table.facts import Fact
from controller.table.records import Shift
from controller.table.state import Table

NEEDS: dict[Need, Words] = {
    "dispute": say("A dispute"),
    "chips": say("Chips are wanted"),
    "bad_beat": say("A bad beat"),
}
_CALL: dict[Need, Words] = {
    "dispute": say("Call the floor: a dispute"),
    "chips": say("Call the floor: chips"),
}
_CLEAR = {"dispute": say("The dispute is settled"), "chips": say("The chips have come")}


def calling_keys(shift: Shift) -> Iterator[Key]:
    """Only a dealer calls, but a call that stands can be cleared with nobody signed in."""
    for need in _CALL:
        if need in shift.floor_for:
            yield _key(need, wanted=False)
        elif shift.dealer:
            yield _key(need, wanted=True)


@cache
def _key(need: Need, *, wanted: bool) -> Key:
    name, label = (f"floor_for_{need}", _CALL[need]) if wanted else (f"clear_{need}", _CLEAR[need])
    # Undo passes over these, and takes back the last bet or card as the dealer expects.
    return Key(name, "floor", label, partial(WantFloor, need, wanted), undo=None)


def name_call(call: facts.FloorWanted) -> Words:
    if call.wanted:
        return say("The floor is called: {what}", what=NEEDS[call.need])
    return _CLEAR[call.need]


class WantFloor(Command):
    need: Need
    wanted: bool

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.FloorWanted(self.need, self.wanted)
