"""The dealer's explanations for a draw that was doubtful or not due.

These answers correct the count, so that the screen asks for the right card. None of them makes the
reads trusted again.
"""

from collections.abc import Iterator

from controller.rules.dealing import Place
from controller.rules.words import Words, say, say_n
from controller.table import facts, ruling_words
from controller.table.commands.base import Command, Key, ask_number, mistake_key
from controller.table.dealing import correctable_street, loose_cards, misdeal_in_time
from controller.table.facts import Doubt, Fact, Fate
from controller.table.phase import Phase
from controller.table.state import Deal, Table
from controller.table.view import Step

_UNREAD = say("A draw was not read")
DOUBTS: dict[Doubt, Words] = {
    "unread": _UNREAD,
    "blind": _UNREAD,
    "several": say("Two cards were read in one draw"),
    "returned": say("A card went back into the shoe"),
    "repeat": say("One card was read in two draws"),
    "twice": say("The same card has been read twice"),
    "foreign": say("A card is not of this deck"),
}
STRAYED = say("A card was read with no draw")
_HOW_MANY = say("How many cards came out, with the burn?")


def held_step(deal: Deal) -> Step:
    n = len(deal.felt.held)
    words = say_n("{n} card too many: what was it?", "{n} cards too many: what were they?", n)
    return Step("held", words)


def _open_street(deal: Deal) -> int | None:
    return deal.street if deal.dealing and not deal.felt.state(deal.street).closed else None


def unanswered_doubts(deal: Deal) -> set[Doubt]:
    """The doubts about the held cards, and about the cards of a street that has not closed."""
    cards = map(deal.card, loose_cards(deal, _open_street(deal)))
    return {card.doubt for card in cards if card.doubt}


def trouble_keys(table: Table, street: int | None) -> Iterator[Key]:
    """Keys that explain a draw, likeliest first. `street` is the one that can be corrected."""
    deal = table.playing
    doubts = [deal.card(card).doubt for card in loose_cards(deal, street)]
    unanswered = unanswered_doubts(deal) if any(doubts) else set()
    alarmed = bool(unanswered or deal.felt.held)
    blank = "unread" in doubts or "blind" in doubts

    if any(doubts[1:]):
        yield _urgent_if("returned" in unanswered or "repeat" in unanswered, _PUSHED_BACK)
    if "several" in doubts:
        yield _urgent_if(alarmed, _TWO_AT_ONCE)
    if blank:
        yield _urgent_if(alarmed, _NO_CARD)
    yield from _extra_card_keys(table, street)
    if doubts and not blank:
        yield _urgent_if(alarmed, _NO_CARD)
    if doubts:
        yield _STUCK_TOGETHER
    if deal.felt.held and _open_street(deal) in range(3, 7):
        yield mistake_key("catch_up", say("They are for the next street"), CatchUp, urgent=True)


def _urgent_if(urgent: bool, key: Key) -> Key:
    return key._replace(where="choice") if urgent else key


def _extra_card_keys(table: Table, street: int | None) -> Iterator[Key]:
    deal = table.playing
    held, out = deal.felt.held, deal.phase is not Phase.DEALING
    if deal.terms.cards_only:
        # The first early card ended the round, so it is this street that came too soon.
        if street == deal.street > 3 and loose_cards(deal, street):
            yield mistake_key("premature", ruling_words.TOO_SOON, Premature)
        if deal.felt.street(street) == [Place(deal.street, "burn")] and not held:
            yield _ONE_TOO_MANY._replace(command=AlreadyBurned)
    elif deal.phase is Phase.BETTING and deal.street < 7:
        yield _premature_key(table)
    if not held and (out or street != deal.street):
        yield _ONE_TOO_MANY  # the beam may have missed the extra card
    elif len(held) == 1 and out:
        yield _urgent_if(True, _ONE_TOO_MANY)
    elif held and deal.phase is Phase.PROVING and deal.street == 3:
        yield mistake_key("set_aside", say("Extra cards: a misdeal"), SetAside, urgent=True)
    elif held and (deal.street == 7 or deal.hand.decided):
        yield mistake_key("set_aside", say("Extra cards: set them aside"), SetAside, urgent=True)


def _premature_key(table: Table) -> Key:
    deal = table.playing
    laid = [place for place in deal.felt.street(deal.street + 1) if place.facing != "burn"]
    counted = bool(deal.felt.held or laid)
    asks = []
    if not counted or "sensor" in table.shift.faults:
        asks.append(ask_number("cards", _HOW_MANY, range(1, len(deal.hand.dealt_to) + 2)))
    return mistake_key("premature", ruling_words.TOO_SOON, Premature, *asks, urgent=counted)


# The moves that these answers and the rulings are made of.


def take_up(deal: Deal, street: int) -> Iterator[Fact]:
    """Hold a street's cards again. The held cards are then laid anew, in order."""
    if deal.betting.street >= street:
        yield facts.StreetResumed(street)
    yield facts.CardsTakenUp(street)


