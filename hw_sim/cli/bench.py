"""`doorcard-sim bench`."""

import json
import sys
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from typing import Annotated

import typer

from controller.cli.common import Json
from firmware_bridge.errors import BadInput
from hw_sim.benchmarks.measure import Measure
from hw_sim.benchmarks.parts import PARTS, PartFailed, measure_part

QUICK = 0.02  # the share of the work that --quick does
LIMIT, QUICK_LIMIT = 30 * 60, 3 * 60  # seconds for one part: twice what the longest takes

Part = StrEnum("Part", list(PARTS))  # type: ignore[misc]
Hands = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH...", help="Count the presses of these PHH files or folders."),
]
# An option takes one value, so the paths after the first arrive as arguments.
MoreHands = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")]


def bench(
    only: Annotated[list[Part] | None, typer.Option(help="Run just this part; repeatable.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A fiftieth of the work: rough.")] = False,
    as_json: Json = False,
    hands: Hands = None,
    more_hands: MoreHands = None,
) -> None:
    """Measure speed and memory, each against its peer in the same run. About 45 minutes."""
    if more_hands and not hands:
        raise BadInput(f"Write --only before a part, and --hands before a path: {more_hands[0]}")
    paths = [*(hands or ()), *(more_hands or ())]
    parts = only or list(Part)
    for part in parts:
        if (peer := PARTS[part].needs) and not find_spec(peer):
            raise BadInput(
                f"The {part} part needs its peer: in the checkout, pip install '.[bench,room]'"
            )
    scale, limit = (QUICK, QUICK_LIMIT) if quick else (1, LIMIT)
    measures, failed = [], False
    for number, part in enumerate(parts, 1):
        tell = partial(print, f"[{number}/{len(parts)}] {part}:", file=sys.stderr, flush=True)
        tell(PARTS[part].doing)
        try:
            found = measure_part(part, scale, limit, tell, paths)
        except PartFailed as failure:
            tell(f"FAILED, as {failure}")
            failed = True
            continue
        measures += found
        if as_json:
            for measure in found:
                row = {**measure._asdict(), "ratio": measure.ratio, "met": measure.met}
                print(json.dumps(row), flush=True)
    if not as_json:
        _print_table(measures)
    if failed or not all(measure.met for measure in measures):
        raise typer.Exit(1)


def _print_table(measures: list[Measure]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table("measure", "Doorcard", "against", "ratio", "target", box=None)
    for measure in measures:
        sign = "≥" if measure.at_least else "≤"
        outcome = "met" if measure.met else "MISSED"
        table.add_row(
            measure.name,
            f"{measure.ours:,.2f} {measure.unit}",
            f"{measure.peer:,.2f}: {measure.against}",
            f"{measure.ratio:,.2f}",
            "for comparison" if measure.target is None else f"{sign} {measure.target:g} {outcome}",
        )
    Console(width=132).print(table)
