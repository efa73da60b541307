"""A one-table tournament: its entries, its clock, the chip race and its end."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from controller.rules.house import MAX_SEATS
from controller.rules.words import Refusal, Words, say
from controller.table import facts, schedule
from controller.table.commands.base import (
    Command,
    Key,
    Stamp,
    ask_player,
    ask_seat,
    cash,
    floor_key,
    query_if_far,
)
from controller.table.commands.seating import NAME, Sit
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.payout import paid_seats
from controller.table.records import Clock, Finish, Shift
from controller.table.state import Table
from controller.table.view import Step

MOST_MINUTES = 24 * 60

_LEVEL = Ask("level", "number", say("Which level?"))
_MINUTES = Ask("minutes", "number", say("Minutes left in it"))
_NEXT_LEVEL = Ask("level", "number", say("Which level follows the break?"))
_BREAK_MINUTES = Ask("minutes", "number", say("Minutes left in the break"))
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
    """The chip race or break between levels, if any. `first` has the last hand's steps."""
    if seats := schedule.to_race(shift):
        seat, race = seats[0], schedule.name_race(shift.terms.stakes.chip)
        words = say("Seat {seat}: the stack after the race", seat=seat)
        return Step("race", words, (*first, race), seat)
    if shift.tournament and shift.tournament.clock.on_break and not schedule.to_deal_again(shift):
        return Step("break", say("Break"), first)
    return None


def race_keys(shift: Shift, seat: int) -> Iterator[Key]:
    """The keys for a stack after the race, which rounds it down or up to a whole chip."""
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
    """Keys to enter or re-enter. An entry changes the places, so closing the shift bars it."""
    shift, tournament = table.shift, table.shift.contest
    if tournament.final or tournament.ended:
        return
    empty = [seat for seat in range(1, MAX_SEATS + 1) if seat not in shift.players]
    if empty and not shift.tournament_over:
        key = Key("sit", "seats", say("Seat a player"), Enter, (ask_seat(empty), NAME))
        late = key._replace(label=say("Seat a late player"), needs="floor", incident="floor")
        yield late if shift.begun or table.deal else key
    vacated = [] if table.deal else [seat for seat, p in shift.players.items() if not p.has_chips]
    if (out := _who_is_out(shift)) and (free := sorted(empty + vacated)):
        options = tuple(Option(finish.player, name_finish(finish)) for finish in out)
        asks = (
            Ask("player", "choice", say("Who enters again?"), options, always=True),
            ask_seat(free),
        )
        key = floor_key("re_enter", say("Re-enter a player"), ReEnter, *asks, undo="chips")
        yield key._replace(where="seats")


def bust_keys(shift: Shift) -> Iterator[Key]:
    """With cards only, the dealer says who has lost every chip in the hand that was just paid."""
    last = shift.last
    if last and not last.void and shift.terms.cards_only and not shift.tournament_over:
        losers = {seat.player for seat in last.seats} - {seat.player for seat in paid_seats(last)}
        seats = [s for s, p in shift.players.items() if p.uncounted and p.number in losers]
        if seats:
            ask = ask_player(shift, seats, label=say("Who is out? Key the shortest stack first"))
            yield Key("bust", "choice", say("A player is out"), Remove, (ask,))


def _who_is_out(shift: Shift) -> list[Finish]:
    """The players who are out. One who re-entered in mid-hand keeps a place until the hand ends."""
    playing = {player.number for player in shift.players.values() if player.has_chips}
    return [finish for finish in shift.contest.finishes if finish.player not in playing]


def floor_keys(table: Table, step: Step) -> Iterator[Key]:
    shift, clock = table.shift, table.shift.contest.clock
    if shift.tournament_over:
        return
    if clock.running:
        yield floor_key("pause_clock", say("Pause the clock"), PauseClock)._replace(signed=True)
    else:
        yield floor_key("run_clock", say("Start the clock"), RunClock)
    if clock.on_break:
        label = say("Set the break's clock")
        yield floor_key("set_clock", label, SetClock, _NEXT_LEVEL, _BREAK_MINUTES)
    else:
        yield floor_key("set_clock", say("Set the clock"), SetClock, _LEVEL, _MINUTES)
    if table.deal:
        return
    if step.kind == "break":
        yield floor_key("end_break", say("End the break"), EndBreak)._replace(where="choice")
    if playing := [seat for seat, player in shift.players.items() if player.has_chips]:
        label = say("Take a player out")
        yield floor_key("remove", label, Remove, ask_player(shift, playing), undo="chips")
        yield floor_key("end_tournament", say("End the tournament"), EndTournament)


