"""The betting keys."""

from collections.abc import Iterator, Sequence
from functools import partial

from controller.rules.betting import Act, Betting
from controller.rules.words import Refusal, Words, say
from controller.table import facts, turns
from controller.table.commands.base import Command, Key, ask_seat, cash, query_if_far
from controller.table.dealer_view import Ask, Where
from controller.table.facts import Fact
from controller.table.state import Deal, Table
from controller.table.view import Step

ONE_TAP_AMOUNTS = 6  # at spread limit, the most amounts that get a key each

_PUT_IN = Ask("amount", "amount", say("Chips put in now"))
_BEHIND = Ask("amount", "amount", say("Chips left behind after this"))


def act_step(deal: Deal) -> Step:
    betting = deal.betting
    seat = betting.waiting[0]
    if deal.short_bet:
        return all_in_step(seat, betting.stacks[seat])
    forced = turns.forced_act(deal, betting)
    return Step("act", forced[1] if forced else name_turn(betting), seat=seat)


def name_turn(betting: Betting) -> Words:
    """Whose turn it is, and for how much."""
    seat, bring_in = betting.waiting[0], betting.stakes.bring_in
    if betting.bring_in_due and seat == betting.opener:
        return say("Seat {seat} brings in {amount:money}", seat=seat, amount=bring_in)
    if betting.bring_in_due:
        return say("Seat {seat}: fold, or bring in {amount:money}", seat=seat, amount=bring_in)
    if owed := betting.to_match - betting.bets.get(seat, 0):
        return say("Seat {seat}: {amount:money} to call", seat=seat, amount=owed)
    return say("Seat {seat}: check or bet", seat=seat)


def all_in_step(seat: int, stack: int) -> Step:
    words = say("Seat {seat}: all-in, or more behind?", seat=seat)
    detail = say("The record has {amount:money} for this seat", amount=stack)
    return Step("all_in_or_more", words, (detail,), seat)


def seventh_step(seat: int) -> Step:
    words = say("Seat {seat}: play on, or be treated as all-in?", seat=seat)
    return Step("exposed_seventh", words, seat=seat)


def act_keys(deal: Deal) -> Iterator[Key]:
    betting, forced = deal.betting, turns.forced_act(deal, deal.betting)
    seat, deep = betting.waiting[0], turns.with_deep_stack(betting)

    def key(name: str, where: Where, act: Act, idle: Words, total: int | None = None) -> Key:
        """A betting key. `idle` is its label while it is not allowed."""
        command = partial(TakeTurn, act, total)
        if forced and forced[0] != act:
            return Key(name, where, idle, command, refusal=forced[1])
        try:
            return Key(name, where, turns.describe(deep.judge(seat, act, total)), command)
        except Refusal as refusal:
            return Key(name, where, idle, command, refusal=refusal.words)

    yield key("fold", "fold", "fold", say("Fold"))
    yield key(
        "call", "call", turns.passive(betting), say("Call") if betting.to_match else say("Check")
    )
    bet = key("bet", "bet", "bet", say("Raise") if betting.to_match else say("Bet"), deal.wager)
    yield bet
    totals = () if bet.refusal else betting.wager_totals()
    spread = betting.stakes.spread_limit and len(totals) > 1
    if len(totals) > 1 and not spread:
        yield key("bet_big", "choice", "bet", say("Bet"), totals[1])
    stack, put_in = betting.stacks[seat], betting.bets.get(seat, 0)
    least, most = (totals[0], totals[-1]) if totals else (turns.to_stay_in(betting),) * 2
    steps_up = spread and put_in + stack > least
    if spread:
        yield from _amount_keys(deal, totals, steps_up)
    if most > put_in and not (forced and forced[0] == "fold"):
        if put_in + stack <= most:
            yield _all_in_key(stack, "choice" if steps_up else "next")
        yield _ALL_IN_FOR


def _amount_keys(deal: Deal, totals: Sequence[int], steps_up: bool) -> Iterator[Key]:
    """The keys that choose a spread-limit amount. Next steps the Bet key through the amounts."""
    label = say("Raise to…") if deal.betting.to_match else say("Bet…")
    asked = say(
        "To how much in all? {least:money} to {most:money}", least=totals[0], most=totals[-1]
    )
    yield Key("bet_to", "choice", label, BetTo, (Ask("amount", "amount", asked),))
    for total in totals if len(totals) <= ONE_TAP_AMOUNTS else ():
        yield Key(
            f"bet_to_{total}", "amount", say("{amount:money}", amount=total), partial(BetTo, total)
        )
    if steps_up:
        total = totals[(totals.index(deal.wager or totals[0]) + 1) % len(totals)]
        label = say("Next amount: {amount:money}", amount=total)
        yield Key("next_amount", "next", label, partial(ChooseWager, total), undo=None)


def _all_in_key(stack: int, where: Where = "next") -> Key:
    return Key("all_in", where, say("All-in {amount:money}", amount=stack), partial(GoAllIn, stack))


def short_bet_keys(deal: Deal) -> Iterator[Key]:
    yield Key("more_behind", "choice", say("More behind"), MoreBehind, (_BEHIND,))
    yield _all_in_key(deal.betting.stacks[deal.betting.waiting[0]])
    yield _ALL_IN_FOR


