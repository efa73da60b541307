"""Awards as a dealer's steps: who takes which half, with what, and who has the odd chip."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import groupby

from controller.rules.cards import ACE
from controller.rules.games import Game
from controller.rules.moves import Move
from controller.rules.pots import Award, Split
from controller.rules.ranking import Category, Strength, best_high
from controller.rules.words import Words, say
from controller.table.records import HandRecord, SeatRecord
from controller.table.terms import Terms
from controller.table.view import PotView, SeatView, Share

_HIGHS = {
    Category.HIGH_CARD: say("High card"),
    Category.PAIR: say("One pair"),
    Category.TWO_PAIR: say("Two pair"),
    Category.TRIPS: say("Three of a kind"),
    Category.STRAIGHT: say("Straight"),
    Category.FLUSH: say("Flush"),
    Category.FULL_HOUSE: say("Full house"),
    Category.QUADS: say("Four of a kind"),
    Category.STRAIGHT_FLUSH: say("Straight flush"),
}
_HALVES = {
    "high": say("High"),
    "low": say("Low"),
    "both": say("High and low"),
    "whole": say("Whole pot"),
}


def name_high(cards: Sequence[str]) -> Words:
    return name_strength(best_high(cards).strength)


def name_strength(strength: Strength) -> Words:
    if strength == (Category.STRAIGHT_FLUSH, ACE):
        return say("Royal flush")
    return _HIGHS[Category(strength[0])]


def name_low(five: Sequence[str]) -> Words:
    ranks = [card[0].replace("T", "10") for card in five]
    if len(set(ranks)) < len(ranks):
        return name_high(five)  # a pair or worse, which can still be the lowest hand
    return say("{first}-{second} low", first=ranks[0], second=ranks[1])


def name_hand(cards: Sequence[str], game: Game) -> Words:
    high, low = game.high(cards), game.low(cards)
    if high and low:
        return say("{high}, {low}", high=name_high(cards), low=name_low(low.cards))
    return name_low(low.cards) if low else name_high(cards)


def name_pot(index: int, pots: int) -> Words:
    if index:
        return say("Side pot {n}", n=index) if pots > 2 else say("Side pot")
    return say("Main pot") if pots > 1 else say("Pot")


def give_back(moves: Sequence[Move], moved: Mapping[int, int | None] | None = None) -> list[Words]:
    """Tell the dealer to give back an uncalled bet, if that is the hand's latest move.

    After the hand, `moved` maps each seat to where its player sits now, or to None if gone.
    """
    last = next((move for move in reversed(moves) if move.kind != "recount"), None)
    if last is None or last.kind != "returned":
        return []
    seat = moved[last.seat] if moved else last.seat
    words = say("Give {amount:money} back to seat {seat}", amount=-last.chips, seat=seat)
    return [words] if seat else []


def paid_seats(record: HandRecord) -> list[SeatRecord]:
    return [seat for seat in record.seats if any(a.seat == seat.seat for a in record.awards)]


def with_winnings(seat: SeatView, awards: Sequence[Award], game: Game) -> SeatView:
    won = [award for award in awards if award.seat == seat.number]
    if not won or seat.state == "empty":
        return seat
    return seat._replace(
        high=not all(_for_low(award, game) for award in won),
        low=any(_for_low(award, game) or award.half == "both" for award in won),
        wins=sum(award.amount for award in won),
    )


def _for_low(award: Award, game: Game) -> bool:
    return award.half == "low" or game.for_low


def pot_views(awards: Sequence[Award], terms: Terms) -> tuple[PotView, ...]:
    game = terms.rules
    if terms.cards_only:
        shares = tuple(_share_of_any_pot(award, game) for award in awards)
        return (PotView(say("Pot"), None, shares),)
    pots = len({award.pot for award in awards})
    views = []
    for index, group in groupby(awards, key=lambda award: award.pot):
        won = list(group)
        shares = tuple(_share(award, game) for award in won)
        views.append(PotView(name_pot(index, pots), sum(award.amount for award in won), shares))
    return tuple(views)


def _share(award: Award, game: Game) -> Share:
    cards = award.cards
    hand = None
    if award.half == "both":
        hand = say("{high}, {low}", high=name_high(cards[:5]), low=name_low(cards[5:]))
    elif cards:
        hand = name_low(cards) if _for_low(award, game) else name_high(cards)
    odd_chip = None
    if award.odd_card:
        odd_chip = say("Odd chip, for the {card:cards}", card=award.odd_card)
    elif award.odd_half:
        odd_chip = say("Odd chip goes to high")
    if award.small_change:
        change = say("With {amount:money} in small change", amount=award.small_change)
        odd_chip = say("{one}. {other}", one=odd_chip, other=change) if odd_chip else change
    return Share(award.seat, _HALVES[award.half], award.amount, cards, hand, odd_chip)


def _share_of_any_pot(award: Award, game: Game) -> Share:
    """A share with cards only, where the table cannot know if there is an odd chip."""
    odd_chips = [say("Any odd chip goes to high")] * award.odd_half
    if award.odd_card:
        odd_chips.append(say("Any odd chip of the tie, for the {card:cards}", card=award.odd_card))
    both = _joined(say("{one}. {other}"), odd_chips) if odd_chips else None
    return _share(award, game)._replace(amount=None, odd_chip=both)


def rankings(
    terms: Terms, hands: Mapping[int, Sequence[str]], common: str | None
) -> tuple[Words, ...]:
    """With cards only, the order of the tabled hands, by which the dealer pushes any side pot."""
    if not terms.cards_only or len(hands) < 3:
        return ()
    split = Split(hands, [common] if common else [], terms.rules, terms.house, terms.stakes.chip)
    lines = []
    for half, contest in ("high", split.high), ("low", split.low):
        ties = [[say("{n}", n=seat) for seat in tie] for tie in split.ranking(contest)]
        if ties:
            seats = _joined(
                say("{one}, {other}"), [_joined(say("{one} = {other}"), t) for t in ties]
            )
            lines.append(say("{half}, best first: seats {seats}", half=_HALVES[half], seats=seats))
    return tuple(lines)


def final_rankings(record: HandRecord) -> tuple[Words, ...]:
    out = {move.seat for move in record.moves if move.kind in ("fold", "muck", "killed")}
    hands = {s.seat: list(filter(None, s.cards)) for s in record.seats if s.seat not in out}
    return rankings(record.terms, hands, record.common)


def _joined(pair: Words, parts: list[Words]) -> Words:
    return reduce(lambda one, other: pair._replace(values={"one": one, "other": other}), parts)
