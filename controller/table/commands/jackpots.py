"""The floor confirms or denies a bad beat, and pays a high hand."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.house import Jackpot
from controller.rules.jackpots import divide, share_bad_beat
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key, Stamp, floor_key, name_player
from controller.table.dealer_view import Ask, Option
from controller.table.facts import Fact
from controller.table.jackpot_views import name_by_ranks
from controller.table.records import BadBeat, HandRecord, HighHand, Holder, Shift
from controller.table.state import Deal, Table
from controller.table.view import Step

_AMOUNT = Ask("amount", "amount", say("The whole jackpot"))


def _named(deal: Deal) -> tuple[BadBeat, Jackpot]:
    beat = deal.bad_beat_to_rule_on
    assert beat
    return beat, next(each for each in deal.terms.jackpots if each.name == beat.jackpot)


def bad_beat_step(deal: Deal) -> Step:
    details, least = [say("Touch no card until the floor has ruled")], _named(deal)[1].minimum
    if least and deal.terms.cards_only:
        details.append(_check_the_pot(least))
    return Step("floor", say("Bad beat: call the floor"), tuple(details))


def _check_the_pot(least: int) -> Words:
    return say("The floor checks that the pot has {amount:money}", amount=least)


def bad_beat_keys() -> Iterator[Key]:
    confirm = floor_key("confirm_jackpot", say("Confirm the jackpot"), ConfirmBadBeat, _AMOUNT)
    deny = floor_key("deny_jackpot", say("Deny the jackpot"), DenyBadBeat)
    for key in confirm, deny:
        yield key._replace(where="choice", undo="chips", signed=True, in_chips=False)


def high_hand_keys(shift: Shift) -> Iterator[Key]:
    if shift.high_hands and shift.terms.jackpots:  # so never in a tournament's chips
        options = tuple(Option(_choice(each), _describe(shift, each)) for each in shift.high_hands)
        which = Ask("high_hand", "choice", say("Which high hand?"), options, always=True)
        key = floor_key("pay_high_hand", say("Pay a high hand"), PayHighHand, which, _AMOUNT)
        yield key._replace(signed=True, in_chips=False)


def _choice(high_hand: HighHand) -> str:
    return f"{high_hand.hand} {high_hand.jackpot}"


def _describe(shift: Shift, each: HighHand) -> Words:
    words = say(
        "{name} no. {rank}, hand {n}: {hand}. {who:list}",
        name=each.jackpot,
        rank=1 + shift.best_hands(each.jackpot, each.since).index(each),
        n=each.hand,
        hand=name_by_ranks(each.cards),
        who=[_where(shift, holder) for holder in each.holders],
    )
    paid = say("Paid {amount:money}", amount=each.paid)
    return say("{one}. {other}", one=words, other=paid) if each.paid else words


def _where(shift: Shift, holder: Holder) -> Words:
    """A winner may have moved or gone by the end of the period, and another may have the seat."""
    if seat := shift.seat_of(holder.player):
        return name_player(seat, holder.name)
    return say("{who}, who has left", who=name_player(holder.seat, holder.name))


def new_leaders(shift: Shift, last: HandRecord) -> Iterator[Words]:
    """What the dealer announces after a hand that is now the best of its period."""
    for each in last.high_hands:
        if shift.best_hands(each.jackpot, each.since)[:1] != [each]:
            continue
        yield say("{name}: {hand} leads", name=each.jackpot, hand=name_by_ranks(each.cards))
        least = next(j.minimum for j in last.terms.jackpots if j.name == each.jackpot)
        if least and last.terms.cards_only:
            yield _check_the_pot(least)


def just_paid(shift: Shift) -> Iterator[Words]:
    """Who has what of the high hand that the floor has just keyed."""
    if won := shift.just_paid:
        shares = divide(won.paid, [holder.seat for holder in won.holders])
        for holder in won.holders:
            values = {"name": won.jackpot, "who": _where(shift, holder)}
            yield say(
                "{name}: the floor pays {amount:money}. {who}", amount=shares[holder.seat], **values
            )


def book_bad_beats(record: HandRecord, dealer: str, *, taken_back: bool = False) -> Iterator[Fact]:
    """Enter the shares of a hand's bad beats, or the same with the opposite amounts."""
    players = {seat.seat: seat for seat in record.seats}
    for beat in record.bad_beats:
        for seat, share in beat.shares:
            who, amount = players[seat], -share if taken_back else share
            if amount:
                yield facts.Cash("jackpot", seat, who.player, who.name, amount, dealer)


class DenyBadBeat(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.BadBeatRuled(replace(_named(table.playing)[0], by=self.stamp.by))


class ConfirmBadBeat(Command):
    amount: int
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        if not self.amount:
            raise Refusal(say("A jackpot must be more than nothing"), about="amount")
        beat, jackpot = _named(table.playing)
        losers, winners = ([holder.seat for holder in each] for each in (beat.losers, beat.winners))
        dealt = sorted(table.playing.opening)
        shares = share_bad_beat(self.amount, jackpot.shares, losers, winners, dealt)
        yield facts.BadBeatRuled(replace(beat, by=self.stamp.by, shares=tuple(shares.items())))


class PayHighHand(Command):
    """`amount` is all that the hand wins, so a second press corrects the first."""

    high_hand: str
    amount: int
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        shift = table.shift
        won = next(each for each in shift.high_hands if _choice(each) == self.high_hand)
        if won.since <= self.stamp.at < won.until:
            raise Refusal(say("That period is not over"), about="high_hand")
        if self.amount == won.paid:
            raise Refusal(say("{amount:money} is paid already", amount=won.paid), about="amount")
        if not table.deal:
            yield facts.UndoLimited()  # a hand that has won a jackpot is not reopened
        yield facts.HighHandPaid(replace(won, paid=self.amount), self.stamp.by or "")
        seats = [holder.seat for holder in won.holders]
        before, now = divide(won.paid, seats), divide(self.amount, seats)
        for seat, player, name, _ in won.holders:
            if more := now[seat] - before[seat]:
                yield facts.Cash("jackpot", seat, player, name, more, shift.dealer or "")
