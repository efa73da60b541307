"""A small shift, written by hand so that every figure in a report can be checked."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from controller.journal.audit import snapshot
from controller.journal.file import FILE
from controller.rules.house import Stakes
from controller.rules.moves import Move
from controller.rules.pots import Award
from controller.table import facts
from controller.table.records import HandRecord, SeatRecord, Shift
from controller.table.terms import Terms

TERMS = Terms(Stakes(ante=50, bring_in=100, small_bet=400, big_bet=800, chip=50))
HOLE_CARDS = ("Ah", "Ad", "Kh", "Kd")

# Seat 2 brings in, seat 5 completes, and seat 2 folds.
STEAL = HandRecord(
    number=1,
    began=0,
    table="",
    dealer="Ann",
    deck="red",
    terms=TERMS,
    seats=(
        SeatRecord(2, 1, "Bo", 10_000, 9_850, (None, None, "2c"), (1, 3, 5)),
        SeatRecord(5, 2, "Cy", 10_000, 10_100, (None, None, "Qs"), (2, 4, 6)),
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
)
HIDDEN = {2: ("Ah", "Ad", "2c"), 5: ("Kh", "Kd", "Qs")}


def checkpoint(hands, **shift):
    return facts.Checkpoint(Shift(TERMS, hands=hands, **shift))


def deal(journal, number, faces=("Ah", "Kh", "Ad", "Kd", "2c", "Qs")):
    began, stacks = int(journal.now() * 1000), {2: 10_000, 5: 10_000}
    journal.append(facts.HandBegan(number, began, TERMS, "red", stacks, {2: 50, 5: 50}))
    for card, face in enumerate(faces, 1):
        journal.append(facts.CardDrawn(card, face))


def pay(journal, number, **changes):
    record = replace(STEAL, number=number, **changes)
    journal.append(facts.HandEnded(record), checkpoint(number, last=record))
    return record


def play(journal, number, **changes):
    """Nine entries."""
    deal(journal, number)
    return pay(journal, number, **{"began": int(journal.now() * 1000), **changes})


def stored(data):
    with snapshot(data) as reader:
        return [fact for row in reader.rows() for fact in reader.facts(row)]


def fixture(version, folder):
    """A copy of the data folder that a format left behind, stopped in its thirteenth hand."""
    return shutil.copytree(Path(__file__).parents[2] / "fixtures" / f"v{version}", folder)


def tamper(data, *statements):
    """Change a journal as its owner could, with SQLite."""
    with closing(sqlite3.connect(data / FILE, isolation_level=None)) as db:
        db.executescript("DROP TRIGGER IF EXISTS no_edit; DROP TRIGGER IF EXISTS no_deletion")
        for statement in statements:
            db.execute(*([statement] if isinstance(statement, str) else statement))
