"""Jackpots of several tables in the room's report, its views and the office."""

import json
from dataclasses import replace
from datetime import datetime

from controller.display.wire import view_bytes
from controller.room.database import opened
from controller.room.office import tiles
from controller.room.status import status_of
from hw_sim.rig import Rig
from tests.browser.players_scenes import BEAT, JACKPOTS, SPLIT, WITH_JACKPOTS, play_until, start
from tests.controller.room.office.offices import beat, get
from tests.controller.room.office.test_history import sheet
from tests.controller.room.rooms import own_report, printed

FOUR_HOURS = replace(WITH_JACKPOTS, jackpots=(JACKPOTS[0], replace(JACKPOTS[1], minutes=240)))
NAME = "=1+1<b>"


def show_down(rig, at, hands):
    rig.set_clock(datetime.fromisoformat(at).timestamp())
    if not rig.view.dealer:
        rig.key("sign_in", language="en")
        for seat in hands:
            rig.key("sit", seat=seat, amount=100_00, name=NAME if seat == 1 else "")
    start(rig, hands)
    play_until(rig, hands, lambda view: view.step.kind in ("floor", "payout"))


def test_the_office_ranks_all_tables_and_keeps_the_fund(room, office, tmp_path):
    # The period from 04:00 to 08:00 lies in two gaming days.
    with Rig(terms=FOUR_HOURS, data=tmp_path / "one", name="One") as one:
        show_down(one, "2024-03-02 05:00", BEAT)
        one.key("confirm_jackpot", amount=1000_00)
        for key in "pay", "undo", "pay":
            one.key(key)
    with Rig(terms=FOUR_HOURS, data=tmp_path / "two", name="Two") as two:
        for at in "04:30", "07:00", "08:30":
            show_down(two, f"2024-03-02 {at}", SPLIT)
            two.key("pay")
        for amount in 500_00, 50_00:
            two.key("pay_high_hand", high_hand="1 High hand", amount=amount)
    for table in "One", "Two":
        room.sync(tmp_path / table.lower(), table)
        assert room.verify(table=table)["ok"]

    ranked = [("One", "1", "1"), ("Two", "2", "1"), ("Two", "3", "2")]
    night, morning = (get(office, "day", date=date) for date in ("2024-03-01", "2024-03-02"))
    assert sheet(night, "high_hands", "Table", "Rank", "Hand") == ranked
    assert sheet(morning, "high_hands", "Table", "Rank", "Hand") == [*ranked, ("Two", "1", "3")]
    assert sheet(night, "high_hands", "Paid") == [("",), ("$50",), ("",)]
    assert "=1+1&lt;b&gt;" in night["figures"] and "number=1" in night["figures"]
    assert sheet(night, "bad_beats", "Table", "Seat", "Amount") == [("One", "2", "$1,000")]
    assert sheet(morning, "fund", "Over", "Drop", "Jackpots paid", "Fund") == [
        ("This day", "$2", "$50", "-$48"), ("All days so far", "$4", "$1,050", "-$1,046"),
    ]  # fmt: skip
    assert ("Jackpot", "2", "$501") in sheet(night, "transactions", "Kind", "Seat", "Amount")

    report = printed("room", "report", "--database", room.office)
    ranks = [(row["table"], row["rank"]) for row in report if row["section"] == "high_hands"]
    assert ranks == [("One", 1), ("Two", 2), ("Two", 3), ("Two", 1)]
    assert sorted(map(str, room.report("--table", "One"))) == sorted(
        map(str, own_report(tmp_path / "one"))
    )
    query = "SELECT kind, cards, amount FROM jackpots WHERE table_name = 'One' ORDER BY kind"
    assert room.sql(query, url=room.office) == [
        ("bad_beat", "As Ah Ad Kd Kc", 1000), ("high_hand", "9s 9h 9d 9c Kh", 0),
    ]  # fmt: skip


def test_a_bad_beat_is_a_call_for_the_floor_with_its_own_reason(room, tmp_path):
    with Rig(terms=FOUR_HOURS, data=tmp_path, name="One") as rig:
        show_down(rig, "2024-03-02 05:00", SPLIT)
        for key in "fouled_deck", "overrule", "pay":  # an earlier call, for another reason
            rig.key(key)
        show_down(rig, "2024-03-02 05:10", BEAT)
        room.sync(tmp_path)
        beat(room, "One", status_of(json.loads(view_bytes(rig.view))))
    with opened(room.office) as db:
        assert tiles.room(db)["tables"][0]["call"]["why"] == "A bad beat"
