"""A game with cards only: its betting round, its folds, and a showdown in any order."""

from collections.abc import Iterator
from functools import partial

from controller.rules.dealing import place_of
from controller.rules.words import Words, say
from controller.table import facts, turns
from controller.table.commands.base import Command, Key
from controller.table.commands.showdown import Muck, Show
from controller.table.dealing import places_of, short_stub
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import Deal, Table
from controller.table.terms import name_limits
from controller.table.view import Step
from controller.table.waiting import Wait


def round_step(deal: Deal) -> Step:
    betting, size = deal.betting, size_of_the_bet(deal)
    seat = betting.opener if betting.opener in betting.live else None
    bets, short = say("Bets of {size}", size=size), _stub_is_short(deal)
    if short:
        then = say("The stub is short: press “Betting is over” before you deal")
    elif deal.street < 7:
        then = say("Key each fold, then deal on")
    else:
        then = say("Key each fold, then each hand that shows")
    if seat is None:
        return Step("act", bets, (then,), warns=short)
    if deal.street == 3:
        words = say(
            "Seat {seat} brings in {amount:money}", seat=seat, amount=betting.stakes.bring_in
        )
        return Step("act", words, (bets, then), seat)
    words = say("Seat {seat} opens for {size}", seat=seat, size=size)
    return Step("act", words, (then,), seat, warns=short)


def size_of_the_bet(deal: Deal) -> Words:
    stakes = deal.terms.stakes
    if stakes.spread_limit:
        return name_limits(stakes.small_bet, stakes.big_bet, spread_limit=True)
    size, *doubled = deal.betting.wager_totals()
    if doubled:
        return say("{small:money} or {big:money}", small=size, big=doubled[0])
    return say("{amount:money}", amount=size)


def _stub_is_short(deal: Deal) -> bool:
    """Whether the next street needs a reshuffle, which must come before its first draw."""
    coming = places_of(deal, deal.street + 1) if 3 < deal.street < 7 else ()
    due = [place for place in coming if place not in deal.felt.lies]
    return bool(due) and short_stub(deal, due)


def may_fold(deal: Deal, seat: int) -> bool:
    """A fold is taken in a round, or late, until the seat is known to have had its next card."""
    if deal.dealing:
        return deal.street > 3 and place_of(seat, deal.street - 1) not in deal.felt.proved
    return deal.phase is Phase.BETTING


def showdown_step(deal: Deal) -> Step:
    words = say("Seats {seats:list}: show or muck", seats=tuple(deal.hand.face_down))
    return Step("show", words, (say("Key them in any order"),))


def seat_keys(deal: Deal, wait: Wait) -> Iterator[Key]:
    """The keys that are drawn on the seats, and the key that ends a round with no draw."""
    if wait.kind == "act" and deal.street < 7:
        yield Key("end_round", "next", say("Betting is over"), EndRound)
    showdown = deal.street == 7 and wait.kind in ("act", "show", "down_card")
    for seat in deal.hand.face_down if len(deal.hand.live) > 1 else ():
        if showdown:
            yield Key(f"show_{seat}", "ahead", say("Show"), partial(ShowNow, seat), seat=seat)
            muck = partial(MuckNow, seat)
            yield Key(f"muck_{seat}", "ahead", say("Muck"), muck, seat=seat)
        if may_fold(deal, seat):
            yield fold_key(seat)


def fold_key(seat: int) -> Key:
    return Key(f"fold_{seat}", "ahead", say("Fold"), partial(Fold, seat), seat=seat)


class Fold(Command):
    """A fold. One that is keyed in mid-deal was made before it, so the street is laid again."""

    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        felt, street = deal.felt, deal.street
        yield from turns.fold_in_any_order(deal, self.seat)
        if deal.dealing and street in felt.begun and not felt.plans[street].common:
            cards_move = place_of(self.seat, street - 1) in felt.lies
            yield facts.CardsTakenUp(street)
            if cards_move:
                # This may be no missed fold, but one made after a street that was counted short.
                yield facts.CardsMoved(street)
            yield facts.StreetPlanned(street, tuple(deal.hand.dealt_to), felt.plans[street].burns)


class EndRound(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield from turns.end_round(table.playing)


class ShowNow(Show):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield from turns.end_round(table.playing)
        yield from super().decide(table)


class MuckNow(Muck):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield from turns.end_round(table.playing)
        yield from super().decide(table)
