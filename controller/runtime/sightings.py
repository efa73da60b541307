"""Remembers where the seat readers last saw each tag, and tells the table.

Sightings are kept here and not in the journal. Down cards rest on the spots too, and a public
record of which tag lay where would tell someone with a copied tag where its twin is.
"""

from math import inf

from controller.runtime.decks import Decks, TaggedDecks
from controller.runtime.recorder import Recorder
from controller.table import facts
from controller.table.commands.sightings import Sight
from firmware_bridge.signals import MUCK, Sighting

TAKING_BACK = 10.0  # seconds after an Undo in which the dealer may still be digging in the muck


class Sightings:
    def __init__(self, recorder: Recorder, decks: Decks) -> None:
        self._recorder, self._decks = recorder, decks
        self._latest: dict[str, Sighting] = {}  # by tag
        self._undone_at = -inf

    def add(self, sighting: Sighting) -> None:
        before = self._latest.get(sighting.identity)
        came_back = before is not None and before.at > self._undone_at
        digging = sighting.at < self._undone_at + TAKING_BACK and not came_back
        if self._recorder.table.deal and not (digging and MUCK in sighting.spots):
            self._latest[sighting.identity] = sighting

    def drawn(self, identity: str | None) -> None:
        """Forget where a card was seen before it left the shoe."""
        self._latest.pop(identity or "", None)

    def undone(self, at: float) -> None:
        """After an Undo, nothing that is already in the muck folds a hand."""
        self._undone_at = at
        self._forget_the_muck()

    def tell(self) -> bool:
        """Let the table act on what has been seen. Returns whether a hand was given up."""
        recorder, gave_up = self._recorder, False
        while (deal := recorder.table.deal) and self._latest and not recorder.halted:
            decided = recorder.record(Sight(self._by_face(deal.evidence.deck)))
            gave_up |= any(isinstance(fact, facts.UndoPoint) for fact in decided)
            if not decided:
                if not deal.dealing:  # a hand that is mucked in mid-deal is folded once it is over
                    self._forget_the_muck()
                break
        if not deal:
            self._latest.clear()
        return gave_up

    def _by_face(self, deck_name: str | None) -> dict[str, frozenset[int]]:
        assert isinstance(self._decks, TaggedDecks)
        deck = self._decks.decks.get(deck_name or "")
        faces = deck.faces if deck else {}
        return {faces[tag]: seen.spots for tag, seen in self._latest.items() if tag in faces}

    def _forget_the_muck(self) -> None:
        self._latest = {tag: seen for tag, seen in self._latest.items() if seen.spots != {MUCK}}
