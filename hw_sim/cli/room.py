"""`doorcard-sim room`."""

import os
import signal
import sys
import threading
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Annotated

import typer

from controller.cli.room import require_office

HISTORY = 180  # minutes; a larger room gets less, so that it starts as quickly
TABLES = 6


def room(
    tables: Annotated[int, typer.Option(min=1, max=100, help="How many tables play.")] = TABLES,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1, or 0 for any free one.")
    ] = 8076,
    history: Annotated[
        int | None,
        typer.Option(
            min=0, max=1200, metavar="MINUTES", help="How long ago the first table opened."
        ),
    ] = None,
) -> None:
    """Watch a simulated room from the office. All its records are thrown away when it stops."""
    require_office()
    from controller.room.office.server import Office
    from hw_sim.postgres import ScratchPostgres
    from hw_sim.room.opening import set_up
    from hw_sim.room.pit import Plan, tables_playing
    from hw_sim.room.table import LULL

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    longest = 60 * (HISTORY * min(1, TABLES / tables) if history is None else history)
    opened = datetime.now() - timedelta(seconds=longest)
    with (
        suppress(KeyboardInterrupt),
        ScratchPostgres(settings={"max_connections": tables + 30}) as server,
    ):
        office_url, urls = set_up(server.new_database(), tables)
        plans = [
            Plan(number, url, longest * (1 - (number - 1) / tables), LULL)
            for number, url in enumerate(urls, 1)
        ]
        with Office(office_url, port, time(opened.hour)) as office:
            print("The tables are opening. This takes up to half a minute.", file=sys.stderr)
            with tables_playing(plans, len(os.sched_getaffinity(0))):
                print(f"The office page is at {office.url} (Ctrl-C stops it)")
                print(f"For SQL of your own: psql {office_url}", flush=True)
                threading.Event().wait()
