"""`doorcard staff`: add, remove and list dealers and floor staff."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, Json, group
from firmware_bridge.errors import BadInput

app = group("Say who may deal, and who is the floor. A running table follows at once.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="As the screen will show it.")]
Role = Annotated[str, typer.Option(metavar="dealer|floor", help="The floor may also deal.")]


def read_pin(prompt: str, *, twice: bool = False) -> str:
    """Read a PIN from the terminal or stdin. A command line would show it to every user."""
    if sys.stdin.isatty():
        return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    return sys.stdin.buffer.readline(100).decode("utf-8-sig", "replace").strip()


def _check_folder(data: Path) -> None:
    """Require the folder to exist, so that a mistyped --data does not start a new staff list."""
    if not data.is_dir():
        raise BadInput(f"There is no folder {data}. Check --data, or run `doorcard init` first.")


def check_owner(data: Path) -> None:
    """Require the folder's owner: the table could not read a private file that root wrote."""
    _check_folder(data)
    if data.stat().st_uid != os.geteuid():
        raise BadInput(f"{data} is another user's. Run this as its owner, with sudo -u.")


@contextmanager
def refusals() -> Iterator[None]:
    from controller.rules.words import English, Refusal

    try:
        yield
    except Refusal as refusal:
        raise BadInput(f"{English().spell(refusal.words)}.") from None


@app.command()
def add(name: Name, role: Role = "dealer", data: Data = DEFAULT_DATA) -> None:
    """Add a person. The PIN, 4 to 12 digits, is asked for or read from standard input."""
    from controller.settings.staff import Staff

    if (wanted := role.strip().lower()) not in ("dealer", "floor"):
        raise BadInput(f"There is no role {role!r}. Write --role dealer or --role floor.")
    check_owner(data)
    staff, pin = Staff(data), read_pin("PIN", twice=True)
    with refusals():
        person = staff.add(name, "floor" if wanted == "floor" else "dealer", pin)
    print(f"{person.name} is on the staff, as {person.role}.")


@app.command()
def remove(name: Name, data: Data = DEFAULT_DATA) -> None:
    """Remove a person. For a forgotten PIN or a new role, remove and add them again."""
    from controller.settings.staff import Staff

    check_owner(data)
    with refusals():
        print(f"{Staff(data).remove(name).name} is no longer on the staff.")


@app.command("list")
def listing(data: Data = DEFAULT_DATA, as_json: Json = False) -> None:
    """List the staff."""
    from controller.settings.staff import Staff

    _check_folder(data)
    people = Staff(data).people
    for person in people:
        print(json.dumps(person._asdict()) if as_json else f"{person.role:8}{person.name}")
    if not people:
        print(f"There is nobody yet in {data}: use `doorcard staff add`.", file=sys.stderr)
