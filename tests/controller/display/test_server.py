import asyncio
import http.client
import json
import logging
import socket
from unittest.mock import Mock

import aiohttp
import pytest
from aiohttp import web

from controller.display import guard
from controller.display.live_table import Press
from controller.display.server import Screen
from controller.display.wire import view_bytes
from controller.rules.words import say
from firmware_bridge.errors import BadInput
from tests.controller.display.views import StillTable, betting

JSON = {"Content-Type": "application/json"}
CALL = json.dumps({"prompt": 7, "key": "call"})


@pytest.fixture
def table():
    table = StillTable(betting())
    yield table
    table.disk.set()


@pytest.fixture
def screen(table):
    with Screen(table, 0) as screen:
        yield screen


def ask(screen, path, body=None, headers=JSON):
    link = http.client.HTTPConnection("127.0.0.1", screen.port, timeout=10)
    link.request("GET" if body is None else "POST", path, body, headers)
    reply = link.getresponse()
    reply.body = reply.read()
    link.close()
    return reply


def converse(screen, talk):
    async def run():
        async with aiohttp.ClientSession(screen.url) as client, asyncio.timeout(20):
            await talk(client)

    asyncio.run(run())


async def next_of(link, kind):
    while (message := await link.receive_json())["type"] != kind:
        pass
    return message


def test_a_script_reads_the_view_and_presses_a_key(screen, table):
    assert ask(screen, "/view").body == view_bytes(table.view)
    sent = {"prompt": 7, "key": "sit", "answers": {"seat": 3, "name": "Ж"}, "who": "A", "pin": "1"}
    assert json.loads(ask(screen, "/press", json.dumps(sent)).body) == {"ok": True, "refusal": None}
    assert table.presses == [Press(7, "sit", {"seat": 3, "name": "Ж"}, "A", "1")]


