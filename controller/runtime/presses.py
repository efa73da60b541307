"""Checks on a press: it answers the prompt that is showing, has its PIN, and is no double tap."""

from collections.abc import Mapping
from concurrent.futures import Future
from math import inf
from typing import NamedTuple

from controller.display.live_table import Press
from controller.rules.words import Refusal, Words, say
from controller.runtime.keys import Showing, Task
from controller.settings.staff import Staff
from controller.table.answers import read_answers, read_text
from controller.table.commands.base import Key
from controller.table.commands.shift import BeginHand
from controller.table.commands.showdown import Pay

DOUBLE_TAP = 0.15  # seconds between any two presses
SAME_KEY = 0.35  # an ordinary double tap takes up to 0.25, and would act for two players
PUSHING_POTS = 1.0  # Pay and Deal share a key, and nobody shuffles so fast
BEFORE_MUCK = 0.7  # Fold and Muck share a key too, and no player is asked and mucks so fast
AFTER_THE_MUCK = 1.0  # a dealer who mucks a hand and keys its fold too would fold the next one
STALL = 0.25  # a loop turn longer than this leaves the screen stale, so presses are refused

# No message says to press again: the refused press may have doubled one that worked.
STALLED = say("The table was busy: look before you press")
DOUBLED = say("Two presses came together: only the first counts")
MOVED_ON = say("The screen has moved on: look before you press")


class Request(NamedTuple):
    press: Press
    at: float
    by: str | None  # whose PIN it came with
    answer: "Future[Words | None]"


def find_key(showing: Showing, press: Press) -> Key | Task:
    view = showing.view
    if press.prompt != view.prompt:
        raise Refusal(MOVED_ON)
    if press.key not in showing.keys:
        raise Refusal(say("Not now. {step}", step=view.step.words))
    return showing.keys[press.key]


def as_a_ruling(key: Key) -> Key:
    """A dealer's key, pressed by the floor to do what only the floor may."""
    return key._replace(needs="floor", incident=key.incident or "floor", query=None)


def check_pin(staff: Staff, key: Key | Task, press: Press) -> str | None:
    """The name of the person whose PIN came with the press, if it was needed or is the floor's.

    Call this off the table's thread, because the PIN's hash is slow.
    """
    floors = (name.casefold() for name, role in staff.people if role == "floor")
    needs = key.needs or ("floor" if press.pin and press.who.casefold() in floors else None)
    if needs and not key.refusal:
        try:
            return staff.verify(press.who, press.pin, needs).name
        except Refusal as refusal:
            refusal.words = refusal.words._replace(about="pin")
            raise
    return None


def read_press(key: Key | Task, press: Press, chip: int) -> tuple[Mapping[str, int | str], str]:
    """A press's answers, and the floor's reason for it."""
    answers = read_answers(
        key.asks, press.answers, chip if isinstance(key, Task) or key.in_chips else 1
    )
    if key.needs != "floor":
        return answers, ""
    reason = read_text(press.reason, about="reason")
    if not reason:
        raise Refusal(say("The floor must give a reason"), about="reason")
    return answers, reason


class Pace:
    """Refuses a press that came too soon after another, or while the screen was standing still."""

    def __init__(self) -> None:
        self._busy_since: float | None = None
        self._last_key = ""
        self._pressed_at = self._paid_at = self._folded_at = self._stalled_until = -inf
        self._mucked_at = -inf

    @property
    def busy(self) -> bool:
        return self._busy_since is not None

    def begin_work(self, now: float) -> None:
        self._busy_since = now

    def end_work(self, now: float) -> None:
        began, self._busy_since = self._busy_since, None
        if began is not None and now - began > STALL:
            self._stalled_until = now

    def stalled(self, now: float) -> bool:
        """Whether the loop's current turn has taken too long. Safe from any thread."""
        began = self._busy_since
        return began is not None and now - began > STALL

    def check(self, at: float) -> None:
        if at < self._stalled_until:
            raise Refusal(STALLED)
        if at - self._pressed_at < DOUBLE_TAP:
            raise Refusal(DOUBLED)

    def check_key(self, key: Key, at: float) -> None:
        if key.command is BeginHand and at - self._paid_at < PUSHING_POTS:
            raise Refusal(say("Push the pots and shuffle first"))
        if key.mucks and at - self._folded_at < BEFORE_MUCK:
            raise Refusal(DOUBLED)
        if key.where == "fold" and at - self._mucked_at < AFTER_THE_MUCK:
            raise Refusal(say("The muck has just folded a hand: look before you press"))
        again = key.name == self._last_key and key.where in ("fold", "call", "bet", "next")
        if again and at - self._pressed_at < SAME_KEY:
            raise Refusal(DOUBLED)

    def folded_by_the_muck(self, at: float) -> None:
        self._mucked_at = at

    def accepted(self, key: Key | Task, at: float) -> None:
        self._pressed_at, self._last_key = at, key.name
        if key.where == "fold":
            self._folded_at = at
        if isinstance(key, Key) and key.command is Pay:
            self._paid_at = at
