"""Puts what the rules of betting have done into facts.

The rules work on a copy of the betting. The table's own changes only through these facts.
"""

from collections.abc import Iterator

from controller.rules.betting import Betting
from controller.rules.moves import Move
from controller.table import facts
from controller.table.facts import Fact
from controller.table.state import Deal


def turn_passed(betting: Betting) -> facts.TurnPassed:
    return facts.TurnPassed(
        to_act=tuple(betting.waiting),
        to_match=betting.to_match,
        level=betting.level,
        wagers=betting.wagers,
        acted=tuple(sorted(betting.acted)),
        big=betting.big,
        uncapped=betting.uncapped,
        aggressor=betting.aggressor,
        open_folds=tuple(betting.open_folds),
    )


def make(deal: Deal, move: Move) -> Iterator[Fact]:
    after = deal.betting.copy()
    after.make(move)
    yield acted(move)
    yield from _aftermath(deal, after)


def acted(move: Move) -> facts.Acted:
    match move.kind:
        case "bring_in" | "check" | "call" | "bet" | "complete" | "raise" | "fold" as action:
            return facts.Acted(move.seat, action, move.chips, move.total, move.all_in)
    raise ValueError(f"{move.kind} is no player's act")


def recount(deal: Deal, seat: int, change: int) -> Iterator[Fact]:
    after = deal.betting.copy()
    after.recount(seat, change)
    to_ante = after.paid[seat] - deal.betting.paid[seat] if after.street < 3 else 0
    yield facts.StackRecounted(seat, change, to_ante)
    yield from _aftermath(deal, after)


def kill(deal: Deal, seat: int) -> Iterator[Fact]:
    after = deal.hand.copy()
    after.kill(seat)
    yield facts.Killed(seat, pots_closed=seat in after.mucked)
    yield from _aftermath(deal, after.betting)


def _aftermath(deal: Deal, after: Betting) -> Iterator[Fact]:
    last = after.moves[-1]
    if last.kind == "returned":
        yield facts.BetReturned(last.seat, -last.chips, last.total)
    if deal.betting.waiting:
        yield turn_passed(after)
