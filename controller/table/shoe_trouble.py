"""Draws, and what the dealer can say of one that was doubtful or not due."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.dealing import Place
from controller.rules.words import Words, say, say_n
from controller.table.deal import Deal
from controller.table.events import Drawn, Pressed
from controller.table.felt import Card
from controller.table.state import Do, Key, Table

DOUBTS = {
    "unread": say("A draw was not read"),
    "several": say("Two cards were read in one draw"),
    "returned": say("A card went back into the shoe"),
    "repeat": say("One card was read in two draws"),
    "twice": say("The same card has been read twice"),
    "foreign": say("A card is not of this deck"),
}
STRAYED = say("A card was read with no draw")


def drawn(table: Table, draw: Drawn) -> None:
    deal = table.playing
    felt = deal.felt
    due = deal.due()
    if deal.shoe_open(due) and not deal.counting:
        return
    doubt = _doubt(table, draw)
    if doubt in DOUBTS:
        table.incident("shoe", doubt, DOUBTS[doubt].template)
    if not due and not felt.held:
        table.incident("shoe", "not_due", "A card was drawn when none was due")
    felt.held += (Card(None if doubt else draw.face, doubt),)
    felt.troubled |= not due
    felt.draws += 1
    deal.ruling = None


def _doubt(table: Table, draw: Drawn) -> str | None:
    deal, shift = table.playing, table.shift
    if draw.face is None:
        # A dead device has its own notice, and needs no alarm for every card.
        dead = draw.doubt == "unread" and not shift.faults.keys().isdisjoint(("reader", "camera"))
        return "blind" if dead else draw.doubt or "unread"
    reads = deal.felt.reads()
    if draw.deck and not reads and (draw.deck in shift.verified or not deal.terms.verify_decks):
        deal.deck = draw.deck  # whichever deck was asked for, this is the one in the shoe
    if draw.deck not in (None, deal.deck):
        return "foreign"
    if draw.face in [card.read for card in loose_cards(deal, deal.loose_street) if card.read][-1:]:
        return "repeat"
    # One tag is one card. But a camera takes any deck's ace for the ace, so an alarm that it is
    # already dealt would tell a cheat who waves one: there only public cards are compared.
    return "twice" if draw.face in (reads if draw.deck else deal.public().values()) else None


def strayed(table: Table) -> None:
    deal = table.playing
    if not deal.shoe_open(deal.due()) and "sensor" not in table.shift.faults:
        table.incident("shoe", "stray", STRAYED.template)
        deal.felt.troubled = deal.felt.strayed = True


def loose_cards(deal: Deal, street: int | None) -> list[Card]:
    """The draws that a ruling may still move, in order."""
    felt = deal.felt
    return [*(felt.cards[place] for place in (felt.street(street) if street else ())), *felt.held]


def alarms(deal: Deal) -> list[Words]:
    felt = deal.felt
    loose = loose_cards(deal, deal.hand.street_due)
    doubts = {card.doubt for card in loose if not card.keyed}
    found = [words for doubt, words in DOUBTS.items() if doubt in doubts]
    if felt.strayed:
        found.append(STRAYED)
    if felt.held:
        n = len(felt.held)
        found.append(say_n("{n} card is held: none was due", "{n} cards are held: none was due", n))
        if seats := deal.betting.waiting:
            found.append(
                say_n(
                    "Seat {seats:list} is still to act",
                    "Seats {seats:list} are still to act",
                    len(seats),
                    seats=tuple(seats),
                )
            )
    return found


def trouble_keys(deal: Deal, street: int | None) -> Iterator[Key]:
    """Beside the step while they answer an alarm, and otherwise under "Something went wrong"."""
    felt, betting = deal.felt, deal.betting
    loose = loose_cards(deal, street)
    doubts = [card.doubt for card in loose if card.doubt]
    alarmed = bool(felt.held or (deal.hand.street_due and set(doubts) - {"blind"}))

    def key(name: str, label: Words, do: Do, urgent: bool = alarmed) -> Key:
        return Key(name, "choice" if urgent else "wrong", label, do, mistake=True, undo="cards")

    ahead = [p for p in felt.street(betting.street + 1) if p.facing != "burn"]
    if betting.waiting and betting.street < 7 and (felt.held or ahead):
        yield key("premature", say("Dealt before the betting ended"), _premature, True)
    if len(felt.held) == 1 and not deal.due():
        yield key("one_too_many", say("One card too many"), _one_too_many)
    elif felt.held and deal.hand.street_due == 3 and not deal.due():
        yield key("set_aside", say("Extra cards: a misdeal"), _set_aside)
    elif felt.held and (betting.street == 7 or deal.hand.street_due == 7 or deal.hand.decided):
        yield key("set_aside", say("Extra cards: set them aside"), _set_aside)
    if loose:
        yield key("no_card", say("A draw gave no card"), _no_card)
    if "several" in doubts:
        yield key("two_at_once", say("Two cards came out at once"), _two_at_once)
    if len(loose) > 1 and loose[-1].doubt in ("returned", "repeat", "unread", "several", "blind"):
        urgent = loose[-1].doubt in ("returned", "repeat")
        yield key("pushed_back", say("The last card is back in the shoe"), _pushed_back, urgent)
    if loose:
        yield key("stuck_together", say("The last draw was two cards"), _stuck_together, False)
    if felt.held and (deal.hand.street_due or 7) < 7 and not felt.ahead and not deal.due():
        yield key("catch_up", say("They are for the next street"), _catch_up)


def lifted(deal: Deal) -> tuple[list[Place], list[Card]]:
    """Take up the loose cards. Returns the places to lay them on again, and the cards."""
    street = deal.loosen()
    places = deal.places(street) if street else []
    return places, deal.felt.lift(street)


def _doubtful(cards: list[Card], doubt: str | None = None) -> int:
    """The draw that the dealer means. If it could be another, no read between them is sure."""
    found = [i for i, card in enumerate(cards) if card.doubt and doubt in (None, card.doubt)]
    found = found or [len(cards) - 1]  # a half-pull reads like any other draw
    for index in range(found[0], found[-1]):
        cards[index] = replace(cards[index], withheld=True)
    return found[-1]


def _no_card(table: Table, _: Pressed) -> None:
    places, cards = lifted(table.playing)
    del cards[_doubtful(cards)]
    table.playing.felt.relay(places, cards)


def _two_at_once(table: Table, _: Pressed) -> None:
    places, cards = lifted(table.playing)
    index = _doubtful(cards, "several")
    cards[index : index + 1] = Card(), Card()
    table.playing.felt.relay(places, cards)


def _stuck_together(table: Table, _: Pressed) -> None:
    places, cards = lifted(table.playing)
    # The one read could be of either card.
    table.playing.felt.relay(places, [*cards[:-1], Card(), Card()])


def _pushed_back(table: Table, _: Pressed) -> None:
    places, cards = lifted(table.playing)
    table.playing.felt.relay(places, cards[:-2])  # going back, the card broke the beam again


def next_burn(deal: Deal, street: int) -> Words:
    """Put the one held card away: it is the next burn, or is set aside. Returns that step."""
    felt, burn = deal.felt, Place(street + 1, "burn")
    card, felt.held = felt.held[0], ()
    if street == 7 or burn in felt.cards or deal.hand.decided:
        felt.aside += (card,)
        return say("Set the extra card aside, unseen")
    felt.lay(burn, replace(card, doubt=None))
    return say("The extra card is the next burn: burn no other")


def _one_too_many(table: Table, _: Pressed) -> None:
    deal = table.playing
    street = deal.hand.street_due or deal.betting.street
    deal.rule(say("One card too many"), next_burn(deal, street))
    if street == 3 and deal.misdeal_in_time:
        deal.flaw()


def _set_aside(table: Table, _: Pressed) -> None:
    deal = table.playing
    felt = deal.felt
    if deal.hand.street_due == 3:
        deal.flaw(len(felt.held))
    felt.aside, felt.held = felt.aside + felt.held, ()


def _catch_up(table: Table, _: Pressed) -> None:
    table.playing.felt.ahead = True


def _premature(table: Table, _: Pressed) -> None:
    deal = table.playing
    felt, street = deal.felt, deal.betting.street + 1
    burn, *dealt = felt.lift(street)
    felt.plans.pop(street, None)
    felt.lay(Place(street, "burn"), replace(burn, doubt=None))
    felt.to_shuffle += len(dealt)
    steps = [say("The burn stays: there will be no new one"), say("Finish the betting")]
    if dealt:
        n = len(dealt)
        steps.insert(0, say_n("Take back the {n} card", "Take back the {n} cards", n))
    deal.rule(say("Dealt before the betting ended"), *steps)
