"""`doorcard run`: run the table on its real devices."""

from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Config, Data, start_logging

Verbose = Annotated[bool, typer.Option("--verbose", help="Log each step. No level names a card.")]
Unattended = Annotated[
    bool,
    typer.Option(
        "--unattended",
        help="Show what stops the start on the screen, and start once it is mended. For a service.",
    ),
]


def run(
    config: Config = None,
    data: Data = DEFAULT_DATA,
    verbose: Verbose = False,
    unattended: Unattended = False,
) -> None:
    """Run the table on its real devices, and serve the dealer's screen on 127.0.0.1."""
    from controller.runtime.service import run_table, run_unattended
    from controller.settings.table import table_settings

    start_logging(verbose)
    if unattended:
        run_unattended(config, data)
    else:
        run_table(table_settings(config, data), data)
