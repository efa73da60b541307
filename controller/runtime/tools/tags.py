"""Enrolling a deck of RFID cards, or one card of it."""

from collections.abc import Iterator

from controller.rules.words import Refusal, Words, say
from controller.runtime.decks import TaggedDecks
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.tool import Tool, taken_over
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.view import View
from firmware_bridge.deck import Enrolment, KnownTag
from firmware_bridge.errors import BadInput
from firmware_bridge.signals import Draw

NOT_READ = say("That card was not read: draw it again")


def ask_for(face: str | None) -> Words:
    if face is None:
        return say("Every card is enrolled")
    return say("Draw the {card:cards} through the shoe", card=face)


class TagEnrolment(Tool):
    def __init__(
        self, recorder: Recorder, decks: TaggedDecks, stamp: Stamp, deck: str, card: str = ""
    ) -> None:
        """With a `card`, only that one is replaced."""
        self._recorder, self._decks, self._stamp, self._one_card = (
            recorder,
            decks,
            stamp,
            bool(card),
        )
        self._alarm: Words | None = None
        name = deck or str(len(decks.names) + 1)  # a keypad types no letters
        try:
            self._enrolment = Enrolment(name, decks.decks.values(), card or None)
        except BadInput:
            raise Refusal(say("A deck's name is up to 32 letters and digits")) from None

    def view(self, table: View) -> View:
        enrolment = self._enrolment
        view = taken_over(table, ask_for(enrolment.wanted), alarm=self._alarm)
        return view._replace(progress=enrolment.progress, deck=enrolment.name)

    def tasks(self) -> Iterator[Task]:
        yield Task("leave", "fold", say("Cancel"), self.close)
        if self._enrolment.progress[0]:
            yield Task("back", "undo", say("Back one card"), self._back)
        if not self._enrolment.wanted:
            yield Task("save", "next", say("Save"), self._save)

    def draw(self, draw: Draw) -> None:
        self._alarm = None if draw.identity else NOT_READ
        if draw.identity and self._enrolment.wanted:
            try:
                self._enrolment.take(draw.identity)
            except KnownTag as known:
                self._alarm = say("That card is already in deck “{deck}”", deck=known.deck)

    def _back(self) -> None:
        self._alarm = None
        self._enrolment.back()

    def _save(self) -> None:
        deck, (_, by, reason) = self._enrolment.deck(), self._stamp
        self._recorder.record_first(facts.DeckEnrolled(deck.name, by, reason, self._one_card))
        self._decks.save(deck)
        self.close()
        self._recorder.record_first(facts.DecksOrdered(self._decks.names))
