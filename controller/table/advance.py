"""What follows by itself after any command: a card is laid, a street closes, the betting opens."""

from collections.abc import Callable, Iterator

from controller.rules.opening import open_pairs, opener
from controller.rules.words import Refusal
from controller.table import facts, proof, schedule, turns
from controller.table.dealing import boards, due, plan_for, seats_changed, shoe_open
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import Deal, Table


def advance(table: Table) -> Iterator[Fact]:
    """Go from phase to phase, until the hand waits for a card or a person."""
    deal = table.deal
    if deal is None:
        yield from schedule.follow(table)
        return
    phase = None
    while phase is not deal.phase and not deal.felt.counting:
        phase = deal.phase
        yield from _PHASES[phase](deal)
    if deal.keyed_early and (not proof.awaits_stillness(deal) or proof.suspect(deal, deal.street)):
        yield facts.EarlyActsEnded(dropped=True)


def _dealing(deal: Deal) -> Iterator[Fact]:
    felt, street = deal.felt, deal.street
    if len(deal.hand.live) < 2:
        yield facts.ShowdownBegan()
        return
    yield from proof.reveal(deal)
    if seats_changed(deal):
        return
    if (plan := plan_for(deal, street)) != felt.plans.get(street):
        yield facts.StreetPlanned(street, *plan)
    places = due(deal)
    while places and felt.held and not shoe_open(deal, places):
        yield facts.CardLaid(felt.held[0], places[0])
        places = due(deal)
    if not places:
        yield facts.StreetOut(street)


def _proving(deal: Deal) -> Iterator[Fact]:
    felt = deal.felt
    if len(deal.hand.live) < 2:
        yield facts.ShowdownBegan()
        return
    if due(deal) or seats_changed(deal):
        yield facts.StreetResumed(deal.street)
        return
    if deal.street not in felt.closed and (felt.ahead or not felt.held):
        place = proof.last_upcard(deal)
        if place and place in felt.faces:
            yield from proof.close_on_key(deal, place)
        elif not place and "sensor" in deal.evidence.signs_of(deal.street):
            yield from proof.close_on_stillness(deal)  # a blocked beam is never still
    yield from proof.reveal(deal)
    questions = deal.short_antes or deal.exposed_seventh
    if deal.street in felt.closed and not questions and not proof.to_key(deal):
        yield from open_betting(deal)
        if deal.keyed_early:
            yield from _apply_early_acts(deal)


def _opener(deal: Deal) -> int:
    return opener(boards(deal), deal.terms.rules, deal.terms.house)


def open_betting(deal: Deal, first: int | None = None) -> Iterator[Fact]:
    after = deal.betting.copy()
    first, pairs = first or _opener(deal), open_pairs(boards(deal))
    after.open(first, pairs)
    yield facts.BettingOpened(deal.street, first, tuple(sorted(pairs)))
    yield turns.turn_passed(after)


def _apply_early_acts(deal: Deal) -> Iterator[Fact]:
    for act in deal.keyed_early:
        if not deal.betting.waiting or deal.short_bet:
            break
        try:
            yield from turns.take(deal, act)
        except Refusal:
            break
    else:
        yield facts.EarlyActsEnded()


def _betting(deal: Deal) -> Iterator[Fact]:
    hand = deal.hand
    yield from proof.reveal(deal)
    unknown = proof.to_key(deal)
    if unknown and not deal.acted:
        yield facts.StreetResumed(deal.street)  # the opener was named on a card now in doubt
    elif street := hand.street_due:
        yield facts.StreetBegan(street)
    elif len(hand.live) < 2:
        yield facts.ShowdownBegan()
    elif not deal.betting.waiting and not unknown:
        yield facts.ShowdownBegan(tuple(hand.to_show(_opener(deal))))


def _showdown(deal: Deal) -> Iterator[Fact]:
    """Cards speak, but only those that everyone can see."""
    yield from proof.reveal(deal)
    hand = deal.hand
    if not hand.decided or proof.to_key(deal):
        return
    public, contested = deal.public(), hand.live if len(hand.live) > 1 else []
    hands = {seat: [face for p, face in public.items() if p.seat == seat] for seat in contested}
    common = [face for place, face in public.items() if place.facing == "common"]
    pot = sum(deal.betting.paid.values())
    rake = deal.terms.rake.of(pot)
    drop = deal.terms.drop.of(pot, rake)
    yield facts.PotsAwarded(tuple(hand.settle(hands, common, rake + drop)), rake, drop)


_PHASES: dict[Phase, Callable[[Deal], Iterator[Fact]]] = {
    Phase.DEALING: _dealing,
    Phase.PROVING: _proving,
    Phase.BETTING: _betting,
    Phase.SHOWDOWN: _showdown,
    Phase.PAYOUT: proof.reveal,  # a winner by folds may show
}
