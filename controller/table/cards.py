"""The keys that go with dealing: reshuffling, vouching for a street, keying and counting cards."""

from collections.abc import Iterator
from functools import partial

from controller.rules.dealing import STREETS, Place
from controller.rules.words import Refusal, Words, say, say_n
from controller.table.deal import Deal
from controller.table.events import Pressed
from controller.table.felt import Card
from controller.table.state import Key, Table
from controller.table.view import Ask, Option, Step


def name_place(place: Place) -> Words:
    match place.facing:
        case "burn":
            return say("Burn")
        case "common":
            return say("Common card, face up")
        case "up":
            return say("Seat {seat}: up card", seat=place.seat)
    return say("Seat {seat}: down card", seat=place.seat)


def deal_step(place: Place) -> Step:
    return Step("deal", name_place(place), (), place.seat or None, place.facing, place.slot)


def reshuffle_step(deal: Deal, due: list[Place]) -> Step:
    felt = deal.felt
    steps = []
    if back := felt.to_shuffle + len(felt.held) + len(felt.to_replace):
        steps.append(
            say_n("Take the {n} card dealt in error", "Take the {n} cards dealt in error", n=back)
        )
    if deal.short_stub(due):
        burns = len(felt.burns)
        steps.append(say_n("Take the {n} burn card", "Take the {n} burn cards", n=burns))
    steps += [say("Shuffle them with the stub"), say("Load the shoe, then press Next")]
    return Step("reshuffle", say("Reshuffle the stub"), tuple(steps))


def reshuffled(table: Table, _: Pressed) -> None:
    deal = table.playing
    felt, due = deal.felt, deal.due()
    troubled = felt.troubled
    if deal.short_stub(due):
        felt.shuffle_in_burns(due[0].street)
    for place in felt.to_replace:
        felt.cards.pop(place, None)
    felt.held, felt.to_shuffle, felt.to_replace, felt.troubled = (), 0, frozenset(), troubled


def check_step(deal: Deal, street: int) -> Step:
    if street == 3:
        detail = say("Each seat has two cards down, and its last card up")
        if deal.felt.early_doors:
            seats = list(deal.felt.early_doors)
            detail = say("The exposed card is the door at seat {seats:list}", seats=seats)
        return Step("check_felt", say("Doors up as dealt?"), (detail,))
    plan = deal.plan(street)
    dealt = (
        say("One common card")
        if plan.common
        else say("One card each, in order, to seats {seats:list}", seats=plan.seats)
    )
    burned = say_n("{n} card burned", "{n} cards burned", n=plan.burns)
    return Step("check_felt", say("Is the street out as it should be?"), (burned, dealt))


def street_is_out(table: Table, _: Pressed) -> None:
    """The shoe lost count, so none of this street's reads can be placed."""
    deal = table.playing
    street = deal.hand.street_due or deal.loosen()
    assert street
    felt = deal.felt
    felt.lift(street)
    felt.plans[street] = deal.plan(street)._replace(seats=tuple(deal.hand.dealt_to))
    for place in deal.places(street):
        felt.cards.setdefault(place, Card())
    felt.troubled = felt.strayed = False


def key_step(place: Place) -> Step:
    if place.facing == "common":
        words = say("Key the common card")
    elif place.facing == "up":
        words = say("Key seat {seat}'s upcard", seat=place.seat)
    else:
        words = say("Key a down card of seat {seat}", seat=place.seat)
    street = (STREETS[place.street],) if place.facing == "up" else ()
    return Step("key_card", words, street, place.seat or None, place.facing, place.slot)


def key_card_key(place: Place) -> Key:
    asks = (Ask("card", "card", key_step(place).words),)
    return Key("key_card", "choice", say("Key the card"), partial(_key, place), asks, undo="cards")


def _key(place: Place, table: Table, press: Pressed) -> None:
    deal, face = table.playing, str(press.answers["card"])
    # Only public cards are compared: "already dealt" of any other would give it away.
    for other, shown in deal.public().items():
        if shown == face and other != place:
            raise Refusal(
                say("{card:cards} has been shown at seat {seat}", card=face, seat=other.seat)
                if other.seat
                else say("{card:cards} is the common card", card=face)
            )
    deal.felt.change([place], keyed=face)
    name_opener_anew(deal, place)


def name_opener_anew(deal: Deal, changed: Place) -> None:
    """A changed upcard changes who opens, unless someone has acted on the old one."""
    if changed.facing == "up" and changed.street <= deal.betting.street:
        if deal.loose_street == deal.betting.street:
            deal.rewind_street()
        deal.by_the_book &= changed.street > deal.betting.street


def rekey_keys(deal: Deal, public: dict[Place, str]) -> Iterator[Key]:
    keyed = {face: place for place, face in public.items() if deal.felt.cards[place].keyed}
    if keyed:
        options = tuple(Option(face, say("{card:cards}", card=face)) for face in reversed(keyed))
        yield Key(
            "rekey",
            "wrong",
            say("A card was keyed wrong"),
            lambda table, press: _key(keyed[str(press.answers["wrong"])], table, press),
            (
                Ask("wrong", "choice", say("The card on the screen"), options),
                Ask("card", "card", say("The card on the felt")),
            ),
            mistake=True,
            undo="cards",
        )


def relay_keys() -> Iterator[Key]:
    yield Key("in_order", "choice", say("In order, to the live hands"), _in_order, undo="cards")
    yield Key("as_shown", "choice", say("As the screen has them"), _as_shown, undo="cards")


def _as_shown(table: Table, _: Pressed) -> None:
    deal = table.playing
    street = deal.betting.street + 1
    deal.felt.plans[street] = deal.plan(street)._replace(seats=tuple(deal.hand.dealt_to))
    deal.felt.troubled = True
    deal.by_the_book = False


def _in_order(table: Table, _: Pressed) -> None:
    deal = table.playing
    street, felt = deal.betting.street + 1, deal.felt
    cards = felt.lift(street)
    plan = felt.plans.pop(street)
    felt.plans[street] = deal.plan(street)._replace(burns=plan.burns)
    felt.relay(deal.places(street), cards)
