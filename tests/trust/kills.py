"""Kill a controller at seeded moments of play: `python -m tests.trust.kills --kills 1000`.

The controller (its loop, table, journal and staff) is a process of its own. The felt, the dealer,
the simulated devices and their drivers stay in this one, and so outlive it. It dies by SIGKILL:
in the middle of a write, at a sync, or just after it has sent something out. Half of
the kills fall in a cash game and half in tournaments, where some are aimed at the end of a level
and at a chip race: between the write and the screen.
"""

import argparse
import json
import os
import signal
import sys
import traceback
from collections import Counter
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from multiprocessing import Pipe
from random import Random
from types import SimpleNamespace

from controller.journal.audit import snapshot, verify
from controller.journal.errors import Damaged
from controller.journal.store import Journal
from controller.rules.house import Stakes
from controller.runtime.decks import TaggedDecks
from controller.runtime.loop import Controller, Inbox
from controller.runtime.recorder import Recorder
from controller.settings.staff import Staff
from controller.table import facts
from controller.table.commands.devices import Start
from controller.table.commands.keying import KEY_THE_CARD
from controller.table.terms import Level, Spread, Terms
from firmware_bridge.signals import Draw
from hw_sim.rig import VERSION, Refused, Rig, offer
from hw_sim.shift.rooms import drawn_terms
from hw_sim.shift.schedule_judge import GIVEN_BACK
from hw_sim.shift.soak import Soak
from tests.trust.disk import on_test_disk

# A press is known in the journal by its label, which Undo would show. These keys have no such fact.
NEVER_UNDONE = {
    "sign_in": facts.DealerChanged,
    "sign_out": facts.DealerChanged,
    "count": facts.CardsCounted,
    "close": facts.ShiftClosed,
    "choose_game": facts.TableCleared,
}
TABLING = facts.Tabled | facts.HoleCardMissed
# The smallest chip rises at every level, and a level lasts for a hand or two.
LEVELS = tuple(
    Level(Stakes(chip, chip, 2 * chip, 4 * chip, chip), minutes=1)
    for chip in (1_00, 5_00, 25_00, 100_00, 500_00)
)
EVENT = Spread(
    Terms(LEVELS[0].stakes, verify_decks=False, name="Event", level=1),
    levels=LEVELS,
    starting_chips=1000_00,
)


class Lost(Exception):
    """The journal broke a promise."""


def serve(pipe, data, menu, now, sync, last_message):
    """The controller's process. Its clock and its hardware are at the other end of the pipe."""
    sent, aimed = Counter(), False

    def send(*message):
        if aimed:
            os.kill(os.getpid(), signal.SIGKILL)
        pipe.send(message)
        sent["messages"] += 1
        if sent["messages"] == last_message:
            os.kill(os.getpid(), signal.SIGKILL)

    clock = SimpleNamespace(now=lambda: now)
    hardware = SimpleNamespace(
        panel=SimpleNamespace(sound=lambda _: None),
        show=lambda _: None,
        reload=lambda: send("reload"),
    )
    decks, inbox = TaggedDecks(data / "decks"), Inbox()
    recorder = Recorder(
        Journal(data, sync=sync), Start(VERSION, menu[0].terms, decks.names, menu=menu)
    )
    staff = Staff(data, clock=clock.now, sync=sync)
    prompt = int(now * 1000)
    controller = Controller(recorder, staff, decks, hardware, inbox, clock, first_prompt=prompt)
    controller.watch(lambda view: send("view", view), lambda _: None)
    send("view", controller.view)
    answer = None
    while True:
        send("done", answer and answer.result(), controller.next_due)
        now, signals, press, aimed = pipe.recv()
        for each in signals:
            inbox.put(each)
        answer = press and controller.submit(press)
        controller.turn()


