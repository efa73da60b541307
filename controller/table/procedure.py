"""The one next step, and every key that can be pressed at it."""

from collections.abc import Iterator

from controller.rules.words import say
from controller.table import proof
from controller.table.commands import (
    ahead,
    betting,
    conduct,
    count,
    dealing,
    floor,
    keying,
    query,
    rulings,
    seating,
    shift,
    shoe,
    showdown,
    tournament,
    undo,
)
from controller.table.commands.base import Key
from controller.table.dealing import loose_street
from controller.table.payout import give_back
from controller.table.phase import Phase
from controller.table.ruling_words import ruling_step
from controller.table.state import Deal, Table
from controller.table.view import Step


def next_step(table: Table) -> Step:
    if table.shift.frozen:
        moves = () if table.deal else shift.chips_to_move(table.shift)
        return Step("frozen", say("The floor has frozen the table"), moves)
    if table.query:
        return query.query_step(table, table.query)
    if table.deal is None:
        return shift.between_step(table)
    if table.shift.dealer is None:  # taken off the staff in mid-hand
        return shift.SIGN_IN_STEP
    if step := _interruption(table.deal):
        return step
    step = _phase_step(table)
    if uncalled := give_back(table.deal.betting.moves):
        return step._replace(details=(*uncalled, *step.details))
    return step


def _interruption(deal: Deal) -> Step | None:
    if deal.floor_call:  # before a count, which only makes sense of cards that were dealt in order
        return floor.call_step(deal.floor_call)
    if deal.felt.counting:
        return count.COUNT_STEP
    if deal.ruling:
        return ruling_step(deal.ruling)
    if deal.short_antes:
        seat = deal.short_antes[0]
        return betting.all_in_step(seat, deal.betting.paid[seat])
    return None


def _phase_step(table: Table) -> Step:
    deal = table.playing
    felt = deal.felt
    if step := showdown.show_all_step(deal):
        return step
    if deal.phase is Phase.DEALING:
        return dealing.dealing_step(table)
    if deal.phase is Phase.PROVING and deal.street not in felt.closed:
        if felt.held and not felt.ahead:
            return shoe.held_step(deal)
        if place := proof.last_upcard(deal):
            return keying.last_upcard_step(deal, place)
        waiting = (say("What you keyed counts when it shows"),) if deal.keyed_early else ()
        return Step("still", say("The street is out"), waiting)
    if place := proof.to_key(deal):
        return keying.key_step(deal, place)
    match deal.phase:
        case Phase.PROVING:
            return betting.seventh_step(deal.exposed_seventh[0])
        case Phase.BETTING:
            return betting.act_step(deal)
        case Phase.SHOWDOWN:
            return showdown.show_step(deal)
    return shoe.held_step(deal) if felt.held else showdown.payout_step(deal)


def keys(table: Table, step: Step) -> Iterator[Key]:
    if table.query:
        yield from query.query_keys(table.query)
        yield floor.freeze_key(table)
        return
    if not table.shift.frozen:
        if table.deal:
            yield from _step_keys(table, step)
        else:
            yield from shift.between_keys(table, step)
        if table.shift.dealer and step.kind != "count":
            yield undo.undo_key(table)
        if table.shift.dealer and step.kind not in ("count", "floor"):
            yield from _dealer_keys(table, step)
    yield from floor.floor_keys(table, step)
    yield shift.LANGUAGE_KEY


def _step_keys(table: Table, step: Step) -> Iterator[Key]:
    """Those that answer the step itself."""
    deal = table.playing
    match step.kind:
        case "sign_in":
            yield shift.sign_in_key()
        case "still":
            yield from betting.early_keys(deal)
        case "count":
            yield count.count_key(deal)
        case "floor" if deal.floor_call:
            yield from floor.call_keys(deal, deal.floor_call)
        case "ruling":
            yield rulings.DONE_KEY
        case "all_in_or_more" if deal.short_antes:
            yield from betting.short_ante_keys(deal)
        case "all_in_or_more":
            yield from betting.short_bet_keys(deal)
        case "deal" | "reshuffle" | "relay":
            yield from dealing.dealing_keys(table, step)
        case "key_card":
            yield keying.key_card_key(step)
        case "exposed_seventh":
            yield from betting.SEVENTH_KEYS
        case "act":
            yield from betting.act_keys(deal)
            yield from ahead.ahead_keys(deal)
        case "show" if step.seat:
            yield from showdown.show_keys(deal, step.seat)
        case "show_all":
            yield showdown.show_all_key()
        case "payout":
            yield showdown.pay_key(deal)


def _dealer_keys(table: Table, step: Step) -> Iterator[Key]:
    """Those that a dealer may want at any step."""
    if deal := table.deal:
        if step.kind in ("deal", "reshuffle", "show", "payout"):
            yield from showdown.out_of_order_keys(deal, step.seat if step.kind == "show" else None)
        street = loose_street(deal)
        yield from shoe.trouble_keys(table, street)
        yield from rulings.card_keys(deal, street, step)
        yield from dealing.miscount_keys(table, street)
        yield from conduct.conduct_keys(deal)
        yield from keying.rekey_keys(deal)
        yield from count.count_again_keys(deal)
    entries = tournament.entry_keys(table) if table.shift.tournament else ()
    for key in *entries, *seating.seat_keys(table):
        yield key
        if key.name == "sit" and step.kind == "seat_players":
            yield key._replace(where="next")
