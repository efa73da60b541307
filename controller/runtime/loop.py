"""The one loop that owns the table.

Devices and pages put things in its inbox, so a stalled disk holds up the screen and loses no draw.
"""

import gc
import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

from controller.display.live_table import Press
from controller.journal.store import Damaged, DiskTrouble, Note
from controller.rules.words import Refusal, Words, say
from controller.runtime import lights, overlays
from controller.runtime.decks import Decks, PlainDecks
from controller.runtime.errands import Errand, begin_errand
from controller.runtime.recorder import Recorder
from controller.runtime.timers import Timers
from controller.settings.staff import Staff, WrongPin
from controller.table.answers import read_answers, read_text
from controller.table.events import DeviceChanged, Elapsed, Pressed, Strayed
from controller.table.public import public_view
from controller.table.view import Offer, View
from firmware_bridge.clock import Clock
from firmware_bridge.hardware import Hardware
from firmware_bridge.signals import Draw, Health, Push, Signal, Stray

log = logging.getLogger("doorcard")

DOUBLE_TAP = 0.15  # seconds
PUSHING_POTS = 1.0  # Pay and Deal share a key, and nobody shuffles so fast
STALL = 0.25  # a press made while one turn of the loop takes longer was made blind
TICK = 0.25

_STALE = say("The screen has moved on: look, and press again")
_STALLED = say("The table was busy: look, and press again")
_SHOE_LOADED = ("start", "reshuffled", "verify_again", "verified", "by_hand", "pay", "enrol")


class Request(NamedTuple):
    press: Press
    at: float
    by: str | None  # whose PIN it came with
    answer: "Future[Words | None]"


Inbox = SimpleQueue[Signal | Request | Note]