def before_the_deal(shift: Shift) -> Iterator[Fact]:
    """Players who are out leave their seats, and the first hand starts the clock."""
    for seat, player in shift.players.items():
        if not player.has_chips:
            yield facts.PlayerLeft(seat)
    if not shift.begun and not shift.contest.clock_started:
        yield facts.ClockRan(shift.contest.clock._replace(running=True))


def clock_at_the_end(before: Table, after: Table, stamp: Stamp) -> Iterator[Fact]:
    """Record the clock's exact reading when a press ends the tournament, since it stops there."""
    just_over = after.shift.tournament_over and not before.shift.tournament_over
    if just_over and stamp.level_left_ms is not None:
        yield facts.ClockRan(schedule.reading(after.shift.contest.clock, stamp.level_left_ms))


def _starting_chips(shift: Shift) -> int:
    """The starting stack, rounded up to whole chips for a player who enters after a chip race."""
    chips = 0 if shift.terms.cards_only else shift.spread.starting_chips
    return ceil(chips / shift.terms.stakes.chip) * shift.terms.stakes.chip


class Enter(Command):
    """Seat an entrant. A name that matches a player who is out re-enters that player."""

    seat: int
    name: str

    def decide(self, table: Table) -> Iterator[Fact]:
        shift, name = table.shift, self.name.casefold()
        if same := [out for out in _who_is_out(shift) if name and out.name.casefold() == name]:
            yield from ReEnter(same[0].player, self.seat).decide(table)
        else:
            yield from Sit(self.seat, self.name, _starting_chips(shift)).decide(table)


class ReEnter(Command):
    """Re-enter a player under the same number, so that only the last entry gets a place."""

    player: int
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        name = next(out.name for out in _who_is_out(shift) if out.player == self.player)
        for seat, player in shift.players.items():
            if seat == self.seat or player.number == self.player:
                yield facts.PlayerLeft(seat)
        yield facts.PlayerSat(self.seat, self.player, name, shift.terms.cards_only)
        yield from cash(table, "buy_in", self.seat, _starting_chips(shift))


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
        # A race changes a stack by less than one chip, so a larger change corrects a miscount.
        yield from cash(table, "race" if abs(change) < chip else "correction", self.seat, change)
        yield facts.StackRaced(player.number)


class PauseClock(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        clock = schedule.reading(table.shift.contest.clock, self.stamp.level_left_ms)
        yield facts.ClockSet(clock._replace(running=False))


class RunClock(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ClockSet(table.shift.contest.clock._replace(running=True))


class SetClock(Command):
    """Set the clock. In a break, `minutes` is what is left of it, and `level` follows it."""

    level: int
    minutes: int

    def decide(self, table: Table) -> Iterator[Fact]:
        levels = table.shift.spread.levels
        if not 1 <= self.level <= len(levels):
            raise Refusal(say("The levels go from 1 to {n}", n=len(levels)), about="level")
        if self.minutes > MOST_MINUTES:
            raise Refusal(say("That is more than a day"), about="minutes")
        was = table.shift.contest.clock
        clock = Clock(self.level, 60 * self.minutes, was.on_break, was.running)
        yield facts.ClockSet(schedule.after(clock, 0, levels))


class EndBreak(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        clock = table.shift.contest.clock
        yield facts.ClockSet(schedule.after(clock, clock.left, table.shift.spread.levels))


class Remove(Command):
    """Take a player and their chips out. Before the first hand, the player gets no place."""

    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        player = table.shift.players[self.seat]
        yield from cash(table, "correction", self.seat, -player.stack)
        if player.uncounted:
            yield facts.PlayerBusted(self.seat)
        if not table.shift.begun:
            yield facts.PlayerLeft(self.seat)


class EndTournament(Command):
    """End the tournament early. The players who are still in are placed by their chips."""

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.UndoLimited()
        yield facts.TournamentEnded()
