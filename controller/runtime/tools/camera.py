"""Aiming the camera, and teaching it a design of cards."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.words import Words, say
from controller.runtime.decks import PlainDecks
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.tags import NOT_READ, ask_for, record_decks
from controller.runtime.tools.tool import Tool, taken_over
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.dealer_view import DealerView
from firmware_bridge.faces import FACES
from firmware_bridge.signals import Draw


class Aiming(Tool):
    def __init__(self, recorder: Recorder, decks: PlainDecks, stamp: Stamp) -> None:
        self._camera = decks.camera
        recorder.record_first(facts.Noted("aim", stamp.by, stamp.reason))
        decks.camera.begin_aiming()

    def view(self, table: DealerView) -> DealerView:
        details = [say("Shuffle the deck afterwards")]
        if picture := self._camera.picture():
            found = say("A card is in view") if picture.card_found else say("No card is in view")
            figures = say(
                "Focus {focus}, light {light}, glare {glare}",
                focus=picture.focus,
                light=picture.brightness,
                glare=picture.glare,
            )
            details = [found, figures, *details]
        return replace(taken_over(table, say("Aim and focus the camera"), *details), picture=True)

    def tasks(self) -> Iterator[Task]:
        yield Task("leave", "next", say("Close"), self.close)

    def picture(self) -> bytes | None:
        picture = self._camera.picture()
        return picture.jpeg if picture else None

    def close(self) -> None:
        self._camera.end_errands()
        super().close()


class DesignEnrolment(Tool):
    def __init__(self, recorder: Recorder, decks: PlainDecks, stamp: Stamp) -> None:
        self._recorder, self._decks, self._stamp = recorder, decks, stamp
        self._lesson = decks.camera.begin_enrolment()
        self._alarm: Words | None = None

    def view(self, table: DealerView) -> DealerView:
        missing = self._lesson.missing
        view = taken_over(table, ask_for(missing[0] if missing else None), alarm=self._alarm)
        return replace(view, progress=(len(FACES) - len(missing), len(FACES)))

    def tasks(self) -> Iterator[Task]:
        yield Task("leave", "fold", say("Cancel"), self.close)
        if not self._lesson.missing:
            yield Task("save", "next", say("Save"), self._save)

    def draw(self, draw: Draw) -> None:
        if missing := self._lesson.missing:
            self._alarm = None if self._lesson.drawn(missing[0], draw.at) else NOT_READ

    def _save(self) -> None:
        self._recorder.record_first(facts.DeckEnrolled("A", self._stamp.by, self._stamp.reason))
        if self._decks.camera.finish_enrolment(self._decks.design_file):
            self._alarm = say("Some cards were unclear or out of order: draw them again")
            if self._lesson.lacks_index:
                self._alarm = say("No index is in view: cancel, and aim the camera at a corner")
            return
        self.close()
        record_decks(self._recorder, self._decks)

    def close(self) -> None:
        self._decks.camera.end_errands()
        super().close()
