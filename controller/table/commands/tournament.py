"""A one-table tournament: its entries, its clock, the chip race and its end."""

from collections.abc import Iterator
from functools import partial

from controller.rules.house import MAX_SEATS
from controller.rules.words import Refusal, Words, say
from controller.table import facts, schedule
from controller.table.commands.base import (
    Command,
    Key,
    Stamp,
    ask_seat,
    cash,
    floor_key,
    query_if_far,
)
from controller.table.commands.seating import NAME, Sit
from controller.table.facts import Fact
from controller.table.records import Clock, Finish, Shift
from controller.table.state import Table
from controller.table.view import Ask, Step

MOST_MINUTES = 24 * 60

_LEVEL = Ask("level", "number", say("Which level?"))
_MINUTES = Ask("minutes", "number", say("Minutes left in it"))
_NEW_STACK = Ask("amount", "amount", say("The stack after the race"))


def name_finish(finish: Finish) -> Words:
    who = say("{name}", name=finish.name) if finish.name else say("Seat {seat}", seat=finish.seat)
    return say("Place {n}: {who}", n=finish.place, who=who)


def won_step(shift: Shift, first: tuple[Words, ...]) -> Step:
    finishes = shift.contest.finishes
    places = tuple(map(name_finish, finishes))
    if shift.contest.ended:
        return Step("won", say("The tournament is over"), places)
    words = say("Seat {seat} wins the tournament", seat=shift.seat_of(finishes[0].player))
    return Step("won", words, (*first, *places))


def interval_step(shift: Shift, first: tuple[Words, ...]) -> Step | None:
    """What comes between two levels. `first` is what is left to do of the last hand."""
    if seats := schedule.to_race(shift):
        seat, chip = seats[0], shift.terms.stakes.chip
        race = say("Race off the chips under {chip:money}. Nobody is raced out", chip=chip)
        words = say("Seat {seat}: the stack after the race", seat=seat)
        return Step("race", words, (*first, race), seat)
    if shift.tournament and shift.tournament.clock.on_break:
        return Step("break", say("Break"), first)
    return None


def race_keys(shift: Shift, seat: int) -> Iterator[Key]:
    """A race gives a player one more chip, or none."""
    stack, chip = shift.players[seat].stack, shift.terms.stakes.chip
    down = stack - stack % chip

    def key(name: str, label: Words) -> Key:
        return Key(name, "choice", label, partial(Race, seat, label.values["amount"]))

    if down == stack:
        yield key("race_down", say("Still {amount:money}", amount=stack))._replace(where="next")
    else:
        if down:
            yield key("race_down", say("Down to {amount:money}", amount=down))
        yield key("race_up", say("Up to {amount:money}", amount=down + chip))
    command, query = partial(Race, seat), partial(_query, seat)
    yield Key("raced", "choice", say("Another amount…"), command, (_NEW_STACK,), query=query)


def _query(seat: int, table: Table, amount: int) -> facts.AmountQueried | None:
    recorded = table.shift.players[seat].stack
    return query_if_far(table, facts.AmountQueried("race", seat, amount, recorded))


def entry_keys(table: Table) -> Iterator[Key]:
    shift = table.shift
    empty = [seat for seat in range(1, MAX_SEATS + 1) if seat not in shift.players]
    if empty and not shift.tournament_over:
        key = Key("sit", "seats", say("Seat a player"), Enter, (ask_seat(empty), NAME))
        late = key._replace(label=say("Seat a late player"), needs="floor", incident="floor")
        yield late if shift.played or table.deal else key


def floor_keys(table: Table, step: Step) -> Iterator[Key]:
    shift, clock = table.shift, table.shift.contest.clock
    if shift.tournament_over:
        return
    if clock.running:
        yield floor_key("pause_clock", say("Pause the clock"), PauseClock)._replace(signed=True)
    else:
        yield floor_key("run_clock", say("Start the clock"), RunClock)
    yield floor_key("set_clock", say("Set the clock"), SetClock, _LEVEL, _MINUTES)
    if table.deal:
        return
    if step.kind == "break":
        yield floor_key("end_break", say("End the break"), EndBreak)._replace(where="choice")
    if playing := [seat for seat, player in shift.players.items() if player.stack]:
        label = say("Take a player out")
        yield floor_key("remove", label, Remove, ask_seat(playing), undo="chips")
        yield floor_key("end_tournament", say("End the tournament"), EndTournament)


def before_the_deal(shift: Shift) -> Iterator[Fact]:
    """Those who are out leave, and the first hand starts the clock."""
    for seat, player in shift.players.items():
        if not player.stack:
            yield facts.PlayerLeft(seat)
    if not shift.played and not shift.contest.clock.running:
        yield facts.ClockRan(shift.contest.clock._replace(running=True))


class Enter(Command):
    seat: int
    name: str

    def decide(self, table: Table) -> Iterator[Fact]:
        chips, chip = table.shift.spread.starting_chips, table.shift.terms.stakes.chip
        short_of_a_chip = -chips % chip  # for one who comes after a race
        yield from Sit(self.seat, chips + short_of_a_chip, self.name).decide(table)


class Race(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        player, chip = table.shift.players[self.seat], table.shift.terms.stakes.chip
        if self.amount % chip:
            raise Refusal(say("The smallest chip is {amount:money}", amount=chip), about="amount")
        if not self.amount:
            words = say("Nobody is raced out: give one chip of {chip:money}", chip=chip)
            raise Refusal(words, about="amount")
        change = self.amount - player.stack
        # No race moves a stack by a whole chip, so that much was a miscount.
        yield from cash(table, "race" if abs(change) < chip else "correction", self.seat, change)
        yield facts.StackRaced(player.number)


class PauseClock(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        clock = table.shift.contest.clock
        left = clock.left if self.stamp.level_left is None else self.stamp.level_left
        yield facts.ClockSet(clock._replace(left=left, running=False))


class RunClock(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ClockSet(table.shift.contest.clock._replace(running=True))


class SetClock(Command):
    level: int
    minutes: int

    def decide(self, table: Table) -> Iterator[Fact]:
        levels = table.shift.spread.levels
        if not 1 <= self.level <= len(levels):
            raise Refusal(say("The levels go from 1 to {n}", n=len(levels)), about="level")
        if self.minutes > MOST_MINUTES:
            raise Refusal(say("That is more than a day"), about="minutes")
        clock = Clock(self.level, 60 * self.minutes, running=table.shift.contest.clock.running)
        yield facts.ClockSet(schedule.after(clock, 0, levels))


class EndBreak(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        clock = table.shift.contest.clock
        yield facts.ClockSet(schedule.after(clock, clock.left, table.shift.spread.levels))


class Remove(Command):
    """The chips leave play. Before the first hand the player was never in it, and has no place."""

    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from cash(table, "correction", self.seat, -table.shift.players[self.seat].stack)
        if not table.shift.played:
            yield facts.PlayerLeft(self.seat)


class EndTournament(Command):
    """Those who are still in are placed by their chips."""

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.UndoLimited()
        yield facts.TournamentEnded()
