"""`doorcard-sim replay`."""

import sys

import typer

from controller.cli.check import Files, HouseName
from controller.cli.common import Json
from firmware_bridge.defaults import DEFAULT_READER
from hw_sim.cli import own_settings
from hw_sim.cli.options import LayoutOption, SeatReadersOption, ShoeOption


def replay(
    command: typer.Context,
    files: Files,
    config: own_settings.ConfigOption = None,
    shoe: ShoeOption = DEFAULT_READER,
    layout: LayoutOption = "pull",
    seat_readers: SeatReadersOption = False,
    house: HouseName = "default",
    as_json: Json = False,
) -> None:
    """Deal and key PHH hands through the simulated hardware."""
    from controller.phh.verdicts import report, verdicts
    from controller.settings.houses import load_house
    from hw_sim.replay import Replay
    from hw_sim.rig import Rig

    settings = own_settings.load(config)
    table = own_settings.rig_arguments(settings, command)
    table.pop("menu", None)  # each hand has its own game and stakes
    overruled = own_settings.given(command, "house")
    rules = settings.terms.house if settings and not overruled else load_house(house)
    with Rig(**table) as rig:
        dealer = Replay(rig)
        status = report(verdicts(files, rules, dealer.play), as_json)
    if dealer.dealt:
        print(f"{dealer.keyed} of {dealer.dealt} cards were keyed by hand", file=sys.stderr)
    raise typer.Exit(status)
