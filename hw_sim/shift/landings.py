"""Lays the felt's cards on the seat readers' spots, as well or as badly as real cards land."""

from dataclasses import replace
from random import Random

from firmware_bridge.signals import MUCK
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Rig
from hw_sim.seat_readers import SIGHTING
from hw_sim.shift.felt import Felt
from hw_sim.shift.rules import Place
from hw_sim.slips import PHONE


class Landings:
    def __init__(self, rig: Rig, felt: Felt, chance: Random) -> None:
        self.rig, self.felt, self.chance = rig, felt, chance
        self.bad_luck = 0.0  # the odds of each way in which a card can land badly
        self._where: dict[SimCard, int] = {}  # by card, the seat or the muck that it went to
        self._moved_at = float("-inf")

    def follow(self, *, mucking: bool = False) -> None:
        """Move whatever has moved on the felt. With `mucking`, hands that are given up go too."""
        if not self.rig.spots:
            return
        felt = self.felt
        places = {card: place for place, card in felt.cards.items() if place.seat}
        for card in [card for card in self._where if card not in places]:
            del self._where[card]
            self.rig.sim.spots.take(card)
        for card, place in places.items():
            gone = place.seat not in felt.dealt_to and (mucking or self._where.get(card) == MUCK)
            if self._where.get(card) != (spot := MUCK if gone else place.seat):
                self._where[card], self._moved_at = spot, self.rig.clock.now()
                self._land(card, place, spot)

    def _unlucky(self) -> bool:
        return self.chance.random() < self.bad_luck

    def _land(self, card: SimCard, place: Place, spot: int) -> None:
        spots = self.rig.sim.spots
        spots.take(card)
        if self._unlucky():
            spots.slide(card, self.chance.choice(self.rig.spots))
        misses = self.chance.random() < 0.5 if place.facing == "down" else self._unlucky()
        if misses:
            return
        if spot == MUCK:
            self.rig.place(card, MUCK)
            return
        next_door = [spot % 8 + 1] if self._unlucky() else []
        spots.lay(card, spot, also_heard_at=next_door, hides=(hidden := self._unlucky()))
        if place.street > 3 and not hidden:
            self.felt.unconfirmed.discard(card.face)

    def settle(self) -> None:
        """Wait until the readers have had time to report every card."""
        self.rig.wait(self._moved_at + SIGHTING + 0.1 - self.rig.clock.now())

    def leave_a_phone(self) -> None:
        self.rig.sim.spots.lay(PHONE, self.chance.choice(self.rig.spots))

    def hold_a_copy(self) -> None:
        """Hold a copy of any card's tag over a spot, for long enough to be sighted."""
        rig, felt = self.rig, self.felt
        twin = self.chance.choice(rig.sim.cards(rig.view.deck or ""))
        # In the muck, an upcard's copy would fold its hand, and the dealer would have to undo that.
        spot = self.chance.choice([s for s in rig.spots if s != MUCK or twin.face not in felt.seen])
        if spot in felt.live and twin.face in felt.hand(spot):
            felt.unconfirmed.discard(twin.face)  # no reader can tell it from the card that is there
        rig.sim.spots.lay(copy := replace(twin, deck="copy"), spot)
        rig.wait(2 * SIGHTING)
        rig.sim.spots.take(copy)
