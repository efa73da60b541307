"""Showing, mucking and paying, and the record of a finished hand."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from controller.rules.dealing import LAST, Place, place_of
from controller.rules.words import say
from controller.table import facts, jackpots, proof
from controller.table.commands.base import Command, Key, Stamp, ask_seat
from controller.table.commands.jackpots import book_bad_beats
from controller.table.commands.keying import KEY_THE_CARD, just_keyed
from controller.table.dealer_view import Ask
from controller.table.facts import Fact
from controller.table.payout import rankings
from controller.table.records import HandRecord, SeatRecord
from controller.table.state import Deal, Table
from controller.table.view import Step
from controller.table.waiting import Wait, all_must_show

SHOW_ALL_STEP = Step(
    "show_all", say("All-in: turn every hand face up"), (say("No hand may be mucked"),)
)


def show_step(deal: Deal, wait: Wait) -> Step:
    seat, misses = wait.seat, deal.evidence.missed_hands.count(wait.seat)
    if wait.kind == "show":
        details = say("To show, key any one of its down cards"), *just_keyed(deal, seat)
        return Step("show", say("Seat {seat}: show or muck", seat=seat), details, seat)
    words, details = (
        say("Key one of seat {seat}'s down cards", seat=seat),
        (*just_keyed(deal, seat),),
    )
    if not proof.hole_cards_proved(deal, seat):
        return Step("key_card", words, details, seat, "down", 0)
    # Any down card will do. Asking for the seventh first keeps a script's Show under one Undo.
    slots = [LAST, 0, 1] if place_of(seat, LAST) in deal.felt.lies else [0, 1, 0]
    if misses:
        words = say("Key another of seat {seat}'s down cards", seat=seat)
    if misses and slots[misses - 1] != LAST:
        details = (say("Look at the felt: is this seat {seat}'s hand?", seat=seat),)
    return Step("key_card", words, details, seat, "down", slots[misses])


def show_keys(deal: Deal, wait: Wait, step: Step) -> Iterator[Key]:
    """The keys to show or muck. Show only opens the card picker, so a slip reveals nothing."""
    seat, begun, asks = wait.seat, wait.kind == "down_card", (Ask("card", "card", step.words),)
    undo: facts.UndoScope | None = None if begun else "chips"  # one Undo takes back the whole Show
    yield Key("key_card", "choice", KEY_THE_CARD, partial(TableHand, seat), asks, undo=undo)
    if not begun:
        yield Key("show", "bet", say("Show"), partial(Show, seat))
    if may_muck(deal):
        yield muck_key(seat)


def muck_key(seat: int) -> Key:
    return Key("muck", "fold", say("Muck"), partial(Muck, seat), mucks=True)


def out_of_order_keys(deal: Deal, asked: int) -> Iterator[Key]:
    """Once the betting is over any hand may be tabled: early, out of turn, or by a lone winner."""
    hand = deal.hand
    if not hand.betting.over or hand.betting.street < 3:
        return
    if seats := [seat for seat in hand.face_down if seat != asked]:
        asks = (ask_seat(seats),)
        label = say("Another seat shows") if asked else say("A seat shows")
        yield Key("show_seat", "choice", label, Show, asks)
        if may_muck(deal):
            yield Key("muck_seat", "seats", say("A seat mucks"), Muck, asks)


def may_muck(deal: Deal) -> bool:
    mid_street = deal.dealing and deal.street in deal.felt.begun
    return len(deal.hand.live) > 1 and not mid_street and not all_must_show(deal)


def payout_step(deal: Deal) -> Step:
    live = deal.hand.live
    if len(live) == 1 and not deal.hand.mucked:
        return Step("payout", say("Seat {seat} wins", seat=live[0]))
    if len(live) == 1:
        return Step("payout", say("Pay as shown"))
    public = deal.public()
    hands = {seat: [face for p, face in public.items() if p.seat == seat] for seat in live}
    ranked = rankings(deal.terms, hands, public.get(Place(7, "common")))
    return Step("payout", say("Check the winning cards"), ranked)


def pay_key(deal: Deal) -> Key:
    label = say("Cards match: pay") if len(deal.hand.live) > 1 else say("Pay")
    return Key("pay", "next", label, Pay, signed=True, floor_undoes=True)


class Show(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ShowCalled((self.seat,))


class ShowAll(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.ShowCalled(tuple(table.playing.hand.live))


SHOW_ALL_KEY = Key("show_all", "bet", say("All are face up"), ShowAll)


class TableHand(Command):
    seat: int
    card: str

    def decide(self, table: Table) -> Iterator[Fact]:
        if self.seat not in table.playing.showing:
            yield facts.ShowCalled((self.seat,))
        yield from proof.table_hand(table, self.seat, self.card)


class Muck(Command):
    seat: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.Mucked(self.seat)


class Pay(Command):
    stamp: Stamp

    def decide(self, table: Table) -> Iterator[Fact]:
        # The floor may reopen the showdown, but never the betting: the cards are known by then.
        over = [bool(then.deal and then.deal.betting.over) for then in reversed(table.undo)]
        yield facts.UndoLimited(keep=[*over, False].index(False))
        yield from pay(table, self.stamp)
        yield facts.Checkpoint(table.shift)


class Void(Command):
    cause: str

    def decide(self, table: Table) -> Iterator[Fact]:
        betting = table.playing.betting
        stacks = {seat: stack + betting.paid[seat] for seat, stack in betting.stacks.items()}
        yield facts.UndoLimited()
        yield from _end(table, _record(table, stacks, facts.PotsAwarded((), 0), self.cause))
        yield facts.Checkpoint(table.shift)


def pay(table: Table, stamp: Stamp) -> Iterator[Fact]:
    deal = table.playing
    assert deal.awarded
    record = _record(table, deal.hand.closing_stacks(deal.awarded.awards), deal.awarded, None)
    high_hands = tuple(jackpots.high_hands(table, facts.HandWon(stamp.at, stamp.day)))
    record = replace(record, bad_beats=deal.bad_beats, high_hands=high_hands)
    yield from _end(table, record)
    yield from book_bad_beats(record, record.dealer)
    for high_hand in high_hands:
        yield from jackpots.rank(table.shift, high_hand)


def _record(
    table: Table, stacks: dict[int, int], paid: facts.PotsAwarded, void: str | None
) -> HandRecord:
    deal, shift = table.playing, table.shift
    betting, public, deck = deal.betting, deal.public(), deal.evidence.deck
    seats = []
    for seat, stack in stacks.items():
        player = shift.players[seat]
        places = sorted((p for p in deal.felt.lies if p.seat == seat), key=lambda p: p.slot)
        seats.append(
            SeatRecord(
                seat=seat,
                player=player.number,
                name=player.name,
                opening=deal.opening[seat],
                closing=stack + deal.out_of_play.get(seat, 0),
                cards=tuple(map(public.get, places)),
                draws=tuple(proof.proved_card(deal, place) for place in places),
            )
        )
    return HandRecord(
        number=deal.number,
        began=deal.began,
        table=shift.table,
        dealer=shift.dealer or "",
        deck=deck,
        terms=deal.terms,
        seats=tuple(seats),
        common=public.get(Place(7, "common")),
        moves=(*betting.moves, *(betting.ante_moves() if betting.street < 3 else ())),
        awards=paid.awards,
        rake=paid.rake,
        drop=paid.drop,
        void=void,
        by_the_book=deal.by_the_book and not deal.felt.aside and not void,
        misread=proof.misread(table),
    )


def _end(table: Table, record: HandRecord) -> Iterator[Fact]:
    shift, deck = table.shift, record.deck
    yield facts.HandEnded(record)
    yield from move_owed_chips(table)
    if deck in shift.decks:
        # The other deck is next. A spare that was dealt takes the place of the one asked for.
        others = [other for other in shift.decks if other != deck]
        if deck not in shift.decks[:2]:
            others = [others[1], others[0], *others[2:]]
        yield facts.DecksOrdered((*others[:1], deck, *others[1:]))


def move_owed_chips(table: Table) -> Iterator[Fact]:
    """Move the chips that amendments owe. If the giver has since lost some, the floor is told."""
    for player, to_player, amount in table.shift.owed:
        seat, to = table.shift.seat_of(player), table.shift.seat_of(to_player)
        assert seat and to  # nobody leaves while chips are owed
        moved = min(amount, table.shift.players[seat].stack)
        yield facts.ChipsMoved(seat, to, moved, short=amount - moved)
