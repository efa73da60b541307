"""Showing, mucking and paying, and the record of a finished hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from controller.rules.dealing import Place
from controller.rules.opening import opener
from controller.rules.pots import Award
from controller.rules.words import say
from controller.table.deal import Deal
from controller.table.events import Pressed
from controller.table.records import HandRecord, SeatRecord
from controller.table.state import Key, Table, Where, ask_seat, number
from controller.table.view import Step


def show_step(deal: Deal) -> Step:
    seat = deal.hand.to_show(opener(deal.boards(), deal.terms.house))[0]
    return Step("show", say("Seat {seat}: show or muck", seat=seat), seat=seat)


def show_keys(seat: int, last_key: Where | None) -> Iterator[Key]:
    # Show is never on the key that was pressed last, so no doubled press can table a hand.
    where: Where = "call" if last_key == "bet" else "bet"
    yield Key("show", where, say("Show"), partial(_show, seat), undo="floor")
    yield Key("muck", "fold", say("Muck"), partial(_muck, seat))


def out_of_order_keys(deal: Deal, asked: int | None) -> Iterator[Key]:
    """Once the betting is over any hand may be tabled: early, out of turn, or by a lone winner."""
    hand = deal.hand
    seats = [seat for seat in hand.live if seat not in hand.tabled and seat != asked]
    if seats and hand.betting.over and hand.betting.street >= 3:
        asks = (ask_seat(seats),)
        label = say("Another seat shows") if asked else say("A seat shows")
        yield Key("show_seat", "choice", label, partial(_show, None), asks, undo="floor")
        if len(hand.live) > 1 and hand.street_due not in deal.felt.plans:
            yield Key("muck_seat", "seats", say("A seat mucks"), partial(_muck, None), asks)


def _show(seat: int | None, table: Table, press: Pressed) -> None:
    table.playing.hand.show(seat or number(press, "seat"))
    table.playing.query_doubles()


def _muck(seat: int | None, table: Table, press: Pressed) -> None:
    table.playing.hand.muck(seat or number(press, "seat"))


def payout_step(deal: Deal) -> Step:
    live = deal.hand.live
    if len(live) == 1 and not deal.hand.mucked:
        return Step("payout", say("Seat {seat} wins", seat=live[0]))
    if len(live) == 1:
        return Step("payout", say("Pay as shown"))
    return Step("payout", say("Check the winning cards"))


def rake_of(deal: Deal) -> int:
    return deal.terms.rake.of(sum(deal.betting.paid.values()))


def awards_of(deal: Deal, public: dict[Place, str]) -> list[Award]:
    """Cards speak, but only those that everyone can see."""
    live = deal.hand.live
    hands = {seat: [f for p, f in public.items() if p.seat == seat] for seat in live}
    common = [face for place, face in public.items() if place.facing == "common"]
    return deal.hand.settle(hands if len(live) > 1 else {}, common, rake_of(deal))


def pay(table: Table, _: Pressed) -> None:
    deal = table.playing
    awards = awards_of(deal, deal.public())
    stacks = deal.hand.closing_stacks(awards)
    # The floor may reopen the showdown, but never the betting: the cards are known by then.
    table.undo = tuple(undo for undo in table.undo if undo.deal and undo.deal.betting.over)
    _finish(table, stacks, awards, rake_of(deal), None)


def void(table: Table, cause: str) -> None:
    betting = table.playing.betting
    stacks = {seat: stack + betting.paid[seat] for seat, stack in betting.stacks.items()}
    _finish(table, stacks, (), 0, cause)


def _finish(
    table: Table, stacks: dict[int, int], awards: Sequence[Award], rake: int, void: str | None
) -> None:
    deal, shift = table.playing, table.shift
    betting, cards, public = deal.betting, deal.felt.cards, deal.public()
    dealt = {
        seat: sorted((p for p in cards if p.seat == seat), key=lambda p: p.slot) for seat in stacks
    }
    seats = []
    for seat, stack in stacks.items():
        player = replace(shift.players[seat], stack=stack + deal.withdrawn.get(seat, 0))
        table.seat(seat, player)
        shown = tuple(map(public.get, dealt[seat]))
        seats.append(SeatRecord(seat, player.name, deal.opening[seat], player.stack, shown))
    misread = [
        face
        for place, face in public.items()
        if cards[place].doubt == "unread" or cards[place].read not in (None, face)
    ]
    record = HandRecord(
        number=deal.number,
        dealer=shift.dealer or "",
        deck=deal.deck,
        terms=deal.terms,
        seats=tuple(seats),
        common=public.get(Place(7, "common")),
        moves=(*betting.moves, *(betting.ante_moves() if betting.street < 3 else ())),
        awards=tuple(awards),
        rake=rake,
        void=void,
        by_the_book=deal.by_the_book and not deal.felt.aside and not void,
        misread=tuple(misread),
        hidden={s: tuple(cards[p].keyed or cards[p].read for p in dealt[s]) for s in dealt},
    )
    books = replace(shift.books, rake=shift.books.rake + rake, hands=shift.books.hands + 1)
    decks = sorted(shift.decks, key=lambda deck: deck == deal.deck)
    table.change(last=record, books=books, decks=tuple(decks))
    table.deal, table.frozen = None, False
    table.records += (record, table.shift)
