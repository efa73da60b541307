"""A careless dealer's slips at the keys and the spots. Each returns whether it could be made."""

from collections.abc import Callable

from firmware_bridge.faces import FACES
from firmware_bridge.signals import MUCK
from hw_sim.shift.careless import CarelessDealer
from hw_sim.shift.rules import COMMON, DOOR, place_of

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
    if dealer.offered("overrule"):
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


def upcard_left_at_the_wrong_seat(dealer: CarelessDealer) -> bool:
    """Two upcards go to each other's spots, and nobody says so."""
    felt, landings = dealer.felt, dealer.landings
    places = [place for place in felt.due[:2] if place.facing == "up"]
    watched = all(place.seat in dealer.rig.spots for place in places)
    if len(places) < 2 or not (watched and dealer.clean and dealer.in_step):
        return False
    one, other = places
    felt.plan = [{one: other, other: one}.get(place, place) for place in felt.plan]
    bad_luck, landings.bad_luck = landings.bad_luck, 0
    dealer.deal()
    if dealer.chance.random() < 0.2:  # its own seat hears it too, so nothing can be concluded yet
        dealer.rig.sim.spots.lay(felt.cards[other], other.seat, also_heard_at=[one.seat])
        dealer.rig.wait(1)
        one, other = other, one
        dealer.deal()
    dealer.rig.wait(1)
    dealer.judge.wrong_seat(dealer.view, one.seat, other.seat)
    landings.bad_luck = bad_luck
    return True


def mucked_out_of_turn(dealer: CarelessDealer) -> bool:
    """A player throws a hand away before its turn, and the dealer confirms what the muck saw."""
    felt = dealer.felt
    later = felt.round.waiting(felt.behind)[1:] if dealer.view.step.kind == "act" else []
    if not later or felt.terms.cards_only or felt.round.street < felt.street or not dealer.clean:
        return False
    seat = dealer.chance.choice(later)
    dealer.rig.place(felt.cards[place_of(seat, DOOR)], MUCK)
    dealer.rig.wait(1)
    felt.round.bound[seat] = "fold"
    if dealer.offered("folded_early"):
        dealer.key("folded_early")
    else:  # the card was keyed, or there is no reader
        dealer.key("out_of_turn", seat=seat, act="fold")
    return True


OF_CARDS: list[KeyingSlip] = [show_for_the_wrong_seat, mis_tap]
AT_THE_SPOTS: list[KeyingSlip] = [upcard_left_at_the_wrong_seat, mucked_out_of_turn]
