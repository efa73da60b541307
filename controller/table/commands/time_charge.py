"""The time charge: who owes it, collecting it, and excusing a seat.

In arrears, it falls due from every seat as a period ends. In advance, each player owes it until
settled for the present period, and the first period begins when it is first collected.
"""

from collections.abc import Iterator

from controller.rules.words import Words, say, say_n
from controller.table import facts
from controller.table.commands.base import Command, Key, ask_player, cash
from controller.table.facts import Fact
from controller.table.records import Shift
from controller.table.state import Table
from controller.table.terms import Terms
from controller.table.view import Step


def owing(shift: Shift) -> list[int]:
    if not (shift.time_due or shift.terms.time_in_advance):
        return []
    return [seat for seat, p in shift.players.items() if p.number not in shift.time_settled]


def time_step(shift: Shift, first: tuple[Words, ...], can_deal: bool) -> Step | None:
    """The step that collects the time charge, if any is due. Nobody pays to wait for a game.

    `first` is what is left to do of the last hand.
    """
    seats, amount = tuple(owing(shift)), shift.terms.time_charge
    if not seats or (shift.terms.time_in_advance and not shift.time_half and not can_deal):
        return None
    if len(seats) == len(shift.players):
        return Step("time_charge", say("Time: {amount:money} from each seat", amount=amount), first)
    words = say_n(
        "Time: {amount:money} from seat {seats:list}",
        "Time: {amount:money} each from seats {seats:list}",
        len(seats),
        amount=amount,
        seats=seats,
    )
    return Step("time_charge", words, first)


def time_keys(shift: Shift) -> Iterator[Key]:
    yield Key("time_taken", "next", say("Collected"), TakeTime)
    ask = ask_player(shift, owing(shift))
    yield Key("excuse", "choice", say("Excuse a seat"), Excuse, (ask,))


def timer_ran_out(shift: Shift) -> Iterator[Fact]:
    """The timer runs for a whole period if charged in arrears, and for half if in advance."""
    if shift.terms.time_in_advance:
        yield facts.TimePeriod(2 if shift.time_half == 1 else 1)
        return
    if shift.time_settled:
        yield facts.TimePeriod(0)
    yield facts.TimeChargeDue(True)


def change_of_terms(shift: Shift, terms: Terms) -> Iterator[Fact]:
    """Payments and excuses carry over to another game only if it has the same time charge."""
    was = shift.terms
    if shift.time_due and not terms.time_charge:
        yield facts.TimeChargeDue(False)
    same = (terms.time_charge, terms.time_in_advance) == (was.time_charge, was.time_in_advance)
    if not same and (shift.time_half or shift.time_settled):
        yield facts.TimePeriod(0)


def welcome(shift: Shift, player: int) -> Iterator[Fact]:
    """A player who sits down in the second half of a period has the rest of it free."""
    if shift.time_half == 2:
        yield facts.TimeSettled((player,))


def _collected(shift: Shift) -> Iterator[Fact]:
    if shift.time_due:
        yield facts.TimeChargeDue(False)
    if shift.terms.time_in_advance:
        if not shift.time_half:
            yield facts.TimePeriod(1)
        yield facts.TimeSettled(tuple(player.number for player in shift.players.values()))


class TakeTime(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        for seat in owing(shift):
            charge = min(shift.players[seat].stack, shift.terms.time_charge)
            yield from cash(table, "time_charge", seat, charge)
        yield from _collected(shift)


class Excuse(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        player = table.shift.players[self.seat]
        who = f"Seat {self.seat}: {player.name}" if player.name else f"Seat {self.seat}"
        yield facts.Noted("time_excused", table.shift.dealer, who)
        yield facts.TimeSettled((player.number,))
        if not owing(table.shift):
            yield from _collected(table.shift)
