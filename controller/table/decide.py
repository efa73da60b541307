"""Turns a command into the facts that it leads to, without changing the table that is given."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from controller.rules.words import Refusal, say
from controller.table import authority, facts, jackpots, proof
from controller.table.advance import advance
from controller.table.commands import tournament
from controller.table.commands.base import Command, Key, Stamp, incident
from controller.table.evolve import evolve
from controller.table.facts import Fact
from controller.table.state import Table


class Decision(NamedTuple):
    facts: tuple[Fact, ...]
    table: Table  # the state after those facts


def decide(table: Table, command: Command) -> Decision:
    """Run a command on a copy of the table, or raise Refusal.

    Each fact is applied to the copy as it is yielded, so the rules see what they have just decided.
    A command says only what happened to the cards; `proof` adds which reads can still be trusted.
    """
    draft, decided = table.copy(), []
    steps = [command.decide(draft), advance(draft)]
    if isinstance(command, Press):
        steps.append(tournament.clock_at_the_end(table, draft, command.stamp))
        steps.append(jackpots.note_the_time(draft, command.stamp.at, command.stamp.day))
    for fact in chain(*steps):
        evolve(draft, fact)
        decided.append(fact)
        for trust in proof.weigh(draft, fact) if draft.deal else ():
            evolve(draft, trust)
            decided.append(trust)
    if isinstance(command, Press):
        authority.check(table, draft, decided, by_floor=command.key.needs == "floor")
    return Decision(tuple(decided), draft)


class Press(Command):
    """A key press: the checks and records that every press shares, then the key's own command."""

    key: Key
    answers: Mapping[str, int | str]
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        key, stamp, deal = self.key, self.stamp, table.deal
        if key.refusal:
            raise Refusal(key.refusal)
        if key.needs and not stamp.by:
            raise Refusal(say("That needs a PIN"))
        for ask in key.asks:
            for option in ask.options:
                if option.refusal and option.value == self.answers.get(ask.name):
                    raise Refusal(option.refusal, about=ask.name)
        signed = {"stamp": stamp} if key.signed else {}
        command = key.command(**self.answers, **signed)
        if deal and deal.evidence.alarms:
            yield facts.AlarmSeen()
        if key.query and (query := key.query(table, **self.answers)):
            # Try the press first, so that the dealer is not asked to confirm a refused amount.
            decide(table, Press(key._replace(query=None), self.answers, stamp))
            yield query
            return
        if key.undo:
            floor = key.floor_undoes or key.needs == "floor"
            amount = key.label.values.get("amount")
            yield facts.UndoPoint(key.label.template, amount, key.undo, floor)
        if key.incident:
            yield incident(table, key.incident, key.label, stamp)
        if deal and deal.ruling and key.incident == "mistake":
            yield facts.RulingFollowed()
        yield from command.decide(table)
