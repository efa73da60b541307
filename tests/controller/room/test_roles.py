"""What a table's role and the office's may do, and what the database takes from a table."""

import json
from base64 import b64encode
from uuid import uuid4

import psycopg
import pytest
from psycopg import errors

from controller.journal.entries import ORIGIN, Entry, anchor, chained
from controller.room import admin, delivery
from controller.room.database import opened
from controller.room.errors import RoomTrouble
from controller.room.outbox import Outbox
from tests.controller.journal.commands import doorcard
from tests.controller.room.rooms import totals, written

NOTE = Entry(b"noted", None, b'[{"fact":"noted","what":"staff"}]')
OURS = "('public'::regnamespace, 'doorcard'::regnamespace)"


def append(db, after, rows, **more):
    batch = [
        {
            **row._asdict(),
            "kind": row.kind.decode(),
            "body": b64encode(row.body).decode(),
            "link": row.link.hex(),
            **more,
        }
        for row in rows
    ]
    query = "SELECT doorcard.append(%s, %s, %s)"
    return db.execute(query, [after.seq, after.link, json.dumps(batch)]).fetchone()[0]


def rights(db):
    """Every right that this role has in the room, however it came by it."""
    found = db.execute(f"""
        SELECT what || ' ' || oid::regclass FROM pg_class, unnest(
            '{{SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER}}'::text[]) AS what
        WHERE relnamespace IN {OURS} AND relkind IN ('r', 'v') AND has_table_privilege(oid, what)
        UNION SELECT what || ' ' || attrelid::regclass || '.' || attname
        FROM pg_attribute JOIN pg_class ON oid = attrelid,
            unnest('{{SELECT, INSERT, UPDATE}}'::text[]) AS what
        WHERE relnamespace IN {OURS} AND relkind IN ('r', 'v') AND attnum > 0
        AND has_column_privilege(oid, attnum, what) AND NOT has_table_privilege(oid, what)
        UNION SELECT 'EXECUTE ' || proname FROM pg_proc
        WHERE (pronamespace IN {OURS} OR proname ~ '^lo_(creat|from)')
        AND has_function_privilege(oid, 'EXECUTE')
        UNION SELECT 'CREATE ' || nspname FROM pg_namespace
        WHERE has_schema_privilege(oid, 'CREATE')
        UNION SELECT what FROM unnest('{{CREATE, TEMPORARY}}'::text[]) AS what
        WHERE has_database_privilege(current_database(), what)
        UNION SELECT 'MEMBER ' || rolname FROM pg_roles
        WHERE pg_has_role(oid, 'MEMBER') AND rolname <> current_user""")
    return {right for (right,) in found}


def test_each_role_has_its_few_rights_and_no_other(room):
    version = {"SELECT doorcard.room.version"}
    with psycopg.connect(room.url()) as db:
        intake = "marks", "append", "ends_at", "damaged", "beat"
        assert rights(db) == version | {f"EXECUTE {name}" for name in intake}
    with psycopg.connect(room.office) as db:
        own = *admin.OWN_VIEWS, "tables.id", "tables.name", "tables.retired"
        reads = {f"SELECT {name}" for name in (*admin.VIEWS, *(f"doorcard.{n}" for n in own))}
        assert rights(db) == version | reads | {
            f"EXECUTE {f}" for f in ("moment", "whole", "units")
        }
    unpinned = f"""SELECT proname FROM pg_proc WHERE pronamespace IN {OURS} AND prosecdef
        AND proconfig IS DISTINCT FROM '{{"search_path=doorcard, pg_temp"}}'"""
    assert room.sql(unpinned) == []


def test_a_table_reaches_no_entry_of_anothers_and_cannot_change_its_own(room, hands):
    room.sync(theirs := hands(1, folder="theirs"), "Two")
    room.sync(ours := hands(1))
    [(other,)] = room.sql("SELECT role FROM doorcard.tables WHERE name = 'Two'")
    with psycopg.connect(room.url(), autocommit=True) as db:
        for statement in [
            "TABLE entries",
            "TABLE doorcard.entries",
            "UPDATE doorcard.entries SET at = 0",
            "DELETE FROM doorcard.flags",
            "TRUNCATE doorcard.entries",
            "DO $$ BEGIN LOCK doorcard.room; END $$",
            "CREATE TEMP TABLE tables (id integer, role name)",
            "CREATE TABLE public.spare ()",
            "SELECT doorcard.flag(1, '', '', 1, '')",
            f"SET ROLE {other}",
            f"SET SESSION AUTHORIZATION {other}",
        ]:
            with pytest.raises(errors.InsufficientPrivilege):
                db.execute(statement)
        assert {mark.link for mark in delivery.marks(db)} <= {r[-1].hex() for r in written(ours)}

        # What follows the other table's last entry lands in a journal of this table's.
        last = ORIGIN._replace(seq=9, link=written(theirs)[-1][-1])
        assert append(db, last, chained(last, 0, [NOTE])) == 1
    assert room.held("Two") == written(theirs)
    assert room.held()[:9] == written(ours)
    assert room.sql("SELECT table_name, kind FROM flags") == [("One", "damaged")]


