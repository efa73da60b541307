"""A running table, its feed and its uplink."""

import json
import logging
import re
import socket
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from uuid import uuid4

import pytest

from controller.display.server import Screen
from controller.display.wire import view_bytes
from controller.journal.audit import snapshot
from controller.journal.head import Head
from controller.journal.store import Journal
from controller.room import delivery, feed
from controller.room.database import opened
from controller.room.outbox import Outbox
from controller.room.parcel import Mark, Parcel
from controller.room.status import from_settings, status_of
from controller.rules.words import say
from controller.table.dealer_view import DealerView
from controller.table.view import Step
from firmware_bridge.faces import FACES
from firmware_bridge.files import replacing
from hw_sim.rig import TERMS, Rig
from tests.controller.journal.samples import fixture, play, tamper
from tests.controller.room.rooms import following, opened_body, until, written


def test_the_office_sees_a_table_as_it_plays_and_no_card(room, tmp_path):
    def live(columns):
        return room.sql(f"SELECT {columns} FROM tables", url=room.office)[0]

    def status(**wanted):
        until(lambda: wanted.items() <= (live("status")[0] or {}).items())
        return live("status")[0]

    settings = tmp_path / "table.toml"
    with (
        Rig(terms=replace(TERMS, verify_decks=False), data=tmp_path, name="Stud 1") as rig,
        following(room.url(), feed.beside(tmp_path, from_settings(settings))),
    ):
        status(state="stopped")
        with Screen(rig, 0) as screen:
            stakes = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"
            with replacing(settings) as draft:
                draft.write_text(f"{stakes}[screen]\nport = {screen.port}\n")
            rig.key("sign_in", language="ru")
            for seat in 1, 2, 5:
                rig.key("sit", seat=seat, amount=10_000)
            status(state="idle", name="Stud 1", dealer="Dealer 1", open_seats=[3, 4, 6, 7, 8])
            assert live("dealer_since")[0]
            rig.load(rig.cards())
            rig.key("start")
            last = [rig.pull() for _ in range(9)][-1]
            rig.key("key_card", card=last.face)
            shown = status(state="playing", step="act", game="stud_hi_lo", limits=[400, 800])
            assert not set(re.findall(r"\w+", json.dumps(shown))) & set(FACES)
            rig.key("floor_for_chips")
            status(floor=True, floor_for=["chips"], step="act")
            rig.key("clear_chips")
            status(floor=False)
            rig.key("fouled_deck")
            status(floor=True)
            assert live("floor_why, floor_since IS NULL") == ("fouled_deck", False)
            rig.inject("reader-dead")
            rig.wait(5)
            status(faults=[{"device": "reader", "trouble": "mute"}])
            [heard] = live("heard")
            until(lambda: live("heard")[0] > heard)
        status(state="stopped")
        assert (room.held(), room.flags()) == (written(tmp_path), [])


def test_a_table_that_cannot_start_is_halted():
    view = DealerView(Step("halted", say("The settings are wrong")), seats=(), keys={})
    assert status_of(json.loads(view_bytes(view)))["state"] == "halted"


def test_it_waits_for_a_journal_follows_a_new_one_and_finds_an_edit(
    room, hands, tmp_path, monkeypatch
):
    monkeypatch.setattr(feed, "REST", 0)
    monkeypatch.setattr(feed, "REST_FACTOR", 0)
    with following(room.url(), feed.beside(tmp_path / "data", lambda: None)):
        until(lambda: room.sql("SELECT heard FROM tables")[0][0])
        data = hands(1, 2)
        until(lambda: len(room.held()) == 18)
        tamper(data, "UPDATE entries SET at = 0 WHERE seq = 3")
        until(room.flags)
        with Journal(data, sync=False) as journal:
            journal.set_aside()
            play(journal, 3)
        until(lambda: len(room.held()) == 28)
    assert room.flags() == [("damaged", 3), ("new_journal", 1)]


def test_a_trouble_is_logged_once_and_the_uplink_catches_up_by_itself(room, hands, caplog):
    url, data = room.url(), hands(1)
    room.sql("UPDATE doorcard.tables SET daily_limit = 0")
    with caplog.at_level(logging.INFO, "doorcard"), following(url, feed.beside(data, lambda: None)):
        heard = set()
        until(lambda: heard.update(room.sql("SELECT heard FROM tables")) or len(heard) > 3)
        room.sql("UPDATE doorcard.tables SET daily_limit = DEFAULT")
        until(lambda: len(caplog.messages) > 1)
    refused, mended = caplog.messages
    assert "all that it may in a day" in refused and "up to entry 9" in mended


def test_two_uplinks_with_one_role_are_flagged_and_a_restarted_one_is_not(room):
    one, other, third = uuid4(), uuid4(), uuid4()
    with opened(room.url()) as db:
        for senders, flags in (
            ([one, other, one, other, third], []),
            ([other, third] * 4, ["two_tables"]),
        ):
            for sender in senders:
                delivery.send_heartbeat(db, sender, {})
            assert [kind for kind, _ in room.flags()] == flags


@pytest.mark.parametrize("version", [1, 2])
def test_the_installed_feed_gives_nothing_hidden(tmp_path, version):
    """As systemd starts it, with its end of the socket for standard input."""
    data = fixture(version, tmp_path / "data")
    near, far = socket.socketpair()
    command = [sys.executable, "-c", "from controller.cli import main; main()", "room", "feed"]
    with subprocess.Popen([*command, "--data", data], stdin=far) as process, near:
        far.close()
        lines, parcels = near.makefile("rb"), []
        near.sendall(b"[]\n")
        while not (parcels and parcels[-1].end):
            parcels.append(Parcel.model_validate_json(lines.readline()))
            near.sendall(b"\n")
        near.sendall(b"hidden\n")
        lines.close()
    assert process.returncode == 0
    bodies = [opened_body(b64decode(e["body"])) for parcel in parcels for e in parcel.entries]
    given = repr(parcels) + json.dumps(bodies)
    with snapshot(data) as reader:
        secrets = [row.hidden.salt.hex() for row in reader.rows() if row.hidden]
        secrets += [row.link.hex() for row in reader.rows() if row.version_1]
    for file in data / "staff.json", *(data / "decks").iterdir():
        secrets += re.findall(r"\b[0-9a-f]{8,}\b", file.read_text())
    assert len(secrets) > 200 and len(bodies) > 50
    assert not [secret for secret in secrets if secret in given]
    assert not re.findall('"read"|"hidden"|"answers"|Drawn', given)


def test_a_right_guess_at_a_link_of_version_1_is_answered_as_a_wrong_one_is(tmp_path):
    """Such a link gives its card away."""
    with snapshot(data := fixture(1, tmp_path / "data")) as reader:
        drawn = next(row for row in reader.rows() if row.kind == b"Drawn")

    def answers(guess):
        head = str(Head.of(guess))
        outbox = Outbox(data, [Mark(guess.seq, guess.link.hex(), guess.seq, head)])
        return outbox.take(), outbox.end().disowned == [head]

    assert answers(drawn) == answers(drawn._replace(link=bytes(16)))


@pytest.mark.parametrize(
    "said", [b"", b"{}\n", b'[[1, "Ah", 1, null]]\n', b'[[-1, "", 0, null]]\n']
)
def test_the_feed_hangs_up_on_anything_but_marks(hands, said):
    with feed.beside(hands(1), lambda: None)() as line:
        line.sendall(said)
        line.shutdown(socket.SHUT_WR)
        assert line.recv(1) == b""
