"""`doorcard room`: manage the database of a room of tables, its uplinks and its office page."""

import json
import time
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from controller.cli.common import (
    DEFAULT_DATA,
    Config,
    Data,
    Json,
    check_output_path,
    group,
    start_logging,
)
from controller.cli.journal import Csv, Html, Since, Until, output_report, reading
from firmware_bridge.errors import BadInput

if TYPE_CHECKING:
    from controller.room.status import ViewSource

NO_TABLE = "The room has no table yet. Add one with `doorcard room add`."

app = group("Keep the records of a room of tables in PostgreSQL.")
person = group("Say who may sign in to the office page.")
app.add_typer(person, name="person")


def require_psycopg() -> None:
    if not find_spec("psycopg"):
        raise BadInput("A room needs psycopg. Install it with: pip install 'psycopg[binary]'")


def require_office() -> None:
    if not all(map(find_spec, ("psycopg", "aiohttp_session", "cryptography"))):
        raise BadInput("The office needs Doorcard's extra `room`: pip install '.[room]'")


def _with_psycopg(url: str) -> str:
    require_psycopg()
    return url


Database = Annotated[
    str,
    typer.Option(
        "--database",
        envvar="DOORCARD_DATABASE",
        metavar="URL",
        callback=_with_psycopg,
        help="postgresql://USER@HOST/DATABASE, or service=NAME, which hides a password from ps.",
    ),
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The table's name.")]
PersonName = Annotated[str, typer.Argument(metavar="NAME", help="What they sign in as.")]
Table = Annotated[str | None, typer.Option(metavar="NAME", help="Only this table.")]
Host = Annotated[
    str | None, typer.Option(help="The server's name, for the address that is printed.")
]
NewPassword = Annotated[
    bool, typer.Option("--new-password", help="Replace the password of the role that it has.")
]
Port = Annotated[
    int | None,
    typer.Option(min=1, max=65535, help="Of the dealer's screen, if not that in the settings."),
]


def _view_source(port: int | None, config: Path | None, data: Path) -> "ViewSource":
    from controller.room.status import from_screen, from_settings

    return from_screen(port) if port else from_settings(config or data / "table.toml")


@app.command()
def init(
    database: Database, host: Host = None, new_password: NewPassword = False, as_json: Json = False
) -> None:
    """Make or upgrade the room's schema, and give the office a role that can only read."""
    from controller.room import address, admin
    from controller.room.database import VERSION

    with reading() as progress:
        office = admin.init(database, new_password=new_password, host=host, progress=progress)
    if as_json:
        print(json.dumps({"version": VERSION, "url": office}))
        return
    print(f"The room's schema is version {VERSION}.")
    if office:
        print(f"The office reads it at this address, which is not shown again:\n\n{office}\n")
        print("To use it as `--database service=office`, add this to ~/.pg_service.conf:\n")
        print(address.service("office", office))


@app.command()
def add(
    name: Name,
    database: Database,
    host: Host = None,
    new_password: NewPassword = False,
    as_json: Json = False,
) -> None:
    """Give a table a role of its own, which can only add to that table's record."""
    from controller.room import address, admin
    from controller.settings.name import table_name

    url = admin.add(database, name, new_password=new_password, host=host)
    if as_json:
        print(json.dumps({"table": table_name(name), "url": url}))
        return
    print(f"{table_name(name)} sends to this address, which is not shown again:\n\n{url}\n")
    print("On an installed table, save it as /etc/doorcard/room.conf:\n")
    print(address.service("room", url, sslrootcert="/etc/doorcard/room.crt"))


@app.command()
def sync(database: Database, data: Data = DEFAULT_DATA, as_json: Json = False) -> None:
    """Send a stopped table's journal, or a backup, once. Only its public record goes."""
    from controller.room import delivery

    with reading() as progress:
        taken, flags = delivery.sync(data, database, progress)
    if as_json:
        print(json.dumps({"ok": not flags, "sent": taken, "flags": flags}))
    else:
        print(f"Entries that were new to the room: {taken:,}.")
        for flag in flags:
            print(f"The room has flagged this table. {flag}")
    raise typer.Exit(1 if flags else 0)


@app.command()
def uplink(
    database: Database,
    feed: Annotated[
        Path | None,
        typer.Option(metavar="SOCKET", help="Take the record from this feed, and not from --data."),
    ] = None,
    port: Port = None,
    config: Config = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Follow a running table, and keep the room up with it."""
    import threading

    from controller.room import feed as feeds
    from controller.room.uplink import Uplink

    start_logging()
    if feed is None and not data.is_dir():
        raise BadInput(f"There is no folder {data}. Name the table's with --data.")
    source = feeds.at(feed) if feed else feeds.beside(data, _view_source(port, config, data))
    Uplink(database, source).run(threading.Event())


@app.command(hidden=True)
def feed(port: Port = None, config: Config = None, data: Data = DEFAULT_DATA) -> None:
    """Give the public record to the uplink whose socket is standard input."""
    import socket

    from controller.room.feed import serve

    serve(socket.socket(fileno=0), data, _view_source(port, config, data))


@app.command()
def serve(
    database: Database,
    listen: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Any other, such as 0.0.0.0, needs --certificate.",
        ),
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8077,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Serve by TLS, and only to people who sign in."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")
    ] = None,
    day_starts: Annotated[
        datetime,
        typer.Option(formats=["%H:%M"], metavar="HH:MM", help="When a gaming day begins."),
    ] = "06:00",  # type: ignore[assignment]
) -> None:
    """Serve the office page, which only reads. Its times are in this machine's zone."""
    require_office()
    from controller.room.office.listening import listening
    from controller.room.office.server import Office
    from controller.runtime.service import stop_signal

    start_logging()
    where = listening(listen, certificate, key)
    with stop_signal() as stop, Office(database, port, day_starts.time(), where) as office:
        print(f"The office page is at {office.url} (Ctrl-C stops it)", flush=True)
        stop.wait()


@app.command()
def report(
    database: Database,
    table: Table = None,
    csv: Csv = None,
    html: Html = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Each table's report, as `journal report` gives it, and the flags that stand."""
    from controller.reports import times
    from controller.room import report as room_report
    from controller.room.database import opened

    check_output_path(csv, ".csv")
    check_output_path(html, ".html")
    if html and table is None:
        raise BadInput("A page is of one table. Name it with --table.")
    span = times.span(since, until, int(time.time() * 1000))
    with opened(database) as db:
        reports = room_report.report(db, span, table)
        sections = room_report.of_the_room(db, reports)
    if not reports:
        typer.echo(NO_TABLE, err=True)
        return
    [page, *_] = reports.values()
    output_report(sections, page, csv, html, as_json)


@app.command()
def verify(database: Database, table: Table = None, as_json: Json = False) -> None:
    """Check every link and figure that the room holds, and name each table that is flagged."""
    from controller.reports.export import printable
    from controller.room.database import opened
    from controller.room.verify import verdict_lines, verify

    with reading() as progress, opened(database) as db:
        verdicts = verify(db, table, progress)
    for verdict in verdicts:
        if as_json:
            print(json.dumps({"section": "summary", "ok": not verdict.fault, **verdict._asdict()}))
        else:
            print(*map(printable, verdict_lines(verdict)), sep="\n")
    if not verdicts:
        typer.echo(NO_TABLE, err=True)
    raise typer.Exit(1 if any(verdict.fault for verdict in verdicts) else 0)


@app.command()
def clear(
    name: Name,
    database: Database,
    reason: Annotated[str, typer.Option(help="What was found. It is kept with the flags.")],
) -> None:
    """Mark a table's flags as looked into. Only the database's owner can."""
    from controller.room import admin

    print(f"Flags cleared: {admin.clear(database, name, reason)}.")


@app.command()
def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="Its name from now on.")],
    database: Database,
) -> None:
    """Give a table another name. It keeps its history and its address."""
    from controller.room import admin
    from controller.settings.name import table_name

    admin.rename(database, name, new_name)
    print(f"It is now “{table_name(new_name)}”. Write the same name in the table's settings.")


