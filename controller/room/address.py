"""Parses the address of a room's database, and requires verified TLS for any other machine.

libpq takes each setting from the URL, or else from a service file, or else from the environment.
The host is resolved from all three here and passed explicitly, so that the host that is checked is
the host that is used.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import Conninfo

from controller.room.errors import RoomTrouble

Options = dict[str, str]

_WHERE = ("host", "hostaddr", "port")
# Without these timeouts, a pulled cable would hang a connection for a quarter of an hour.
_TIMEOUTS = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
# GSS would be tried before TLS, and checks no certificate.
_VERIFIED = {"sslmode": "verify-full", "gssencmode": "disable"}


def options(url: str) -> Options:
    given = _parsed(url)
    with _service(given.get("service")):
        found = {o.keyword.decode(): o.val.decode() for o in Conninfo.get_defaults() if o.val}
    merged = found | given
    chosen = {name: value for name, value in _TIMEOUTS.items() if name not in merged}
    chosen |= given | {name: merged.get(name, "") for name in _WHERE}
    if not is_local(chosen):
        chosen |= _VERIFIED
    return chosen | {"client_encoding": "UTF8", "fallback_application_name": "doorcard"}


def is_local(chosen: Options) -> bool:
    """Whether every host is a socket, a loopback address or "localhost". No name is resolved."""
    hosts = f"{chosen['host']},{chosen['hostaddr']}".split(",")
    return all(_is_this_machine(host) for host in hosts)


def for_role(chosen: Options, role: str, password: str) -> Options:
    """Options for another role on the same database, without this role's credentials."""
    shared = (*_WHERE, "dbname", "sslmode", "sslrootcert")
    kept = {name: chosen[name] for name in shared if chosen.get(name)}
    return kept | {"user": role, "password": password}


def as_url(chosen: Options) -> str:
    rest = dict(chosen)
    user, password, name = (quote(rest.pop(key), safe="") for key in ("user", "password", "dbname"))
    where = ""
    if not set(rest.get("host", "/")) & set("/@,") and "," not in rest.get("port", ""):
        host = rest.pop("host")
        where = f"[{host}]" if ":" in host else host
        where += f":{rest.pop('port')}" if "port" in rest else ""
    query = f"?{urlencode(rest, safe='/', quote_via=quote)}" if rest else ""
    return f"postgresql://{user}:{password}@{where}/{name}{query}"


def service(name: str, url: str, **more: str) -> str:
    """The same address as a section of libpq's service file."""
    chosen = _parsed(url) | more
    return "\n".join([f"[{name}]", *(f"{key}={value}" for key, value in chosen.items())])


def _parsed(url: str) -> Options:
    # libpq's own error is hidden, because it quotes the address with its password. An address with
    # an unescaped @ or / in the password is refused too: part of the password would be taken for
    # the host, port or database, and later messages would quote it.
    with suppress(psycopg.Error, UnicodeError):
        given = {name: str(value) for name, value in conninfo_to_dict(url.strip()).items()}
        ports = given.get("port", "").replace(",", "") or "0"
        misread = "@" in given.get("host", "")[1:] + given.get("dbname", "") or not ports.isdigit()
        if given and not misread:
            return given
    raise RoomTrouble(
        "That is not a database's address. Write postgresql://USER:PASSWORD@HOST/DATABASE, with"
        " %40 for an @ in the password and %2F for a /, or service=NAME."
    )


@contextmanager
def _service(name: str | None) -> Iterator[None]:
    """Set PGSERVICE briefly: libpq reports a service file's values only for that service."""
    before = os.environ.get("PGSERVICE")
    if name is None or name == before:
        yield
        return
    os.environ["PGSERVICE"] = name
    try:
        yield
    finally:
        del os.environ["PGSERVICE"]
        os.environ.update({"PGSERVICE": before} if before else {})


def _is_this_machine(host: str) -> bool:
    if host in ("", "localhost") or host.startswith(("/", "@")):
        return True
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return False
