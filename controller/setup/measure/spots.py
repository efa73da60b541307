"""Measures the seat readers: how many of the cards on each spot are sighted, and by whom."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Protocol

from controller.setup.measure.check import Check, Values, counted, percent
from controller.setup.measure.confidence import least_rate
from controller.setup.measure.session import DOUBLE, IDLE, STEP
from firmware_bridge.clock import Clock
from firmware_bridge.errors import DoorcardError, spot_device
from firmware_bridge.signals import Health, Push, Sighting, Signal
from firmware_bridge.spots import SeatReaders, in_order, spot_name

UPCARDS = 4  # the most that a hand has
SETTLE = 0.6  # seconds for the last card to be sighted
TARGET = 0.9  # a card that is not sighted costs only a key, so this is below the shoe's


class Person(Protocol):
    def tell(self, text: str) -> None: ...

    def clear(self, deck: int) -> None:
        """Ask for the spots to be emptied, before this deck, counted from 1."""

    def lay(self, spot: int) -> None:
        """Ask for a hand's upcards to be laid on this spot."""

    def done(self) -> bool:
        """Whether the person has just said that it is done. The Next button also says so."""


@dataclass(slots=True)
class Tally:
    laid: int = 0
    sighted: int = 0
    next_door: Counter[int] = field(default_factory=Counter)  # by the spot that heard them
    fault: str | None = None  # the remedy for its reader's first fault


class SpotMeasurement:
    """Takes a person round the spots. `wait` lets seconds pass, or raises DoorcardError."""

    def __init__(
        self,
        readers: SeatReaders,
        inbox: SimpleQueue[Signal],
        person: Person,
        clock: Clock,
        wait: Callable[[float], None],
    ) -> None:
        self._readers, self._inbox, self._person = readers, inbox, person
        self._clock, self._wait = clock, wait
        self._tallies = {spot: Tally() for spot in in_order(readers.supervisors)}
        self._sighted: dict[str, set[int]] = {}  # by tag, since the spots were last emptied

    def take(self, decks: int) -> list[Check]:
        stopped = None
        try:
            for deck in range(1, decks + 1):
                self._one_deck(deck)
        except DoorcardError as stop:
            stopped = str(stop)
        except KeyboardInterrupt:
            stopped = "It was stopped with Ctrl-C."
        checks = [_check(spot, tally) for spot, tally in self._tallies.items()]
        return checks + ([Check("run", "ended early", {}, stopped)] if stopped else [])

    def _one_deck(self, deck: int) -> None:
        self._person.clear(deck)
        self._until_done()
        self._sighted.clear()
        self._readers.clear()
        self._pass(SETTLE)  # a card that was left is sighted now, and so counts for no spot
        for spot, tally in self._tallies.items():
            earlier = set(self._sighted)
            self._person.lay(spot)
            self._until_done()
            self._pass(SETTLE)
            cards = [spots for tag, spots in self._sighted.items() if tag not in earlier]
            tally.laid += max(UPCARDS, len(cards))
            tally.sighted += sum(spot in spots for spots in cards)
            tally.next_door.update(other for spots in cards for other in spots - {spot})

    def _until_done(self) -> None:
        asked = self._clock.now()
        while not (self._step() and self._clock.now() > asked + DOUBLE):
            if self._clock.now() > asked + IDLE:
                raise DoorcardError(f"Nothing happened for {IDLE / 60:.0f} minutes.")

    def _pass(self, seconds: float) -> None:
        end = self._clock.now() + seconds
        while self._clock.now() < end:
            self._step()

    def _step(self) -> bool:
        """Let a moment pass. True if the person said that they had done."""
        self._wait(STEP)
        done = self._person.done()
        while not self._inbox.empty():
            match signal := self._inbox.get():
                case Push(button="next"):
                    done = True
                case Sighting():
                    self._sighted.setdefault(signal.identity, set()).update(signal.spots)
                case Health() if signal.trouble:
                    self._note_fault(signal)
        return done

    def _note_fault(self, health: Health) -> None:
        for spot, tally in self._tallies.items():
            if health.device == spot_device(spot) and not tally.fault:
                fault = self._readers.supervisors[spot].fault
                tally.fault = str(fault or f"Its reader was {health.trouble}.")
                self._person.tell(f"At {spot_name(spot)}: {tally.fault}")


def _check(spot: int, tally: Tally) -> Check:
    laid, sighted, next_door = tally.laid, tally.sighted, sorted(tally.next_door.items())
    rate = sighted / laid if laid else None
    values: Values = {
        "laid": laid,
        "sighted": sighted,
        "read_rate": rate,
        "least_rate": least_rate(laid, laid - sighted),
        **{f"heard_at_{spot_device(other)}": count for other, count in next_door},
    }
    heard = ", ".join(f"{spot_name(other)} heard {count}" for other, count in next_door)
    share = "" if rate is None else f", {percent(rate)}"
    text = f"{sighted} of {counted(laid, 'card')} sighted{share}; {heard or 'no other heard any'}"
    remedy = tally.fault
    if not remedy and next_door and not sighted:
        remedy = "Its cards were heard only elsewhere. Run `doorcard seat-readers learn`."
    elif not remedy and next_door:
        others = " and ".join(spot_name(other) for other, _ in next_door)
        remedy = f"Move its antenna further from that of {others}, or mark a smaller spot."
    elif not remedy and rate is not None and rate < TARGET:
        remedy = (
            f"A pass needs {TARGET:.0%}. Bring its antenna closer to the felt and away from metal, "
            "and fan the cards: tags that are stacked square silence each other."
        )
    return Check(spot_name(spot), text, values, remedy, judged=bool(laid))
