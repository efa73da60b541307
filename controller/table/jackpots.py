"""Finds the jackpots in a decided hand, from the cards that everyone can see."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.dealing import Place
from controller.rules.house import Jackpot, JackpotKind
from controller.rules.jackpots import RANKED, best_first, is_open_to, least_hand, period
from controller.rules.ranking import Made, Strength, best_high
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import BadBeat, HighHand, Holder, Shift
from controller.table.state import Deal, Table
from controller.table.waiting import waits_for


def follow_bad_beats(table: Table) -> Iterator[Fact]:
    """Judge the hand again. The floor's ruling stands for as long as the same cards play."""
    deal = table.playing
    ruled = {replace(beat, by=None, shares=()): beat for beat in deal.bad_beats}
    found = tuple(ruled.get(beat, beat) for beat in _bad_beats(table))
    if found != deal.bad_beats:
        yield facts.BadBeatsFound(found)
        if found and deal.evidence.deck:
            yield facts.VerificationDue(deal.evidence.deck)


def _bad_beats(table: Table) -> Iterator[BadBeat]:
    # Every live hand is in the main pot, so the second best is the best that loses any pot.
    for jackpot in _open(table.playing, "bad_beat"):
        match best_first(_tabled(table.playing)):
            case [winners, losers, *_] if _strength(losers) >= least_hand(jackpot):
                yield BadBeat(jackpot.name, _holders(table, losers), _holders(table, winners))


def note_the_time(table: Table, at: int, day: tuple[int, int]) -> Iterator[Fact]:
    """After a press, which alone knows the time. The floor or the dealer may hold up the payout."""
    deal = table.deal
    if deal and deal.hand.tabled and not deal.evidence.won and _open(deal, "high_hand"):
        yield from [facts.HandWon(at, day)] if waits_for(deal).kind in ("bad_beat", "pay") else []


def high_hands(table: Table, paid_at: facts.HandWon) -> Iterator[HighHand]:
    """The winning high, once for each jackpot that it qualifies for."""
    deal = table.playing
    won = deal.evidence.won or paid_at  # the muck's reader may have decided it, with no press
    for jackpot in _open(deal, "high_hand"):
        match best_first(_tabled(deal)):
            case [winners, *_] if _strength(winners) >= least_hand(jackpot):
                holders, within = _holders(table, winners), period(jackpot, won.at, won.day)
                yield HighHand(jackpot.name, deal.number, won.at, *within, holders)


def rank(shift: Shift, new: HighHand) -> Iterator[Fact]:
    """Of two equal hands the earlier stays ahead. One that has been paid is never dropped."""
    hands = [*shift.best_hands(new.jackpot, new.since), new]
    hands.sort(key=lambda each: best_high(each.cards).strength, reverse=True)
    best = tuple(each for place, each in enumerate(hands) if place < RANKED or each.paid)
    if new in best:
        yield facts.HighHandsRanked(best)


def _open(deal: Deal, kind: JackpotKind) -> list[Jackpot]:
    terms = deal.terms
    pot = None if terms.cards_only else sum(deal.betting.paid.values())
    return [j for j in terms.on_offer if j.kind == kind and is_open_to(j, len(deal.opening), pot)]


def _tabled(deal: Deal) -> dict[int, Made]:
    """The best five cards of each live hand that is wholly face up."""
    public, hands = deal.public(), {}
    for seat in sorted({*deal.hand.tabled} & {*deal.hand.live}):
        places = [p for p in deal.felt.lies if p.seat == seat or p == Place(7, "common")]
        if len(places) >= 5 and all(place in public for place in places):
            hands[seat] = best_high(public[place] for place in places)
    return hands


def _strength(tied: dict[int, Made]) -> Strength:
    return next(iter(tied.values())).strength


def _holders(table: Table, tied: dict[int, Made]) -> tuple[Holder, ...]:
    players = table.shift.players
    return tuple(Holder(s, players[s].number, players[s].name, m.cards) for s, m in tied.items())
