"""A whole controller on simulated devices: the real drivers, table, journal and loop."""

import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from controller.display.live_table import Press
from controller.journal.store import Journal
from controller.rules.house import Stakes
from controller.rules.words import English, Words
from controller.runtime.decks import Decks, PlainDecks, TaggedDecks
from controller.runtime.loop import Controller, Inbox
from controller.runtime.presses import AFTER_THE_MUCK, BEFORE_MUCK, PUSHING_POTS
from controller.runtime.recorder import Recorder
from controller.runtime.wall_clock import WallClock
from controller.settings.staff import Staff
from controller.table.commands.devices import Start
from controller.table.dealer_view import DealerView, Offer, Role
from controller.table.facts import Fact
from controller.table.players import PlayersView
from controller.table.terms import Spread, Terms
from firmware_bridge.defaults import DEFAULT_LAMPS, DEFAULT_READER
from firmware_bridge.lamps.kinds import LampSettings
from firmware_bridge.readers.kinds import ReaderSettings
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import MUCK, Button, Signal
from hw_sim.devices.pi import STALL
from hw_sim.devices.shoe import SimCard
from hw_sim.hardware import SimHardware
from hw_sim.seat_readers import SIGHTING
from hw_sim.trace.trace import Trace

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera

TERMS = Terms(Stakes(ante=100, bring_in=200, small_bet=400, big_bet=800, chip=100))
STAFF: dict[str, tuple[Role, str]] = {
    "Dealer 1": ("dealer", "1111"),
    "Dealer 2": ("dealer", "2222"),
    "Floor": ("floor", "9999"),
}
PACE = 0.2  # seconds between a brisk dealer's presses
VERSION = version("doorcard")


class Refused(Exception):
    """The table refused a press."""

    def __init__(self, key: str, words: Words) -> None:
        super().__init__(f"{key}: {English().spell(words)}")
        self.words = words


def pace_before(key: str, last_key: str = "") -> float:
    """The seconds to wait before a key, so that the table does not refuse it as a double tap."""
    if key == last_key and key not in ("key_card", "undo", "muck"):
        return 2 * PACE
    return PACE + {"start": PUSHING_POTS, "muck": BEFORE_MUCK}.get(key, 0)


def offers(view: DealerView) -> Iterator[Offer]:
    for group in (view.keys.values(), view.choices, *view.menus.values()):
        yield from group


def offer(view: DealerView, key: str) -> Offer | None:
    """The offer with this key, if it can be pressed now."""
    return next((each for each in offers(view) if each.key == key and not each.refusal), None)


class _StallingJournal(Journal):
    before_write: Callable[[], None]

    def append(self, *facts: Fact) -> None:
        self.before_write()
        super().append(*facts)


