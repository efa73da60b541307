"""Pots, and who takes what from each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from controller.rules.cards import high_order, low_order
from controller.rules.house import House
from controller.rules.ranking import Made, best_high, best_low, favoured_five

Half = Literal["high", "low", "both", "whole"]  # whole: unshown, or with no low in the pot


class Pot(NamedTuple):
    amount: int
    seats: tuple[int, ...]  # who can win it


@dataclass(frozen=True, slots=True)
class Award:
    pot: int  # 0 is the main pot
    seat: int
    half: Half
    amount: int
    cards: tuple[str, ...] = ()  # the five that play; for both halves, the high and then the low
    odd_half: bool = False  # this half has the odd chip between high and low
    odd_card: str | None = None  # the card that won a spare chip within a tie


def build_pots(paid: Mapping[int, int], live: Sequence[int]) -> list[Pot]:
    """One pot for each distinct total put in by a live hand, main pot first."""
    levels = sorted({paid[seat] for seat in live})
    pots = []
    floor = 0
    for level in levels:
        # A dead hand may have put in more than any live one; that falls to the last pot.
        ceiling = level if level < levels[-1] else max(paid.values())
        amount = sum([min(chips, ceiling) - floor for chips in paid.values() if chips > floor])
        pots.append(Pot(amount, tuple([seat for seat in live if paid[seat] >= level])))
        floor = level
    return pots


def after_rake(pots: Sequence[Pot], rake: int) -> list[Pot]:
    """The rake comes out of the main pot first."""
    raked = []
    for pot in pots:
        taken = min(rake, pot.amount)
        rake -= taken
        raked.append(Pot(pot.amount - taken, pot.seats))
    return raked


class Split:
    """Divides pots between tabled hands, each given as the player's own cards."""

    def __init__(
        self, hands: Mapping[int, Sequence[str]], common: Sequence[str], house: House, chip: int
    ) -> None:
        self.hands, self.common, self.house, self.chip = hands, common, house, chip
        self.highs = {seat: best_high([*own, *common]) for seat, own in hands.items()}
        self.lows = {seat: low for seat, own in hands.items() if (low := best_low([*own, *common]))}

    def awards(self, index: int, amount: int, seats: Sequence[int]) -> list[Award]:
        high, low = _winners(self.highs, seats), _winners(self.lows, seats)
        if not low or low == high:
            return self._share(index, amount, high, "both" if low else "whole")
        low_half = amount // self.chip // 2 * self.chip
        high_half = amount - low_half
        return [
            *self._share(index, high_half, high, "high", high_half > low_half),
            *self._share(index, low_half, low, "low"),
        ]

    def _share(
        self, index: int, amount: int, seats: list[int], half: Half, odd_half: bool = False
    ) -> list[Award]:
        each, spare = divmod(amount // self.chip, len(seats))
        low = half == "low"
        fives = {seat: (self.lows if low else self.highs)[seat].cards for seat in seats}
        deciding: dict[int, str] = {}  # each hand's card that bids for a spare chip
        if spare:
            by_five = self.house.odd_chip == "five_cards"
            order = low_order if low and not by_five else high_order
            for seat in seats:
                own = self.hands[seat]
                if by_five:
                    fives[seat] = favoured_five(own, self.common, low)
                    own = [card for card in fives[seat] if card in own]
                deciding[seat] = max(own, key=order)
            seats = sorted(seats, key=lambda seat: order(deciding[seat]), reverse=True)
        awards = []
        for place, seat in enumerate(seats):
            chips, odd_card = (each + 1, deciding[seat]) if place < spare else (each, None)
            cards = fives[seat]
            if half == "both":
                cards += self.lows[seat].cards
            awards.append(Award(index, seat, half, chips * self.chip, cards, odd_half, odd_card))
        return awards


def _winners(made: Mapping[int, Made], seats: Sequence[int]) -> list[int]:
    strengths = {seat: made[seat].strength for seat in seats if seat in made}
    best = max(strengths.values(), default=None)
    return [seat for seat, strength in strengths.items() if strength == best]
