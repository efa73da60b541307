"""Connecting to a room's database, and saying in one line why that failed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import make_conninfo
from psycopg.pq import TransactionStatus

from controller.room import address
from controller.room.errors import RoomTrouble
from controller.settings.name import table_name

VERSION = 3  # of the schema
INTAKE = 1  # the version of the functions that tables call, and the one that tables see

Database = psycopg.Connection[tuple[Any, ...]]

# libpq gives no error code for a failed connection, so remedies are matched on its message.
_REMEDIES = {
    "root certificate file": "Name the certificate of the room's authority with sslrootcert.",
    "certificate": "Check sslrootcert, the host's name and this machine's clock.",
    "does not support SSL": "Any machine but this one is reached by TLS alone: turn it on there.",
    "not permitted to log in": "Its table has been retired.",
    "password": "Check the role and its password.",
    "pg_hba.conf": "Let this role in from this machine, in the server's pg_hba.conf.",
    "too many|slots are reserved": "Raise the server's max_connections.",
    "service file|of service": (
        "Write the service file as [NAME] and then key=value lines, with no spaces round the ="
        " and no byte-order mark."
    ),
    "": "Check the address, and that the server is running.",
}


@contextmanager
def opened(url: str) -> Iterator[Database]:
    """Connect in autocommit mode, and check that the room's schema suits this release."""
    with connected(url) as db:
        found = version(db)
        if found != VERSION and not (found == INTAKE and _is_a_table(db)):
            raise RoomTrouble(other_version(found))
        yield db


@contextmanager
def connected(url: str) -> Iterator[Database]:
    options = address.options(url)
    try:
        db = psycopg.connect(make_conninfo("", **options), autocommit=True)
    except (psycopg.Error, UnicodeError) as error:
        said = _one_line(error)
        remedy = next(text for sign, text in _REMEDIES.items() if re.search(sign, said))
        raise RoomTrouble(f"Cannot reach the room's database: {said}. {remedy}") from None
    try:
        with db:
            db.execute("SET jit = off")  # JIT compiling takes longer than any of our queries
            yield db
    except psycopg.Error as error:
        raise RoomTrouble(_failure(error)) from None


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Read from one consistent snapshot, or within the current transaction if there is one."""
    outermost = db.info.transaction_status == TransactionStatus.IDLE
    with db.transaction():
        if outermost:
            db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def version(db: Database) -> int:
    """The version of the room's schema, or 0 if the database has none."""
    if not value(db, "SELECT count(*) FROM pg_catalog.pg_namespace WHERE nspname = 'doorcard'"):
        return 0
    return int(value(db, "SELECT version FROM doorcard.room"))


def _is_a_table(db: Database) -> bool:
    """Whether this is a table's role, which, unlike the office's, cannot read the views."""
    return not value(db, "SELECT has_table_privilege('public.hands', 'SELECT')")


def other_version(found: int) -> str:
    if not found:
        return "That database is not a room. Make it one with `doorcard room init`."
    remedy = "Install a newer release here" if found > VERSION else "Run `doorcard room init`"
    return f"The room's schema is version {found}, and this Doorcard needs {VERSION}. {remedy}."


def value(db: Database, query: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    row = db.execute(query, values or None).fetchone()
    return row[0] if row else None


def names(db: Database, table: str | None = None) -> list[str]:
    """All tables' names, retired ones too, or just the one that matches `table` in any case."""
    found: list[str] = value(db, "SELECT array_agg(name) FROM doorcard.tables") or []
    wanted = [
        name for name in found if table is None or name.casefold() == table_name(table).casefold()
    ]
    if table is not None and not wanted:
        raise RoomTrouble(f"The room has no table named “{table}”.")
    return sorted(wanted, key=str.casefold)


def _failure(error: psycopg.Error) -> str:
    said = error.diag.message_primary or _one_line(error)
    match error:
        case errors.RaiseException():
            return f"The room refused: {said}"
        case errors.DiskFull():
            return f"The room's database is full: {said}. Free space on its server."
        case errors.InsufficientPrivilege():
            return (
                f"This role may not do that: {said}. To send, give the address that `room add`"
                " printed. To read, give the one that `room init` printed. To set up, give that of"
                " the database's owner, who needs CREATEROLE."
            )
        case errors.ReadOnlySqlTransaction():
            return "This role or this server can only read. Check the address."
        case psycopg.OperationalError():
            return f"The room's database stopped answering: {said}."
    return f"The room's database failed: {said}."


def _one_line(error: Exception) -> str:
    said = str(error).strip().partition("\n")[0].removeprefix("connection failed: ")
    return " ".join(said.split()).rstrip(".")
