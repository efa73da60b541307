"""The last state of a version 1 table, as stored facts of format 2 that rebuild it.

No read is included. Version 1 never proved one, so a card that is not already on the screen must be
keyed when it is turned up.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import count

from controller.journal.v1 import history
from controller.journal.v1.betting import ACTIONS, Betting, Json, Move
from controller.journal.v1.replay import last_state
from controller.journal.v1.state import Hand, PublicFelt, Ruling, Summons


def upgrade(entries: Iterable[tuple[str, Json]], last_began: int, began: int) -> Iterator[Json]:
    """`last_began` and `began` are the start times of the last hand and of the hand in play."""
    stood = last_state(entries)
    if not stood.shift.terms:
        yield fact("upgraded", shift=None)
        return
    shift = history.shift(asdict(stood.shift), frozen=stood.frozen, last_began=last_began)
    yield fact("upgraded", shift=shift)
    for face in stood.verifying:
        yield fact("deck_card_passed", read=face)
    if stood.hand and stood.felt:
        yield from _chips(stood.hand, began)
        yield from _cards(stood.felt, stood.hand.betting.street)
        yield from _questions(stood.hand)


def fact(name: str, /, **values: object) -> Json:
    return {"fact": name, **values}


def _chips(hand: Hand, began: int) -> Iterator[Json]:
    betting = hand.betting
    yield hand_began(hand, began)
    yield from _moves(betting)
    for seat, chips in hand.withdrawn.items():
        yield fact("seventh_chosen", seat=seat, withdrawn=chips)
    now = betting.round
    yield fact(
        "turn_passed",
        to_act=now.waiting,
        to_match=now.to_match,
        level=now.level,
        wagers=now.wagers,
        acted=sorted(now.acted),
        big=now.big,
        uncapped=now.uncapped,
        aggressor=now.aggressor,
        open_folds=betting.open_folds,
    )
    if betting.street_due and betting.street_due > 3:
        yield fact("street_began", street=betting.street_due)


def hand_began(hand: Hand, at: int) -> Json:
    antes = {move.seat: move.chips for move in hand.betting.moves if move.kind == "ante"}
    return fact(
        "hand_began",
        hand=hand.number,
        at=at,
        terms=history.terms(hand.terms),
        deck=hand.deck,
        stacks=hand.opening,
        antes=antes or hand.betting.paid,
        short_antes=hand.short_antes,
    )


def _moves(betting: Betting) -> Iterator[Json]:
    for move in betting.moves:
        if move.kind == "street":
            if move.street > 3:
                yield fact("turn_passed")
                yield fact("street_began", street=move.street)
            yield fact("street_out", street=move.street)
            opener, pairs = betting.round.opener, sorted(betting.round.pairs)
            yield fact("betting_opened", street=move.street, opener=opener, pairs=pairs)
        yield from move_made(move, betting)


def move_made(move: Move, betting: Betting) -> Iterator[Json]:
    seat = move.seat
    match move.kind:
        case action if action in ACTIONS:
            amounts = {"chips": move.chips, "total": move.total, "all_in": move.all_in}
            yield fact("acted", seat=seat, action=action, **amounts)
        case "returned":
            yield fact("bet_returned", seat=seat, chips=-move.chips, total=move.total)
        case "recount":
            yield fact("stack_recounted", seat=seat, change=move.chips)
        case "killed":
            yield fact("killed", seat=seat, pots_closed=seat in betting.mucked)
        case "show":
            yield fact("tabled", seat=seat)
        case "muck":
            yield fact("mucked", seat=seat)


def _cards(felt: PublicFelt, opened: int) -> Iterator[Json]:
    numbers = count(1)
    for street, plan in felt.plans.items():
        yield fact("street_planned", street=street, **plan._asdict())
    for seat, nth in felt.early_doors.items():
        yield fact("hole_card_exposed", seat=seat, nth=nth)
    for place, card in felt.cards.items():
        yield fact("card_added", card=(number := next(numbers)), position=0)
        yield fact("card_laid", card=number, place=place)
        if card.face and card.keyed:  # not asked again, since the hand may be at its payout
            yield fact("card_keyed", place=place, face=card.face, source="confirmed")
        elif card.face:
            yield fact("card_shown", place=place, face=card.face)
    for street in sorted({place.street for place in felt.cards}):
        cards = [card for place, card in felt.cards.items() if place.street == street]
        if street <= opened or all(card.settled for card in cards):
            yield fact("street_proved", street=street, by="count", places=[])
    if felt.shuffled_in:
        yield fact("reshuffled", burns=sorted(felt.shuffled_in))
    for place in sorted(felt.to_replace):
        yield fact("seventh_exposed", place=place, replaced=True)
    for fate in ["set_aside"] * felt.aside + ["to_shuffle"] * felt.to_shuffle:
        yield fact("card_added", card=(number := next(numbers)), position=0)
        yield fact("card_removed", card=number, fate=fate)
    for position in range(felt.held):
        yield fact("card_added", card=next(numbers), position=position)
    if felt.flaws:
        yield fact("first_deal_flawed", cards=felt.flaws)


def _questions(hand: Hand) -> Iterator[Json]:
    if hand.short_bet:
        yield fact("stack_ran_out", act=hand.short_bet[0], total=hand.short_bet[1])
    for seat in hand.exposed_seventh:
        yield fact("seventh_exposed", place=(7, "down", seat, 6))
    for seat, (act, wagers) in hand.bound.items():
        yield fact("acted_out_of_turn", seat=seat, act=act, wagers=wagers)
    for seat in sorted(hand.absent):
        yield fact("absent", seat=seat, absent=True)
    if hand.clock:
        yield fact("clock_called", seat=hand.clock)
    if hand.time_up:
        yield fact("time_ran_out")
    if hand.summons:
        yield floor_called(hand.summons)
    if hand.ruling:
        yield ruling_given(hand.ruling)
    if not hand.by_the_book:
        yield fact("left_the_book")
    if hand.counting:
        yield fact("count_called")


def floor_called(summons: Summons) -> Json:
    cause = summons.misdeal or summons.cause
    cause = "exposed_hole_card" if cause == "exposed_hole" else cause
    return fact("floor_called", cause=cause, seat=summons.seat)


_RULINGS = {
    "exposed_hole": "hole_card_is_door",
    "boxed": "boxed_card_set_aside",
    "joker": "joker_set_aside",
    "premature": "dealt_too_soon",
    "one_too_many": "extra_card",
    "burn_missed": "missed_burn_put_right",
    "burn_missed_stands": "missed_burn_stands",
    "burn_doubled": "second_burn_put_right",
    "burn_doubled_stands": "second_burn_stands",
    "upcard_astray": "upcard_put_right",
    "upcard_astray_stands": "upcard_stands",
    "seventh_up_replaced": "seventh_replaced",
    "seventh_up_plays": "seventh_plays",
    "out_of_turn": "early_act_binds",
    "wrong_bring_in": "bring_in_put_right",
    "wrong_bring_in_stands": "bring_in_stands",
}


def ruling_given(ruling: Ruling) -> Json:
    values = ruling.values
    name = "early_fold_binds" if values.get("fold") else _RULINGS[ruling.name]
    if extra := values.get("extra"):
        name += "_extra" if ruling.name == "burn_doubled" else ""
        name += "_burned" if extra == "burn" else "_set_aside"
    seat, other = values.get("seat", 0), values.get("other") or values.get("turn") or 0
    return fact(
        "ruling_given", ruling=name, seat=seat, other=other, cards=values.get("taken_back", 0)
    )
