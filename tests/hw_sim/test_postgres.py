import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psycopg
import pytest

HOLDER = """
import time
from hw_sim.postgres import ScratchPostgres

with ScratchPostgres() as server:
    print(server.port, server.folder, flush=True)
    time.sleep(60)
"""


def test_it_wants_the_password_and_proves_its_name(postgres, database):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(database, password="wrong")
    verified = {"sslmode": "verify-full", "sslrootcert": postgres.certificate}
    with psycopg.connect(database, host="room.test", hostaddr="127.0.0.1", **verified) as link:
        assert link.pgconn.ssl_in_use
    with pytest.raises(psycopg.OperationalError, match="does not match host name"):
        psycopg.connect(database, host="other.test", hostaddr="127.0.0.1", **verified)


def test_what_was_committed_outlives_a_crash(own_postgres):
    database = own_postgres.new_database()
    with psycopg.connect(database) as link:
        link.execute("CREATE TABLE kept AS SELECT 7 AS seat")
    own_postgres.restart(crash=True)
    with psycopg.connect(database) as link:
        assert link.execute("SELECT seat FROM kept").fetchall() == [(7,)]


@pytest.mark.usefixtures("postgres")
def test_nothing_is_left_when_its_holder_is_ended_without_warning():
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdout=subprocess.PIPE) as holder:
        port, folder = holder.stdout.readline().decode().split()
        assert Path(folder).is_dir()
        holder.send_signal(signal.SIGTERM)
    deadline = time.monotonic() + 30
    while Path(folder).exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(port)))
