"""After a restart in mid-hand the dealer counts the cards. Any dealt meanwhile are unknown."""

from controller.rules.dealing import LAST, Place, place_of
from controller.rules.words import say
from controller.table.deal import Deal
from controller.table.events import Pressed
from controller.table.felt import Card
from controller.table.state import Key, Table, ask_whether, number
from controller.table.view import Ask, Option


def count_key(deal: Deal) -> Key:
    asks = []
    for seat in deal.hand.dealt_to:
        fewest = sum(p.seat == seat and p.street <= deal.betting.street for p in deal.felt.cards)
        options = tuple(Option(n, say("{n}", n=n)) for n in range(fewest, LAST + 2))
        label = say("How many cards does seat {seat} hold?", seat=seat)
        asks.append(Ask(f"seat{seat}", "choice", label, options))
    if deal.betting.street == 6 and deal.plan(7).common:
        asks.append(ask_whether("common", say("Is the common card out?")))
    asks.append(ask_whether("burned", say("Is a card burned for a street not yet begun?")))
    return Key("count", "choice", say("Count the cards"), _count, tuple(asks), undo="none")


def _count(table: Table, press: Pressed) -> None:
    deal = table.playing
    felt, opened = deal.felt, deal.betting.street
    counted = _counted(deal, press)
    last = max([opened, *(place.street for place in counted)])
    burned = last + 1 if number(press, "burned") and last >= 3 else last
    before = set(felt.cards)
    held, felt.held = felt.held, ()
    for street in range(opened + 1, 8):
        _make_up(deal, street, [p for p in counted if p.street == street], street <= burned)
    if set(felt.cards) == before and not deal.due():
        felt.held = held  # the count does not explain them, so their question stays open
    felt.draws += 1
    felt.troubled |= bool(felt.street(opened + 1))
    deal.counting = False


def _counted(deal: Deal, press: Pressed) -> list[Place]:
    """The cards in the hands, of streets that have not opened."""
    counted = [Place(7, "common")] if press.answers.get("common") else []
    for seat in deal.hand.dealt_to:
        order = [place for place in deal.places(3) if place.seat == seat]
        order += [place_of(seat, slot) for slot in range(3, LAST + 1)]
        counted += order[: number(press, f"seat{seat}")]
    return [place for place in counted if place.street > deal.betting.street]


def _make_up(deal: Deal, street: int, counted: list[Place], burned: bool) -> None:
    felt, places = deal.felt, deal.places(street)
    if any(place not in felt.cards for place in counted):
        # The dealer dealt on, so any reshuffle that was due has been done.
        if deal.short_stub([place for place in places if place not in felt.cards]):
            felt.shuffle_in_burns(street)
        felt.to_shuffle = 0
    wanted = [p for p in places if p in counted or (burned and p.facing == "burn")]
    wanted += [place for place in counted if place not in places]
    recorded = felt.street(street)
    surplus = [place for place in recorded if place not in wanted]
    if surplus or any(felt.cards[place].doubt for place in recorded):
        felt.change(recorded, withheld=True)  # the table may have miscounted, and shifted them
    for place in surplus:
        del felt.cards[place]
    for place in wanted:
        felt.cards.setdefault(place, Card())
    if not counted:
        felt.plans.pop(street, None)
