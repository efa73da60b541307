"""Keying a card from the felt: to prove a street, or because its read is not trusted."""

from collections.abc import Iterator
from functools import partial

from controller.rules.dealing import STREETS, Place, place_of
from controller.rules.words import Refusal, Words, say
from controller.table import facts, proof
from controller.table.commands.base import Command, Key, mistake_key
from controller.table.dealing import loose_street
from controller.table.facts import Fact
from controller.table.state import Deal, Table
from controller.table.view import Ask, Option, Step

_IN_DOUBT = say("After trouble at the shoe, its reads are not trusted")


def _step(place: Place, why: Words) -> Step:
    if place.facing == "common":
        words, street = say("Key the common card"), []
    elif place.facing == "up":
        words, street = say("Key seat {seat}'s upcard", seat=place.seat), [STREETS[place.street]]
    elif place.street == 7:
        words, street = say("Key seat {seat}'s last down card", seat=place.seat), []
    elif place.slot == 0:
        words, street = say("Key seat {seat}'s first down card", seat=place.seat), []
    else:
        words, street = say("Key seat {seat}'s second down card", seat=place.seat), []
    return Step("key_card", words, (*street, why), place.seat or None, place.facing, place.slot)


def last_upcard_step(deal: Deal, place: Place) -> Step:
    if proof.in_doubt(deal, deal.street):
        return _step(place, _IN_DOUBT)
    return _step(place, say("It was dealt last, and proves the deal"))._replace(proof=True)


def key_step(deal: Deal, place: Place) -> Step:
    if deal.felt.standing.get(place.street) == "doubt":
        return _step(place, _IN_DOUBT)
    if place.facing == "down" and place.seat in deal.evidence.keyed_hands:
        return _step(place, say("This hand was given up, or a card of it went astray"))
    if place.street == 3 and place.seat in deal.felt.early_doors:
        return _step(place, say("A card of this hand was exposed"))
    return _step(place, say("Its read is not proved"))


def key_card_key(step: Step) -> Key:
    place = place_of(step.seat, step.slot or 0) if step.seat else Place(7, "common")
    asks = (Ask("card", "card", step.words),)
    label = say("Key the card")
    return Key("key_card", "choice", label, partial(KeyCard, place), asks, undo="lapses")


def rekey_keys(deal: Deal) -> Iterator[Key]:
    keyed = [shown.face for p, shown in deal.felt.faces.items() if shown.keyed and deal.face_up(p)]
    if keyed:
        options = tuple(Option(face, say("{card:cards}", card=face)) for face in reversed(keyed))
        yield mistake_key(
            "rekey",
            say("A card was keyed wrong"),
            CorrectCard,
            Ask("wrong", "choice", say("The card on the screen"), options),
            Ask("card", "card", say("The card on the felt")),
            undo="lapses",
        )


def upcard_changed(deal: Deal, street: int) -> Iterator[Fact]:
    """It changes who opens, unless someone has acted on the old one."""
    if street > deal.betting.street:
        return
    if loose_street(deal) == deal.betting.street:
        yield facts.StreetResumed(deal.betting.street)
    if street <= deal.betting.street:
        yield facts.LeftTheBook()


class KeyCard(Command):
    place: Place
    card: str

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        if other := proof.matched_elsewhere(deal, self.place, self.card):
            raise Refusal(
                say("{card:cards} has been shown at seat {seat}", card=self.card, seat=other.seat)
                if other.seat
                else say("{card:cards} is the common card", card=self.card)
            )
        yield from proof.key(deal, self.place, self.card)


class CorrectCard(Command):
    """If the right card shows elsewhere, that place is wrong as well, and is asked for."""

    wrong: str
    card: str

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        place = next((p for p, face in deal.public().items() if face == self.wrong), None)
        if place is None:
            raise Refusal(say("{card:cards} is not on the screen", card=self.wrong), about="wrong")
        yield from proof.key(deal, place, self.card)
        if place.facing == "up":
            yield from upcard_changed(deal, place.street)
