"""The database owner's tasks: create or upgrade the schema, and manage tables, people and roles."""

import re
import secrets
from importlib.resources import files

from psycopg.sql import SQL, Identifier, Literal

from controller.journal.audit import Progress
from controller.room import address, filing, people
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
from controller.settings.name import LONGEST, is_name, table_name, tidy

# Revoke what PostgreSQL grants to everyone by default.
_REVOKE_DEFAULTS = """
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
GRANT SELECT ON {views}, {own_views} TO {role};
GRANT SELECT (id, name, retired) ON doorcard.tables TO {role};
GRANT EXECUTE ON FUNCTION doorcard.moment, doorcard.whole, doorcard.units TO {role};
ALTER ROLE {role} SET default_transaction_read_only = on;
ALTER ROLE {role} SET jit = off;
"""
_INTAKE = """
GRANT EXECUTE ON FUNCTION
    doorcard.marks, doorcard.append, doorcard.ends_at, doorcard.damaged, doorcard.beat TO {role};
"""
# The timeouts close the sessions that a table leaves open when it loses power.
_TABLE = """
GRANT CONNECT ON DATABASE {database} TO {role};
ALTER ROLE {role} CONNECTION LIMIT 8;
ALTER ROLE {role} SET statement_timeout = '60s';
ALTER ROLE {role} SET idle_in_transaction_session_timeout = '10s';
ALTER ROLE {role} SET tcp_keepalives_idle = 20;
ALTER ROLE {role} SET tcp_keepalives_interval = 5;
"""
VIEWS = (
    "tables", "hands", "shifts", "rulings", "incidents", "faults", "flags", "journals", "facts",
    "entries", "seats", "transactions", "jackpots", "fund",
)  # fmt: skip
# Views in the schema doorcard that the office page, the report and `verify` read.
OWN_VIEWS = (
    "hands", "counted_hands", "seated_hands", "closings", "filed", "stray_figures",
    "shared_entries", "admitted",
)  # fmt: skip
_PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none of them looks like another


def init(
    url: str,
    *,
    new_password: bool = False,
    host: str | None = None,
    progress: Progress | None = None,
) -> str | None:
    """Create or upgrade the schema. Returns the office's address if it was given a new password."""
    with connected(url) as db:
        with db.transaction():
            _check_server(db)
            found = version(db)
            if found > VERSION:
                raise RoomTrouble(other_version(found))
            if found < VERSION:
                _upgrade(db, found, progress)
            office = value(db, "SELECT office FROM doorcard.settings")
            _grant(db, _REVOKE_DEFAULTS + _OFFICE, office)
            for person in people.people(db):
                _grant(db, _OFFICE, person.role)
            if _is_superuser(db):
                db.execute(_NO_LARGE_OBJECTS)
            if found and not new_password:
                return None
            given = _with_new_password(db, url, office, host)
        _sign_out(db, office)
        return given


def _upgrade(db: Database, found: int, progress: Progress | None) -> None:
    """Migrate the SQL tables a version at a time, then recreate functions, views and figures."""
    scripts = [f"tables-{step}" for step in range(found + 1, VERSION + 1)]
    if found:
        views = [f"public.{view}" for view in VIEWS]
        db.execute("SELECT set_config('doorcard.views', %s::text[]::text, true)", [views])
        scripts.insert(0, "before-upgrade")
    for script in *scripts, "counting", "intake", "views":
        db.execute(files("controller.room").joinpath(f"schema/{script}.sql").read_bytes())
    if not found:
        db.execute("INSERT INTO doorcard.settings VALUES (0, %s)", [_new_role(db, "office")])
    db.execute("UPDATE doorcard.settings SET version = %s", [VERSION])
    for (role,) in db.execute("SELECT role FROM doorcard.tables").fetchall():
        _grant(db, _INTAKE, role)
    if found:
        filing.refile(db, names(db), progress)
        db.execute("SELECT doorcard.check_name(j) FROM doorcard.journals j")
        db.execute("ANALYZE doorcard.journals, doorcard.facts, doorcard.records, doorcard.hands")


