from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import pytest
from pokerkit import EightOrBetterLowHand, RegularLowHand, StandardHighHand

from controller.rules.games import HI_LO, RAZZ
from controller.rules.house import House
from controller.rules.opening import opener
from controller.rules.ranking import Category, best_eight_low, best_high, best_low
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
    lows = [hand for hand in hands if best_eight_low(hand)]
    assert lows == [hand for hand in hands if theirs(hand)]
    assert len(lows) == 2 * 56
    assert sorted(lows, key=lambda hand: best_eight_low(hand).strength) == sorted(lows, key=theirs)


def test_razz_hands_are_in_pokerkits_order_and_tie_as_its_do():
    hands = sorted(every_class(), key=lambda hand: best_low(hand).strength)
    assert len({best_low(hand).strength for hand in hands}) == 6175
    for worse, better in pairwise(hands):
        theirs = RegularLowHand("".join(worse)), RegularLowHand("".join(better))
        tied = best_low(worse).strength == best_low(better).strength
        assert theirs[0] == theirs[1] if tied else theirs[0] < theirs[1]


@pytest.mark.parametrize(
    "deck",
    [
        FACES,
        FACES[:26],
        [f for f in FACES if f[0] in "A23456"],
        FACES[::13] + FACES[1::13] + FACES[2::13],
    ],
)
def test_seven_cards_make_the_best_of_their_fives(deck):
    chance = Random(1)
    for _ in range(500):
        seven = chance.sample(deck, 7)
        for best in best_high, best_low, best_eight_low:
            strengths = [made.strength for five in combinations(seven, 5) if (made := best(five))]
            made = best(seven)
            assert (made and made.strength) == max(strengths, default=None)
            if made:
                assert set(made.cards) <= set(seven)
                assert best(made.cards).strength == made.strength


def test_a_wheel_is_the_lowest_straight_and_the_best_eight_low():
    wheel = ["Ah", "2c", "3d", "4s", "5h"]
    assert best_high(wheel).strength == (Category.STRAIGHT, 5)
    assert best_eight_low(wheel).cards == ("5h", "4s", "3d", "2c", "Ah")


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
    assert opener({i: board.split() for i, board in enumerate(boards, 1)}, HI_LO, house) == seat


@pytest.mark.parametrize(
    ("boards", "house", "seat"),
    [
        (["Ac", "Kh", "Ks", "Qs"], House(), 3),
        (["As", "2c"], House(), 2),
        (["Ac Ad", "Kc Qd"], House(), 2),
        (["2c 2d 3c 3d", "Kc Kd Qc Jd", "Ac Ad Ah 4c"], House(), 2),
        (["Ac Ad 4c 4d", "2c 2d 3c 3d"], House(), 2),
        (["2h 3h 4h 5h", "Ac 2d 3c 6d"], House(), 1),
        (["As 7c", "Ad 7s"], House(), 1),
        (["As 7c", "Ad 7s"], House(tied_boards="suit"), 2),
    ],
)
def test_who_opens_in_razz(boards, house, seat):
    assert opener({i: board.split() for i, board in enumerate(boards, 1)}, RAZZ, house) == seat
