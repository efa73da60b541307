"""A room for a test, used through its commands, and ways to tell what it should hold."""

import json
import sqlite3
import threading
import time
import zlib
from collections import Counter
from contextlib import closing, contextmanager
from decimal import Decimal

import psycopg

from controller.room import admin
from controller.room.uplink import Uplink
from tests.controller.journal.commands import doorcard

AS_SCHEMA_2 = """
DROP TABLE doorcard.people CASCADE; DROP INDEX doorcard.records_seats;
DROP VIEW seats, fund, jackpots, transactions;
DROP INDEX doorcard.facts_jackpots, doorcard.facts_high_hands;
UPDATE doorcard.records SET record = record - 'seats';
ALTER TABLE doorcard.facts RENAME entry_kind TO unused; UPDATE doorcard.settings SET version = 2"""


class Room:
    def __init__(self, owner, **options):
        self.owner, self.office, self._tables = owner, admin.init(owner, **options), {}

    @classmethod
    def copied_to(cls, owner):
        """A copy of a room's database needs its own office role, since roles are server-wide."""
        with psycopg.connect(owner) as db:
            role = f"office_of_{db.info.dbname}"
            db.execute(f"CREATE ROLE {role} LOGIN")
            db.execute("UPDATE doorcard.settings SET office = %s", [role])
        return cls(owner, new_password=True)

    def url(self, table="One"):
        if table not in self._tables:
            self._tables[table] = admin.add(self.owner, table)
        return self._tables[table]

    def sync(self, data, table="One"):
        ran = doorcard("room", "sync", "--data", data, "--database", self.url(table), "--json")
        assert ran.out, ran.err
        answer = json.loads(ran.out)
        assert ran.status == (1 if answer["flags"] else 0)
        return answer["sent"]

    def report(self, *options, table="One"):
        lines = printed("room", "report", "--database", self.office, *options)
        return [_less_table(line) for line in lines if line["table"] == table]

    def verify(self, url=None, table="One"):
        ran = doorcard("room", "verify", "--database", url or self.owner, "--json")
        assert ran.out, ran.err
        verdicts = {each["table"]: each for each in map(json.loads, ran.out.splitlines())}
        assert ran.status == (0 if all(each["ok"] for each in verdicts.values()) else 1)
        return verdicts[table]

    def sql(self, query, *values, url=None):
        with psycopg.connect(url or self.owner, autocommit=True) as db:
            found = db.execute(query, values or None)
            return found.fetchall() if found.description else None

    def flags(self):
        return self.sql("SELECT kind, entry FROM flags ORDER BY raised")

    def held(self, table="One"):
        """Every entry of every journal of a table."""
        return self.sql(
            """SELECT seq, at, kind, hand, body, link FROM doorcard.entries JOIN journals
            USING (journal) WHERE table_name = %s ORDER BY journal, seq""",
            table,
        )


def printed(*command):
    ran = doorcard(*command, "--json")
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def own_report(data, *options):
    return [_less_table(line) for line in printed("journal", "report", "--data", data, *options)]


def _less_table(line):
    return {name: value for name, value in line.items() if name != "table"}


def written(data):
    """A journal's rows, straight from SQLite."""
    with closing(sqlite3.connect(f"{(data / 'journal.db').as_uri()}?mode=ro", uri=True)) as db:
        return db.execute("SELECT * FROM entries ORDER BY seq").fetchall()


def opened_body(body):
    return json.loads(body if body.startswith(b"[") else zlib.decompress(body))


def takings(data):
    """Hands, rake, drop and time charges, added up from the format's description alone."""
    hands, charges = {}, 0
    for *_, body, _ in written(data):
        for fact in opened_body(body):
            if fact["fact"] == "hand_ended":
                hands[fact["record"]["number"]] = fact["record"]
            elif fact["fact"] == "hand_reopened":
                del hands[fact["hand"]]
            elif fact["fact"] == "cash" and fact["kind"] == "time_charge":
                charges += fact["amount"]
            elif fact["fact"] == "undone":
                undone = fact.get("cash", [])
                charges -= sum(cash["amount"] for cash in undone if cash["kind"] == "time_charge")
    cents = Counter(time_charges=charges, rake=0, drop=0)
    for record in hands.values():
        cents.update(rake=record["rake"], drop=record.get("drop", 0))
    return {"hands": len(hands), **{name: Decimal(n) / 100 for name, n in cents.items()}}


def totals(report):
    rows = [line for line in report if line["section"] == "summary"]
    names = "hands", "rake", "drop", "time_charges"
    return {name: sum(Decimal(str(row[name])) for row in rows) for name in names}


def until(happened, patience=30):
    end = time.monotonic() + patience
    while not (result := happened()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return result


@contextmanager
def following(url, feed):
    stop = threading.Event()
    thread = threading.Thread(target=Uplink(url, feed).run, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
