"""Players who act out of turn, are slow or are away, and a bring-in by the wrong one."""

from collections.abc import Iterator
from functools import partial

from controller.rules.betting import Act
from controller.rules.words import say
from controller.table import facts, turns
from controller.table import ruling_words as words
from controller.table.advance import advance, open_betting
from controller.table.commands.base import Command, Key, ask_seat, mistake_key
from controller.table.commands.rulings import ACTED
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import ACTIONS, WAGERS, Deal, Table
from controller.table.waiting import Wait

_ACT = Ask(
    "act",
    "choice",
    say("What did the player do?"),
    (
        Option("fold", say("Fold")),
        Option("call", say("Check/Call")),
        Option("bet", say("Bet/Raise")),
    ),
)


def conduct_keys(deal: Deal, wait: Wait) -> Iterator[Key]:
    betting = deal.betting
    if len(betting.waiting) > 1:
        asks = ask_seat(betting.waiting[1:]), _ACT
        yield mistake_key("out_of_turn", words.OUT_OF_TURN, ActOutOfTurn, *asks, undo="chips")
    if deal.phase is Phase.BETTING and deal.street == 3 and wait.kind != "unknown_card":
        yield from _wrong_bring_in_keys(deal)
    if betting.waiting and deal.clock is None:
        yield mistake_key("clock", say("Clock called"), CallClock, undo="chips")
    may_leave = {*turns.yet_to_play(deal), *(() if betting.over else betting.with_chips)}
    if len(deal.hand.live) > 1 and (present := sorted(may_leave - deal.absent)):
        leaves = partial(SetAbsent, True)
        yield mistake_key("absent", say("Player absent"), leaves, ask_seat(present), undo="chips")
    if away := [seat for seat in betting.live if seat in deal.absent]:
        returns = partial(SetAbsent, False)
        yield Key("present", "wrong", say("Player is back"), returns, (ask_seat(away),))


def _wrong_bring_in_keys(deal: Deal) -> Iterator[Key]:
    betting = deal.betting
    acted = {move.seat for move in deal.street_moves() if move.kind in ACTIONS}
    if seats := sorted({*betting.with_chips, *acted} - deal.killed - {betting.opener}):
        asks = [ask_seat(seats)]
        if deal.count(ACTIONS) < 2:
            asks.append(ACTED)
        yield mistake_key("wrong_bring_in", words.BRING_IN, WrongBringIn, *asks, undo="chips")


class ActOutOfTurn(Command):
    seat: int
    act: Act

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield facts.ActedOutOfTurn(self.seat, self.act, deal.count(WAGERS))
        ruling: facts.Ruling = "early_fold_binds" if self.act == "fold" else "early_act_binds"
        yield facts.RulingGiven(ruling, self.seat, deal.betting.waiting[0])


class WrongBringIn(Command):
    seat: int
    acted: int = 1

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield facts.StreetResumed(3)
        if self.acted:
            yield facts.StreetOut(3)
            yield from open_betting(deal, self.seat)
            yield facts.LeftTheBook()
            yield facts.RulingGiven("bring_in_stands", self.seat)
        else:
            yield from advance(table)
            yield facts.RulingGiven("bring_in_put_right", self.seat, deal.betting.turn or 0)


class CallClock(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ClockCalled(table.playing.betting.waiting[0])


class SetAbsent(Command):
    absent: bool
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.Absent(self.seat, self.absent)
