"""The right payout, by brute force from the felt. No ranking or pot code is shared."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from hw_sim.shift.felt import Felt
from hw_sim.shift.rules import ace_high

Score = tuple[int, ...]
_SHAPES = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1}


def _ace_low(card: str) -> tuple[int, int]:
    return -"A23456789TJQK".index(card[0]), -"cdhs".index(card[1])


def high(five: Sequence[str]) -> Score:
    return _high("".join(sorted([card[0] for card in five])), len({card[1] for card in five}) == 1)


@cache
def _high(letters: str, flush: bool) -> Score:
    counts = Counter(ace_high(letter + "c")[0] for letter in letters)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [14, 5, 4, 3, 2]:
        ranks = [5, 4, 3, 2, 1]
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    shape = _SHAPES.get(tuple(sorted(counts.values(), reverse=True)), 0)
    return 8 if straight and flush else max(shape, 5 * flush, 4 * straight), *ranks


def low(five: Sequence[str]) -> Score:
    """Empty if it is no low."""
    ranks = sorted({_ace_low(card)[0] for card in five})
    return tuple(ranks) if len(ranks) == 5 and ranks[0] > -8 else ()


def payout(felt: Felt) -> tuple[list[Counter[int]], int]:
    """What each seat wins of each pot, from the main pot on, and the rake."""
    total, rule = sum(felt.paid.values()), felt.terms.rake
    rake = to_rake = min(rule.cap, total * rule.basis_points // (10_000 * rule.step) * rule.step)
    left, pots = dict(felt.paid), []
    while any(left.values()):
        seats = [seat for seat in felt.live if left[seat]] or felt.live
        layer = min(left[seat] for seat in seats)
        if all(left[seat] == layer for seat in seats):
            layer = max(left.values())
        pot = sum(min(layer, chips) for chips in left.values())
        left = {seat: max(0, chips - layer) for seat, chips in left.items()}
        pot, to_rake = max(0, pot - to_rake), max(0, to_rake - pot)
        for seat in felt.mucked:
            if seat in seats and len(seats) > 1:
                seats = [other for other in seats if other != seat]
        pots.append(_split(felt, seats, pot) if len(seats) > 1 else Counter({seats[0]: pot}))
    return pots, rake


def _split(felt: Felt, seats: list[int], pot: int) -> Counter[int]:
    own = {seat: [card for card in felt.hand(seat) if card] for seat in seats}
    common = [card for card in felt.common if card]
    fives = {seat: list(combinations(own[seat] + common, 5)) for seat in seats}

    def winners(score: Callable[[Sequence[str]], Score]) -> list[int]:
        """In the order in which they get spare chips."""
        scored = {seat: [(score(five), five) for five in fives[seat]] for seat in seats}
        best = max(value for seat in seats for value, _ in scored[seat])

        def claim(seat: int) -> tuple[int, int]:
            if felt.terms.house.odd_chip == "seven_cards":
                return max(map(_ace_low if score is low else ace_high, own[seat]))
            playing = (card for value, five in scored[seat] if value == best for card in five)
            return max(ace_high(card) for card in playing if card in own[seat])

        tied = [seat for seat in seats if best and best in (value for value, _ in scored[seat])]
        return sorted(tied, key=claim, reverse=True)

    highs, lows = winners(high), winners(low)
    chip = felt.terms.stakes.chip
    low_chips = 0 if not lows or set(lows) == set(highs) else pot // chip // 2
    won = Counter[int]()
    for takers, chips in (highs, pot // chip - low_chips), (lows, low_chips):
        for place, seat in enumerate(takers):
            won[seat] += len(range(place, chips, len(takers))) * chip
    return won
