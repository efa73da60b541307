"""One table of the simulated room: a whole controller and its dealer, paced by the real clock.

The table plays in simulated time, which costs little. It starts in the past and races to the
present, so that the room has a history, and from then on never runs ahead of the real time.
"""

import json
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from typing import get_args

from controller.display.live_table import Press
from controller.display.wire import Json, view_bytes
from controller.rules.words import Words
from controller.settings.staff import Staff
from controller.table.dealer_view import DealerView
from controller.table.terms import Spread
from hw_sim.rig import STAFF, Rig
from hw_sim.shift.soak import Faults, Soak

TREES = "Alder Birch Cedar Elm Hazel Juniper Larch Maple Olive Rowan Spruce Willow".split()  # noqa: SIM905
BIRDS = "Heron Wren Ibis Finch Crane Swift Egret Plover Kestrel Osprey Linnet Petrel".split()  # noqa: SIM905
# The share of hands in which each kind of trouble may come: more than in any real room.
# A call is a player's dispute of the deck, which the floor overrules.
TROUBLES = {"dealer": 0.06, "device": 0.15, "power": 0.02, "call": 0.1}
LULL = 50.0  # seconds between hands, for about thirty hands an hour
DOWN = 30 * 60  # seconds that a dealer stays in the box
FLOOR_COMES = 15.0, 40.0  # seconds


class Closed(Exception):
    """The room is closing."""


class PacedRig(Rig):
    """A rig whose clock starts `ago` seconds back. It raises Closed once `closing` is set."""

    def __init__(
        self,
        number: int,
        spread: Spread,
        data: Path,
        ago: float,
        closing: threading.Event,
        *,
        sync: bool = False,
    ) -> None:
        self.caught_up = threading.Event()
        self.wrote = 0.0  # when it last began to write, by time.monotonic
        self._ago, self._closing = ago, closing
        self._seen: tuple[DealerView, Json] | None = None
        dealers = [_nth(TREES, 2 * (number - 1) + n) for n in range(2)]
        self._dealers, self._dealer = cycle(dealers), dealers[0]
        self._players = cycle(Random(number).sample(BIRDS, len(BIRDS)))
        staff = Staff(data, cost=2, sync=False)
        for name in dealers:
            staff.add(name, *STAFF["Dealer 1"])
        menu = (spread,) if spread.terms.name else ()
        super().__init__(
            terms=spread.terms, menu=menu, data=data, seed=number, sync=sync, name=name_of(number)
        )

    def look(self) -> Json:
        """The view as GET /view gives it. Blocks during a power cut, which stops the uplink."""
        while not self.on and not self._closing.wait(0.1):
            pass
        view = self.view
        if not self._seen or self._seen[0] is not view:
            self._seen = view, json.loads(view_bytes(view))
        return self._seen[1]

    def press(self, press: Press) -> Words | None:
        """Put names to the shift's dealers and players, which the room's figures need."""
        if press.key == "sign_in":
            self._dealer = next(self._dealers)
        if press.who in ("Dealer 1", "Dealer 2"):
            press = replace(press, who=self._dealer, pin=STAFF["Dealer 1"][1])
        if press.key == "sit" and "name" not in press.answers:
            press = replace(press, answers={**press.answers, "name": next(self._players)})
        return super().press(press)

    def _date(self) -> float:
        return super()._date() - self._ago

    def _stall(self) -> None:
        super()._stall()
        self.wrote = time.monotonic()

    def _turn(self) -> None:
        ahead = self._date() - time.time()
        if ahead > 0:
            self.caught_up.set()
        if self._closing.wait(max(ahead, 0)):
            raise Closed
        super()._turn()


class Shift(Soak):
    """A soak with less going wrong, and with a floor who has to walk to the table."""

    def __init__(self, rig: Rig, seed: int, troubles: Mapping[str, float] = TROUBLES) -> None:
        super().__init__(rig, seed, "none")
        self._troubles = troubles
        self._disputed = False
        self._push_due = rig.clock.now() + DOWN

    def play_hand(self) -> None:
        rig, chance = self.rig, self._chance
        drawn = {kind for kind, share in self._troubles.items() if chance.random() < share}
        self._kinds = {kind for kind in get_args(Faults) if kind in drawn}
        self._due, self._disputed = [], "call" in drawn
        if rig.clock.now() >= self._push_due and self.dealer.offered("sign_in"):
            self._push_due = rig.clock.now() + DOWN
            rig.key("sign_in", language="en")
        super().play_hand()

    def step(self) -> None:
        rig, dealer = self.rig, self.dealer
        if self._disputed and rig.view.step.kind == "act" and dealer.offered("fouled_deck"):
            self._disputed = dealer.clean = False
            rig.key("fouled_deck")
            rig.wait(self._chance.uniform(*FLOOR_COMES))
            rig.key("overrule")
        elif rig.view.step.kind == "floor":
            rig.wait(self._chance.uniform(*FLOOR_COMES))
        super().step()


def name_of(number: int) -> str:
    return f"Table {number}"


def _nth(names: list[str], index: int) -> str:
    rounds, place = divmod(index, len(names))
    return f"{names[place]} {rounds + 1}" if rounds else names[place]
