"""What only the floor may do, each with a PIN and a reason."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from controller.rules.words import Refusal, Words, say
from controller.table.acting import end_turn
from controller.table.cards import name_opener_anew
from controller.table.deal import Deal, Summons
from controller.table.events import Pressed
from controller.table.mistakes import two_seats
from controller.table.records import Books, ShiftClosed
from controller.table.showdown import pay, void
from controller.table.state import Do, Key, Table, ask_seat, number
from controller.table.view import Ask, Step

_TWO_CARDS = (
    Ask("wrong", "card", say("The card on the screen")),
    Ask("card", "card", say("The card on the felt")),
)


def _key(name: str, label: Words, do: Do, *asks: Ask) -> Key:
    return Key(name, "floor", label, do, asks, needs="floor")


def floor_keys(table: Table, step: Step) -> Iterator[Key]:
    deal, last = table.deal, table.shift.last
    if table.frozen:
        resume = _key("unfreeze", say("Resume play"), partial(_freeze, False))
        yield resume._replace(where="choice", undo="none")
    else:
        yield _key("freeze", say("Freeze the table"), partial(_freeze, True))._replace(undo="none")
    if deal:
        if deal.misdeal_in_time:
            yield _void_key("misdeal", say("Misdeal"), "misdeal")
        yield _void_key("void", say("Void the hand"), "floor")
        if len(deal.hand.live) > 1:
            yield _key("kill", say("Kill a hand"), partial(_kill, None), ask_seat(deal.hand.live))
        if deal.betting.street >= 3 or step.kind == "key_card":
            correct = _key("correct_card", say("Correct a card"), _correct, *_TWO_CARDS)
            yield correct._replace(undo="cards")
            if step.kind == "payout" and len(deal.hand.live) > 1:
                yield correct._replace(where="choice", label=say("Cards differ"), undo="cards")
        if step.kind == "payout":
            yield _amend_key(list(deal.opening))
        return
    if last and not last.void:
        players = table.shift.players
        seats = [s.seat for s in last.seats if s.seat in players and players[s.seat].name == s.name]
        if len(seats) > 1:
            yield _amend_key(seats)
    if not table.shift.closed:
        yield _key("close", say("Close the shift"), _close)._replace(undo="final")


def summons_step(summons: Summons) -> Step:
    advice = {
        "misdeal": say("By the book this is a misdeal"),
        "fouled_deck": say("If the floor sees it on the felt, the hand is void"),
        "down_card": say("Touch no card until the floor has ruled"),
        "wrong_count": say("By the book seat {seat}'s hand is dead", seat=summons.seat),
    }
    return Step("floor", say("Call the floor"), (summons.words, advice[summons.cause]))


def summons_keys(deal: Deal, summons: Summons) -> Iterator[Key]:
    match summons.cause:
        case "misdeal":
            ruling = _void_key("uphold", say("Misdeal"), "misdeal")
        case "fouled_deck":
            ruling = _void_key("uphold", say("Void the hand"), "fouled_deck")
        case "wrong_count":
            ruling = _key("uphold", say("The hand is dead"), partial(_kill, summons.seat))
        case _:
            stand = _key("uphold", say("The cards stand"), _down_cards_stand, *two_seats(deal))
            ruling = stand._replace(undo="cards")
    yield ruling._replace(where="choice")
    yield _key("overrule", say("Play on"), _play_on)._replace(where="choice")


def _void_key(name: str, label: Words, cause: str) -> Key:
    return _key(name, label, lambda table, _: void(table, cause))._replace(undo="final")


def _amend_key(seats: list[int]) -> Key:
    return _key(
        "amend",
        say("Amend an award"),
        _amend,
        ask_seat(seats, "seat", say("From which seat?")),
        ask_seat(seats, "other", say("To which seat?")),
        Ask("amount", "amount", say("How much?")),
    )._replace(undo="final")


def _freeze(frozen: bool, table: Table, _: Pressed) -> None:
    table.frozen = frozen


def _play_on(table: Table, _: Pressed) -> None:
    table.playing.summons = None


def _kill(seat: int | None, table: Table, press: Pressed) -> None:
    deal = table.playing
    seat = seat or number(press, "seat")
    if seat == deal.betting.turn:
        end_turn(deal)
    deal.hand.kill(seat)
    deal.short_antes = tuple(other for other in deal.short_antes if other != seat)
    deal.exposed_seventh = tuple(other for other in deal.exposed_seventh if other != seat)
    deal.summons, deal.by_the_book = None, False


def _down_cards_stand(table: Table, press: Pressed) -> None:
    """Each hand's down cards are keyed if it is tabled: a swap would show one in the other."""
    deal, seats = table.playing, (number(press, "seat"), number(press, "other"))
    down = (place for place in deal.felt.cards if place.facing == "down" and place.seat in seats)
    deal.felt.change(down, read=None, keyed=None)
    deal.summons = None


def _correct(table: Table, press: Pressed) -> None:
    deal = table.playing
    wrong, right = str(press.answers["wrong"]), str(press.answers["card"])
    shown = {face: place for place, face in deal.public().items()}
    if wrong not in shown:
        raise Refusal(say("{card:cards} is not on the screen", card=wrong))
    if right in shown:  # then that card is wrong as well, and is asked for
        deal.felt.change([shown[right]], keyed=None, withheld=True)
    deal.felt.change([shown[wrong]], keyed=right)
    name_opener_anew(deal, shown[wrong])


def _amend(table: Table, press: Pressed) -> None:
    if table.deal:
        pay(table, press)
    giver, taker, amount = (number(press, name) for name in ("seat", "other", "amount"))
    last, players = table.shift.last, table.shift.players
    assert last
    if giver == taker:
        raise Refusal(say("Name two different seats"))
    if not 0 < amount <= players[giver].stack:
        stack = players[giver].stack
        raise Refusal(say("Seat {seat} can give up to {amount:money}", seat=giver, amount=stack))
    change = {giver: -amount, taker: amount}
    for seat in change:
        table.seat(seat, replace(players[seat], stack=players[seat].stack + change[seat]))
    last = replace(
        last,
        seats=tuple(replace(s, closing=s.closing + change.get(s.seat, 0)) for s in last.seats),
        transfers=(*last.transfers, (giver, taker, amount)),
        by_the_book=False,
    )
    table.change(last=last)
    table.frozen, table.verifying = False, ()
    table.records += (last, table.shift)


def _close(table: Table, press: Pressed) -> None:
    on_table = sum(player.stack for player in table.shift.players.values())
    closed = ShiftClosed(table.shift.books, on_table, press.by or "")
    table.change(closed=closed, books=Books(opening=on_table), dealer=None, verified=(), last=None)
    table.frozen, table.verifying = False, ()
    table.records += (closed, table.shift)
