"""Setting a room up, as its database's owner: the schema, the office's role, and each table's."""

import re
import secrets
from contextlib import suppress
from importlib.resources import files

from psycopg.errors import InsufficientPrivilege
from psycopg.sql import SQL, Identifier, Literal

from controller.room import address
from controller.room.database import (
    VERSION,
    Database,
    connected,
    names,
    opened,
    other_version,
    value,
    version,
)
from controller.room.errors import RoomTrouble
from controller.settings.name import table_name

# What PostgreSQL lets everyone do unless it is told otherwise.
_NOBODY = """
REVOKE CREATE, TEMPORARY ON DATABASE {database} FROM PUBLIC;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
REVOKE ALL ON ALL TABLES IN SCHEMA doorcard FROM PUBLIC;
REVOKE ALL ON ALL ROUTINES IN SCHEMA doorcard FROM PUBLIC;
REVOKE ALL ON {views} FROM PUBLIC;
GRANT USAGE ON SCHEMA doorcard TO PUBLIC;
GRANT SELECT (version) ON doorcard.room TO PUBLIC;
"""
_NO_LARGE_OBJECTS = """
REVOKE EXECUTE ON FUNCTION lo_creat(integer), lo_create(oid), lo_from_bytea(oid, bytea) FROM PUBLIC
"""
_OFFICE = """
GRANT CONNECT ON DATABASE {database} TO {role};
GRANT USAGE ON SCHEMA public TO {role};
GRANT SELECT ON {views}, doorcard.hands TO {role};
GRANT EXECUTE ON FUNCTION doorcard.moment, doorcard.whole, doorcard.units TO {role};
ALTER ROLE {role} SET default_transaction_read_only = on;
"""
# The timeouts clear away what a table that lost its power has left open.
_TABLE = """
GRANT CONNECT ON DATABASE {database} TO {role};
GRANT EXECUTE ON FUNCTION
    doorcard.marks, doorcard.append, doorcard.ends_at, doorcard.damaged, doorcard.beat TO {role};
ALTER ROLE {role} CONNECTION LIMIT 8;
ALTER ROLE {role} SET statement_timeout = '60s';
ALTER ROLE {role} SET idle_in_transaction_session_timeout = '10s';
ALTER ROLE {role} SET tcp_keepalives_idle = 20;
ALTER ROLE {role} SET tcp_keepalives_interval = 5;
"""
VIEWS = (
    "tables", "hands", "shifts", "rulings", "incidents", "faults", "flags", "journals", "facts",
    "entries",
)  # fmt: skip


def init(url: str, *, new_password: bool = False, host: str | None = None) -> str | None:
    """Make or upgrade the schema. Gives the office's address, if it has a new password."""
    with connected(url) as db, db.transaction():
        _check_server(db)
        found = version(db)
        if found > VERSION:
            raise RoomTrouble(other_version(found))
        for script in sorted(files("controller.room").joinpath("schema").iterdir(), key=_step):
            if _step(script)[0] > found:
                db.execute(script.read_bytes())
        if not found:
            db.execute("INSERT INTO doorcard.room VALUES (0, %s)", [_new_role(db, "office")])
        office = value(db, "UPDATE doorcard.room SET version = %s RETURNING office", VERSION)
        _grant(db, _NOBODY + _OFFICE, office)
        if _is_superuser(db):
            db.execute(_NO_LARGE_OBJECTS)
        return _with_new_password(db, url, office, host) if new_password or not found else None


def add(url: str, name: str, *, new_password: bool = False, host: str | None = None) -> str:
    """Give a table its role, and return its address. `host` is the server as the table names it."""
    name = table_name(name)
    with opened(url) as db:
        with db.transaction():
            role = _role_of(db, name) if new_password else _new_table(db, name)
            given = _with_new_password(db, url, role, host)
        with suppress(InsufficientPrivilege):  # a table that was stolen may still be signed in
            query = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s"
            db.execute(query, [role])
    return given


def clear(url: str, name: str, reason: str) -> int:
    """Mark a table's flags as looked into. They stay on record, with the reason."""
    if not reason.strip() or not reason.isprintable():
        raise RoomTrouble("Say on one line what was found, with --reason.")
    with opened(url) as db:
        query = """UPDATE doorcard.flags SET cleared = now(), reason = %s
            WHERE table_id = (SELECT id FROM doorcard.tables WHERE name = %s) AND cleared IS NULL"""
        return db.execute(query, [reason.strip(), *names(db, name)]).rowcount


def _check_server(db: Database) -> None:
    if db.info.server_version < 15_00_00:
        raise RoomTrouble("A room needs PostgreSQL 15 or later.")
    encoding = db.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise RoomTrouble(
            f"That database is in {encoding}, which cannot hold every name. Make one with"
            " `createdb --encoding UTF8 --template template0`."
        )


def _new_table(db: Database, name: str) -> str:
    db.execute("LOCK doorcard.room IN EXCLUSIVE MODE")  # against another `add` of the same name
    if name.casefold() in map(str.casefold, names(db)):
        raise RoomTrouble(
            f"The room has a table named “{name}” already. Choose another name, or give that"
            " table a new password with --new-password."
        )
    role = _new_role(db, name)
    db.execute("INSERT INTO doorcard.tables (name, role) VALUES (%s, %s)", [name, role])
    _grant(db, _TABLE, role)
    if _is_superuser(db):
        _grant(db, "ALTER ROLE {role} SET temp_file_limit = '100MB'", role)
    return role


def _role_of(db: Database, name: str) -> str:
    return str(value(db, "SELECT role FROM doorcard.tables WHERE name = %s", *names(db, name)))


def _is_superuser(db: Database) -> bool:
    return db.info.parameter_status("is_superuser") == "on"


def _step(script: object) -> tuple[int, int]:
    """schema/2.1-name.sql is the first step from version 1 to version 2."""
    version, step = re.findall(r"(\d+)\.(\d+)-[^/]*$", str(script))[0]
    return int(version), int(step)


def _new_role(db: Database, name: str) -> str:
    """Roles belong to the whole server, which may hold other rooms."""
    words = re.findall("[a-z0-9]+", name.lower())
    role = "_".join(["doorcard", *words])[:50] + f"_{secrets.token_hex(4)}"
    db.execute(SQL("CREATE ROLE {} LOGIN").format(Identifier(role)))
    return role


def _grant(db: Database, statements: str, role: str) -> None:
    views = SQL(", ").join(Identifier("public", view) for view in VIEWS)
    given = {"database": Identifier(db.info.dbname), "role": Identifier(role), "views": views}
    db.execute(SQL(statements).format(**given))


def _with_new_password(db: Database, url: str, role: str, host: str | None = None) -> str:
    """The server is sent only the password's hash, so no log of its can hold the password."""
    password = secrets.token_hex(24)
    hashed = db.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256")
    db.execute(SQL("ALTER ROLE {} PASSWORD {}").format(Identifier(role), Literal(hashed.decode())))
    where = address.options(url) | {"dbname": db.info.dbname}
    if host:
        where = {"host": host, "port": str(db.info.port), "dbname": db.info.dbname}
    return address.as_url(address.signing_in(where, role, password))
