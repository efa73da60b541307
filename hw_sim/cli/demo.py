"""`doorcard-sim demo`."""

import random
from typing import Annotated

import typer

from firmware_bridge.defaults import DEFAULT_LAMPS, DEFAULT_READER
from hw_sim.cli import own_settings
from hw_sim.cli.options import LampsOption, SeatReadersOption, ShoeOption


def demo(
    command: typer.Context,
    config: own_settings.ConfigOption = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1, or 0 for any free one.")
    ] = 8079,
    shoe: ShoeOption = DEFAULT_READER,
    lamps: LampsOption = DEFAULT_LAMPS,
    seat_readers: SeatReadersOption = False,
    cards_only: Annotated[
        bool, typer.Option("--cards-only", help="Play every game with no bets keyed.")
    ] = False,
    autoplay: Annotated[
        bool, typer.Option("--autoplay", help="Let the simulated dealer play alone.")
    ] = False,
) -> None:
    """Deal at a simulated table in the browser. Its records are thrown away when it stops."""
    from controller.runtime.service import stop_signal
    from hw_sim.demo.server import DemoScreen
    from hw_sim.demo.switches import Demo

    settings = own_settings.load(config)
    rig_arguments = own_settings.rig_arguments(settings, command)  # reads the devices' flags
    language = settings.language if settings else "en"
    with stop_signal() as stop, Demo(rig_arguments, random.randrange(2**32), language) as running:
        running.open(autoplay, **({"cards_only": True} if cards_only else {}))
        with DemoScreen(running, port, (settings and settings.players_port) or 0) as screen:
            print(f"The simulated table is at {screen.url} (Ctrl-C stops it)", flush=True)
            stop.wait()
