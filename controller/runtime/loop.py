"""The one loop that owns the table.

Devices and pages put things in its inbox, so a stalled disk holds up the screen and loses no draw.
"""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import replace
from math import inf
from queue import Empty, SimpleQueue

from controller.display.live_table import Press
from controller.journal.errors import Damaged, DiskTrouble
from controller.rules.words import Refusal, Words, say
from controller.runtime.composer import compose
from controller.runtime.decks import Decks
from controller.runtime.keys import Showing, Task
from controller.runtime.presenter import Presenter
from controller.runtime.presses import (
    STALLED,
    Pace,
    Request,
    as_a_ruling,
    check_pin,
    find_key,
    read_press,
)
from controller.runtime.recorder import DISK_TROUBLE, Recorder
from controller.runtime.signals import Signals
from controller.runtime.staffing import Staffing
from controller.runtime.timers import Timers
from controller.runtime.tools.toolbox import Toolbox
from controller.runtime.upkeep import Upkeep
from controller.runtime.wall_clock import WallClock, day_of
from controller.settings.staff import Staff, WrongPin
from controller.table import decide, facts
from controller.table.authority import FLOOR
from controller.table.commands.base import Key, Stamp
from controller.table.commands.devices import Elapse
from controller.table.commands.shift import Record
from controller.table.dealer_view import DealerView
from controller.table.players import PlayersView, players_view
from controller.table.view import Clocks
from firmware_bridge.clock import Clock
from firmware_bridge.hardware import Hardware
from firmware_bridge.signals import Push, Signal

TICK = 0.25  # seconds

# After any of these facts, the dealer has filled the shoe or is about to.
_SHOE_LOADED = (facts.HandBegan, facts.Reshuffled, facts.HandEnded, facts.DecksVerified)

Inbox = SimpleQueue[Signal | Request | facts.Noted]


