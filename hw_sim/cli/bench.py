"""`doorcard-sim bench`."""

import json
from collections.abc import Iterator
from enum import StrEnum
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from controller.cli.common import Json
from firmware_bridge.errors import BadInput

if TYPE_CHECKING:
    from hw_sim.benchmarks.measure import Measure


class Part(StrEnum):
    pace = "pace"  # first, while this process has loaded nothing but a table
    settling = "settling"
    latency = "latency"
    start = "start"
    camera = "camera"


def bench(
    only: Annotated[list[Part] | None, typer.Option(help="Run just this part; repeatable.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A fiftieth of the work: rough.")] = False,
    as_json: Json = False,
) -> None:
    """Measure speed and memory, each against its peer in the same run. About 15 minutes."""
    from rich.console import Console
    from rich.table import Table

    parts = only or list(Part)
    for part, peer in (Part.settling, "pokerkit"), (Part.latency, "nfc"):
        if part in parts and not find_spec(peer):
            raise BadInput(
                f"The {part} part needs its peer: in the checkout, pip install '.[bench]'"
            )
    table, missed = Table("measure", "Doorcard", "against", "ratio", "target", box=None), False
    for part in parts:
        with Console(stderr=True).status(f"Measuring {part}", refresh_per_second=1):
            found = list(_measures(part, 0.02 if quick else 1))
        for m in found:
            missed |= not m.met
            if as_json:
                print(json.dumps({**m._asdict(), "ratio": m.ratio, "met": m.met}), flush=True)
            target = f"{'≥' if m.at_least else '≤'} {m.target:g} {'met' if m.met else 'MISSED'}"
            ours, peer = f"{m.ours:,.2f} {m.unit}", f"{m.peer:,.2f}: {m.against}"
            table.add_row(m.name, ours, peer, f"{m.ratio:,.2f}", target)
    if not as_json:
        Console(width=132).print(table)
    raise typer.Exit(missed)


def _measures(part: Part, scale: float) -> Iterator["Measure"]:
    from hw_sim.benchmarks import growth, latency, settling
    from hw_sim.benchmarks.measure import Measure

    match part:
        case Part.pace:
            yield from growth.pace_measures(scale)
        case Part.settling:
            yield from settling.measures(scale)
        case Part.latency:
            yield from latency.measures(scale)
        case Part.start:
            yield from growth.start_measures(scale)
        case Part.camera:
            from hw_sim.benchmarks.camera import speed_ratios

            for view, ratio in speed_ratios().items():
                name = f"camera, {view} view, one core"
                yield Measure(name, 60 * ratio, 60, "frames/s", "the camera", 3, at_least=True)
