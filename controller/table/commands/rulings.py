"""Mistakes with the cards, each offered while it can apply, and their rulings."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from controller.rules.dealing import LAST, STREETS, Place, place_of
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table import ruling_words as words
from controller.table.commands.base import Command, Key, ask_seat, ask_whether, mistake_key
from controller.table.commands.dealing import name_place
from controller.table.commands.keying import upcard_changed
from controller.table.commands.shoe import flaw, put_away, take_up
from controller.table.dealer_view import Ask, Option
from controller.table.dealing import correctable_street, loose_cards, misdeal_in_time, plan_for
from controller.table.facts import Cause, Fact
from controller.table.state import Deal, Table
from controller.table.waiting import Wait

MISDEALS: dict[Cause, Words] = {
    "wrong_first_seat": say("Wrong first seat"),
    "out_of_sequence": say("Dealt out of sequence"),
    "left_out": say("A player was left out"),
    "empty_seat": say("An empty seat was dealt in"),
    "flawed_cards": say("Two cards exposed, boxed or extra"),
}
CAUSES: dict[Cause, Words] = {
    **MISDEALS,
    "exposed_hole_card": words.EXPOSED,
    "fouled_deck": say("A card twice, or of another deck"),
    "down_card": say("Down card to the wrong seat"),
    "wrong_count": say("Wrong number of cards"),
    "other_cards": say("These are not the cards that were dealt to that seat"),
}
_CAUSE = Ask(
    "cause", "choice", say("What happened?"), tuple(Option(*each) for each in MISDEALS.items())
)
ACTED = ask_whether("acted", say("Has anyone acted since?"))
_ALL_IN = ask_whether("all_in", say("Has an all-in ended the betting?"))
_NTH = Ask(
    "nth",
    "choice",
    say("Which card?"),
    (Option(0, say("The first card")), Option(1, say("The second card"))),
)


class Done(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.RulingFollowed()


DONE_KEY = Key("done", "next", say("Done"), Done, undo=None)


def card_keys(deal: Deal, street: int | None, wait: Wait) -> Iterator[Key]:
    """Keys for mistakes with the cards. `street` is the one that can still be corrected."""
    felt, live = deal.felt, deal.hand.live
    laid = felt.street(street)
    if street == 3 and laid:
        # The shoe cannot notice an exposed card, since the count is right. Only the dealer knows.
        proving = wait.kind == "last_upcard"
        asks = ask_seat(sorted({place.seat for place in laid})), _NTH
        yield mistake_key("exposed_hole", words.EXPOSED, ExposeHoleCard, *asks, urgent=proving)
    elif street and laid:
        yield mistake_key("burn_missed", words.NO_BURN, partial(MissBurn, street), ACTED)
    if street == 7 and (seats := [place.seat for place in laid if place.seat in live]):
        # With cards only the table does not know of an all-in, after which the card plays.
        unsure = deal.terms.cards_only and deal.terms.house.exposed_seventh == "replace"
        asked = ask_seat(seats), *[_ALL_IN] * unsure
        yield mistake_key("seventh_up", words.SEVENTH, ExposeSeventh, *asked)
    yield from _surplus_keys(deal, street)
    if misdeal_in_time(deal) and (felt.lies or felt.held):
        yield mistake_key("report_misdeal", say("Misdeal"), CallFloor, _CAUSE, undo="chips")
    if upcards := frozenset([place.street for place in felt.lies if place.facing == "up"]):
        key = _upcard_key(upcards, tuple(deal.opening), street in upcards)
        sighted = any(isinstance(alarm, facts.UpcardAstray) for alarm in deal.evidence.alarms)
        yield key._replace(where="choice") if sighted else key
    if felt.lies:
        yield from _FLOOR_CALLS
    if deal.betting.street == 7 and deal.betting.over and len(live) > 1:
        yield _floor_call_key("wrong_count", "wrong_count", ask_seat(live))


@lru_cache(maxsize=16)  # the key is the same for most views of a street
def _upcard_key(streets: frozenset[int], seats: tuple[int, ...], loose: bool) -> Key:
    options = tuple(Option(street, STREETS[street]) for street in sorted(streets, reverse=True))
    asks = [Ask("street", "choice", say("Which street?"), options), *two_seats(seats)]
    if loose:
        asks.append(ACTED)
    return mistake_key("upcard_astray", words.UPCARD, UpcardAstray, *asks)


def _floor_call_key(name: str, cause: Cause, *asks: Ask) -> Key:
    return mistake_key(name, CAUSES[cause], partial(CallFloor, cause), *asks, undo="chips")


def _surplus_keys(deal: Deal, street: int | None) -> Iterator[Key]:
    """Mistakes after which a street takes one draw more than the table expects."""
    felt = deal.felt
    laid = felt.street(street)
    if street and laid == [Place(street, "burn")] and deal.dealing and not deal.acted:
        # An all-in has no betting between streets, so this burn may be the last street's card.
        street -= 1
        laid = felt.street(street) + laid
    if street and street > 3 and len(laid) > 1:
        yield mistake_key("burn_doubled", words.TWO_BURNS, partial(DoubleBurn, street), ACTED)
    if laid or felt.held:
        draw = _ask_draw(tuple(laid), len(felt.held))
        cards = (*(felt.lies[place] for place in laid), *felt.held)
        yield mistake_key("boxed", words.BOXED, partial(SetBoxedAside, cards, False), draw)
        yield mistake_key("joker", words.JOKER, partial(SetBoxedAside, cards, True), draw)


@lru_cache(maxsize=256)
def _ask_draw(laid: tuple[Place, ...], held: int) -> Ask:
    turns = [*map(_name_exactly, laid), *[say("A held card")] * held]
    options = tuple(Option(*each) for each in enumerate(turns))[::-1]
    return Ask("draw", "choice", say("Where would it have gone? The latest is first"), options)


def _name_exactly(place: Place) -> Words:
    if place.facing != "down" or place.street > 3:
        return name_place(place)
    if place.slot == 0:
        return say("Seat {seat}: first down card", seat=place.seat)
    return say("Seat {seat}: second down card", seat=place.seat)


def two_seats(seats: Iterable[int]) -> tuple[Ask, Ask]:
    return (
        ask_seat(seats, "seat", say("Which seat should have had it?")),
        ask_seat(seats, "other", say("Which seat got it?")),
    )


def _move_cards(deal: Deal, street: int) -> Iterator[Fact]:
    """Take up a street whose cards are not where the table had them, and any later burn."""
    if street < deal.street:
        yield facts.CardsTakenUp(deal.street)
    yield from take_up(deal, street)
    yield facts.CardsMoved(street)


class CallFloor(Command):
    cause: Cause
    seat: int = 0

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.FloorCalled(self.cause, self.seat)


_FLOOR_CALLS = (
    _floor_call_key("down_card_astray", "down_card"),
    _floor_call_key("fouled_deck", "fouled_deck"),
)


class ExposeHoleCard(Command):
    seat: int
    nth: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        if sum(place.seat == self.seat for place in deal.felt.lies) <= self.nth:
            raise Refusal(say("Seat {seat} has not had that card yet", seat=self.seat), about="nth")
        # No card changes hands, so the other seats can still be proved.
        yield from take_up(deal, 3)
        yield facts.HoleCardExposed(self.seat, self.nth)
        yield facts.RulingGiven("hole_card_is_door", self.seat)
        yield from flaw(deal)
        if deal.terms.house.exposed_hole_card == "misdeal":
            yield facts.FloorCalled("exposed_hole_card", self.seat)


class SetBoxedAside(Command):
    cards: tuple[int, ...]  # the draws that may be the boxed card or joker
    joker: bool
    draw: int  # the chosen index into `cards`

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, card = table.playing, self.cards[self.draw]
        place = next((place for place, laid in deal.felt.lies.items() if laid == card), None)
        street = place.street if place else deal.felt.open_street
        if place:
            yield from _move_cards(deal, street)
        yield facts.CardRemoved(card, "joker" if self.joker else "set_aside")
        yield facts.RulingGiven("joker_set_aside" if self.joker else "boxed_card_set_aside")
        if street == 3 and not self.joker:
            yield from flaw(deal)


def _burned(deal: Deal, street: int, burns: int) -> Iterator[Fact]:
    seats, _, common = plan_for(deal, street)
    yield facts.StreetPlanned(street, seats, burns, common)
    if len(seats) >= 7:
        yield facts.LeftTheBook()  # the stub may now run out at a different card than in the rules


class MissBurn(Command):
    street: int
    acted: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield from _move_cards(deal, self.street)
        if self.acted:
            yield from _burned(deal, self.street, 0)
        yield facts.RulingGiven("missed_burn_stands" if self.acted else "missed_burn_put_right")


class DoubleBurn(Command):
    street: int
    acted: int

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, street = table.playing, self.street
        places = len(deal.felt.street(street))
        yield from _move_cards(deal, street)
        extra = loose_cards(deal, street)[places:]
        if self.acted:
            yield from _burned(deal, street, 2)
            yield facts.RulingGiven("second_burn_stands")
        elif len(extra) == 1:
            yield from put_away(deal, extra[0], street)
            if extra[0] in deal.felt.aside:
                yield facts.RulingGiven("second_burn_put_right_extra_set_aside")
            else:
                yield facts.RulingGiven("second_burn_put_right_extra_burned")
        else:
            yield facts.RulingGiven("second_burn_put_right")


class UpcardAstray(Command):
    """An upcard went to the wrong seat. Moved or not, the street's upcards are then keyed."""

    street: int
    seat: int
    other: int
    acted: int = 1

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        if self.seat == self.other:
            raise Refusal(say("Name two different seats"), about="other")
        put_right = self.street == correctable_street(deal) and not self.acted
        yield facts.CardsMoved(self.street)
        yield from upcard_changed(deal, self.street)
        ruling: facts.Ruling = "upcard_put_right" if put_right else "upcard_stands"
        yield facts.RulingGiven(ruling, self.seat, self.other)


class ExposeSeventh(Command):
    seat: int
    all_in: int = 0

    def decide(self, table: Table) -> Iterator[Fact]:
        deal, seat = table.playing, self.seat
        players, place = deal.betting.with_chips, place_of(seat, LAST)
        if len(players) < 2 or self.all_in:
            yield facts.RulingGiven("seventh_plays", seat)
            return
        if not deal.dealing:
            yield facts.StreetResumed(7)
        if deal.terms.house.exposed_seventh == "replace":
            if place not in deal.felt.to_replace:
                yield facts.SeventhExposed(place, replaced=True)
            yield facts.RulingGiven("seventh_replaced", seat)
            return
        if seat in players and seat not in deal.exposed_seventh:
            yield facts.SeventhExposed(place)
        yield facts.RulingGiven("seventh_plays", seat)
