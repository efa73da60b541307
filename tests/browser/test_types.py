"""The types that the pages' scripts are checked against are true of what they are sent."""

import json
import subprocess
from datetime import time
from pathlib import Path

import pytest

from controller.display.wire import texts_bytes, view_bytes
from controller.room.office import day, search, tiles
from controller.room.office.reading import reading
from hw_sim.demo.room import Room
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak
from tests.controller.display.views import betting
from tests.controller.journal.samples import fixture
from tests.controller.room import rooms
from tests.controller.room.office.offices import PLAYING, crowd

ROOT = Path(__file__).parents[2]
WIRE, ROOM = ROOT / "controller/display/wire.js", ROOT / "hw_sim/demo/room.js"
OFFICE = ROOT / "controller/room/office/wire.js"


@pytest.fixture
def type_errors(program, tmp_path):
    """What tsc says of JSON texts that claim a type. They may have fields that no page reads."""
    tsc = program(str(ROOT / "node_modules/.bin/tsc"))

    def type_errors(module, name, texts):
        lines = [
            f"import type {{ {name} }} from {json.dumps(str(module))};",
            f"declare function check<Sent extends {name}>(sent: Sent): void;",
            *(f"check({text});" for text in texts),
        ]
        (tmp_path / "sent.ts").write_text("\n".join(lines), encoding="utf-8")
        command = [tsc, "--strict", "--noEmit", "sent.ts"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    return type_errors


def test_the_views_of_a_shift_and_the_page_s_words(type_errors):
    views = []
    with Rig(seed=0) as rig:
        rig.watch(views.append)
        Soak(rig, 0, "all").run(5)
    by_kind = {view.step.kind: view for view in views}
    assert {"deal", "act", "payout"} <= by_kind.keys()
    messages = [texts_bytes("en", "USD"), *map(view_bytes, by_kind.values())]
    assert type_errors(WIRE, "Message", map(bytes.decode, messages)) == ""


def test_the_demo_s_scene(type_errors):
    with Rig() as rig, Room(rig, 0) as room:
        room.open()
        room.order("step")
        room.order("draw")
        room.turn()
        room.turn()
        scene = room.scene()
        assert any(seat["cards"] for seat in scene["seats"])
        assert type_errors(ROOM, "Scene", [json.dumps(scene)]) == ""
        assert type_errors(ROOM, "Fixtures", [json.dumps(room.fixtures())]) == ""


def test_the_office_s_answers(type_errors, database, tmp_path):
    room = rooms.Room(database)
    room.sync(fixture(2, tmp_path / "data"))
    crowd(room, {"Two": PLAYING | {"floor": True, "faults": [{"device": "a", "trouble": "b"}]}})
    with reading(room.office) as db:
        [(ended,)] = db.execute("SELECT max(ended) FROM hands")
        answers = {
            "Message": tiles.room(db),
            "Day": day.day(db, ended.astimezone().date(), time(0)),
            "Search": search.before(db, "", None),
            "Hand": search.hand(db, 1, 12),
        }
    assert answers["Day"]["charts"]
    for name, answer in answers.items():
        assert type_errors(OFFICE, name, [json.dumps(answer)]) == ""


def test_a_renamed_field_is_noticed(type_errors):
    renamed = view_bytes(betting()).decode().replace('"stack_text"', '"chips_text"')
    assert "chips_text" in type_errors(WIRE, "View", [renamed])
