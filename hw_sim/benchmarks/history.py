"""Whether the office's questions slow down as a room's history grows.

Playing a million hands would take too long. One table plays one day and sends it as usual, and the
database's owner copies that day to every table, and then to every later day.
"""

import json
import math
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import urlopen

import psycopg

from controller.room import delivery, report
from controller.room.database import opened
from controller.room.office.gaming_day import DAY, GamingDay
from controller.room.office.server import DAY_STARTS, Office
from hw_sim.benchmarks.measure import Measure
from hw_sim.benchmarks.office import scratch_server
from hw_sim.room.games import spreads
from hw_sim.room.opening import set_up
from hw_sim.room.table import LULL, PacedRig, Shift, name_of

TABLES, HANDS = 100, 250  # a table's hands in a day, about eight hours' play
FEW_DAYS, MANY_DAYS = 4, 40
OPENS = timedelta(hours=3)  # into the gaming day
LIMIT = 1000  # milliseconds

# Each table's copy is some seconds later than the last, and has dealers of its own. Rows are
# inserted in order of time, as in a real room, so that one table's rows are not stored together.
# The first day has every entry. Later days have only those filed under a hand, to save disk.
_COPY = """
CREATE TEMPORARY TABLE copies AS
SELECT id, day, day * 86400000::bigint + (id - 1) * 7000 AS later,
    day * (SELECT max(seq) FROM sample.entries) AS seqs,
    day * (SELECT max(number) FROM sample.hands) AS numbers
FROM (SELECT id FROM doorcard.tables) AS tables, generate_series({first}, {last}) AS day
WHERE (id, day) <> (1, 0);

INSERT INTO doorcard.entries
SELECT id, seq + seqs, at + later, kind, hand + numbers, body, link FROM copies, (
    SELECT * FROM sample.entries WHERE {first} = 0 OR hand IS NOT NULL
) AS e ORDER BY 3;

INSERT INTO doorcard.hands
SELECT id, id, number + numbers, seq + seqs, id, began + later * interval '1 millisecond',
    ended + later * interval '1 millisecond', received, playing, small_bet, big_bet, spread_limit,
    cards_only, pot, rake, "drop", players, id || ' ' || dealer, spread, game, currency, unit, void,
    deck, shown, misread, winners, (
        SELECT jsonb_agg(hit || CASE WHEN hit ? 'since' THEN jsonb_build_object(
            'won', (hit -> 'won')::bigint + later,
            'since', (hit -> 'since')::bigint + day * 86400000::bigint,
            'until', (hit -> 'until')::bigint + day * 86400000::bigint
        ) ELSE jsonb_build_object() END)
        FROM jsonb_array_elements(jackpots) AS hit)
FROM copies, sample.hands ORDER BY 7;

INSERT INTO doorcard.facts (journal, seq, nth, table_id, at, name, fact, effect, entry_kind)
SELECT id, seq + seqs, nth, id, at + later * interval '1 millisecond', name,
    replace(fact::text, '"dealer": "', '"dealer": "' || id || ' ')::jsonb, effect, entry_kind
FROM copies, sample.facts ORDER BY 5;

UPDATE doorcard.journals SET last_seq = ({last} + 1) * (SELECT max(seq) FROM sample.entries);
DROP TABLE copies;
"""
_SAMPLE = """
CREATE SCHEMA sample;
CREATE TABLE sample.entries AS TABLE doorcard.entries;
CREATE TABLE sample.hands AS TABLE doorcard.hands;
CREATE TABLE sample.facts AS TABLE doorcard.facts;
INSERT INTO doorcard.journals (table_id, after_seq, after_link, last_seq, last_link)
SELECT id, 0, '', 0, '' FROM doorcard.tables WHERE id > 1 ORDER BY id;
UPDATE doorcard.tables SET journal = id;
"""


class _Room(NamedTuple):
    url: str  # the office's role
    page: str
    first: GamingDay
    days: int
    tables: int
    hands: int  # of a table, in a day