class Rig:
    """A controller on simulated devices, with methods that act as the dealer's hands.

    In simulated time it runs on the caller's thread, and only inside these methods. With `realtime`
    the devices are on pseudo-terminals, and the controller has its own threads. A Rig is also a
    LiveTable, and stays valid when its controller restarts.
    """

    installed = False  # an installed table asks for its backups

    def __init__(
        self,
        shoe: str | ReaderSettings = DEFAULT_READER,
        terms: Terms = TERMS,
        *,
        menu: tuple[Spread, ...] = (),
        name: str = "",
        lamps: str | LampSettings = DEFAULT_LAMPS,
        data: Path | None = None,
        layout: Layout = "pull",
        setting: Layout | None = None,
        seed: int = 0,
        realtime: bool = False,
        sync: bool = False,
        punctual: bool = False,
        trace: Trace | None = None,
        spots: Collection[int] = (),
    ) -> None:
        """Build the table, and switch it on.

        In simulated time, a `punctual` controller handles each signal as it comes. Otherwise it
        catches up at the end of each wait, which is quicker.
        """
        self.terms, self.menu, self.name, self.realtime = terms, menu, name, realtime
        self.spots = tuple(sorted(spots))  # where there are seat readers
        self._sync = sync
        self._cleanup, self._power = ExitStack(), ExitStack()
        self._watchers: list[tuple[Callable[[DealerView], None], Callable[[Words], None]]] = []
        self._players_watchers: list[Callable[[], None]] = []
        self._inbox = Inbox()
        self._pressed_at, self._last_key = float("-inf"), ""
        self._mucked_at = float("-inf")
        self.on = False
        self._turning = False
        with self._cleanup:
            self.data = data or Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
            self.sim = SimHardware(
                shoe,
                self._emit,
                lamps=lamps,
                layout=layout,
                setting=setting,
                seed=seed,
                realtime=realtime,
                trace=trace,
                spots=spots,
            )
            self._cleanup.callback(self.sim.close)
            self.shoe, self.clock = self.sim.shoe, self.sim.clock
            self._epoch = time.time() - self.clock.now()
            self.wall = self._wall_clock()
            self._boot(first=True)
            if punctual:
                self.sim.between_steps = self._keep_up
            self._cleanup = self._cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.power_off()
        self._cleanup.close()

    def _emit(self, signal: Signal) -> None:
        self._inbox.put(signal)

    def _date(self) -> float:
        return self._epoch + self.clock.now()

    def _wall_clock(self) -> WallClock:
        return WallClock.simulated(self._date)

    def set_clock(self, at: float) -> None:
        """Set the date, in seconds since 1970. The clock runs on even while the power is off."""
        self.wall.set(at)
        self._turn()

    def _boot(self, first: bool = False) -> None:
        with self._power:
            self.journal = _StallingJournal(self.data, sync=self._sync, now=self.wall.now)
            self.journal.before_write = self._stall
            self._power.enter_context(self.journal)
            self._staff = Staff(self.data, cost=2, clock=self.clock.now, sync=False)
            self._add_missing_staff()
            decks = self._decks(first)
            start = Start(VERSION, self.terms, decks.names, table=self.name, menu=self.menu)
            recorder = Recorder(self.journal, replace(start, spots=self.spots))
            self.controller = controller = Controller(
                recorder,
                self._staff,
                decks,
                self.sim.hardware,
                self._inbox,
                self.clock,
                first_prompt=int(self._date() * 1000),
                simulated=True,
                wall=self.wall,
                installed=self.installed,
            )
            for shown, refused in self._watchers:
                controller.watch(shown, refused)
                shown(controller.view)
            for changed in self._players_watchers:
                controller.watch_for_players(changed)
                changed()
            if self.realtime:
                stop = threading.Event()
                thread = threading.Thread(target=controller.run, args=(stop,), daemon=True)
                thread.start()
                self._power.callback(thread.join)
                self._power.callback(stop.set)
            self.on = True
            self._power = self._power.pop_all()
        self._turn()

    def _add_missing_staff(self) -> None:
        for name in sorted(STAFF.keys() - {person.name for person in self._staff.people}):
            self._staff.add(name, *STAFF[name])

    def restore_staff(self) -> None:
        """Give the simulated staff back their names and PINs, as a manager at a terminal would."""
        self._add_missing_staff()
        for name, (_, pin) in STAFF.items():
            self._staff.set_pin(name, pin)

    def _decks(self, first: bool) -> Decks:
        if self.sim.kind == "camera":
            camera = cast("Camera", self.sim.hardware.supervisor.reader)
            return PlainDecks(camera, self.data / "design.json")
        if first and not (self.data / "decks").exists():
            for deck in self.sim.decks.values():
                deck.save(self.data / "decks", sync=self._sync)
        return TaggedDecks(self.data / "decks")

    def inject(self, fault: str, seconds: float | None = None, **settings: object) -> None:
        self.sim.inject(fault, seconds, **settings)

    def mend(self, fault: str | None = None) -> None:
        self.sim.mend(fault)

    def _stall(self) -> None:
        injector, now = self.sim.injector, self.clock.now()
        if "disk-stall" in injector.pi.faults:
            end = injector.end_of("disk-stall") or now + STALL
            self.sim.run(max(end - now, 0))  # the devices keep running while the loop is stalled
            injector.end("disk-stall")

    def power_off(self) -> None:
        """Cut the power. Cards can still be pulled, but the controller does not see them."""
        self.on = False
        self._power.close()
        self.sim.stop()

    def power_on(self) -> None:
        self.power_off()
        self._inbox = Inbox()
        self.sim.restart()
        self._boot()

    # What the two screens need of a table

    @property
    def view(self) -> DealerView:
        return self.controller.view

    @property
    def stalled(self) -> bool:
        return self.controller.stalled

    def watch(
        self, shown: Callable[[DealerView], None], refused: Callable[[Words], None] = lambda _: None
    ) -> None:
        self._watchers.append((shown, refused))
        self.controller.watch(shown, refused)

    @property
    def players_view(self) -> PlayersView:
        return self.controller.players_view

    def watch_for_players(self, changed: Callable[[], None]) -> None:
        self._players_watchers.append(changed)
        self.controller.watch_for_players(changed)

    def picture(self) -> bytes | None:
        return self.controller.picture()

    def press(self, press: Press) -> Words | None:
        self._pressed_at, self._last_key = self.clock.now(), press.key
        if self.realtime:
            return self.controller.press(press)
        answer = self.controller.submit(press)
        self._turn()
        return answer.result(0)

    # A dealer's hands

    def key(self, key: str, /, who: str | None = None, **answers: int | str) -> None:
        """Press a key on the screen, at a person's pace. Amounts are cents. Raises Refused."""
        pause = pace_before(key, self._last_key)
        self.wait(self._pressed_at + pause - self.clock.now())
        if key in ("fold", "muck"):
            self.wait(self._mucked_at + 2 * SIGHTING + AFTER_THE_MUCK - self.clock.now())
        if refusal := self.press(press_for(self.view, key, answers, who)):
            raise Refused(key, refusal)

    def push(self, button: Button, bouncing: bool = False) -> None:
        """Push a button on the table."""
        key = self.view.keys[button].key if button in self.view.keys else ""
        pause = 2 * PACE if key == self._last_key else PACE
        self.wait(self._pressed_at + pause - self.clock.now())
        self.sim.push(button, bouncing)
        self._pressed_at, self._last_key = self.clock.now(), key
        self._turn()

    def wait(self, seconds: float) -> None:
        end = self.clock.now() + seconds
        while (left := end - self.clock.now()) > 1e-9:
            due = self.controller.next_due - self.clock.now() if self.on else left
            self.sim.run(min(left, max(due, 0.001)))
            self._turn()

    def settle(self) -> None:
        """Wait until the cards have stopped moving, and the screen has followed them."""
        self.sim.settle()
        self._turn()
        while self.realtime and self.on and not self.controller.idle:
            self.clock.sleep(0.002)

    def _turn(self) -> None:
        if self.on and not self.realtime and not self._turning:
            self._turning = True  # a stalled disk lets the devices run inside a turn
            try:
                self.controller.turn()
            finally:
                self._turning = False

    def _keep_up(self) -> None:
        if self.on and (not self._inbox.empty() or self.controller.next_due <= self.clock.now()):
            self._turn()

    def cards(self, deck: str | None = None) -> list[SimCard]:
        """The cards of the named deck, or else of the deck that the screen asks for."""
        name = deck or self.view.deck or ""
        return self.sim.cards({"A": "blue", "B": "red"}.get(name, name))

    def load(self, cards: Iterable[SimCard]) -> None:
        self.shoe.load(cards)
        self.settle()

    def place(self, card: SimCard, spot: int) -> None:
        """Lay a card on a spot. Its reader takes up to SIGHTING seconds to report it."""
        self.sim.spots.lay(card, spot)
        if spot == MUCK:
            self._mucked_at = self.clock.now()

    def pull(self) -> SimCard:
        card = self.shoe.pull()
        self.settle()
        return card


def press_for(
    view: DealerView, key: str, answers: Mapping[str, int | str], who: str | None = None
) -> Press:
    """The press that the page would send, with the simulated staff's name and PIN if need be."""
    found = offer(view, key)
    amounts = {ask.name for ask in found.asks if ask.kind == "amount"} if found else set()
    typed = {
        name: str(Decimal(value) / 100) if name in amounts and isinstance(value, int) else value
        for name, value in answers.items()
    }
    if found and found.needs and not who:
        who = "Floor" if found.needs == "floor" else "Dealer 1"
    if not who:
        return Press(view.prompt, key, typed)
    return Press(view.prompt, key, typed, who, STAFF[who][1], "Simulated")
