"""The one next step, and every key that can be pressed at it."""

from collections.abc import Iterator

from controller.rules.words import say, say_n
from controller.table import acting, between, cards, floor, mistakes, shoe_trouble, showdown
from controller.table.count import count_key
from controller.table.deal import Deal
from controller.table.events import Pressed
from controller.table.seating import seat_keys
from controller.table.state import Key, Table
from controller.table.undo import undo_keys
from controller.table.view import Step


def next_step(table: Table) -> Step:
    deal = table.deal
    if table.frozen:
        return Step("frozen", say("The floor has frozen the table"))
    if deal is None:
        return between.between_step(table)
    if deal.counting:
        detail = say("The table was off, and may have missed some")
        return Step("count", say("Count each seat's cards"), (detail,))
    if deal.summons:
        return floor.summons_step(deal.summons)
    if deal.ruling:
        return deal.ruling
    if deal.short_antes:
        return acting.all_in_step(deal.short_antes[0], deal.betting.paid[deal.short_antes[0]])
    if street := deal.hand.street_due:
        return _dealing_step(table, street)
    if place := deal.to_key():
        return cards.key_step(place)
    if deal.betting.waiting:
        return acting.act_step(deal)
    if not deal.hand.decided:
        return showdown.show_step(deal)
    return _held_step(deal) if deal.felt.held else showdown.payout_step(deal)


def _dealing_step(table: Table, street: int) -> Step:
    deal = table.playing
    felt = deal.felt
    if deal.seats_changed:
        detail = say("It was dealt before the live hands changed")
        return Step("relay", say("How does this street lie?"), (detail,))
    if due := deal.due():
        return cards.reshuffle_step(deal, due) if deal.shoe_open(due) else cards.deal_step(due[0])
    if felt.held and not felt.ahead:
        return _held_step(deal)
    if place := deal.to_key():
        return cards.key_step(place)
    if deal.exposed_seventh:
        seat = deal.exposed_seventh[0]
        words = say("Seat {seat}: play on, or be treated as all-in?", seat=seat)
        return Step("exposed_seventh", words, seat=seat)
    # An exposed hole card changes which card is down, and not the count: only the dealer knows.
    if street == 3 or felt.troubled or "sensor" in table.shift.faults:
        return cards.check_step(deal, street)
    return Step("still", say("The street is out"))


def _held_step(deal: Deal) -> Step:
    n = len(deal.felt.held)
    words = say_n("{n} card too many: what was it?", "{n} cards too many: what were they?", n)
    return Step("held", words)


def keys(table: Table, step: Step) -> Iterator[Key]:
    deal = table.deal
    if not table.frozen:
        if deal is None:
            yield from between.between_keys(table, step)
        else:
            yield from _step_keys(table, step)
        if table.shift.dealer and step.kind != "count":
            yield from undo_keys(table)
        if table.shift.dealer and step.kind not in ("count", "floor"):
            yield from _dealer_keys(table, step)
    yield from floor.floor_keys(table, step)
    yield between.LANGUAGE_KEY


def _step_keys(table: Table, step: Step) -> Iterator[Key]:
    deal = table.playing
    match step.kind:
        case "count":
            yield count_key(deal)
        case "floor" if deal.summons:
            yield from floor.summons_keys(deal, deal.summons)
        case "ruling":
            yield Key("done", "next", say("Done"), _done, undo="none")
        case "all_in_or_more":
            yield from (acting.short_ante_keys if deal.short_antes else acting.short_bet_keys)(deal)
        case "relay":
            yield from cards.relay_keys()
        case "reshuffle":
            yield Key("reshuffled", "next", say("Loaded"), cards.reshuffled, undo="cards")
        case "deal" if "sensor" in table.shift.faults:
            label = say("Street is out")
            yield Key("street_is_out", "next", label, cards.street_is_out, undo="cards")
        case "key_card" if place := deal.to_key():
            yield cards.key_card_key(place)
        case "exposed_seventh":
            yield from acting.seventh_keys()
        case "check_felt":
            label = say("Doors are up") if deal.betting.street < 3 else say("It is right")
            yield Key("confirm", "next", label, lambda table, _: table.playing.settle_street())
        case "act":
            yield from acting.act_keys(deal)
        case "show" if step.seat:
            yield from showdown.show_keys(step.seat, table.last_key)
        case "payout":
            label = say("Cards match: pay") if len(deal.hand.live) > 1 else say("Pay")
            yield Key("pay", "next", label, showdown.pay, undo="floor")


def _dealer_keys(table: Table, step: Step) -> Iterator[Key]:
    deal = table.deal
    if deal:
        if step.kind in ("deal", "reshuffle", "show", "payout"):
            yield from showdown.out_of_order_keys(deal, step.seat if step.kind == "show" else None)
        street = deal.loose_street
        yield from shoe_trouble.trouble_keys(deal, street)
        yield from mistakes.card_mistakes(deal, street)
        yield from mistakes.betting_mistakes(deal)
        yield from cards.rekey_keys(deal, deal.public())
    for key in seat_keys(table):
        yield key
        if key.name == "sit" and step.kind == "seat_players":
            yield key._replace(where="next")


def _done(table: Table, _: Pressed) -> None:
    table.playing.ruling = None