def test_the_database_checks_each_link_and_takes_a_batch_whole_or_not_at_all(room):
    first, second, third = chained(
        ORIGIN, 5, [NOTE, NOTE._replace(kind=b"hand_began", hand=1), NOTE]
    )
    [old] = chained(first, 5, [NOTE._replace(kind=b"Drawn")])
    with opened(room.url()) as db:
        for wrong in [
            [second._replace(at=6)],
            [second._replace(hand=None)],
            [second._replace(kind=b"acted")],
            [second._replace(body=b"[]")],
            [second._replace(link=bytes(16))],
            [second._replace(seq=3)],
            [third],
            [second, anchor(second.link, third._replace(seq=99))],
            [anchor(bytes(16), third)],
            [old],  # version 1's own rows hold hidden cards
        ]:
            with pytest.raises((errors.RaiseException, errors.CheckViolation)):
                append(db, ORIGIN, [first, *wrong])
        assert room.held() == []
        assert [append(db, ORIGIN, rows) for rows in ([first], [first, second, third]) * 2] == [
            1, 2, 0, 0,
        ]  # fmt: skip
    assert room.flags() == []


def test_a_table_cannot_flood_the_room(room, hands):
    with opened(room.url()) as db:
        for flood in [NOTE] * 1001, [NOTE._replace(body=bytes(1_000_001))]:
            with pytest.raises((errors.RaiseException, errors.CheckViolation)):
                append(db, ORIGIN, chained(ORIGIN, 0, flood))
        for state in "x" * 5000, json.loads("[" * 30 + "]" * 30):
            with pytest.raises(errors.RaiseException):
                delivery.send_heartbeat(db, uuid4(), {"state": state})
        sender = uuid4()
        for number in range(150):
            db.execute("SELECT doorcard.damaged(%s, %s)", [number, number])
            delivery.send_heartbeat(db, sender, {"hand": number, "name": "x" * 300})
    assert len(room.flags()) == 100
    assert room.sql("SELECT pg_relation_size('doorcard.live') <= 2 * 8192") == [(True,)]

    room.url("Two")
    room.sql("UPDATE doorcard.tables SET daily_limit = 1000 WHERE name = 'Two'")
    with pytest.raises(RoomTrouble, match="all that it may in a day"):
        delivery.sync(data := hands(1), room.url("Two"))
    room.sql("UPDATE doorcard.tables SET daily_limit = DEFAULT")
    assert room.sync(data, "Two") == 9


def test_false_figures_fail_verify_and_break_no_view_for_the_other_tables(room, hands):
    room.sync(hands(1), "Two")
    closing = {"by": [], "books": {"rake": "much", "hands": 1e300}}
    false = [
        {"fact": name, "hand": "x", "by": 1, "closing": closing, "trouble": {}}
        for name in ("incident", "shift_closed", "device_changed", "table_started", "cash")
    ]
    with opened(room.url()) as db:
        append(db, ORIGIN, chained(ORIGIN, 0, [NOTE]), facts=false)
    with opened(room.url("Three")) as db:
        parcel = Outbox(hands(1, folder="third"), []).take()
        next(each for each in parcel.entries if "record" in each)["record"]["rake"] = 0
        delivery.deliver(db, parcel)
    with opened(room.office) as db:
        for view in admin.VIEWS:
            db.execute(f"TABLE {view}").fetchall()
    assert totals(room.report(table="Two"))["hands"] == 1
    verdicts = [room.verify(room.office, table) for table in ("One", "Two", "Three")]
    assert [(each["ok"], each["entry"]) for each in verdicts] == [
        (False, 1),
        (True, None),
        (False, 8),
    ]


def test_a_command_under_the_wrong_role_says_so(room, hands):
    for *command, url in [
        ("sync", "--data", hands(1), room.office),
        ("sync", "--data", hands(), room.owner),
        ("report", room.url()),
        ("verify", room.url()),
        ("add", "Two", room.url()),
        ("add", "Two", room.office),
        ("clear", "One", "--reason", "Why", room.office),
        ("rename", "One", "Two", room.office),
        ("retire", "One", room.office),
        ("disown", "One", "--journal", 1, "--reason", "Why", room.office),
        ("refile", room.office),
        ("init", "--new-password", room.url()),
    ]:
        ran = doorcard("room", *command, "--database", url)
        assert (ran.status, "role" in ran.err, ran.err.count("\n")) == (2, True, 1), command
