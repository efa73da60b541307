"""The one thing that a hand waits for. `advance` stops at it, and `procedure` puts it in words."""

from typing import Literal, NamedTuple

from controller.rules.dealing import Place
from controller.table.dealing import due, reshuffling, seats_changed, upcard_to_prove
from controller.table.phase import Phase
from controller.table.state import Deal


class Wait(NamedTuple):
    """`relay` asks how a street lies, if it was dealt before the live hands changed.

    `held` asks what became of cards that were drawn when no place was due.
    """

    kind: Literal[
        "floor", "count", "ruling", "short_ante",  # these interrupt any phase
        "show_all", "down_card",  # these too, except while a street is in mid-deal
        "relay", "reshuffle", "card", "held", "last_upcard", "unknown_card", "exposed_seventh",
        "act", "show", "bad_beat", "pay",
    ]  # fmt: skip
    seat: int = 0
    place: Place | None = None


def waits_for(deal: Deal) -> Wait:
    if deal.floor_call:  # the floor comes first: a count assumes that cards were dealt in order
        return Wait("floor")
    if deal.felt.counting:
        return Wait("count")
    if deal.ruling:
        return Wait("ruling")
    if deal.short_antes:
        return Wait("short_ante", deal.short_antes[0])
    wait = phase_waits_for(deal)
    assert wait, "advance has gone on until the hand waits"
    mid_street = deal.dealing and deal.street in deal.felt.begun
    if wait.kind == "unknown_card" or (mid_street and not deal.showing):
        return wait
    face_down = deal.hand.face_down
    if showing := [seat for seat in deal.showing if seat in face_down]:
        return Wait("down_card", showing[0])
    return Wait("show_all") if face_down and all_must_show(deal) and not deal.felt.held else wait


def phase_waits_for(deal: Deal) -> Wait | None:
    """What the current phase waits for, or None once the phase is over."""
    felt, hand = deal.felt, deal.hand
    if deal.phase is Phase.DEALING:
        if seats_changed(deal):
            return Wait("relay")
        if deal.street not in felt.begun and (place := unknown_card(deal)):
            return Wait("unknown_card", place=place)
        places = due(deal)
        return Wait("reshuffle" if reshuffling(deal, places) else "card") if places else None
    if deal.phase is Phase.PROVING and not felt.state(deal.street).closed:
        return Wait("held") if felt.held else Wait("last_upcard", place=upcard_to_prove(deal))
    if place := unknown_card(deal):
        return Wait("unknown_card", place=place)
    match deal.phase:
        case Phase.PROVING if deal.short_antes:
            return Wait("short_ante", deal.short_antes[0])
        case Phase.PROVING if deal.exposed_seventh:
            return Wait("exposed_seventh", deal.exposed_seventh[0])
        case Phase.BETTING if deal.betting.waiting and len(hand.live) > 1:
            return Wait("act", deal.betting.waiting[0])
        case Phase.SHOWDOWN if not hand.decided:
            asked = (seat for seat in deal.to_show if seat in hand.live and seat not in hand.tabled)
            return Wait("show", next(asked))
        case Phase.PAYOUT if felt.held:
            return Wait("held")
        case Phase.PAYOUT:
            return Wait("bad_beat" if deal.bad_beat_to_rule_on else "pay")
    return None


def unknown_card(deal: Deal) -> Place | None:
    """The first card that lies face up but is not yet named, if its hand still matters."""
    felt, live = deal.felt, deal.hand.live
    for place in felt.lies:
        if place in felt.faces or not deal.face_up(place):
            continue
        dealt = place.street <= deal.street and felt.state(place.street).closed
        in_play = place.seat in live or place.facing == "common"
        if len(live) > 1 and dealt and in_play:
            return place
        # A player who won uncontested has chosen to show. For a high hand, every card counts.
        for_a_jackpot = deal.terms.on_offer and live[0] in deal.hand.tabled
        if dealt and in_play and (place.facing == "down" or for_a_jackpot):
            return place
    return None


def all_must_show(deal: Deal) -> bool:
    """Whether every hand must be tabled: in a tournament, once betting ends with an all-in."""
    betting, live = deal.betting, deal.hand.live
    in_a_tournament = bool(deal.terms.level)
    if not in_a_tournament or not betting.over or len(live) < 2:
        return False
    return any(map(betting.all_in, live))