def test_a_refusal_comes_spelled_and_as_its_template(screen, table):
    table.answer = say("Capped at {cap:money}", cap=1600)
    assert json.loads(ask(screen, "/press", CALL).body) == {
        "ok": False,
        "refusal": {
            "text": "Capped at $16",
            "template": "Capped at {cap:money}",
            "about": None,
            "prompt": 7,
        },
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[]", 400),
        (b"\xff\xfe", 400),
        ("[" * 4000, 400),
        ('{"key": "call"}', 400),
        ('{"prompt": "7", "key": "call"}', 400),
        ('{"prompt": true, "key": "call"}', 400),
        ('{"prompt": 7, "key": "call", "pin": 4321}', 400),
        ('{"prompt": 7, "key": "call", "seat": 2}', 400),
        ('{"prompt": 7, "key": "call", "who": "\\ud800"}', 400),
        ('{"prompt": 7, "key": "call", "answers": {"amount": 1.5}}', 400),
        ('{"prompt": 7, "key": "call", "answers": {"seat": [1]}}', 400),
        (json.dumps({"prompt": 7, "key": "call", "reason": "x" * 501}), 400),
        (json.dumps({"prompt": 7, "key": "x" * guard.MAX_REQUEST}), 413),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_malformed_press_never_reaches_the_table(screen, table, body, status):
    reply = ask(screen, "/press", body)
    assert (reply.status, table.presses) == (status, [])
    assert b"4321" not in reply.body


def test_a_form_post_is_refused(screen, table):
    assert ask(screen, "/press", CALL, {"Content-Type": "text/plain"}).status == 415


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "casino.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://casino.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_strangers_are_turned_away(screen, table, headers):
    for path, body in ("/", None), ("/view", None), ("/live", None), ("/press", CALL):
        assert ask(screen, path, body, JSON | headers).status == 403
    assert table.presses == []


def test_a_link_may_open_the_page_but_not_frame_it(screen):
    for place, status in ("document", 200), ("iframe", 403):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": place}
        assert ask(screen, "/", headers=headers).status == status


def test_every_answer_carries_the_policy(screen):
    for path in "/", "/view", "/nothing":
        assert "default-src 'none'" in ask(screen, path).headers["Content-Security-Policy"]


def test_only_the_page_s_files_are_served(screen):
    for path in "/static/../server.py", "/static/%2e%2e/server.py", "/sim", "/demo/demo.js":
        assert ask(screen, path).status == 404


def test_the_picture_is_served_only_while_the_view_says_so(screen, table):
    table.jpeg = b"\xff\xd8"
    assert ask(screen, "/picture").status == 404
    table.show(betting(picture=True))
    assert ask(screen, "/picture").body == table.jpeg


def test_a_port_that_cannot_be_had_is_one_clear_error(screen, table):
    with pytest.raises(BadInput, match=f"Port {screen.port} is in use"):
        Screen(table, screen.port).start()
    with pytest.raises(BadInput, match="Port 70000 cannot be opened"):
        Screen(table, 70000).start()


def test_views_and_refused_buttons_are_pushed(screen, table):
    async def talk(client):
        link = await client.ws_connect("/live")
        assert (await link.receive_json())["type"] == "texts"
        assert (await link.receive_json())["prompt"] == 7
        table.show(betting(prompt=8, language="it"))
        assert (await next_of(link, "texts"))["money"]["point"] == ","
        assert (await next_of(link, "view"))["prompt"] == 8
        table.refuse(say("Too soon"))
        assert (await next_of(link, "refusal"))["text"] == "Too soon"

    converse(screen, talk)


def test_a_stalled_table_keeps_its_heartbeat_and_refuses_a_pile_of_presses(screen, table):
    async def talk(client):
        link = await client.ws_connect("/live")
        table.disk.clear()
        presses = [
            asyncio.ensure_future(client.post("/press", data=CALL, headers=JSON))
            for _ in range(guard.MAX_WAITING + 1)
        ]
        assert (await next(asyncio.as_completed(presses))).status == 503
        await next_of(link, "beat")
        table.disk.set()
        assert [r.status for r in await asyncio.gather(*presses)].count(200) == guard.MAX_WAITING

    converse(screen, talk)


def test_a_page_that_stops_reading_is_dropped_while_another_keeps_up(screen, table, monkeypatch):
    monkeypatch.setattr(guard, "TIMEOUT", 0.5)
    stalled = socket.create_connection(("127.0.0.1", screen.port), timeout=10)
    stalled.sendall(
        f"GET /live HTTP/1.1\r\nHost: 127.0.0.1:{screen.port}\r\nConnection: Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )

    async def talk(client):
        link = await client.ws_connect("/live")
        for prompt in range(8, 28):
            table.show(betting(prompt=prompt, dealer="x" * 1_000_000))
            while (await next_of(link, "view"))["prompt"] != prompt:
                pass
        await next_of(link, "beat")
        await next_of(link, "beat")

    converse(screen, talk)
    received = 0
    with stalled:
        while chunk := stalled.recv(1 << 20):  # ends only because the server has hung up
            received += len(chunk)
    assert 0 < received < 20_000_000


def test_pages_are_limited(screen):
    async def talk(client):
        links = [await client.ws_connect("/live") for _ in range(guard.MAX_PAGES)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await client.ws_connect("/live")
        await links[0].close()
        await next_of(await client.ws_connect("/live"), "view")

    converse(screen, talk)


def test_connections_are_limited_and_silent_ones_are_hung_up_on(screen, monkeypatch):
    monkeypatch.setattr(guard, "TIMEOUT", 0.5)
    address = "127.0.0.1", screen.port
    links = [socket.create_connection(address, 10) for _ in range(guard.MAX_CONNECTIONS + 1)]
    answers = [link.recv(12) for link in links]
    assert answers == [b""] * guard.MAX_CONNECTIONS + [b"HTTP/1.1 503"]
    assert ask(screen, "/view").status == 200
    for link in links:
        link.close()


def test_an_allowance_runs_out_and_refills(monkeypatch):
    now = 0.0
    monkeypatch.setattr(guard, "time", Mock(monotonic=lambda: now))
    allowance = guard.RateLimit(2)
    now = 60.0
    allowance.spend()
    allowance.spend()
    with pytest.raises(web.HTTPTooManyRequests):
        allowance.spend()
    now += 0.5
    allowance.spend()


def test_presses_are_rationed(table, monkeypatch):
    monkeypatch.setattr(guard, "PRESSES_A_SECOND", 1)
    with Screen(table, 0) as screen:
        statuses = [ask(screen, "/press", CALL).status for _ in range(10)]
    assert set(statuses) == {200, 429}
    assert len(table.presses) == statuses.count(200)


def test_no_log_holds_a_pin(screen, caplog):
    caplog.set_level(logging.DEBUG)
    body = json.dumps({"prompt": 7, "key": "call", "pin": "pin-4321"})
    ask(screen, "/press", body)
    ask(screen, "/press", body[:-1])
    with socket.create_connection(("127.0.0.1", screen.port), 10) as link:
        link.sendall(body.encode() + b"\r\n\r\n")
        assert b"400" in link.recv(100)
    assert "pin-4321" not in caplog.text
