"""Takes a person through the decks, and gives what was seen even if the run is cut short."""

from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TYPE_CHECKING, Protocol

from controller.setup.measure.probe import DeckLog, Probe
from firmware_bridge.clock import Clock
from firmware_bridge.errors import Device, DoorcardError, Trouble
from firmware_bridge.faces import FACES
from firmware_bridge.hardware import Hardware
from firmware_bridge.signals import Draw, Health, Push, Signal

if TYPE_CHECKING:
    from controller.setup.measure.lens import Lens

DECK = len(FACES)
STEP = 0.05
DOUBLE = 1.0  # seconds after a prompt in which a press counts as a double tap
SETTLE = 1.6  # seconds for the shoe to decide its last draw
REPAIR = 30.0  # seconds for a failed device to come back
IDLE = 300.0  # seconds without activity after which the person is taken to have left

# Troubles that the shoe infers from a few draws. The measurement judges them from all the draws.
_INFERRED: tuple[Trouble, ...] = ("blind", "layout")
_BLOCKED = "The beam stays broken. Clear the mouth, and aim the emitter at the receiver."


class Person(Protocol):
    def tell(self, text: str) -> None: ...

    def load(self, deck: int) -> None:
        """Ask for this deck, counted from 1, to be put in the shoe."""

    def draw(self) -> None:
        """Ask for all of it to be drawn."""

    def progress(self, drawn: int, unread: int) -> None: ...

    def done(self) -> bool:
        """Whether the person has just said that it is done. The Next button also says so."""


@dataclass(slots=True)
class Run:
    decks: list[DeckLog] = field(default_factory=list)
    # Each fault that was seen, with its remedy.
    faults: dict[tuple[Device, Trouble], str] = field(default_factory=dict)
    stopped: str | None = None  # why it ended early


class Session:
    """One run through the decks. `wait` lets seconds pass, or raises DoorcardError to end it."""

    def __init__(
        self,
        hardware: Hardware,
        inbox: SimpleQueue[Signal],
        lens: "Lens | None",
        person: Person,
        clock: Clock,
        wait: Callable[[float], None],
    ) -> None:
        self._hardware, self._inbox, self._lens = hardware, inbox, lens
        self._person, self._clock, self._wait = person, clock, wait
        self._run = Run()
        self._numbers: dict[str, int] = {}  # shared by all the decks
        self._probe: Probe | None = None
        self._down: dict[Device, tuple[Trouble, str, float]] = {}  # trouble, remedy, and since when
        self._active = clock.now()

    def run(self, decks: int) -> Run:
        try:
            for deck in range(1, decks + 1):
                self._person.load(deck)
                self._until_done()
                self._draw_deck()
        except DoorcardError as stop:
            self._run.stopped = str(stop)
        except KeyboardInterrupt:
            self._run.stopped = "It was stopped with Ctrl-C."
        finally:
            self._hardware.observer = None
        return self._run

    def _draw_deck(self) -> None:
        log = DeckLog(self._clock.now())
        self._run.decks.append(log)
        self._hardware.reload()
        self._probe = self._hardware.observer = Probe(log, self._numbers)
        self._person.draw()
        self._until_done()
        end = self._clock.now() + SETTLE
        while self._hardware.still_since is None and self._clock.now() < end:
            self._step()
        self._step()
        self._probe = self._hardware.observer = None
        log.finished = True

    def _until_done(self) -> None:
        asked = self._active = self._clock.now()
        while not (self._step() and self._clock.now() > asked + DOUBLE):
            if self._clock.now() > self._active + IDLE:
                raise DoorcardError(f"Nothing happened for {IDLE / 60:.0f} minutes.")

    def _step(self) -> bool:
        """Let a moment pass. True if the person said that they had done."""
        self._wait(STEP)
        done = self._person.done()
        while not self._inbox.empty():
            match signal := self._inbox.get():
                case Push(button="next"):
                    done = True
                case Health():
                    self._health(signal)
                case _ if self._probe:
                    self._hear(self._probe, signal)
        if self._probe and self._lens:
            log = self._probe.log
            log.shots += self._lens.shots(log.passages[len(log.shots) :])
        self._note_faults()
        return done

    def _note_faults(self) -> None:
        for device, (trouble, remedy, since) in self._down.items():
            if device == "sensor" and not self._probe and (device, trouble) not in self._run.faults:
                self._down[device] = trouble, remedy, self._clock.now()
                continue  # loading may well block the beam
            self._run.faults.setdefault((device, trouble), remedy)
            if self._clock.now() > since + REPAIR:
                raise DoorcardError(f"The {device} was out for {REPAIR:.0f} seconds.")

    def _hear(self, probe: Probe, signal: Signal) -> None:
        probe.heard(signal)
        self._active = self._clock.now()
        if isinstance(signal, Draw):
            outcomes = probe.log.outcomes.values()
            self._person.progress(len(outcomes), sum(each.card is None for each in outcomes))
            if signal.identity is None:
                self._hardware.panel.sound("refused")

    def _health(self, health: Health) -> None:
        device, trouble = health.device, health.trouble
        if device not in ("reader", "camera", "sensor"):
            return
        if trouble is None or trouble in _INFERRED:
            if self._down.pop(device, None):
                self._person.tell(f"The {device} works again.")
            return
        fault = self._hardware.supervisor.fault
        remedy = _BLOCKED if device == "sensor" else str(fault or f"The {device} was {trouble}.")
        if device not in self._down:
            self._person.tell(remedy)
            self._down[device] = trouble, remedy, self._clock.now()
