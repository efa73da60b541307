"""Pots, and who takes what from each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from controller.rules.cards import high_order, low_order
from controller.rules.games import Game
from controller.rules.house import House
from controller.rules.ranking import Made, Ranking, favoured_five

# "whole" is a pot that is won without a showdown, or that has only a high or only a low.
Half = Literal["high", "low", "both", "whole"]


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
    small_change: int = 0  # the part of the amount that is below one betting chip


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


def less(pots: Sequence[Pot], taken: int) -> list[Pot]:
    """The pots after the rake and the drop, which come out of the main pot first."""
    left = []
    for pot in pots:
        from_this = min(taken, pot.amount)
        taken -= from_this
        left.append(Pot(pot.amount - from_this, pot.seats))
    return left


class Split:
    """Divides pots between tabled hands, each given as the player's own cards."""

    def __init__(
        self,
        hands: Mapping[int, Sequence[str]],
        common: Sequence[str],
        game: Game,
        house: House,
        chip: int,
    ) -> None:
        self.hands, self.common, self.house, self.chip = hands, common, house, chip
        self.high = self._contest(game.high, high_order)
        self.low = self._contest(game.low, low_order)

    def _contest(self, ranking: Ranking, card_order: Callable[[str], int]) -> "_Contest":
        hands = self.hands.items()
        made = {seat: five for seat, own in hands if (five := ranking([*own, *self.common]))}
        return _Contest(ranking, card_order, made)

    def _halves(self, seats: Sequence[int]) -> list[tuple[Half, "_Contest", list[int]]]:
        """The parts that a pot falls into, each with its contest and its winners."""
        high, low = self.high.winners(seats), self.low.winners(seats)
        if not high:
            return [("whole", self.low, low)]
        if not low or low == high:
            return [("both" if low else "whole", self.high, high)]
        return [("high", self.high, high), ("low", self.low, low)]

    def awards(self, index: int, amount: int, seats: Sequence[int]) -> list[Award]:
        (half, contest, winners), *other = self._halves(seats)
        if not other:
            return self._share(index, amount, winners, contest, half)
        chips_for_low, odd_chip = divmod(amount // self.chip, 2)
        low_half = chips_for_low * self.chip
        return [
            *self._share(index, amount - low_half, winners, self.high, "high", bool(odd_chip)),
            *self._share(index, low_half, self.low.winners(seats), self.low, "low"),
        ]

    def winners(self, seats: Sequence[int]) -> list[Award]:
        """The awards of a pot whose size is not known. Each says where an odd chip would go."""
        return [
            replace(award, amount=0, odd_half=half == "high")
            for half, contest, winners in self._halves(seats)
            for award in self._in_odd_chip_order(winners, contest, half)
        ]

    def ranking(self, contest: "_Contest") -> list[list[int]]:
        """The hands that qualify, the best first. Tied hands are in the order of odd chips."""
        ranked, left = [], list(self.hands)
        while best := contest.winners(left):
            ranked.append([award.seat for award in self._in_odd_chip_order(best, contest, "whole")])
            left = [seat for seat in left if seat not in best]
        return ranked

    def _in_odd_chip_order(self, seats: list[int], contest: "_Contest", half: Half) -> list[Award]:
        """Share out one chip fewer than there are hands, so all but the last get an odd one."""
        return self._share(0, (len(seats) - 1) * self.chip, seats, contest, half)

    def _share(
        self,
        index: int,
        amount: int,
        seats: list[int],
        contest: "_Contest",
        half: Half,
        odd_half: bool = False,
    ) -> list[Award]:
        chips, small_change = divmod(amount, self.chip)
        each, spare = divmod(chips, len(seats))
        fives = {seat: contest.made[seat].cards for seat in seats}
        deciding: dict[int, str] = {}  # each hand's card that competes for an odd chip
        if len(seats) > 1 and (spare or small_change):
            by_five = self.house.odd_chip == "five_cards"
            order = high_order if by_five else contest.card_order
            for seat in seats:
                own = self.hands[seat]
                if by_five:
                    fives[seat] = favoured_five(own, self.common, contest.ranking)
                    own = [card for card in fives[seat] if card in own]
                deciding[seat] = max(own, key=order)
            seats = sorted(seats, key=lambda seat: order(deciding[seat]), reverse=True)
        awards = []
        for place, seat in enumerate(seats):
            chips, odd_card = (each + 1, deciding[seat]) if place < spare else (each, None)
            change = small_change if place == 0 else 0
            won, cards = chips * self.chip + change, fives[seat]
            if half == "both":
                cards += self.low.made[seat].cards
            awards.append(Award(index, seat, half, won, cards, odd_half, odd_card, change))
        return awards


class _Contest(NamedTuple):
    """The competition for one half of the pot: the high or the low."""

    ranking: Ranking
    card_order: Callable[[str], int]  # the greatest card takes a spare chip
    made: dict[int, Made]  # each qualifying seat's best five cards

    def winners(self, seats: Sequence[int]) -> list[int]:
        strengths = {seat: self.made[seat].strength for seat in seats if seat in self.made}
        best = max(strengths.values(), default=None)
        return [seat for seat, strength in strengths.items() if strength == best]
