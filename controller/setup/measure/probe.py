"""Listens to the devices while one deck is drawn. A card is only a number from here on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from firmware_bridge.readers import CLASH
from firmware_bridge.shoe.beam import Beam, Passage
from firmware_bridge.signals import Doubt, Draw, Signal, Stray


class Look(NamedTuple):
    began: float
    ended: float
    cards: tuple[int, ...]


class Outcome(NamedTuple):
    card: int | None
    doubt: Doubt | None
    again: bool


class Shot(NamedTuple):
    """The camera at one draw. Blur and light are None if no card showed."""

    rate: float | None
    blur: float | None  # percent of the picture's width
    light: float | None  # from 0 to 100, as when the camera is aimed
    flicker: float | None = None  # percent, in the frames just before the draw


@dataclass(slots=True)
class DeckLog:
    began: float
    finished: bool = False  # the person said that the shoe was empty
    edges: list[float] = field(default_factory=list)  # of the beam: a break, a clear, a break...
    passages: list[Passage] = field(default_factory=list)
    outcomes: dict[float, Outcome] = field(default_factory=dict)  # by when the beam cleared
    looks: list[Look] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    failed_looks: int = 0
    strays: int = 0


class Probe:
    """Logs the beam and the polls. It runs on the device threads, so it only takes notes."""

    def __init__(self, log: DeckLog, numbers: dict[str, int]) -> None:
        """`numbers` stands in for the cards' identities, so that no result can name a card."""
        self.log = log
        self._numbers = numbers
        self._beam = Beam()

    def _number(self, identity: str) -> int:
        return self._numbers.setdefault(identity, len(self._numbers))

    def sampled(self, now: float, broken: bool) -> None:
        if broken != len(self.log.edges) % 2:
            self.log.edges.append(now)
        if passage := self._beam.sample(now, broken):
            self.log.passages.append(passage)

    def looked(self, began: float, ended: float, identities: Sequence[str] | None) -> None:
        if identities is None:
            self.log.failed_looks += 1
            return
        cards = tuple(self._number(each) for each in identities if each != CLASH)
        self.log.looks.append(Look(began, ended, cards))

    def heard(self, signal: Signal) -> None:
        """Log a draw or a stray, unless it is left over from the loading of the deck."""
        match signal:
            case Draw(at, identity, doubt, again) if at > self.log.began:
                card = self._number(identity) if identity else None
                self.log.outcomes[at] = Outcome(card, doubt, again)
            case Stray(at) if at > self.log.began:
                self.log.strays += 1
