"""A careless dealer's slips at the shoe. Each card still ends where it is due."""

from collections.abc import Callable

from hw_sim.shift.careless import CarelessDealer
from hw_sim.shift.rules import Place

Slip = Callable[[CarelessDealer], None]


def finger(dealer: CarelessDealer) -> None:
    dealer.rig.shoe.finger()


def half_pull(dealer: CarelessDealer) -> None:
    dealer.rig.shoe.half_pull()


def stray(dealer: CarelessDealer) -> None:
    """A card of either deck passes the antenna."""
    rig = dealer.rig
    rig.shoe.wave(dealer.chance.choice(rig.cards(dealer.chance.choice(list(rig.sim.decks)))))


def push_back(dealer: CarelessDealer) -> None:
    """Push back the last card dealt if it is not yet in play, or else a freshly drawn one."""
    felt, rig = dealer.felt, dealer.rig
    last_places = felt.out if felt.due else [_next_burn(dealer)]
    card = felt.cards.get(last_places[-1]) if last_places else None
    if card and card.face not in felt.keyed and dealer.chance.random() < 0.7:
        rig.shoe.push_back(felt.lift(last_places[-1]))
    else:
        rig.shoe.push_back(rig.pull())


def unread(dealer: CarelessDealer) -> None:
    dealer.put_down(dealer.rig.shoe.pull_unread())


def missed_beam(dealer: CarelessDealer) -> None:
    dealer.put_down(dealer.rig.shoe.pull_missed())


def one_too_many(dealer: CarelessDealer) -> None:
    dealer.put_down(dealer.rig.shoe.pull())


def two_at_once(dealer: CarelessDealer) -> None:
    dealer.put_down(*dealer.rig.shoe.pull_two())


def stuck_together(dealer: CarelessDealer) -> None:
    dealer.put_down(*dealer.rig.shoe.pull_stuck())


ALL: list[Slip] = [
    *(finger, half_pull, stray, push_back),
    *(unread, missed_beam, one_too_many, two_at_once, stuck_together),
]


def _next_burn(dealer: CarelessDealer) -> Place:
    return Place(dealer.felt.street + 1, "burn")


def possible(dealer: CarelessDealer) -> list[Slip]:
    """The slips that can be made now. One card too many is allowed, as it becomes the next burn."""
    felt, due = dealer.felt, len(dealer.felt.due)
    one_is_out = _next_burn(dealer) in felt.cards or felt.aside
    spare = felt.street > 2 and not one_is_out and len(dealer.rig.shoe.cards) > due + 1
    slips: list[Slip] = [finger, half_pull, stray, push_back]
    if due + spare > 0:
        slips += [unread, missed_beam]
    if due + spare > 1:
        slips += [two_at_once, stuck_together]
    if spare and not due:
        slips.append(one_too_many)
    return slips
