"""`room serve --listen`, on this machine's loopback addresses."""

import asyncio
import socket
import ssl
from contextlib import ExitStack, closing
from http.client import HTTPSConnection
from unittest.mock import Mock
from urllib.parse import urlencode

import aiohttp
import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from controller.display import guard
from controller.room import admin
from controller.room.errors import RoomTrouble
from controller.room.office import sign_in
from controller.room.office.listening import listening
from controller.room.office.server import Office
from tests.controller.journal.commands import doorcard
from tests.controller.room.office.offices import PLAYING, SERVED_AT, crowd
from tests.controller.room.rooms import Room, printed, until

TRUSTING = ssl._create_unverified_context()


def send(office, path="/", cookie="", form=None, method="GET", sender="127.0.0.1", **headers):
    link = HTTPSConnection(SERVED_AT, office.port, context=TRUSTING, source_address=(sender, 0))
    with closing(link):
        method, body = ("POST", urlencode(form)) if form else (method, None)
        link.request(method, path, body, {"Cookie": cookie} | headers)
        response = link.getresponse()
        response.text = response.read().decode()
        return response


def sign(office, name, password, **options):
    return send(office, form={"name": name, "password": password}, **options)


def cookie_of(office, name, password):
    response = sign(office, name, password)
    assert response.status == 303, response.text
    return response.getheader("Set-Cookie").partition(";")[0]


def add(room, name, *options):
    [added] = printed("room", "person", "add", name, "--database", room.owner, *options)
    return added["role"], added["password"]


def test_any_other_address_is_refused_without_tls(room, certificate, tmp_path):
    crt, key = certificate
    for options, told in [
        (["--listen", SERVED_AT], "only by TLS"),
        (["--listen", SERVED_AT, "--key", key], "only by TLS"),
        (["--listen", "the office"], "IP addresses"),
        (["--listen", SERVED_AT, "--certificate", crt], "its own key"),
        (["--listen", SERVED_AT, "--certificate", tmp_path / "no", "--key", key], "cannot be read"),
    ]:
        ran = doorcard("room", "serve", "--database", room.office, "--port", 0, *options)
        assert (ran.status, ran.out) == (2, "") and told in ran.err, options


def test_without_sign_in_there_is_only_the_form(room, guarded):
    crowd(room, {"Secret table": PLAYING})
    cookie = cookie_of(guarded, "flo", add(room, "Flo")[1])
    paths = [route.path for route in guarded.routes()]
    assert {"/live", "/day.csv", "/office/main.js", "/static/base.css"} < set(paths)
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    for path in *paths, "/nowhere", "//", "/sign-out", "/?date=2027-03-14", "/static/../room":
        response = send(guarded, path, **upgrade)
        assert response.status == 401, path
        assert "<form" in response.text or response.text.startswith("Sign in first")
    forged = cookie[:-9] + cookie[-9:].swapcase(), '__Host-doorcard={"session":{"visit":[1,1]}}'
    for bad in *forged, "__Host-doorcard=é":
        assert send(guarded, "/room", bad).status == 401
    for method in "HEAD", "POST", "OPTIONS":
        assert send(guarded, "/day.csv", method=method).status == 401
    until(lambda: "Secret table" in send(guarded, "/room", cookie).text)

    assert send(guarded, "/sign-out", cookie, method="POST").status == 204
    assert send(guarded, "/room", cookie).status == 401