def add(url: str, name: str, *, new_password: bool = False, host: str | None = None) -> str:
    """Give a table its role, and return its address. `host` is the server as the table names it."""
    name = table_name(name)
    with opened(url) as db:
        with db.transaction():
            role = _reinstate(db, name) if new_password else _new_table(db, name)
            given = _with_new_password(db, url, role, host)
        _sign_out(db, role)
    return given


def rename(url: str, old: str, new: str) -> None:
    """Rename a table. Its history, role and address stay as they are."""
    new = table_name(new)
    with opened(url) as db, db.transaction():
        [old] = names(db, old)
        if new.casefold() != old.casefold():
            _check_free(db, new, "Rename that one first, or retire it if it has sent nothing.")
        query = """UPDATE doorcard.tables SET name = %s, former_names = former_names || name
            WHERE name = %s"""
        db.execute(query, [new, old])


def retire(url: str, name: str) -> bool:
    """Stop a table from sending, and remove its tile from the office page.

    Returns True if the table has a record, which is kept. A table without one is deleted, and its
    name is free again.
    """
    with opened(url) as db:
        with db.transaction():
            query = "UPDATE doorcard.tables SET retired = now() WHERE name = %s RETURNING id, role"
            [(table, role)] = db.execute(query, names(db, name))
            _grant(db, "ALTER ROLE {role} NOLOGIN", role)
            db.execute("DELETE FROM doorcard.live WHERE table_id = %s", [table])
            query = """DELETE FROM doorcard.tables t WHERE id = %s
                AND NOT EXISTS (SELECT FROM doorcard.journals WHERE table_id = t.id)
                AND NOT EXISTS (SELECT FROM doorcard.flags WHERE table_id = t.id)"""
            kept = not db.execute(query, [table]).rowcount
        _sign_out(db, role)
    return kept


def add_person(url: str, name: str, *, new_password: bool = False) -> tuple[people.Person, str]:
    """Give a person a role that can only read. Returns the password, which is made for a phone."""
    groups = ("".join(secrets.choice(_PASSWORD_LETTERS) for _ in range(4)) for _ in range(4))
    password = "-".join(groups)
    with opened(url) as db:
        with db.transaction():
            role = _person(db, name).role if new_password else _new_person(db, tidy(name))
            _set_password(db, role, password)
            db.execute("UPDATE doorcard.people SET admission = DEFAULT WHERE role = %s", [role])
        _sign_out(db, role)
        return _person(db, name), password


def remove_person(url: str, name: str) -> str:
    """Remove a person and their role, and end their sessions. Returns the name."""
    with opened(url) as db:
        name, role, _ = _person(db, name)
        exists = value(db, "SELECT true FROM pg_roles WHERE rolname = %s", role)
        if exists:
            _grant(db, "ALTER ROLE {role} NOLOGIN", role)
            _sign_out(db, role)
        with db.transaction():
            db.execute("DELETE FROM doorcard.people WHERE role = %s", [role])
            if exists:
                _join(db, role)
                _grant(db, "DROP OWNED BY {role}; DROP ROLE {role}", role)
    return name


def _everyone(db: Database) -> list[people.Person]:
    """Unlike `people.people`, this has those whose roles were barred or dropped by hand."""
    return [people.Person(*row) for row in db.execute("TABLE doorcard.people")]


def _person(db: Database, name: str) -> people.Person:
    if person := people.named(name, _everyone(db)):
        return person
    raise RoomTrouble(f"Nobody named “{tidy(name)}” may sign in. See `doorcard room person list`.")


def _new_person(db: Database, name: str) -> str:
    if not is_name(name):
        raise RoomTrouble(f"Write a name of 1 to {LONGEST} printable characters.")
    db.execute("LOCK doorcard.people IN EXCLUSIVE MODE")  # so that nobody takes the name meanwhile
    if known := people.named(name, _everyone(db)):
        raise RoomTrouble(f"{known.name} may sign in already. Did you mean --new-password?")
    role = _new_role(db, f"person {name}")
    db.execute("INSERT INTO doorcard.people (name, role) VALUES (%s, %s)", [name, role])
    # The rights are granted one by one. A member of the office's role could change its password.
    _grant(db, _OFFICE, role)
    return role


def refile(url: str, table: str | None, progress: Progress | None = None) -> int:
    with opened(url) as db:
        return filing.refile(db, names(db, table), progress)


