"""The betting keys. A recorded stack is an estimate, so only the dealer's word makes it all-in."""

from collections.abc import Iterator
from functools import partial

from controller.rules.betting import Act, Betting
from controller.rules.moves import Move
from controller.rules.words import Refusal, Words, say
from controller.table.deal import WAGERS, Deal
from controller.table.events import Pressed
from controller.table.state import Do, Key, Table, Where, ask_seat, number
from controller.table.terms import MAX_AMOUNT
from controller.table.view import Ask, Step


def _deep(betting: Betting) -> Betting:
    """The betting as it is if the player to act has plenty behind."""
    seat = betting.waiting[0]
    if betting.stacks[seat] > betting.wager_totals()[-1]:
        return betting
    deep = betting.copy()
    deep.stacks[seat] += MAX_AMOUNT
    return deep


def _passive(betting: Betting) -> Act:
    return "bring_in" if betting.bring_in_due else "call"


def _forced(deal: Deal) -> tuple[Act, Words] | None:
    """The only act left to a player who is absent, out of time, or bound by an act out of turn."""
    betting = deal.betting
    seat = betting.waiting[0]
    if seat in deal.absent or deal.time_up:
        if betting.bring_in_due and seat == betting.opener:
            return "bring_in", say("Post the bring-in for seat {seat}", seat=seat)
        if seat in deal.absent:
            return "fold", say("Seat {seat} is absent: the hand is dead", seat=seat)
        if betting.bring_in_due or betting.to_match > betting.bets.get(seat, 0):
            return "fold", say("Time is up: seat {seat} folds", seat=seat)
        return "call", say("Time is up: seat {seat} checks", seat=seat)
    bound = deal.bound.get(seat)
    if bound and (bound.act == "fold" or bound.wagers == deal.count(WAGERS)):
        try:
            move = _deep(betting).judge(seat, bound.act)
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


def act_step(deal: Deal) -> Step:
    betting = deal.betting
    seat = betting.waiting[0]
    stack, owed = betting.stacks[seat], betting.to_match - betting.bets.get(seat, 0)
    if deal.short_bet:
        return all_in_step(seat, stack)
    if forced := _forced(deal):
        words = forced[1]
    elif betting.bring_in_due:
        amount = betting.stakes.bring_in
        words = (
            say("Seat {seat} brings in {amount:money}", seat=seat, amount=amount)
            if seat == betting.opener
            else say("Seat {seat}: fold, or bring in {amount:money}", seat=seat, amount=amount)
        )
    elif owed:
        words = say("Seat {seat}: {amount:money} to call", seat=seat, amount=owed)
    else:
        words = say("Seat {seat}: check or bet", seat=seat)
    return Step("act", words, seat=seat)


def all_in_step(seat: int, stack: int) -> Step:
    words = say("Seat {seat}: all-in, or more behind?", seat=seat)
    detail = say("The record has {amount:money} for this seat", amount=stack)
    return Step("all_in_or_more", words, (detail,), seat)


def act_keys(deal: Deal) -> Iterator[Key]:
    betting, forced = deal.betting, _forced(deal)
    seat, deep = betting.waiting[0], _deep(betting)

    def key(name: str, where: Where, act: Act, idle: Words, total: int | None = None) -> Key:
        do = partial(_act, act, total)
        if forced and forced[0] != act:
            return Key(name, where, idle, do, refusal=forced[1])
        try:
            return Key(name, where, describe(deep.judge(seat, act, total)), do)
        except Refusal as refusal:
            return Key(name, where, idle, do, refusal=refusal.words)

    yield key("fold", "fold", "fold", say("Fold"))
    yield key("call", "call", _passive(betting), say("Call") if betting.to_match else say("Check"))
    bet = key("bet", "bet", "bet", say("Raise") if betting.to_match else say("Bet"))
    yield bet
    if not bet.refusal and len(totals := betting.wager_totals()) > 1:
        yield key("bet_big", "choice", "bet", say("Bet"), totals[1])
    called = betting.stakes.bring_in if betting.bring_in_due else betting.to_match
    most = (called if bet.refusal else betting.wager_totals()[-1]) - betting.bets.get(seat, 0)
    if most and not (forced and forced[0] == "fold"):
        yield from _all_in_keys(betting.stacks[seat], runs_out=betting.stacks[seat] <= most)


def _all_in_keys(stack: int, runs_out: bool) -> Iterator[Key]:
    if runs_out:
        label = say("All-in {amount:money}", amount=stack)
        yield Key("all_in", "next", label, lambda table, _: _all_in(table, stack))
    yield Key(
        "all_in_for",
        "choice",
        say("All-in for…"),
        lambda table, press: _all_in(table, number(press, "amount")),
        (Ask("amount", "amount", say("Chips put in now")),),
    )


