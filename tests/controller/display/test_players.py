"""The players' server gives its own view, and nothing of the dealer's."""

import json

import pytest

from controller.display.players import PlayersScreen, view_bytes
from hw_sim.rig import Rig
from tests.controller.display.test_server import ask, converse, next_of


@pytest.fixture
def rig():
    with Rig() as rig, PlayersScreen(rig, 0) as rig.screen:
        yield rig


def test_its_port_takes_no_press(rig):
    before = rig.view
    answers = {"language": "it"}
    press = json.dumps({"prompt": before.prompt, "key": "language", "answers": answers})
    statuses = [ask(rig.screen, path, press).status for path in ("/press", "/view", "/")]
    assert (statuses, ask(rig.screen, "/picture").status) == ([404, 405, 405], 404)

    async def talk(client):
        async with client.ws_connect("/live") as link:
            await next_of(link, "players_view")
            await link.send_str(press)
            await link.receive()

    converse(rig.screen, talk)
    rig.wait(1)
    assert rig.view == before
    assert ask(rig.screen, "/view").body == view_bytes(rig.players_view)


def test_a_change_is_pushed(rig):
    async def talk(client):
        async with client.ws_connect("/live") as link:
            assert (await next_of(link, "players_view"))["language"] == "en"
            rig.key("language", language="ru")
            assert (await next_of(link, "players_view"))["language"] == "ru"

    converse(rig.screen, talk)
