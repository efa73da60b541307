"""The table's devices as one object, with the threads that drive them."""

import logging
import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Protocol

from firmware_bridge.clock import Clock
from firmware_bridge.errors import Device, Trouble, spot_device
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.lamps.kinds import LampDriver
from firmware_bridge.lamps.seats import Lamp, SeatLamps
from firmware_bridge.reader import Reader
from firmware_bridge.repair import ReaderSupervisor
from firmware_bridge.shoe.shoe import Shoe
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Health, Signal
from firmware_bridge.spots import SeatReaders

SAMPLE = 0.004  # seconds between samples of the pins
SAMPLE_BUSY = 0.001  # the same, while a card is moving
REST = 0.010  # seconds between polls of the reader, while no card is moving
HUNG = 10.0  # seconds after which a thread's step counts as hung


def switch_threads_promptly() -> None:
    """Shorten Python's switch interval: at its default 5 ms, a busy thread doubles a poll."""
    sys.setswitchinterval(0.0005)


class Observer(Protocol):
    """Gets the same samples and polls as the shoe, on the device threads. It must not block."""

    def sampled(self, now: float, broken: bool) -> None: ...

    def looked(self, began: float, ended: float, identities: Sequence[str] | None) -> None:
        """Note one poll. `identities` is None if the poll failed."""


class Hardware:
    """The shoe, seat readers, buttons, buzzer and lamps. Call `reload` when the shoe is filled.

    `emit` is called in order, from the device threads, and must not block.
    `agree` is how many looks must show a card before it is believed.
    """

    def __init__(
        self,
        reader: Reader,
        panel: Panel,
        lamps: LampDriver,
        clock: Clock,
        layout: Layout,
        emit: Callable[[Signal], None],
        *,
        agree: int = 1,
        device: Device = "reader",
        seat_readers: SeatReaders | None = None,
    ) -> None:
        self.panel = panel
        self.lamps = SeatLamps(lamps, clock)
        self.shoe = Shoe(layout, clock.now(), agree)
        self.supervisor = ReaderSupervisor(reader, panel.power_reader, clock)
        self.seat_readers = seat_readers or SeatReaders({}, clock, emit)
        self.observer: Observer | None = None  # for measuring a shoe, and never in play
        self._clock = clock
        self._emit = emit
        self._device = device
        self._reader_health: Health | None = None
        self._lamps_health: Health | None = None
        self._lamps_changed = threading.Event()
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._beats: dict[threading.Thread, float] = {}  # when each thread last ended a step

    @property
    def still_since(self) -> float | None:
        """Since when no card has moved. None while the beam is broken or a draw is undecided."""
        with self._lock:
            return self.shoe.still_since

    @property
    def alive(self) -> bool:
        """Whether the threads are running, and none hangs."""
        now = self._clock.now()
        beats = list(self._beats.items())
        return bool(beats) and all(t.is_alive() and now - beat < HUNG for t, beat in beats)

    def reload(self) -> None:
        """Note that the shoe was filled, or else a card just dealt would count as pushed back."""
        with self._lock:
            self.shoe.reload()
        self.seat_readers.clear()

    def show(self, lamps: Sequence[Lamp]) -> None:
        """Set the lamps. After `start` their own thread does the work, so this never waits."""
        if self.lamps.want(lamps):
            if self._beats:
                self._lamps_changed.set()
            else:
                self.step_lamps()

    def start(self) -> None:
        switch_threads_promptly()
        self.switch_on()
        self._stopping.clear()
        steps = {"pins": self.step_pins, "reader": self.step_reader, "lamps": self._await_lamps}
        for spot in self.seat_readers.supervisors:
            steps |= {spot_device(spot): partial(self.seat_readers.poll, spot)}
            steps |= {"spots": self.seat_readers.judge}
        for name, step in steps.items():
            thread = threading.Thread(target=self._loop, args=(step,), name=name, daemon=True)
            self._beats[thread] = self._clock.now()
            thread.start()

    def stop(self) -> None:
        """End the threads, free the reader and darken the lamps."""
        self._stopping.set()
        self._lamps_changed.set()
        for thread in list(self._beats):
            thread.join(HUNG)
        self.lamps.close()
        self._beats.clear()
        self.supervisor.close()
        self.seat_readers.close()
        self.panel.close()

    def _loop(self, step: Callable[[], float]) -> None:
        while not self._stopping.is_set():
            if pause := step():
                self._clock.sleep(pause)
            self._beats[threading.current_thread()] = self._clock.now()

    def _await_lamps(self) -> float:
        self.step_lamps()
        self._lamps_changed.wait(self.lamps.due - self._clock.now())
        self._lamps_changed.clear()
        return 0.0

    # The steps that the threads loop over. A number returned is the pause before the next.

    def switch_on(self) -> None:
        self.panel.power_reader(True)
        self._emit(Health("sensor", None))

    def step_pins(self) -> float:
        self.sample_beam()
        self.tick_panel()
        return SAMPLE_BUSY if self.shoe.moving else SAMPLE

    def sample_beam(self) -> None:
        with self._lock:
            now, broken = self._clock.now(), self.panel.beam_broken()
            if observer := self.observer:
                observer.sampled(now, broken)
            for signal in self.shoe.sample(now, broken):
                self._emit(signal)

    def tick_panel(self) -> None:
        if signals := self.panel.tick():
            with self._lock:
                for signal in signals:
                    self._emit(signal)

    def step_lamps(self) -> None:
        self.lamps.step()
        fault, last = self.lamps.fault, self._lamps_health
        trouble = fault.trouble if fault else None
        if last is None or last.trouble != trouble:
            self._lamps_health = Health("lamps", trouble)
            if fault:  # safe to log: unlike a reader's fault, it cannot name a card
                logging.getLogger("doorcard").warning("%s", fault)
            with self._lock:
                self._emit(self._lamps_health)

    def step_reader(self) -> float:
        supervisor, shoe = self.supervisor, self.shoe
        if shoe.suspect:
            with self._lock:
                shoe.suspect = False
                self._emit_with_health(shoe.miss(inf))
            if self._device == "reader":  # a camera detects this itself, and is slow to reopen
                supervisor.power_cycle()
        if not supervisor.ready:
            with self._lock:
                self._emit_with_health(shoe.miss(inf))
            pause = supervisor.mend()
            with self._lock:
                self._emit_with_health([])
            return pause
        began = self._clock.now()
        identities = supervisor.look()
        ended = self._clock.now()
        with self._lock:
            if observer := self.observer:
                observer.looked(began, ended, identities)
            if identities is None:
                self._emit_with_health(shoe.miss(ended))
                return 0.0
            self._emit_with_health(shoe.see(began, ended, identities))
            return 0.0 if shoe.moving else REST

    def _emit_with_health(self, signals: list[Signal]) -> None:
        """Emit the reader's health if that has changed, and then the signals."""
        trouble: Trouble | None = self.supervisor.trouble
        if trouble is None and self.shoe.reader_blind:
            trouble = "blind"
        if trouble is None and self.shoe.wrong_layout:
            trouble = "layout"
        if self.supervisor.tried and (
            self._reader_health is None or self._reader_health.trouble != trouble
        ):
            self._reader_health = Health(self._device, trouble)
            self._emit(self._reader_health)
        for signal in signals:
            self._emit(signal)