def test_other_sites_cannot_use_a_sign_in(room, guarded, monkeypatch):
    password = add(room, "Flo")[1]
    flags = sign(guarded, "Flo", password).getheader("Set-Cookie").split("; ")
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/"} < set(flags)
    assert password not in flags[0]
    for headers in (
        {"Origin": "https://other.test"},
        {"Origin": f"http://{SERVED_AT}:{guarded.port}"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": f"other.test:{guarded.port}"},
    ):
        assert sign(guarded, "Flo", password, **headers).status == 403
        for path in "/room", "/live":
            assert send(guarded, path, flags[0], **headers).status == 403
    assert send(guarded, "/room", flags[0], Host=f"office.test:{guarded.port}").status == 200
    monkeypatch.setattr(sign_in, "LASTS", 0)
    assert send(guarded, "/room", flags[0]).status == 401


def test_only_a_person_s_own_password_signs_in_and_the_role_only_reads(room, guarded, monkeypatch):
    role, password = add(room, "Flo")
    until(lambda: guarded._watch.people[1])  # until then her tries would count as a stranger's
    for url in room.owner, room.office, room.url():
        known = conninfo_to_dict(url)
        assert sign(guarded, known["user"], known["password"]).status == 401
    monkeypatch.setenv("PGPASSWORD", password)
    for wrong in "", "x", f"{password}\0", "' user='postgres":
        assert sign(guarded, "Flo", wrong).status == 401
    monkeypatch.delenv("PGPASSWORD")

    own = make_conninfo(room.owner, user=role, password=password)
    assert room.sql("SELECT count(*) FROM transactions", url=own) == [(0,)]
    office_role = conninfo_to_dict(room.office)["user"]
    for statement in "DELETE FROM doorcard.hands", "TABLE doorcard.entries", "CREATE TABLE t ()":
        with pytest.raises(psycopg.errors.InsufficientPrivilege), psycopg.connect(own) as db:
            db.execute("SET TRANSACTION READ WRITE").execute(statement)
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        room.sql(f"SET ROLE {office_role}", url=own)
    assert "already" in doorcard("room", "person", "add", "FLO", "--database", room.owner).err
    assert "may not" in doorcard("room", "person", "add", "Al", "--database", room.office).err


@pytest.mark.parametrize("how", ["remove", "new password", "by hand"])
def test_a_removed_person_is_out_at_once(room, guarded, how):
    role, password = add(room, "Flo")
    cookie = cookie_of(guarded, "Flo", password)
    other = cookie_of(guarded, "Al", add(room, "Al")[1])

    async def follow():
        async with (
            aiohttp.ClientSession(headers={"Cookie": cookie}) as client,
            client.ws_connect(f"https://{SERVED_AT}:{guarded.port}/live", ssl=False) as live,
        ):
            assert (await live.receive_json())["type"] == "room"
            if how == "remove":
                admin.remove_person(room.owner, "flo")
            elif how == "by hand":
                room.sql(f"ALTER ROLE {role} NOLOGIN")
            else:
                add(room, "Flo", "--new-password")
            assert send(guarded, "/day.csv", cookie).status == 401
            crowd(room, {"Opened since": PLAYING})
            async with asyncio.timeout(10):
                return [message.data async for message in live]

    assert "Opened since" not in str(asyncio.run(follow()))
    assert [send(guarded, "/room", each).status for each in (cookie, other)] == [401, 200]
    assert sign(guarded, "Flo", password).status == 401
    if how == "remove":
        assert room.sql("SELECT 1 FROM pg_roles WHERE rolname = %s", role) == []


def test_a_guesser_is_slowed_and_shuts_nobody_else_out(room, guarded):
    flo, al = (add(room, name)[1] for name in ("Flo", "Al"))
    until(lambda: len(guarded._watch.people[1]) == 2)
    tries = [sign(guarded, name, "guess").status for name in ["Flo", " FLO"] * 3]
    assert tries == [401] * sign_in.FREE_TRIES + [429]
    assert sign(guarded, "Flo", flo).status == 429
    assert sign(guarded, "Al", al).status == 303
    with ExitStack() as stack:
        for _ in range(guard.MAX_CONNECTIONS):
            stack.enter_context(socket.create_connection((SERVED_AT, guarded.port)))
        assert sign(guarded, "Flo", flo, sender="127.0.0.3").status == 303


def test_the_wait_doubles_up_to_a_limit(monkeypatch):
    now, tries, waits = 0, sign_in.Tries(), []
    monkeypatch.setattr(sign_in, "time", Mock(monotonic=lambda: now))
    for _ in range(21):
        waits.append(tries.begin("guesser"))
        now += waits[-1]
    assert list(filter(None, waits)) == [15, 30, 60, 120, 240, 480, 900, 900]


def test_a_database_that_asks_for_no_password_lets_nobody_in(own_postgres, certificate):
    room = Room(own_postgres.new_database())
    where = listening(SERVED_AT, *certificate)
    with Office(room.office, 0, listening=where) as office:
        password = add(room, "Flo")[1]
        rules = own_postgres.folder / "data/pg_hba.conf"
        rules.write_text("host all all 127.0.0.0/8 trust\n")
        room.sql("SELECT pg_reload_conf(), pg_sleep(0.2)")
        assert [sign(office, "Flo", each).status for each in ("guess", password)] == [503, 503]
    with pytest.raises(RoomTrouble, match="without a password"):
        Office(room.office, 0, listening=where).start()