def add_cards(deal: Deal, count: int, position: int | None = None) -> Iterator[Fact]:
    """Hold cards that the shoe did not count, at `position` or else after the other held cards."""
    for _ in range(count):
        where = len(deal.felt.held) if position is None else position
        yield facts.CardAdded(len(deal.evidence.cards) + 1, where)


def put_away(deal: Deal, card: int, street: int) -> Iterator[Fact]:
    """A card too many on this street is the next burn, or else is set aside."""
    burn = Place(street + 1, "burn")
    if street == 7 or burn in deal.felt.lies or deal.hand.decided:
        yield facts.CardRemoved(card, "set_aside")
    else:
        yield facts.CardLaid(card, burn)


def flaw(deal: Deal, cards: int = 1) -> Iterator[Fact]:
    """Count cards exposed, boxed or extra on the first deal. A second one calls for a misdeal."""
    yield facts.FirstDealFlawed(cards)
    if deal.felt.flaws > 1:
        yield facts.FloorCalled("flawed_cards")


def _remove(deal: Deal, street: int | None, cards: list[int], fate: Fate) -> Iterator[Fact]:
    if street and cards[0] not in deal.felt.held:
        yield from take_up(deal, street)
    for card in cards:
        yield facts.CardRemoved(card, fate)


class NoCard(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = correctable_street(deal)
        loose = loose_cards(deal, street)
        blank = [card for card in loose if deal.card(card).blank]
        doubtful = [card for card in loose if deal.card(card).doubt]
        card = (blank or doubtful or loose)[-1]  # a quick half-pull reads like any other draw
        yield from _remove(deal, street, [card], "no_card")


class PushedBack(Command):
    """The card broke the beam once coming out, and again going back."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = correctable_street(deal)
        loose = loose_cards(deal, street)
        doubtful = [n for n in range(1, len(loose)) if deal.card(loose[n]).doubt]
        returned = [n for n in doubtful if deal.card(loose[n]).doubt == "returned"]
        back = (returned or doubtful)[-1]
        yield from _remove(deal, street, loose[back - 1 : back + 1], "back_in_shoe")
        if street == deal.felt.open_street:
            yield facts.CardsMoved(street)


class TwoAtOnce(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = correctable_street(deal)
        both = next(n for n in loose_cards(deal, street) if deal.card(n).doubt == "several")
        if street and both not in deal.felt.held:
            yield from take_up(deal, street)
        yield from add_cards(deal, 2, deal.felt.held.index(both))
        yield facts.CardRemoved(both, "miscounted")


class StuckTogether(Command):
    """The last draw was two cards, and its one read could belong to either."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = correctable_street(deal)
        if street and not deal.felt.held:
            yield from take_up(deal, street)
        yield from add_cards(deal, 1)


class OneTooMany(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        street = deal.street - 1 if deal.phase is Phase.DEALING else deal.street
        if not deal.felt.held:
            yield from add_cards(deal, 1)
        card = deal.felt.held[0]
        yield from put_away(deal, card, street)
        aside = card in deal.felt.aside
        yield facts.RulingGiven("extra_card_set_aside" if aside else "extra_card_burned")
        if street == 3 and misdeal_in_time(deal):
            yield from flaw(deal)


class AlreadyBurned(Command):
    """With cards only, a card too many ended the round, and lies where it should: as the burn."""

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.RulingGiven("extra_card_burned")


class SetAside(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        held = deal.felt.held
        for card in held:
            yield facts.CardRemoved(card, "set_aside")
        if deal.dealing and deal.street == 3:
            yield from flaw(deal, len(held))


class CatchUp(Command):
    """The dealer has dealt ahead, and nothing shows where one street ended and the next began."""

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.DealtAhead()


class Premature(Command):
    cards: int = 0  # asked only if the shoe could not count them

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        felt, street = deal.felt, deal.street if deal.terms.cards_only else deal.street + 1
        yield from add_cards(deal, self.cards - len(felt.held))
        yield from take_up(deal, street)
        yield facts.CardsMoved(street)
        if street in felt.begun:
            yield facts.StreetPlanned(street, tuple(deal.hand.dealt_to))
        burn, *dealt = felt.held
        yield facts.CardLaid(burn, Place(street, "burn"))
        for card in dealt:
            yield facts.CardRemoved(card, "to_shuffle")
        yield facts.RulingGiven("dealt_too_soon", cards=len(dealt))


_NO_CARD = mistake_key("no_card", say("A draw gave no card"), NoCard)
_PUSHED_BACK = mistake_key("pushed_back", say("The last card is back in the shoe"), PushedBack)
_TWO_AT_ONCE = mistake_key("two_at_once", say("Two cards came out at once"), TwoAtOnce)
_STUCK_TOGETHER = mistake_key("stuck_together", say("The last draw was two cards"), StuckTogether)
_ONE_TOO_MANY = mistake_key("one_too_many", ruling_words.EXTRA, OneTooMany)
