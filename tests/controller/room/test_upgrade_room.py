"""Rooms that release 0.2.0 stored."""

import json
import lzma
import subprocess
from decimal import Decimal

from controller.room import admin
from controller.room.database import opened
from controller.room.office import search
from controller.room.office.hand import hand as read_hand
from hw_sim.postgres import programs
from tests.controller.journal.commands import doorcard
from tests.controller.room.rooms import Room, printed
from tests.trust.last_release import FIXTURE, PLAYED, follow_the_advice, verdicts

DOCUMENTED = "hands", "shifts", "rulings", "incidents", "faults", "flags", "tables"


class OldRoom(Room):
    """A dump has the whole server's roles, and so needs a server of its own."""

    def __init__(self, server, dump):
        self.owner = server.url
        # The dump would make the role postgres again, which is its only error.
        command = [programs() / "psql", "--no-psqlrc", "--quiet", self.owner]
        ran = subprocess.run(command, input=lzma.decompress(dump.read_bytes()), capture_output=True)
        assert ran.stderr.count(b"ERROR") == 1, ran.stderr

    def columns(self, view):
        query = """SELECT column_name, data_type FROM information_schema.columns
            WHERE (table_schema, table_name) = ('public', %s) ORDER BY ordinal_position"""
        return self.sql(query, view)


def test_a_sound_room_keeps_every_row_of_every_documented_view(own_postgres, shared):
    room = OldRoom(own_postgres, shared / "released/room-v1.sql.xz")
    columns = {view: room.columns(view) for view in DOCUMENTED}

    def rows():
        listed = {view: ", ".join(f'"{name}"' for name, _ in columns[view]) for view in columns}
        return {
            view: sorted(map(repr, room.sql(f"SELECT {listed[view]} FROM {view}")))
            for view in columns
        }

    before = rows()
    admin.init(room.owner)
    assert rows() == before
    assert all(each["ok"] for each in verdicts(room.owner).values())
    takings = room.sql('SELECT table_name, count(*), sum(rake), sum("drop") FROM hands GROUP BY 1')
    expected = json.loads((shared / "released/room-v1.json").read_text())
    assert {name: figures for name, *figures in takings} == expected
    assert room.sql("SELECT count(*) FROM seats") == room.sql("SELECT sum(players) FROM hands")
    listed = room.sql("SELECT table_name, kind, seat, amount, currency FROM transactions")
    reported = [
        (row["table"], row["kind"], row["seat"], Decimal(str(row["amount"])), row["currency"])
        for row in printed("room", "report", "--database", room.owner)
        if row["section"] == "transactions"
    ]
    assert listed and sorted(listed) == sorted(reported)


def test_a_room_that_has_had_every_mishap_is_put_right(own_postgres):
    room = OldRoom(own_postgres, FIXTURE)
    room.sql("""CREATE ROLE accountant; GRANT SELECT ON shifts TO accountant;
        CREATE VIEW ours AS SELECT table_name, count(*) FROM hands GROUP BY 1""")
    columns = {view: room.columns(view) for view in DOCUMENTED}
    shifts = "SELECT sum(hands), sum(buy_ins) FROM shifts"
    winners = "SELECT jsonb_array_length(winners) FROM hands WHERE (table_name, hand) = (%s, 3)"
    assert (room.sql(shifts), room.sql(winners, "Restored")) == ([(8, 400)], [(1,)])
    assert sum(dict(room.sql("TABLE ours")).values()) == 22
    assert "Run `doorcard room init`" in doorcard("room", "verify", "--database", room.owner).err

    office = admin.init(room.owner, new_password=True)
    assert {view: room.columns(view)[: len(columns[view])] for view in DOCUMENTED} == columns
    assert room.sql("SELECT has_table_privilege('accountant', 'shifts', 'SELECT')") == [(True,)]
    assert (room.sql(shifts), room.sql(winners, "Restored")) == ([(5, 200)], [(2,)])
    found = verdicts(office)
    assert not any(each["ok"] for each in found.values())
    assert "“Stud 1”" in found["Stud 2"]["fault"] and "“Stud 2”" in found["Stud 1"]["fault"]

    advised = [command.split(" --journal")[0] for command in follow_the_advice(room.owner)]
    assert sorted(advised) == [f"room disown {name}" for name in ("'Stud 2'", "'Stud 3'", "Razz")]
    assert dict(room.sql("TABLE ours")) == PLAYED
    assert [name for name, each in verdicts(office).items() if not each["ok"]] == ["Restored"]
    with opened(office) as db:
        twins = search.Finder(db, "Restored").by_number(4)["hands"]
        assert len({hand["name"] for hand in twins}) == 2
        [amended] = search.Finder(db, "Restored").by_number(3)["hands"]
        told = read_hand(db, amended["journal"], 3)
        assert (told["name"], "goes from seat" in told["timeline"][-1]["text"]) == ("Hand 3", True)