class Mortal(Rig):
    """A rig that stands in for its own controller, and starts a new one whenever that dies."""

    def __init__(self, disk, seed, kills, power, sync):
        self.disk, self.chance, self.kills, self.power = disk, Random(seed), kills, power
        self.deaths, self.unanswered = Counter(), Counter()
        self.acknowledged = []  # every press that was answered, and every draw that was shown
        self.journalled, self.read_to = [], 0
        self.dealer = self.pid = self.shown = None
        self.aims = set()  # moments that each get a kill before any more fall by chance
        terms = replace(drawn_terms(self.chance), verify_decks=False, name="Cash")
        menu = Spread(terms), EVENT
        Rig(
            terms=terms, menu=menu, data=disk.data
        ).close()  # a table is set up before it is played on
        if power:
            disk.settle()
        super().__init__(terms=terms, menu=menu, data=disk.data, seed=seed, sync=sync)

    @property
    def view(self):
        return self.shown

    def watch(self, shown, refused=None):
        self._watchers.append(shown)

    def push(self, button, bouncing=False):
        self.key(self.view.keys[button].key)

    def submit(self, press):
        answer = Future()
        answer.set_result(self.turn(press))
        # A recovery may have come between, with presses of its own.
        self._pressed_at, self._last_key = self.clock.now(), press.key
        return answer

    def _boot(self, first=False):
        self.controller, self.on = self, True
        self.identify = TaggedDecks(self.data / "decks").identify
        self._start()
        self._power.callback(self._reap)
        self._compare([], 0)

    def _start(self):
        while True:
            doomed = self.dealer and self.deaths.total() < self.kills and not self.aims
            self.cause = self.chance.choice(["writing", "sending"]) if doomed else None
            moment = self.chance.randint(1, 120)
            self.pipe, far = Pipe()
            if not (pid := os.fork()):
                try:
                    self.pipe.close()
                    self.disk.plug_in()
                    if self.cause == "writing":
                        os.environ["DISK_KILL_AT"] = str(moment)
                    last = moment if self.cause == "sending" else None
                    serve(far, self.data, self.menu, self.clock.now(), self._sync, last)
                except Exception:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            self.pid = pid
            far.close()
            try:
                return self._listen()
            except (EOFError, ConnectionError):
                self._died("starting")

    def _reap(self):
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)  # a zombie keeps the status that it died with
            status, self.pid = os.waitpid(self.pid, 0)[1], None
            self.pipe.close()
            assert os.waitstatus_to_exitcode(status) == -signal.SIGKILL

    def _died(self, cause):
        self._reap()
        self.deaths[cause] += 1
        self.aims.discard(cause)
        if self.power and self.chance.random() < 0.8:
            self.disk.lose_power(self.chance)

    def _listen(self):
        while True:
            match self.pipe.recv():
                case ("reload",):
                    self.sim.hardware.reload()
                case "view", view:
                    self.shown, self.shown_at = view, self.clock.now()
                    for shown in self._watchers:
                        shown(view)
                case "done", refusal, next_due:
                    self.next_due = next_due
                    return refusal

    def turn(self, press=None):
        signals = [self._inbox.get() for _ in range(self._inbox.qsize())]
        sent = [self.identify(each).face for each in signals if isinstance(each, Draw)]
        before = self.view
        sent += [trace_of_press(before, press.key)] if press else []
        moment = self._moment(press)
        if aim := moment and self._aims_at(moment):
            self.cause = moment
        try:
            self.pipe.send((self.clock.now(), signals, press, bool(aim)))
            refusal = self._listen()
        except (EOFError, ConnectionError):
            return self._recover(press, sent, shown=self.view is not before)
        self.acknowledged += sent[:-1] if refusal else sent
        return refusal

    def _aims_at(self, moment):
        if self.aims:
            return moment in self.aims
        return self.deaths.total() < self.kills and self.chance.random() < 0.6

    def _moment(self, press):
        """The name of this moment, if it is one of those that kills are aimed at."""
        if not (level := self.view.level):
            return None
        if press and self.view.step.kind == "race":
            return "chip race"
        now = self.clock.now()
        ends_now = level.running and self.shown_at + level.seconds - 1 <= now >= self.next_due
        return "level's end" if ends_now and level.number < len(LEVELS) and not press else None

    def _recover(self, press, sent, shown):
        """As a dealer would: wait, count the cards, and press again if the press did not take."""
        last = self.view
        self._died(self.cause)
        schedule_judge = self.dealer.schedule_judge
        if clock := schedule_judge.schedule.clock:
            clock.run(False)
        self.sim.stop()
        self.sim.run(30)
        self.sim.restart()
        self._start()
        taken = self._compare(sent, at_least=int(shown and bool(sent)))
        if (shown or not taken) and chips(self.view) != chips(last):
            raise Lost("the chips on the screen are not as they were")
        if clock and last.level and last.level.running and self.view.level.running:
            if self.view.level.number < last.level.number:
                raise Lost("a level that had been shown was taken back")
            schedule_judge.clock_stopped(self.view, GIVEN_BACK, running=True)
        if self.view.step.kind == "count":
            with suppress(Refused):  # as it is if a further death has had the count made already
                self.dealer._count()
            assert self.view.step.kind != "count"
        self.wait(0.2)
        if press and press.key != "count" and taken < len(sent):
            return self.turn(replace(press, prompt=self.view.prompt))
        return None

    def _compare(self, unanswered, at_least):
        """The journal has all that was acknowledged, once, and then some of what was not."""
        with snapshot(self.data) as reader:
            for row in reader.rows(self.read_to + 1):
                self.read_to = row.seq
                self.journalled += traces(reader.facts(row))
        taken = len(self.journalled) - len(self.acknowledged)
        if taken < at_least or self.journalled != self.acknowledged + unanswered[:taken]:
            raise Lost("the journal is not what was acknowledged")
        self.acknowledged += unanswered[:taken]
        self.unanswered.update(kept=taken, dropped=len(unanswered) - taken)
        return taken

    def audit(self):
        self.journalled, self.read_to = [], 0
        self._compare([], 0)
        if fault := verify(self.data).fault:
            raise Lost(fault)


