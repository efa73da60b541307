"""Stepping through a finished hand on the dealer's screen."""

from collections.abc import Iterator
from functools import partial

from controller.reports.recall import frames
from controller.rules.words import Refusal, say
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.tool import Tool
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.view import Ask, View


class Recall(Tool):
    gives_way = True

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._open(recorder.table.finished)

    def _open(self, number: int, hidden: bool = False) -> None:
        journal, last = self._recorder.journal, self._recorder.table.finished
        record = journal.hand(number) if 0 < number <= last else None
        if record is None:
            raise Refusal(say("That hand is not on record"))
        self._frames = frames(record, journal.hidden_cards(number) if hidden else None)
        self._number, self._at = number, 0

    def view(self, table: View) -> View:
        progress = self._at, len(self._frames) - 1
        return self._frames[self._at]._replace(language=table.language, progress=progress)

    def tasks(self) -> Iterator[Task]:
        number, at, last = self._number, self._at, len(self._frames) - 1
        yield Task("leave", "undo", say("Close"), self.close)
        if number > 1:
            yield Task("earlier", "fold", say("Earlier hand"), partial(self._open, number - 1))
        if number < self._recorder.table.finished:
            yield Task("later", "bet", say("Later hand"), partial(self._open, number + 1))
        if at:
            yield Task("back", "call", say("Step back"), partial(self._turn_to, at - 1))
        if at < last:
            yield Task("forward", "next", say("Step on"), partial(self._turn_to, at + 1))
        yield Task("result", "choice", say("The result"), partial(self._turn_to, last))
        asks = (Ask("hand", "text", say("Hand number")),)
        yield Task("go_to", "choice", say("Go to hand…"), self._go_to, asks)
        yield Task("hidden", "choice", say("Hidden cards"), self._open_hidden, needs="floor")

    def _turn_to(self, frame: int) -> None:
        self._at = frame

    def _go_to(self, hand: str) -> None:
        self._open(int(hand) if hand.isdecimal() else 0)

    def _open_hidden(self, stamp: Stamp) -> None:
        opened = facts.HiddenOpened(self._number, stamp.by or "", stamp.reason)
        # No payout is undone after this. Once another hand has begun, none can be.
        limit = [] if self._recorder.table.deal else [facts.UndoLimited()]
        self._recorder.record_first(opened, *limit)
        self._open(self._number, hidden=True)
        self._at = len(self._frames) - 1