class Controller:
    """The running table. `turn` and `run` belong to one thread; any thread may call the rest."""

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
        wall: WallClock | None = None,
        installed: bool = False,
    ) -> None:
        """`first_prompt` must exceed any earlier run's, so that an old page's press is refused."""
        self._recorder, self._staff, self._hardware = recorder, staff, hardware
        self._inbox, self._clock, self._simulated = inbox, clock, simulated
        self._toolbox = Toolbox(recorder, decks)
        self._signals = Signals(recorder, decks, self._toolbox)
        self._pace, self._timers, self._staffing = Pace(), Timers(), Staffing(recorder, staff)
        self._ended: Future[Words | None] = Future()
        wall = wall or WallClock.simulated(recorder.journal.now)
        self._upkeep = Upkeep(recorder, wall, clock.now, installed=installed)
        recorder.start()
        self._for_players = recorder.table, self._clocks(), recorder.halted
        self._players_watchers: list[Callable[[], None]] = []
        self._presenter = Presenter(self._compose(), first_prompt, hardware, clock)

    # From any thread

    @property
    def view(self) -> DealerView:
        return self._presenter.showing.view

    def watch(self, shown: Callable[[DealerView], None], refused: Callable[[Words], None]) -> None:
        self._presenter.watchers.append((shown, refused))

    @property
    def players_view(self) -> PlayersView:
        """Made on the caller's thread, so that a second screen takes none of the table's time."""
        return players_view(*self._for_players)

    def watch_for_players(self, changed: Callable[[], None]) -> None:
        self._players_watchers.append(changed)

    def picture(self) -> bytes | None:
        tool = self._toolbox.tool
        return tool.picture() if tool else None

    def press(self, press: Press) -> Words | None:
        answer = self.submit(press)
        wait([answer, self._ended], return_when=FIRST_COMPLETED)
        return answer.result() if answer.done() else STALLED

    def submit(self, press: Press) -> "Future[Words | None]":
        now = self._clock.now()
        answer: Future[Words | None] = Future()
        try:
            if self.stalled:
                raise Refusal(STALLED)
            by = check_pin(self._staff, find_key(self._presenter.showing, press), press)
            self._inbox.put(Request(press, now, by, answer))
        except Refusal as refusal:
            if isinstance(refusal, WrongPin):
                self._inbox.put(facts.Noted("wrong_pin", press.who))
            self._presenter.refuse(refusal.words)
            answer.set_result(refusal.words)
        return answer

    @property
    def next_due(self) -> float:
        return inf if self._recorder.halted else self._timers.next_due()

    @property
    def to_next_second(self) -> float:
        """How long until the time of day, or a countdown, shows another second."""
        time = self._recorder.journal.now()
        return min(1 - time % 1, self._timers.to_next_second(self._clock.now()))

    @property
    def stalled(self) -> bool:
        return self._pace.stalled(self._clock.now())

    @property
    def idle(self) -> bool:
        return self._inbox.empty() and not self._pace.busy

    # On the table's thread

    def run(self, stop: threading.Event, alive: Callable[[], None] = lambda: None) -> None:
        # A full garbage collection stops the beam's thread too, and could miss a draw. Freezing the
        # objects made so far keeps collections short.
        gc.collect()
        gc.freeze()
        try:
            while not stop.is_set():
                # Each clock is redrawn as it changes. If it waited for whichever turn came next,
                # that moment would give away a sighting that the screens keep secret.
                self.turn(max(0, min(TICK, self.next_due - self._clock.now(), self.to_next_second)))
                alive()
            self.turn()
            if not self._recorder.halted:
                self._recorder.record(Record((facts.Noted("stopped"),)))
        finally:
            self._ended.set_result(None)

    def turn(self, patience: float = 0) -> None:
        """Handle all that is in the inbox, and then whatever has fallen due."""
        with suppress(Empty):
            while True:
                self._attend(self._inbox.get(patience > 0, patience or None))
                patience = 0
        self._attend(None)

    def _attend(self, item: Signal | Request | facts.Noted | None) -> None:
        self._pace.begin_work(self._clock.now())
        match item:
            case Request():
                item.answer.set_result(self._try(item.press, item.at, item.by))
            case Push():
                self._push(item)
            case None:
                self._tick()
            case _:
                self._signals.waiting.append(item)
        while self._signals.waiting and not self._recorder.halted:
            self._signals.take()
            self._show()
        self._tell_the_players()
        self._pace.end_work(self._clock.now())

    def _tell_the_players(self) -> None:
        table, *rest = now = self._recorder.table, self._clocks(), self._recorder.halted
        (was, *before), self._for_players = self._for_players, now
        for changed in self._players_watchers if table is not was or rest != before else ():
            changed()

    def _tick(self) -> None:
        recorder, view = self._recorder, self.view
        table = recorder.table
        recorder.retry()
        self._staffing.follow()
        news = self._upkeep.follow()
        quiet = self._inbox.empty() and not self._signals.waiting and not recorder.halted
        timer = self._timers.take(self._clock.now()) if quiet else None
        if timer == "tool":
            self._toolbox.time_out()
        elif timer:
            recorder.record(Elapse(timer))
        halted_on_screen = view.step.kind == "halted"
        changed = recorder.table is not table or recorder.halted != halted_on_screen
        ticked = view.countdown or self._clocks() != self._clocks_shown
        new_staff = view.staff != self._staffing.people
        if timer or changed or news or ticked or view.picture or new_staff:
            self._show()

    def _push(self, push: Push) -> None:
        view = self.view
        offer = view.keys.get(push.button)
        if offer and (offer.asks or offer.needs) and not offer.refusal:
            self._presenter.refuse(say("This one is entered on the screen"), tell_pages=True)
            return
        prompt = view.prompt if push.at >= self._presenter.prompt_at else -1
        self._try(Press(prompt, offer.key if offer else ""), push.at, None, pushed=True)

    def _try(self, press: Press, at: float, by: str | None, pushed: bool = False) -> Words | None:
        try:
            self._pace.check(at)
            key = find_key(self._presenter.showing, press)
            try:
                self._carry_out(key, press, at, by if key.needs else None)
            except Refusal as refusal:
                if not (refusal.words.about == FLOOR and by and isinstance(key, Key)):
                    raise
                self._carry_out(as_a_ruling(key), press, at, by)
        except Refusal as refusal:
            self._show()
            self._presenter.refuse(refusal.words, tell_pages=pushed)
            return refusal.words
        self._pace.accepted(key, at)
        self._show(answered=True)
        return self.view.step.words if self._recorder.halted else None

    def _carry_out(self, key: Key | Task, press: Press, at: float, by: str | None) -> None:
        recorder = self._recorder
        if key.refusal:
            if isinstance(key, Key) and key.if_refused:
                recorder.record(key.if_refused)
            raise Refusal(key.refusal)
        table = recorder.table
        answers, reason = read_press(key, press, table.smallest_chip)
        time = recorder.journal.now()
        stamp = Stamp(int(time * 1000), by, reason, self._timers.level_left_ms(at), day_of(time))
        if isinstance(key, Key):
            self._pace.check_key(key, at)
            decided = recorder.record(decide.Press(key, answers, stamp))
            if any(isinstance(fact, _SHOE_LOADED) for fact in decided):
                self._reload(at)
            if any(isinstance(fact, facts.Undone) for fact in decided):
                self._signals.sightings.undone(at)
            self._toolbox.close()  # with a tool open, this key can only be Freeze or Resume
            return
        try:
            key.run(**answers, **({"stamp": stamp} if key.needs else {}))
        except Damaged as damage:
            recorder.damage = damage
        except (DiskTrouble, OSError):
            raise Refusal(DISK_TROUBLE) from None
        if not table.deal:
            self._reload(at)  # a tool may ask for cards that have just been through the shoe

    def _reload(self, at: float) -> None:
        self._signals.loaded_at = at
        self._hardware.reload()

    def _begin_anew(self, stamp: Stamp) -> None:
        self._recorder.begin_anew(stamp.by, stamp.reason)
        self._signals.drop_draws()

    def _show(self, answered: bool = False) -> None:
        if self._signals.sightings.tell():
            self._pace.folded_by_the_muck(self._clock.now())
            answered = True  # a press that is on its way was meant for the hand that has gone
        self._presenter.show(self._compose(answered), answered)

    def _compose(self, answered: bool = False) -> Showing:
        recorder, timers, now = self._recorder, self._timers, self._clock.now()
        timers.follow(recorder.table, now)
        tool = self._toolbox.tool
        timers.tool(tool.times_out_in if tool else None, now, answered)
        self._clocks_shown = clocks = self._clocks()
        view, keys = compose(
            recorder, clocks, self._toolbox, self._upkeep, self._staffing, self._begin_anew
        )
        countdown = timers.seconds_to("tool", now) or clocks.called
        staff, simulated = self._staffing.people, self._simulated
        return Showing(replace(view, staff=staff, countdown=countdown, simulated=simulated), keys)

    def _clocks(self) -> Clocks:
        timers, now, time = self._timers, self._clock.now(), self._recorder.journal.now()
        called, level = timers.seconds_to("clock", now), timers.level_left(now)
        if any(jackpot.kind == "high_hand" for jackpot in self._recorder.table.terms.on_offer):
            return Clocks(called, level, 1000 * int(time), day_of(time))
        return Clocks(called, level)  # no screen shows the time of day
