"""The office's server for a test, and tables that say what the test likes."""

import json
import time
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from uuid import uuid4

import psycopg

SENDER = uuid4()
PLAYING = {
    "state": "playing",
    "game": "stud_hi_lo",
    "limits": [400, 800],
    "currency": "USD",
    "dealer": "Ann",
    "open_seats": [3, 7],
}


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