def clear(url: str, name: str, reason: str) -> int:
    """Mark a table's flags as looked into. They stay on record, with the reason."""
    reason = one_line(reason)
    with opened(url) as db:
        query = """UPDATE doorcard.flags SET cleared = now(), reason = %s
            WHERE table_id = (SELECT id FROM doorcard.tables WHERE name = %s) AND cleared IS NULL"""
        return db.execute(query, [reason, *names(db, name)]).rowcount


def one_line(reason: str) -> str:
    if not reason.strip() or not reason.isprintable():
        raise RoomTrouble("Say on one line what was found, with --reason.")
    return reason.strip()


def _check_server(db: Database) -> None:
    if db.info.server_version < 15_00_00:
        raise RoomTrouble("A room needs PostgreSQL 15 or later.")
    encoding = db.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise RoomTrouble(
            f"That database is in {encoding}, which cannot hold every name. Make one with"
            " `createdb --encoding UTF8 --template template0`."
        )


def _check_free(db: Database, name: str, remedy: str) -> None:
    # So that nobody takes the name meanwhile.
    db.execute("LOCK doorcard.settings IN EXCLUSIVE MODE")
    if name.casefold() in map(str.casefold, names(db)):
        raise RoomTrouble(f"The room has a table named “{name}” already. {remedy}")


def _new_table(db: Database, name: str) -> str:
    remedy = "Choose another name, or give that table a new password with --new-password."
    _check_free(db, name, remedy)
    role = _new_role(db, name)
    db.execute("INSERT INTO doorcard.tables (name, role) VALUES (%s, %s)", [name, role])
    _grant(db, _INTAKE + _TABLE, role)
    if _is_superuser(db):
        _grant(db, "ALTER ROLE {role} SET temp_file_limit = '100MB'", role)
    return role


def _reinstate(db: Database, name: str) -> str:
    """Return an existing table's role, and bring the table back if it was retired."""
    query = "UPDATE doorcard.tables SET retired = NULL WHERE name = %s RETURNING role"
    role = str(value(db, query, *names(db, name)))
    _grant(db, "ALTER ROLE {role} LOGIN", role)
    return role


def _sign_out(db: Database, role: str) -> None:
    """End a role's sessions, which outlive a change of password. A stolen table may have one."""
    query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = %s"
    with db.transaction(force_rollback=True):
        _join(db, role)
        db.execute(query, [role])


def _join(db: Database, role: str) -> None:
    """Only a role's member may end its sessions or rights. The owner made it, and so can join."""
    if not value(db, "SELECT pg_has_role(%s, 'USAGE')", role):
        _grant(db, "GRANT {role} TO CURRENT_USER", role)


def _is_superuser(db: Database) -> bool:
    return db.info.parameter_status("is_superuser") == "on"


def _new_role(db: Database, name: str) -> str:
    """Create a role with a random suffix: roles are server-wide, and rooms may share a server."""
    words = re.findall("[a-z0-9]+", name.lower())
    role = "_".join(["doorcard", *words])[:50] + f"_{secrets.token_hex(4)}"
    db.execute(SQL("CREATE ROLE {} LOGIN").format(Identifier(role)))
    return role


def _grant(db: Database, statements: str, role: str) -> None:
    given = {
        "database": Identifier(db.info.dbname),
        "role": Identifier(role),
        "views": SQL(", ").join(Identifier("public", view) for view in VIEWS),
        "own_views": SQL(", ").join(Identifier("doorcard", view) for view in OWN_VIEWS),
    }
    db.execute(SQL(statements).format(**given))


def _set_password(db: Database, role: str, password: str) -> None:
    """Only the password's hash is sent, so it cannot reach the server's logs."""
    hashed = db.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256")
    db.execute(SQL("ALTER ROLE {} PASSWORD {}").format(Identifier(role), Literal(hashed.decode())))


def _with_new_password(db: Database, url: str, role: str, host: str | None = None) -> str:
    """Set a random password and return the address."""
    password = secrets.token_hex(24)
    _set_password(db, role, password)
    where = address.options(url) | {"dbname": db.info.dbname}
    if host:
        where = {"host": host, "port": str(db.info.port), "dbname": db.info.dbname}
    return address.as_url(address.for_role(where, role, password))
