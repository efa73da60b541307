"""How soon the lamps and the page follow a card or a key, in real time on a pseudo-terminal."""

import asyncio
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import aiohttp

from controller.display.server import Screen
from controller.runtime.presses import MOVED_ON, STALLED
from firmware_bridge.defaults import DEFAULT_LAMPS
from hw_sim.benchmarks import poll
from hw_sim.benchmarks.measure import Measure, milliseconds, p99
from hw_sim.devices.lamps import SimLamps
from hw_sim.rig import TERMS, Refused, Rig, offer, pace_before

FRAME = 1000 / 60
SAMPLES = 480
PATIENCE = 2.0  # seconds for a view to reach the page
MOST_TABLES = 20


def measures(scale: float) -> Iterator[Measure]:
    count = max(24, round(SAMPLES * scale))
    polls = poll.measures(count // 4)
    yield from polls
    ours = polls[0].ours
    draws, presses, sync = time_the_page(count)
    yield card_to_lamp("beam clear to lamp and page", draws, ours, sync)
    draws, _, _ = time_the_page(count, "ws2812")
    yield card_to_lamp("beam clear to strip and page", draws, ours, sync)
    against = f"a sync of {sync:.1f} + a frame"
    yield Measure("key press to page, p99", p99(presses), sync + FRAME, "ms", against, 1)


def card_to_lamp(name: str, draws: list[float], one_poll: float, sync: float) -> Measure:
    against = f"two polls of {one_poll:.1f} + a sync of {sync:.1f}"
    return Measure(f"{name}, p99", p99(draws), 2 * one_poll + sync, "ms", against, 1.5)


def time_the_page(count: int, lamps: str = DEFAULT_LAMPS) -> tuple[list[float], list[float], float]:
    """Time `count` draws or more, the presses, and a sync of the disk, in milliseconds.

    On a busy machine a table can lose a draw and stop to ask about it. A new table then takes over.
    """
    draws: list[float] = []
    presses: list[float] = []
    terms = replace(TERMS, verify_decks=False)
    for _ in range(MOST_TABLES):
        with Rig(terms=terms, lamps=lamps, realtime=True, sync=True) as rig:
            rig.key("sign_in", language="en")
            for seat in range(1, 9):
                rig.key("sit", seat=seat, amount=1_000_000)
            with Screen(rig, 0) as screen:
                asyncio.run(deal(rig, screen.url, count, draws, presses))
            if _enough(draws, presses, count):
                return draws, presses, disk_sync(rig.data)
    raise RuntimeError(f"{MOST_TABLES} tables stopped dealing; is the machine busy?")


def _enough(draws: list[float], presses: list[float], count: int) -> bool:
    return len(draws) >= count and len(presses) >= count // 2


def disk_sync(folder: Path) -> float:
    with (folder / "sync").open("wb", buffering=0) as file:

        def write() -> int:
            written = file.write(bytes(4096))
            os.fsync(file.fileno())
            return written

        return milliseconds(write, 200)


class WatchedLamps:
    """Times the lamps where a player sees them: at the twin, once the wire has carried them."""

    def __init__(self, lamps: SimLamps) -> None:
        self._lamps = lamps
        self._lit_since: dict[int, float] = {}
        lamps.on_write = lambda data, rate: time.sleep(8 * len(data) / rate)
        lamps.on_lit = self._note

    def _note(self) -> None:
        now, since = time.monotonic(), self._lit_since
        self._lit_since = {n: since.get(n, now) for n, lit in enumerate(self._lamps.lit) if lit}

    async def turn_lamp_lit(self, seat: int) -> float:
        end = time.monotonic() + PATIENCE
        while not (since := self._lit_since.get(3 * (seat - 1))) and time.monotonic() < end:
            await asyncio.sleep(0.01)
        return since or end


async def deal(rig: Rig, url: str, count: int, draws: list[float], presses: list[float]) -> None:
    """Add to the samples until there are enough, or the table will not deal."""
    lamps, last_key = WatchedLamps(rig.sim.lamps), ""
    async with aiohttp.ClientSession(url) as web, web.ws_connect("/live") as live:

        async def shown_after(prompt: int) -> float:
            """When the next view arrives, or when the wait for it ends if none does."""
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    async for message in live:
                        if json.loads(message.data).get("prompt", 0) > prompt:
                            return time.monotonic()
                    raise RuntimeError("the table closed the page's connection")
            return time.monotonic()

        async def press(key: str) -> None:
            nonlocal last_key
            await asyncio.sleep(pace_before(key, last_key))
            last_key = key
            prompt, began = rig.view.prompt, time.monotonic()
            shown = asyncio.create_task(shown_after(prompt))
            async with web.post("/press", json={"prompt": prompt, "key": key}) as reply:
                presses.append(1000 * (await shown - began))
                refusal = (await reply.json())["refusal"]
            # A table that is too slow is measured as such. Any other refusal spoils the samples.
            if refusal and refusal["template"] not in (STALLED.template, MOVED_ON.template):
                raise RuntimeError(f"the table refused {key}: {refusal['text']}")

        while not _enough(draws, presses, count) and offer(rig.view, "start"):
            rig.load(rig.cards())
            await press("start")
            if rig.view.step.kind != "deal":
                return
            while rig.view.step.kind == "deal" and rig.shoe.cards:
                prompt = rig.view.prompt
                card = rig.shoe.pull()
                done = await shown_after(prompt)
                if (step := rig.view.step).kind == "deal" and step.seat:
                    done = max(done, await lamps.turn_lamp_lit(step.seat))
                draws.append(1000 * (done - rig.shoe.busy_until))
            if offer(rig.view, "key_card"):  # the last door card, which proves the deal
                with suppress(Refused):
                    await asyncio.to_thread(rig.key, "key_card", card=str(card.face))
            for key in ["call", *["bet", "undo"] * 6, *["fold"] * 7, "pay"]:
                if offer(rig.view, key):
                    await press(key)
