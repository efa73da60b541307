"""The ordinary mishaps of running a room: `python -m tests.trust.room_mishaps --rooms 300`.

Each room has three simulated tables, on a real PostgreSQL. A seed mixes play with renames, wrong
addresses, backups, restores, amendments and steps of the clock. Then the room's views, its report
and the office's days must each equal the ledgers of ledger.py.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from datetime import datetime, time, timedelta
from pathlib import Path
from random import Random

import psycopg

from controller.room import admin, delivery, report
from controller.room.errors import RoomTrouble
from controller.room.office import day, search
from controller.room.office.reading import reading
from controller.room.verify import verify
from hw_sim.postgres import ScratchPostgres
from tests.trust.ledger import Table

START = 1_900_000_000  # seconds since 1970
LINES = "hands", "buy_ins", "cash_outs", "rake", "drop"
# How often each thing is done. All but the first three are mishaps, or lead to them.
ODDS = {
    "play": 5, "change_a_player": 1, "close": 2, "back_up": 2, "restore": 3, "amend": 1,
    "rename": 1, "wrong_address": 1, "step_the_clock": 2, "sync": 1,
}  # fmt: skip


class Run:
    def __init__(self, owner, folder, seed):
        self.owner, self.office = owner, admin.init(owner)
        self.chance, self.done = Random(seed), Counter()
        self.tables = [
            Table(f"Table {n}", folder / str(n), self.chance, START + 1000 * n) for n in range(3)
        ]
        self.urls = {table: admin.add(owner, table.name) for table in self.tables}
        self.out_of_order = set()  # tables whose replaced card was sent after its successor

    def run(self, steps):
        for table in self.tables:
            table.play()
            table.back_up()
        for _ in range(steps):
            [what] = self.chance.choices(list(ODDS), list(ODDS.values()))
            table = self.chance.choice(self.tables)
            action = getattr(self, what, None)
            if (action(table) if action else getattr(table, what)()) is not False:
                self.done[what] += 1
        for table in self.tables:
            table.close()
            self.sync(table)
            table.stop()

    def sync(self, table):
        delivery.sync(table.data, self.urls[table])

    def restore(self, table):
        late = self.chance.random() < 0.25
        if not late:
            self.sync(table)
        replaced = table.restore()
        if self.chance.random() < 0.5 and table.amend():
            self.done["amend_after_restore"] += 1
        if late:
            self.sync(table)
            delivery.sync(replaced, self.urls[table])
            self.out_of_order.add(table)

    def rename(self, table):
        name = f"Stud {self.done['rename']}"
        admin.rename(self.owner, table.name, name)
        table.rename(name)

    def wrong_address(self, table):
        other = self.chance.choice([each for each in self.tables if each is not table])
        try:
            delivery.sync(table.data, self.urls[other])
        except RoomTrouble as refusal:
            assert f"“{table.name}”" in str(refusal) and f"“{other.name}”" in str(refusal)
        else:
            raise AssertionError("a journal was taken under another table's name")

    def step_the_clock(self, table):
        def step():
            near = table.now + self.chance.uniform(-30, 30) * 3600
            table.set_clock(self.chance.choice([near, near, self.chance.uniform(0, 900), START]))
            table.set_clock(max(table.now, 1))

        table.play(step) if self.chance.random() < 0.5 else step()


def differences(run):
    with reading(run.office) as db:
        yield from _days(db, run.tables)
        reports = report.report(db)
        for table in run.tables:
            found = [
                *_views(db, table, in_order=table not in run.out_of_order),
                *_report(reports[table.name], table.ledger),
                *_searches(db, table),
            ]
            yield from (f"{table.name}: {what}" for what in found)
        for verdict in verify(db):  # a restore is flagged, and nothing else may be wrong
            if verdict.fault not in (None, *verdict.flags):
                yield verdict.fault
        for (kind,) in db.execute("SELECT kind FROM flags"):
            if kind not in ("rewritten", "cut_short"):
                yield f"flagged as {kind}"


def _views(db, table, in_order):
    query = """SELECT hand, (100 * rake)::integer, (100 * "drop")::integer, winners FROM hands
        WHERE table_name = %s"""
    held = [
        (*figures, sorted((each["seat"], round(100 * each["amount"])) for each in winners))
        for *figures, winners in db.execute(query, [table.name])
    ]
    played = [(h.number, h.rake, h.drop, sorted(h.won.items())) for h in table.ledger.hands]
    if sorted(held) != sorted(played):
        yield "the view of hands"
    query = """SELECT hands, 100 * buy_ins, 100 * cash_outs, 100 * rake, 100 * "drop", difference
        FROM shifts WHERE table_name = %s"""
    rows = db.execute(query, [table.name]).fetchall()
    if not _same_shifts([row[:-1] for row in rows], table.ledger, in_order):
        yield "the view of shifts"
    if any(difference for *_, difference in rows):
        yield "a shift's books do not balance"


def _same_shifts(rows, ledger, in_order):
    """What reaches the room late goes into a later shift, so then only the sums must agree."""
    closed = [tuple(shift[line] for line in LINES) for shift in ledger.shifts]
    if in_order:
        return sorted(rows) == sorted(closed)
    sums = [[sum(column) for column in zip(*each, strict=True)] for each in (rows, closed)]
    return len(rows) == len(closed) and sums[0] == sums[1]


def _report(sections, ledger):
    def columns(key, *names):
        [section] = [each for each in sections if each.key == key]
        cells = [[row[section.columns.index(name)] for name in names] for row in section.rows]
        return [tuple(getattr(cell, "cents", cell) for cell in row) for row in cells]

    hands = ledger.hands
    summary = len(hands), sum(hand.rake for hand in hands), sum(hand.drop for hand in hands)
    if columns("summary", "Hands", "Rake", "Drop") != [summary]:
        yield "the report's summary"
    shifts = columns("shifts", "Hands", "Buy-ins", "Cash-outs", "Rake", "Drop")
    if not _same_shifts(shifts, ledger, in_order=False):
        yield "the report's shifts"


def _days(db, tables):
    hands, rake = Counter(), Counter()
    for table in tables:
        for hand in table.ledger.hands:
            date = (datetime.fromtimestamp(hand.ended) - timedelta(hours=6)).date()
            hands[date, table.name] += 1
            rake[date, table.name] += hand.rake
    for date in {date for date, _ in hands}:
        rows = day.day(db, date, time(6)).sections["tables"].rows
        shown = {(date, name): (count, taken.cents) for name, count, _, taken, *_ in rows if count}
        if shown != {key: (hands[key], rake[key]) for key in hands if key[0] == date}:
            yield f"the office's day {date}"


def _searches(db, table):
    for number, times in Counter(hand.number for hand in table.ledger.hands).items():
        if (
            len({h["name"] for h in search.Finder(db, table.name).by_number(number)["hands"]})
            != times
        ):
            yield f"the hands with the number {number}"
    for hand in table.ledger.hands:
        minute = f"{datetime.fromtimestamp(hand.ended - 0.01).astimezone():%Y-%m-%d %H:%M%z}"
        found = search.Finder(db, table.name).by_time(minute)["hands"]
        if hand.number not in [each["hand"] for each in found if each["then"]]:
            yield f"hand {hand.number} is not found at {minute}"


def check(database, seed, steps):
    with tempfile.TemporaryDirectory() as folder:
        run = Run(database, Path(folder), seed)
        run.run(steps)
        return run.done, [f"seed {seed}: {what}" for what in differences(run)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=300)
    parser.add_argument("--steps", type=int, default=20, help="in each room")
    parser.add_argument("--seed", type=int, default=0, help="of the first room")
    flags = parser.parse_args()
    done, wrong = Counter(), []
    with ScratchPostgres() as scratch, psycopg.connect(scratch.url, autocommit=True) as server:
        for seed in range(flags.seed, flags.seed + flags.rooms):
            database = scratch.new_database()
            counts, found = check(database, seed, flags.steps)
            done, wrong = done + counts, wrong + found
            server.execute(f"DROP DATABASE {database.rpartition('/')[2]} WITH (FORCE)")
            if sys.stderr.isatty():
                print(seed - flags.seed + 1, "rooms", end="\r", file=sys.stderr)
    print(json.dumps({"rooms": flags.rooms, **done, "wrong": wrong}))
    sys.exit(bool(wrong))