def short_ante_keys(deal: Deal) -> Iterator[Key]:
    seat = deal.short_antes[0]
    chips = deal.betting.paid[seat]
    label = say("All-in {amount:money}", amount=chips)
    yield Key("all_in", "next", label, partial(AnteAllIn, seat, chips))
    yield Key(
        "more_behind", "choice", say("More behind"), partial(AnteMoreBehind, seat), (_BEHIND,)
    )
    yield ante_all_in_key([seat])._replace(where="choice", label=say("All-in for…"))


def ante_all_in_key(seats: list[int]) -> Key:
    asks = ask_seat(seats), _PUT_IN
    return Key(
        "ante_all_in", "seats", say("All-in at the ante"), AnteAllIn, asks, query=_query_ante
    )


def _query_all_in(table: Table, amount: int) -> facts.AmountQueried | None:
    betting = table.playing.betting
    seat = betting.waiting[0]
    return query_if_far(table, facts.AmountQueried("all_in", seat, amount, betting.stacks[seat]))


def _query_ante(table: Table, seat: int, amount: int) -> facts.AmountQueried | None:
    betting = table.playing.betting
    recorded = betting.paid[seat] + betting.stacks[seat]
    return query_if_far(table, facts.AmountQueried("all_in_at_the_ante", seat, amount, recorded))


def recount(table: Table, seat: int, change: int, small_change: int = 0) -> Iterator[Fact]:
    """Correct the stack of a player who is in the hand."""
    deal = table.playing
    after = deal.betting.copy()
    after.recount(seat, change)
    stakes = deal.terms.stakes
    if stakes.small_change(after.stacks[seat]) or after.paid[seat] % stakes.least_stack:
        raise Refusal(say("Small change is not bet: leave it out"), about="amount")
    if change or small_change:
        yield from turns.recount(deal, seat, change, small_change)
        yield from cash(table, "correction", seat, change + small_change)


def less_bought(table: Table, seat: int, counted: int) -> int:
    """A counted stack less any chips bought during the hand, which play only from the next."""
    bought = table.shift.players[seat].bought
    if counted < bought:
        words = say("Count the {amount:money} just bought as well", amount=bought)
        raise Refusal(words, about="amount")
    return counted - bought


def _behind(table: Table, seat: int, counted: int) -> int:
    if not (behind := less_bought(table, seat, counted)):
        raise Refusal(say("With nothing behind, the player is all-in"), about="amount")
    return behind


class TakeTurn(Command):
    act: Act
    total: int | None = None

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from turns.take(table.playing, self.act, self.total)


class BetTo(Command):
    amount: int  # the street's total

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from turns.take(table.playing, "bet", self.amount)


class ChooseWager(Command):
    total: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.WagerChosen(self.total)


class GoAllIn(Command):
    amount: int  # the chips put in by this act

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        betting, forced = deal.betting, turns.forced_act(deal, deal.betting)
        seat = betting.waiting[0]
        total = betting.bets.get(seat, 0) + self.amount
        yield from recount(table, seat, self.amount - betting.stacks[seat])
        if not self.amount:
            return
        if total <= turns.to_stay_in(betting):
            yield from turns.make(deal, betting.judge(seat, turns.passive(betting)))
        elif forced and forced[0] != "bet":
            raise Refusal(forced[1])
        else:
            yield from turns.make(deal, betting.judge(seat, "bet", total))


_ALL_IN_FOR = Key(
    "all_in_for", "choice", say("All-in for…"), GoAllIn, (_PUT_IN,), query=_query_all_in
)


class MoreBehind(Command):
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        betting, asked = deal.betting, deal.short_bet
        assert asked
        seat = betting.waiting[0]
        cost = turns.with_deep_stack(betting).judge(seat, asked.act, asked.total).chips
        yield from recount(
            table, seat, cost + _behind(table, seat, self.amount) - betting.stacks[seat]
        )
        yield from turns.make(deal, betting.judge(seat, asked.act, asked.total))


def _ante_from(table: Table, seat: int, chips: int) -> Iterator[Fact]:
    """Settle the ante of a player who really began the hand with this many chips."""
    betting = table.playing.betting
    yield from recount(table, seat, chips - betting.paid[seat] - betting.stacks[seat])
    yield facts.AnteSettled(seat)


class AnteAllIn(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        ante = table.playing.terms.stakes.ante
        if not 0 < self.amount <= ante:
            words = say("An ante is more than nothing, and {amount:money} at most", amount=ante)
            raise Refusal(words, about="amount")
        yield from _ante_from(table, self.seat, self.amount)


class AnteMoreBehind(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        behind = _behind(table, self.seat, self.amount)
        yield from _ante_from(table, self.seat, table.playing.terms.stakes.ante + behind)


class ChooseOnSeventh(Command):
    as_all_in: bool

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        seat = deal.exposed_seventh[0]
        if self.as_all_in:
            yield facts.SeventhChosen(seat, withdrawn=deal.betting.stacks[seat])
            yield facts.LeftTheBook()
        else:
            yield facts.SeventhChosen(seat)


SEVENTH_KEYS = (
    Key("play_on", "next", say("Plays on"), partial(ChooseOnSeventh, False)),
    Key("as_all_in", "choice", say("Treated as all-in"), partial(ChooseOnSeventh, True)),
)