def measures(scale: float) -> Iterator[Measure]:
    tables, hands = max(2, round(TABLES * scale)), max(12, round(HANDS * scale))
    first = GamingDay(date.today() - (MANY_DAYS + 1) * DAY, DAY_STARTS)
    with scratch_server(max_wal_size="2GB") as server, tempfile.TemporaryDirectory() as data:
        owner = server.new_database()
        few, urls = set_up(owner, tables)
        _play(Path(data), first, hands)
        delivery.sync(Path(data), urls[0])
        _run(owner, _SAMPLE, _COPY.format(first=0, last=0))
        _run(owner, _COPY.format(first=1, last=FEW_DAYS - 1), "VACUUM ANALYZE")
        name = owner.rpartition("/")[2]
        _run(server.url, f"CREATE DATABASE {name}_grown TEMPLATE {name} STRATEGY FILE_COPY")
        for day in range(FEW_DAYS, MANY_DAYS, FEW_DAYS):
            _run(f"{owner}_grown", _COPY.format(first=day, last=day + FEW_DAYS - 1))
        _run(f"{owner}_grown", "VACUUM ANALYZE", "CHECKPOINT")
        many = f"{few}_grown"
        with Office(few, 0) as small, Office(many, 0) as large:
            yield from _compare(
                _Room(few, small.url, first, FEW_DAYS, tables, hands),
                _Room(many, large.url, first, MANY_DAYS, tables, hands),
                scale,
            )


def _play(data: Path, day: GamingDay, hands: int) -> None:
    ago = time.time() - (day.since + OPENS).timestamp()
    with PacedRig(1, spreads()[1], data, ago, threading.Event()) as rig:
        shift = Shift(rig, 1)
        for _ in range(hands):
            rig.wait(LULL)
            shift.play_hand()
        shift.close_shift()


def _run(url: str, *statements: str) -> None:
    with psycopg.connect(url, autocommit=True) as db:
        for statement in statements:
            db.execute(statement.encode())


def _compare(few: _Room, many: _Room, scale: float) -> Iterator[Measure]:
    """Time each question on the two rooms in turn, so that other load falls on both alike."""
    stored = [_stored(room) for room in (few, many)]
    for name, (question, times) in _QUESTIONS.items():
        chance, rounds = Random(0), math.ceil(times * scale)
        pairs = [[_timed(question, room, chance) for room in (few, many)] for _ in range(rounds)]
        young, old = map(median, zip(*pairs, strict=True))
        yield Measure(f"{name}, with {stored[1]:,} hands", old, LIMIT, "ms", "the limit", 1)
        yield Measure(f"{name}, as it grows", old, young, "ms", f"with {stored[0]:,}", 1.5)


def _stored(room: _Room) -> int:
    with opened(room.url) as db:
        [(count,)] = db.execute("SELECT count(*) FROM hands")
    return int(count)


def _timed(question: Callable[[_Room, Random], bool], room: _Room, chance: Random) -> float:
    began = time.perf_counter()
    if not question(room, chance):
        raise RuntimeError("the answer that was timed is not the right one")
    return 1000 * (time.perf_counter() - began)


def _get(room: _Room, path: str, **values: object) -> Any:
    with urlopen(f"{room.page}{path}?{urlencode(values)}") as response:
        return json.load(response)


def _any_day(room: _Room, chance: Random) -> GamingDay:
    return room.first.later(chance.randrange(room.days))


def _any_time(room: _Room, chance: Random) -> str:
    playing = timedelta(minutes=chance.uniform(0.3, 1.2) * room.hands)
    return f"{(_any_day(room, chance).since + OPENS + playing).astimezone():%Y-%m-%d %H:%M}"


def _any_table(room: _Room, chance: Random) -> str:
    return name_of(chance.randint(1, room.tables))


def _day_on_the_page(room: _Room, chance: Random) -> bool:
    figures = _get(room, "day", date=_any_day(room, chance).date)["figures"]
    return f"<b>{room.tables * room.hands:,}</b>Hands" in figures


def _room_report(room: _Room, _: Random) -> bool:
    with opened(room.url) as db:
        return len(report.report(db, room.first.span)) == room.tables


def _search_a_table(room: _Room, chance: Random) -> bool:
    table = _any_table(room, chance)
    return len(_get(room, "hands", table=table, at=_any_time(room, chance))["hands"]) > 10


def _search_the_room(room: _Room, chance: Random) -> bool:
    return "hands" in _get(room, "hands", at=_any_time(room, chance))


def _open_a_hand(room: _Room, chance: Random) -> bool:
    journal, hand = chance.randint(1, room.tables), chance.randint(1, room.hands)
    return len(_get(room, "hand", journal=journal, hand=hand)["timeline"]) > 1


_QUESTIONS = {
    "a day's figures on the office page": (_day_on_the_page, 15),
    "a day's `room report`": (_room_report, 5),
    "a search by table and time": (_search_a_table, 50),
    "a search by time at every table": (_search_the_room, 50),
    "a hand with its timeline": (_open_a_hand, 50),
}
