"""The keys that open the tools, and the one that is open."""

from collections.abc import Callable, Iterator
from functools import partial

from controller.rules.words import say
from controller.runtime.decks import Decks, PlainDecks, TaggedDecks
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.camera import Aiming, DesignEnrolment
from controller.runtime.tools.recall import Recall
from controller.runtime.tools.tags import TagEnrolment, retire_deck
from controller.runtime.tools.tool import Tool
from controller.table.commands.shift import ask_deck
from controller.table.dealer_view import Ask
from controller.table.view import Step


class Toolbox:
    def __init__(self, recorder: Recorder, decks: Decks) -> None:
        self._recorder, self._decks = recorder, decks
        self._tool: Tool | None = None

    @property
    def tool(self) -> Tool | None:
        tool = self._tool
        return None if tool is None or tool.closed else tool

    def close(self) -> None:
        if self.tool:
            self.tool.close()

    def time_out(self) -> None:
        if self.tool:
            self.tool.time_out()

    def tasks(self, step: Step) -> Iterator[Task]:
        table, decks = self._recorder.table, self._decks
        if table.finished and (table.shift.frozen or not table.deal):
            yield Task("recall", "table", say("Recall a hand"), partial(self._open, Recall))
        if table.deal or table.shift.frozen or table.query:
            return
        # These tools need the floor: enrolling decides what the shoe reads, and aiming shows cards.
        if isinstance(decks, PlainDecks):
            enrol, *others = self._camera_tasks(decks)
        else:
            enrol, *others = self._tag_tasks(decks)
        yield from (enrol, *others)
        if step.kind == "verify_deck" and not decks.names:
            yield enrol._replace(where="next")

    def _camera_tasks(self, decks: PlainDecks) -> Iterator[Task]:
        enrol = partial(self._open, DesignEnrolment, decks=decks)
        yield Task("enrol", "table", say("Enrol the cards"), enrol, (), "floor")
        aim = partial(self._open, Aiming, decks=decks)
        yield Task("aim", "table", say("Aim the camera"), aim, (), "floor")

    def _tag_tasks(self, decks: TaggedDecks) -> Iterator[Task]:
        enrol = partial(self._open, TagEnrolment, decks=decks)
        name = Ask("deck", "text", say("The deck's name"))
        yield Task("enrol", "table", say("Enrol a deck"), enrol, (name,), "floor")
        if decks.names:
            asks = ask_deck(decks.names), Ask("card", "card", say("Which card?"))
            yield Task("replace_card", "table", say("Replace a damaged card"), enrol, asks, "floor")
            retire = partial(retire_deck, self._recorder, decks)
            yield Task("retire_deck", "table", say("Retire a deck"), retire, asks[:1], "floor")

    def _open(self, tool: Callable[..., Tool], **answers: object) -> None:
        self._tool = tool(self._recorder, **answers)
