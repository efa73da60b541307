"""Enrolling a deck of RFID cards or one card of it, and retiring a deck."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from controller.rules.words import Refusal, Words, say
from controller.runtime.decks import Decks, TaggedDecks
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.tool import Tool, taken_over
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.commands.shift import in_order
from controller.table.dealer_view import DealerView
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
        """Enrol a whole deck or, given a `card`, replace only that one."""
        self._recorder, self._decks, self._stamp = recorder, decks, stamp
        self._one_card = bool(card)
        self._alarm: Words | None = None
        known = {name.casefold() for name in decks.names}
        numbers = map(str, count(len(known) + 1))  # a keypad types no letters
        name = deck or next(number for number in numbers if number not in known)
        self._replaces = not card and name.casefold() in known
        try:
            self._enrolment = Enrolment(name, decks.decks.values(), card or None)
        except BadInput:
            raise Refusal(
                say("A deck's name is up to 32 letters and digits"), about="deck"
            ) from None

    def view(self, table: DealerView) -> DealerView:
        enrolment = self._enrolment
        warning = say("This replaces deck “{deck}”, whose cards will not play", deck=enrolment.name)
        details = [warning] if self._replaces else []
        view = taken_over(table, ask_for(enrolment.wanted), *details, alarm=self._alarm)
        return replace(view, progress=enrolment.progress, deck=enrolment.name)

    def tasks(self) -> Iterator[Task]:
        yield Task("leave", "fold", say("Cancel"), self.close)
        if self._enrolment.progress[0]:
            yield Task("back", "undo", say("Back one card"), self._back)
        if not self._enrolment.wanted:
            yield Task(
                "save", "next", say("Replace it") if self._replaces else say("Save"), self._save
            )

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
        deck, by, reason = self._enrolment.deck(), self._stamp.by, self._stamp.reason
        self._recorder.record_first(facts.DeckEnrolled(deck.name, by, reason, self._one_card))
        self._decks.save(deck)
        self.close()
        record_decks(self._recorder, self._decks)


def retire_deck(recorder: Recorder, decks: TaggedDecks, deck: str, stamp: Stamp) -> None:
    recorder.record_first(facts.DeckRetired(deck, stamp.by, stamp.reason))
    decks.retire(deck)
    record_decks(recorder, decks)


def record_decks(recorder: Recorder, decks: Decks) -> None:
    recorder.record_first(facts.DecksOrdered(in_order(recorder.table.shift, decks.names)))
