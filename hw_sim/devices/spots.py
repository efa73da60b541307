"""The felt above the seat readers: which cards lie on each spot, and which of them answer."""

from collections.abc import Callable, Collection
from math import inf
from typing import NamedTuple

from firmware_bridge.clock import Clock
from hw_sim.devices.shoe import SimCard

STACK = 4  # only so many tags on one spot answer, from the top; builders report two or three
SLIDE = 0.12  # seconds for which a sliding card is over a spot


class Lying(NamedTuple):
    card: SimCard
    spot: int
    heard_at: tuple[int, ...]  # its own spot, unless it is hidden, and perhaps a neighbour
    since: float
    until: float = inf


class SimSpots:
    def __init__(self, clock: Clock) -> None:
        # Called with a spot, and the time until which what its reader hears may be changing.
        self.on_change: Callable[[int, float], None] = lambda spot, until: None
        self._clock = clock
        self._lying: list[Lying] = []  # replaced and never changed, since readers have threads

    def cards(self, spot: int) -> list[SimCard]:
        """The cards that rest on a spot, the top one last."""
        return [each.card for each in self._lying if each.spot == spot and each.until == inf]

    def in_field(self, spot: int, at: float) -> list[SimCard]:
        """The tags that answer a spot's reader. A tag and its copy answer as one."""
        near = [e.card for e in self._lying if spot in e.heard_at and e.since <= at < e.until]
        return list({card.tag: card for card in near[-STACK:] if card.tag}.values())

    def lay(
        self, card: SimCard, spot: int, *, also_heard_at: Collection[int] = (), hides: bool = False
    ) -> None:
        """Lay a card on a spot. One that `hides` is squared on the stack, and silences it all."""
        self.take(card)
        if hides:
            silenced = [each for each in self._lying if each.spot == spot]
            self._change([e._replace(heard_at=()) if e in silenced else e for e in self._lying])
        heard_at = () if hides else (spot, *also_heard_at)
        self._change([*self._lying, Lying(card, spot, heard_at, self._clock.now())])

    def slide(self, card: SimCard, spot: int, seconds: float = SLIDE) -> None:
        """A card, or a phone, passes over a spot."""
        now = self._clock.now()
        self._change([*self._lying, Lying(card, spot, (spot,), now, now + seconds)])

    def take(self, card: SimCard) -> None:
        self._change([e for e in self._lying if e.card != card or e.until < inf])

    def clear(self) -> None:
        self._change([])

    def _change(self, lying: list[Lying]) -> None:
        now = self._clock.now()
        changed, self._lying = {*lying} ^ {*self._lying}, [e for e in lying if e.until > now]
        for each in changed:
            for spot in each.heard_at:
                self.on_change(spot, now if each.until == inf else max(now, each.until))
