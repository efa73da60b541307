"""The slips that a dealer can make at the shoe.

The kit's `mishap`, both dealers of a soak, and tests/trust/slips.py all take theirs from here.
"""

from collections.abc import Callable
from typing import NamedTuple

from hw_sim.devices.shoe import SimCard, SimShoe

PHONE = SimCard(None, "08a1b2c3", kind="phone")


class Slip(NamedTuple):
    cards_out: int  # how many cards it takes from the shoe
    move: Callable[[SimShoe, SimCard | None], object]  # is given any card in the dealer's hand


SLIPS = {
    "finger": Slip(0, lambda shoe, _: shoe.finger()),
    "half-pull": Slip(0, lambda shoe, _: shoe.half_pull()),
    "stray": Slip(0, lambda shoe, card: shoe.wave(card or shoe.cards[-1])),
    "phone": Slip(0, lambda shoe, _: shoe.wave(PHONE)),
    "push-back": Slip(0, lambda shoe, card: shoe.push_back(card or shoe.pull())),
    "unread": Slip(1, lambda shoe, _: shoe.pull_unread()),
    "missed-beam": Slip(1, lambda shoe, _: shoe.pull_missed()),
    "one-too-many": Slip(1, lambda shoe, _: shoe.pull()),
    "two-at-once": Slip(2, lambda shoe, _: shoe.pull_two()),
    "stuck-together": Slip(2, lambda shoe, _: shoe.pull_stuck()),
}


def make_slip(shoe: SimShoe, slip: Slip, in_hand: SimCard | None = None) -> list[SimCard]:
    """Make the move, and return the cards that came out. `in_hand` is waved, or pushed back."""
    cards = shoe.cards[: slip.cards_out]
    slip.move(shoe, in_hand)
    return cards
