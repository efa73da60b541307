"""A small shift, written by hand so that every figure in a report can be checked."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from controller.table.events import Drawn, Pressed

from controller.journal.entries import FILE
from controller.rules.house import Stakes
from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table.records import HandRecord, SeatRecord, Shift
from controller.table.terms import Terms

TERMS = Terms(Stakes(ante=50, bring_in=100, small_bet=400, big_bet=800, chip=50))
HOLE_CARDS = ("Ah", "Ad", "Kh", "Kd")

# Seat 2 brings in, seat 5 completes, and seat 2 folds.
STEAL = HandRecord(
    number=1,
    dealer="Ann",
    deck="red",
    terms=TERMS,
    seats=(
        SeatRecord(2, "Bo", 10_000, 9_850, (None, None, "2c")),
        SeatRecord(5, "Cy", 10_000, 10_100, (None, None, "Qs")),
    ),
    common=None,
    moves=(
        Move("ante", 3, 2, 50),
        Move("ante", 3, 5, 50),
        Move("street", 3),
        Move("bring_in", 3, 2, 100, 100),
        Move("complete", 3, 5, 400, 400),
        Move("fold", 3, 2, 0, 100),
        Move("returned", 3, 5, -300, 100),
    ),
    awards=(Award(0, 5, "whole", 250),),
    rake=50,
    void=None,
    by_the_book=True,
    misread=(),
    hidden={2: ("Ah", "Ad", "2c"), 5: ("Kh", "Kd", "Qs")},
)


def pay(journal, number, **changes):
    record = replace(STEAL, number=number, **changes)
    journal.append(Pressed("paid"), record, Shift(TERMS, number, last=record))
    return record


def play(journal, number, **changes):
    for face in ("Ah", "Kh", "Ad", "Kd", "2c", "Qs"):
        journal.append(Drawn(face, "red"))
    return pay(journal, number, **changes)


def tamper(data, *statements):
    """Change a journal as its owner could, with SQLite."""
    with closing(sqlite3.connect(data / FILE, isolation_level=None)) as db:
        db.executescript("DROP TRIGGER IF EXISTS no_edit; DROP TRIGGER IF EXISTS no_deletion")
        for statement in statements:
            db.execute(*([statement] if isinstance(statement, str) else statement))
