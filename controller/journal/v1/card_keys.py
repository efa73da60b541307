"""The effects of version 1's keys that moved or named cards."""

from dataclasses import replace

from controller.journal.v1.betting import ACTIONS, Json
from controller.journal.v1.felt import Card, place_of
from controller.journal.v1.state import Place, Summons
from controller.journal.v1.table import Deal, not_none

DEALING = ("reshuffled", "key_card", "correct_card", "in_order", "as_shown")
MISTAKES = (
    "rekey", "street_is_out", "exposed_hole", "boxed", "joker", "burn_missed", "burn_doubled",
    "upcard_astray", "seventh_up", "premature", "one_too_many", "set_aside", "catch_up", "no_card",
    "two_at_once", "stuck_together", "pushed_back",
)  # fmt: skip


def dealing(deal: Deal, key: str, answers: Json) -> None:
    felt, street = deal.felt, deal.betting.street + 1
    match key:
        case "reshuffled":
            if felt.short_stub(deal.due()):
                felt.shuffle_in_burns(street)
            for place in felt.to_replace:
                felt.cards.pop(place, None)
            felt.held, felt.to_shuffle, felt.to_replace = (), 0, frozenset()
        case "key_card":
            _key(deal, deal.to_key()[0], answers["card"])
        case "correct_card":
            shown = {face: place for place, face in deal.public().items()}
            if answers["card"] in shown:  # then that card is wrong as well, and is asked for
                felt.change([shown[answers["card"]]], keyed=None, withheld=True)
            _key(deal, shown[answers["wrong"]], answers["card"])
        case "in_order":
            cards, burns = felt.take_up(street), felt.plans.pop(street).burns
            felt.plans[street] = deal.plan(street)._replace(burns=burns)
            felt.lay_again(deal.places(street), cards)
        case "as_shown":
            felt.plans[street] = deal.plan(street)._replace(seats=deal.betting.dealt_to)
            deal.by_the_book = False


def mistake(deal: Deal, key: str, answers: Json) -> None:
    felt, betting = deal.felt, deal.betting
    match key:
        case "rekey":
            keyed = {face: p for p, face in deal.public().items() if felt.cards[p].keyed}
            _key(deal, keyed[answers["wrong"]], answers["card"])
        case "street_is_out":
            street = not_none(betting.street_due or deal.reopen_street())
            felt.take_up(street)
            felt.plans[street] = deal.plan(street)._replace(seats=deal.betting.dealt_to)
            for place in deal.places(street):
                felt.cards.setdefault(place, Card())
        case "exposed_hole":
            cards = felt.take_up(deal.reopen_street())
            felt.early_doors.setdefault(answers["seat"], answers["nth"])
            felt.lay_again(deal.places(3), cards)
            deal.rule(key, seat=answers["seat"])
            _count_towards_misdeal(deal, 1)
            if betting.house["exposed_hole_card"] == "misdeal":
                deal.summons = Summons("misdeal", misdeal=key)
        case "boxed" | "joker":
            draw = _take_up_lone_burn(deal, answers["draw"])
            places, cards = _taken_up(deal)
            card = cards.pop(not_none(draw))
            felt.lay_again(places, cards)
            deal.rule(key)
            if key == "boxed":  # a joker was never one of the 52
                felt.aside += (card,)
                if deal.betting.street_due == 3:
                    _count_towards_misdeal(deal, 1)
        case "burn_missed" | "burn_doubled":
            _wrong_burns(deal, key, answers["acted"])
        case "upcard_astray":
            _upcard_astray(deal, answers)
        case "seventh_up":
            _seventh_up(deal, answers["seat"])
        case "premature":
            street = betting.street + 1
            burn, *dealt = felt.take_up(street)
            felt.plans.pop(street, None)
            felt.lay(Place(street, "burn"), replace(burn, doubt=None))
            felt.to_shuffle += len(dealt)
            deal.rule(key, taken_back=len(dealt))
        case "one_too_many":
            street = betting.street_due or betting.street
            deal.rule(key, extra=_put_away(deal, street))
            if street == 3 and betting.count(*ACTIONS) < 3:
                _count_towards_misdeal(deal, 1)
        case "set_aside":
            if betting.street_due == 3:
                _count_towards_misdeal(deal, len(felt.held))
            felt.aside, felt.held = felt.aside + felt.held, ()
        case "catch_up":
            pass  # this key only put off a question; held cards are laid when their street is due
        case _:
            places, cards = _taken_up(deal)
            felt.lay_again(places, _mended_draws(key, cards))