def short_bet_keys(deal: Deal) -> Iterator[Key]:
    yield _more_behind_key(_more_behind)
    yield from _all_in_keys(deal.betting.stacks[deal.betting.waiting[0]], runs_out=True)


def _more_behind_key(do: Do) -> Key:
    asks = (Ask("amount", "amount", say("Chips left behind after this")),)
    return Key("more_behind", "choice", say("More behind"), do, asks)


def _act(act: Act, total: int | None, table: Table, _: Pressed) -> None:
    deal = table.playing
    seat = deal.betting.waiting[0]
    move = _deep(deal.betting).judge(seat, act, total)
    if move.chips >= deal.betting.stacks[seat]:
        deal.short_bet = act, total
    else:
        _make(deal, move)


def _make(deal: Deal, move: Move) -> None:
    deal.betting.make(move)
    deal.bound = {seat: bound for seat, bound in deal.bound.items() if seat != move.seat}
    end_turn(deal)


def end_turn(deal: Deal) -> None:
    deal.short_bet = deal.clock = None
    deal.time_up = False


def recount(table: Table, seat: int, change: int) -> None:
    if change:
        table.playing.betting.recount(seat, change)
        table.cash("correction", seat, change)


def _all_in(table: Table, chips: int) -> None:
    deal = table.playing
    betting = deal.betting
    seat = betting.waiting[0]
    total = betting.bets.get(seat, 0) + chips
    forced = _forced(deal)
    recount(table, seat, chips - betting.stacks[seat])
    if not chips:
        end_turn(deal)
    elif total <= (betting.stakes.bring_in if betting.bring_in_due else betting.to_match):
        _make(deal, betting.judge(seat, _passive(betting)))
    elif forced and forced[0] != "bet":
        raise Refusal(forced[1])
    else:
        _make(deal, betting.judge(seat, "bet", total))


def _behind(press: Pressed) -> int:
    if not number(press, "amount"):
        raise Refusal(say("With nothing behind, the player is all-in"))
    return number(press, "amount")


def _more_behind(table: Table, press: Pressed) -> None:
    deal = table.playing
    assert deal.short_bet
    seat = deal.betting.waiting[0]
    cost = _deep(deal.betting).judge(seat, *deal.short_bet).chips
    recount(table, seat, cost + _behind(press) - deal.betting.stacks[seat])
    _make(deal, deal.betting.judge(seat, *deal.short_bet))


def short_ante_keys(deal: Deal) -> Iterator[Key]:
    seat = deal.short_antes[0]
    chips = deal.betting.paid[seat]
    label = say("All-in {amount:money}", amount=chips)
    yield Key("all_in", "next", label, lambda table, _: _ante_from(table, seat, chips))
    ante = deal.terms.stakes.ante
    yield _more_behind_key(lambda table, press: _ante_from(table, seat, ante + _behind(press)))
    yield ante_all_in_key([seat])._replace(where="choice", label=say("All-in for…"))


def ante_all_in_key(seats: list[int]) -> Key:
    asks = (ask_seat(seats), Ask("amount", "amount", say("Chips put in now")))
    return Key("ante_all_in", "seats", say("All-in at the ante"), _ante_all_in, asks)


def _ante_all_in(table: Table, press: Pressed) -> None:
    ante, chips = table.playing.terms.stakes.ante, number(press, "amount")
    if not 0 < chips <= ante:
        raise Refusal(say("An ante is more than nothing, and {amount:money} at most", amount=ante))
    _ante_from(table, number(press, "seat"), chips)


def _ante_from(table: Table, seat: int, chips: int) -> None:
    deal = table.playing
    recount(table, seat, chips - deal.betting.paid[seat] - deal.betting.stacks[seat])
    deal.short_antes = tuple(other for other in deal.short_antes if other != seat)


def seventh_keys() -> Iterator[Key]:
    yield Key("play_on", "next", say("Plays on"), partial(_seventh, False))
    yield Key("as_all_in", "choice", say("Treated as all-in"), partial(_seventh, True))


def _seventh(as_all_in: bool, table: Table, _: Pressed) -> None:
    deal = table.playing
    seat, deal.exposed_seventh = deal.exposed_seventh[0], deal.exposed_seventh[1:]
    if as_all_in:
        deal.withdrawn = {**deal.withdrawn, seat: deal.betting.withdraw(seat)}
        deal.by_the_book = False
