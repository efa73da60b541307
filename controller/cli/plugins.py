"""`doorcard plugins`: list the installed plug-ins."""

import json

import typer

from controller.cli.common import Json


def plugins(as_json: Json = False) -> None:
    """List the readers, lamp drivers and simulated faults that are installed. It loads none."""
    from firmware_bridge.plugins import installed

    for group in "readers", "lamps", "faults":
        for name, offers in sorted(installed(f"doorcard.{group}").items()):
            for package, version, _ in offers:
                row = {"group": group, "name": name, "package": package, "version": version}
                text = f"{group:<8} {name:<16} {package} {version}"
                typer.echo(json.dumps(row) if as_json else text)
