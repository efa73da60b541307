"""The steps and keys while a card is due: dealing, reshuffling, and a miscounted street."""

from collections.abc import Iterator

from controller.rules.dealing import LAST, STREETS, Place, place_of
from controller.rules.words import Words, say, say_n
from controller.table import facts, proof
from controller.table.commands.base import Command, Key, ask_number, mistake_key
from controller.table.commands.shoe import add_cards, take_up
from controller.table.dealer_view import Where
from controller.table.dealing import (
    correctable_street,
    due,
    loose_cards,
    places_of,
    plan_for,
    reshuffling,
    seats_changed,
    short_stub,
)
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import Deal, Table
from controller.table.view import Step

_STUB_ERROR = 4  # cards either way, so that the answers fit on one page
_BETS: dict[Where, Words] = {
    "fold": say("Fold"),
    "call": say("Check/Call"),
    "bet": say("Bet/Raise"),
}


def name_place(place: Place) -> Words:
    match place.facing:
        case "burn":
            return say("Burn")
        case "common":
            return say("Common card, face up")
        case "up":
            return say("Seat {seat}: up card", seat=place.seat)
    return say("Seat {seat}: down card", seat=place.seat)


def _count_lost(table: Table) -> bool:
    """Whether the beam has failed on this street, so the table cannot say which card is next."""
    deal = table.playing
    return "sensor" in table.shift.faults or "sensor" in deal.evidence.anomalies_of(deal.street)


RELAY_STEP = Step(
    "relay", say("How does this street lie?"), (say("It was dealt before the live hands changed"),)
)


def card_step(table: Table) -> Step:
    deal = table.playing
    places = due(deal)
    if _count_lost(table):
        return _whole_street_step(deal, places)
    place = places[0]
    unread = any(deal.card(card).blank for card in loose_cards(deal, deal.street))
    details = (say("If a card came out, deal on"),) if unread else ()
    return Step("deal", name_place(place), details, place.seat or None, place.facing, place.slot)


def _whole_street_step(deal: Deal, places: list[Place]) -> Step:
    street = deal.street
    seats, _, common = plan_for(deal, street)
    # With the beam down, the table is sure of a burn only if it came before the street began.
    burned = places[0].facing != "burn" and street not in deal.felt.begun
    details = [] if street == 3 or burned else [say("Burn")]
    if common:
        details.append(say("Common card, face up"))
    elif street == 3:
        details.append(say("Two down and one up to seats {seats:list}", seats=seats))
    elif street == 7:
        details.append(say("One down to seats {seats:list}", seats=seats))
    else:
        details.append(say("One up to seats {seats:list}", seats=seats))
    details.append(say("Then press “Street is out”"))
    return Step("deal", say("{street}: deal it all", street=STREETS[street]), tuple(details))


def reshuffle_step(deal: Deal) -> Step:
    felt, places = deal.felt, due(deal)
    steps = []
    if back := felt.to_shuffle + len(felt.held) + len(felt.to_replace):
        steps.append(
            say_n("Take the {n} card dealt in error", "Take the {n} cards dealt in error", n=back)
        )
    if short_stub(deal, places):
        burns = len(felt.burns)
        steps.append(say_n("Take the {n} burn card", "Take the {n} burn cards", n=burns))
    steps += [say("Shuffle with the stub"), say("Load the shoe, then press “Loaded”")]
    return Step("reshuffle", say("Reshuffle the stub"), tuple(steps))


def dealing_keys(table: Table, step: Step) -> Iterator[Key]:
    deal = table.playing
    if step.kind == "relay":
        yield Key("in_order", "choice", say("In order, to the live hands"), InOrder, undo="cards")
        yield Key("as_shown", "choice", say("As the screen has them"), AsShown, undo="cards")
    elif step.kind == "reshuffle":
        yield Key("reshuffled", "next", say("Loaded"), Reshuffle, undo="lapses")
    elif _count_lost(table):
        yield Key("street_is_out", "next", say("Street is out"), StreetIsOut, undo="lapses")
    elif deal.street in deal.felt.begun and not deal.terms.cards_only:
        refusal = say("Not now. {step}", step=step.words)
        noted = BetKeyed()
        for button, label in _BETS.items():
            yield Key(button, button, label, BetKeyed, refusal=refusal, if_refused=noted)


