"""The one next step, and every key that can be pressed at it."""

from collections.abc import Iterator

from controller.rules.words import say
from controller.table.commands import (
    ahead,
    betting,
    cards_only,
    conduct,
    count,
    dealing,
    floor,
    jackpots,
    keying,
    query,
    rulings,
    seating,
    shift,
    shoe,
    showdown,
    sightings,
    tournament,
    undo,
)
from controller.table.commands.base import Key
from controller.table.dealing import correctable_street
from controller.table.payout import give_back
from controller.table.phase import Phase
from controller.table.ruling_words import ruling_step
from controller.table.state import Table
from controller.table.view import Step
from controller.table.waiting import Wait, waits_for


def next_step(table: Table) -> Step:
    if table.shift.frozen:
        left_to_do = () if table.deal else shift.while_frozen(table.shift)
        return Step("frozen", say("The floor has frozen the table"), left_to_do)
    if table.query:
        return query.query_step(table, table.query)
    if table.deal is None:
        return shift.between_step(table)
    if table.shift.dealer is None:  # taken off the staff in mid-hand
        return shift.SIGN_IN_STEP
    step = _step_for(table, waits_for(table.deal))
    if step.kind in ("floor", "count", "ruling"):
        return step
    uncalled, later = give_back(table.deal.betting.moves), shift.after_this_hand(table)
    return step._replace(details=(*uncalled, *step.details, *later))


def _step_for(table: Table, wait: Wait) -> Step:
    deal = table.playing
    match wait.kind:
        case "floor":
            return floor.call_step(deal)
        case "count":
            return count.COUNT_STEP
        case "ruling":
            assert deal.ruling
            return ruling_step(deal.ruling)
        case "short_ante":
            return betting.all_in_step(wait.seat, deal.betting.paid[wait.seat])
        case "relay":
            return dealing.RELAY_STEP
        case "reshuffle":
            return dealing.reshuffle_step(deal)
        case "card":
            return dealing.card_step(table)
        case "held":
            return shoe.held_step(deal)
        case "last_upcard" | "unknown_card":
            return keying.key_step(table, wait)
        case "exposed_seventh":
            return betting.seventh_step(wait.seat)
        case "act" if deal.terms.cards_only:
            return cards_only.round_step(deal)
        case "act":
            step = betting.act_step(deal)
            return step._replace(details=(*step.details, *sightings.in_the_muck(deal)))
        case "show_all":
            return showdown.SHOW_ALL_STEP
        case "show" if deal.terms.cards_only and len(deal.hand.face_down) > 1:
            return cards_only.showdown_step(deal)
        case "show" | "down_card":
            return showdown.show_step(deal, wait)
        case "bad_beat":
            return jackpots.bad_beat_step(deal)
        case "pay":
            return showdown.payout_step(deal)


def keys(table: Table, step: Step) -> Iterator[Key]:
    if table.query:
        yield from query.query_keys(table.query)
        yield floor.freeze_key(table)
        return
    if not table.shift.frozen:
        wait = waits_for(table.deal) if table.deal else None
        if wait is None:
            yield from shift.between_keys(table, step)
        elif table.shift.dealer:
            yield from _answers(table, wait, step)
        else:
            yield shift.sign_in_key()
        if table.shift.dealer and step.kind != "count":
            yield undo.undo_key(table)
        if table.shift.dealer and not (wait and wait.kind in ("count", "floor")):
            yield from _dealer_keys(table, wait, step)
    yield from floor.floor_keys(table, step)
    yield shift.LANGUAGE_KEY


def _answers(table: Table, wait: Wait, step: Step) -> Iterator[Key]:
    """The keys that answer the step itself."""
    deal = table.playing
    match wait.kind:
        case "floor":
            yield from floor.call_keys(deal)
        case "count":
            yield count.count_key(deal)
        case "ruling":
            yield rulings.DONE_KEY
        case "short_ante":
            yield from betting.short_ante_keys(deal)
        case "relay" | "reshuffle" | "card":
            yield from dealing.dealing_keys(table, step)
        case "last_upcard" | "unknown_card":
            yield keying.key_card_key(wait, step)
        case "exposed_seventh":
            yield from betting.SEVENTH_KEYS
        case "act" if deal.short_bet:
            yield from betting.short_bet_keys(deal)
        case "act" if not deal.terms.cards_only:
            yield from betting.act_keys(deal)
            yield from sightings.out_of_turn_keys(deal)
            yield from ahead.ahead_keys(deal)
        case "bad_beat":
            yield from jackpots.bad_beat_keys()
        case "show_all":
            yield showdown.SHOW_ALL_KEY
        case "show" | "down_card" if step.seat:
            yield from showdown.show_keys(deal, wait, step)
    if deal.terms.cards_only and wait.kind not in ("floor", "count", "ruling"):
        yield from cards_only.seat_keys(deal, wait)
    # A player who won uncontested may decide not to show after all, and is still paid.
    if deal.phase is Phase.PAYOUT and wait.kind in ("pay", "down_card", "unknown_card"):
        yield showdown.pay_key(deal)


def _dealer_keys(table: Table, wait: Wait | None, step: Step) -> Iterator[Key]:
    """The keys that a dealer may want at any step."""
    if wait:
        deal = table.playing
        on_the_seats = deal.terms.cards_only and len(deal.hand.live) > 1
        if wait.kind in ("card", "reshuffle", "show", "down_card", "pay") and not on_the_seats:
            yield from showdown.out_of_order_keys(deal, wait.seat)
        street = correctable_street(deal)
        yield from shoe.trouble_keys(table, street)
        yield from rulings.card_keys(deal, street, wait)
        yield from dealing.miscount_keys(table, street)
        yield from () if deal.terms.cards_only else conduct.conduct_keys(deal, wait)
        yield from keying.rekey_keys(deal)
        yield from count.count_again_keys(deal)
    entries = tournament.entry_keys(table) if table.shift.tournament else ()
    for key in *entries, *seating.seat_keys(table):
        yield key
        if key.name == "sit" and step.kind == "seat_players":
            yield key._replace(where="next")
