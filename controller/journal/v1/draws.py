"""What a draw did in version 1."""

from controller.journal.v1.betting import Json
from controller.journal.v1.felt import Card
from controller.journal.v1.state import Shift
from controller.journal.v1.table import Deal, Table


def drawn(table: Table, draw: Json) -> None:
    deal, shift = table.deal, table.shift
    if deal:
        if deal.counting or not deal.felt.reshuffling(deal.due()):
            doubt = _doubt(deal, shift, draw)
            deal.felt.held += (Card(None if doubt else draw["face"], doubt),)
            deal.ruling = None
    elif _being_verified(shift):
        if draw.get("doubt") == "foreign" or draw.get("deck") not in (None, shift.decks[0]):
            table.verifying += (None,)
        elif draw["face"]:
            table.verifying += (draw["face"],)


def _being_verified(shift: Shift) -> bool:
    if shift.closed or shift.dealer is None or not shift.decks:
        return False
    return shift.terms["verify_decks"] and shift.decks[0] not in shift.verified


def _doubt(deal: Deal, shift: Shift, draw: Json) -> str | None:
    felt, face, deck = deal.felt, draw["face"], draw.get("deck")
    if face is None:
        return draw.get("doubt") or "unread"
    reads = [card.read for card in (*felt.aside, *felt.cards.values(), *felt.held) if card.read]
    if deck and not reads and (deck in shift.verified or not deal.terms["verify_decks"]):
        deal.deck = deck  # whichever deck was asked for, this is the one in the shoe
    if deck not in (None, deal.deck):
        return "foreign"
    loose = [*(felt.cards[place] for place in felt.street(deal.correctable_street)), *felt.held]
    if [card.read for card in loose if card.read][-1:] == [face]:
        return "repeat"
    # A camera names no deck, and what it saw was compared only with the public cards.
    return "twice" if face in (reads if deck else deal.public().values()) else None
