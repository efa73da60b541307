"""A careless dealer's slips in keying cards. Each returns whether it could be made just now."""

from collections.abc import Callable

from firmware_bridge.faces import FACES
from hw_sim.shift.careless import CarelessDealer
from hw_sim.shift.rules import COMMON

KeyingSlip = Callable[[CarelessDealer], bool]


def slip_onto_show(dealer: CarelessDealer) -> bool:
    """The player mucks, and the dealer's finger lands on Show first."""
    seat = dealer.view.step.seat or 0
    if not (dealer.at_a_show and dealer.offered("muck")) or seat in dealer.felt.tabled:
        return False
    dealer.key("show")
    if dealer.chance.random() < 0.3:
        dealer.key("undo")
    dealer.felt.mucked.append(seat)
    dealer.key("muck")
    return True


def show_for_the_wrong_seat(dealer: CarelessDealer) -> bool:
    """Another player tables first, and some of those cards are keyed for the seat that is asked."""
    felt, asked = dealer.felt, dealer.view.step.seat
    others = [seat for seat in felt.in_hand if seat != asked and seat not in felt.tabled]
    if not dealer.at_a_show or not others or asked in felt.tabled or dealer.misled:
        return False
    seat, dealer.misled = dealer.chance.choice(others), True
    felt.table(seat)
    cards = felt.down_cards(seat)
    for card in dealer.chance.sample(cards, dealer.chance.randint(1, len(cards))):
        felt.mistapped.add(card)
        dealer.key("key_card", card=card)
    if dealer.view.step.kind == "floor":
        dealer.key("overrule")
    if dealer.chance.random() < 0.5:
        dealer.show_or_muck()
    else:
        dealer.key("show_seat", seat=seat)
    return True


def mis_tap(dealer: CarelessDealer) -> bool:
    """A wrong card is keyed at a proof or a tabling. Asked again, the dealer gets it right."""
    step, felt = dealer.view.step, dealer.felt
    if step.kind != "key_card" or not (step.proof or step.facing == "down"):
        return False
    if any("once more" in line.template or "again" in line.template for line in step.details):
        return False
    place = dealer.asked_place()
    about = place if step.proof else place.seat
    if about in felt.mistapped_at or (place != COMMON and place not in felt.cards):
        return False
    right = [dealer.asked_card()] if step.proof else felt.down_cards(place.seat)
    card = dealer.chance.choice([face for face in FACES if face not in right])
    felt.mistapped.add(card)
    felt.mistapped_at.add(about)
    dealer.key("key_card", card=card)
    return True