def _key(deal: Deal, place: Place, face: str) -> None:
    deal.felt.change([place], keyed=face)
    deal.upcard_changed(place)


def _count_towards_misdeal(deal: Deal, cards: int) -> None:
    deal.felt.flaws += cards
    if deal.felt.flaws > 1:
        deal.summons = Summons("misdeal", misdeal="flawed_cards")


def _taken_up(deal: Deal) -> tuple[list[Place], list[Card]]:
    """Take up the cards that can still be corrected. Returns their places, and the cards."""
    street = deal.reopen_street()
    return deal.places(street), deal.felt.take_up(street)


def _mended_draws(key: str, cards: list[Card]) -> list[Card]:
    if key == "stuck_together":
        return [*cards[:-1], Card(), Card()]
    if key == "pushed_back":
        return cards[:-2]  # going back, the card broke the beam again
    found = [i for i, card in enumerate(cards) if card.doubt]
    if key == "two_at_once":
        found = [i for i in found if cards[i].doubt == "several"]
    # The key is applied to the last doubtful draw. The dealer may have meant an earlier one, so the
    # reads from the first doubtful draw on are withheld.
    first, last = min(found, default=len(cards) - 1), max(found, default=len(cards) - 1)
    unsure = [replace(card, withheld=True) for card in cards[first:last]]
    instead = [Card(), Card()] if key == "two_at_once" else []
    return cards[:first] + unsure + instead + cards[last + 1 :]


def _take_up_lone_burn(deal: Deal, draw: int | None = None) -> int | None:
    """With no betting between two streets, a lone burn may really be the previous street's card.

    That burn loses its place, unless the dealer chose that very draw. Returns the chosen index.
    """
    felt, street = deal.felt, deal.betting.street
    burn = Place(street + 1, "burn")
    lone = deal.correctable_street == street + 1 and felt.street(street + 1) == [burn]
    if lone and deal.before_street and not deal.acted:
        if draw == len(felt.street(street)):
            return 0
        felt.held = (felt.cards.pop(burn), *felt.held)
    return draw


def _wrong_burns(deal: Deal, key: str, acted: int) -> None:
    felt, doubled = deal.felt, key == "burn_doubled"
    if doubled:
        _take_up_lone_burn(deal)
    street = not_none(deal.reopen_street())
    if acted:
        felt.plans[street] = deal.plan(street)._replace(burns=2 if doubled else 0)
        felt.lay_again(deal.places(street), felt.take_up(street))
        if len(deal.betting.dealt_to) >= 7:  # the stub now runs out differently
            deal.by_the_book = False
        deal.rule(f"{key}_stands")
    elif doubled:
        deal.rule(key, extra=_put_away(deal, street) if len(felt.held) == 1 else None)
    else:
        deal.rule(key)


def _put_away(deal: Deal, street: int) -> str:
    """Make the one held card the next burn, or set it aside. Returns "burn" or "aside"."""
    felt, betting, burn = deal.felt, deal.betting, Place(street + 1, "burn")
    card, felt.held = felt.held[0], ()
    if street == 7 or burn in felt.cards or len(betting.in_hand) < 2:
        felt.aside += (card,)
        return "aside"
    felt.lay(burn, replace(card, doubt=None))
    return "burn"


def _upcard_astray(deal: Deal, answers: Json) -> None:
    street, cards = answers["street"], deal.felt.cards
    if street == deal.correctable_street and not answers["acted"]:
        deal.rule("upcard_astray", seat=answers["seat"], other=answers["other"])
        return
    one, other = place_of(answers["seat"], street - 1), place_of(answers["other"], street - 1)
    for place, card in (one, cards[other]), (other, cards[one]):
        if not cards[place].keyed:  # what was keyed was read off the felt, and stays
            cards[place] = Card(settled=card.settled) if card.keyed else card
    deal.upcard_changed(one)
    deal.rule("upcard_astray_stands")


def _seventh_up(deal: Deal, seat: int) -> None:
    deal.reopen_street()
    players = deal.betting.with_chips
    if deal.betting.house["exposed_seventh"] == "replace" and len(players) > 1:
        deal.felt.to_replace |= {place_of(seat, 6)}
        deal.rule("seventh_up_replaced", seat=seat)
        return
    if seat in players and len(players) > 1 and seat not in deal.exposed_seventh:
        deal.exposed_seventh += (seat,)
    deal.rule("seventh_up_plays")