class Controller:
    """A LiveTable. `turn` and `run` belong to one thread; the rest may be called from any."""

    def __init__(
        self,
        recorder: Recorder,
        staff: Staff,
        decks: Decks,
        hardware: Hardware,
        inbox: Inbox,
        clock: Clock,
        *,
        first_prompt: int,
        simulated: bool = False,
    ) -> None:
        """`first_prompt` is beyond any of an earlier run, so that an old page's press is stale."""
        self._recorder, self._staff, self._decks = recorder, staff, decks
        self._hardware, self._inbox, self._clock = hardware, inbox, clock
        self._simulated = simulated
        self._timers = Timers()
        self._errand: Errand | None = None
        self._backlog: deque[Signal | Note] = deque()  # what came while the journal was halted
        self._watchers: list[tuple[Callable[[View], None], Callable[[Words], None]]] = []
        self._busy_since: float | None = None
        self._ended: Future[Words | None] = Future()
        self._pressed_at = self._paid_at = self._stalled_until = self._loaded_at = float("-inf")
        self._prompt, self._prompt_at = first_prompt, clock.now()
        recorder.start()
        # A fault of the other kind of shoe would never be cleared by its device.
        inbox.put(Health("reader" if isinstance(decks, PlainDecks) else "camera", None))
        self.view = self._compose()
        hardware.panel.show(lights.lamps(self.view))

    def watch(self, shown: Callable[[View], None], refused: Callable[[Words], None]) -> None:
        self._watchers.append((shown, refused))

    def picture(self) -> bytes | None:
        errand = self._errand
        return errand.picture() if errand else None

    def press(self, press: Press) -> Words | None:
        answer = self.submit(press)
        wait([answer, self._ended], return_when=FIRST_COMPLETED)
        return answer.result() if answer.done() else _STALLED

    def submit(self, press: Press) -> "Future[Words | None]":
        """A PIN is checked here, so that its slow hash never holds up the table."""
        now, busy = self._clock.now(), self._busy_since
        answer: Future[Words | None] = Future()
        try:
            if busy is not None and now - busy > STALL:
                raise Refusal(_STALLED)
            needs, by = self._offer(press).needs, None
            if needs:
                by = self._staff.verify(press.who, press.pin, needs).name
            self._inbox.put(Request(press, now, by, answer))
        except Refusal as refusal:
            if isinstance(refusal, WrongPin):
                self._inbox.put(Note("wrong_pin", press.who))
            self._hardware.panel.sound("refused")
            answer.set_result(refusal.words)
        return answer

    def run(self, stop: threading.Event, alive: Callable[[], None] = lambda: None) -> None:
        # A full collection stops the beam's thread too, and could outlast a pull. Keep it short.
        gc.collect()
        gc.freeze()
        try:
            while not stop.is_set():
                self.turn(max(0, min(TICK, self.next_due - self._clock.now())))
                alive()
            self.turn()
            self._recorder.note(Note("stopped"))
        finally:
            self._ended.set_result(None)

    @property
    def next_due(self) -> float:
        return self._timers.next_due()

    @property
    def idle(self) -> bool:
        return self._inbox.empty() and self._busy_since is None

    def turn(self, patience: float = 0) -> None:
        """Handle all that is in the inbox, and then whatever has fallen due."""
        with suppress(Empty):
            while True:
                self._attend(self._inbox.get(patience > 0, patience or None))
                patience = 0
        self._attend(None)

    def _attend(self, item: Signal | Request | Note | None) -> None:
        began = self._busy_since = self._clock.now()
        match item:
            case Request():
                refusal = self._try(item.press, item.at, item.by)
                item.answer.set_result(refusal)
            case Push():
                self._push(item)
            case None:
                self._idle()
            case _:
                self._backlog.append(item)
        while self._backlog and not self._recorder.halted:
            self._signal(self._backlog.popleft())
            self._show()
        self._busy_since = None
        if (ended := self._clock.now()) - began > STALL:
            self._stalled_until = ended

    def _idle(self) -> None:
        recorder = self._recorder
        table = recorder.table
        recorder.retry()
        if not recorder.halted:
            self._staff.record_changes(
                lambda texts: recorder.note(*(Note("staff", None, text) for text in texts))
            )
        waiting = self.view.step.kind == "still"
        self._timers.still(self._hardware.still_since if waiting else None)
        quiet = self._inbox.empty() and not self._backlog and not recorder.halted
        if quiet and (timer := self._timers.take(self._clock.now())):
            recorder.record(Elapsed(timer))
        view = self.view
        changed = recorder.table is not table or recorder.halted != (view.step.kind == "halted")
        if changed or view.picture or view.countdown or view.staff != self._staff.people:
            self._show()

    def _signal(self, signal: Signal | Note) -> None:
        recorder = self._recorder
        faults = recorder.table.shift.faults
        match signal:
            case Note():
                recorder.note(signal)
            case Health("sensor", None) if faults.get("sensor") == "blind":
                pass  # only a draw proves that it sees again
            case Health(device, "mute" | "garbled") if faults.get(device) in ("mute", "garbled"):
                pass  # a failing reader goes back and forth between these, and it is one fault
            case Health(device, trouble) if faults.get(device) != trouble:
                log.info("%s: %s", device, trouble or "working again")
                recorder.record(DeviceChanged(device, trouble))
            case Draw() if faults.get("sensor") == "blind":
                recorder.record(DeviceChanged("sensor", None))
                self._backlog.appendleft(signal)
            case Draw() | Stray() if signal.at < self._loaded_at:
                pass  # the shoe was still open
            case Draw() if self._errand:
                self._errand.draw(signal)
            case Draw():
                recorder.record(self._decks.identify(signal))
            case Stray() if recorder.table.deal:
                recorder.record(Strayed())

    def _push(self, push: Push) -> None:
        offer = self.view.keys.get(push.button)
        if offer and (offer.asks or offer.needs) and not offer.refusal:
            refusal: Words | None = say("This one is entered on the screen")
            self._hardware.panel.sound("refused")
        else:
            prompt = self._prompt if push.at >= self._prompt_at else -1
            refusal = self._try(Press(prompt, offer.key if offer else ""), push.at, None)
        if refusal:
            for _, refused in self._watchers:
                refused(refusal)

    def _offer(self, press: Press) -> Offer:
        view = self.view
        if press.prompt != view.prompt:
            raise Refusal(_STALE)
        for offers in (view.keys.values(), view.choices, *view.menus.values()):
            for offer in offers:
                if offer.key == press.key:
                    if offer.refusal:
                        raise Refusal(offer.refusal)
                    return offer
        raise Refusal(say("Not now. {step}", step=view.step.words))

    def _try(self, press: Press, at: float, by: str | None) -> Words | None:
        try:
            if at < self._stalled_until:
                raise Refusal(_STALLED)
            if at - self._pressed_at < DOUBLE_TAP:
                raise Refusal(say("Two presses came together: only the first counts"))
            if press.key == "start" and at - self._paid_at < PUSHING_POTS:
                raise Refusal(say("Push the pots and shuffle first"))
            self._accept(self._read(press, by))
        except Refusal as refusal:
            log.debug("refused: %s", refusal.words.template)
            self._hardware.panel.sound("refused")
            return refusal.words
        self._pressed_at = at
        if press.key == "pay":
            self._paid_at = at
        if press.key in _SHOE_LOADED:
            self._loaded_at = at
            self._hardware.reload()
        self._show(answered=True)
        return self.view.step.words if self._recorder.halted else None

    def _read(self, press: Press, by: str | None) -> Pressed:
        offer, table = self._offer(press), self._recorder.table
        reason = read_text(press.reason) if offer.needs == "floor" else ""
        if offer.needs == "floor" and not reason:
            raise Refusal(say("The floor must give a reason"))
        chip = (table.deal or table.shift).terms.stakes.chip
        return Pressed(offer.key, read_answers(offer.asks, press.answers, chip), by, reason)

    def _accept(self, press: Pressed) -> None:
        recorder = self._recorder
        try:
            if recorder.damage:
                recorder.begin_anew(press.by, press.reason)
                self._backlog = deque(item for item in self._backlog if isinstance(item, Health))
            elif self._errand:
                self._errand.press(press)
                self._errand = None if self._errand.done else self._errand
            elif errand := begin_errand(press, recorder, self._decks):
                self._errand = errand
            else:
                recorder.record(press)
        except Damaged as damage:
            recorder.damage = damage
        except (DiskTrouble, OSError):
            raise Refusal(say("The disk is full or failing")) from None

    def _show(self, answered: bool = False) -> None:
        old, new = self.view, self._compose()
        step, was = new.step, old.step
        if answered or (step.kind, step.words, step.slot) != (was.kind, was.words, was.slot):
            self._prompt, self._prompt_at = self._prompt + 1, self._clock.now()
            new = new._replace(prompt=self._prompt)
        elif new == old:
            return
        self.view = new
        self._hardware.panel.show(lights.lamps(new))
        if sound := lights.sound(old, new):
            self._hardware.panel.sound(sound)
        log.debug("hand %d: %s", new.hand, step.kind)
        for shown, _ in self._watchers:
            shown(new)

    def _compose(self) -> View:
        recorder, now = self._recorder, self._clock.now()
        table = recorder.table
        view = public_view(table)
        if recorder.halted:
            view = overlays.halted(view, recorder.damage)
        elif self._errand:
            view = self._errand.view(view)
        elif not table.deal and not table.frozen:
            view = overlays.between_hands(view, recorder, self._decks)
        self._timers.follow(table, view.step.kind, now)
        return view._replace(
            prompt=self._prompt,
            staff=self._staff.people,
            countdown=self._timers.countdown(now),
            simulated=self._simulated,
        )
