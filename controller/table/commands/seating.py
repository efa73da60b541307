"""Players coming and going, and their chips."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Literal

from controller.rules.house import MAX_SEATS
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key, ask_seat, cash, query_if_far
from controller.table.commands.betting import ante_all_in_key, recount
from controller.table.facts import Fact
from controller.table.state import Table
from controller.table.view import Ask

Seats = tuple[int, ...]

_COUNTED = Ask("amount", "amount", say("Chips counted"))
_BOUGHT = Ask("amount", "amount", say("Chips bought"))
NAME = Ask("name", "text", say("Name, if any"))


def _key(name: str, label: Words, command: Callable[..., Command], *asks: Ask) -> Key:
    return Key(name, "seats", label, command, asks)


def seat_keys(table: Table) -> Iterator[Key]:
    players, deal = table.shift.players, table.deal
    owing = {player for owed in table.shift.owed for player in owed[:2]}
    yield from _seat_keys(
        cash_game=not table.shift.tournament,
        seated=tuple(players),
        sitting_out=tuple([seat for seat, player in players.items() if player.sitting_out]),
        owing=tuple([seat for seat in players if players[seat].number in owing] if owing else ()),
        in_hand=tuple(deal.opening) if deal else (),
        all_in=tuple([s for s, chips in deal.betting.stacks.items() if not chips] if deal else ()),
    )
    if deal and deal.betting.street < 3 and deal.terms.stakes.ante and not deal.short_antes:
        yield ante_all_in_key(deal.hand.live)


@lru_cache(maxsize=16)  # they are the same for most views of a hand
def _seat_keys(
    cash_game: bool, seated: Seats, sitting_out: Seats, owing: Seats, in_hand: Seats, all_in: Seats
) -> tuple[Key, ...]:
    """In a tournament no chips are bought or cashed, and a player who is away is dealt in."""
    keys = []
    empty = [seat for seat in range(1, MAX_SEATS + 1) if seat not in seated]
    # A hand that is voided gives its chips back, so its players stay until it ends.
    free = [seat for seat in seated if seat not in in_hand]
    if cash_game and empty:
        keys.append(_key("sit", say("Seat a player"), Sit, ask_seat(empty), _BOUGHT, NAME))
    if cash_game and seated:
        keys.append(_key("top_up", say("Top up"), TopUp, ask_seat(seated), _BOUGHT))
    if cash_game and (leaving := [seat for seat in free if seat not in owing]):
        cash_out = _key("cash_out", say("Cash out and leave"), CashOut, ask_seat(leaving), _COUNTED)
        keys.append(cash_out._replace(query=partial(_query, "cash_out")))
    if free and empty:
        to = ask_seat(empty, "other", say("To which seat?"))
        keys.append(_key("move", say("Move a player"), MovePlayer, ask_seat(free), to))
    if cash_game and (playing := [seat for seat in seated if seat not in sitting_out]):
        keys.append(_key("sit_out", say("Sit out"), partial(SitOut, True), ask_seat(playing)))
    if sitting_out:
        back = partial(SitOut, False)
        keys.append(_key("deal_in", say("Deal back in"), back, ask_seat(sitting_out)))
    if counted := [seat for seat in seated if seat not in all_in]:
        correct = _key("recount", say("Correct a stack"), CorrectStack, ask_seat(counted), _COUNTED)
        keys.append(correct._replace(query=partial(_query, "stack")))
    return tuple(keys)


def _query(
    what: Literal["cash_out", "stack"], table: Table, seat: int, amount: int
) -> facts.AmountQueried | None:
    deal = table.deal
    in_hand = deal and seat in deal.opening and deal.stack(seat)
    recorded = in_hand or table.shift.players[seat].stack
    return query_if_far(table, facts.AmountQueried(what, seat, amount, recorded))


class TopUp(Command):
    """Chips that are bought during a hand play from the next."""

    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        if not self.amount:
            raise Refusal(say("A buy-in must be more than nothing"), about="amount")
        yield from cash(table, "buy_in", self.seat, self.amount)


class Sit(Command):
    seat: int
    amount: int
    name: str

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.PlayerSat(self.seat, table.shift.last_player + 1, self.name)
        yield from TopUp(self.seat, self.amount).decide(table)


class CorrectStack(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, seat = table.deal, self.seat
        if deal and seat in deal.opening:
            small_change = deal.terms.stakes.small_change(self.amount)
            gain = self.amount - small_change - deal.betting.stacks[seat]
            yield from recount(table, seat, gain, small_change - deal.out_of_play.get(seat, 0))
        elif table.shift.tournament and not self.amount:
            raise Refusal(say("Only the floor takes a player out"), about="amount")
        else:
            yield from cash(
                table, "correction", seat, self.amount - table.shift.players[seat].stack
            )


class CashOut(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from CorrectStack(self.seat, self.amount).decide(table)
        yield from cash(table, "cash_out", self.seat, self.amount)
        yield facts.PlayerLeft(self.seat)


class MovePlayer(Command):
    seat: int
    other: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.PlayerMoved(self.seat, self.other)


class SitOut(Command):
    out: bool
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.SatOut(self.seat, self.out)