@app.command()
def retire(name: Name, database: Database) -> None:
    """Take a table out of use. Its address stops working, and its figures stay."""
    from controller.room import admin

    if admin.retire(database, name):
        print("It is retired, and its figures stay. `add --new-password` would bring it back.")
    else:
        print("It had sent nothing, and has been removed.")


@app.command()
def disown(
    name: Name,
    database: Database,
    reason: Annotated[str, typer.Option(help="What was found. It is kept with the flags.")],
    journal: Annotated[
        int | None,
        typer.Option(min=1, max=2**31 - 1, help="Its number in the room, as `verify` gives it."),
    ] = None,
    up_to: Annotated[
        int | None,
        typer.Option(
            min=0, max=2**62, metavar="ENTRY", help="Only this much of it. With 0, take it back."
        ),
    ] = None,
) -> None:
    """Take a journal that was filed wrongly out of a table's figures. It stays on record."""
    from controller.room import overlaps

    print(overlaps.disown(database, name, journal, reason, up_to))


@app.command()
def refile(database: Database, table: Table = None) -> None:
    """Derive every figure again from the entries that the room holds, as `verify` may advise."""
    from controller.room import admin

    with reading() as progress:
        changed = admin.refile(database, table, progress)
    print(f"Entries whose figures were put right: {changed:,}.")


@person.command("add")
def add_person(
    name: PersonName, database: Database, new_password: NewPassword = False, as_json: Json = False
) -> None:
    """Give a person a role of their own, which can only read."""
    from controller.room import admin

    added, password = admin.add_person(database, name, new_password=new_password)
    if as_json:
        print(json.dumps({"name": added.name, "role": added.role, "password": password}))
    else:
        print(f"{added.name} signs in with this password, which is not shown again:\n\n{password}")


@person.command("remove")
def remove_person(name: PersonName, database: Database) -> None:
    """Remove a person's role. Any page that they have open is signed out at once."""
    from controller.room import admin

    print(f"{admin.remove_person(database, name)} can no longer sign in.")


@person.command("list")
def list_people(database: Database, as_json: Json = False) -> None:
    """List the people who may sign in, with their roles."""
    from controller.room.database import opened
    from controller.room.people import people

    with opened(database) as db:
        found = people(db)
    for name, role, _ in found:
        print(json.dumps({"name": name, "role": role}) if as_json else f"{name}  ({role})")
    if not found:
        typer.echo("Nobody may sign in yet. Use `doorcard room person add`.", err=True)
