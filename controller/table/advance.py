"""What follows by itself after any command: a card is laid, a street closes, the betting opens."""

from collections.abc import Iterator

from controller.rules.opening import open_pairs, opener
from controller.table import facts, jackpots, proof, schedule, turns
from controller.table.dealing import boards, due, plan_for, reshuffling, seats_changed
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import Deal, Table
from controller.table.waiting import phase_waits_for, unknown_card


def advance(table: Table) -> Iterator[Fact]:
    """Go from phase to phase, until the hand waits for a card or a person."""
    deal = table.deal
    if deal is None:
        yield from schedule.follow(table)
        return
    phase = None
    while phase is not deal.phase and not deal.felt.counting:
        phase = deal.phase
        yield from turns.kill_the_absent(deal)
        yield from _work(table)
        if deal.phase is phase and not phase_waits_for(deal):
            yield from _end_phase(deal)


def _work(table: Table) -> Iterator[Fact]:
    """The facts that the current phase leads to without a card or a key press."""
    deal = table.playing
    match deal.phase:
        case Phase.DEALING | Phase.PROVING | Phase.BETTING if len(deal.hand.live) < 2:
            yield facts.ShowdownBegan()
        case Phase.DEALING if not seats_changed(deal):
            if (plan := plan_for(deal, deal.street)) != deal.felt.plans.get(deal.street):
                yield facts.StreetPlanned(deal.street, *plan)
            while deal.felt.held and (places := due(deal)) and not reshuffling(deal, places):
                yield facts.CardLaid(deal.felt.held[0], places[0])
        case Phase.PROVING if due(deal) or seats_changed(deal):
            yield facts.StreetResumed(deal.street)
        case Phase.PROVING:
            yield from proof.close_street(deal)
        case Phase.BETTING if not deal.acted and unknown_card(deal):
            yield facts.StreetResumed(deal.street)  # the opener was named on a card now in doubt
        case Phase.BETTING if deal.terms.cards_only and _round_is_past(deal):
            yield from turns.end_round(deal)
        case Phase.SHOWDOWN if not phase_waits_for(deal):
            yield from proof.check_tabled_hands(table)
        case Phase.PAYOUT:
            if deal.terms.on_offer and not unknown_card(deal):
                yield from proof.check_tabled_hands(table)  # a lone winner may be tabled only now
            yield from jackpots.follow_bad_beats(table)


def _round_is_past(deal: Deal) -> bool:
    """With cards only, whether what follows the round has begun: the next street, or the showdown.

    A burn that is already laid does not count, since only a ruling can have put it there.
    """
    if deal.street == 7:
        return bool(deal.hand.tabled)
    laid = deal.felt.street(deal.street + 1)
    return bool(deal.felt.held) or any(place.facing != "burn" for place in laid)


def _end_phase(deal: Deal) -> Iterator[Fact]:
    match deal.phase:
        case Phase.DEALING:
            yield facts.StreetOut(deal.street)
        case Phase.PROVING:
            yield from open_betting(deal)
        case Phase.BETTING if street := deal.hand.street_due:
            yield facts.StreetBegan(street)
        case Phase.BETTING:
            yield facts.ShowdownBegan(tuple(deal.hand.to_show(_opener(deal))))
        case Phase.SHOWDOWN:
            yield _award(deal)


def _opener(deal: Deal) -> int:
    return opener(boards(deal), deal.terms.rules, deal.terms.house)


def open_betting(deal: Deal, first: int | None = None) -> Iterator[Fact]:
    after = deal.betting.copy()
    first, pairs = first or _opener(deal), open_pairs(boards(deal))
    after.open(first, pairs)
    yield facts.BettingOpened(deal.street, first, tuple(sorted(pairs)))
    yield turns.turn_passed(after)


def _award(deal: Deal) -> facts.PotsAwarded:
    """Award the pots, using only the cards that everyone can see."""
    hand = deal.hand
    public, contested = deal.public(), hand.live if len(hand.live) > 1 else []
    hands = {seat: [face for p, face in public.items() if p.seat == seat] for seat in contested}
    common = [face for place, face in public.items() if place.facing == "common"]
    if deal.terms.cards_only:
        return facts.PotsAwarded(tuple(hand.winners(hands, common)), 0)
    rake, drop = hand.rake_and_drop(deal.terms.rake, deal.terms.drop)
    return facts.PotsAwarded(tuple(hand.settle(hands, common, rake + drop)), rake, drop)
