"""Keeps the table up with its staff list, and lets the staff change that list on the screen."""

from collections.abc import Callable, Iterator
from functools import partial

from controller.rules.words import Refusal, Words, say
from controller.runtime.keys import Task
from controller.runtime.recorder import DISK_TROUBLE, Recorder
from controller.settings.staff import Staff
from controller.table import facts
from controller.table.commands.base import Stamp
from controller.table.commands.shift import Record, SignOut
from controller.table.dealer_view import Ask, Option
from controller.table.state import Table
from controller.table.view import Step
from firmware_bridge.errors import BadInput

_NAME = Ask("name", "text", say("The dealer's name"))
_NEW_PIN = Ask("new_pin", "pin", say("New PIN")), Ask("again", "pin", say("The new PIN again"))


class Staffing:
    def __init__(self, recorder: Recorder, staff: Staff) -> None:
        self._recorder, self._staff = recorder, staff
        self.people = staff.people
        self._done: tuple[Table, Words] | None = None  # a notice, until the table next changes

    def follow(self) -> None:
        """Journal changes that were made at a terminal, and sign out a dealer who was removed."""
        recorder, self.people = self._recorder, self._staff.people
        if not recorder.halted:
            self._staff.record_changes(self._note)
        dealer = recorder.table.shift.dealer
        if dealer and not recorder.halted and all(name != dealer for name, _ in self.people):
            recorder.record(SignOut())

    def _note(self, changes: list[str]) -> None:
        self._recorder.record(Record(tuple(facts.Noted("staff", None, text) for text in changes)))

    def step(self, step: Step) -> Step:
        if self._done and self._done[0] is self._recorder.table:
            return step._replace(details=(*step.details, self._done[1]))
        return step

    def tasks(self) -> Iterator[Task]:
        # Hashing a new PIN holds the table up for a moment, so these wait until no hand is in play.
        table = self._recorder.table
        if table.deal or table.shift.frozen or table.query:
            return
        yield Task("change_pin", "table", say("Change my PIN"), self._set_pin, _NEW_PIN, "dealer")
        asks = _NAME, *_NEW_PIN
        yield Task("add_dealer", "floor", say("Add a dealer"), self._add, asks, "floor")
        names = [name for name, role in self.people if role == "dealer"]
        if options := tuple(Option(name, say("{name}", name=name)) for name in names):
            who = Ask("name", "choice", say("Which dealer?"), options, always=True)
            label = say("Remove a dealer")
            yield Task("remove_dealer", "floor", label, self._remove, (who,), "floor")

    def _add(self, name: str, new_pin: str, again: str, stamp: Stamp) -> None:
        add = partial(self._staff.add, name, "dealer", _agreed(new_pin, again))
        self._change(add, stamp, say("{name} is now on the staff", name=name))

    def _remove(self, name: str, stamp: Stamp) -> None:
        remove = partial(self._staff.remove, name)
        self._change(remove, stamp, say("{name} is no longer on the staff", name=name))

    def _set_pin(self, new_pin: str, again: str, stamp: Stamp) -> None:
        assert stamp.by
        set_pin = partial(self._staff.set_pin, stamp.by, _agreed(new_pin, again))
        self._change(set_pin, stamp, say("{name} has a new PIN", name=stamp.by))

    def _change(self, change: Callable[..., object], stamp: Stamp, done: Words) -> None:
        def record(text: str) -> None:
            detail = f"{text}: {stamp.reason}" if stamp.reason else text
            self._recorder.record_first(facts.Noted("staff", stamp.by, detail))

        try:
            change(record=record)
        except BadInput:  # the staff file has been damaged since the PIN was checked
            raise Refusal(DISK_TROUBLE) from None
        self.follow()
        self._done = self._recorder.table, done


def _agreed(new_pin: str, again: str) -> str:
    if new_pin != again:
        raise Refusal(say("The two new PINs differ"), about="new_pin")
    return new_pin
