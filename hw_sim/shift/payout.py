"""The right payout, worked out by brute force. It shares no code with the controller's rules."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from controller.rules.house import ByPlayers
from hw_sim.shift.felt import Felt
from hw_sim.shift.games import GAMES, Way, ace_high


class Payout(NamedTuple):
    pots: list[Counter[int]]  # each seat's share of each pot, the main pot first
    rake: int
    drop: int
    ways: dict[int, set[str]]  # how each winner has won: "high", "low" or both
    contenders: list[list[int]]  # the seats that play for each pot


def _at_this_table(amounts: ByPlayers, players: int) -> int:
    by_players = {0: amounts} if isinstance(amounts, int) else {0: 0, **dict(amounts)}
    return by_players[max(least for least in by_players if least <= players)]


def rake_and_drop(felt: Felt) -> tuple[int, int]:
    """The rake and the drop."""
    pot, players, street = sum(felt.paid.values()), len(felt.paid), felt.round.street
    raking, dropping, rake, drop = felt.terms.rake, felt.terms.drop, 0, 0
    if pot >= raking.minimum and max(street, 3) >= raking.from_street:
        steps = pot * raking.basis_points // (10_000 * raking.step)
        rake = min(_at_this_table(raking.cap, players), steps * raking.step)
    if pot >= dropping.minimum and max(street, 3) >= dropping.from_street:
        drop = _at_this_table(dropping.amount, players)
    return rake, drop - max(0, rake + drop - pot)


def payout(felt: Felt) -> Payout:
    due = Payout([], *rake_and_drop(felt), {}, [])
    left, to_take = dict(felt.paid), due.rake + due.drop
    while any(left.values()):
        seats = [seat for seat in felt.live if left[seat]] or felt.live
        layer = min(left[seat] for seat in seats)
        if all(left[seat] == layer for seat in seats):
            layer = max(left.values())
        pot = sum(min(layer, chips) for chips in left.values())
        left = {seat: max(0, chips - layer) for seat, chips in left.items()}
        pot, to_take = max(0, pot - to_take), max(0, to_take - pot)
        for seat in felt.mucked:
            if seat in seats and len(seats) > 1:
                seats = [other for other in seats if other != seat]
        due.contenders.append(seats)
        ways = GAMES[felt.terms.game].ways
        if len(seats) == 1:
            winners = {ways[0].name: seats}
        else:
            winners = {way.name: _winners(felt, seats, way) for way in ways}
        due.pots.append(_split(pot, felt.terms.stakes.chip, *winners.values()))
        for way, takers in winners.items():
            for seat in takers:
                due.ways.setdefault(seat, set()).add(way)
    return due


def ranked(felt: Felt, way: Way) -> list[list[int]]:
    """The hands that qualify this way, the best first. A lone hand wins the first way unseen."""
    order, left = [], felt.in_hand
    if len(left) == 1:
        return [left] if way is GAMES[felt.terms.game].ways[0] else []
    while left and (best := _winners(felt, left, way)):
        order.append(best)
        left = [seat for seat in left if seat not in best]
    return order


def main_pot_ways(felt: Felt) -> dict[int, set[str]]:
    ways: dict[int, set[str]] = {}
    for way in GAMES[felt.terms.game].ways:
        for seat in next(iter(ranked(felt, way)), []):
            ways.setdefault(seat, set()).add(way.name)
    return ways


def _winners(felt: Felt, seats: list[int], way: Way) -> list[int]:
    """The seats that win this way, in the order in which they get odd chips."""
    own = {seat: [card for card in felt.hand(seat) if card] for seat in seats}
    common = [card for card in felt.common if card]
    scored = {
        seat: [(way.score(five), five) for five in combinations(own[seat] + common, 5)]
        for seat in seats
    }
    best = max(value for seat in seats for value, _ in scored[seat])

    def claim(seat: int) -> tuple[int, int]:
        if felt.terms.house.odd_chip == "seven_cards":
            return max(map(way.order, own[seat]))
        playing = (card for value, five in scored[seat] if value == best for card in five)
        return max(ace_high(card) for card in playing if card in own[seat])

    tied = [seat for seat in seats if best and best in (value for value, _ in scored[seat])]
    return sorted(tied, key=claim, reverse=True)


def _split(pot: int, chip: int, first: list[int], second: list[int] | None = None) -> Counter[int]:
    """Deal the pot out a chip at a time. `first` has the odd chip, and the small change."""
    chips, small_change = divmod(pot, chip)
    second_half = chips // 2 if second and set(second) != set(first) else 0
    won = Counter({first[0]: small_change})
    for takers, half in (first, chips - second_half), (second or [], second_half):
        for place, seat in enumerate(takers):
            won[seat] += len(range(place, half, len(takers))) * chip
    return won
