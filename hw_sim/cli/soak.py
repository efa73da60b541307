"""`doorcard-sim soak`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from controller.cli.common import SOAK_MARK, Json
from firmware_bridge.defaults import DEFAULT_LAMPS, DEFAULT_READER
from firmware_bridge.errors import BadInput
from hw_sim.cli import own_settings
from hw_sim.cli.options import LampsOption, LayoutOption, SeatReadersOption, ShoeOption

HANDS = 100


def soak(
    command: typer.Context,
    hands: Annotated[
        int | None, typer.Option(min=1, show_default=str(HANDS), help="How many hands to play.")
    ] = None,
    tournaments: Annotated[
        int | None, typer.Option(min=1, help="Or, how many tournaments to play to a winner.")
    ] = None,
    config: own_settings.ConfigOption = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same run.")] = 0,
    faults: Annotated[
        Literal["none", "dealer", "device", "power", "all"],
        typer.Option(case_sensitive=False, help="What goes wrong."),
    ] = "none",
    dealer: Annotated[
        Literal["careful", "careless"],
        typer.Option(
            case_sensitive=False,
            help="A careful dealer reports each mistake. A careless one agrees to anything.",
        ),
    ] = "careful",
    shoe: ShoeOption = DEFAULT_READER,
    lamps: LampsOption = DEFAULT_LAMPS,
    layout: LayoutOption = "pull",
    seat_readers: SeatReadersOption = False,
    cards_only: Annotated[
        bool, typer.Option("--cards-only", help="Key no bets, in all but one game of the menu.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(help="Keep the journal here: a new folder, or an earlier soak's.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a simulated shift, and judge the screen against the felt."""
    from random import Random

    from rich.console import Console
    from rich.progress import Progress

    from hw_sim.rig import Rig
    from hw_sim.shift.careless_soak import CarelessSoak
    from hw_sim.shift.rooms import Menu, cash_menu, tournament_menu, with_cards_only
    from hw_sim.shift.soak import Soak

    if hands and tournaments:
        raise BadInput("Give --hands or --tournaments, not both.")
    settings = own_settings.load(config)
    table = own_settings.rig_arguments(settings, command)
    if settings and cards_only:
        raise BadInput(f"Leave out --cards-only, and set cards_only in a game of {config}.")

    def drawn_menu(chance: Random) -> Menu:
        menu = tournament_menu(chance) if tournaments else cash_menu(chance)
        return with_cards_only(menu) if cards_only else menu

    rooms = None if settings else drawn_menu
    if rooms:
        menu = rooms(Random(seed))
        table |= {"terms": menu[0].terms, "menu": menu}
    if tournaments and not any(spread.levels for spread in table["menu"]):
        raise BadInput(f"{config} has no tournament. Add a game with levels, or give --hands.")
    if data:
        _claim(data)
    console = Console(stderr=True)
    with (
        Rig(**table, data=data, seed=seed) as rig,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        shift = (CarelessSoak if dealer == "careless" else Soak)(rig, seed, faults)
        run, count = (shift.run_tournaments, tournaments) if tournaments else (shift.run, hands)
        task = progress.add_task("Dealing", total=count or HANDS)
        run(count or HANDS, lambda: progress.advance(task), rooms)
    print(json.dumps(shift.result(), indent=None if as_json else 2))
    raise typer.Exit(1 if shift.judge.violations else 0)


def _claim(data: Path) -> None:
    """Mark the folder as a soak's, or refuse it if it is in other use.

    In a live table's folder, a soak would leave made-up hands and a floor with a known PIN.
    """
    mark = data / SOAK_MARK
    if data.exists() and not mark.exists() and (data.is_file() or any(data.iterdir())):
        raise BadInput(f"{data} is in use, and not by a soak. Name a new folder with --data.")
    data.mkdir(0o700, parents=True, exist_ok=True)
    mark.write_text("The hands and the staff in this folder are simulated.\n", encoding="utf-8")
