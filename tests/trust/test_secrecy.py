import logging

from controller.reports import export
from controller.runtime import loop
from controller.runtime.decks import TaggedDecks
from tests.trust.pairs import compare

ACES = ("Ac", "Ad", "Ah", "As")


def test_hands_that_differ_only_in_hidden_cards_look_the_same_from_outside():
    result = compare(range(12))
    assert (result["leaks"], result["shifts_ms"]) == ([], {})
    watched = "page", "answer", "lamps", "buzzer", "log", "export", "pairs_until_tabled"
    assert min(result[name] for name in (*watched, "hole_cards_differed")) > 0
    assert result["mistakes"]["wrong_key"] > 0  # which is undone


def test_one_bit_in_the_log_is_noticed(monkeypatch):
    identify = TaggedDecks.identify

    def leaky(decks, draw):
        drawn = identify(decks, draw)
        logging.getLogger("another").debug("%s", "s" in (drawn.face or ""))
        return drawn

    monkeypatch.setattr(TaggedDecks, "identify", leaky)
    assert "seed 1: log" in compare([1])["leaks"]


def test_a_count_of_hidden_aces_on_the_page_is_noticed(monkeypatch):
    public_view = loop.public_view

    def leaky(table):
        cards = table.deal.felt.cards.values() if table.deal else ()
        return public_view(table)._replace(held=sum(card.read in ACES for card in cards))

    monkeypatch.setattr(loop, "public_view", leaky)
    assert "seed 1: page" in compare([1])["leaks"]


def test_a_mucked_card_in_the_export_is_noticed(monkeypatch):
    history = export.history
    monkeypatch.setattr(export, "history", lambda r: history(r) | {"_note": str(r.hidden)})
    assert "seed 1: export" in compare([1])["leaks"]
