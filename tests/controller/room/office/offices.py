"""The office's server for a test, and tables that say what the test likes."""

import json
import os
import subprocess
import time
from collections import Counter
from datetime import datetime
from unittest.mock import patch
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from uuid import uuid4

import psycopg
import pytest

from controller.journal.store import Journal
from controller.room.office.listening import listening
from controller.room.office.server import Office
from tests.controller.journal.samples import deal, pay

SERVED_AT = "127.0.0.2"  # a loopback address, and yet not the one that needs no sign-in
SENDER = uuid4()
PLAYING = {
    "state": "playing",
    "game": "stud_hi_lo",
    "limits": [400, 800],
    "currency": "USD",
    "dealer": "Ann",
    "open_seats": [3, 7],
}


@pytest.fixture
def office(room):
    with Office(room.office, 0) as office:
        yield office


@pytest.fixture
def certificate(program, tmp_path):
    crt, key = tmp_path / "office.crt", tmp_path / "office.key"
    command = [program("openssl"), "req", "-x509", "-noenc", "-subj", "/CN=office", "-newkey", "ec"]
    command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", key, "-out", crt]
    command += ["-addext", f"subjectAltName=IP:{SERVED_AT},DNS:office.test"]
    subprocess.run(command, check=True, capture_output=True)
    return crt, key


@pytest.fixture
def guarded(room, certificate):
    """An office that needs sign-in."""
    with Office(room.office, 0, listening=listening(SERVED_AT, *certificate)) as office:
        yield office


@pytest.fixture
def in_rome():
    """There the clocks go forward on 31 March 2024, and back on 27 October."""
    with patch.dict(os.environ, TZ="CET-1CEST,M3.5.0,M10.5.0/3"):
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def played(room, tmp_path):
    """Send a table's hands. Each is given by when it ended, and lasted a minute."""
    dealt = Counter()

    def played(table, *ends, during=(), **changes):
        clock = [0.0]
        with Journal(tmp_path / table, sync=False, now=lambda: clock[0]) as journal:
            for end in ends:
                dealt[table] = number = dealt[table] + 1
                clock[0] = datetime.fromisoformat(str(end)).timestamp() - 60
                began = int(1000 * clock[0])
                deal(journal, number)
                for fact in during:
                    journal.append(fact)
                clock[0] += 60
                pay(journal, number, began=began, **changes)
        room.sync(tmp_path / table, table)

    return played


def ask(office, path, method="GET", headers=(), **values):
    """The status, and the answer as JSON or else as text."""
    request = Request(f"{office.url}{path}?{urlencode(values)}", None, dict(headers), method=method)
    try:
        with urlopen(request) as response:
            return response.status, json.load(response)
    except HTTPError as refusal:
        with refusal:
            return refusal.status, refusal.read().decode()


def get(office, path, **values):
    status, answer = ask(office, path, **values)
    assert status == 200, answer
    return answer


def beat(room, table, status, clock_off=0):
    """As a table's uplink would, whose clock is so many seconds ahead."""
    values = SENDER, int(1000 * (time.time() + clock_off)), json.dumps(status)
    room.sql("SELECT doorcard.beat(%s, %s, %s)", *values, url=room.url(table))


def crowd(room, statuses):
    """Many tables at once, by their names. They have no roles, and never fall silent."""
    query = """WITH t AS (
        INSERT INTO doorcard.tables (name, role) VALUES (%s, md5(random()::text)) RETURNING id
    ) INSERT INTO doorcard.live (table_id, heard, behind, status, called, sender, swaps)
    SELECT id, now() + '1 hour', '0', %s, CASE WHEN %s THEN now() END, gen_random_uuid(), 0
    FROM t"""
    rows = [(name, json.dumps(said), "floor" in said) for name, said in statuses.items()]
    with psycopg.connect(room.owner) as db:
        db.cursor().executemany(query, rows)


def last_heard(room, table, ago):
    query = """UPDATE doorcard.live SET heard = now() - %s::interval
        WHERE table_id = (SELECT id FROM doorcard.tables WHERE name = %s)"""
    room.sql(query, ago, table)
