"""What the office is told of each table, and who may ask."""

import time

import psycopg
import pytest

from controller.journal.store import Journal
from controller.room.errors import RoomTrouble
from controller.room.office import tiles, watch
from controller.room.office.reading import reading
from controller.table import facts
from tests.controller.journal.commands import doorcard
from tests.controller.journal.samples import deal, pay, play
from tests.controller.room.office.offices import PLAYING, ask, beat, crowd, get, last_heard
from tests.controller.room.rooms import until


def look(room):
    with reading(room.office) as db:
        return {tile["name"]: tile for tile in tiles.room(db)["tables"]}


def titles(tile):
    return [trouble["title"] for trouble in tile["troubles"]]


def test_silence_goes_by_the_database_s_clock_and_shows_nothing_stale(room):
    beat(room, "Slow clock", PLAYING, clock_off=-86_400)
    beat(room, "Fast clock", PLAYING | {"floor": True}, clock_off=86_400)
    beat(room, "Closed", PLAYING | {"state": "closed"})
    room.url("New")
    last_heard(room, "Slow clock", "-1 hour")  # however slowly this test runs
    last_heard(room, "Fast clock", "6 seconds")
    last_heard(room, "Closed", "3 hours")
    closed, fast, new, slow = look(room).values()
    assert (slow["state"], slow["play"]["stakes"]) == ("playing", "$4/$8")
    assert (fast["state"], fast["play"]) == ("silent", None)
    assert titles(fast) == ["Silent"]
    assert fast["call"]["doubt"] == "Silent: not known to be answered"
    assert (closed["state"], titles(closed)) == ("silent", [])
    assert closed["note"].startswith("Closed. Not heard for 3 h 00")
    assert new["state"] == "unheard"


def test_a_call_outlasts_its_table_s_controller_and_ends_when_it_is_answered(room):
    calls = []
    for status in PLAYING | {"floor": True}, {"state": "stopped"}, PLAYING, {"state": "stopped"}:
        beat(room, "One", status)
        last_heard(room, "One", "-1 hour")
        calls.append((call := look(room)["One"]["call"]) and call["doubt"])
    assert calls == ["", "Not running: not known to be answered", None, None]


def test_a_call_gives_its_own_reasons_and_never_an_old_hand_s(room, tmp_path):
    with Journal(tmp_path, sync=False) as journal:
        journal.append(facts.FloorCalled("fouled_deck"))
    room.sync(tmp_path, "One")
    calling = PLAYING | {"floor": True, "step": "act"}
    for status, why in [
        (calling | {"floor_for": ["chips"]}, "Chips are wanted"),
        ({"state": "stopped"}, "Chips are wanted"),
        (calling | {"floor_for": ["chips", "dispute"]}, "A dispute. Chips are wanted"),
        (
            calling | {"floor_for": ["dispute"], "step": "floor"},
            "A card twice, or of another deck. A dispute",
        ),
        (calling | {"floor_for": 7}, ""),
        (PLAYING, None),
        ({"state": "stopped"}, None),
    ]:
        beat(room, "One", status)
        call = look(room)["One"]["call"]
        assert (call and call["why"]) == why


def test_a_wrong_clock_and_a_backup_in_trouble_are_named(room):
    for table, status, off in [
        ("Ahead", PLAYING, 70),
        ("Behind", PLAYING, -7200),
        ("Failed", PLAYING | {"backup": "failed"}, 0),
        ("Near", PLAYING, 50),
        ("Overdue", PLAYING | {"backup": "overdue"}, 0),
        ("Switched off", {"state": "closed", "backup": "failed"}, 0),
    ]:
        beat(room, table, status, clock_off=off)
        last_heard(room, table, "1 hour" if table == "Switched off" else "-1 hour")
    tiles = look(room)
    assert [titles(tile) for tile in tiles.values()] == [
        ["Wrong clock"], ["Wrong clock"], ["Backup failed"], [], ["Backup overdue"],
        ["Backup failed"],
    ]  # fmt: skip
    assert tiles["Ahead"]["troubles"][0]["detail"] == "1 min ahead of the room's"


def test_pace_is_of_the_last_hour_s_play_by_the_table_s_own_clock(room, tmp_path):
    off = -86_400
    clock = [time.time() + off - 7200]
    with Journal(tmp_path, sync=False, now=lambda: clock[0]) as journal:
        play(journal, 1)
        clock[0] += 6000  # a break, which is not play
        for number in range(2, 6):
            deal(journal, number)
            clock[0] += 90
            pay(journal, number)
    room.sync(tmp_path)
    beat(room, "One", PLAYING, clock_off=off)
    last_heard(room, "One", "-1 hour")
    [tile] = look(room).values()
    assert (tile["hands"], tile["play"]["pace"]) == (4, 40)


def test_games_are_told_in_their_own_chips_and_tables_in_order_of_number(room):
    level = {"number": 3, "seconds": 605, "running": False, "on_break": False}
    crowd(room, {
        "Table 10": PLAYING | {"currency": "", "limits": [300_000, 600_000], "level": level},
        "Table 11": PLAYING | {"limits": [100, 500], "spread_limit": True},
        "table 9": PLAYING | {"currency": "EUR", "limits": [50, 100], "game": "razz",
                              "hands_left": 2, "next_game": "stud_high"},
    })  # fmt: skip
    plays = [tile["play"] for tile in look(room).values()]
    assert [(play["game"], play["stakes"], play["progress"]) for play in plays] == [
        ("Razz", "€0.50/€1", "2 more, then Stud High"),
        ("Stud Hi-Lo", "3,000/6,000", "Level 3 · paused at 10:05"),
        ("Stud Hi-Lo", "$1-$5", ""),
    ]


def test_a_table_that_talks_nonsense_spoils_no_other_tile(room):
    wrong = None, [], {}, "x", -(10**30), 1.5, [{"device": 1}], {"seconds": 10**400}
    fields = *PLAYING, "level", "faults", "hands_left", "next_game", "spread", "simulated"
    nonsense = [PLAYING | {field: value} for field in fields for value in wrong]
    crowd(room, {"Sound": PLAYING} | {f"Odd {n}": said for n, said in enumerate([{}, *nonsense])})
    found = look(room)
    assert found["Sound"]["play"]["dealer"] == "Ann"
    assert titles(found["Odd 0"]) == ["Not running"]


def test_a_database_that_hangs_is_lost_and_not_stale(room, office, monkeypatch):
    monkeypatch.setattr(watch, "STALE", 1)
    until(lambda: get(office, "room")["type"] == "room")
    with psycopg.connect(room.owner) as db:
        db.execute("LOCK TABLE doorcard.live")
        until(lambda: get(office, "room")["type"] == "lost")
    until(lambda: get(office, "room")["type"] == "room")


def test_the_office_only_reads_and_only_for_its_own_page(room, office):
    for path in "", "room", "day", "hands", "hand":
        assert ask(office, path, "POST")[0] == 405
        assert ask(office, path, headers={"Host": f"other.test:{office.port}"})[0] == 403
        assert ask(office, path, headers={"Origin": "http://other.test"})[0] == 403
    assert ask(office, "press", "POST")[0] == 404
    with pytest.raises(RoomTrouble, match="can only read"), reading(room.owner) as db:
        db.execute("DELETE FROM doorcard.live")


def test_serve_does_not_start_on_an_address_that_cannot_read_the_room(room):
    wrong_password = room.office.replace("@", "secret@")
    for url, told in (wrong_password, "its password"), (room.url(), "may not do that"):
        ran = doorcard("room", "serve", "--database", url, "--port", 0)
        assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
        assert told in ran.err
        assert "secret" not in ran.err
