"""A loaded shoe on simulated hardware, and what it tells the controller."""

from dataclasses import replace

from firmware_bridge.signals import Draw, Health, Stray
from hw_sim.hardware import SimHardware


class Dealing:
    def __init__(self, kind, layout, dead=(), **options):
        """`dead` are the places, from 0, of cards whose tags never answer."""
        self.signals = []
        self.times = []  # when each was emitted, once the shoe is loaded
        self.sim = None
        self.sim = SimHardware(kind, self._take, layout=layout, **options)
        self.shoe = self.sim.shoe
        cards = self.sim.cards("blue")
        self.cards = [replace(c, tag=None) if n in dead else c for n, c in enumerate(cards)]
        self.shoe.load(self.cards)
        self.sim.run(0.5)
        self.sim.hardware.reload()
        self.signals.clear()

    def _take(self, signal):
        self.signals.append(signal)
        if self.sim:
            self.times.append(self.sim.clock.now())

    def deal(self, count, **options):
        """At three cards a second."""
        for _ in range(count):
            self.shoe.pull(**options)
        self.sim.run(self.shoe.busy_until + self.shoe.gap - self.sim.clock.now())

    def told(self):
        """Once all is still: each card by its place in the deck, each doubt, and each stray."""
        self.sim.settle()
        self.sim.run(1.5)
        places = {card.tag: place for place, card in enumerate(self.cards)}
        return [
            "stray" if isinstance(s, Stray) else s.doubt or places.get(s.identity, s.identity)
            for s in self.signals
            if isinstance(s, Draw | Stray)
        ]

    def troubles(self, device):
        return [s.trouble for s in self.signals if isinstance(s, Health) and s.device == device]
