"""The office's Room tab: a tile with each table's live state, timed by the database's clock."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from psycopg.rows import class_row
from pydantic import BaseModel, Field, ValidationError

from controller.reports.export import printable
from controller.reports.games import game_name
from controller.room.database import Database, value
from controller.room.office import spelling, wire
from controller.rules.house import MAX_SEATS
from controller.rules.words import English
from controller.table.commands.calling import NEEDS
from controller.table.commands.devices import DEVICES
from controller.table.commands.rulings import CAUSES
from controller.table.terms import MAX_AMOUNT

SILENCE = timedelta(seconds=5)  # an uplink sends a heartbeat every second
CLOCK_LIMIT = timedelta(minutes=1)  # how far a table's clock may differ from the room's
FEWEST_HANDS = 3  # needed to show a pace

_LABELS = {
    "playing": "In a hand",
    "idle": "Between hands",
    "closed": "Closed",
    "frozen": "Frozen",
    "halted": "Halted",
    "stopped": "Not running",
    "silent": "Silent",
    "unheard": "Not heard yet",
}
_STANDSTILLS = {
    "frozen": "the floor has frozen play",
    "halted": "its screen says why",
    "stopped": "its controller does not answer",
}
_DEVICES: dict[str, str] = {code: English().spell(name) for code, name in DEVICES.items()}
_FAULTS = {
    "missing": "not connected",
    "denied": "access is denied",
    "busy": "in use by another program",
    "mute": "no answer",
}
_BACKUPS = {
    "failed": ("Backup failed", "check its drive, and see journalctl -u doorcard-backup there"),
    "overdue": ("Backup overdue", "it has hands of over a day ago that are in no backup"),
}
_TABLES = """
SELECT t.table_name AS name, t.heard, t.status, t.floor_since, t.floor_why, t.clock_behind,
    j.journal, now() - t.dealer_since AS in_box, last_hour.hands, last_hour.playing,
    CASE WHEN t.flags > 0 THEN (
        SELECT array_agg(f.detail ORDER BY f.raised) FROM flags f
        WHERE f.table_name = t.table_name AND f.cleared IS NULL
    ) END AS flags, (
        SELECT e.hand FROM entries e WHERE e.journal = j.journal AND e.entry = j.in_play_from
    ) AS hand_in_play
FROM tables t LEFT JOIN journals j ON j.table_name = t.table_name AND j.latest, LATERAL (
    SELECT count(*) AS hands, sum(h.playing) AS playing FROM hands h
    WHERE h.table_name = t.table_name AND h.ended
        BETWEEN now() - t.clock_behind - interval '1 hour' AND now() - t.clock_behind + '1 minute'
) AS last_hour
"""
_RETIRED = "SELECT array_agg(name) FROM doorcard.tables WHERE retired IS NOT NULL"

_Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]


class _Row(NamedTuple):
    name: str
    heard: datetime | None
    status: Any
    floor_since: datetime | None
    floor_why: str | None
    clock_behind: timedelta | None
    journal: int | None  # the one that it last added to
    in_box: timedelta | None
    hands: int  # in the last hour
    playing: timedelta | None  # the time that they took
    flags: list[str] | None
    hand_in_play: int | None


class _Level(BaseModel):
    number: int
    seconds: int
    running: bool
    on_break: bool


class _Fault(BaseModel):
    device: str
    trouble: str


class _Status(BaseModel):
    """A table's reported status. It is validated, so that a bad one cannot break other tiles."""

    state: Literal["playing", "idle", "closed", "frozen", "halted", "stopped"]
    game: str = ""
    spread: str = ""
    limits: tuple[_Amount, _Amount] = (0, 0)
    spread_limit: bool = False
    cards_only: bool = False
    currency: Annotated[str, Field(pattern="^([A-Z]{3})?$")] = ""
    level: _Level | None = None
    hands_left: int | None = None
    next_game: str | None = None
    dealer: str | None = None
    open_seats: list[int] = []
    faults: list[_Fault] = []
    simulated: bool = False
    backup: str | None = None  # what is wrong with its backups, if anything


def room(db: Database) -> wire.Room:
    rows = db.cursor(row_factory=class_row(_Row)).execute(_TABLES).fetchall()
    now = value(db, "SELECT now()")
    rows.sort(key=lambda row: spelling.by_number(row.name))
    return {
        "type": "room",
        "clock": spelling.clock(now, "%H:%M"),
        "date": f"{now.astimezone():%Y-%m-%d}",
        "simulated": any(row.status and row.status.get("simulated") is True for row in rows),
        "tables": [_tile(row, now) for row in rows],
        "retired": sorted(value(db, _RETIRED) or (), key=spelling.by_number),
    }


