"""A player's turn: what it allows, and the facts that it leads to.

The rules work on a copy of the betting; the table's own betting changes only through these facts. A
recorded stack is an estimate, so a player is all-in only when the dealer says so.
"""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.betting import Act, Betting
from controller.rules.moves import Move
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.facts import Fact
from controller.table.state import WAGERS, Deal
from controller.table.terms import MAX_AMOUNT


def with_deep_stack(betting: Betting) -> Betting:
    """The betting as it would be if the player to act had plenty of chips behind."""
    seat = betting.waiting[0]
    if betting.stacks[seat] > betting.level + betting.stakes.big_bet:
        return betting
    plenty = betting.copy()
    plenty.stacks[seat] += MAX_AMOUNT
    return plenty


def passive(betting: Betting) -> Act:
    return "bring_in" if betting.bring_in_due else "call"


def to_stay_in(betting: Betting) -> int:
    """The street's total for a player who neither folds nor raises."""
    return betting.stakes.bring_in if betting.bring_in_due else betting.to_match


def forced_act(deal: Deal, betting: Betting) -> tuple[Act, Words] | None:
    """The only act left to a player who is absent, out of time, or bound by an act out of turn.

    `betting` is the deal's own, or as it will be when some players have checked or folded.
    """
    seat = betting.waiting[0]
    if seat in deal.absent or (deal.time_up and seat == deal.clock):
        if betting.bring_in_due and seat == betting.opener:
            return "bring_in", say("Post the bring-in for seat {seat}", seat=seat)
        if seat in deal.absent:
            return "fold", say("Seat {seat} is absent: the hand is dead", seat=seat)
        if to_stay_in(betting) > betting.bets.get(seat, 0):
            return "fold", say("Time is up: seat {seat} folds", seat=seat)
        return "call", say("Time is up: seat {seat} checks", seat=seat)
    bound = deal.bound.get(seat)
    if bound and (bound.act == "fold" or bound.wagers == deal.count(WAGERS)):
        try:
            move = with_deep_stack(betting).judge(seat, bound.act)
        except Refusal:
            return None
        return bound.act, say("Seat {seat} is bound: {act}", seat=seat, act=describe(move))
    return None


def describe(move: Move) -> Words:
    match move.kind:
        case "fold":
            return say("Fold")
        case "check":
            return say("Check")
        case "call":
            return say("Call {amount:money}", amount=move.chips)
        case "bring_in":
            return say("Bring in {amount:money}", amount=move.chips)
        case "complete":
            return say("Complete to {amount:money}", amount=move.total)
        case "raise":
            return say("Raise to {amount:money}", amount=move.total)
    return say("Bet {amount:money}", amount=move.total)


def take(deal: Deal, act: Act, total: int | None = None) -> Iterator[Fact]:
    """Take the current player's turn. Any Refusal is raised before the first fact."""
    betting, forced = deal.betting, forced_act(deal, deal.betting)
    if forced and forced[0] != act:
        raise Refusal(forced[1])
    seat = betting.waiting[0]
    move = with_deep_stack(betting).judge(seat, act, total)
    if move.chips >= betting.stacks[seat]:
        yield facts.StackRanOut(act, total)
    else:
        yield from make(deal, move)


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
        largest=betting.largest,
    )


def make(deal: Deal, move: Move) -> Iterator[Fact]:
    after = deal.betting.copy()
    after.make(move)
    yield acted(move)
    yield from _aftermath(deal, after)


def fold_in_any_order(deal: Deal, seat: int) -> Iterator[Fact]:
    """A fold with cards only. The round stays open while two hands are live."""
    yield facts.Acted(seat, "fold")
    if deal.betting.waiting:
        live = deal.betting.live
        yield replace(turn_passed(deal.betting), to_act=tuple(live) if len(live) > 1 else ())


def end_round(deal: Deal) -> Iterator[Fact]:
    """With cards only, end the round that is open, if any."""
    if deal.betting.waiting:
        yield facts.TurnPassed()


def acted(move: Move) -> facts.Acted:
    match move.kind:
        case "bring_in" | "check" | "call" | "bet" | "complete" | "raise" | "fold" as action:
            return facts.Acted(move.seat, action, move.chips, move.total, move.all_in)
    raise ValueError(f"{move.kind} is no player's act")


def recount(deal: Deal, seat: int, change: int, small_change: int = 0) -> Iterator[Fact]:
    after = deal.betting.copy()
    after.recount(seat, change)
    to_ante = after.paid[seat] - deal.betting.paid[seat] if after.street < 3 else 0
    yield facts.StackRecounted(seat, change, to_ante, small_change)
    yield from _aftermath(deal, after)


def kill(deal: Deal, seat: int) -> Iterator[Fact]:
    after = deal.hand.copy()
    after.kill(seat)
    yield facts.Killed(seat, pots_closed=seat in after.mucked)
    yield from _aftermath(deal, after.betting)


def yet_to_play(deal: Deal) -> list[int]:
    """In a tournament, the seats whose hands die at once if their players are absent."""
    betting = deal.betting
    if not deal.terms.level or betting.street > 3 or 4 in deal.felt.begun or deal.hand.tabled:
        return []
    played = {move.seat for move in betting.moves if move.kind in ("call", *WAGERS)}
    return [seat for seat in deal.hand.live if seat not in played]


def kill_the_absent(deal: Deal) -> Iterator[Fact]:
    """Kill absent tournament players' hands once third street is out.

    A bring-in that is owed is posted first, and the last live hand is spared.
    """
    betting = deal.betting
    if not deal.absent or betting.street != 3:
        return
    away = [seat for seat in yet_to_play(deal) if seat in deal.absent]
    for seat in sorted(away, key=lambda seat: seat == betting.opener):
        owes_bring_in = betting.bring_in_due and seat == betting.turn == betting.opener
        if len(deal.hand.live) > 1 and not owes_bring_in:
            after = betting.copy()
            after.kill(seat)  # even after an all-in, so that the antes are forfeit
            yield facts.Killed(seat, absent=True)
            yield from _aftermath(deal, after)
            yield facts.LeftTheBook()


def _aftermath(deal: Deal, after: Betting) -> Iterator[Fact]:
    last = after.moves[-1]
    if last.kind == "returned":
        yield facts.BetReturned(last.seat, -last.chips, last.total)
    if deal.betting.waiting:
        yield turn_passed(after)
