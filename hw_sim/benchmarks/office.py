"""How soon the office page follows each table of a large room, in real time."""

import asyncio
import json
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import aiohttp

from controller.room.office.server import Office
from hw_sim.benchmarks.measure import Measure, p99
from hw_sim.postgres import ScratchPostgres
from hw_sim.room.opening import set_up
from hw_sim.room.pit import Change, Plan, tables_playing

TABLES = 100
SECONDS = 300
REAL_PACE = 30  # hands an hour; checked so that an overloaded machine cannot look quick
LIMIT = 2000  # milliseconds
OPENED = 150.0, 250.0  # seconds ago, so that the decks are verified and the tables out of step
CALLS = 0.25  # the share of hands with a call for the floor, so that there are enough to time
SETTLING = 0.1  # seconds for each table, in which the uplinks send its history
FOLLOWING = 3.0  # seconds at the end, past the limit, in which the page may show the last change
FEWEST = 2  # the fewest changes that a run must time

Arrival = tuple[float, int | None]  # when the page had a message, and a value in it
Seen = dict[tuple[str, str], list[Arrival]]  # by table, and what the value is of


class _Watched(NamedTuple):
    changes: list[Change]
    seen: Seen
    silent: set[str]
    began: float
    end: float


def measures(scale: float) -> Iterator[Measure]:
    tables, seconds = max(6, round(TABLES * scale)), SECONDS * scale
    changes, seen, silent, began, end = _watch_a_room(tables, seconds)
    by_what = {
        what: delays([change for change in changes if change.what == what], seen, end)
        for what in ("hand", "call")
    }
    every = [delay for delays in by_what.values() for delay in delays]
    name = f"{tables} tables, from a write to the office page"
    yield Measure(f"{name}, p99 of {len(every)}", p99(every), LIMIT, "ms", "the limit", 1)
    yield Measure(
        "a write to the office page, median", median(every), LIMIT, "ms", "the limit", None
    )
    if calls := by_what["call"]:
        name = f"a call for the floor, made or answered, slowest of {len(calls)}"
        yield Measure(name, max(calls), LIMIT, "ms", "the limit", 1)
    begun = sum(1 for change in changes if change.what == "hand" and change.value)
    pace = 3600 * begun / tables / (end - began)
    yield Measure("each table's pace", pace, REAL_PACE, "hands/h", "a real table's", 1, True)
    yield Measure("tables wrongly shown as silent", len(silent), tables, "", "all", 0)


def delays(changes: Sequence[Change], seen: Seen, end: float) -> list[float]:
    """The milliseconds until the page showed each change, or a later one that replaced it.

    A change that the page never showed counts as waiting until `end`.
    """
    waiting: defaultdict[tuple[str, str], list[Change]] = defaultdict(list)
    for change in changes:
        waiting[change.table, change.what].append(change)
    found = []
    for key, unseen in waiting.items():
        for at, value in seen[key]:
            shown = [
                n for n, each in enumerate(unseen, 1) if each.wrote <= at and each.value == value
            ]
            if shown:
                found += [at - each.wrote for each in unseen[: shown[0]]]
                del unseen[: shown[0]]
        found += [end - each.wrote for each in unseen]
    return [1000 * seconds for seconds in found]


def _watch_a_room(tables: int, seconds: float) -> _Watched:
    changes: list[Change] = []
    chance = Random(0)
    with scratch_server(max_connections=tables + 20, fsync="on") as server:
        office_url, urls = set_up(server.new_database(), tables)
        verified = f"?sslmode=verify-full&sslrootcert={server.certificate}"
        plans = [
            Plan(number, url + verified, chance.uniform(*OPENED), 0, {"call": CALLS}, sync=True)
            for number, url in enumerate(urls, 1)
        ]
        cores = len(os.sched_getaffinity(0))
        with tables_playing(plans, cores, changes.append), Office(office_url, 0) as office:
            time.sleep(1 + SETTLING * tables)
            began = time.monotonic()

            def timed() -> list[Change]:
                return [c for c in changes if began <= c.wrote < time.monotonic() - FOLLOWING]

            def enough() -> bool:
                return time.monotonic() > began + seconds and len(timed()) >= FEWEST

            seen, silent = asyncio.run(_listen(office.url, enough))
            return _Watched(timed(), seen, silent, began, time.monotonic())


def scratch_server(**settings: object) -> ScratchPostgres:
    """A server outside this part's scratch folder, which is private and may vanish under it."""
    return ScratchPostgres(tls=True, settings=settings, within=Path(tempfile.gettempdir()).parent)


async def _listen(url: str, enough: Callable[[], bool]) -> tuple[Seen, set[str]]:
    seen: Seen = defaultdict(list)
    silent = set()
    async with aiohttp.ClientSession(url) as web, web.ws_connect("/live") as live:
        while not enough():
            message = json.loads(await live.receive_str())
            at = time.monotonic()
            for tile in message.get("tables", ()):
                seen[tile["name"], "hand"].append((at, tile["hand"]))
                if tile["play"]:
                    seen[tile["name"], "call"].append((at, bool(tile["call"])))
                else:
                    silent.add(tile["name"])
    return seen, silent
