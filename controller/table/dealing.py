"""The rules of dealing, applied to the felt: which cards are due, and which can be corrected."""

from functools import lru_cache

from controller.rules.dealing import Place, needs_common_card, needs_reshuffle, places
from controller.table.felt import Plan
from controller.table.state import Deal


def plan_for(deal: Deal, street: int) -> Plan:
    """How a street is dealt. The plan follows the live hands until one of them gets a card."""
    felt = deal.felt
    if street in felt.begun:
        return felt.plans[street]
    seats = tuple(deal.hand.dealt_to)
    burns = felt.plans[street].burns if street in felt.plans else 1
    if street < 7:
        return Plan(seats, burns)
    stub = felt.stub + len(felt.held) + felt.to_shuffle
    stub += sum(place.facing != "burn" for place in felt.street(street))
    return Plan(seats, burns, needs_common_card(len(seats), stub, len(felt.burns)))


def places_of(deal: Deal, street: int) -> tuple[Place, ...]:
    return _places(street, plan_for(deal, street), tuple(deal.felt.early_doors.items()))


@lru_cache(maxsize=64)  # every draw and every view asks for the same ones
def _places(street: int, plan: Plan, early_doors: tuple[tuple[int, int], ...]) -> tuple[Place, ...]:
    seats, burns, common = plan
    return tuple(places(street, seats, burns=burns, common=common, early_doors=dict(early_doors)))


def due(deal: Deal) -> list[Place]:
    """The cards still to come on this street."""
    if not deal.dealing:
        return []
    felt, places = deal.felt, places_of(deal, deal.street)
    missing = [place for place in places if place not in felt.lies]
    return missing or [place for place in places if place in felt.to_replace]


def upcards(deal: Deal) -> list[Place]:
    return [place for place in places_of(deal, deal.street) if place.facing in ("up", "common")]


def upcard_to_prove(deal: Deal) -> Place:
    """The street's last upcard, or the last that the seat readers have not shown."""
    return [place for place in upcards(deal) if place not in deal.felt.faces][-1]


def seats_changed(deal: Deal) -> bool:
    """Whether the live hands have changed since this street was begun, as after an undo."""
    if not deal.dealing or deal.street not in deal.felt.begun:
        return False
    plan = deal.felt.plans[deal.street]
    return not plan.common and list(plan.seats) != deal.hand.dealt_to


def short_stub(deal: Deal, due: list[Place]) -> bool:
    """Whether the burns must be shuffled into the stub.

    The answer is no if even the burns would be too few, because then the stub's count is wrong.
    """
    felt = deal.felt
    stub = felt.stub + len(felt.held) + felt.to_shuffle + len(felt.to_replace)
    if not due or not needs_reshuffle(len(due), stub):
        return False
    laid = felt.street(due[0].street)
    burned_anew = len(laid) if all(place.facing == "burn" for place in laid) else 0
    return not needs_reshuffle(len(due) + burned_anew, stub + len(felt.burns))


def reshuffling(deal: Deal, due: list[Place]) -> bool:
    """Whether cards are being shuffled into the stub, so that draws are ignored."""
    felt = deal.felt
    return bool(due and (felt.to_shuffle or due[0] in felt.lies)) or short_stub(deal, due)


def correctable_street(deal: Deal) -> int | None:
    """The street whose cards a ruling may still move, since nobody has acted on them."""
    if not deal.dealing:
        return None if deal.acted or deal.betting.street < deal.street else deal.street
    if deal.street == 3 or deal.felt.street(deal.street) or deal.acted:
        return deal.street
    return deal.street - 1  # an all-in has no betting between its streets


def loose_cards(deal: Deal, street: int | None) -> list[int]:
    """The numbers of a street's cards and then of the held cards, in the order of drawing."""
    felt = deal.felt
    return [felt.lies[place] for place in felt.street(street)] + list(felt.held)


def misdeal_in_time(deal: Deal) -> bool:
    return deal.betting.street <= 3 and not deal.betting.substantial_action


def boards(deal: Deal) -> dict[int, list[str]]:
    """Each live hand's upcards, as far as this street."""
    found: dict[int, list[str]] = {seat: [] for seat in deal.hand.live}
    for place, face in deal.public().items():
        if place.facing == "up" and place.seat in found and place.street <= deal.street:
            found[place.seat].append(face)
    return found
