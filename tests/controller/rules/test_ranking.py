from collections import Counter
from itertools import combinations, combinations_with_replacement
from random import Random

import pytest
from pokerkit import EightOrBetterLowHand, StandardHighHand

from controller.rules.house import House
from controller.rules.opening import opener
from controller.rules.ranking import Category, best_high, best_low
from firmware_bridge.faces import FACES, RANKS


def every_class():
    """One hand of each of the 7,462 kinds."""
    for ranks in combinations_with_replacement(RANKS, 5):
        if max(Counter(ranks).values()) < 5:
            yield [rank + "cdhs"[i % 4] for i, rank in enumerate(ranks)]
        if len(set(ranks)) == 5:
            yield [rank + "s" for rank in ranks]


def test_highs_are_in_pokerkits_order():
    hands = list(every_class())
    assert len({best_high(hand).strength for hand in hands}) == len(hands) == 7462
    ours = sorted(hands, key=lambda hand: best_high(hand).strength)
    assert ours == sorted(hands, key=lambda hand: StandardHighHand("".join(hand)))


def test_lows_are_pokerkits_and_in_its_order():
    def theirs(hand):
        try:
            return EightOrBetterLowHand("".join(hand))
        except ValueError:
            return None

    hands = list(every_class())
    lows = [hand for hand in hands if best_low(hand)]
    assert lows == [hand for hand in hands if theirs(hand)]
    assert len(lows) == 2 * 56
    assert sorted(lows, key=lambda hand: best_low(hand).strength) == sorted(lows, key=theirs)


@pytest.mark.parametrize("deck", [FACES, FACES[:26], [f for f in FACES if f[0] in "A23456"]])
def test_seven_cards_make_the_best_of_their_fives(deck):
    chance = Random(1)
    for _ in range(500):
        seven = chance.sample(deck, 7)
        for best in best_high, best_low:
            strengths = [made.strength for five in combinations(seven, 5) if (made := best(five))]
            made = best(seven)
            assert (made and made.strength) == max(strengths, default=None)
            if made:
                assert set(made.cards) <= set(seven)
                assert best(made.cards).strength == made.strength


def test_a_wheel_is_the_lowest_straight_and_the_best_low():
    wheel = ["Ah", "2c", "3d", "4s", "5h"]
    assert best_high(wheel).strength == (Category.STRAIGHT, 5)
    assert best_low(wheel).cards == ("5h", "4s", "3d", "2c", "Ah")


@pytest.mark.parametrize(
    ("boards", "house", "seat"),
    [
        (["2d", "2c", "Ac"], House(), 2),
        (["Ac", "Ks"], House(), 2),
        (["9h Th Jh Qh", "2c 2d 3c 4d"], House(), 2),
        (["Ac Kd", "As Kh"], House(), 1),
        (["Ac Kd", "As Kh"], House(tied_boards="suit"), 2),
        (["Ac Ad Kc Kd", "2c 2d 2h 3c"], House(), 2),
    ],
)
def test_who_opens(boards, house, seat):
    assert opener({i: board.split() for i, board in enumerate(boards, 1)}, house) == seat
