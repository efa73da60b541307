"""What a reader promises under a seat's spot, as tests that a plug-in's own suite inherits."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import cycle
from types import MappingProxyType

import pytest

from firmware_bridge.readers.kinds import make_driver, make_transport, reader_settings
from firmware_bridge.signals import Health, Sighting, Signal
from hw_sim.hardware import SimHardware
from hw_sim.seat_readers import SIGHTING


class SpotBench:
    """A reader under seat 1's spot, in simulated time."""

    def __init__(self, kind: str, settings: Mapping[str, object]) -> None:
        self._signals: list[Signal] = []
        checked = reader_settings(kind, **settings)
        self.sim = SimHardware(checked, self._signals.append, spots=[1])
        self.cards, self.spots = self.sim.cards("blue"), self.sim.spots
        driver = make_driver(checked, make_transport(checked), self.sim.clock)  # never opened
        self.finds_all = hasattr(driver, "look_for_all")
        self.sim.run(2)

    def sighted(self, seconds: float = SIGHTING) -> list[str | None]:
        """Let time pass, and return the tags that were sighted in it."""
        before = len(self._signals)
        self.sim.run(seconds + 0.001)
        return [each.identity for each in self._signals[before:] if isinstance(each, Sighting)]

    @property
    def trouble(self) -> str | None:
        health = [x for x in self._signals if isinstance(x, Health) and x.device == "seat_1"]
        return health[-1].trouble


class SeatReaderContract:
    """For a driver with or without `look_for_all`. It adds to `ReaderContract`."""

    kind: str
    settings: Mapping[str, object] = MappingProxyType({})

    @pytest.fixture
    def spot(self) -> Iterator[SpotBench]:
        spot = SpotBench(self.kind, self.settings)
        with closing(spot.sim):
            yield spot

    def test_a_card_that_rests_is_sighted_in_time_and_only_once(self, spot: SpotBench) -> None:
        for card in spot.cards[:5]:
            spot.spots.clear()
            spot.spots.lay(card, 1)
            assert spot.sighted() == [card.tag], "A look must take under 0.1 s."
            assert spot.sighted(1.02) == []

    def test_a_card_that_slides_past_is_not_sighted(self, spot: SpotBench) -> None:
        for card in spot.cards[:10]:
            spot.spots.slide(card, 1)
            assert spot.sighted(1.01) == [], "It reports a tag that has left."

    def test_a_new_card_is_found_among_others_if_it_looks_for_all(self, spot: SpotBench) -> None:
        for count, card in enumerate(spot.cards[:4], 1):
            spot.spots.lay(card, 1)
            sighted = spot.sighted()
            assert set(sighted) <= {each.tag for each in spot.cards[:count]}, "It made up an id."
            if spot.finds_all:
                assert sighted == [card.tag], f"look_for_all missed the new tag of {count}."

    def test_no_fault_makes_up_a_sighting_or_outlasts_its_cause(self, spot: SpotBench) -> None:
        cards = cycle(spot.cards)
        for fault in spot.sim.seat_readers.FAULTS:
            spot.sim.inject(fault)
            lying = [next(cards) for _ in range(2)]
            for card in lying:
                spot.spots.lay(card, 1)
            assert set(spot.sighted(2)) <= {card.tag for card in lying}, f"with the fault {fault}"
            if fault == "seat-unplugged":
                assert spot.trouble == "missing"
            spot.sim.mend()
            spot.spots.clear()
            spot.sighted(4)
            spot.spots.lay(card := next(cards), 1)
            assert (spot.sighted(), spot.trouble) == ([card.tag], None), f"after the fault {fault}"
            spot.spots.clear()
