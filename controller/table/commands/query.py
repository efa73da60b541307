"""An amount far from the recorded stack is put to the dealer again, with the name and the stack."""

from collections.abc import Iterator
from functools import partial

from controller.rules.words import say
from controller.table import facts
from controller.table.commands.base import Command, Key
from controller.table.commands.betting import AnteAllIn, GoAllIn
from controller.table.commands.seating import CashOut, CorrectStack
from controller.table.commands.tournament import Race
from controller.table.facts import Fact
from controller.table.state import Table
from controller.table.view import Step


def query_step(table: Table, query: facts.AmountQueried) -> Step:
    seat, amount, name = query.seat, query.amount, table.shift.players[query.seat].name
    if query.what == "cash_out":
        words = say("Seat {seat} cashes out {amount:money}?", seat=seat, amount=amount)
    elif query.what in ("stack", "race"):
        words = say("Seat {seat} has {amount:money}?", seat=seat, amount=amount)
    else:
        words = say("Seat {seat} is all-in for {amount:money}?", seat=seat, amount=amount)
    if name:
        detail = say("The record has {amount:money} for {name}", amount=query.recorded, name=name)
    else:
        detail = say("The record has {amount:money} for this seat", amount=query.recorded)
    return Step("query", words, (detail,), seat)


def query_keys(query: facts.AmountQueried) -> Iterator[Key]:
    label = say("{amount:money} is right", amount=query.amount)
    yield Key("amount_is_right", "choice", label, partial(AnswerQuery, True))
    yield Key("undo", "undo", say("Cancel"), partial(AnswerQuery, False), undo=None)


class AnswerQuery(Command):
    right: bool

    def decide(self, table: Table) -> Iterator[Fact]:
        query = table.query
        assert query
        yield facts.QueryAnswered()
        if self.right:
            yield from _queried(query).decide(table)


def _queried(query: facts.AmountQueried) -> Command:
    match query.what:
        case "cash_out":
            return CashOut(query.seat, query.amount)
        case "stack":
            return CorrectStack(query.seat, query.amount)
        case "race":
            return Race(query.seat, query.amount)
        case "all_in":
            return GoAllIn(query.amount)
        case "all_in_at_the_ante":
            return AnteAllIn(query.seat, query.amount)
