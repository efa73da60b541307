"""Players coming and going, and their chips."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Literal

from controller.rules.house import MAX_SEATS
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.commands import time_charge
from controller.table.commands.base import (
    Command,
    Key,
    ask_seat,
    cash,
    name_player,
    query_if_far,
)
from controller.table.commands.betting import ante_all_in_key, less_bought, recount
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.records import Player, Shift
from controller.table.state import Table
from controller.table.view import Step

Seats = tuple[int, ...]

_COUNTED = Ask("amount", "amount", say("Chips counted"))
_COUNTED_WITH_NEW = _COUNTED._replace(label=say("Chips counted, with any just bought"))
_BOUGHT = Ask("amount", "amount", say("Chips bought"))
NAME = Ask("name", "text", say("Name, if any"))


def _key(name: str, label: Words, command: Callable[..., Command], *asks: Ask) -> Key:
    return Key(name, "seats", label, command, asks)


def seat_keys(table: Table) -> Iterator[Key]:
    shift, deal = table.shift, table.deal
    if shift.tournament_over and shift.contest.final:
        return
    owing = {player for owed in shift.owed for player in owed[:2]}
    yield from _seat_keys(
        cash_game=not shift.tournament,
        cards_only=shift.terms.cards_only,
        seated=tuple(shift.players.items()),
        owing=tuple([seat for seat, player in shift.players.items() if player.number in owing]),
        in_hand=tuple(deal.opening) if deal else (),
        all_in=tuple(filter(deal.betting.all_in, deal.opening) if deal else ()),
    )
    antes_kept = deal and deal.terms.stakes.ante and not deal.terms.cards_only
    if deal and antes_kept and deal.betting.street < 3 and not deal.short_antes:
        yield ante_all_in_key(deal.hand.live)


@lru_cache(maxsize=16)  # these keys are the same for most views of a hand
def _seat_keys(
    cash_game: bool,
    cards_only: bool,
    seated: tuple[tuple[int, Player], ...],
    owing: Seats,
    in_hand: Seats,
    all_in: Seats,
) -> tuple[Key, ...]:
    """The Seats menu. In a tournament nobody buys, cashes out or sits out."""
    players, keys = dict(seated), []

    def offer(
        key: Key, seats: Iterable[int], *asks: Ask, waiting: dict[int, Words] | None = None
    ) -> None:
        """Offer a key that asks for a player. One who must wait is listed with the reason."""
        why = waiting or {}
        options = tuple(Option(s, name_player(s, players[s].name), why.get(s)) for s in seats)
        if options:
            which = Ask("seat", "choice", say("Which seat?"), options, always=True)
            refusal = options[0].refusal if all(option.refusal for option in options) else None
            keys.append(key._replace(asks=(which, *asks), refusal=refusal))

    empty = [seat for seat in range(1, MAX_SEATS + 1) if seat not in players]
    # A hand that is voided gives its chips back, so its players stay until it ends.
    playing = dict.fromkeys(in_hand, say("Dealt in: wait until this hand is over"))
    if cash_game and empty:
        bought = () if cards_only else (_BOUGHT,)
        keys.append(_key("sit", say("Seat a player"), Sit, ask_seat(empty), *bought, NAME))
    if cash_game and cards_only:
        offer(_key("cash_out", say("A player leaves"), Leave), players, waiting=playing)
    elif cash_game:
        offer(_key("top_up", say("Top up"), TopUp), players, _BOUGHT)
        amended = dict.fromkeys(owing, say("An amendment's chips move when this hand is over"))
        cash_out = _key("cash_out", say("Cash out and leave"), CashOut)
        cash_out = cash_out._replace(query=partial(_query, "cash_out"))
        offer(cash_out, players, _COUNTED, waiting=amended | playing)
    if empty:
        to = ask_seat(empty, "other", say("To which seat?"))
        offer(_key("move", say("Move a player"), MovePlayer), players, to, waiting=playing)
    away = [seat for seat, player in players.items() if player.sitting_out]
    if cash_game:
        present = [seat for seat in players if seat not in away]
        offer(_key("sit_out", say("Sit out"), partial(SitOut, True)), present)
    offer(_key("deal_in", say("Deal back in"), partial(SitOut, False)), away)
    if cards_only:
        return tuple(keys)
    correct = _key("recount", say("Correct a stack"), CorrectStack)
    counted = _COUNTED_WITH_NEW if any(player.bought for player in players.values()) else _COUNTED
    no_chips = dict.fromkeys(all_in, say("All-in: wait until this hand is over"))
    offer(correct._replace(query=partial(_query, "stack")), players, counted, waiting=no_chips)
    return tuple(keys)


def count_stack_step(shift: Shift) -> Step | None:
    """After a game with cards only, each stack is counted before bets are keyed again."""
    seat = next((seat for seat, player in shift.players.items() if player.uncounted), None)
    if seat is None or shift.terms.cards_only:
        return None
    return Step("count_stack", say("Seat {seat}: count the stack", seat=seat), seat=seat)


def count_stack_key(seat: int) -> Key:
    return Key("counted", "choice", say("Key the stack"), partial(CorrectStack, seat), (_COUNTED,))


def _query(
    what: Literal["cash_out", "stack"], table: Table, seat: int, amount: int
) -> facts.AmountQueried | None:
    deal, player = table.deal, table.shift.players[seat]
    if player.uncounted:
        return None
    recorded = deal.stack(seat) + player.bought if deal and seat in deal.opening else player.stack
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
    name: str
    amount: int = 0

    def decide(self, table: Table) -> Iterator[Fact]:
        player, cards_only = table.shift.last_player + 1, table.shift.terms.cards_only
        yield facts.PlayerSat(self.seat, player, self.name, uncounted=cards_only)
        if not cards_only:
            yield from TopUp(self.seat, self.amount).decide(table)
        yield from time_charge.welcome(table.shift, player)


class CorrectStack(Command):
    seat: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, seat = table.deal, self.seat
        if deal and seat in deal.opening:
            behind = less_bought(table, seat, self.amount)
            small_change = deal.terms.stakes.small_change(behind)
            gain = behind - small_change - deal.betting.stacks[seat]
            yield from recount(table, seat, gain, small_change - deal.out_of_play.get(seat, 0))
        elif table.shift.players[seat].uncounted:
            yield facts.StackCounted(seat, self.amount)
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


class Leave(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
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
