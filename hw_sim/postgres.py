"""A scratch PostgreSQL server from Debian's package, for the simulated room and for tests.

It has a temporary folder and a loopback port of its own, and never touches a server that is
already on the machine.
"""

import itertools
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from firmware_bridge.errors import BadInput

DEBIAN = Path("/usr/lib/postgresql")
HOST_NAMES = "IP:127.0.0.1,DNS:localhost,DNS:room.test"  # the names on the certificate

_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",  # which risks nothing unless the machine itself goes down
}
# The sweeper waits for its input to close and then removes the server, so it cleans up however its
# parent ends, even by SIGKILL.
_SWEEPER = 'read -r _; "$1" stop --pgdata "$2/data" --mode immediate; rm -rf "$2"'


def programs() -> Path:
    """The folder of the newest PostgreSQL that is installed."""
    found = [initdb.parent for initdb in DEBIAN.glob("*/bin/initdb")]
    if not found:
        raise BadInput("PostgreSQL is not installed. On Debian: sudo apt-get install postgresql")
    return max(found, key=lambda folder: float(folder.parent.name))


class ScratchPostgres:
    """A server that runs only within its `with` block. Every role signs in by password.

    With `tls` it also offers TLS, under the self-signed `certificate`. `settings` go into
    postgresql.conf. Its folder is made in `within`, or else in the system's temporary folder.
    """

    def __init__(
        self,
        *,
        tls: bool = False,
        settings: Mapping[str, object] | None = None,
        within: Path | None = None,
    ) -> None:
        self._within = within
        self._programs = programs()
        self._tls = tls
        self._settings = {**_SETTINGS, **(settings or {})}
        self._password = secrets.token_urlsafe()
        self._numbers = itertools.count(1)

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="doorcard-postgres-", dir=self._within))
        self.certificate = self.folder / "server.crt"
        self.log = self.folder / "server.log"
        self._data = self.folder / "data"
        self._owner = _owner()
        self._chown(self.folder)
        self._sweeper = subprocess.Popen(
            ["/bin/sh", "-c", _SWEEPER, "sweeper", self._programs / "pg_ctl", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **self._isolation(),
        )
        try:
            self._create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._sweeper.communicate()

    @property
    def url(self) -> str:
        """The superuser's address, with its password."""
        return self._url_of("postgres")

    def new_database(self) -> str:
        """Make an empty database, and return the superuser's address for it."""
        name = f"room{next(self._numbers)}"
        server = "--host", "127.0.0.1", "--port", str(self.port), "--username", "postgres"
        self._run(self._programs / "createdb", *server, name, PGPASSWORD=self._password)
        return self._url_of(name)

    def start(self) -> None:
        """Start the server on the same port as before, and wait until it takes connections."""
        self._run(self._programs / "pg_ctl", "start", "--pgdata", self._data, "--log", self.log)

    def stop(self, *, crash: bool = False) -> None:
        """Stop the server. After a `crash`, the next start recovers from the write-ahead log."""
        mode = "immediate" if crash else "fast"
        self._run(self._programs / "pg_ctl", "stop", "--pgdata", self._data, "--mode", mode)

    def restart(self, *, crash: bool = False) -> None:
        self.stop(crash=crash)
        self.start()

    def _url_of(self, database: str) -> str:
        return f"postgresql://postgres:{self._password}@127.0.0.1:{self.port}/{database}"

    def _create(self) -> None:
        password_file = self.folder / "password"
        password_file.write_text(self._password)
        self._chown(password_file)
        self._run(
            self._programs / "initdb",
            *("--pgdata", self._data, "--username", "postgres", "--pwfile", password_file),
            *("--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C.UTF-8", "--no-sync"),
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        settings = {**self._settings, "port": self.port}
        if self._tls:
            key = self.folder / "server.key"
            self._run(
                *("openssl", "req", "-x509", "-noenc", "-subj", "/CN=Doorcard scratch server"),
                *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
                *("-addext", f"subjectAltName={HOST_NAMES}"),
                *("-keyout", key, "-out", self.certificate),
            )
            settings |= {"ssl": "on", "ssl_cert_file": self.certificate, "ssl_key_file": key}
        with (self._data / "postgresql.conf").open("a") as conf:
            conf.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def _chown(self, path: Path) -> None:
        if self._owner:
            shutil.chown(path, self._owner["user"], self._owner["group"])

    def _isolation(self, **variables: str) -> dict[str, Any]:
        """Popen's arguments for a program that neither Ctrl-C nor the user's PG variables reach."""
        environment = {"PATH": os.defpath, **variables}
        return {"cwd": "/", "env": environment, "start_new_session": True, **self._owner}

    def _run(self, *command: str | Path, **variables: str) -> None:
        ran = subprocess.run(
            command, capture_output=True, text=True, **self._isolation(**variables)
        )
        if ran.returncode:
            logged = self.log.read_text().splitlines()[-3:] if self.log.exists() else []
            why = "\n".join([ran.stderr.strip(), *logged])
            raise BadInput(f"The scratch PostgreSQL in {self.folder} failed:\n{why}")


def _owner() -> dict[str, Any]:
    """The user to run as. PostgreSQL refuses root, and `postgres` owns the real servers."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
