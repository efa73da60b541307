"""Stepping through a finished hand on the dealer's screen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from controller.journal.audit import moment
from controller.reports.hands import hands_at, now
from controller.reports.recall import frames
from controller.reports.timeline import timeline
from controller.reports.times import clock, spans_at
from controller.rules.words import Refusal, say, say_n
from controller.runtime.keys import Task
from controller.runtime.recorder import Recorder
from controller.runtime.tools.tool import Tool
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.dealer_view import Ask, DealerView
from controller.table.view import Step

_NUMBER = Ask("hand", "number", say("Hand number"))
_TIME = Ask("time", "time", say("Time of day"))

REVEAL_SECONDS = 60  # for which hidden cards stay up after the last press
LINES = 4  # of the timeline, on one screen


class Recall(Tool):
    allows_freeze = True

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._open(recorder.table.finished)

    def _open(self, number: int, reveal: bool = False) -> None:
        with self._recorder.journal.reading() as reader:
            record = reader.hand(number) if 0 < number <= self._recorder.table.finished else None
            if record is None:
                raise Refusal(say("That hand is not on record"), about="hand")
            lines = timeline(reader, record)
            self._moves = frames(record, reader.hidden_cards(number) if reveal else None)
        self._record, self._lines = record, lines
        self.times_out_in = REVEAL_SECONDS if reveal else None
        self._show_moves(0)

    def _show_moves(self, frame: int) -> None:
        """Show the hand's moves. The first and last frames add its time and any incidents."""
        began = str(moment(self._record.began))
        about = [say("Hand {hand}, {when}", hand=self._record.number, when=began)]
        if troubles := sum(line.trouble for line in self._lines):
            about.append(
                say_n("{n} incident: see the timeline", "{n} incidents: see the timeline", troubles)
            )
        self._frames, self._in_timeline = list(self._moves), False
        for end in {0, len(self._moves) - 1}:
            step = self._moves[end].step
            step = step._replace(details=(*step.details, *about))
            self._frames[end] = replace(self._moves[end], step=step)
        self._at = frame % len(self._frames)

    def _show_timeline(self) -> None:
        texts = [say("{at} {what}", at=clock(line.at), what=line.words) for line in self._lines]
        title = say("Hand {hand}, as it happened", hand=self._record.number)
        result = replace(self._moves[-1], pots=(), bad_beats=(), rake=0, drop=0)
        self._frames = [
            replace(result, step=Step("errand", title, tuple(texts[first : first + LINES])))
            for first in range(0, len(texts), LINES)
        ]
        self._in_timeline, self._at = True, 0

    def view(self, table: DealerView) -> DealerView:
        return DealerView.of(
            self._frames[self._at],
            language=table.language,
            progress=(self._at, len(self._frames) - 1),
            banner=say("Hidden cards are showing") if self.times_out_in else None,
        )

    def tasks(self) -> Iterator[Task]:
        """The first five take the places of the table's buttons, such as Undo and Fold."""
        number, at, last = self._record.number, self._at, len(self._frames) - 1
        yield Task("leave", "undo", say("Close"), self.close)
        if number > 1:
            yield Task("earlier", "fold", say("Earlier hand"), partial(self._open, number - 1))
        if number < self._recorder.table.finished:
            yield Task("later", "bet", say("Later hand"), partial(self._open, number + 1))
        if at:
            yield Task("back", "call", say("Step back"), partial(self._turn_to, at - 1))
        if at < last:
            yield Task("forward", "next", say("Step on"), partial(self._turn_to, at + 1))
        yield Task("result", "choice", say("The result"), partial(self._show_moves, -1))
        if not self._in_timeline:
            yield Task("timeline", "choice", say("Timeline"), self._show_timeline)
        elif pages := self._pages_with_trouble():
            page = next((page for page in pages if page > at), pages[0])
            yield Task("incident", "choice", say("Next incident"), partial(self._turn_to, page))
        yield Task("go_to", "choice", say("Go to hand…"), self._go_to, (_NUMBER,))
        yield Task("go_to_time", "choice", say("Go to time…"), self._go_to_time, (_TIME,))
        if self.times_out_in:
            yield Task("hide", "choice", say("Hide them"), self.time_out)
        else:
            yield Task("hidden", "choice", say("Hidden cards"), self._open_hidden, needs="floor")

    def time_out(self) -> None:
        """Hide the hidden cards again, and leave the recall open."""
        self._moves, self.times_out_in = frames(self._record), None
        self._show_moves(-1)

    def _pages_with_trouble(self) -> list[int]:
        return [n // LINES for n, line in enumerate(self._lines) if line.trouble]

    def _turn_to(self, frame: int) -> None:
        self._at = frame

    def _go_to(self, hand: int) -> None:
        self._open(hand)

    def _go_to_time(self, time: str) -> None:
        """Open the hand that was being played when it was last this time of day."""
        journal = self._recorder.journal
        with journal.reading() as reader:
            latest = now(reader, journal.now())
            spans = [span for span in spans_at(time, latest) if span.since <= latest]
            numbers = hands_at(reader, spans[-1])
        if not numbers:
            raise Refusal(say("No hand was played at {time}", time=time), about="time")
        self._open(numbers[-1])

    def _open_hidden(self, stamp: Stamp) -> None:
        opened = facts.HiddenOpened(self._record.number, stamp.by or "", stamp.reason)
        # Once hidden cards are seen, the payout must not be undone. A later hand already bars it.
        limit = [] if self._recorder.table.deal else [facts.UndoLimited()]
        self._recorder.record_first(opened, *limit)
        self._open(self._record.number, reveal=True)
        self._show_moves(-1)
