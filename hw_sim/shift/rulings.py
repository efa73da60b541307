"""How the cards move on the felt when a report is ruled on, whether it was true or not."""

from collections.abc import Mapping

from hw_sim.devices.shoe import SimCard
from hw_sim.shift import rules
from hw_sim.shift.felt import Felt
from hw_sim.shift.rules import Place, place_of


def follow(
    felt: Felt, shoe: list[SimCard], street: int, key: str, answers: Mapping[str, int]
) -> None:
    """Move the cards as the ruling for `key` says.

    `street` is the one that the screen showed. A boxed card's `draw` counts back from the latest
    draw, which is 0.
    """
    match key:
        case "exposed_hole":
            felt.exposed[answers["seat"]] = answers["nth"]
            _lay_again(felt, 3, _first_deal(felt))
        case "boxed" | "joker" if felt.boxed:
            felt.aside.append(felt.boxed.pop())
        case "boxed" | "joker":
            _set_aside(felt, answers["draw"])
        case "burn_missed":
            _burn(felt, _last_street(felt, street, 1), 0 if answers["acted"] else 1)
        case "burn_doubled":
            _burn(felt, _last_street(felt, street, 2), 2 if answers["acted"] else 1)
            if len(felt.unplaced) == 1 and not answers["acted"]:
                felt.put_away(felt.unplaced.pop())
        case "one_too_many":
            felt.put_away((felt.unplaced or shoe).pop(0))  # the card may have left the shoe unseen
        case "set_aside":
            felt.aside += felt.unplaced
            felt.unplaced = []
        case "premature":
            _take_back(felt, shoe, street, answers.get("cards", 1))
        case "upcard_astray" if answers.get("acted") == 0:
            if answers["street"] == _last_street(felt, street, 1):
                _swap(felt, answers["street"], answers["seat"], answers["other"])
        case "seventh_up":
            _expose_seventh(felt, place_of(answers["seat"], 6))
        case "in_order":
            deal_to_live_hands(felt, len(shoe))
        case "as_shown":
            felt.plan = _plan_for_live_hands(felt, len(shoe))


def deal_to_live_hands(felt: Felt, in_shoe: int) -> None:
    """This street's cards go, in their order, to the hands that are live now."""
    _lay_again(felt, felt.street, _plan_for_live_hands(felt, in_shoe))


def _plan_for_live_hands(felt: Felt, in_shoe: int) -> list[Place]:
    if felt.street == 3:
        return _first_deal(felt)
    dealt = sum(place.facing != "burn" for place in felt.out)
    stub = in_shoe + dealt + len(felt.unplaced) + len(felt.taken_back)
    return rules.later_street(felt.street, felt.dealt_to, stub, len(felt.burns))


def _first_deal(felt: Felt) -> list[Place]:
    exposed = [place_of(*hole) for hole in felt.exposed.items() if hole[0] in felt.dealt_to]
    return rules.first_deal(felt.dealt_to, exposed)


def _last_street(felt: Felt, at_most: int, cards: int) -> int:
    """The latest street, up to `at_most`, that has at least this many cards out."""
    streets = [place.street for place in felt.cards if place.street <= at_most]
    return max((street for street in streets if streets.count(street) >= cards), default=at_most)


def _plan_of(felt: Felt, street: int) -> list[Place]:
    if street == felt.street and felt.plan:
        return felt.plan
    return [place for place in felt.cards if place.street == street]


def _take_up(felt: Felt, street: int) -> list[SimCard]:
    """Pick up every card from this street on, in the order in which they were drawn."""
    cards = [felt.lift(place) for place in list(felt.cards) if place.street >= street]
    cards, felt.unplaced = cards + felt.unplaced, []
    return cards


def _lay_again(felt: Felt, street: int, plan: list[Place], but: SimCard | None = None) -> None:
    felt.unplaced = [card for card in _take_up(felt, street) if card is not but]
    felt.street, felt.plan = street, plan
    felt.lay_unplaced_cards()


def _burn(felt: Felt, street: int, burns: int) -> None:
    dealt = [place for place in _plan_of(felt, street) if place.facing != "burn"]
    _lay_again(felt, street, [*(Place(street, "burn", slot=nth) for nth in range(burns)), *dealt])


def _set_aside(felt: Felt, draws_ago: int) -> None:
    """Set aside a card that was drawn. Each later card of its street moves up one place."""
    drawn = [*felt.cards.items(), *((None, card) for card in felt.unplaced)]
    if draws_ago >= len(drawn):
        return  # the shoe counted something that was no card
    place, card = drawn[-1 - draws_ago]
    if place is None:
        felt.unplaced.remove(card)
    elif place.street > felt.street:
        felt.lift(place)
    else:
        _lay_again(felt, place.street, _plan_of(felt, place.street), but=card)
    felt.aside.append(card)


def _take_back(felt: Felt, shoe: list[SimCard], street: int, count: int) -> None:
    """Take back cards dealt too early. The burn stays, and the rest wait for the reshuffle."""
    cards = _take_up(felt, street + 1)
    while len(cards) < count:
        cards.append(shoe.pop(0))
    if felt.street > street:
        felt.street, felt.plan = street, []
    felt.lay(Place(street + 1, "burn"), cards[0])
    felt.taken_back += cards[1:]


def _swap(felt: Felt, street: int, seat: int, other: int) -> None:
    one, two = place_of(seat, street - 1), place_of(other, street - 1)
    if one in felt.cards and two in felt.cards:
        felt.cards[one], felt.cards[two] = felt.cards[two], felt.cards[one]


def _expose_seventh(felt: Felt, place: Place) -> None:
    felt.face_up.add(place)
    replaced = felt.terms.house.exposed_seventh == "replace" and len(felt.with_chips) > 1
    if replaced and place in felt.cards and place not in felt.to_replace:
        felt.to_replace.append(place)