def _tile(row: _Row, now: datetime) -> wire.Tile:
    live = _live_state(row, now)
    if row.clock_behind and abs(row.clock_behind) > CLOCK_LIMIT and live["state"] != "silent":
        way = "behind" if row.clock_behind > timedelta() else "ahead of"
        detail = f"{spelling.lasting(abs(row.clock_behind))} {way} the room's"
        live["troubles"].append(_trouble("Wrong clock", detail))
    if row.flags:
        live["troubles"].append(_trouble("Record flagged", " ".join(row.flags)))
    return {
        **live,
        "call": _call(row, live["state"], now),
        "name": row.name,
        "journal": row.journal,
        "hand": row.hand_in_play,
        "hands": row.hands,
        "label": _LABELS[live["state"]],
    }


def _live_state(row: _Row, now: datetime) -> wire.LiveState:
    if row.heard is None:
        return _without_play("unheard", "Its uplink has never reached the room", [])
    if now - row.heard > SILENCE:
        return _silent(row, row.heard, now)
    try:
        status = _Status.model_validate(row.status)
    except ValidationError:
        return _stopped("stopped", "its uplink is not understood")
    if status.state == "stopped" or not status.game:
        state = status.state if status.state in _STANDSTILLS else "stopped"
        return _stopped(state, _STANDSTILLS[state])
    return {
        "state": status.state,
        "note": "",
        "play": _play(row, status),
        "troubles": list(_troubles(status)),
    }


def _without_play(state: str, note: str, troubles: list[wire.Trouble]) -> wire.LiveState:
    return {"state": state, "note": note, "play": None, "troubles": troubles}


def _stopped(state: str, why: str) -> wire.LiveState:
    return _without_play(state, why.capitalize(), [_trouble(_LABELS[state], why)])


def _silent(row: _Row, heard: datetime, now: datetime) -> wire.LiveState:
    """The tile of a table that has gone silent. Its last status is not shown as current."""
    note = f"Not heard for {spelling.lasting(now - heard)}"
    if row.status.get("state") == "closed":  # switched off after closing, as on any night
        # A backup is made at the close, when perhaps nobody is left to see it fail.
        backup = [_trouble(*_BACKUPS["failed"])] if row.status.get("backup") == "failed" else []
        return _without_play("silent", f"Closed. {note}", backup)
    detail = f"not heard since {spelling.clock(heard, '%H:%M on %-d %b')}"
    return _without_play("silent", note, [_trouble(_LABELS["silent"], detail)])


def _play(row: _Row, status: _Status) -> wire.Play:
    small, big = (Decimal(cents) / 100 for cents in status.limits)
    about = _progress(status), "Cards only" * status.cards_only
    return {
        "game": printable(game_name(status.game)),
        "stakes": spelling.stakes(small, big, status.currency, status.spread_limit),
        "spread": printable(status.spread),
        "progress": printable(" · ".join(filter(None, about))),
        "tournament": status.level is not None,
        "dealer": status.dealer and printable(status.dealer),
        "in_box": "" if row.in_box is None else _minutes(row.in_box),
        "seats": [{"number": n, "open": n in status.open_seats} for n in range(1, MAX_SEATS + 1)],
        "pace": _pace(row),
    }


def _pace(row: _Row) -> int | None:
    """Hands an hour of playing time, so that a table that has just opened does not look slow."""
    if row.hands < FEWEST_HANDS or not row.playing:
        return None
    return round(row.hands * timedelta(hours=1) / row.playing)


def _minutes(time: timedelta) -> str:
    return spelling.lasting(time) if time >= timedelta(minutes=1) else "0 min"


def _progress(status: _Status) -> str:
    if level := status.level:
        stage = "Break" if level.on_break else f"Level {level.number}"
        left = spelling.stopwatch(level.seconds)
        return f"{stage} · {left}" if level.running else f"{stage} · paused at {left}"
    if status.hands_left is not None and status.next_game:
        return f"{status.hands_left} more, then {game_name(status.next_game)}"
    return ""


def _call(row: _Row, state: str, now: datetime) -> wire.Call | None:
    """A call stands until the table says that it is over, even if the table falls silent."""
    if row.floor_since is None:
        return None
    needs = row.status.get("floor_for")
    reasons = [words for cause, words in CAUSES.items() if cause == row.floor_why]
    reasons += [words for need, words in NEEDS.items() if isinstance(needs, list) and need in needs]
    unheard = state in ("silent", "stopped", "halted")
    return {
        "why": ". ".join(words.template for words in reasons),
        "waited": spelling.stopwatch((now - row.floor_since).total_seconds()),
        "doubt": f"{_LABELS[state]}: not known to be answered" if unheard else "",
    }


def _troubles(status: _Status) -> Iterator[wire.Trouble]:
    if why := _STANDSTILLS.get(status.state):
        yield _trouble(_LABELS[status.state], why)
    for fault in status.faults:
        yield _trouble(f"{device(fault.device)} fault", fault_words(fault.trouble))
    if status.backup in _BACKUPS:
        yield _trouble(*_BACKUPS[status.backup])


def device(code: str) -> str:
    return _DEVICES.get(code, code.capitalize())


def fault_words(trouble: str) -> str:
    return _FAULTS.get(trouble, trouble)


def _trouble(title: str, detail: str) -> wire.Trouble:
    return {"title": printable(title), "detail": printable(detail)}
