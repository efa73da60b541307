"""The floor amends an award, by moving chips from one of a hand's players to another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key, Stamp, ask_player, floor_key
from controller.table.commands.showdown import move_owed_chips, pay
from controller.table.dealer_view import Ask
from controller.table.facts import Fact
from controller.table.records import HandRecord, Shift
from controller.table.state import Table

_AMEND = say("Amend an award")
_AMEND_LAST = say("Amend the last hand's award")
_FROM, _TO = say("From which seat?"), say("To which seat?")
_HOW_MUCH = Ask("amount", "amount", say("How much?"))


def amend_keys(table: Table, paying: bool) -> Iterator[Key]:
    shift, deal = table.shift, table.deal
    if table.terms.cards_only:
        return  # the floor moves the chips on the felt, and no stack is kept to amend
    if deal and paying:
        yield _key(shift, "amend", _AMEND, PayAndAmend, deal.opening)._replace(signed=True)
    if paid := shift.last_paid:
        played = [seat.player for seat in paid.seats]
        seats = [seat for seat, player in shift.players.items() if player.number in played]
        if len(seats) > 1:
            label = _AMEND_LAST if deal or paid is not shift.last else _AMEND
            yield _key(shift, "amend_last" if paying else "amend", label, Amend, seats)


def _key(
    shift: Shift, name: str, label: Words, command: type[Command], seats: Iterable[int]
) -> Key:
    giver, taker = ask_player(shift, seats, "seat", _FROM), ask_player(shift, seats, "other", _TO)
    return floor_key(name, label, command, giver, taker, _HOW_MUCH)


def _won(record: HandRecord, seat: int) -> int:
    """What a seat has from the hand's pots, after any earlier amendments."""
    won = sum(award.amount for award in record.awards if award.seat == seat)
    won += sum(amount for _, taker, amount in record.transfers if taker == seat)
    return won - sum(amount for giver, _, amount in record.transfers if giver == seat)


class Amend(Command):
    """Move chips from `seat` to `other`, which are where the two players sit now."""

    seat: int
    other: int
    amount: int

    def decide(self, table: Table) -> Iterator[Fact]:
        shift, amount = table.shift, self.amount
        paid, giver, taker = shift.last_paid, shift.players[self.seat], shift.players[self.other]
        assert paid
        if giver is taker:
            raise Refusal(say("Name two different seats"), about="other")
        then = {seat.player: seat.seat for seat in paid.seats}
        gave, took = then[giver.number], then[taker.number]
        if _won(paid, gave) <= 0:
            words = say("Seat {seat} has no winnings from that hand", seat=self.seat)
            raise Refusal(words, about="seat")
        owing = sum(owed.amount for owed in shift.owed if owed.player == giver.number)
        due = sum(owed.amount for owed in shift.owed if owed.to_player == giver.number)
        most = min(_won(paid, gave), giver.stack + due - owing)
        if not 0 < amount <= most:
            words = say("Seat {seat} can give up to {amount:money}", seat=self.seat, amount=most)
            raise Refusal(words, about="amount")
        change = {gave: -amount, took: amount}
        amended = replace(
            paid,
            seats=tuple(replace(s, closing=s.closing + change.get(s.seat, 0)) for s in paid.seats),
            transfers=(*paid.transfers, (gave, took, amount)),
            by_the_book=False,
        )
        yield facts.AwardAmended(amended)
        yield facts.ChipsOwed(giver.number, taker.number, amount)
        if not table.deal:
            yield facts.UndoLimited()
            yield from move_owed_chips(table)
            # Drops any half-done verification, which a checkpoint cannot hold.
            yield facts.DecksVerified(shift.verified)
            yield facts.Checkpoint(table.shift)


class PayAndAmend(Amend):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from pay(table, self.stamp)
        yield from super().decide(table)
