"""What only the floor may do, each with a PIN and a reason."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from controller.rules.words import Refusal, Words, say
from controller.table import facts, proof, rounds
from controller.table.commands.base import Command, Key, Stamp, ask_seat
from controller.table.commands.keying import CorrectCard
from controller.table.commands.rulings import CAUSES, two_seats
from controller.table.commands.showdown import Void, pay
from controller.table.dealing import misdeal_in_time
from controller.table.facts import Fact
from controller.table.records import Closing
from controller.table.state import Deal, Table
from controller.table.view import Ask, Step

_TWO_CARDS = (
    Ask("wrong", "card", say("The card on the screen")),
    Ask("card", "card", say("The card on the felt")),
)


def _key(
    name: str,
    label: Words,
    command: Callable[..., Command],
    *asks: Ask,
    undo: facts.UndoScope | None = None,
) -> Key:
    return Key(name, "floor", label, command, asks, needs="floor", incident="floor", undo=undo)


def floor_keys(table: Table, step: Step) -> Iterator[Key]:
    deal, last = table.deal, table.shift.last
    if table.shift.frozen:
        yield _key("unfreeze", say("Resume play"), partial(Freeze, False))._replace(where="choice")
    else:
        yield _key("freeze", say("Freeze the table"), partial(Freeze, True))
    if deal:
        yield from _hand_keys(deal, step)
        return
    if last and not last.void:
        seats = [s.seat for s in last.seats if table.shift.seat_of(s.player) == s.seat]
        if len(seats) > 1:
            yield _amend_key(seats)
    if not table.shift.closed:
        yield _key("close", say("Close the shift"), CloseShift)._replace(signed=True, incident=None)


def _hand_keys(deal: Deal, step: Step) -> Iterator[Key]:
    live = deal.hand.live
    if misdeal_in_time(deal):
        yield _key("misdeal", say("Misdeal"), partial(Void, "misdeal"))
    yield _key("void", say("Void the hand"), partial(Void, "floor"))
    if len(live) > 1:
        yield _key("kill", say("Kill a hand"), Kill, ask_seat(live), undo="chips")
    if deal.felt.faces:
        correct = _key(
            "correct_card", say("Correct a card"), CorrectCard, *_TWO_CARDS, undo="cards"
        )
        yield correct
        if step.kind == "payout" and len(live) > 1:
            yield correct._replace(where="choice", label=say("Cards differ"))
    if step.kind == "payout":
        yield _amend_key(list(deal.opening))


def call_step(call: facts.FloorCalled) -> Step:
    match call.cause:
        case "fouled_deck":
            advice = say("If the floor sees it on the felt, the hand is void")
        case "down_card":
            advice = say("Touch no card until the floor has ruled")
        case "wrong_count":
            advice = say("By the book seat {seat}'s hand is dead", seat=call.seat)
        case _:
            advice = say("By the book this is a misdeal")
    return Step("floor", say("Call the floor"), (CAUSES[call.cause], advice))


def call_keys(deal: Deal, call: facts.FloorCalled) -> Iterator[Key]:
    match call.cause:
        case "fouled_deck":
            uphold = _key("uphold", say("Void the hand"), partial(Void, "fouled_deck"))
        case "down_card":
            label = say("The cards stand")
            uphold = _key("uphold", label, LetDownCardsStand, *two_seats(deal), undo="cards")
        case "wrong_count":
            uphold = _key("uphold", say("The hand is dead"), partial(Kill, call.seat), undo="chips")
        case _:
            uphold = _key("uphold", say("Misdeal"), partial(Void, "misdeal"))
    yield uphold._replace(where="choice")
    yield _key("overrule", say("Play on"), PlayOn, undo="chips")._replace(where="choice")


def _amend_key(seats: list[int]) -> Key:
    return _key(
        "amend",
        say("Amend an award"),
        Amend,
        ask_seat(seats, "seat", say("From which seat?")),
        ask_seat(seats, "other", say("To which seat?")),
        Ask("amount", "amount", say("How much?")),
    )


class Freeze(Command):
    frozen: bool

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.Frozen(self.frozen)


class PlayOn(Command):
    """Cards that were reported to have gone astray may still lie so."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        assert deal.floor_call
        if deal.floor_call.cause == "down_card":
            yield facts.HandsDoubted(tuple(deal.opening))
        elif deal.floor_call.cause not in ("fouled_deck", "wrong_count"):
            yield from proof.doubt(deal, 3)
        yield facts.FloorRuled()


class Kill(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield from rounds.kill(deal, self.seat)
        yield facts.LeftTheBook()
        if deal.floor_call:
            yield from PlayOn().decide(table)


class LetDownCardsStand(Command):
    """To swap the reads would show one hand's card in the other, so both hands are keyed."""

    seat: int
    other: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.HandsDoubted((self.seat, self.other))
        yield facts.FloorRuled()


class Amend(Command):
    seat: int
    other: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        giver, taker, amount = self.seat, self.other, self.amount
        yield facts.UndoLimited()
        if table.deal:
            yield from pay(table)
        last, stack = table.shift.last, table.shift.players[giver].stack
        assert last
        if giver == taker:
            raise Refusal(say("Name two different seats"))
        if not 0 < amount <= stack:
            raise Refusal(
                say("Seat {seat} can give up to {amount:money}", seat=giver, amount=stack)
            )
        change = {giver: -amount, taker: amount}
        amended = replace(
            last,
            seats=tuple(replace(s, closing=s.closing + change.get(s.seat, 0)) for s in last.seats),
            transfers=(*last.transfers, (giver, taker, amount)),
            by_the_book=False,
        )
        yield facts.AwardAmended(amended)
        yield facts.ChipsMoved(giver, taker, amount)
        yield facts.DecksVerified(table.shift.verified)  # a checkpoint holds no half-verified deck
        yield facts.Checkpoint(table.shift)


class CloseShift(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        on_table = sum(player.stack for player in shift.players.values())
        yield facts.UndoLimited()
        yield facts.Noted("close", self.stamp.by, self.stamp.reason)
        yield facts.ShiftClosed(Closing(shift.books, on_table, self.stamp.by or ""))
        yield facts.DecksVerified(())
        yield facts.Checkpoint(table.shift)
