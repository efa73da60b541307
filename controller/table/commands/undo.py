"""Undo takes back key presses, and never a draw."""

from collections.abc import Iterator
from functools import partial

from controller.rules.words import Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key, Stamp, incident
from controller.table.commands.jackpots import book_bad_beats
from controller.table.commands.showdown import move_owed_chips
from controller.table.facts import Fact
from controller.table.phase import Street
from controller.table.state import Snapshot, Table

_UNDO = say("Undo")


def _drawn_since(table: Table, then: Snapshot) -> bool:
    draws = then.deal.evidence.draws if then.deal else 0
    return table.deal is not None and table.deal.evidence.draws != draws


def _proved_since(table: Table, then: Snapshot) -> bool:
    """Whether the street was proved since this point. Undo skips a match, for the bet before it."""
    street = then.deal.street if then.deal else 3
    if street == 3 or not then.deal or not table.deal or then.deal.felt.state(street).closed:
        return False
    return table.deal.felt.state(street) is Street.PROVED


def _tabled_since(table: Table, then: Snapshot) -> bool:
    return bool(table.deal and then.deal and table.deal.hand.tabled != then.deal.hand.tabled)


def name_point(point: facts.UndoPoint) -> Words:
    return Words(point.what, {"amount": point.amount})


def undo_key(table: Table) -> Key:
    for points, then in enumerate(reversed(table.undo), 1):
        point, drawn = then.point, _drawn_since(table, then)
        if point.scope == "lapses" and (drawn or _proved_since(table, then)):
            continue
        label = say("Undo: {what}", what=name_point(point))
        key = Key("undo", "undo", label, partial(Undo, points), signed=True, undo=None)
        if point.scope == "cards" and drawn:
            return key._replace(refusal=say("A card has been drawn since, and no draw is undone"))
        colleagues = any(cash.dealer != table.shift.dealer for cash in then.cash)
        for_the_floor = point.floor or colleagues or _tabled_since(table, then)
        return key._replace(needs="floor") if for_the_floor else key
    return Key("undo", "undo", _UNDO, Undo, refusal=say("There is nothing to undo"))


class Undo(Command):
    points: int
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        then, paid, last = table.undo[-self.points], table.deal is None, table.shift.last
        yield incident(table, "undo", _UNDO, self.stamp)
        yield facts.Undone(self.points, then.cash)
        if paid and table.deal:
            yield facts.HandReopened(table.deal.number)
            assert last
            yield from book_bad_beats(last, table.shift.dealer or "", taken_back=True)
        # The hand that the owed chips waited for is undone.
        elif table.deal is None and table.shift.owed:
            yield from move_owed_chips(table)
            yield facts.UndoLimited()
