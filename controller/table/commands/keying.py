"""Keying a card from the felt: to prove a street, to table a hand, or because it is unknown."""

from collections.abc import Iterator
from functools import partial

from controller.rules.dealing import STREETS, Place
from controller.rules.words import Refusal, Words, say
from controller.table import facts, proof
from controller.table.commands.base import Command, Key, mistake_key
from controller.table.dealer_view import Ask, Option
from controller.table.dealing import correctable_street, upcards
from controller.table.facts import Fact
from controller.table.state import Deal, Table
from controller.table.view import Step
from controller.table.waiting import Wait

KEY_THE_CARD = say("Key the card")


def key_step(table: Table, wait: Wait) -> Step:
    deal, place = table.playing, wait.place
    assert place
    is_proof = wait.kind == "last_upcard" and proof.provable(deal)
    details = [_why(deal, place, is_proof), *just_keyed(deal, place.seat)]
    if place.facing == "common":
        words = say("Key the common card")
    elif place.facing == "up":
        words = say("Key seat {seat}'s upcard", seat=place.seat)
        if place.street < deal.street:
            details.insert(0, STREETS[place.street])
    elif place.street == 7:
        words = say("Key seat {seat}'s last down card", seat=place.seat)
    else:
        words = say("Key another of seat {seat}'s down cards", seat=place.seat)
    warns = wait.kind == "last_upcard" and place.street == 3
    if warns:  # an exposed card changes which is the door, and the proof cannot see that
        details.insert(0, say("Hole card exposed? Report that first"))
    where = place.seat or None, place.facing, place.slot
    # The readers can spare this key only if every card that is still needed has one.
    unshown = [each for each in upcards(deal) if each not in deal.felt.faces]
    readers = all(table.shift.reads_at(each.seat) for each in unshown)
    may_be_sighted = is_proof and proof.sightings_prove(deal)
    return Step(
        "key_card", words, tuple(details), *where, is_proof, warns, may_be_sighted and readers
    )


def _why(deal: Deal, place: Place, is_proof: bool) -> Words:
    felt = deal.felt
    if place in felt.questioned:
        face = felt.questioned[place]
        if face in deal.public().values():
            return say("{card:cards} is in two places: look again", card=face)
        return say("Look at the felt, and key it once more")
    if is_proof and place == upcards(deal)[-1]:
        return say("The last card dealt proves the street")
    if is_proof:
        return say("The seat's reader has not seen it")
    if place.facing == "down" and place.street == 7:
        return say("It is the one that the screen does not show")
    if place.facing == "down" or not felt.state(place.street).in_doubt:
        return say("Its read is not proved")
    return say("The deal is not proved, so each upcard is keyed")


def just_keyed(deal: Deal, asked: int) -> Iterator[Words]:
    """The 52 cards cover the felt, so the next question shows the last answer."""
    place = deal.just_keyed
    if place and (face := deal.public().get(place) or deal.felt.questioned.get(place)):
        if place.seat in (0, asked):
            yield say("Just keyed: {card:cards}", card=face)
        else:
            yield say("Just keyed for seat {seat}: {card:cards}", seat=place.seat, card=face)


def key_card_key(wait: Wait, step: Step) -> Key:
    assert wait.place
    command = partial(ProveStreet if wait.kind == "last_upcard" else KeyCard, wait.place)
    asks = (Ask("card", "card", step.words),)
    return Key("key_card", "choice", KEY_THE_CARD, command, asks, undo="lapses")


def rekey_keys(deal: Deal) -> Iterator[Key]:
    by_dealer = [
        shown.face
        for place, shown in reversed(deal.felt.faces.items())
        if shown.source in ("keyed", "confirmed") and deal.face_up(place)
    ]
    if by_dealer:
        options = tuple(Option(face, say("{card:cards}", card=face)) for face in by_dealer)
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
    if correctable_street(deal) == deal.betting.street:
        yield facts.StreetResumed(deal.betting.street)
    if street <= deal.betting.street:
        yield facts.LeftTheBook()


class ProveStreet(Command):
    place: Place
    card: str

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from proof.prove(table, self.place, self.card)


class KeyCard(Command):
    place: Place
    card: str

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, place = table.playing, self.place
        was = deal.felt.questioned.get(place, self.card)
        yield from proof.key(deal, place, self.card)
        if was != self.card and place.facing == "up":
            yield from upcard_changed(deal, place.street)


class CorrectCard(Command):
    wrong: str
    card: str
    by_floor: bool = False

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        place = next((p for p, face in deal.public().items() if face == self.wrong), None)
        if place is None:
            raise Refusal(say("{card:cards} is not on the screen", card=self.wrong), about="wrong")
        yield from proof.key(deal, place, self.card, self.by_floor)
        if place.facing == "up":
            yield from upcard_changed(deal, place.street)
