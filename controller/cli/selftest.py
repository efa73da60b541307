"""`doorcard selftest`, which tests the devices, and the hidden `doorcard lamps-off`."""

from contextlib import closing
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data

Quick = Annotated[bool, typer.Option("--quick", help="Only what needs nobody at the table.")]


class _Terminal:
    def tell(self, text: str) -> None:
        typer.echo(f"      {text}")

    def confirm(self, question: str) -> bool:
        return typer.confirm(f"      {question}", default=None)


def selftest(config: Config = None, data: Data = DEFAULT_DATA, quick: Quick = False) -> None:
    """Test each device in turn, and say what to fix. Stop the table first."""
    from controller.journal.store import Journal
    from controller.settings.table import table_settings
    from controller.setup.selftest import Selftest

    settings = table_settings(config, data)
    failures = 0
    with Journal(data):  # its lock keeps us off the pins of a running table
        for part, remedy in Selftest(settings, data, None if quick else _Terminal()).run():
            if remedy is None:
                typer.echo(f"ok    {part}")
            else:
                typer.echo(f"FAIL  {part}: {remedy}")
                failures += 1
    if failures:
        typer.echo(f"\n{failures} failed.")
        raise typer.Exit(1)
    typer.echo("\nAll passed." + (" Without --quick, more is tested." if quick else ""))


def lamps_off(config: Config = None, data: Data = DEFAULT_DATA) -> None:
    """Darken the lamps and silence the buzzer, after a controller that was killed."""
    from controller.journal.store import Journal
    from controller.settings.table import table_settings
    from controller.setup import devices

    settings = table_settings(config, data)
    with (
        Journal(data),
        closing(devices.new_panel(settings)) as panel,
        closing(devices.new_lamps(settings, panel)) as lamps,
    ):
        lamps.open()
