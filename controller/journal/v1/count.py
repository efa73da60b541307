"""What the dealer's count of the cards did, after a restart in mid-hand."""

from controller.journal.v1.betting import Json
from controller.journal.v1.felt import Card, place_of
from controller.journal.v1.state import Place
from controller.journal.v1.table import Deal


def count_cards(deal: Deal, answers: Json) -> None:
    felt, opened = deal.felt, deal.betting.street
    counted = [Place(7, "common")] if answers.get("common") else []
    for seat in deal.betting.dealt_to:
        order = [place for place in deal.places(3) if place.seat == seat]
        order += [place_of(seat, slot) for slot in range(3, 7)]
        counted += order[: answers[f"seat{seat}"]]
    last = max([opened, *(place.street for place in counted)])
    burned = last + 1 if answers["burned"] and last >= 3 else last
    before, held, felt.held = set(felt.cards), felt.held, ()
    for street in range(opened + 1, 8):
        _make_up(deal, street, [p for p in counted if p.street == street], street <= burned)
    if set(felt.cards) == before and not deal.due():
        felt.held = held  # the count does not explain the held cards
    deal.counting = False


def _make_up(deal: Deal, street: int, counted: list[Place], burned: bool) -> None:
    felt, places = deal.felt, deal.places(street)
    if any(place not in felt.cards for place in counted):
        # The dealer dealt on, so any reshuffle that was due has been done.
        if felt.short_stub([place for place in places if place not in felt.cards]):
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