def trace_of_press(view, key):
    found = offer(view, key)
    return NEVER_UNDONE.get(key) or (found and found.label.template)


def traces(entry):
    """The press or the draw that led to an entry, if one did."""
    never_undone = [type(fact) for fact in entry if type(fact) in NEVER_UNDONE.values()]
    labels = [fact.what for fact in entry if isinstance(fact, facts.UndoPoint)]
    reads = [fact.read for fact in entry if isinstance(fact, facts.CardDrawn)]
    # A card that is keyed after Show has no undo point of its own.
    tabling = [KEY_THE_CARD.template for fact in entry if isinstance(fact, TABLING)]
    return never_undone or labels or reads or tabling[:1]


def chips(view):
    return [(seat.stack, seat.bet) for seat in view.seats]


def play(soak, until):
    """Until so many kills have been made."""
    while soak.rig.deaths.total() < until:
        soak.play_hand()
        if sys.stderr.isatty():
            print(soak.rig.deaths.total(), "kills", end="\r", file=sys.stderr)


def main(disk):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--power", action="store_true", help="also lose what was not synced")
    parser.add_argument("--no-sync", action="store_true", help="with --power, this must fail")
    flags = parser.parse_args()
    with Mortal(disk, flags.seed, flags.kills, flags.power, not flags.no_sync) as rig:
        soak = Soak(rig, flags.seed, "none")
        rig.dealer = soak.dealer
        soak.judge.clean_hand = lambda _: None  # a restart costs presses
        soak.judge.lamps = soak._check_lamps = lambda *_: None  # the other process drives none
        floor = soak.floor
        try:
            rig.power_on()
            floor.between_hands = floor.seating.come_and_go
            play(soak, until=flags.kills // 2)
            floor.break_the_game()
            floor.between_hands, floor._any_game = lambda: None, lambda: EVENT
            rig.aims = {"level's end", "chip race"}
            floor.choose(EVENT)
            play(soak, until=flags.kills)
            soak.close_shift()
            rig.audit()
        except (Lost, Damaged) as lost:
            soak.judge.violation(f"lost: {lost}")
    result = {
        "kills": rig.deaths,
        "acknowledged": len(rig.acknowledged),
        "unanswered": rig.unanswered,
        "settled": soak.judge.settled,
        "violations": soak.judge.violations,
    }
    print(json.dumps(result))
    return bool(soak.judge.violations)


if __name__ == "__main__":
    on_test_disk(main)
