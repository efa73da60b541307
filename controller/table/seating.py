"""Players coming and going, and their chips."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.house import MAX_SEATS
from controller.rules.words import Refusal, Words, say
from controller.table.acting import ante_all_in_key, end_turn, recount
from controller.table.events import Pressed
from controller.table.records import Player
from controller.table.state import Do, Key, Table, ask_seat, number
from controller.table.view import Ask

_COUNTED = Ask("amount", "amount", say("Chips counted"))
_BOUGHT = Ask("amount", "amount", say("Chips bought"))


def _key(name: str, label: Words, do: Do, *asks: Ask) -> Key:
    return Key(name, "seats", label, do, asks)


def seat_keys(table: Table) -> Iterator[Key]:
    players, deal = table.shift.players, table.deal
    empty = [seat for seat in range(1, MAX_SEATS + 1) if seat not in players]
    # A hand that is voided gives its chips back, so its players stay until it ends.
    free = [seat for seat in players if not deal or seat not in deal.opening]
    if empty:
        name = Ask("name", "text", say("Name, if any"))
        yield _key("sit", say("Seat a player"), _sit, ask_seat(empty), _BOUGHT, name)
    if free:
        seat = ask_seat(free)
        yield _key("top_up", say("Top up"), _top_up, seat, _BOUGHT)
        yield _key("cash_out", say("Cash out and leave"), _cash_out, seat, _COUNTED)
        if empty:
            to = ask_seat(empty, "other", say("To which seat?"))
            yield _key("move", say("Move a player"), _move, seat, to)
    if playing := [seat for seat, player in players.items() if not player.sitting_out]:
        yield _key("sit_out", say("Sit out"), _sit_out, ask_seat(playing))
    if out := [seat for seat, player in players.items() if player.sitting_out]:
        yield _key("deal_in", say("Deal back in"), _sit_out, ask_seat(out))
    if counted := [s for s in players if s in free or (deal and deal.betting.stacks[s])]:
        yield _key("recount", say("Correct a stack"), _recount, ask_seat(counted), _COUNTED)
    if deal and deal.betting.street < 3 and deal.terms.stakes.ante and not deal.short_antes:
        yield ante_all_in_key(deal.hand.live)


def _bought(press: Pressed) -> int:
    if not number(press, "amount"):
        raise Refusal(say("A buy-in must be more than nothing"))
    return number(press, "amount")


def _sit(table: Table, press: Pressed) -> None:
    seat = number(press, "seat")
    table.seat(seat, Player(str(press.answers["name"]), _bought(press)))
    table.cash("buy_in", seat, _bought(press))


def _top_up(table: Table, press: Pressed) -> None:
    seat = number(press, "seat")
    player = table.shift.players[seat]
    table.seat(seat, replace(player, stack=player.stack + _bought(press)))
    table.cash("buy_in", seat, _bought(press))


def _recount(table: Table, press: Pressed) -> None:
    seat, chips, deal = number(press, "seat"), number(press, "amount"), table.deal
    if deal and seat in deal.opening:
        if seat == deal.betting.turn:
            end_turn(deal)
        recount(table, seat, chips - deal.betting.stacks[seat])
        return
    player = table.shift.players[seat]
    table.cash("correction", seat, chips - player.stack)
    table.seat(seat, replace(player, stack=chips))


def _cash_out(table: Table, press: Pressed) -> None:
    _recount(table, press)
    table.cash("cash_out", number(press, "seat"), number(press, "amount"))
    table.seat(number(press, "seat"), None)


def _move(table: Table, press: Pressed) -> None:
    table.seat(number(press, "other"), table.shift.players[number(press, "seat")])
    table.seat(number(press, "seat"), None)


def _sit_out(table: Table, press: Pressed) -> None:
    player = table.shift.players[number(press, "seat")]
    table.seat(number(press, "seat"), replace(player, sitting_out=not player.sitting_out))
