from fractions import Fraction
from math import comb

import pytest

from controller.setup.measure.confidence import draws_needed, least_rate, unread_allowed


@pytest.mark.parametrize(("draws", "unread"), [(1, 0), (52, 0), (52, 51), (260, 2), (520, 130)])
def test_a_shoe_at_the_bound_does_so_well_one_time_in_twenty(draws, unread):
    rate = Fraction(least_rate(draws, unread))
    chance = sum(comb(draws, n) * rate ** (draws - n) * (1 - rate) ** n for n in range(unread + 1))
    assert float(chance) == pytest.approx(0.05, abs=1e-5)


def test_nothing_read_proves_nothing():
    assert least_rate(0, 0) == least_rate(52, 52) == 0


@pytest.mark.parametrize(("unread", "needed"), [(0, 149), (1, 236), (2, 313), (3, 386), (5, 523)])
def test_the_draws_that_a_pass_needs(unread, needed):
    assert draws_needed(unread) == needed
    assert least_rate(needed - 1, unread) < 0.98 <= least_rate(needed, unread)
    assert unread_allowed(needed) == unread
    assert unread_allowed(148) is None