def miscount_keys(table: Table, street: int | None) -> Iterator[Key]:
    """Keys that correct a count. `street` is the one that can still be corrected."""
    deal = table.playing
    felt, seen = deal.felt, deal.evidence.anomalies_of(deal.felt.open_street)
    dealing = deal.phase is Phase.DEALING
    # The stub's count may be wrong once it depends on a dealer's answer.
    stub_in_doubt = felt.aside or any(state.in_doubt for state in felt.streets.values())
    if street and not reshuffling(deal, due(deal)) and not seats_changed(deal):
        short = dealing and ("bet_keyed" in seen or "stray" in seen) and not _count_lost(table)
        if short:
            yield _MISCOUNTED._replace(where="choice", label=say("The street is out"))
        else:
            yield _MISCOUNTED
    if dealing and deal.street not in felt.begun and stub_in_doubt:
        fewest = max(1, felt.stub - _STUB_ERROR)
        counts = range(fewest, fewest + 2 * _STUB_ERROR + 1)
        ask = ask_number("cards", say("How many cards are in the shoe?"), counts)
        yield mistake_key("count_stub", say("The stub's count is wrong"), CountStub, ask)
    if street == 7 and (stub_in_doubt or deal.terms.cards_only) and plan_for(deal, 7).common:
        yield mistake_key("no_common_card", say("Each hand got a seventh card"), NoCommonCard)
    # Folds that were keyed out of their time leave the table's count of the stub too high.
    may_be_short = deal.terms.cards_only and len(deal.opening) > 6
    if may_be_short and deal.street == 7 and not plan_for(deal, 7).common:
        yield mistake_key("common_card", say("A common card was dealt"), CommonCard)


class BetKeyed(Command):
    """A bet was keyed in mid-deal, so the street is really out and the shoe missed a card."""

    def decide(self, table: Table) -> Iterator[Fact]:
        yield from proof.notice(table.playing, "bet_keyed")


class StreetIsOut(Command):
    """The dealer says that every card of the street is out, whatever the shoe counted."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = deal.street if deal.dealing else correctable_street(deal)
        assert street
        yield from take_up(deal, street)
        wanted = [place for place in places_of(deal, street) if place not in deal.felt.lies]
        missing = len(wanted) - len(deal.felt.held)
        for card in deal.felt.held[len(wanted) :]:
            yield facts.CardRemoved(card, "miscounted")
        yield from add_cards(deal, missing)
        yield facts.Miscounted(street, missing)


_MISCOUNTED = mistake_key(
    "street_is_out", say("The street is out, and miscounted"), StreetIsOut, undo="lapses"
)


class NoCommonCard(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        seats, burns = tuple(deal.hand.dealt_to), deal.felt.plans[7].burns
        yield from take_up(deal, 7)
        yield facts.StreetPlanned(7, seats, burns)
        yield facts.CardsMoved(7)
        burned = [Place(7, "burn", slot=nth) for nth in range(burns)]
        yield from lay_unknown(deal, [*burned, *(place_of(seat, LAST) for seat in seats)])


class CommonCard(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield from take_up(deal, 7)
        yield facts.StreetPlanned(7, tuple(deal.hand.dealt_to), common=True)
        yield facts.CardsMoved(7)
        yield from lay_unknown(deal, [Place(7, "burn"), Place(7, "common")])


def lay_unknown(deal: Deal, wanted: list[Place]) -> Iterator[Fact]:
    """Discard the held draws, and lay an unknown card on each wanted place that is empty."""
    for card in deal.felt.held:
        yield facts.CardRemoved(card, "miscounted")
    for place in wanted:
        if place not in deal.felt.lies:
            yield from add_cards(deal, 1)
            yield facts.CardLaid(deal.felt.held[0], place)


class CountStub(Command):
    cards: int

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.StubCounted(self.cards)


def reshuffle(deal: Deal, street: int, burns_too: bool) -> Iterator[Fact]:
    felt = deal.felt
    laid = felt.street(street)
    if burns_too and laid and all(place.facing == "burn" for place in laid):
        yield facts.CardsTakenUp(street)  # the street has not begun, so it gets a new burn
    yield facts.Reshuffled(tuple(felt.burns) if burns_too else (), felt.to_replace)


class Reshuffle(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        yield from reshuffle(deal, deal.street, short_stub(deal, due(deal)))


class InOrder(Command):
    """The street's cards went to the hands that are live, whatever the screen had."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = deal.street
        yield facts.CardsTakenUp(street)
        yield facts.CardsMoved(street)
        yield facts.StreetPlanned(street, tuple(deal.hand.dealt_to), deal.felt.plans[street].burns)


class AsShown(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = deal.street
        yield facts.StreetPlanned(street, tuple(deal.hand.dealt_to), deal.felt.plans[street].burns)
        yield facts.LeftTheBook()
