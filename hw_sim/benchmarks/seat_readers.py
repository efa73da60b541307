"""A table with nine seat readers, in real time: how soon it follows a card, and its load at rest.

The ten simulated chips run in the controller's process and compete with it, so the times err on
the slow side.
"""

import asyncio
import json
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import aiohttp

from controller.display.server import Screen
from firmware_bridge.shoe.layout import ENOUGH
from hw_sim.benchmarks import poll
from hw_sim.benchmarks.latency import PATIENCE, WatchedLamps, card_to_lamp, disk_sync
from hw_sim.benchmarks.measure import Measure, p99
from hw_sim.devices.spots import STACK
from hw_sim.devices.wire import SERVER_THREAD
from hw_sim.rig import TERMS, Rig, offer
from hw_sim.seat_readers import EVERY_SPOT

HANDS = 4  # of 51 draws each
SIGHTINGS = 24  # in a hand: eight upcards on each of fourth to sixth street
RESTING = 3.0  # seconds for which each idle table is timed
GAP = 0.15  # seconds between two pulls
SIGHTING_LIMIT, IDLE_LIMIT = 500, 25  # milliseconds, and percent of a core

Json = dict[str, Any]


@dataclass(slots=True)
class Samples:
    draws: list[float] = field(default_factory=list)  # milliseconds
    sightings: list[float] = field(default_factory=list)
    idle: dict[str, float] = field(default_factory=dict)  # percent of a core, by what lies there


def measures(scale: float) -> Iterator[Measure]:
    one_poll, samples = poll.one_poll(50), Samples()
    hands = max(1, round(HANDS * scale))
    for _ in range(3 * hands):  # another hand makes up for one that is cut short
        sync = _one_hand(samples)
        if len(samples.sightings) >= hands * SIGHTINGS:
            break
    else:
        raise RuntimeError("too many hands were cut short; is the machine busy?")
    yield card_to_lamp("nine readers: beam clear to lamp and page", samples.draws, one_poll, sync)
    name = "nine readers: card on its spot to page, p99"
    yield Measure(name, p99(samples.sightings), SIGHTING_LIMIT, "ms", "half a second", 1)
    for spots, load in samples.idle.items():
        name = f"nine readers: idle, {spots}"
        yield Measure(name, load, IDLE_LIMIT, "% of a core", "a quarter of a core", 1)


def _one_hand(samples: Samples) -> float:
    """Deal one hand on a new table, and add to the samples. Returns the time of a disk sync."""
    # With cards only, no time goes on keying bets.
    terms = replace(TERMS, verify_decks=False, cards_only=True)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        with Rig(terms=terms, data=data) as rig:  # in simulated time, which is quicker
            rig.key("sign_in", language="en")
            for seat in range(1, 9):
                rig.key("sit", seat=seat)
        with (
            Rig(terms=terms, data=data, realtime=True, sync=True, spots=EVERY_SPOT) as rig,
            Screen(rig, 0) as screen,
        ):
            asyncio.run(_at_the_page(rig, screen.url, samples))
        return disk_sync(data)


class _Page:
    """Each view that has reached the dealer's page, with when it came."""

    def __init__(self) -> None:
        self._views: list[tuple[float, Json]] = []

    async def listen(self, live: aiohttp.ClientWebSocketResponse) -> None:
        async for message in live:
            if "step" in (view := json.loads(message.data)):
                self._views.append((time.monotonic(), view))

    async def first(self, since: float, holds: Callable[[Json], bool]) -> float:
        """When the first such view came, or when the wait for it ended if none did."""
        while True:
            came = next((at for at, view in self._views if at >= since and holds(view)), None)
            if came or time.monotonic() > since + PATIENCE:
                return came or time.monotonic()
            await asyncio.sleep(0.02)


async def _at_the_page(rig: Rig, url: str, samples: Samples) -> None:
    page, first_hand = _Page(), not samples.idle
    async with aiohttp.ClientSession(url) as web, web.ws_connect("/live") as live:
        listening = asyncio.create_task(page.listen(live))
        await asyncio.sleep(0.5)  # for the readers to open
        if first_hand:
            samples.idle["empty spots"] = await _load_at_rest()
        await _deal(rig, page, samples)
        if first_hand:
            spare = iter(rig.sim.cards("red" if rig.view.deck == "blue" else "blue"))
            for spot in EVERY_SPOT:  # only the muck needs them, unless the hand was cut short
                for _ in range(STACK - len(rig.sim.spots.cards(spot))):
                    rig.sim.spots.lay(next(spare), spot)
            samples.idle[f"{STACK} tags on each spot"] = await _load_at_rest()
        listening.cancel()


async def _deal(rig: Rig, page: _Page, samples: Samples) -> None:
    """Deal to sixth street, and lay every card on its spot without waiting for the readers."""
    lamps, shoe = WatchedLamps(rig.sim.lamps), rig.shoe
    shoe.gap = GAP
    # After a start, the shoe holds its first reads back to test its layout. They are not timed.
    await asyncio.to_thread(rig.load, rig.cards())
    for _ in range(ENOUGH):
        await asyncio.to_thread(rig.pull)
    await asyncio.to_thread(rig.load, rig.cards())
    await asyncio.to_thread(rig.key, "start")

    async def draw() -> str:
        before, began, card = rig.view, time.monotonic(), shoe.pull()
        done = await page.first(began, lambda view: view["stub"] != before.stub)
        if (step := rig.view.step).kind == "deal" and step.seat:
            done = max(done, await lamps.turn_lamp_lit(step.seat))
        samples.draws.append(1000 * (done - shoe.busy_until))
        if before.step.kind == "deal" and before.step.seat:
            rig.place(card, before.step.seat)
            if before.step.slot and before.step.slot > 2:
                sightings.append(asyncio.create_task(sighted(str(card.face), time.monotonic())))
        return str(card.face)

    async def sighted(face: str, landed: float) -> None:
        shown = await page.first(landed, lambda view: face in _faces(view))
        samples.sightings.append(1000 * (shown - landed))

    for street in 3, 4, 5, 6:
        sightings: list[asyncio.Task[None]] = []
        face = await draw()
        while rig.view.step.kind == "deal" and shoe.cards:
            face = await draw()
        await asyncio.gather(*sightings)
        if street == 3 and offer(rig.view, "key_card"):
            await asyncio.to_thread(rig.key, "key_card", card=face)
            await page.first(
                time.monotonic() - 0.1, lambda view: view["step"]["kind"] != "key_card"
            )
        if not offer(rig.view, "end_round"):
            return  # on a busy machine a table can lose a draw, and stop to ask about it


def _faces(view: Json) -> set[str]:
    return {card["face"] for seat in view["seats"] for card in seat["cards"]}


async def _load_at_rest() -> float:
    """The share of a core that all the controller's threads take, in percent."""
    ours = [thread for thread in threading.enumerate() if thread.name != SERVER_THREAD]
    clocks = [time.pthread_getcpuclockid(thread.ident) for thread in ours if thread.ident]
    used, began = sum(map(time.clock_gettime, clocks)), time.monotonic()
    await asyncio.sleep(RESTING)
    return 100 * (sum(map(time.clock_gettime, clocks)) - used) / (time.monotonic() - began)
